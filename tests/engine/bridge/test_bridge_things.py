"""Items and things on the floor, by a game's own keys."""

import gc
import json
import pickle
import uuid
import weakref
from dataclasses import dataclass

import pytest
from games import FOOL, Orc, actors, field, play

import emberfield as ef


@dataclass
class Scroll:
    """All are equal, and none can be hashed."""


def scroll(key, name="scroll", bonus=-20):
    return ef.Item(name, "paper", bonus, key=key)


def texts(report, **options):
    return [line.text for line in report.lines(limit=99, **options)]


def singed(*gear, ticks=12):
    fire, hero = field(tile="."), Orc(5, 4, gear=gear, traits=(FOOL,))
    fire.flame((5, 4))
    return fire, hero, play(fire, [hero], ticks=ticks)[0]


KEYS = {
    "int": (1, 2),
    "str": ("a", "\0é"),
    "huge": (1 << 90, True),
    "uuid": (uuid.UUID(int=1), ("b", 2)),
    "object": (Scroll(), Scroll()),
}


@pytest.mark.parametrize("kind", KEYS)
@pytest.mark.parametrize("lost", [0, 1])
def test_a_game_knows_which_of_two_scrolls_burnt(kind, lost):
    keys = KEYS[kind]
    _, hero, report = singed(*[scroll(key, bonus=-20 if place == lost else 20) for place, key in enumerate(keys)])
    changes = [change for change in report.gear if change.item]
    assert changes == [(hero, "scroll", "alight", None), (hero, "scroll", "destroyed", None)]
    assert all(change.key is keys[lost] for change in changes)


@pytest.mark.parametrize("dropped", [0, 1])
def test_of_two_like_scrolls_the_one_that_was_alight_burns_on_or_is_left_behind(dropped):
    gear = scroll(Scroll()), scroll(Scroll(), bonus=20)
    fire, hero, _ = singed(*gear, ticks=1)
    hero.gear = (gear[1 - dropped],)
    lost = [change.key for change in play(fire, [hero], ticks=9)[0].gear if change.change == "destroyed"]
    assert [key is gear[0].key for key in lost] == [True] * dropped


def test_a_scroll_that_is_swapped_for_its_equal_is_another_scroll():
    fire, hero = field(tile="."), Orc(5, 4, gear=(scroll(Scroll()),))
    play(fire, [hero], 3)
    hero.gear = (scroll(Scroll()),)
    fire.update(actors([hero]))
    fire.flame((5, 4))
    assert play(fire, [hero])[0].gear[0].key is hero.gear[0].key


def test_item_keys_survive_a_pickle_json_and_the_stairs():
    key = Scroll()
    fire, hero, _ = singed(scroll(key), ticks=1)
    ids = {id(hero): "hero", id(key): "scroll"}
    saved = json.loads(json.dumps(fire.to_json(lambda each: ids[id(each)])))
    levels = [
        pickle.loads(pickle.dumps((fire, hero))),
        (ef.Bridge.from_json(saved, {"hero": hero, "scroll": key}), hero),
    ]
    fire.transfer(hero, below := field(tile="."), 5, 4)
    for level, who in (*levels, (below, hero)):
        (lost,) = [change for change in play(level, [who], ticks=9)[0].gear if change.change == "destroyed"]
        assert lost.key is who.gear[0].key


def test_an_item_that_is_gone_before_the_report_is_named_in_it_and_then_forgotten():
    fire, hero = field(tile="."), Orc(5, 4, gear=(scroll(Scroll()),))
    key = weakref.ref(hero.gear[0].key)
    fire.update(actors([hero]))
    fire.explode(5, 4, "5x1//2", kind="burst")
    hero.gear = ()
    assert play(fire, [hero])[0].gear[0].key is key() is not None
    play(fire, [hero])
    gc.collect()
    assert key() is None


def test_an_item_is_dropped_by_its_key_and_does_not_come_back():
    keys = Scroll(), Scroll()
    fire, hero = field(tile="."), Orc(5, 4, gear=(scroll(keys[0], bonus=1), scroll(keys[1], bonus=2)))
    fire.update(actors([hero]))
    fire.drop_item(hero, keys[1])
    hero.gear += (ef.Item("hat", "cloth"),)
    play(fire, [hero])
    assert [item.bonus for item in fire.sim.get(fire.entity(hero), ef.Gear).items] == [1, 0]


