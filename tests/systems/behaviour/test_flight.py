"""Creatures that the game hands to the engine."""

from itertools import pairwise

import numpy as np
import pytest
from sync import assert_in_sync
from trials import crowd, of

import emberfield as ef

GRIDS = ["square8", "square4", "hex"]
STILL = {"fuels": {"forest": {"torch_ticks": 0, "burning_ticks": 5000}}}


def walked(sim, events, start):
    """The whole path, checked to go from each cell to a passable neighbour."""
    path = [start, *(point for move in of(events, ef.Moved) for point in move.path)]
    assert all(sim._world.grid.walk(a, b) == 1 and not sim.cell(*b).solid for a, b in pairwise(path))
    return path


def front(grid="square8", width=90, height=50, length=50):
    sim = ef.Simulation(width, height, grid=grid)
    sim.set_fuel("grass", ef.Window(10, 0, width - 10, height))
    sim.set_wind(10, towards=90)
    sim.ignite_area(ef.Window(10, (height - length) // 2, 1, length))
    return sim


def fenced(*windows, grid="square8"):
    """Stone, with lines of flame that do not move."""
    sim = ef.Simulation(50, 40, grid=grid, rules=STILL)
    for window in windows:
        sim.set_fuel("forest", ef.Window(*window))
        sim.ignite_area(ef.Window(*window))
    return sim


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("width", [90, 200])
def test_an_animal_runs_ahead_of_a_front_at_no_more_than_a_run(grid, width):
    sim = front(grid, width)
    crowd(sim, 1, ef.Flight("animal"), at=(16, 25))
    events = sim.advance(30)
    assert walked(sim, events, (16, 25))[-1][0] > 60
    assert max(len(move.path) for move in of(events, ef.Moved)) == 4
    assert not of(events, (ef.Damaged, ef.Trapped))


def test_others_stay_put_and_so_do_the_immune_and_the_sleeping():
    sim = front()
    for traits in ((), (ef.Flight(), ef.Resistance(100)), (ef.Flight(), ef.Activity("asleep"))):
        crowd(sim, 1, *traits, at=(19, 25))
    assert not of(sim.advance(6), ef.Moved)


@pytest.mark.parametrize("grid", GRIDS)
def test_a_clever_creature_goes_round_the_end_of_a_front(grid):
    sim = front(grid, length=10)
    crowd(sim, 1, ef.Flight("clever"), at=(16, 24))
    events = sim.run_until_idle()
    assert walked(sim, events, (16, 24))[-1][0] < 10
    assert not of(events, ef.Damaged)


@pytest.mark.parametrize("grid", GRIDS)
def test_a_clever_creature_waits_on_a_cleared_patch_while_the_fire_passes(grid):
    sim = front(grid)
    sim.set_fuel("bare", ef.Window(30, 30, 5, 5))
    crowd(sim, 1, ef.Flight("clever"), at=(20, 25))
    events = sim.advance(26)
    x, y = walked(sim, events, (20, 25))[-1]
    assert 30 < x < 34
    assert 30 < y < 34
    assert not of(events + sim.run_until_idle(), ef.Damaged)


def test_on_a_small_patch_heat_still_reaches():
    sim = ef.Simulation(9, 9, rules=STILL)
    sim.set_fuel("forest")
    sim.set_fuel("bare", (4, 4))
    sim.ignite_area(None)
    crowd(sim, 20, at=(4, 4))
    assert {hit.kind for hit in of(sim.advance(50), ef.Damaged)} == {"heat"}


@pytest.mark.parametrize("grid", GRIDS)
def test_an_animal_leaves_a_u_of_fire_by_its_opening_without_turning_back(grid):
    sim = fenced((10, 14, 1, 11), (10, 14, 20, 1), (10, 24, 20, 1), grid=grid)
    crowd(sim, 1, ef.Flight(), at=(12, 19))
    events = sim.advance(30)
    path = walked(sim, events, (12, 19))
    assert path[-1][0] > 29  # the arms end there
    assert len(set(path)) == len(path)
    assert not of(events, (ef.Damaged, ef.Trapped))


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("mind", ["animal", "clever"])
def test_in_a_wide_u_of_fire_it_goes_where_it_is_unharmed_and_does_not_dither(grid, mind):
    sim = fenced((10, 14, 1, 11), (10, 14, 10, 1), (10, 24, 10, 1), grid=grid)
    sim.set_fuel("wall", ef.Window(20, 0, 1, 40))
    (creature,) = crowd(sim, 1, ef.Flight(mind), at=(11, 15))
    events = sim.advance(40)
    path = walked(sim, events, (11, 15))
    assert not of(events, ef.Trapped) and not of(events, ef.Damaged)
    assert len(set(path)) == len(path) > 1
    assert of(events, ef.Moved)[-1].tick <= 4
    assert sim.layers().danger[path[-1]] < 2 and not sim.has(creature, ef.Cornered)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("mind", ["animal", "clever"])
def test_in_a_narrow_u_of_fire_against_a_wall_it_reports_once_that_it_is_trapped(grid, mind):
    sim = fenced((10, 18, 1, 3), (10, 18, 10, 1), (10, 20, 10, 1), grid=grid)
    sim.set_fuel("wall", ef.Window(20, 0, 1, 40))
    (creature,) = crowd(sim, 1, ef.Flight(mind), at=(17, 19))
    events = sim.advance(12)
    assert of(events, ef.Trapped) == [ef.Trapped(1, creature, sheltered=True)]
    assert all(move.tick <= 4 for move in of(events, ef.Moved))
    sim.set_fuel("bare", (20, 19))
    sim.advance(10)
    assert not sim.has(creature, ef.Cornered)


def test_in_a_dead_end_it_backs_to_the_end_and_reports_that_it_is_trapped():
    sim = ef.Simulation(30, 3)
    sim.set_fuel("wall")
    sim.set_fuel("grass", ef.Window(0, 1, 25, 1))
    sim.ignite(0, 1)
    crowd(sim, 1, ef.Flight(), at=(4, 1))
    events = sim.advance(38)
    assert walked(sim, events, (4, 1)) == [(x, 1) for x in range(4, 25)]
    assert len(of(events, ef.Trapped)) == 1


def test_one_caught_in_flames_runs_out_of_them():
    sim = fenced((10, 10, 9, 9))
    (creature,) = crowd(sim, 1, ef.Flight(), at=(13, 14))
    sim.advance(2)
    assert not sim.has(creature, ef.InFlames)


def test_nobody_squeezes_between_two_corners():
    sim = fenced((20, 18, 1, 1))
    sim.set_fuel("wall", [(x, x) for x in range(40)])
    crowd(sim, 1, ef.Flight(), at=(19, 18))
    assert all(x > y for x, y in walked(sim, sim.advance(9), (19, 18)))


def test_a_herd_on_a_map_of_many_tiles_stays_in_sync():
    def make():
        sim = front(width=140, height=140, length=100)
        for number, (x, y) in enumerate(np.random.default_rng(1).integers((12, 0), (90, 140), (40, 2)).tolist()):
            crowd(sim, 1, ef.Flight("clever" if number % 2 else "animal", speed=1 + number % 4), at=(x, y), hp=20)
        return sim

    assert len(of(assert_in_sync(make, 40), ef.Moved)) > 100


def test_a_creature_in_a_burning_shut_door_burns_there():
    def make():
        sim = ef.Simulation(20, 20)
        crowd(sim, 1, ef.Flight(), at=(5, 5))
        sim.spawn(ef.Position(5, 5), ef.Door(), ef.Flammable("grass"))
        sim.ignite(5, 5)
        return sim

    assert of(assert_in_sync(make, 10), ef.Damaged, kind="contact")
