"""Discs, rays and cones, against plain geometry."""

import math

import pytest
from stage import GRIDS

import emberfield as ef

pytestmark = pytest.mark.parametrize("grid", GRIDS)
EVERYWHERE = [(x, y) for y in range(15) for x in range(15)]
SHAPES = {
    "disc": lambda sim: sim.disc(7, 7, 6),
    "ray": lambda sim: sim.ray(7, 7, 14, 7),
    "cone": lambda sim: sim.cone(7, 7, 90, 6),
}


def polar(grid, start, point):
    """The distance in cells, and the compass bearing."""
    across, down = point[0] - start[0], point[1] - start[1]
    if grid == "hex":
        across += (point[1] % 2 - start[1] % 2) / 2
        down *= math.sqrt(3) / 2
    return math.hypot(across, down), math.degrees(math.atan2(across, -down))


@pytest.mark.parametrize("centre", [(7, 7), (7, 6), (0, 0), (14, 13)])
@pytest.mark.parametrize("radius", [0, 1, 1.5, 4, 200])
def test_a_disc_is_the_cells_of_the_map_within_its_radius(grid, centre, radius):
    expected = [point for point in EVERYWHERE if polar(grid, centre, point)[0] <= radius + 1e-9]
    assert ef.Simulation(15, 15, grid=grid).disc(*centre, radius) == expected


@pytest.mark.parametrize("degrees", [30, 90, 180, 270, 360])
@pytest.mark.parametrize("towards", [0, 45, 90, 200, -90, (9, 2), (40, 7)])
def test_a_cone_is_the_part_of_a_disc_within_its_angle_without_its_tip(grid, towards, degrees):
    sim = ef.Simulation(15, 15, grid=grid)
    cone = set(sim.cone(7, 7, towards, 5, degrees))
    aim = polar(grid, (7, 7), towards)[1] if isinstance(towards, tuple) else towards
    off = {point: abs((polar(grid, (7, 7), point)[1] - aim + 180) % 360 - 180) for point in sim.disc(7, 7, 5)}
    del off[7, 7]
    assert {point for point in off if off[point] <= degrees / 2 + 1e-9} <= cone
    assert cone <= {point for point in off if off[point] <= degrees / 2 + 1}


@pytest.mark.parametrize("degrees", [1, 10])
def test_a_narrow_cone_holds_the_cell_that_it_is_aimed_at_and_little_else(grid, degrees):
    cone = ef.Simulation(41, 41, grid=grid).cone(0, 20, (30, 20), 40, degrees)
    assert (30, 20) in cone
    assert all(abs(polar(grid, (0, 20), point)[1] - 90) <= degrees / 2 + 1 for point in cone)


@pytest.mark.parametrize("end", [(14, 7), (0, 0), (9, 13), (7, 6)])
def test_a_ray_is_a_walk_from_beside_its_start_to_its_end(grid, end):
    sim = ef.Simulation(15, 15, grid=grid)
    ray = sim.ray(7, 7, *end)
    assert ray[-1] == end and (7, 7) not in ray
    sim.move(sim.spawn(ef.Position(7, 7)), *end, path=ray)  # refused if any step jumps


def test_a_ray_may_be_aimed_off_the_map_or_at_its_own_start(grid):
    sim = ef.Simulation(15, 15, grid=grid)
    assert sim.ray(7, 7, 900, 7) == [(x, 7) for x in range(8, 15)]
    assert sim.ray(7, 7, -3, 7) == [(x, 7) for x in range(6, -1, -1)]
    assert sim.ray(7, 7, 7, 7) == []


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize("wall", ["wall", "wood_wall"])
def test_a_shape_stops_at_walls_and_shut_doors_and_goes_through_an_open_one(grid, shape, wall):
    sim = ef.Simulation(15, 15, grid=grid)
    sim.set_fuel(wall, [(10, y) for y in range(15) if y != 7])
    door = sim.spawn(ef.Position(10, 7), ef.Door())
    assert max(x for x, _ in shape(sim)) == 9
    sim.set(door, ef.Door(open=True))
    assert {(10, 7), (13, 7)} <= set(shape(sim))


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize("ground", ["chasm", "lava", "water", "web"])
def test_a_shape_crosses_any_open_ground(grid, shape, ground):
    sim = ef.Simulation(15, 15, grid=grid)
    before = shape(sim)
    sim.set_fuel(ground)
    assert shape(sim) == before


def test_no_shape_slips_between_two_walls_that_meet_at_a_corner(grid):
    sim = ef.Simulation(15, 15, grid=grid)
    sim.set_fuel("wall", [(x, 9 - x) for x in range(10)] + [(x, 10 - x) for x in range(11) if grid == "hex"])
    for cells in (sim.disc(2, 2, 12), sim.ray(2, 2, 12, 12), sim.cone(2, 2, 135, 12)):
        assert cells and all(x + y < 9 for x, y in cells)


def test_an_empty_shape_is_nowhere_and_not_everywhere(grid):
    sim = ef.Simulation(15, 15, grid=grid)
    sim.set_fuel("wall", (7, 7))
    sim.flame(sim.disc(7, 7, 3))
    sim.flame(sim.ray(6, 7, 9, 7))
    assert not sim.cells_alight


@pytest.mark.parametrize(
    ("shape", "arguments", "named"),
    [
        ("disc", (15, 7, 2), "15, 7"),
        ("disc", (7, 7, -1), "radius"),
        ("disc", (7, 7, math.nan), "radius"),
        ("disc", (7, 7, 201), "radius"),
        ("disc", (7.5, 7, 1), "x"),
        ("ray", (-1, 7, 3, 3), "-1, 7"),
        ("ray", (7, 7, 10**9, 3), "to_x"),
        ("cone", (7, 7, "north", 3), "towards"),
        ("cone", (7, 7, math.inf, 3), "towards"),
        ("cone", (7, 7, (7, 7), 3), "its own tip"),
        ("cone", (7, 7, 0, -3), "length"),
        ("cone", (7, 7, 0, 3, 0), "degrees"),
        ("cone", (7, 7, 0, 3, 361), "degrees"),
        ("cone", (7, 70, 0, 3), "7, 70"),
    ],
)
def test_a_bad_shape_is_an_error_that_names_the_cause(grid, shape, arguments, named):
    with pytest.raises(ef.EmberfieldError, match=named):
        getattr(ef.Simulation(15, 15, grid=grid), shape)(*arguments)