@pytest.mark.parametrize(
    ("names", "subjects"),
    [
        (["scroll"] * 3, ["3 of your scrolls are"]),
        (["scroll of fire"] * 2 + ["torch"] * 2, ["2 of your scrolls of fire are", "2 of your torches are"]),
        (["scroll of fire", "scroll of light", "map"], ["2 of your scrolls are", "Your map is"]),
        (["boots", "cutlass", "scroll of thorns"], ["Your boots are", "Your cutlass is", "Your scroll of thorns is"]),
        (["diary", "diary", "scarf", "scarf"], ["2 of your diaries are", "2 of your scarves are"]),
        (["a", "b", "c", "d", "d"], ["5 of your things are"]),
    ],
)
def test_the_log_counts_losses(names, subjects):
    _, hero, report = singed(*[scroll(None, name) for name in names])
    lost = [text for text in texts(report, player=hero) if text.endswith("destroyed.")]
    assert lost == [f"{subject} destroyed." for subject in subjects]
    assert any("orc's" in text for text in texts(report))


def test_things_are_reported_by_their_keys_and_stay_destroyed():
    fire, papers = field(tile="."), [Scroll() for _ in range(3)]
    things = [ef.Thing(each, 5, y, "the scroll", "paper", bonus=-20) for y, each in enumerate(papers)]
    things += [
        ef.Thing(1, 7, 1, "the chest", traits=[ef.Flammable("wood")], gear=[scroll("will", "will")]),
        ef.Thing("keg", 15, 7, "the keg", traits=[ef.Explosive("5x1//1", fuse_ticks=2)]),
        ef.Thing("safe", 0, 8, "the map", "paper"),
    ]
    fire.update([actor := ef.Actor(1, 0, 0, 9, 9)], things)
    fire.flame([(5, 0), (5, 1), (5, 2), (7, 1), (15, 7)], by=1)
    report = fire.turn([actor], 40)
    for key, changes in [
        (papers[1], ["alight", "destroyed"]),
        (1, ["alight", "destroyed"]),
        ("keg", ["fuse lit", "exploded"]),
    ]:
        assert [(each.change, each.by) for each in report.things if each.thing is key] == [
            (each, 1) for each in changes
        ]
    assert sum(each.gone for each in report.things) == 5
    assert [(each.actor, each.key, each.change) for each in report.gear] == [
        (1, "will", "alight"),
        (1, "will", "destroyed"),
    ]
    assert {"3 scrolls are destroyed.", "The chest burns away.", "The keg explodes!"} <= set(texts(report))
    fire.flame([(5, 0), (7, 1), (15, 7)])
    assert fire.turn([actor], 40, things=things).things == []
    fire.update([], [])
    assert len(fire.sim.entities()) == 1  # the culprit


def test_a_lit_keg_is_pushed_saved_and_dropped_a_storey():
    above, below = field(tile="."), field(tile=".")
    keg = ef.Thing("keg", 5, 4, traits=[ef.Explosive("10x1//2", fuse_ticks=6)])
    above.flame((5, 4), by="hero")
    above.turn([], 2, things=[keg])
    keg.x = 9
    above.turn([], things=[keg])
    above = ef.Bridge.from_json(json.loads(json.dumps(above.to_json())), things={"keg": "barrel"})
    above.transfer("barrel", below, 2, 2)
    assert above.turn([], 9).things == []
    assert below.turn([], 9).things == [("barrel", "exploded", "hero")]


def test_a_brazier_that_lights_gas_is_not_taken_for_an_actor():
    fire, orc = field(tile=".", roofed=True), Orc(5, 4)
    fire.update(actors([orc]), [ef.Thing("brazier", 6, 4, traits=[ef.Lamp()])])
    fire.release("swamp_gas", fire.disc(5, 4, 2), 60)
    assert {hit.by for hit in play(fire, [orc], ticks=2)[0].damage} == {None}
    fire.douse((6, 4))
    assert play(fire, [orc])[0].lamps_out == ["brazier"]
    fire.flame((6, 4))
    assert play(fire, [orc])[0].lamps_lit == ["brazier"]


def test_a_brazier_that_is_a_tile_is_reported_as_one():
    fire = ef.Bridge(["Y"], {"Y": ef.Ground(thing=(ef.Lamp(),))})
    fire.douse((0, 0))
    assert fire.turn([]).tiles == [(0, 0, "unlit")]
    fire.flame((0, 0))
    assert fire.turn([]).tiles == [(0, 0, "lit")]


@pytest.mark.parametrize(
    ("things", "message"),
    [
        ([ef.Thing("a", 1, 1)] * 2, "thing 'a': it is listed twice"),
        ([ef.Thing("a", 1, 50, "the map")], r"thing 'a' \(the map\): \(1, 50\)"),
        ([ef.Thing("a", 1, 1, material="papper")], "did you mean 'paper'"),
        ([ef.Thing("a", 1, 1, traits=[ef.Health(1, 1)])], "is an Actor"),
        ([ef.Actor("a", 1, 1, 1, 1)], "expected a Thing"),
        (7, "expected a list"),
    ],
)
def test_a_bad_thing_is_named_and_nothing_changes(things, message):
    fire = field()
    before = fire.to_json()
    with pytest.raises(ef.EmberfieldError, match=message):
        fire.turn([ef.Actor("orc", 1, 1, 5, 5)], things=things)
    assert fire.to_json() == before
