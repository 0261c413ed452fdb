"""Section 12 of the rules: how any gas moves."""

import numpy as np
import pytest
from sync import assert_in_sync

import emberfield as ef

GRIDS = ["square8", "square4", "hex"]
every_grid = pytest.mark.parametrize("grid", GRIDS)


def with_mist(width, height, grid="square8", roofed=True, **row):
    """By default it never fades, and harms nobody."""
    sim = ef.Simulation(
        width, height, grid=grid, rules={"gases": {"mist": {"settling_ticks": 0, "spread_cells": 2, **row}}}
    )
    sim.set_roof(roofed)
    return sim


def mist(sim):
    return sim.layers().gas("mist")


def warren(seed, grid, width=90, height=70, **row):
    """Random walls, and clouds by several hands."""
    rng = np.random.default_rng(seed)
    sim = with_mist(width, height, grid, **row)
    sim.set_fuel("wall", rng.random((width, height)) < 0.2)
    for _ in range(4):
        x, y = int(rng.integers(width)), int(rng.integers(height))
        where = ef.Window(x, y, min(3, width - x), min(3, height - y))
        sim.release("mist", where, int(rng.integers(100, 10_000)), by=sim.spawn(ef.Name("someone")))
    return sim


@every_grid
@pytest.mark.parametrize("spread_cells", range(8))
def test_under_a_roof_volume_is_conserved_and_none_is_in_a_wall(grid, spread_cells):
    sim = warren(spread_cells, grid, spread_cells=spread_cells)
    total = mist(sim).sum()
    for _ in range(10):
        sim.advance(3)
        now = mist(sim)
        assert now.sum() == total > 0
        assert now.min() == 0 and not now[sim.layers().solid].any()


@every_grid
@pytest.mark.parametrize(("width", "height"), [(1, 1), (1, 40), (40, 1), (2, 3), (9, 33), (254, 2)])
def test_the_maps_edge_is_sealed_whatever_its_shape(grid, width, height):
    sim = with_mist(width, height, grid, spread_cells=7)
    sim.release("mist", [(0, 0), (width - 1, height - 1)], 9000)
    total = mist(sim).sum()
    sim.advance(20)
    assert mist(sim).sum() == total


