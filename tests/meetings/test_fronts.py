"""`battlesystem`'s rectangle in a wind, and `wilderness`'s grass under oil."""

import math

import numpy as np
import pytest
from camps import TURN
from mixed_scenes import GRIDS

import emberfield as ef

BANDS = [(12, 2), (25, 4)]
"""A wind, and the cells that the book's rectangle gains along it in a turn. It gains one on each side."""


def forest(grid, mph, bearing):
    sim = ef.Simulation(45, 45, rules="battlesystem", grid=grid)
    sim.set_fuel("forest")
    sim.set_wind(mph, bearing)
    sim.ignite(22, 22)
    return sim


def reached(sim):
    return sim.burning | sim.burnt


def places(cells, grid, bearing):
    """How far along the wind each cell is, and how far across it."""
    xs, ys = np.nonzero(cells)
    xs, ys = (xs + ys % 2 / 2, ys * math.sqrt(3) / 2) if grid == "hex" else (xs, ys)
    east, south = math.sin(math.radians(bearing)), -math.cos(math.radians(bearing))
    return xs * east + ys * south, ys * east - xs * south


def assert_gains_a_turns_worth(sim, grid, bearing, ahead):
    """Each cell that catches is within a turn's gain of one that was alight, give or take a cell."""
    before, (along, across) = reached(sim), places(sim.burning, grid, bearing)
    sim.advance(TURN)
    gained = list(zip(*places(reached(sim) & ~before, grid, bearing), strict=True))
    assert gained
    for down, aside in gained:
        assert ((down - along > -1) & (down - along < ahead + 1) & (abs(aside - across) < 2)).any()


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize(("mph", "ahead"), BANDS)
def test_after_three_turns_the_fire_has_the_books_area_and_width_on_every_bearing(grid, mph, ahead):
    for bearing in (0, 10, 30, 45, 67, 112, 203, 270):
        sim = forest(grid, mph, bearing)
        sim.advance(3 * TURN)
        along, across = places(reached(sim), grid, bearing)
        assert len(along) == pytest.approx(7 * (2 + 3 * ahead), rel=0.15), bearing
        assert np.ptp(across) + 1 == pytest.approx(7, rel=0.15), bearing


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("turned", [45, 90, 180])
def test_when_the_wind_shifts_the_fire_goes_the_new_way_at_the_books_pace(grid, turned):
    sim = forest(grid, 25, 90)
    sim.advance(2 * TURN + 100)
    sim.set_wind(25, 90 + turned)
    for _ in range(2):
        assert_gains_a_turns_worth(sim, grid, 90 + turned, 4)


@pytest.mark.parametrize("grid", GRIDS)
def test_the_front_closes_behind_a_lake_at_the_books_pace(grid):
    sim = forest(grid, 25, 90)
    sim.set_fuel("water", ef.Window(27, 20, 2, 25))
    for _ in range(5):
        assert_gains_a_turns_worth(sim, grid, 90, 4)
    assert reached(sim)[29:].any()


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("strip", ["water", "bare", "wall"])
def test_the_front_does_not_jump_a_strip(grid, strip):
    sim = forest(grid, 25, 70)
    sim.set_fuel(strip, ef.Window(27, 0, 1, 45))
    sim.advance(4 * TURN)
    assert reached(sim)[26].any() and not reached(sim)[27:].any()


@pytest.mark.parametrize("grid", GRIDS)
def test_a_front_is_saved_and_foreseen(grid):
    sim = forest(grid, 25, 200)
    for wait, bearing in ((TURN - 1, 200), (TURN + 50, 200), (0, 130)):
        sim.advance(wait)
        sim.set_wind(25, bearing)
        twin, before, forecast = ef.Simulation.from_bytes(sim.to_bytes()), reached(sim), sim.forecast(TURN)
        assert twin.advance(TURN) == sim.advance(TURN) and twin.digest() == sim.digest()
        assert np.array_equal(forecast > 0, reached(sim) & ~before)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("liquid", ["oil", "alcohol"])
@pytest.mark.parametrize("fuel", ["grass", "light_brush", "tinder"])
def test_in_wilderness_dry_fuel_catches_from_the_liquid_on_it(grid, liquid, fuel):
    sim = ef.Simulation(9, 3, rules="wilderness", grid=grid)
    sim.set_fuel(fuel)
    sim.spill(liquid, ef.Window(2, 1, 5, 1))
    sim.ignite(2, 1)
    sim.step()
    for _ in range(2 * sim.rules.fuels[liquid].burning()):
        sim.step()
        assert sim.burning[2:7, 1].all()
