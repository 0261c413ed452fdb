"""Section 5 of the rules: smoke."""

import numpy as np
import pytest
from sync import assert_in_sync
from trials import crowd, hearth, of

import emberfield as ef
from emberfield.engine.saves.old.pocket_smoke import lift_pocket_smoke
from emberfield.engine.saves.state import capture
from emberfield.systems.gases.cloud import Cloud
from emberfield.systems.gases.saving import SAVED_ROW

DOOR, CRATE = 3, 4


def house(**options):
    """Two rooms with a shut door between them, and a crate that has just caught in the left one."""
    sim = ef.Simulation(24, 12, **options)
    sim.set_fuel("wall", ef.Window(1, 1, 20, 10))
    sim.set_roof(True, ef.Window(1, 1, 20, 10))
    sim.set_fuel("bare", ef.Window(2, 2, 18, 8))
    sim.set_fuel("wall", [(11, y) for y in range(2, 10) if y != 5])
    sim.spawn(ef.Position(11, 5), ef.Door())
    sim.spawn(ef.Position(3, 3), ef.Flammable("heavy_brush"))
    sim.ignite(3, 3, by=CRATE)
    sim.advance(10)
    return sim


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
def test_smoke_fills_a_room_and_is_stopped_by_walls_and_a_shut_door(grid):
    sim = house(grid=grid)
    sim.advance(80)
    smoke = sim.layers().smoke
    assert smoke[2:11, 2:10].min() >= 128
    assert np.count_nonzero(smoke) == 9 * 8
    sim.set(DOOR, ef.Door(open=True))
    sim.advance(30)
    beyond = sim.layers().smoke[12:20, 5]
    assert beyond[0] > beyond[2] > beyond[7]


def test_smoke_leaves_by_openings():
    sealed, aired = house(), house()
    aired.set_fuel("bare", ef.Window(1, 4, 1, 3))
    aired.advance(100)
    sealed.advance(100)
    assert aired.look(9, 8).smoke < sealed.look(9, 8).smoke * 0.9
    assert aired.look(0, 5).smoke > sealed.look(0, 5).smoke == 0


@pytest.mark.parametrize("rules", ["tabletop", "roguelike"])
def test_a_sealed_room_that_burns_out_reaches_exactly_zero_smoke_and_goes_idle(rules):
    sim = house(rules=rules)
    while sim.burning.any():
        sim.step()
    assert not sim.idle
    sim.run_until_idle(1000)
    assert sim.idle
    assert not sim.layers().smoke.any()


def test_confined_smoke_knocks_out_in_15_ticks_and_kills_in_15_more():
    sim = house()
    sim.advance(80)
    (victim,) = crowd(sim, 1, at=(9, 8))
    events = sim.advance(40)
    assert of(events, ef.KnockedOut) == [ef.KnockedOut(105, victim, "smoke", CRATE)]
    assert of(events, ef.Died) == [ef.Died(120, victim, "smoke", CRATE)]


def test_a_breath_of_air_starts_the_count_again_and_the_rescued_come_round():
    sim = house()
    sim.advance(60)
    (victim,) = crowd(sim, 1, at=(9, 8))
    sim.advance(14)
    for x in (22, 9):
        sim.set(victim, ef.Position(x, 8))
        assert not of(sim.advance(7), ef.KnockedOut)
    assert of(sim.advance(8), ef.KnockedOut)
    sim.set(victim, ef.Position(22, 8))
    assert of(sim.advance(31), ef.CameRound)


def test_with_outright_death_off_smoke_does_damage_instead():
    sim = house(rules={"harm": {"outright_death": False}})
    sim.advance(80)
    crowd(sim, 1, at=(9, 8))
    assert [hit.tick for hit in of(sim.advance(32), ef.Damaged, kind="smoke")] == [120, 121, 122]


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
@pytest.mark.parametrize(("towards", "axis", "sign"), [(0, 1, -1), (90, 0, 1), (180, 1, 1), (270, 0, -1)])
def test_outdoors_smoke_drifts_downwind(grid, towards, axis, sign):
    sim = ef.Simulation(25, 25, grid=grid)
    sim.spill("oil", (12, 12))
    sim.ignite(12, 12)
    sim.set_wind(15, towards)
    offsets = np.argwhere(sim.layers().smoke) - 12
    assert (sign * offsets[:, axis]).max() == 8
    assert (sign * offsets[:, axis]).min() == -1
    assert abs(offsets[:, 1 - axis]).max() <= 3