@every_grid
@pytest.mark.parametrize("roofed", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_gas_gets_only_where_a_walker_could(grid, roofed, seed):
    sim = with_mist(30, 30, grid, roofed, spread_cells=7, open_air_ticks=100)
    walls = np.random.default_rng(seed).random((30, 30)) < 0.45
    walls[15, 15] = False
    sim.set_fuel("wall", walls)
    sim.set_wind(20, towards=seed * 100)
    sim.spawn(ef.Position(15, 15), ef.Vent("mist", 10_000, 10_000))
    sim.advance(40)
    reached = [(15, 15)]
    for x, y in reached:
        beside = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
        beside += [(x + (1 if y % 2 else -1), y + dy) for dy in (-1, 1)] * (grid == "hex")
        reached += [p for p in beside if min(p) >= 0 and max(p) < 30 and not walls[p] and p not in reached]
    assert {(15, 15)} <= set(map(tuple, np.argwhere(mist(sim)).tolist())) <= set(reached)


def test_none_passes_two_walls_that_meet_at_a_corner():
    sim = with_mist(10, 10, spread_cells=7)
    sim.set_fuel("wall", [(n, 9 - n) for n in range(10)])
    sim.release("mist", (3, 4), 10_000)
    sim.run_until_idle()
    x, y = np.indices((10, 10))
    assert ((mist(sim) > 0) == (x + y < 9)).all()


@pytest.mark.parametrize("gas", ["smoke", "steam", "poison", "swamp_gas"])
@pytest.mark.parametrize("roofed", [True, False])
def test_no_direction_is_favoured_on_squares(gas, roofed):
    sim = ef.Simulation(61, 61)
    sim.set_roof(roofed)
    sim.set_fuel("wall", [(30 + a * x, 30 + b * y) for x, y in ((1, 3), (3, 1)) for a in (1, -1) for b in (1, -1)])
    sim.release(gas, (30, 30), 9999)
    sim.advance(6)
    cloud = sim.layers().gas(gas)
    assert np.count_nonzero(cloud) > 12
    assert (cloud == cloud.T).all() and (cloud == cloud[::-1]).all()


@pytest.mark.parametrize("spread_cells", [1, 3, 7])
def test_no_direction_is_favoured_on_hex(spread_cells):
    sim = with_mist(61, 61, "hex", spread_cells=spread_cells, settling_ticks=50)
    sim.release("mist", (30, 30), 9999)
    sim.advance(8)
    cloud = {(x - 30 - (y - 30) // 2, y - 30): amount for (x, y), amount in np.ndenumerate(mist(sim)) if amount}
    assert len(cloud) > 18
    assert cloud == {(-r, q + r): amount for (q, r), amount in cloud.items()}  # a sixth of a turn
    assert cloud == {(r, q): amount for (q, r), amount in cloud.items()}  # a mirror


@every_grid
def test_a_cloud_is_round(grid):
    sim = with_mist(81, 81, grid)
    sim.release("mist", ef.Window(39, 39, 3, 3), 10_000)
    sim.advance(40)
    x, y = np.indices((81, 81))
    distance = np.hypot(x - 40 + (y % 2 / 2 - 1 / 3) * (grid == "hex"), (y - 40) * (0.866 if grid == "hex" else 1))
    assert distance[mist(sim) >= 60].max() - distance[mist(sim) < 60].min() < 1


@every_grid
@pytest.mark.parametrize("settling_ticks", [0, 1, 7, 60, 10_000])
def test_everything_comes_to_rest_and_what_fades_to_nothing(grid, settling_ticks):
    sim = warren(1, grid, 20, 14, settling_ticks=settling_ticks, step_ticks=1 + settling_ticks // 200)
    sim.run_until_idle(200_000)
    assert sim.idle
    assert mist(sim).any() == (settling_ticks == 0)
    before = mist(sim)
    sim.release("mist", [], 1)
    sim.advance(5)
    assert (mist(sim) == before).all()


@pytest.mark.parametrize(("settling_ticks", "step_ticks"), [(20, 1), (45, 1), (100, 3), (700, 2)])
def test_a_gas_fades_at_the_pace_of_its_row(settling_ticks, step_ticks):
    sim = with_mist(4, 4, settling_ticks=settling_ticks, step_ticks=step_ticks)
    sim.release("mist", None, 10_000)
    sim.advance(settling_ticks)
    assert mist(sim)[0, 0] == pytest.approx(10_000 / np.e, rel=0.1)


@every_grid
@pytest.mark.parametrize("towards", [0, 45, 90, 160, 200, 270, 300])
def test_in_the_open_it_drifts_with_the_wind_and_under_a_roof_it_does_not(grid, towards):
    def drift(roofed):
        sim = with_mist(61, 61, grid, roofed, open_air_ticks=100)
        sim.set_wind(10, towards)
        sim.release("mist", (30, 30), 10_000)
        sim.advance(10)
        x, y = np.indices((61, 61))
        across, down = (x + y % 2 / 2, (y - 30) * 0.866) if grid == "hex" else (x, y - 30)
        return np.array([np.average(across - 30, weights=mist(sim)), np.average(down, weights=mist(sim))])

    bearing = np.radians(towards)
    assert drift(False) == pytest.approx([10 * np.sin(bearing), -10 * np.cos(bearing)], abs=1.5)
    assert drift(True) == pytest.approx([0, 0], abs=1e-9)


def test_in_the_open_even_a_gas_that_never_fades_is_soon_gone():
    sim = ef.Simulation(30, 30)
    sim.release("swamp_gas", ef.Window(10, 10, 10, 10), 255)
    sim.advance(80)
    assert sim.idle and not sim.layers().gas("swamp_gas").any()


def test_a_gale_cannot_pile_more_into_a_corner_than_a_cell_holds():
    sim = with_mist(12, 12, roofed=False, open_air_ticks=10_000)
    sim.set_wind(60, towards=135)
    sim.release("mist", None, 10_000)
    for _ in range(30):
        sim.step()
        assert mist(sim).min() >= 0 and mist(sim).max() <= 10_000


@every_grid
def test_a_door_holds_gas_back_until_it_is_opened_and_shutting_it_loses_none(grid):
    sim = with_mist(21, 7, grid, spread_cells=7)
    sim.set_fuel("wall", [(10, y) for y in range(7) if y != 3])
    door = sim.spawn(ef.Position(10, 3), ef.Door())
    sim.release("mist", ef.Window(0, 0, 10, 7), 300)
    sim.run_until_idle()
    assert not mist(sim)[10:].any()
    sim.set(door, ef.Door(open=True))
    sim.advance(60)
    assert mist(sim)[11:].all()
    sim.set(door, ef.Door())
    assert (mist(sim)[10, 3], mist(sim).sum()) == (0, 70 * 300)


def test_gases_mix_in_a_cell_and_each_moves_as_if_it_were_alone():
    def after(*gases):
        sim = ef.Simulation(20, 20)
        sim.set_roof()
        for gas in gases:
            sim.release(gas, (8, 8), 3000)
        sim.advance(6)
        return [sim.layers().gas(gas) for gas in gases]

    for mixed, gas in zip(after("poison", "smoke", "steam"), ("poison", "smoke", "steam"), strict=True):
        assert mixed[8, 8] and (mixed == after(gas)[0]).all()


def test_each_part_of_a_cloud_keeps_the_blame_of_whoever_made_it():
    sim = with_mist(30, 5)
    watchers = [sim.spawn(ef.Position(x, 2), ef.Health(5, 5)) for x in (1, 12, 17, 28)]
    sim.release("mist", (5, 2), 9000, by=watchers[0])
    sim.release("mist", (24, 2), 9000, by=watchers[3])
    sim.advance(80)
    assert [each.by for each in sim.in_gas()] == [watchers[0], watchers[0], watchers[3], watchers[3]]


def test_a_thick_cloud_takes_over_the_blame_from_a_thin_one():
    sim = with_mist(20, 5)
    first, second = sim.spawn(ef.Position(6, 2), ef.Health(5, 5)), sim.spawn(ef.Name("second"))
    sim.release("mist", None, 20, by=first)
    sim.release("mist", (2, 2), 9000, by=second)
    sim.advance(20)
    assert [each.by for each in sim.in_gas()] == [second]


def test_hundreds_of_culprits_are_all_remembered():
    sim = with_mist(60, 60)
    x, y = np.indices((60, 60))
    sim.set_fuel("wall", (x % 3 == 2) | (y % 3 == 2))
    for x, y in np.ndindex(20, 20):
        sim.release("mist", (3 * x, 3 * y), 400, by=sim.spawn(ef.Position(3 * x + 1, 3 * y + 1), ef.Health(5, 5)))
    sim.run_until_idle()
    for each in (sim, ef.Simulation.from_bytes(sim.to_bytes())):
        assert [contact.by for contact in each.in_gas()] == list(range(3, 403))


@pytest.mark.parametrize("gas", ["poison", "swamp_gas", "smoke"])
@pytest.mark.parametrize("leaks", [False, True])
def test_a_vent_comes_to_a_steady_state_that_rests_until_it_is_stopped(gas, leaks):
    sim = ef.Simulation(16, 10)
    sim.set_roof(True, ef.Window(0, 0, 12 if leaks else 16, 10))
    vent = sim.spawn(ef.Position(4, 4), ef.Vent(gas))
    assert not sim.idle
    sim.run_until_idle(20_000)
    assert sim.idle and 0 < sim.layers().gas(gas)[6, 4] <= 255
    sim.remove(vent)
    sim.run_until_idle(20_000)
    assert sim.idle and sim.layers().gas(gas).any() == (gas == "swamp_gas")


def busy(grid):
    sim = warren(5, grid, 100, 80, spread_cells=3)
    sim.set_roof(False, ef.Window(50, 0, 50, 50))
    sim.set_wind(14, towards=230)
    sim.spawn(ef.Position(48, 31), ef.Vent("poison", 900, 2000, by=3))
    sim.release("steam", ef.Window(60, 28, 9, 9), 4000)
    for x in range(40, 60, 3):
        sim.spawn(ef.Position(x, 32), ef.Health(50, 50))
    return sim


CHANGES = {
    3: lambda sim: sim.release("smoke", ef.Window(30, 20, 40, 30), 200, by=4),
    5: lambda sim: sim.set_fuel("wall", ef.Window(45, 25, 2, 20)),
    8: lambda sim: sim.set_wind(30, towards=10),
    11: lambda sim: sim.set_fuel("bare", ef.Window(20, 20, 60, 14)),
    14: lambda sim: sim.set_roof(True),
}


@every_grid
def test_gas_stays_in_sync_as_walls_roofs_and_the_wind_change(grid):
    assert assert_in_sync(lambda: busy(grid), 24, CHANGES)


def test_a_lasting_gas_stays_in_sync_as_the_last_of_it_blows_away():
    def make():
        sim = with_mist(9, 9, roofed=False)
        sim.release("mist", (4, 4), 30)
        return sim

    assert_in_sync(make, 12)


def test_a_steady_vent_stays_in_sync():
    def make():
        sim = ef.Simulation(10, 8)
        sim.set_roof()
        sim.spawn(ef.Position(4, 4), ef.Vent("steam"))
        return sim

    rested = make()
    rested.run_until_idle(200)
    assert rested.idle
    assert_in_sync(make, rested.tick + 12, {rested.tick + 3: lambda sim: sim.set(3, ef.Position(2, 2))})


@every_grid
def test_it_is_the_same_with_and_without_numba_and_when_they_take_turns(grid):
    if not ef.numba_enabled():
        pytest.skip("needs numba")

    def digest(compiled_at):
        sim = busy(grid)
        for tick in range(30):
            with ef.use_numba(compiled_at(tick)):
                CHANGES.get(tick, id)(sim)
                sim.step()
        return sim.digest()

    assert digest(lambda _: True) == digest(lambda _: False) == digest(lambda tick: tick % 3 == 0)
