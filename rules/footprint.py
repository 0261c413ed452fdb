"""The cells that a blast reaches: a disc, less the shadows of walls and shut doors.

A cell is in shadow when the line between the two centres is blocked on both of its sides. So a line may graze one
corner, but cannot slip through the seam where two walls meet.
"""

import functools
import math
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .grid import Grid

Integers = NDArray[np.int64]
_HALF_FOOT = 1524
"""In tenths of a millimetre."""
_QUARTER = 1 << 34
_TURN = 4 * _QUARTER
_CORNERS = {False: ((-1, -1), (1, -1), (1, 1), (-1, 1)), True: ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))}
"""Of a square and of a hex, in half cells across and in halves or thirds of a row down."""
_KEPT_CELLS = 20_000
"""Discs larger than this are not kept."""


def _angle(x: Integers, y: Integers) -> Integers:
    """An integer that rises with the true angle, and is equal exactly where that is."""
    rise = np.where(x >= 0, y, -y) * _QUARTER // np.maximum(abs(x) + abs(y), 1)
    angle: Integers = (rise + (x < 0).astype(np.int64) * 2 * _QUARTER) % _TURN
    return angle


class Disc:
    """The places round a centre, in reading order."""

    def __init__(self, hexes: bool, reach: int, columns: int, rows: int) -> None:
        down, across = np.mgrid[-rows : rows + 1, -2 * columns : 2 * columns + 1].astype(np.int64, copy=False)
        quadrance = across * across + down * down * (3 if hexes else 4)
        kept = (quadrance <= reach) & (((across + down * hexes) & 1) == 0)
        self.hexes = hexes
        self.across = across[kept]
        self.down = down[kept]
        self.quadrance = quadrance[kept]

    @functools.cached_property
    def _shadows(self) -> tuple[Integers, int, Integers]:
        """Each place's ray, the number of rays, and the span of them that it would block.

        Rays come in pairs, one on each side of a direction. A span that passes the last ray goes on from the first.
        """
        x, y = self.across, self.down * (3 if self.hexes else 2)
        centre = _angle(x, y)
        directions, ray = np.unique(centre, return_inverse=True)
        corners = [(_angle(x + dx, y + dy) - centre + _TURN // 2) % _TURN for dx, dy in _CORNERS[self.hexes]]
        least, most = functools.reduce(np.minimum, corners), functools.reduce(np.maximum, corners)
        first = (centre + least - _TURN // 2) % _TURN
        twice = np.append(directions, directions + _TURN)
        edges = np.stack([first, first + most - least], axis=1)
        spans = np.searchsorted(twice, edges, "left") + np.searchsorted(twice, edges, "right")
        return 2 * ray, 2 * len(directions), spans

    def in_sight(self, walls: NDArray[Any]) -> NDArray[np.bool_]:
        """Which places no nearer one of these hides."""
        ray, rays, spans = self._shadows
        walls = walls[np.argsort(-self.quadrance[walls])]
        depth = np.full(2 * rays, np.iinfo(np.int64).max)
        for (first, last), quadrance in zip(spans[walls].tolist(), self.quadrance[walls].tolist(), strict=True):
            depth[first:last] = quadrance
        depth = np.minimum(depth[:rays], depth[rays:])
        seen: NDArray[np.bool_] = np.maximum(depth[ray], depth[ray + 1]) >= self.quadrance
        return seen

    def hides(self) -> NDArray[np.bool_]:
        """By place, side and place: whether a wall in the first blocks that side of the line to the second."""
        ray, rays, spans = self._shadows
        first = spans[:, :1]
        nearer = self.quadrance[:, None] < self.quadrance
        nearer[len(ray) // 2] = False
        sides = [nearer & ((ray + side - first) % rays < spans[:, 1:] - first) for side in (0, 1)]
        return np.stack(sides, axis=1)


_kept_disc = functools.lru_cache(maxsize=32)(Disc)


class Footprint(NamedTuple):
    """Cells in reading order."""

    cells: Integers
    in_range: NDArray[np.bool_]
    """For each cell: whether the blast acts in full there."""
    radius: int
    """No cell is more columns or rows than this from the centre."""


def reach_of(range_mm: int, cell_feet: int) -> int:
    """The greatest quadrance that is short of twice a range."""
    return (4 * (10 * range_mm) ** 2 - 1) // (_HALF_FOOT * cell_feet) ** 2


def footprint(
    grid: Grid, solid: NDArray[Any], centre: int, range_mm: int, cell_feet: int, broken: Collection[int] = ()
) -> Footprint:
    """All that is in sight and short of twice the range, with the solid cells on which the blast falls."""
    full = (10 * range_mm) ** 2 // (_HALF_FOOT * cell_feet) ** 2
    return in_sight(grid, solid, centre, reach_of(range_mm, cell_feet), full, broken)


def radius_cells(range_mm: int, cell_feet: int) -> int:
    """No footprint reaches more columns or rows than this."""
    return 12 * range_mm // (_HALF_FOOT * cell_feet) + 1


def _extent(hexes: bool, reach: int) -> tuple[int, int]:
    """How many columns and rows a disc reaches."""
    return (math.isqrt(reach) + hexes) // 2, math.isqrt(reach // (3 if hexes else 4))


def whole_disc(hexes: bool, reach: int) -> Disc:
    """Every place within a quadrance, however small the map."""
    return _kept_disc(hexes, reach, *_extent(hexes, reach))


def in_sight(
    grid: Grid, solid: NDArray[Any], centre: int, reach: int, full: int = 0, broken: Collection[int] = ()
) -> Footprint:
    """The cells in sight within a quadrance of `reach`; those within `full` are in range. `broken` cells are open."""
    columns, rows = _extent(grid.hex, reach)
    columns, rows = min(columns, grid.width), min(rows, grid.height)
    disc = (_kept_disc if 4 * columns * rows <= _KEPT_CELLS else Disc)(grid.hex, reach, columns, rows)
    x, y = grid.point(centre)
    cells = centre + ((disc.down * grid.pitch + disc.across) >> 1)
    if columns <= x < grid.width - columns and rows <= y < grid.height - rows:
        kept = None
        blocked = solid[cells]
    else:
        xs, ys = x + ((disc.across + (y & grid.hex)) >> 1), y + disc.down
        kept = (xs >= 0) & (xs < grid.width) & (ys >= 0) & (ys < grid.height)
        blocked = solid[np.where(kept, cells, centre)] * kept
    blocked[len(cells) // 2] = 0
    if broken:
        blocked[[place for place in np.flatnonzero(blocked).tolist() if cells[place] in broken]] = 0
    if np.count_nonzero(blocked):
        seen = disc.in_sight(np.flatnonzero(blocked))
        kept = seen if kept is None else kept & seen
    in_range = disc.quadrance <= full
    return Footprint(*((cells, in_range) if kept is None else (cells[kept], in_range[kept])), max(columns, rows))