def test_outdoor_smoke_never_asphyxiates():
    sim = hearth()
    sim.set_wind(20, 90)
    crowd(sim, 1, at=(3, 4))
    assert [type(event) for event in sim.advance(200) if hasattr(event, "entity")] == [ef.SmokeEntered]


def test_smoke_limits_sight_to_between_20_and_50_cells_and_the_denser_the_shorter():
    sim = hearth()
    sim.set_wind(20, 90)
    ranges = [sim.sight_range(x, 4) for x in range(2, 12)]
    assert (ranges[0], ranges[-1]) == (20, None)
    assert ranges[:-1] == sorted(set(ranges[:-1]))
    assert ranges[-2] <= 50


def test_spotting_counts_as_zero_until_five_minutes_after_leaving_smoke():
    sim = hearth()
    (scout,) = crowd(sim, 1, at=(3, 4))
    assert sim.can_spot(scout)
    sim.advance(200)
    sim.move(scout, 20, 4)
    sim.advance(150)
    assert not sim.can_spot(scout)
    assert sim.step() == [ef.SpottingRegained(351, scout)]


@pytest.mark.parametrize(("pillar", "holds"), [([], False), ([(40, 40)], True)])
def test_a_roof_over_64_by_64_cells_without_a_wall_is_too_vast_to_hold_smoke(pillar, holds):
    sim = hearth(width=70, height=70)
    sim.set_roof()
    sim.set_fuel("wall", pillar)
    sim.advance(30)
    assert bool(sim.look(5, 4).smoke) == holds


def test_smoke_stays_in_sync_as_doors_walls_and_roofs_change():
    def make():
        sim = house()
        crowd(sim, 1, at=(9, 8))
        crowd(sim, 1, ef.Flight("clever"), at=(6, 6))
        return sim

    script = {
        30: lambda sim: sim.set(DOOR, ef.Door(open=True)),
        41: lambda sim: sim.set_fuel("wall", ef.Window(5, 2, 1, 6)),
        50: lambda sim: sim.set(DOOR, ef.Door()),
        61: lambda sim: sim.set_roof(False, ef.Window(2, 2, 2, 2)),
        70: lambda sim: sim.set_roof(),
        80: lambda sim: sim.douse(),
    }
    assert of(assert_in_sync(make, 110, script), ef.SmokeEntered)


@pytest.mark.parametrize("width", [1, 2, 4])
def test_a_corridor_fills_alike_however_narrow_the_map(width):
    def corridor(width):
        sim = ef.Simulation(width, 30)
        sim.set_fuel("wall")
        sim.set_fuel("bare", ef.Window(0, 0, 1, 30))
        sim.set_roof(True, ef.Window(0, 0, 1, 12))
        sim.set_fuel("grass", (0, 3))
        sim.ignite(0, 3)
        sim.advance(10)
        return sim.layers().smoke[0].tolist()

    assert corridor(width) == corridor(20)
    assert 0 < corridor(width)[10] < 255


def test_smoke_is_thickest_by_the_fire_and_reaches_the_far_side_of_a_room_later():
    sim = house()
    sim.advance(5)
    row = sim.layers().smoke[3:11, 3]
    assert row[0] > 128 > row[-1]


@pytest.mark.parametrize("percent", [0, 10])
def test_a_fire_smokes_by_its_fuel(percent):
    usual, clean = house(), house(rules={"fuels": {"heavy_brush": {"smoke_percent": percent}}})
    for sim in (usual, clean):
        sim.advance(20)
        sim.douse()
    assert clean.layers().gas("smoke").sum() <= usual.layers().gas("smoke").sum() * percent / 100
    assert bool(clean.look(5, 3).smoke) == bool(percent)


