"""What can be seen from many cells at once, with walls casting shadows."""

import functools

from ..rules.grid import Grid, GridName
from .patch import Patch


@functools.cache
def _rays(name: GridName, radius: int) -> list[tuple[int, int, int]]:
    """The straight lines to every cell within a radius, as a tree that shares their beginnings.

    Each row is a step: the row before it (0 is the source), its way, and its quadrance if a line ends there, or 0.
    """
    grid = Grid(name, 4 * radius + 5, 4 * radius + 5, "xy")
    centre = (2 * radius + 2, 2 * radius + 2)
    rows: dict[tuple[int, int], int] = {}
    ends: dict[int, int] = {}
    for end in ((x, y) for x in range(grid.width) for y in range(grid.height)):
        if 0 < grid.quadrance(centre, end) <= 4 * radius * (radius + 1):
            row, cell = 0, grid.cell(*centre)
            for point in grid.line(centre, end):
                row = rows.setdefault((row, grid.steps.index(grid.cell(*point) - cell)), len(rows) + 1)
                cell = grid.cell(*point)
            ends[row] = grid.quadrance(centre, end)
    return [(before, way, ends.get(row, 0)) for (before, way), row in rows.items()]


def in_sight(patch: Patch, sources: int, radius: int) -> list[tuple[int, int]]:
    """Pairs of (quadrance, board), nearest first: the cells with a source in sight that far off. Walls can be seen."""
    steps, entries, clear = patch.grid.steps, patch.entries, patch.open
    boards, rings = [sources], {0: sources}
    for before, way, quadrance in _rays(patch.grid.name, radius) if sources else ():
        if board := boards[before]:
            step = steps[way]
            board = (board << step if step > 0 else board >> -step) & entries[way]
            if quadrance:
                rings[quadrance] = rings.get(quadrance, 0) | board
            board &= clear
        boards.append(board)
    return sorted(rings.items())
