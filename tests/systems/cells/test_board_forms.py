"""A change between compiled and interpreted never finds boards in the wrong form."""

import pytest

import emberfield as ef
from emberfield.systems.cells.board_window import boards_over
from emberfield.systems.cells.boards import find_entries


@pytest.mark.skipif(not ef.numba_enabled(), reason="needs numba")
@pytest.mark.parametrize("laid_compiled", [False, True])
def test_a_kernel_runs_as_its_boards_were_laid_whatever_has_changed_since(laid_compiled):
    sim = ef.Simulation(80, 50)
    sim.set_fuel("wall", (70, 40))
    with ef.use_numba(laid_compiled):
        area = boards_over(sim._world, sim._world.grid.whole, 0)
    boards = area.boards
    with ef.use_numba(not laid_compiled):
        area.mark(boards.open, area.cell(70, 40))
        find_entries(boards)
    words = list(boards.word[boards.open : boards.open + boards.words])
    assert boards.for_machine_code == laid_compiled == (len(words) > 1)
    assert sum((word % (1 << 64) if laid_compiled else word).bit_count() for word in words) == 80 * 50 - 1
