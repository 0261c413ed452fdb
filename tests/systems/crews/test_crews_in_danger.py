"""Crews work from the edge of a fire, and diggers go to where they dig."""

import pytest
from stage import GRIDS

import emberfield as ef

each_grid = pytest.mark.parametrize("grid", GRIDS)


def place(sim, entity):
    position = sim.get(entity, ef.Position)
    return position.x, position.y


@each_grid
@pytest.mark.parametrize("tool", ["shovels", "buckets"])
def test_a_crew_walks_to_the_edge_before_it_works_and_is_never_burnt(tool, grid):
    sim = ef.Simulation(30, 11, grid=grid)
    sim.set_fuel("heavy_brush")
    sim.flame(sim.disc(22, 5, 1))
    crew = sim.crew(14, 5, 100, tool)
    sim.set(crew, ef.Health(30, 30))
    work = next(event for event in sim.advance(10) if isinstance(event, ef.CellsPutOut))
    assert work.tick > 4 and work.cells[0] in sim.disc(*place(sim, crew), 3)
    sim.advance(200)
    assert not sim.cells_alight and sim.get(crew, ef.Health).hp == 30


@each_grid
def test_a_crew_in_flames_gets_out_before_it_works(grid):
    sim = ef.Simulation(21, 21, rules="roguelike", grid=grid)
    sim.flame(sim.disc(10, 10, 3), 50)
    crew = sim.crew(10, 10, 20, "buckets")
    assert not any(isinstance(event, ef.CellsPutOut) for event in sim.advance(2))
    assert place(sim, crew) != (10, 10)
    sim.advance(10)
    assert not sim.cells_alight


@each_grid
def test_diggers_are_beside_each_cell_that_they_clear(grid):
    sim = ef.Simulation(20, 20, grid=grid)
    sim.set_fuel("grass")
    crew = sim.crew(0, 0, 200, "shovels")
    sim.dig_firebreak(crew, ef.Window(12, 0, 1, 20))
    cleared = []
    for _ in range(60):
        before = place(sim, crew)
        cells = [cell for event in sim.step() if isinstance(event, ef.CellsCleared) for cell in event.cells]
        assert set(cells) <= {*sim.disc(*before, 1.5), *sim.disc(*place(sim, crew), 1.5)}
        cleared += cells
    assert cleared == [(12, y) for y in range(20)]


def test_a_firebreak_leaves_a_bridge_and_a_wooden_wall_standing():
    sim = ef.Simulation(3, 1)
    for x, fuel in enumerate(("bridge", "wood_wall", "wood")):
        sim.set_fuel(fuel, (x, 0))
    sim.firebreak(None)
    assert [sim.cell(x, 0).fuel for x in range(3)] == ["bridge", "wood_wall", "bare"]
