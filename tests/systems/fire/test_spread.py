"""Section 2 of the rules. The figures are the rulebook's."""

import math

import numpy as np
import pytest
from sync import assert_in_sync

import emberfield as ef

GRIDS = ["square8", "square4", "hex"]


def field(fuel="grass", width=41, height=41, **options):
    sim = ef.Simulation(width, height, **options)
    sim.set_fuel(fuel)
    return sim


def catch_ticks(sim, ticks):
    """The tick in which each cell caught."""
    changes = [event for event in sim.advance(ticks) if isinstance(event, ef.GroundChanged)]
    return {tuple(point): event.tick for event in reversed(changes) for point in event.caught.tolist()}


def row(fuel="grass", length=12, **options):
    sim = field(fuel, length, 1, **options)
    sim.ignite(0, 0)
    return sim


@pytest.mark.parametrize(
    ("fuel", "ticks"),
    [
        ("grass", [3, 5, 7, 8, 9]),
        ("light_brush", [4, 7, 10, 12, 13]),
        ("heavy_brush", [10, 18, 26, 30, 33]),
        ("forest", [40, 76, 104, 122, 130]),
        ("lumber", [50, 95, 130, 155, 170]),
        ("hardwood", [80, 150, 210, 255, 285]),
    ],
)
def test_one_torch_on_hex_reaches_1_7_19_37_and_61_cells_on_the_rulebooks_ticks(fuel, ticks):
    sim = field(fuel, grid="hex")
    sim.ignite(20, 20)
    caught = sorted(catch_ticks(sim, ticks[-1]).values())
    assert caught == [tick for tick, ring in zip(ticks, (1, 6, 12, 18, 24), strict=True) for _ in range(ring)]


def test_seven_dry_cells_inside_wet_heavy_brush_burn_out_at_tick_138_and_light_nothing_more():
    sim = field("heavy_brush", grid="hex")
    sim.set_moisture("wet")
    sim.set_moisture("dry", [(20, 20), (19, 20), (21, 20), (19, 19), (20, 19), (19, 21), (20, 21)])
    sim.ignite(20, 20)
    sim.advance(137)
    assert sim.cells_alight == 6
    sim.step()
    assert sim.idle
    assert sim.burnt.sum() == 7


def test_at_10_mph_one_cell_in_three_ticks_becomes_two_in_three():
    rules = {"fuels": {"light_brush": {"spreading_ticks": 3}}}
    calm, windy = row("light_brush", rules=rules), row("light_brush", rules=rules)
    windy.set_wind(10, towards=90)
    assert catch_ticks(calm, 40)[10, 0] == 4 + 30
    assert catch_ticks(windy, 40)[10, 0] == 4 + 15


@pytest.mark.parametrize(("fuel", "burning"), [("grass", 15), ("heavy_brush", 120), ("hardwood", 600)])
def test_a_cell_burns_for_its_burning_time(fuel, burning):
    sim = row(fuel, length=1)
    lit, out = (event.tick for event in sim.run_until_idle() if isinstance(event, ef.GroundChanged))
    assert out - lit == burning


def front_speeds(grid, mph, towards):
    """Downwind and upwind, in cells a tick, for fuel that never burns out and knows no sizes."""
    rules = {"fuels": {"grass": {"spreading_ticks": 8, "burning_ticks": 30_000, "torch_ticks": 1}}}
    sim = field(width=201, height=201, grid=grid, rules=rules)
    sim.set_wind(mph, towards)
    sim.ignite(100, 100)
    sim.step()
    speeds, factor = [], 2 ** (min(mph, 40) / 10)
    for sign, ticks in ((1, round(8 * 60 / factor)), (-1, round(8 * 30 * factor))):
        sim.advance(max(ticks - sim.tick + 1, 0))
        xs, ys = np.nonzero(sim.burning)
        across = xs - 100 + (ys % 2 / 2 if grid == "hex" else 0)
        down = (ys - 100) * (math.sqrt(3) / 2 if grid == "hex" else 1)
        along = across * math.sin(math.radians(towards)) - down * math.cos(math.radians(towards))
        speeds.append((sign * along).max() / (sim.tick - 1))
    return speeds


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize(("mph", "towards"), [(5, 0), (10, 90), (13, 22), (20, 45), (27, 160), (40, 301), (60, 270)])
def test_each_10_mph_doubles_the_front_downwind_and_halves_it_upwind(grid, mph, towards):
    (down, up), (calm_down, calm_up) = front_speeds(grid, mph, towards), front_speeds(grid, 0, towards)
    factor = 2 ** (min(mph, 40) / 10)
    assert down / calm_down == pytest.approx(factor, rel=0.1)
    assert up / calm_up == pytest.approx(1 / factor, rel=0.1)


