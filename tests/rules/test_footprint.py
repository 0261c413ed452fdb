"""The shape of a blast, against plane geometry."""

import math

import numpy as np
import pytest

import emberfield as ef

CELL_METRES = 6 * 0.3048
GRIDS = ["square8", "square4", "hex"]


def centre(grid, x, y):
    return complex(x + y % 2 / 2, y * math.sqrt(3) / 2) if grid == "hex" else complex(x, y)


def reached(sim, x, y, charge):
    preview = sim.preview_blast(x, y, charge)
    return dict(zip(map(tuple, preview.cells.tolist()), preview.in_range.tolist(), strict=True))


def blocked(grid, start, end, walls):
    """Whether a segment, moved a hair to the left and then to the right, enters a wall both times."""
    normals = [np.exp(2j * math.pi * side / (6 if grid == "hex" else 4)) for side in range(6 if grid == "hex" else 4)]

    def enters(a, wall):
        first, last = 0, 1
        for normal in normals:
            room, speed = 0.5 - ((a - wall) / normal).real, ((end - start) / normal).real
            if abs(speed) < 1e-9:
                last = last if room > 0 else -1
            elif speed > 0:
                last = min(last, room / speed)
            else:
                first = max(first, room / speed)
        return first < last

    return all(any(enters(start + (end - start) * hair, wall) for wall in walls) for hair in (1e-6j, -1e-6j))


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("seed", range(8))
def test_a_blast_reaches_what_is_in_sight_and_short_of_twice_its_range(grid, seed):
    random = np.random.default_rng(seed)
    walls, (x, y) = random.random((13, 11)) < 0.04 * seed, random.integers(0, 11, 2).tolist()
    walls[x, y], metres = False, round(random.uniform(1, 10), 2)
    sim = ef.Simulation(13, 11, grid=grid)
    sim.set_fuel("wall", walls)
    start, solid, expected = centre(grid, x, y), [centre(grid, *each) for each in np.argwhere(walls)], {}
    for point in map(tuple, np.argwhere(~walls).tolist()):
        distance = abs(centre(grid, *point) - start) * CELL_METRES
        if distance < 2 * metres and not blocked(grid, start, centre(grid, *point), solid):
            expected[point] = distance <= metres
    assert reached(sim, x, y, f"15x2//{metres}") == expected


def test_a_blast_acts_in_full_at_its_range_and_not_at_all_at_twice_that():
    sim = ef.Simulation(20, 1, rules={"scale": {"cell_feet": 5}})
    assert reached(sim, 0, 0, "15x2//3.048") == {(0, 0): True, (1, 0): True, (2, 0): True, (3, 0): False}


@pytest.mark.parametrize("grid", ["square8", "square4"])
def test_a_diagonal_seam_stops_a_blast_from_anywhere(grid):
    sim = ef.Simulation(12, 12, grid=grid)
    sim.set_fuel("wall", [(step, 11 - step) for step in range(12)])
    for start in [(x, y) for x in range(11) for y in range(11 - x)]:
        assert max(map(sum, reached(sim, *start, "15x2//30"))) == 10


def test_a_shut_door_takes_the_blast_and_an_open_one_lets_it_through():
    sim = ef.Simulation(5, 1)
    door = sim.spawn(ef.Position(2, 0), ef.Door())
    assert list(reached(sim, 0, 0, "15x2//9")) == [(0, 0), (1, 0), (2, 0)]
    assert len(reached(sim, 2, 0, "15x2//9")) == 5
    sim.set(door, ef.Door(open=True))
    assert len(reached(sim, 0, 0, "15x2//9")) == 5


def test_a_blast_in_a_wall_goes_off_on_every_open_side():
    sim = ef.Simulation(5, 1)
    sim.set_fuel("wall", (2, 0))
    assert {(0, 0), (1, 0), (3, 0), (4, 0)} <= set(reached(sim, 2, 0, "15x2//9"))
