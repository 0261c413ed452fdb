"""A window of the map as bitboards: big integers with a bit for each cell.

One shift moves every cell of a board a step, so a flood or a shadow costs a few operations for each ring, at the same
speed with or without numba.
"""

import functools
import operator
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..rules.grid import Grid, GridName, Window
from .field.layout import ALIGHT, ROOFED
from .ground import Ground
from .world import World

TILE = 64
_BITS_OF = [[bit for bit in range(8) if value >> bit & 1] for value in range(256)]
_WEIGHTS = np.array([1 << bit for bit in range(8)], np.uint64)


def to_board(flags: NDArray[Any]) -> int:
    """The board of a flat array's non-zero cells."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


@functools.lru_cache(maxsize=32)
def _shape(name: GridName, width: int, height: int) -> tuple[Grid, int]:
    grid = Grid(name, width, height, "yx")
    inside = np.zeros(grid.size, np.bool_)
    grid.write_rows(inside, True)
    return grid, to_board(inside)


class Patch:
    """At least the window asked for, and a `margin` around it. Beyond that all is solid."""

    def __init__(self, ground: Ground, window: Window, margin: int = 0) -> None:
        self.ground, self.asked = ground, window
        if window is ground.grid.whole:
            self.window = window
        else:
            top = window.y - margin & -1 - ground.grid.hex  # hex rows must keep their parity
            bottom = window.y + window.height + margin
            self.window = ground.grid.clip(window.x - margin, top, window.width + 2 * margin, bottom - top)
        self.grid, self.inside = _shape(ground.grid.name, self.window.width or 1, self.window.height or 1)
        self._bytes = self.grid.size + 7 >> 3
        self._down = self.grid.pitch // 2
        self._state = self.local(ground.field.arrays["state"]).astype(np.uint8)
        self.alight = self.having(ALIGHT) if ground.field.alight else 0
        if self.window not in ground.surveys:
            if len(ground.surveys) > 64:
                ground.surveys.clear()
            ground.surveys[self.window] = self._survey()
        survey: tuple[int, int, list[int]] = ground.surveys[self.window]
        self.open, self.roofed, self.entries = survey

    def _survey(self) -> tuple[int, int, list[int]]:
        """The open cells, the roofed ones, and by way those that a step can land on without cutting between corners."""
        clear = self.inside & ~to_board(self.local(self.ground.field.arrays["solid"]))
        passing = [[clear >> side if side > 0 else clear << -side for side in sides] for sides in self.grid.sides]
        return clear, self.having(ROOFED), [self.inside & (pair[0] | pair[1] if pair else -1) for pair in passing]

    def local(self, whole: NDArray[Any]) -> NDArray[Any]:
        """The patch's part of one of the map's flat arrays."""
        if self.window == self.ground.grid.whole:
            return whole
        flat = np.zeros(self.grid.size, whole.dtype)
        if self.window.width and self.window.height:
            self.grid.write_rows(flat, self.ground.grid.rows(whole, self.window))
        return flat

    def having(self, state_bits: int) -> int:
        """The cells with any of these bits, from the lowest eight of their state."""
        return to_board(self._state & state_bits)

    def cell(self, x: Any, y: Any) -> Any:
        """The patch's own cell for a point of the map, or for arrays of them."""
        return self.grid.index(x - self.window.x, y - self.window.y)

    def point(self, cell: Any) -> tuple[Any, Any]:
        x, y = self.grid.point(cell)
        return x + self.window.x, y + self.window.y

    def shift(self, board: int, way: int) -> int:
        """Every cell a step along one way, unless it is a diagonal between two solid corners."""
        step = self.grid.steps[way]
        return (board << step if step > 0 else board >> -step) & self.entries[way]

    def grow(self, board: int, corners: int) -> int:
        """A board and its neighbours. A diagonal step needs one of the two cells that it passes to be in `corners`."""
        down = self._down
        across = board << 1 | board >> 1
        if self.grid.hex:
            return board | across | (board | board << 1) << down | (board | board >> 1) >> down
        upright = board << down | board >> down
        grown = board | across | upright
        if self.grid.name == "square8":
            across &= corners
            upright &= corners
            grown |= across << down | across >> down | upright << 1 | upright >> 1
        return grown

    def rings(self, start: int, through: int, limit: int) -> list[int]:
        """The cells 0, 1, 2... steps from `start` by way of `through`, up to `limit` steps."""
        rings, left = [start], through & ~start
        while len(rings) <= limit and (ring := self.grow(rings[-1], through) & left):
            rings.append(ring)
            left ^= ring
        return rings

    def levels(self, boards: Iterable[tuple[int, int]]) -> NDArray[np.uint8]:
        """A flat array from pairs of (value, board) whose boards do not overlap; 0 elsewhere."""
        planes = [0] * 8
        for value, board in boards:
            for bit in _BITS_OF[value]:
                planes[bit] |= board
        while len(planes) > 1 and not planes[-1]:
            planes.pop()
        packed = np.frombuffer(b"".join([plane.to_bytes(self._bytes, "little") for plane in planes]), np.uint8)
        spread = np.unpackbits(packed, bitorder="little").view(np.uint64).reshape(len(planes), -1)
        levels: NDArray[np.uint8] = _WEIGHTS[: len(planes)].dot(spread).view(np.uint8)[: self.grid.size]
        return levels

    @staticmethod
    def topmost(layers: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        """Pairs of (value, board), greatest first, with each cell left only in the greatest that has it."""
        seen, distinct = 0, []
        for value, board in sorted(layers, key=operator.itemgetter(0), reverse=True):
            if value and (fresh := board ^ board & seen):
                distinct.append((value, fresh))
                seen |= fresh
        return distinct

    def board(self, map_cells: list[int]) -> int:
        """The board of those of the map's cells that are in the patch."""
        if not map_cells:
            return 0
        cells, flags = np.array(map_cells), np.zeros(self.grid.size, np.bool_)
        if self.window != self.ground.grid.whole:
            (xs, ys), (left, top, width, height) = self.ground.grid.point(cells), self.window
            cells = self.cell(xs, ys)[(xs >= left) & (xs < left + width) & (ys >= top) & (ys < top + height)]
        flags[cells] = True
        return to_board(flags)

    def holds(self, board: int, cells: NDArray[Any]) -> NDArray[np.uint8]:
        """For each cell, 1 if it is on the board."""
        packed = np.frombuffer(board.to_bytes(self._bytes, "little"), np.uint8)
        flags: NDArray[np.uint8] = np.unpackbits(packed, bitorder="little").take(cells)
        return flags

    def rows(self, flat: NDArray[Any]) -> NDArray[Any]:
        """The window that was asked for, from one of the patch's flat arrays, indexed [y, x]."""
        x, y, width, height = self.asked
        return self.grid.rows(flat, Window(x - self.window.x, y - self.window.y, width, height))


def patches(world: World, entities: Iterable[int], margin: int) -> Iterator[tuple[Patch, list[int], NDArray[Any]]]:
    """Sort entities into tiles: each one's patch, its entities in order, and their cells in the patch.

    An entity's patch depends on nothing but where it stands.
    """
    grid, ordered = world.grid, sorted(entities)
    if not ordered:
        return
    cells = np.array(list(map(world.roster.cells.__getitem__, ordered)))
    if grid.width <= 2 * TILE and grid.height <= 2 * TILE:
        yield Patch(world.ground, grid.whole), ordered, cells
        return
    (xs, ys), numbers = grid.point(cells), np.array(ordered)
    tiles = ys // TILE * grid.width + xs // TILE
    order = np.argsort(tiles, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1):
        row, column = divmod(int(tiles[members[0]]), grid.width)
        patch = Patch(world.ground, grid.clip(column * TILE, row * TILE, TILE, TILE), margin)
        yield patch, numbers[members].tolist(), patch.cell(xs[members], ys[members])
