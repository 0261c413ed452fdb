"""What is alight stays so as a game moves it between hands, the floor and levels."""

import pytest

import emberfield as ef

PANICKY = (ef.Abilities(wisdom=0),)


class Staff:
    """A game's own object, as a key."""


def level(drawing="....."):
    return ef.Bridge([drawing], {".": "bare", "~": "water", "/": "ice"}, order="yx")


def hero(x, *gear):
    return ef.Actor("hero", x, 0, 900, 900, "the hero", gear, PANICKY)


def held(key):
    return ef.Item("staff", "thick_wood", key=key)


def lying(key, x):
    return ef.Thing(key, x, 0, "the staff", "thick_wood")


def holding_it_alight(key, drawing="....."):
    fire = level(drawing)
    fire.update([hero(0, held(key))])
    fire.sim.set_item_alight(fire.entity("hero"), 0, 9, by=fire.entity("wizard"))
    fire.turn([hero(0, held(key))], 2)
    return fire


each_key = pytest.mark.parametrize("key", ["staff", 7, Staff()], ids=["text", "number", "object"])


@each_key
@pytest.mark.parametrize("by_command", [False, True])
def test_an_item_that_is_dropped_burns_on_for_the_time_that_it_had_left(key, by_command):
    fire = holding_it_alight(key)
    if by_command:
        fire.drop_item("hero", key)
    fire.update([hero(0)], [lying(key, 3)])
    assert (fire.is_burning("hero"), fire.is_burning(key)) == (False, True)
    assert not any(change.gone for change in fire.turn([hero(0)], 6).things)
    assert fire.turn([hero(0)]).things == [(key, "destroyed", "wizard")]


@each_key
def test_one_that_is_picked_up_sets_its_bearer_alight(key):
    fire = holding_it_alight(key)
    fire.turn([hero(0)], things=[lying(key, 1)])
    report = fire.turn([hero(1, held(key))], things=[])
    assert [(change.change, change.key) for change in report.gear] == [("alight", key)]
    assert ("hero", "gear", "wizard") in [(hit.actor, hit.kind, hit.by) for hit in report.damage]


def test_it_burns_on_in_a_corpse_that_takes_its_bearers_place():
    fire = holding_it_alight("staff")
    fire.update([], [ef.Thing("corpse", 0, 0, "the corpse", gear=[held("staff")])])
    assert fire.is_burning("corpse")


def test_it_does_not_burn_on_in_water():
    fire = holding_it_alight("staff", "...~.")
    fire.update([hero(0)], [lying("staff", 3)])
    assert not fire.is_burning("staff")


def test_a_thing_that_only_shares_the_key_of_a_burning_item_is_not_lit():
    fire = holding_it_alight(7)
    fire.update([hero(0, held(7), ef.Item("cap", "cloth"))], [lying(7, 3)])
    assert (fire.is_burning("hero"), fire.is_burning(7)) == (True, False)


def test_an_item_that_is_not_there_cannot_be_set_alight():
    fire = holding_it_alight("staff")
    with pytest.raises(ef.EmberfieldError, match="has 1 items, so none is at place 1"):
        fire.sim.set_item_alight(fire.entity("hero"), 1, 5)


def test_a_burning_crate_burns_away_on_the_next_level_when_it_would_have_on_this():
    crate = ef.Thing("crate", 1, 0, "the crate", traits=[ef.Flammable("wood")])

    def burnt_away(carried):
        fire, below = level(), level()
        fire.update([], [crate])
        fire.flame((1, 0), by="wizard")
        fire.turn([], 3)
        if carried:
            below.catch_up(fire.sim.tick)
            fire.transfer("crate", below, 1, 0)
            fire = below
        (end,) = [event for event in fire.turn([], 60).events if isinstance(event, ef.ObjectBurntOut)]
        return end.tick, fire.key(end.by)

    assert burnt_away(True) == burnt_away(False)


def test_one_whom_melting_ice_has_put_out_is_not_sent_running():
    fire = level(".///.")
    fire.update([hero(2)])
    fire.set_alight("hero")
    assert [move.why for move in fire.turn([hero(2)], 2).moves] == ["panic"]
    fire.flame((1, 0))
    report = fire.turn([hero(2)])
    assert (report.states, report.moves) == ([("hero", "calmed")], [])


def goblins_alight(fire, xs, *others):
    fire.update([*[ef.Actor(("goblin", x), x, 0, 9, 9, gear=[held("staff")]) for x in xs], *others])
    for x in xs:
        fire.sim.set_item_alight(fire.entity(("goblin", x)), 0, 9)


@pytest.mark.parametrize("was_here", [True, False])
def test_an_item_with_a_key_that_many_share_does_not_catch_from_one_that_leaves(was_here):
    fire = level()
    goblins_alight(fire, [0], *[hero(4, held("staff"))] * was_here)
    fire.update([hero(4, held("staff"), ef.Item("potion", "glass"))])
    assert not fire.is_burning("hero")


def test_each_corpse_keeps_its_own_burning_item_though_they_share_a_key():
    fire = level()
    goblins_alight(fire, [0, 3])
    fire.update([], [ef.Thing(x, x, 0, "the corpse", gear=[held("staff")]) for x in (0, 3)])
    assert [fire.is_burning(x) for x in (0, 3)] == [True, True]


@pytest.mark.parametrize(("ground", "ticks"), [("bare", 198), ("chasm", None), ("water", None)])
def test_a_burning_crate_loses_no_fuel_between_rainy_levels_and_goes_out_in_water_or_a_chasm(ground, ticks):
    here, there = (ef.Bridge(["."], {".": each}, rules="tabletop") for each in ("bare", ground))
    here.set_rain("heavy")
    there.set_rain("heavy")
    here.update([], [ef.Thing("crate", 0, 0, traits=[ef.Flammable("wood"), ef.Fuel(200)])])
    here.flame((0, 0))
    here.turn([])
    there.turn([])
    here.transfer("crate", there, 0, 0)
    assert (there.sim.afflictions(there.entity("crate")).burns_for, there.sim.cells_alight) == (ticks, bool(ticks))
