"""Section 4 of the rules: item saves, burning gear, panic, and the counters to them."""

from itertools import pairwise

import pytest
from sync import assert_in_sync
from trials import CLOAK, assert_odds, crowd, hearth, of, run_through

import emberfield as ef

FOOL, SAGE = ef.Abilities(wisdom=0), ef.Abilities(wisdom=20)
SAVES = {
    "bone": (3, 9, 8),
    "ceramic": (2, 3, 2),
    "cloth": (13, 16, 18),
    "crystal": (3, 6, 15),
    "glass": (4, 7, 17),
    "leather": (4, 6, 13),
    "liquid": (13, 14, 18),
    "hard_metal": (1, 2, 11),
    "soft_metal": (5, 13, 16),
    "paper": (18, 21, 20),
    "stone": (2, 3, 14),
    "thin_wood": (9, 11, 10),
    "thick_wood": (5, 7, 12),
}


def doomed(material="cloth", **fields):
    return ef.Item(material, material, bonus=-30, **fields)


def burning_fool(*items, **options):
    sim = hearth(**options)
    (fool,) = run_through(sim, 1, ef.Gear(items or (doomed(),)), FOOL)
    return sim, fool


@pytest.mark.parametrize("magical", [False, True])
def test_each_material_saves_on_the_rulebooks_number(magical):
    sim = ef.Simulation(3, 3)
    sim.spill("oil")
    sim.ignite(1, 1, magical=magical)
    crowd(sim, 1, ef.Gear(tuple(ef.Item(name, name) for name in SAVES)), at=(1, 1))
    rolls = {event.item: event.rolls[0] for event in sim.step() if hasattr(event, "item")}
    assert {name: roll.target for name, roll in rolls.items()} == {name: row[magical] for name, row in SAVES.items()}
    assert all(roll.passed == (roll.total >= roll.target) for roll in rolls.values())
    assert [sim.rules.materials[name].lightning for name in SAVES] == [row[2] for row in SAVES.values()]


@pytest.mark.parametrize(("bonus", "chance"), [(0, 0.6), (2, 0.5)])
def test_a_cloth_cloak_catches_60_times_in_100_and_wisdom_10_panics_half_the_time(bonus, chance):
    sim = hearth()
    run_through(sim, 2000, ef.Gear((ef.Item("cloak", "cloth", bonus),)))
    events = sim.step()
    caught, panicked = len(of(events, ef.GearIgnited)), len(of(events, ef.Panicked))
    assert_odds(caught, 2000, chance)
    assert_odds(panicked, caught, 0.5)
    assert len(of(events, ef.Extinguished, how="rolled")) == caught - panicked


def test_what_cannot_burn_loses_a_point_of_quality_and_is_destroyed_at_none():
    sim, fool = burning_fool(doomed("glass"), doomed("stone", quality=1))
    assert sim.get(fool, ef.Gear).items == (doomed("glass", quality=9),)
    assert not sim.has(fool, ef.Fire)


def test_a_passed_check_ends_the_flames_before_they_hurt_and_changes_nothing_else():
    sim = hearth()
    sim.set_fuel("grass", (8, 4))
    (sage,) = run_through(sim, 1, ef.Gear((doomed(),)), SAGE)
    assert [hit.kind for hit in of(sim.advance(100), ef.Damaged)] == ["contact"]
    assert (sim.get(sage, ef.Position), sim.get(sage, ef.Gear).items) == (ef.Position(8, 4), (doomed(),))
    assert not sim.burnt.any()


def test_the_check_waits_for_the_first_tick_out_of_the_flames():
    sim = hearth()
    (fool,) = crowd(sim, 1, ef.Gear((doomed(),)), FOOL)
    assert not of(sim.advance(10), ef.Panicked)
    sim.move(fool, 3, 4)
    assert of(sim.step(), ef.Panicked)


@pytest.mark.parametrize(
    ("material", "rounds"),
    [("paper", 1), ("cloth", 2), ("liquid", 2), ("thin_wood", 2), ("leather", 3), ("bone", 3), ("thick_wood", 5)],
)
def test_burning_gear_costs_1d3_and_panic_1d4_a_round_until_it_is_destroyed(material, rounds):
    sim, fool = burning_fool(doomed(material))
    sim.douse((2, 4))
    events = sim.run_until_idle()
    for kind, dice in (("gear", "1d3"), ("panic", "1d4")):
        hits = [(hit.tick, hit.rolls[0].dice) for hit in of(events, ef.Damaged, kind=kind)]
        assert hits == [(1 + 30 * each, dice) for each in range(rounds)]
    assert of(events, ef.GearDestroyed)[0].tick == of(events, ef.Calmed)[0].tick == 1 + 30 * rounds
    assert sim.get(fool, ef.Gear) == ef.Gear()


