import random
import uuid
from dataclasses import dataclass

import msgspec
import numpy as np
import pytest
from games import CLOAK, FOOL, Orc, actors, alight, field, play
from sync import assert_in_sync

import emberfield as ef


class Sealed:
    """A game's object that lets nothing be read or written."""

    def __getattr__(self, name):
        raise AssertionError(f"read {name}")

    def __setattr__(self, name, value):
        raise AssertionError(f"wrote {name}")


@dataclass(frozen=True)
class Handle:
    """Like an ECS's entity: made anew at each query, and equal by its id."""

    uid: int


SEALED, ORCS = [Sealed(), Sealed()], [Orc(0, 0), Orc(0, 0)]
KEYS = {
    "objects": SEALED.__getitem__,
    "equal, unhashable objects": ORCS.__getitem__,
    "strings": "orc {}".format,
    "integers from 0": int,
    "tuples": lambda number: ("orc", number),
    "uuids": lambda number: uuid.UUID(int=number),
    "handles": Handle,
}


@pytest.mark.parametrize("kind", KEYS)
def test_damage_and_blame_come_back_by_the_games_own_keys(kind):
    key, fire = KEYS[kind], field()
    fire.ignite(2, 2, by=key(0))
    hits = []
    for _ in range(5):
        report = fire.turn([ef.Actor(key(0), 19, 8, 50, 50), ef.Actor(key(1), 2, 2, 50, 50)])
        hits += report.damage
    assert hits
    assert all(hit.actor == key(1) and hit.by == key(0) and 2 <= hit.amount <= 5 for hit in hits)
    assert kind != "equal, unhashable objects" or (hits[0].actor is ORCS[1] and hits[0].by is ORCS[0])
    assert any(line.about_player for line in report.lines(player=key(1)))
    assert not any(line.about_player for line in report.lines(player=key(0)))
    assert len(fire.sim.entities(ef.Health)) == 2


def brawl(shuffle, **options):
    """Orcs come, wander, change their gear and die in a fire."""
    fire, rng, orcs, story = field(**options), random.Random(1), [], []
    fire.ignite(10, 4)
    for _ in range(25):
        orcs = [orc for orc in orcs if orc.hp > 0]
        orcs += [Orc(rng.randrange(20), rng.randrange(9), rng.randint(5, 40), gear=(CLOAK,)) for _ in range(3)]
        for orc in orcs:
            orc.x, orc.y = min(max(orc.x + rng.randint(-2, 2), 0), 19), min(max(orc.y + rng.randint(-1, 1), 0), 8)
            orc.gear = orc.gear if rng.random() < 0.9 else (ef.Item("hat", "leather"), CLOAK)
        play(fire, shuffle(orcs))
        story.append((fire.sim.digest(), [orc.hp for orc in orcs]))
    return story


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
def test_the_order_of_the_actors_makes_no_difference(grid):
    rng = random.Random(2)
    plain = brawl(list, grid=grid)
    assert any(hp <= 0 for _, healths in plain for hp in healths)
    assert brawl(lambda orcs: rng.sample(orcs, len(orcs)), grid=grid) == plain


def test_the_games_objects_are_never_written_to_even_in_a_panic():
    fire, orc = field(tile="."), Orc(5, 4, gear=[CLOAK], traits=[FOOL])
    reports, orc.hp = alight(fire, orc), 100
    said = actors([orc])
    reports += [fire.turn(said) for _ in range(3)]
    assert any(report.damage for report in reports[2:])
    (move,) = reports[-1].moves
    assert (move.actor, move.why) == (orc, "panic")
    assert max(abs(move.path[0][0] - 5), abs(move.path[0][1] - 4)) == 1
    assert (orc, "panicked") in [change for report in reports for change in report.states]
    assert orc == Orc(5, 4, gear=[CLOAK], traits=[FOOL])
    assert said == actors([orc])
    assert fire.sim.get(fire.entity(orc), ef.Position) == ef.Position(5, 4)


def test_the_game_has_the_last_word_on_health():
    fire = field()
    fire.ignite(2, 2)
    hits = [hit for _ in range(12) for hit in fire.turn([ef.Actor("god", 2, 2, 1, 1)]).damage]
    assert len(hits) >= 9


def test_a_blast_between_turns_is_not_undone_by_a_move():
    fire, orc = field(tile="."), Orc(5, 4, hp=3)
    fire.update(actors([orc]))
    fire.explode(5, 4, "20x3//5", by="mage", direct=orc)
    orc.x += 1
    (report,) = play(fire, [orc])
    assert [(hit.kind, hit.by) for hit in report.damage] == [("blast", "mage")]
    assert fire.sim.get(fire.entity(orc), ef.Health).hp == 0


