"""What can be seen from many cells at once, with walls casting shadows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from numpy.typing import NDArray

from ...rules.grid import Grid, GridName
from ..native import Memory, column, entry, kernel, layout, scalar
from .board_window import BoardWindow
from .boards import Boards, clear, copy, either, grow, holds_at_least, moved, new_picture, paint, spare, without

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


STRIDE_CELLS = 4
FILL_STEPS = STRIDE_CELLS - 1


def _strides(name: GridName) -> Iterator[list[int]]:
    """The ways of the steps in one stride of each ray."""
    grid = Grid(name, 4 * STRIDE_CELLS + 5, 4 * STRIDE_CELLS + 5, "xy")
    centre = (2 * STRIDE_CELLS + 2, 2 * STRIDE_CELLS + 2)
    near = [(x, y) for x in range(grid.width) for y in range(grid.height)]
    length = 4 * STRIDE_CELLS * STRIDE_CELLS
    for end in near:
        if length - 2 * STRIDE_CELLS <= grid.quadrance(centre, end) <= length + 4 * STRIDE_CELLS:
            cells = [grid.cell(*point) for point in (centre, *grid.line(centre, end))]
            yield [grid.steps.index(after - before) for before, after in pairwise(cells)]


@layout
class Sightlines(Memory):
    """The lines out of some kinds of source. It needs a spare board for each kind, each step deep and each value."""

    kinds = scalar()
    deepest = scalar()
    reach = scalar()
    """The most columns or rows that anything carries."""
    values = scalar()
    value = column("u1")
    """Greatest first."""
    start = column("i4")
    """Where each kind's rows start, and where the last's end. Its first row is the source itself."""
    depth = column("i4")
    way = column("u1")
    rank = column("i4")
    """The place in `value` of what a line that ends here shows; -1 for nothing."""

    rays = scalar()
    ray_start = column("i4")
    ray_way = column("u1")
    """The glow beyond those lines is a few rays, which go a stride at a time. These are the steps of each one's."""
    near_strides = scalar()
    """Those that end inside the lines' reach."""
    band_start = column("i4")
    """A band is where one of the other strides ends. Those of a lone cell come first, and then those of a blaze."""
    band_rank = column("i4")
    band_fill = column("i4")
    """How many steps close the gaps between strides and between rays."""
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
        self.reach = max(radius for radius, _ in kinds) * 7 // 6 + 1
        glowing = self._plan_glows(grid, kinds[0][0], glows)
        values = sorted({*shows, *glowing} - {0}, reverse=True)
        self.fill("band_rank", [values.index(value) for value in glowing])
        self.kinds, self.deepest, self.values = len(kinds), max(depths) + 1, len(values)
        ranks = [values.index(value) if value else -1 for value in shows]
        for name, data in (("value", values), ("start", starts), ("depth", depths), ("way", ways), ("rank", ranks)):
            self.fill(name, data)

    def _plan_glows(self, grid: GridName, near: int, glows: Sequence[Fading]) -> list[int]:
        """Returns the value of each band."""
        strides = list(_strides(grid))
        self.rays = len(strides)
        self.fill("ray_start", [0, *accumulate(map(len, strides))])
        self.fill("ray_way", [way for ways in strides for way in ways])
        self.near_strides = near // STRIDE_CELLS
        values = []
        fills = []
        starts = [0]
        first = self.near_strides + 1
        longest = min(max(map(len, strides)), STRIDE_CELLS + 1)
        for radius, shown in glows:
            for count in range(first, max(radius // STRIDE_CELLS, first) + 1) if radius > near else ():
                far = count * STRIDE_CELLS
                values.append(max(shown(4 * far * far), 1))
                fills.append(max(FILL_STEPS, 4 * far // self.rays))
                self.reach = max(self.reach, count * longest + fills[-1])
            starts.append(len(values))
        self.fill("band_start", starts)
        self.fill("band_fill", fills)
        self.bands = len(values)
        return values

    @property
    def spares(self) -> int:
        return self.kinds + self.deepest + 1 + self.values + self.bands + 6


@kernel()
def cast(b: Boards, s: Sightlines, sources: int, kind: int, rings: int) -> None:
    """Follow one kind's lines out of a board, adding the cells where they end to the ring of their value."""
    word = b.word
    words = b.words
    span = b.span
    open_ = b.open
    steps = spare(b, s.kinds)
    copy(b, steps, sources)
    if s.rank[s.start[kind]] >= 0:
        ring = rings + s.rank[s.start[kind]] * span
        either(b, ring, ring, sources)
    first_entries = b.entries
    each_word = range(words)
    for row in range(s.start[kind] + 1, s.start[kind + 1]):
        way = s.way[row]
        rank = s.rank[row]
        before = steps + s.depth[row] * span
        step = b.step[way]
        entries = first_entries + way * span
        ring = rings + rank * span
        for w in each_word:
            reached = moved(word, before + w, step) & word[entries + w]
            word[before + span + w] = reached & word[open_ + w]
            if rank >= 0:
                word[ring + w] |= reached


@kernel()
def find_clear(b: Boards, s: Sightlines, ray: int, clear_: int, work: int) -> None:
    """Make a board of the cells where a stride of one ray can end."""
    word = b.word
    for row in range(s.ray_start[ray], s.ray_start[ray + 1]):
        step = b.step[s.ray_way[row]]
        entries = b.entries + s.ray_way[row] * b.span
        left = s.ray_start[ray + 1] - row
        into = clear_ if left & 1 else work
        before = b.inside if row == s.ray_start[ray] else work if left & 1 else clear_
        for w in range(b.words):
            word[into + w] = moved(word, before + w, step) & word[entries + w] & word[b.open + w]
        b.stride[ray] = step + (b.stride[ray] if row > s.ray_start[ray] else 0)


@kernel()
def cast_rays(b: Boards, s: Sightlines, lone: int, bands: int, work: int) -> None:
    """Follow the rays out of the `lone` board and the next, adding the cells where their strides end to the bands."""
    word = b.word
    span = b.span
    each_word = range(b.words)
    here = work
    there = work + span
    if not b.rays_found:
        b.rays_found = 1
        for ray in range(s.rays):
            find_clear(b, s, ray, b.clear_rays + ray * span, work)
    for kind in range(2):
        first = s.band_start[kind]
        each_band = range(first - s.near_strides, s.band_start[kind + 1])
        for ray in range(s.rays if holds_at_least(b, lone + kind * span, 1) else 0):
            clear_ = b.clear_rays + ray * span
            stride = b.stride[ray]
            before = lone + kind * span
            for band in each_band:
                into = bands + band * span if band >= first else work + 2 * span
                going = 0
                for w in each_word:
                    word[here + w] = reached = moved(word, before + w, stride) & word[clear_ + w]
                    word[into + w] |= reached
                    going |= reached
                if not going:
                    break
                before, here, there = here, there, here


@kernel()
def glow(b: Boards, s: Sightlines, sources: int, rings: int) -> None:
    """Add to the rings the far light of a board's lone cells, and of those that touch another."""
    bands = rings + s.values * b.span
    lone = bands + s.bands * b.span
    blaze = lone + b.span
    work = blaze + b.span
    clear(b, bands, s.bands + 2)
    for way in range(b.ways):
        for w in range(b.words):
            b.word[blaze + w] |= moved(b.word, sources + w, b.step[way]) & b.word[sources + w]
    without(b, lone, sources, blaze)
    cast_rays(b, s, lone, bands, work)
    for number in range(s.bands):
        band = bands + number * b.span
        if holds_at_least(b, band, 1):
            for _ in range(s.band_fill[number] - 1):
                grow(b, band, b.open, b.open)
            grow(b, band, b.inside, b.open)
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