@pytest.mark.parametrize(("items", "kind"), [(2, "gear"), (3, "engulfed")])
def test_burning_items_that_cover_over_half_the_body_engulf_it(items, kind):
    sim, _ = burning_fool(*[doomed()] * items)
    assert [hit.kind for hit in of(sim.step(), ef.Damaged)] == ["contact", kind, "panic"]


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
def test_a_runner_goes_flat_out_from_cell_to_cell_and_turns_at_walls(grid):
    sim, fool = burning_fool(grid=grid)
    sim.set_fuel("wall", ef.Window(12, 0, 1, 9))
    moves = of(sim.advance(40), ef.Moved, why="panic")
    path = [(8, 4), *(point for move in moves for point in move.path)]
    assert [len(move.path) for move in moves] == [4] * 40
    assert all(sim._world.grid.walk(a, b) == 1 and 0 <= b[0] < 12 and 0 <= b[1] < 9 for a, b in pairwise(path))
    assert sim.get(fool, ef.Position) == ef.Position(*path[-1])


def test_a_runner_prefers_a_heading_that_leaves_the_fire_behind():
    sim = hearth()
    for fool in crowd(sim, 60, ef.Gear((doomed(),)), FOOL, at=(1, 4)):
        sim.move(fool, 3, 4)
    assert {move.path[0] for move in of(sim.step(), ef.Moved)} == {(4, 3), (4, 4), (4, 5)}


def test_a_runner_lights_what_it_crosses_and_the_blame_is_kept():
    sim = ef.Simulation(30, 9)
    arsonist = sim.spawn()
    sim.set_fuel("heavy_brush", ef.Window(6, 0, 24, 9))
    sim.spill("oil", (2, 4))
    sim.ignite(2, 4, by=arsonist)
    run_through(sim, 1, ef.Gear((doomed(),)), FOOL)
    sim.remove(arsonist)
    first = of(sim.advance(11), ef.Moved)[0]
    assert {sim.cell(x, y).by for x, y in first.path if x >= 6} == {arsonist}


def test_the_unconscious_neither_roll_nor_run():
    sim = hearth()
    (sage,) = crowd(sim, 1, ef.Gear((doomed("thick_wood"),)), ef.Posture("prone"), ef.Abilities(0, 20), hp=30)
    assert of(sim.step(), ef.KnockedOut)
    sim.move(sage, 9, 4)
    events = sim.advance(5)
    assert of(events, ef.KeptBurning, reason="unconscious")
    assert [hit.kind for hit in of(events, ef.Damaged)] == ["gear"]
    assert not of(events, ef.Moved)


def into_water(sim, fool):
    sim.set_fuel("water", (20, 0))
    sim.move(fool, 20, 0)


def caught_by_a_friend(sim, fool):
    (far,), (near,) = (
        crowd(sim, 1, at=(29, 8)),
        crowd(sim, 1, at=(sim.get(fool, ef.Position).x, sim.get(fool, ef.Position).y)),
    )
    assert not sim.smother(fool, by=far)
    assert sim.smother(fool, by=near)


@pytest.mark.parametrize(
    "counter",
    [
        lambda sim, fool: sim.drop_item(fool, "cloth"),
        lambda sim, fool: sim.drop_and_roll(fool),
        lambda sim, fool: sim.douse(),
        lambda sim, fool: sim.extinguish(fool),
        lambda sim, fool: sim.set(fool, ef.Gear()),
        into_water,
        caught_by_a_friend,
    ],
)
def test_each_counter_ends_the_flames_and_the_panic(counter):
    sim, fool = burning_fool()
    assert of(sim.step(), ef.Panicked)
    assert sim.burning_items(fool) == ["cloth"]
    counter(sim, fool)
    assert [type(event) for event in of(sim.advance(100), (ef.Calmed, ef.Moved, ef.Damaged))] == [ef.Calmed]
    assert not sim.has(fool, ef.Fire)


def test_rolling_in_flames_does_no_good():
    sim = hearth()
    (fool,) = crowd(sim, 1, ef.Gear((doomed(),)))
    sim.step()
    assert not sim.drop_and_roll(fool)
    assert sim.has(fool, ef.Fire)


def test_a_dropped_item_that_is_alight_is_a_torch():
    sim, fool = burning_fool(doomed(), doomed("paper"))
    sim.set_fuel("grass", (8, 4))
    sim.drop_item(fool, "cloth")
    assert sim.cell(8, 4).small_flame
    assert sim.burning_items(fool) == ["paper"]


