import copy
import gc
import json
import pickle
import weakref

import esper
import pytest
from games import CLOAK, FOOL, TABLE, Orc, actors, alight, field, play

import emberfield as ef

KEGS = TABLE | {"0": ef.Ground("grass", thing=(ef.Explosive("10x1//2"),)), "+": ef.Ground(thing=(ef.Door(),))}
MAP = [",,,,,,,,,,,,+,", ",,,,,,,,,0,,#,", "............#,", ".............."]


class Named:
    """Its hash needs state, which it lacks while it is being unpickled."""

    def __init__(self, name, game):
        self.game, self.name = game, name

    def __hash__(self):
        return hash(self.name)

    def __eq__(self, other):
        return isinstance(other, Named) and self.name == other.name


class Game:
    """Everything in it refers back to it."""

    def __init__(self):
        self.fire, self.mage = ef.Bridge(MAP, KEGS, seed=3), Named("mage", self)
        self.orcs = [Orc(2, 3, gear=(CLOAK,), traits=(FOOL,)), Orc(8, 1, name="the troll")]
        for orc in self.orcs:
            orc.game = self
        alight(self.fire, self.orcs[0], by=self.mage)
        self.fire.ignite(5, 0, by=self.mage)
        play(self.fire, self.orcs)

    def finish(self):
        self.fire.set_tile(12, 0, ef.Ground(thing=(ef.Door(open=True),)))
        seen = []
        for _ in range(20):
            (report,) = play(self.fire, self.orcs)
            assert all(hit.by is self.mage for hit in report.damage)
            seen.append((report.lines(), report.tiles, [orc.hp for orc in self.orcs], self.fire.sim.digest()))
        assert self.orcs[1].hp < 100
        return seen, [self.fire.story(orc) for orc in self.orcs]


def by_json(game):
    twin, keys = Game(), [*game.orcs, game.mage]
    saved = json.dumps(game.fire.to_json(lambda key: [each is key for each in keys].index(True)))
    twin.fire = ef.Bridge.from_json(json.loads(saved), dict(enumerate([*twin.orcs, twin.mage])))
    return twin


def by_rebinding(game):
    twin = Game()
    twin.fire = game.fire
    new = dict(zip(map(id, [*game.orcs, game.mage]), [*twin.orcs, twin.mage], strict=True))
    twin.fire.rebind(lambda key: new[id(key)])
    return twin


@pytest.mark.parametrize(
    "reload",
    [
        lambda game: pickle.loads(pickle.dumps(game)),
        lambda game: pickle.loads(pickle.dumps(game, 0)),
        lambda game: pickle.loads(pickle.dumps(game.mage)).game,
        lambda game: pickle.loads(pickle.dumps(game.fire)).key(game.fire.entity(game.mage)).game,
        copy.deepcopy,
        by_json,
        by_rebinding,
    ],
)
def test_a_loaded_game_goes_on_exactly_as_it_would_have(reload):
    loaded = reload(Game())
    assert loaded.fire.is_burning(loaded.orcs[0])
    assert loaded.finish() == Game().finish()


def test_a_copy_shares_nothing_with_its_original():
    game = Game()
    copy.deepcopy(game).finish()
    assert game.finish() == Game().finish()


def test_rebinding_forgets_those_mapped_to_none_and_culprits_that_have_gone():
    fire = field()
    fire.ignite(1, 1, by="ghost")
    fire.update([ef.Actor("a", 1, 1, 5, 5), ef.Actor("b", 2, 1, 5, 5)])
    with pytest.raises(ef.EmberfieldError, match="same key"):
        fire.rebind({"a": 1, "b": 1})
    fire.rebind({"a": 1, "b": None})
    assert [fire.key(entity) for entity in fire.sim.entities()] == [1]


def test_json_needs_an_id_for_each_key():
    with pytest.raises(ef.EmberfieldError, match="give a key_id"):
        Game().fire.to_json()
    with pytest.raises(ef.EmberfieldError, match="the same id"):
        Game().fire.to_json(lambda key: 1)


@pytest.mark.parametrize(
    "damage",
    [
        {"format": 2},
        {"snapshot": "AAAA"},
        {"laid": "!"},
        {"grounds": []},
        {"things": []},
        {"roles": [{"key": 1}]},
        {"stories": [[3, [{"type": "Sneezed"}]]]},
    ],
)
def test_damaged_json_is_refused(damage):
    with pytest.raises(ef.EmberfieldError):
        ef.Bridge.from_json(Game().fire.to_json(id) | damage)


def test_a_recording_of_a_bridged_level_replays_without_the_game(tmp_path):
    game, below = Game(), field()
    with game.fire.sim.record(tmp_path / "above"), below.sim.record(tmp_path / "below"):
        game.fire.transfer(game.orcs[0], below, 2, 3)
        play(below, [game.orcs[0]], 5)
        game.orcs[0] = Orc(1, 1)
        game.finish()
    assert ef.replay(tmp_path / "above").digest() == game.fire.sim.digest()
    assert ef.replay(tmp_path / "below").digest() == below.sim.digest()


@pytest.fixture
def games_world():
    before = esper.current_world
    esper.switch_world("the game's")
    yield
    esper.switch_world(before)
    esper.delete_world("the game's")


def test_the_games_esper_world_is_untouched_even_after_exceptions(games_world):
    class Faulty(ef.GameSystem):
        def process(self, sim, events):
            assert esper.current_world == "the game's"
            raise KeyError("the game's own fault")

    def lazily():
        for entity, orc in esper.get_component(Orc):
            yield ef.Actor(entity, orc.x, orc.y, orc.hp, 100)

    mine, fires = esper.create_entity(orc := Orc(2, 2)), [field() for _ in range(3)]
    for fire in fires:
        fire.ignite(2, 2)
        assert fire.turn(lazily(), 5).damage[0].actor == mine
        fire.sim.forecast(5)
        pickle.loads(pickle.dumps(fire))
        with pytest.raises(ef.EmberfieldError):
            fire.turn([ef.Actor(1, 1, 1, 1, 1, traits=[ef.Flammable()])])
        with pytest.raises(ZeroDivisionError), fire.sim.world():
            _ = 1 / 0
        fire.sim.add_system(Faulty())
        with pytest.raises(KeyError):
            fire.turn(lazily())
    del fire, fires
    gc.collect()
    assert esper.current_world == "the game's"
    assert esper.get_component(Orc) == [(mine, orc)]
    assert esper.create_entity() == mine + 1
    assert not esper.get_component(ef.Position)


def test_a_dropped_level_frees_its_worlds_and_arrays_without_the_collector():
    gc.collect()
    worlds = set(esper.list_worlds())
    gc.disable()
    try:
        fire = field()
        fire.ignite(2, 2)
        report = fire.turn(actors([Orc(2, 2)]), 5)
        _ = report.lines(), report.tiles, fire.sim.forecast(5), fire.sim.escape_route(9, 2), fire.layers().picture
        arrays = weakref.ref(fire.sim._world.ground.field.arrays["state"])
        assert len(set(esper.list_worlds()) - worlds) == 2
        del fire, report, _
        assert set(esper.list_worlds()) == worlds
        assert arrays() is None
    finally:
        gc.enable()