def test_wind_does_not_reach_roofed_cells_or_change_a_torch():
    calm, roofed = row(), row()
    roofed.set_roof()
    roofed.set_wind(30, towards=90)
    assert catch_ticks(roofed, 30) == catch_ticks(calm, 30)


@pytest.mark.parametrize(("moisture", "tick"), [("damp", 10 + 80), ("wet", None)])
def test_moisture_multiplies_the_spreading_time_of_the_cell_entered(moisture, tick):
    sim = row("heavy_brush", length=2)
    sim.set_moisture(moisture, (1, 0))
    assert catch_ticks(sim, 400).get((1, 0)) == tick


@pytest.mark.parametrize(("spreading", "crosses"), [(15, True), (15.001, False)])
def test_a_crossing_that_ends_as_its_source_burns_out_happens_and_a_later_one_does_not(spreading, crosses):
    sim = row(length=2, rules={"fuels": {"grass": {"spreading_ticks": spreading}}})
    assert ((1, 0) in catch_ticks(sim, 60)) == crosses


def test_a_torch_whose_time_exceeds_the_burning_time_goes_out():
    sim = field()
    sim.set_moisture("damp")
    sim.ignite(3, 3)
    assert sim.run_until_idle() == [ef.TorchFailed(1, 3, 3, None, "too wet")]


def test_a_torch_is_a_small_flame_until_it_fills_its_cell():
    sim = row("forest")
    sim.advance(39)
    assert (sim.cell(0, 0).small_flame, sim.cell(0, 0).burning, sim.layers().flame[0, 0]) == (True, False, 1)
    sim.step()
    assert (sim.cell(0, 0).small_flame, sim.cell(0, 0).flames, sim.layers().flame[0, 0]) == (False, "tall", 3)


def test_the_share_of_a_crossing_still_to_go_runs_at_the_new_rate():
    sim = row("forest", length=2)
    sim.advance(40 + 12)  # a third of 36
    sim.set_wind(20, towards=90)
    assert catch_ticks(sim, 20)[1, 0] == 52 + 24 / 4


def test_blazes_that_meet_share_a_size_and_one_cut_in_two_has_smaller_ones():
    sim = field("hardwood", 45, 1)
    sim.ignite_area(ef.Window(0, 0, 20, 1))
    sim.ignite_area(ef.Window(21, 0, 20, 1))
    sim.advance(80)
    assert [blaze.size for blaze in sim.blazes()] == [20, 20]
    assert catch_ticks(sim, 40) == {(20, 0): 110, (41, 0): 110, (42, 0): 120}
    sim.set_fuel("bare", (38, 0))
    assert [blaze.size for blaze in sim.blazes()] == [38, 4]
    assert catch_ticks(sim, 60) == {(43, 0): 180}


@pytest.mark.parametrize("barrier", ["bare", "wall", "wet"])
def test_a_diagonal_line_holds_as_well_as_a_straight_one(barrier):
    sim = field()
    (sim.set_moisture if barrier == "wet" else sim.set_fuel)(barrier, np.eye(41, dtype=bool))
    sim.ignite(30, 5)
    sim.run_until_idle()
    assert sim.burnt.sum() == 41 * 40 // 2


def test_a_diagonal_step_is_root_two_long():
    sim = field(rules={"fuels": {"grass": {"spreading_ticks": 2}}})
    sim.ignite(0, 0)
    assert catch_ticks(sim, 100)[20, 20] == 3 + math.ceil(40 * math.sqrt(2))


@pytest.mark.parametrize(("liquid", "speed", "burning"), [("oil", 5, 30), ("alcohol", 8, 10)])
@pytest.mark.parametrize("ground", ["bare", "water"])
def test_liquids_catch_at_once_and_carry_fire_at_their_own_speed(liquid, speed, burning, ground):
    sim = field(ground, 81, 1)
    sim.set_moisture("wet")
    sim.spill(liquid)
    sim.ignite(0, 0)
    assert sim.cell(0, 0).ticks_left == burning
    assert catch_ticks(sim, 20) == {(x, 0): max(math.ceil(x / speed), 1) for x in range(81)}