def test_gear_loss_and_panic_each_have_a_switch():
    sim, fool = burning_fool(doomed(), doomed("glass"), changes={"harm": {"gear_loss": False, "panics": False}})
    events = sim.advance(100)
    assert [hit.kind for hit in of(events, ef.Damaged)] == ["contact", "gear", "gear"]
    assert not of(events, (ef.Moved, ef.Panicked, ef.GearDestroyed))
    assert sim.get(fool, ef.Gear).items == (doomed(), doomed("glass"))
    assert not sim.has(fool, ef.Fire)


def test_roguelike_panic_moves_one_cell_a_tick_and_ends_by_itself_within_10_ticks():
    sim, _ = burning_fool(doomed("thick_wood"), base="roguelike")
    events = sim.advance(30)
    assert {len(move.path) for move in of(events, ef.Moved)} == {1}
    assert of(events, ef.Calmed)[0].tick - of(events, ef.Panicked)[0].tick <= 10


def test_a_steered_creature_is_only_told_where_it_would_run():
    sim, fool = burning_fool()
    sim.set(fool, ef.Steered())
    assert len(of(sim.step(), ef.MoveSuggested)[0].path) == 4
    assert sim.get(fool, ef.Position) == ef.Position(8, 4)


def test_whoever_crosses_one_flame_on_to_stone_stops_burning_within_five_rounds():
    sim = hearth()
    runners = run_through(sim, 30, ef.Gear(tuple(ef.Item(name, name) for name in SAVES)))
    sim.douse((2, 4))
    assert of(sim.advance(151), ef.Panicked)
    assert not any(sim.has(runner, ef.Fire) for runner in runners)


@pytest.mark.parametrize("rules", ["tabletop", "tactical", "roguelike"])
def test_creatures_stay_in_sync_when_the_arsonist_and_a_burning_victim_are_removed(rules, tmp_path):
    def make():
        sim = ef.Simulation(24, 16, seed=5, rules=rules, grid="hex" if rules == "tactical" else "square8")
        sim.set_fuel("grass", ef.Window(0, 0, 14, 16))
        sim.set_roof(True, ef.Window(0, 0, 8, 8))
        crowd(sim, 1, at=(20, 2))
        crowd(sim, 1, ef.Gear((doomed("thick_wood"),)), FOOL, at=(4, 4))
        for y in range(2, 14, 3):
            crowd(sim, 1, CLOAK, at=(13, y), hp=400)
            crowd(sim, 1, CLOAK, ef.Flight("clever" if y % 2 else "animal"), at=(6, y), hp=400)
        sim.ignite(4, 4, by=3)
        return sim

    def remove_victim(sim):
        assert sim.has(4, ef.Fire)
        sim.remove(4)

    script = {4: lambda sim: sim.remove(3), 6: remove_victim, 20: lambda sim: sim.move(5, 20, 2)}
    assert {hit.by for hit in of(assert_in_sync(make, 50, script), ef.Damaged)} == {3}
    sim = make()
    with sim.record(tmp_path / "run.efr"):
        for tick in range(50):
            script.get(tick, id)(sim)
            sim.step()
    assert ef.replay(tmp_path / "run.efr").digest() == sim.digest()


@pytest.mark.parametrize("items", [1, 3])
def test_burning_gear_adds_nothing_while_the_flames_engulf(items):
    sim = hearth(base="roguelike", changes={"harm": {"panics": False}})
    (fool,) = run_through(sim, 1, ef.Gear((doomed("thick_wood"),) * items), FOOL)
    sim.step()
    sim.set(fool, ef.Position(2, 4), ef.Posture("prone"))
    assert [hit.kind for hit in of(sim.advance(7), ef.Damaged)] == ["engulfed"] * 7
    assert len(sim.burning_items(fool)) == items


def test_without_gear_loss_nothing_is_called_damaged():
    sim, _ = burning_fool(doomed("glass"), changes={"harm": {"gear_loss": False}})
    assert [(type(event), event.rolls[0].passed) for event in sim.step() if hasattr(event, "item")] == [
        (ef.GearSaved, False)
    ]


def test_nobody_is_smothered_through_a_diagonal_wall():
    sim, fool = burning_fool()
    sim.set_fuel("wall", [(9, 4), (8, 5)])
    beyond, beside = (crowd(sim, 1, at=place)[0] for place in ((9, 5), (7, 5)))
    assert not sim.smother(fool, by=beyond)
    assert sim.smother(fool, by=beside)


@pytest.mark.parametrize("limit", [1, 7])
def test_panic_ends_on_the_very_tick_of_its_limit(limit):
    sim = ef.Simulation(30, 9, rules={"harm": {"panic": {"limit_ticks": limit}}})
    (fool,) = crowd(sim, 1, FOOL)
    sim.set_alight(fool, 50)
    events = sim.advance(20)
    assert of(events, ef.Calmed)[0].tick - of(events, ef.Panicked)[0].tick == limit