@pytest.mark.parametrize(
    ("path", "hurt"), [(None, True), ((), False), ([(5, 3)], False), ([(4, 4), (5, 4), (6, 4)], True)]
)
def test_flames_count_along_the_way_that_was_taken(path, hurt):
    fire = field(tile=".")
    fire.sim.spill("oil", (5, 4))
    fire.ignite(5, 4)
    fire.turn([ef.Actor("a", 4, 4, 50, 50)])
    assert bool(fire.turn([ef.Actor("a", 6, 4, 50, 50, path=path)]).damage) == hurt


def test_a_cloak_catches_is_destroyed_and_can_be_replaced_by_its_twin():
    fire, orc = field(tile="."), Orc(5, 4, gear=(CLOAK,), traits=(FOOL,))
    changes = [change for report in alight(fire, orc) for change in report.gear]
    assert changes == [(orc, "cloak", "alight", None)]
    assert fire.is_burning(orc)
    assert (orc, "cloak", "destroyed", None) in fire.turn(actors([orc]), 6).gear
    assert not fire.is_burning(orc)
    fire.update(actors([orc]))
    assert fire.sim.get(fire.entity(orc), ef.Gear).items == (CLOAK,)


ONLY_GEAR_BURNS = ef.load_rules({"base": "roguelike", "harm": {"burning": {"from_flames": False}}})


def test_taking_off_a_burning_cloak_ends_the_burning_and_mends_nothing_else():
    helm = ef.Item("helm", "soft_metal", bonus=-20)
    fire, orc = field(tile=".", rules=ONLY_GEAR_BURNS), Orc(5, 4, gear=(CLOAK, helm), traits=(FOOL,))
    assert (orc, "helm", "damaged", 9) in alight(fire, orc)[0].gear
    orc.gear = (helm,)
    fire.update(actors([orc]))
    assert not fire.is_burning(orc)
    assert [item.quality for item in fire.sim.get(fire.entity(orc), ef.Gear).items] == [9]


def test_traits_come_and_go():
    fire, orc = field(), Orc(2, 2, traits=(ef.Resistance(100),))
    fire.ignite(2, 2)
    play(fire, [orc], 5)
    assert orc.hp == 100
    orc.traits = ()
    play(fire, [orc], 2)
    assert orc.hp < 100


def test_an_actor_that_has_gone_leaves_nothing_behind_but_its_blame():
    fire, thrower, bystander, victim = field(), Orc(19, 8, gear=(CLOAK,)), Orc(19, 0), Orc(2, 2)
    fire.ignite(2, 2, by=thrower)
    play(fire, [thrower, bystander, victim])
    assert play(fire, [victim], 4)[-1].damage[0].by is thrower
    assert len(fire.sim.entities()) == 2
    assert len(fire.sim.entities(ef.Position)) == 1
    play(fire, [thrower, victim])
    assert fire.sim.get(fire.entity(thrower), ef.Gear).items == (CLOAK,)


def test_a_burning_actor_takes_the_stairs_and_burns_on_for_the_time_that_was_left():
    def rest_of_the_burning(stairs):
        fire, below = field(tile="."), field(tile=".", seed=5, order="yx")
        orc, hero = Orc(5, 4, gear=(CLOAK,), traits=(FOOL,)), Orc(0, 0)
        below.catch_up(500)
        alight(fire, orc, by=hero)
        if stairs:
            fire.transfer(orc, below, 1, 1)
            assert fire.sim.entities(ef.Health) == []
            fire, orc.x, orc.y = below, 1, 1
        turns = []
        while fire.is_burning(orc):
            (report,) = play(fire, [orc])
            turns.append(([(hit.kind, hit.by is hero) for hit in report.damage], len(report.moves)))
        return turns

    assert len(rest_of_the_burning(False)) >= 4
    assert rest_of_the_burning(True) == rest_of_the_burning(False)


def test_a_long_action_and_a_catch_up_are_exactly_the_single_turns():
    def level():
        fire, orcs = field(roofed=True), [Orc(8, 4, gear=(CLOAK,)), Orc(15, 2, hp=9)]
        fire.update(actors(orcs))
        fire.ignite(2, 2)
        return fire, orcs

    (single, orcs), (long, others), (away, _) = level(), level(), level()
    events = []
    for _ in range(90):
        (report,) = play(single, orcs)
        events += report.events
        for change in report.gear:
            change.actor.gear = () if change.change == "destroyed" else change.actor.gear
    assert long.turn(actors(others), 90).events == away.catch_up(90).events == events
    assert long.sim.digest() == away.sim.digest() == single.sim.digest()
    assert away.catch_up(90).events == []
    assert away.catch_up(10**8).damage == []


