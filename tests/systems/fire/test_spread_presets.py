import numpy as np
import pytest
from camps import TURN, field, of, person
from sync import assert_in_sync

import emberfield as ef

MPH = 5280 / 3600 * 2 / 6
"""In 6 ft cells a tick."""


def reached(sim):
    return sim.burning | sim.burnt


def extent(sim, x, y):
    """How far the fire has got to the west, east, north and south."""
    xs, ys = np.nonzero(reached(sim))
    return x - xs.min(), xs.max() - x, y - ys.min(), ys.max() - y


@pytest.mark.parametrize("fuel", ["grass", "forest"])
def test_a_wilderness_fire_is_small_at_1_turn_medium_at_2_large_at_4_and_uncontrollable_at_6(fuel):
    sim = field(fuel, rules="wilderness", grid="hex")
    sim.ignite(20, 20)
    sizes = {}
    for turn in range(1, 7):
        sim.advance(TURN - 1)
        before = sim.cells_alight
        sim.step()
        sizes[turn] = before, sim.cells_alight
    assert (sizes[1], sizes[2], sizes[4]) == ((0, 1), (1, 7), (7, 19)) and sizes[6][0] < 38 <= sizes[6][1]


def uncontrollable(mph, towards, grid):
    sim = field("grass", 401, 401, rules="wilderness", grid=grid)
    sim.set_wind(mph, towards)
    sim.ignite_area(np.hypot(*(np.indices((401, 401)) - 200)) < 5)
    sim.advance(TURN)
    return sim


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
@pytest.mark.parametrize("mph, towards", [(0, 90), (8, 90), (20, 90), (30, 0), (60, 200), (24, 50)])
def test_an_uncontrollable_fire_advances_at_half_the_wind_and_never_under_5_mph(grid, mph, towards):
    sim = uncontrollable(mph, towards, grid)

    def front():
        xs, ys = np.nonzero(reached(sim))
        xs, ys = (xs + ys % 2 / 2, ys * 0.75**0.5) if grid == "hex" else (xs, ys)
        return (xs * np.sin(np.radians(towards)) - ys * np.cos(np.radians(towards))).max()

    start = front()
    sim.advance(9)
    assert (front() - start) / 9 == pytest.approx(max(5, mph / 2) * MPH, rel=0.06)


def test_an_uncontrollable_fire_is_a_wall_moving_downwind_whose_cells_burn_for_a_round():
    sim = uncontrollable(10, 90, "square8")
    sim.advance(29)
    assert sim.burning[205, 200] and extent(sim, 200, 200)[0] == 4
    sim.advance(2)
    assert sim.burnt[205, 200]


def test_strong_wind_in_very_dry_fuel_takes_minutes():
    sim = field("tinder", 101, 101, rules="wilderness", grid="hex")
    sim.set_wind(30, 90)
    sim.ignite(10, 50)
    sim.advance(TURN - 1)
    assert reached(sim).sum() > 5000


@pytest.mark.parametrize(
    "fuel, moisture, mph, dies", [("sparse", "dry", 0, True), ("grass", "wet", 0, True), ("sparse", "dry", 20, False)]
)
def test_in_a_calm_in_wet_or_sparse_fuel_it_dies(fuel, moisture, mph, dies):
    sim = field(fuel, rules="wilderness")
    sim.set_moisture(moisture)
    sim.set_wind(mph, 90)
    sim.ignite(5, 20)
    sim.run_until_idle()
    assert (sim.burnt.sum() <= 1) == dies


@pytest.mark.parametrize(
    "mph, start, back, ahead", [(0, 0, 1, 1), (4.9, 0, 1, 1), (5, 1, 0, 2), (20, 1, 0, 2), (21, 1, 0, 4)]
)
@pytest.mark.parametrize("grid", ["square8", "square4"])
def test_a_battlesystem_fire_gains_its_half_inches_each_turn(grid, mph, start, back, ahead):
    sim = field("forest", rules="battlesystem", grid=grid)
    sim.set_wind(mph, 90)
    sim.ignite(10, 20)
    assert sim.rules.scale.cell_feet == 15
    for turn in range(6):
        assert extent(sim, 10, 20) == (back * turn, start + ahead * turn, turn, turn)
        sim.advance(TURN)


