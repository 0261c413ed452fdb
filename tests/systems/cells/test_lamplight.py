"""The light of small lamps."""

import numpy as np
import pytest

import emberfield as ef
from emberfield.rules.footprint import in_sight
from emberfield.systems.cells.lamplight import SMALL_REACH, add_lamps, levels_at, reach_of


@pytest.mark.parametrize("name", ["square8", "hex"])
@pytest.mark.parametrize("size", [(30, 20), (3, 2), (5, 40)])
@pytest.mark.parametrize("feet", [1, 6, 20, 59])
def test_lamps_together_cast_the_shadows_that_a_blast_from_each_would(name, size, feet):
    random = np.random.default_rng(1)
    sim = ef.Simulation(*size, grid=name)
    sim.set_fuel("wall", random.random(size) < 0.25)
    grid, solid = sim._world.grid, sim._world.ground.field.arrays["solid"]
    cell_feet = sim.rules.scale.cell_feet
    assert reach_of(cell_feet, feet) <= SMALL_REACH
    centres = grid.index(*random.integers(0, size, (10, 2)).T).tolist()
    alone = np.zeros(size[::-1], np.uint8)
    for centre in centres:
        xs, ys = grid.point(in_sight(grid, solid, centre, reach_of(cell_feet, feet)).cells)
        levels = levels_at(cell_feet, feet, grid.quadrance(grid.point(centre), (xs, ys)))
        alone[ys, xs] = np.maximum(alone[ys, xs], levels)
    for window in (grid.whole, grid.clip(1, 1, 9, 9)):
        together = np.zeros((window.height, window.width), np.uint8)
        add_lamps(sim._world, together, window, centres, feet)
        assert together.tolist() == alone[window.y :, window.x :][: window.height, : window.width].tolist()