def test_numpy_figures_and_health_out_of_bounds_are_taken_as_meant():
    fire = field()
    for hp, health in ((np.int8(5), (5, 10)), (-3, (0, 10)), (14, (14, 14))):
        fire.turn([ef.Actor("a", np.int64(3), np.uint8(4), hp, 10)])
        assert fire.sim.get(fire.entity("a"), ef.Health) == ef.Health(*health)


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": 20}, r"\(20, 2\) is off the map"),
        ({"x": -1}, r"\(-1, 2\) is off"),
        ({"y": 15}, "is order='xy' right"),
        ({"x": 2.5}, "x: expected int"),
        ({"hp": None}, "hp: expected int"),
        ({"max_hp": 0}, "max_hp"),
        ({"path": [(2, 99)]}, r"\(2, 99\)"),
        ({"gear": ["cloak"]}, "gear must be Items"),
        ({"gear": [ef.Item("hat", "clothe")]}, "did you mean 'cloth'"),
        ({"traits": [ef.Flying]}, "traits must be components"),
        ({"traits": [ef.Health(1, 1)]}, "Health is given twice"),
        ({"traits": [ef.Flammable()]}, "not both"),
    ],
)
def test_a_bad_actor_is_named_and_nothing_changes(change, message, known):
    fire, bad = field(), ef.Actor("grik", 2, 2, 5, 5, "the goblin")
    fire.turn([ef.Actor("mover", 1, 1, 5, 5), ef.Actor("leaver", 1, 2, 5, 5), *[bad] * known])
    before = fire.to_json()
    with pytest.raises(ef.EmberfieldError, match=rf"actor 'grik' \(the goblin\): .*{message}"):
        fire.turn([ef.Actor("mover", 2, 1, 4, 5), ef.Actor("new", 3, 3, 5, 5), msgspec.structs.replace(bad, **change)])
    assert fire.to_json() == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fire, other: fire.turn([ef.Actor("a", 1, 1, 5, 5)] * 2), "'a': it is listed twice"),
        (lambda fire, other: fire.turn([ef.Actor(None, 1, 1, 5, 5)]), "None cannot be a key"),
        (lambda fire, other: fire.turn([("a", 1, 1, 5, 5)]), "expected an Actor"),
        (lambda fire, other: fire.turn([], -1), "ticks must be"),
        (lambda fire, other: fire.catch_up(0), "past 0"),
        (lambda fire, other: fire.ignite(50, 1, by="stranger"), r"\(50, 1\)"),
        (lambda fire, other: fire.explode(1, 1, "boom", by="stranger"), "boom"),
        (lambda fire, other: fire.explode(1, 1, "10x1//2", by="stranger", kind="ice"), "ice"),
        (lambda fire, other: fire.transfer("a", other, 50, 1), r"actor 'a': \(50, 1\)"),
        (lambda fire, other: fire.transfer("a", fire, 2, 1), "on the other level already"),
        (lambda fire, other: fire.transfer("a", other.sim, 2, 1), "other level's Bridge"),
        (lambda fire, other: fire.transfer("b", other, 1, 1), "'b' is not an actor"),
        (lambda fire, other: fire.rebind({"A": 1}), "no new key for the actor 'a'"),
    ],
)
def test_a_refused_call_changes_neither_level(call, message):
    fire, other = field(), field()
    fire.turn([ef.Actor("a", 1, 1, 5, 5)])
    before = fire.to_json(), other.to_json()
    with pytest.raises(ef.EmberfieldError, match=message):
        call(fire, other)
    assert (fire.to_json(), other.to_json()) == before


def test_the_bridges_commands_stay_in_sync_across_saves():
    def make():
        fire = field()
        fire.update(actors([Orc(5, 4, gear=(CLOAK,), traits=(FOOL,))]))
        fire.ignite(7, 4)
        return fire.sim

    burning = ef.Afflictions(burning=((0, 5),), hurts_in=1, panicked_for=1, burns=2, blind_for=3)
    script = {1: lambda sim: sim.afflict(3, burning), 6: lambda sim: sim.update_creatures([(3, 10, 4, 50, 100, None)])}
    kinds = {event.kind for event in assert_in_sync(make, 10, script) if isinstance(event, ef.Damaged)}
    assert {"gear", "contact"} <= kinds


def test_a_trait_or_an_item_that_is_not_in_a_list_is_refused_by_its_field():
    with pytest.raises(ef.EmberfieldError, match="actor 'orc': traits must be a list"):
        field().turn([ef.Actor("orc", 1, 1, 9, 9, traits=ef.Flight())])
    with pytest.raises(ef.EmberfieldError, match="thing 'chest': gear must be a list"):
        field().turn([], things=[ef.Thing("chest", 1, 1, gear=ef.Item("map", "paper"))])


def test_a_refused_transfer_says_which_level_is_at_fault():
    above, below = field(), field()
    for level in above, below:
        level.update([ef.Actor("orc", 1, 1, 9, 9)])
    with pytest.raises(ef.EmberfieldError, match="on the other level already"):
        above.transfer("orc", below, 1, 1)
    above.ignite(5, 5, by="orc")
    above.update([])
    with pytest.raises(ef.EmberfieldError, match="not on this level"):
        above.transfer("orc", field(), 1, 1)