def test_in_roguelike_smoke_knocks_nobody_out_and_does_damage_from_then_on():
    sim = ef.Simulation(6, 6, rules="roguelike")
    sim.set_roof()
    crowd(sim, 1, at=(3, 3))
    sim.release("smoke", None, 2000)
    events = sim.advance(17)
    assert not of(events, ef.KnockedOut)
    assert [hit.tick for hit in of(events, ef.Damaged, kind="smoke")] == [15, 16, 17]


@pytest.mark.parametrize(("trait", "chokes"), [(ef.Flying(), True), (ef.Breathless(), False)])
def test_flyers_choke_and_the_breathless_do_not(trait, chokes):
    sim = house()
    crowd(sim, 1, trait, at=(6, 6))
    assert bool(of(sim.advance(80), ef.Died)) == chokes


def test_smoke_that_is_released_in_the_open_never_asphyxiates():
    sim = ef.Simulation(6, 6, rules={"smoke": {"open_air_ticks": 1000}})
    crowd(sim, 1, at=(3, 3))
    sim.release("smoke", None, 2000)
    assert not of(sim.advance(40), ef.KnockedOut)
    assert sim.look(3, 3).smoke == 255


def hut(size, side, rules="tabletop"):
    sim = ef.Simulation(side + 6, side + 2, rules=rules)
    sim.set_fuel("wall", ef.Window(0, 0, side + 2, side + 2))
    sim.set_roof(True, ef.Window(0, 0, side + 2, side + 2))
    sim.set_fuel("bare", ef.Window(1, 1, side, side))
    sim.set_fuel("bare", (side + 1, 2))
    sim.campfire(2, 2, size)
    return sim


@pytest.mark.parametrize("rules", ["tabletop", "roguelike"])
@pytest.mark.parametrize("side", [3, 6])
@pytest.mark.parametrize("size", ["small", "large"])
def test_a_campfire_smokes_a_room_too_thinly_to_choke_it(rules, side, size):
    sim = hut(size, side, rules)
    sim.advance(200)
    smoke = sim.layers().smoke
    assert smoke[1:4, 1:4].min() >= 8
    assert 16 <= smoke.max() < sim.rules.smoke.gathering


def test_a_campfire_indoors_comes_to_a_steady_smoke_that_costs_no_ticks(monkeypatch):
    sim = hut("small", 6)
    crowd(sim, 1, at=(4, 4))
    sim.advance(500)
    steps = []
    monkeypatch.setattr(Cloud, "advance", lambda cloud, tick: steps.append(tick))
    sim.advance(100)
    assert sim.look(2, 2).smoke and not steps
    monkeypatch.undo()
    sim.douse()
    sim.advance(200)
    assert not sim.layers().gases


def test_a_campfires_smoke_stays_in_sync():
    script = {12: lambda sim: sim.set_fuel("wall", (3, 2)), 24: lambda sim: sim.douse()}
    assert_in_sync(lambda: hut("small", 4), 40, script)


@pytest.mark.parametrize("roofed", [True, False])
def test_a_flame_without_fuel_makes_no_smoke(roofed):
    sim = ef.Simulation(9, 9)
    sim.set_roof(roofed)
    crowd(sim, 1, at=(5, 4))
    sim.flame((4, 4), ticks=20)
    assert not of(sim.advance(10), ef.SmokeEntered)
    assert not sim.layers().gases and not ef.Simulation.from_bytes(sim.to_bytes()).layers().gases


def test_an_old_pocket_fills_its_block_as_far_as_walls_and_shut_doors():
    sim = house()
    rows = np.array([(7, 2, 100 << 4, 2 * CRATE), (12, 6, 30 << 4, 0)], SAVED_ROW)
    with sim._world as world:
        state = lift_pocket_smoke(capture(world), rows.tobytes())
    cells = np.frombuffer(state.systems["Gases"]["smoke"]["cells"], SAVED_ROW).tolist()
    left = {(x, y, 100, 2 * CRATE) for x in range(7, 11) for y in range(2, 6)}
    assert set(cells) == left | {(x, y, 30, 0) for x in range(12, 15) for y in range(6, 10)}
