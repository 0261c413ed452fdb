from collections import Counter

import pytest
from forgery import load_edited
from sync import assert_in_sync
from trials import assert_odds, of

import emberfield as ef

MAIL = ef.Armour(metal=True)


def struck(count, health, *components, rules="tabletop"):
    """The health that each of many creatures has left after a bolt."""
    sim = ef.Simulation(1, 1, rules=rules)
    for _ in range(count):
        sim.spawn(ef.Position(0, 0), health, *components)
    sim.strike(0, 0)
    sim.advance(2)
    return Counter(each.hp for each in sim.each(ef.Health).values())


@pytest.mark.parametrize(
    ("components", "hp", "death", "left"),
    [
        ((MAIL,), 100, 4 / 6, [60, 50, 40, 30, 20, 10]),
        ((MAIL,), 65, 4 / 6 + 2 / 6 * 3 / 6, [25, 15, 5]),
        ((), 55, 2 / 6, [50, 44, 39, 33, 28, 22]),
    ],
)
def test_a_bolt_kills_4_in_6_in_metal_and_2_in_6_without(components, hp, death, left):
    results = struck(2000, ef.Health(hp, 100), *components)
    assert sorted(results, reverse=True) == [*left, 0]
    assert_odds(results[0], 2000, death)
    for each in left:
        assert_odds(results[each], 2000, (1 - death) / len(left))


def test_without_outright_death_only_the_loss_is_rolled():
    assert set(struck(200, ef.Health(10, 10), MAIL, rules={"harm": {"outright_death": False}})) == {1, 2, 3, 4, 5, 6}


def test_roguelike_lightning_never_kills_even_the_wounded():
    assert struck(200, ef.Health(3, 30), MAIL, rules="roguelike") == {1: 200}


@pytest.mark.parametrize("steps_aside", [False, True])
def test_roguelike_lightning_gives_a_tick_of_warning_in_which_to_step_aside(steps_aside):
    def make():
        sim = ef.Simulation(3, 3, rules="roguelike")
        sim.spawn(ef.Position(1, 1), ef.Health(30, 30), ef.CourtingLightning())
        sim.set_storm(1)
        return sim

    events = assert_in_sync(make, 4, {1: lambda sim: sim.move(3, 1 + steps_aside, 1)})
    assert of(events, ef.LightningWarned) == [ef.LightningWarned(1, 3, 1, 1, 2, ())]
    assert of(events, ef.LightningStruck) == [ef.LightningStruck(2, 1, 1, () if steps_aside else (3,), None, ())]
    assert [event.kind for event in of(events, ef.Damaged)] == ["current" if steps_aside else "lightning"]


def test_a_survivors_gear_saves_against_lightning():
    sim = ef.Simulation(1, 1, rules={"harm": {"outright_death": False}})
    sim.spawn(ef.Position(0, 0), ef.Health(30, 30), ef.Gear((ef.Item("cloak", "cloth", bonus=-20),)))
    sim.strike(0, 0)
    (roll,) = of(sim.step(), ef.GearIgnited)[0].rolls
    assert (roll.rule, roll.target) == ("lightning_save", 18)


def test_a_strike_is_a_torch_and_carries_the_blame():
    sim = ef.Simulation(20, 1)
    sim.set_fuel("grass", (0, 0))
    wizard = sim.spawn(ef.Position(19, 0), ef.Health(9, 9))
    sim.spawn(ef.Position(9, 0), ef.Explosive())
    sim.strike(0, 0, by=wizard)
    sim.strike(9, 0, by=wizard)
    assert len(of(sim.advance(3), ef.Exploded, by=wizard)) == 1
    assert (sim.cell(0, 0).burning, sim.cell(0, 0).by) == (True, wizard)


def bystanders(covers, kind, carries=60, components=()):
    """What a bolt at x = 0 does to a row of creatures from x = 1, with every die a 6."""
    lightning = {"current": {"dice": "6", "carries_feet": [carries]}, "debris": {"dice": "6"}}
    sim = ef.Simulation(len(covers), 1, rules={"lightning": lightning})
    for x, cover in enumerate(covers):
        sim.set_cover(cover, (x, 0))
    row = [sim.spawn(ef.Position(x, 0), ef.Health(99, 99), *components) for x in range(1, len(covers))]
    sim.strike(0, 0)
    hurt = {event.entity: event.amount for event in of(sim.step(), ef.Damaged, kind=kind)}
    return [hurt.get(entity, 0) for entity in row]


def test_ground_current_fades_with_distance():
    assert bystanders(["open"] * 5, "current") == [4, 2, 0, 0]


def test_current_follows_a_ditch_into_an_overhang_and_stops_at_a_gap():
    ditch = ["open", "open", "ditch", "ditch", "ditch", "overhang", "open", "ditch"]
    assert bystanders(ditch, "current", carries=66) == [4, 5, 5, 4, 4, 0, 0]


def test_the_strongest_strokes_carry_hundreds_of_yards():
    carries = max(ef.load_rules().lightning.current.carries_feet)
    assert 2 * sum(map(bool, bystanders(["ditch"] * 200, "current", carries))) == 300


def test_current_spares_those_indoors_underground_or_flying():
    assert bystanders(["open", "building", "underground"], "current") == [0, 0]
    assert bystanders(["open", "open"], "current", components=[ef.Flying()]) == [0]


def test_only_a_struck_tree_drops_debris():
    assert bystanders(["lone_tree", "open", "open"], "debris") == [6, 0]
    assert bystanders(["open", "open", "open"], "debris") == [0, 0]


@pytest.mark.parametrize("row", [[99, 0, 0, None], [0, 0, 0, None], [2, 5, 0, None], [2, 0, 0, 77]])
def test_a_save_with_an_impossible_bolt_is_refused(row):
    sim = ef.Simulation(3, 3, rules="roguelike")
    with pytest.raises(ef.EmberfieldError, match=r"impossible time|off the map|no entity 77"):
        load_edited(sim, lambda state: state["systems"].update(Bolts=[[*row, False, True, 0]]))
