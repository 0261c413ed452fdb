"""A set of cells, from any of the ways that a game can say where."""

import operator
import reprlib
from collections.abc import Collection, Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .arrays import distinct
from .errors import EmberfieldError, shown
from .grid import Grid, Window

Cells = NDArray[np.int64]
CHUNK_CELLS = 1 << 14
_FORMS = "give (x, y), a list of them, a Window or a boolean array"


class Region:
    """Cells as sorted runs, so that a whole map takes no more room than its rows."""

    def __init__(self, runs: NDArray[Any]) -> None:
        self.runs = runs.astype(np.int64, copy=False).reshape(-1, 2)
        """A row of (first cell, the cell after the last) for each run."""
        self._count: int | None = None

    @classmethod
    def of(cls, cells: Iterable[int] | NDArray[Any]) -> "Region":
        ordered = distinct(cells) if isinstance(cells, np.ndarray) else np.array(sorted(set(cells)), np.int64)
        return cls(ordered[:, None] + np.array([0, 1]))

    @classmethod
    def one(cls, cell: int) -> "Region":
        region = cls(np.array((cell, cell + 1)))
        region._count = 1
        return region

    def __len__(self) -> int:
        if self._count is None:
            self._count = int((self.runs[:, 1] - self.runs[:, 0]).sum())
        return self._count

    def chunks(self) -> Iterator[Cells]:
        """The cells in order, a few thousand at a time."""
        if len(self.runs) == 1:
            yield np.arange(*self.runs[0].tolist(), dtype=np.int64)
            return
        lengths = self.runs[:, 1] - self.runs[:, 0]
        ends = np.cumsum(lengths)
        first = 0
        while first < len(ends):
            done = ends[first] - lengths[first]
            part = slice(first, int(np.searchsorted(ends, done + CHUNK_CELLS)) + 1)
            yield np.repeat(self.runs[part, 1] - ends[part], lengths[part]) + np.arange(done, ends[part][-1])
            first = part.stop

    def cells(self) -> list[int]:
        return [cell for start, stop in self.runs.tolist() for cell in range(start, stop)]

    def among(self, cells: Collection[int]) -> list[int]:
        """Those of some cells that are in the region, in order, at the cost of the smaller of the two."""
        if not cells:
            return []
        if len(self) <= len(cells):
            return [cell for cell in self.cells() if cell in cells]
        ordered = np.sort(np.fromiter(cells, np.int64, len(cells)))
        inside: list[int] = ordered[(np.searchsorted(self.runs.ravel(), ordered, "right") & 1) == 1].tolist()
        return inside

    def to_bytes(self) -> bytes:
        return self.runs.astype("<i4").tobytes()

    @classmethod
    def from_bytes(cls, grid: Grid, data: bytes) -> "Region":
        region = cls(np.frombuffer(data, "<i4", len(data) // 8 * 2))
        (left, top) = grid.point(region.runs[:, 0])
        (right, bottom) = grid.point(region.runs[:, 1] - 1)
        rows_fit = (top == bottom) & (top >= 0) & (top < grid.height)
        columns_fit = (left >= 0) & (left <= right) & (right < grid.width)
        if len(data) % 8 or not (rows_fit & columns_fit).all() or (np.diff(region.runs.ravel()) < 0).any():
            raise EmberfieldError("where: these are not runs of cells on this map")
        return region


Where: TypeAlias = Region | Window | tuple[int, int] | Iterable[Any] | NDArray[Any] | None
"""Everywhere (None), one (x, y), a list of them, a `Window`, or a boolean array or NumPy index in the order."""


def check_window(grid: Grid, window: Iterable[int] | None) -> Window:
    """The window that a game asked for: (x, y, width, height), all of it on the map. None is the whole map."""
    if window is None:
        return grid.whole
    try:
        checked = Window(*map(operator.index, window))
    except TypeError:
        raise EmberfieldError(f"a window is four integers (x, y, width, height), not {reprlib.repr(window)}") from None
    if grid.clip(*checked) != checked:
        raise EmberfieldError(f"{shown(checked)} is not inside the {grid.width}x{grid.height} map")
    return checked


def map_rows(grid: Grid, array: NDArray[Any], what: str) -> NDArray[Any]:
    """An array that a game gave for the whole map, indexed [y, x]."""
    if array.shape != grid.shape:
        other = "yx" if grid.order == "xy" else "xy"
        hint = f"; transpose it, or make the simulation with order={other!r}" * (array.shape == grid.shape[::-1])
        raise EmberfieldError(f"{what} has shape {array.shape}, but order={grid.order!r} needs {grid.shape}{hint}")
    return grid.ordered(array)


def mask_region(grid: Grid, rows: NDArray[np.bool_]) -> Region:
    """The true cells of an array indexed [y, x]."""
    flat = np.zeros(grid.size, np.bool_)
    grid.write_rows(flat, rows)
    return Region(np.flatnonzero(flat[1:] != flat[:-1]) + 1)


def _indexed(grid: Grid, across: Any, down: Any) -> Region:
    """The cells of a NumPy index: two arrays, as `np.nonzero` gives, or slices, as in `np.s_[1:-1, 4]`."""
    parts = []
    try:
        for part, length in ((across, grid.width), (down, grid.height)):
            parts.append(np.arange(length)[part] if isinstance(part, slice) else np.asarray(part))
        if isinstance(across, slice) or isinstance(down, slice):
            parts = list(np.meshgrid(*parts))
        points = np.stack(parts, axis=-1).reshape(-1, 2)
    except (TypeError, ValueError):
        points = np.array(None)
    if points.dtype.kind not in "iu":
        raise EmberfieldError(f"where: cannot use the index {reprlib.repr((across, down))}; {_FORMS}")
    return to_region(grid, points)


def to_region(grid: Grid, where: Where) -> Region:
    if isinstance(where, Region):
        return where
    if type(where) is tuple and len(where) == 2:
        if type(where[0]) is type(where[1]) is int:
            return Region.one(grid.cell(*where))
        if any(isinstance(part, slice) or (isinstance(part, np.ndarray) and part.ndim) for part in where):
            return _indexed(grid, *(where if grid.order == "xy" else where[::-1]))
    if isinstance(where, bytes):
        return Region.from_bytes(grid, where)
    if where is None or isinstance(where, Window):
        x, y, width, height = check_window(grid, where)
        starts = grid.index(x, np.arange(y, y + height * (width > 0), dtype=np.int64))
        return Region(starts[:, None] + np.array([0, width]))
    try:
        array = np.asarray(where if isinstance(where, np.ndarray | str) else list(where))
    except (TypeError, ValueError):
        array = np.array(None)
    if array.dtype == np.bool_:
        return mask_region(grid, map_rows(grid, array, "where: the array"))
    if array.shape in ((0,), (0, 2)):
        return Region(array)
    if array.dtype.kind not in "iu" or array.ndim > 2 or array.shape[-1:] != (2,):
        shown = f"an array of {array.dtype} with shape {array.shape}" if array.size > 8 else reprlib.repr(where)
        raise EmberfieldError(f"where: cannot use {shown}; {_FORMS}")
    if array.ndim == 1:
        return Region.one(grid.cell(*array.tolist()))
    off = (array < 0).any(axis=1) | (array[:, 0] >= grid.width) | (array[:, 1] >= grid.height)
    if off.any():
        grid.cell(*array[off][0].tolist())
    return Region.of(grid.index(*array.astype(np.int64).T))
