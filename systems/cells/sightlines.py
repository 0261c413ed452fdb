"""What can be seen from many cells at once, with walls casting shadows."""

from collections.abc import Callable, Iterator
from typing import Any

from numpy.typing import NDArray

from ...rules.grid import Grid, GridName
from ..native import Memory, column, entry, kernel, layout, scalar
from .board_window import BoardWindow
from .boards import Boards, clear, copy, either, moved, new_picture, paint, spare

Fading = tuple[int, Callable[[int], int]]
"""How many cells something reaches, and its value at a quadrance."""


def _lines(name: GridName, radius: int) -> Iterator[tuple[int, int, int]]:
    """The straight lines to every cell within a radius, as a walk through a tree that shares their beginnings.

    Each row is a step: how many came before it, its way, and its quadrance if a line ends there, or 0.
    """
    grid = Grid(name, 4 * radius + 5, 4 * radius + 5, "xy")
    centre = (2 * radius + 2, 2 * radius + 2)
    ends: dict[tuple[int, ...], int] = {}
    for end in ((x, y) for x in range(grid.width) for y in range(grid.height)):
        if 0 < grid.quadrance(centre, end) <= 4 * radius * (radius + 1):
            ways: tuple[int, ...] = ()
            cell = grid.cell(*centre)
            for point in grid.line(centre, end):
                ways += (grid.steps.index(grid.cell(*point) - cell),)
                ends.setdefault(ways, 0)
                cell = grid.cell(*point)
            ends[ways] = grid.quadrance(centre, end)
    return ((len(ways) - 1, ways[-1], quadrance) for ways, quadrance in sorted(ends.items()))


@layout
class Sightlines(Memory):
    """The lines out of some kinds of source. It needs a spare board for each kind, each step deep and each value."""

    kinds = scalar()
    deepest = scalar()
    values = scalar()
    value = column("u1")
    """Greatest first."""
    start = column("i4")
    """Where each kind's rows start, and where the last's end. Its first row is the source itself."""
    depth = column("i4")
    way = column("u1")
    rank = column("i4")
    """The place in `value` of what a line that ends here shows; -1 for nothing."""

    def __init__(self, grid: GridName, *kinds: Fading) -> None:
        super().__init__()
        rows: list[tuple[int, int, int]] = []
        starts = [0]
        for radius, shown in kinds:
            lines = _lines(grid, radius)
            rows += [(0, 0, shown(0)), *((depth, way, far and shown(far)) for depth, way, far in lines)]
            starts.append(len(rows))
        depths, ways, shows = zip(*rows, strict=True)
        values = sorted(set(shows) - {0}, reverse=True)
        self.kinds, self.deepest, self.values = len(kinds), max(depths) + 1, len(values)
        ranks = [values.index(value) if value else -1 for value in shows]
        for name, data in (("value", values), ("start", starts), ("depth", depths), ("way", ways), ("rank", ranks)):
            self.fill(name, data)

    @property
    def spares(self) -> int:
        return self.kinds + self.deepest + 1 + self.values


@kernel()
def cast(b: Boards, s: Sightlines, sources: int, kind: int, rings: int) -> None:
    """Follow one kind's lines out of a board, adding the cells where they end to the ring of their value."""
    word, words, span, open_, steps = b.word, b.words, b.span, b.open, spare(b, s.kinds)
    copy(b, steps, sources)
    if s.rank[s.start[kind]] >= 0:
        ring = rings + s.rank[s.start[kind]] * span
        either(b, ring, ring, sources)
    for row in range(s.start[kind] + 1, s.start[kind + 1]):
        way, rank, before = s.way[row], s.rank[row], steps + s.depth[row] * span
        step, entries, ring = b.step[way], b.entries + way * span, rings + rank * span
        for w in range(words):
            reached = moved(word, before + w, step) & word[entries + w]
            word[before + span + w] = reached & word[open_ + w]
            if rank >= 0:
                word[ring + w] |= reached


@entry
def shine(b: Boards, s: Sightlines, first: int, second: int) -> int:
    rings = spare(b, s.kinds + s.deepest + 1)
    clear(b, rings, s.values)
    cast(b, s, first, 0, rings)
    if second >= 0:
        cast(b, s, second, 1, rings)
    new_picture(b, b.inside)
    for rank in range(s.values):
        paint(b, rings + rank * b.span, s.value[rank])
    return 0


def in_sight(area: BoardWindow, lines: Sightlines, first: int, second: int = -1) -> NDArray[Any]:
    """A picture of the greatest value that each cell, or wall, sees on the boards of one or two kinds of source."""
    shine(area.boards, lines, first, second)
    return area.picture()