@pytest.mark.parametrize(("walls", "crosses"), [([(0, 1)], True), ([(0, 1), (1, 0)], False)])
def test_a_liquid_needs_no_side_cell_and_is_stopped_only_by_two_walls(walls, crosses):
    sim = ef.Simulation(2, 2)
    sim.set_fuel("wall", walls)
    sim.spill("oil", [(0, 0), (1, 1)])
    sim.ignite(0, 0)
    assert ((1, 1) in catch_ticks(sim, 5)) == crosses


def test_a_liquid_is_a_torch_on_the_fuel_under_it_which_outlives_it():
    sim = field("forest", 1, 1)
    sim.spill("oil")
    sim.ignite(0, 0)
    changes = [event for event in sim.run_until_idle() if isinstance(event, ef.GroundChanged)]
    assert [(event.tick, len(event.caught)) for event in changes] == [(1, 1), (31, 0), (40, 1), (400, 0)]


def test_new_ground_under_a_burning_slick_is_what_is_left_afterwards():
    sim = field(width=1, height=1)
    sim.spill("oil")
    sim.ignite(0, 0)
    sim.set_fuel("water")
    sim.run_until_idle()
    assert ef.Simulation.from_bytes(sim.to_bytes()).cell(0, 0).fuel == "water"


def test_dousing_puts_out_fire_and_leaves_the_fuel_wet():
    sim = row()
    sim.advance(6)
    sim.douse()
    assert sim.step()[0].went_out.tolist() == [[0, 0], [1, 0]]
    assert not sim.burning.any()
    assert not sim.burnt.any()
    assert sim.cell(0, 0).moisture == "wet"
    sim.run_until_idle(100_000)
    assert sim.idle and sim.cell(0, 0).moisture == "dry"


def test_roughness_is_fixed_by_the_seed_and_roughens_the_front():
    def times(seed, roughness):
        sim = field("heavy_brush", seed=seed, rules={"spread": {"roughness": roughness}})
        sim.ignite(20, 20)
        return catch_ticks(sim, 200)

    assert times(1, 0) == times(2, 0) != times(1, 0.5) == times(1, 0.5) != times(2, 0.5)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("wet_factor", "holds"), [(15.5, True), (15, False)])
def test_roughness_never_decides_whether_a_wet_strip_holds(seed, wet_factor, holds):
    spread = {"roughness": 0.75, "moisture": {"wet": wet_factor}}
    sim = field(height=1, seed=seed, rules={"spread": spread, "fuels": {"grass": {"spreading_ticks": 1}}})
    sim.set_moisture("wet", ef.Window(10, 0, 10, 1))
    sim.ignite(0, 0)
    sim.run_until_idle()
    assert sim.burnt.sum() == (10 if holds else 41)


def test_each_cell_keeps_the_blame_of_the_fire_that_reached_it_first():
    sim = field("heavy_brush", 9, 1)
    first, second = sim.spawn(), sim.spawn()
    sim.ignite(0, 0, by=first)
    sim.advance(12)
    sim.ignite(8, 0, by=second)
    sim.advance(50)
    (blaze,) = sim.blazes()
    assert (blaze.size, blaze.by, blaze.culprits) == (9, first, {first: 5, second: 4})


def test_a_game_adds_a_fuel_without_touching_the_package():
    web = {"torch_ticks": 1, "spreading_ticks": 0.5, "burning_ticks": 2}
    assert catch_ticks(row("web", rules={"fuels": {"web": web}}), 10)[10, 0] == 1 + 5


@pytest.mark.parametrize("grid", GRIDS)
def test_the_array_order_changes_nothing_but_the_arrays(grid):
    walls = np.random.default_rng(0).random((30, 20)) < 0.2
    sims = [field(width=30, height=20, grid=grid, order=order) for order in ("xy", "yx")]
    for sim, mask in zip(sims, (walls, walls.T.tolist()), strict=True):
        sim.set_fuel("wall", mask)
        sim.ignite_area(ef.Window(10, 10, 2, 2))
    assert sims[0].advance(20) == sims[1].advance(20)
    assert sims[0].burning.any()
    assert (sims[0].burning == sims[1].burning.T).all()
    assert sims[0].digest() == sims[1].digest()


def test_fires_that_outlast_a_turn_of_the_calendars_stay_in_sync():
    def make():
        sim = field("hardwood", 8, 8)
        sim.set_moisture("damp", ef.Window(5, 0, 3, 8))
        sim.ignite(2, 2)
        sim.advance(600)
        return sim

    events = assert_in_sync(make, 200)
    assert any(len(event.caught) for event in events)
    assert any(len(event.went_out) for event in events)
