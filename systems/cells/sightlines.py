"""What can be seen from many cells at once, with walls casting shadows."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from numpy.typing import NDArray

from ...rules.compass import ONE, cosine, heading
from ...rules.grid import Grid, GridName
from ..native import Memory, column, entry, kernel, layout, scalar
from .board_window import BoardWindow
from .boards import Boards, both, clear, copy, either, grow, holds_at_least, moved, new_picture, paint, spare, without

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


RAYS = 24
BAND_CELLS = 4


def _rays(name: GridName, near: int, radius: int) -> Iterator[tuple[int, int]]:
    """The steps of some straight lines all round: each step's way, and its band; -1 while it is `near`.

    Each line ends with a way of -1. The bands count out from `near`, and the last is at the radius.
    """
    grid = Grid(name, 4 * radius + 5, 4 * radius + 5, "xy")
    centre = (2 * radius + 2, 2 * radius + 2)
    for bearing in range(0, 360, 360 // RAYS):
        x, y = heading(bearing)
        row = cosine(30) if grid.hex else ONE
        end = centre[0] + round(x * radius / ONE), centre[1] + round(y * radius / row)
        cell = grid.cell(*centre)
        for point in grid.line(centre, end):
            beyond = min(math.isqrt(grid.quadrance(centre, point)) // 2, radius) - near
            yield grid.steps.index(grid.cell(*point) - cell), beyond // BAND_CELLS if beyond >= 0 else -1
            cell = grid.cell(*point)
        yield -1, -1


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

    ray_way = column("i4")
    ray_band = column("i4")
    ray_end = column("i4")
    """The glow beyond those lines is a few rays, whose gaps are filled in. This is where each row's ray ends."""
    ray_start = column("i4")
    band_start = column("i4")
    """Like `start`, for the glow of a lone cell and that of a blaze."""
    band_rank = column("i4")
    band_fill = column("i4")
    """How many steps close the gaps between rays in a band."""
    bands = scalar()

    def __init__(self, grid: GridName, *kinds: Fading, glows: Sequence[Fading] = ()) -> None:
        super().__init__()
        rows: list[tuple[int, int, int]] = []
        starts = [0]
        for radius, shown in kinds:
            lines = _lines(grid, radius)
            rows += [(0, 0, shown(0)), *((depth, way, far and shown(far)) for depth, way, far in lines)]
            starts.append(len(rows))
        depths, ways, shows = zip(*rows, strict=True)
        glowing = self._plan_glows(grid, kinds[0][0], glows)
        values = sorted({*shows, *glowing} - {0}, reverse=True)
        self.fill("band_rank", [values.index(value) for value in glowing])
        self.kinds, self.deepest, self.values = len(kinds), max(depths) + 1, len(values)
        ranks = [values.index(value) if value else -1 for value in shows]
        for name, data in (("value", values), ("start", starts), ("depth", depths), ("way", ways), ("rank", ranks)):
            self.fill(name, data)

    def _plan_glows(self, grid: GridName, near: int, glows: Sequence[Fading]) -> list[int]:
        """Returns the value of each band."""
        rays: list[tuple[int, int]] = []
        values, fills, ray_starts, band_starts = [], [], [0], [0]
        for radius, shown in glows:
            rays += _rays(grid, near, radius) if radius > near else ()
            for first in range(near, radius + 1 if radius > near else 0, BAND_CELLS):
                last = min(first + BAND_CELLS - 1, radius)
                values.append(max(shown((first + last) ** 2), 1))
                fills.append((last * 7 + RAYS) // (2 * RAYS))
            ray_starts.append(len(rays))
            band_starts.append(len(values))
        ends = [row for row, (way, _) in enumerate(rays) if way < 0]
        self.fill("ray_way", [way for way, _ in rays])
        self.fill("ray_band", [band for _, band in rays])
        self.fill("ray_end", [ends[bisect_left(ends, row)] for row in range(len(rays))])
        for name, data in (("ray_start", ray_starts), ("band_start", band_starts), ("band_fill", fills)):
            self.fill(name, data)
        self.bands = len(values)
        return values

    @property
    def spares(self) -> int:
        return self.kinds + self.deepest + 1 + self.values + self.bands + 3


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


@kernel()
def cast_rays(b: Boards, s: Sightlines, sources: int, kind: int, bands: int) -> None:
    """Follow a glow's rays out of a board, adding the cells that they reach to their bands."""
    word, words, span, open_ = b.word, b.words, b.span, b.open
    here, there = spare(b, s.kinds), spare(b, s.kinds + 1)
    row = s.ray_start[kind]
    while row < s.ray_start[kind + 1]:
        before = sources
        for each in range(row, s.ray_end[row]):
            way, band = s.ray_way[each], s.ray_band[each]
            step, entries, into = b.step[way], b.entries + way * span, bands + band * span
            going = 0
            for w in range(words):
                reached = moved(word, before + w, step) & word[entries + w]
                word[here + w] = onward = reached & word[open_ + w]
                going |= onward != 0
                if band >= 0:
                    word[into + w] |= reached
            if not going:
                break
            before, here, there = here, there, here
        row = s.ray_end[row] + 1


@kernel()
def glow(b: Boards, s: Sightlines, sources: int, rings: int) -> None:
    """Add to the rings the far light of a board's lone cells, and of those that touch another."""
    word = b.word
    bands = rings + s.values * b.span
    lone, blaze, work = bands + s.bands * b.span, bands + (s.bands + 1) * b.span, bands + (s.bands + 2) * b.span
    clear(b, bands, s.bands + 2)
    for way in range(b.ways):
        for w in range(b.words):
            word[blaze + w] |= moved(word, sources + w, b.step[way]) & word[sources + w]
    without(b, lone, sources, blaze)
    for kind in range(2):
        if holds_at_least(b, blaze if kind else lone, 1):
            cast_rays(b, s, blaze if kind else lone, kind, bands + s.band_start[kind] * b.span)
    for number in range(s.bands):
        band = bands + number * b.span
        for _ in range(s.band_fill[number] if holds_at_least(b, band, 1) else 0):
            both(b, work, band, b.open)
            grow(b, work, b.inside, b.open)
            either(b, band, band, work)
        ring = rings + s.band_rank[number] * b.span
        either(b, ring, ring, band)


@entry
def shine(b: Boards, s: Sightlines, first: int, second: int, glows: int) -> int:
    rings = spare(b, s.kinds + s.deepest + 1)
    clear(b, rings, s.values)
    cast(b, s, first, 0, rings)
    if glows:
        glow(b, s, first, rings)
    if second >= 0:
        cast(b, s, second, 1, rings)
    new_picture(b, b.inside)
    for rank in range(s.values):
        paint(b, rings + rank * b.span, s.value[rank])
    return 0


def in_sight(area: BoardWindow, lines: Sightlines, first: int, second: int = -1, glows: bool = False) -> NDArray[Any]:
    """A picture of the greatest value that each cell, or wall, sees on the boards of one or two kinds of source."""
    shine(area.boards, lines, first, second, int(glows))
    return area.picture()