@pytest.mark.parametrize("mph, burns", [(0, False), (15, False), (25, True)])
def test_damp_trees_burn_only_in_the_fiercest_fires(mph, burns):
    sim = field("forest", rules="battlesystem")
    sim.set_moisture("damp", np.indices((41, 41))[0] > 12)
    sim.set_wind(mph, 90)
    sim.ignite_area([(10, 20), (30, 5)])
    assert not sim.cell(30, 5).burning
    sim.run_until_idle()
    assert sim.burnt[13:].any() == burns


def test_oil_keeps_its_real_speed_on_the_larger_cells():
    sim = field(rules="battlesystem")
    sim.spill("oil")
    sim.ignite(0, 0)
    sim.advance(5)
    assert extent(sim, 0, 0)[1] * 15 == 5 * 5 * 6


@pytest.mark.parametrize("base", ["wilderness", "battlesystem"])
def test_the_presets_stay_in_sync_as_the_wind_turns(base):
    def make():
        sim = field("tinder" if base == "wilderness" else "grass", 24, 24, rules=base)
        sim.set_wind(30, 90)
        sim.ignite(4, 12)
        return sim

    script = {
        9: lambda sim: sim.set_wind(12, 300),
        12: lambda sim: sim.set_wind(35, 80),
        85: lambda sim: sim.set_wind(0),
    }
    assert assert_in_sync(make, 130, script)


def test_a_storm_strikes_as_often_on_the_same_acres_of_larger_cells():
    strikes = []
    for base, side in (("tabletop", 500), ("battlesystem", 200)):  # 3,000 ft square
        sim = field(None, side, side, rules=base)
        sim.set_storm()
        strikes.append(len(of(sim.advance(2 * TURN), ef.LightningStruck)))
    assert strikes == [50, 50]


def test_ground_current_keeps_its_real_reach_on_the_larger_cells():
    sim = field(rules="battlesystem")
    near, _ = person(sim, 21, 20), person(sim, 22, 20)  # it carries 12 ft, and they are 15 and 30 ft away
    sim.strike(20, 20)
    assert [hurt.entity for hurt in of(sim.step(), ef.Damaged)] == [near]


def forest_fire(mph, side=41):
    sim = field("forest", side, side, rules="battlesystem")
    sim.set_wind(mph, 90)
    sim.ignite(10, side // 2)
    return sim


@pytest.mark.parametrize(("mph", "gust", "degrees"), [(6, 3, 0), (10, 3, 20), (19, 9, 0)])
def test_gusts_even_out_over_a_battlesystem_turn(mph, gust, degrees):
    steady, gusty = forest_fire(mph), forest_fire(mph)
    gusty.set_gusts(gust, degrees)
    for sim in (steady, gusty):
        sim.advance(5 * TURN)
    assert steady.cells_alight and (steady.burning == gusty.burning).all()


def test_a_wind_that_the_game_keeps_dropping_does_not_put_the_forest_out():
    sim = forest_fire(6)
    for period in range(60):
        sim.set_wind(3 + 3 * (period % 2))
        sim.advance(30)
    assert sim.cells_alight > 20


def test_lulls_and_gusts_in_a_battlesystem_forest_stay_in_sync():
    def make():
        sim = forest_fire(6, 21)
        sim.set_fuel("grass", ef.Window(0, 0, 21, 3))
        sim.advance(270)
        sim.set_gusts(4, 30, every_ticks=3)
        return sim

    script = {280: lambda sim: (sim.set_wind(2), sim.ignite(3, 1)), 290: lambda sim: sim.set_wind(8)}
    assert_in_sync(make, 50, script)


@pytest.mark.parametrize(("mph", "towards", "catches"), [(0, 0, True), (30, 90, True), (30, 260, False)])
def test_a_grass_fire_lights_the_very_dry_forest_unless_that_is_upwind(mph, towards, catches):
    sim = field("grass", 20, 9, rules="battlesystem")
    sim.set_fuel("forest", ef.Window(10, 0, 10, 9))
    sim.set_wind(mph, towards)
    sim.ignite(9, 4)
    forecast = sim.forecast(100)
    sim.advance(100)
    assert sim.burning[10:].any() == catches == (forecast[10:] > 0).any()


def test_grass_that_burns_under_a_long_spell_lights_the_very_dry_forest_too():
    sim = field("forest", 3, 1, rules="battlesystem")
    sim.set_fuel("grass", (0, 0))
    sim.flame((0, 0), 30)
    sim.step()
    assert sim.cell(1, 0).burning
