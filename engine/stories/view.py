"""What a player can see, in whichever form a game has it."""

import reprlib
from collections.abc import Callable, Iterable, Mapping, Set
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...components.place import Position
from ...rules.errors import EmberfieldError
from ...rules.grid import Point
from ...rules.region import check_window, map_rows
from ..simulation import Simulation

Visible = ArrayLike | Callable[[int, int], object] | Iterable[Point] | None
"""What the player sees: a boolean array in the simulation's order, a function of x and y, some points, or all."""


def _is_point(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and not isinstance(value[0], bool | np.bool_)


def _points_or_mask(visible: Any, shape: tuple[int, ...]) -> Set[Point] | NDArray[np.bool_]:
    """Rows of two integers are points, unless they are lists or an array of 0 and 1 with the shape of the view."""
    if isinstance(visible, Set) and _is_point(next(iter(visible), (0, 0))):
        return visible
    try:
        rows = visible if isinstance(visible, np.ndarray) else list(visible)
        array = np.asarray(rows)
    except (TypeError, ValueError):
        array = np.array(None)
    if array.shape == (0,):
        return set()
    pairs = array.shape[1:] == (2,) and array.dtype.kind in "iu"
    if pairs and (array.shape != shape or _is_point(rows[0]) or array.max(initial=0) > 1):
        return set(map(tuple, array.tolist()))
    if array.ndim != 2 or array.dtype.kind in "SU":
        forms = "a boolean array, a list or set of (x, y), or a function of x and y"
        raise EmberfieldError(f"visible: cannot use {reprlib.repr(visible)}; give {forms}")
    return array.astype(np.bool_, copy=False)


class View:
    def __init__(self, sim: Simulation, visible: Any, window: Iterable[int] | None, gone: Mapping[int, Point]) -> None:
        """`gone` has the last place of some entities that are no longer on the map."""
        self._gone = gone
        self.ground = sim._world.ground
        grid = sim._world.grid
        self.grid, self.window = grid, check_window(grid, window)
        self._positions = sim._world.positions
        self._places = sim._world.holders(Position)
        self.rows: NDArray[Any] | None = None
        self.points: Set[Point] | None = None
        self.test = visible if callable(visible) else None
        if visible is not None and self.test is None:
            shape = grid.shape_of(self.window)
            seen = _points_or_mask(visible, shape)
            if not isinstance(seen, np.ndarray):
                self.points = seen
            elif window is not None and seen.shape != shape:
                raise EmberfieldError(f"visible has shape {seen.shape}, but the window's is {shape}")
            else:
                self.rows = map_rows(grid, seen, "visible") if window is None else grid.ordered(seen)

    def sees(self, x: int, y: int) -> bool:
        left, top, width, height = self.window
        if not (0 <= x - left < width and 0 <= y - top < height):
            return False
        if self.rows is not None:
            return bool(self.rows.item(y - top, x - left))
        return bool(self.test(x, y)) if self.test else self.points is None or (x, y) in self.points

    def sees_entity(self, entity: int) -> bool:
        """Whether any part of it is in view."""
        if (place := self._places.get(entity)) is None:
            return entity in self._gone and self.sees(*self._gone[entity])
        if entity in self._positions.bodies:
            return any(self.sees(*self.grid.point(each)) for each in self._positions.filled(entity))
        return self.sees(place.x, place.y)

    def sees_place(self, event: Any) -> bool:
        """Whether an event that has an x and a y is in view, or any of its cells."""
        cells = None if event.log_line else getattr(event, "cells", None)
        return any(starmap(self.sees, cells)) if isinstance(cells, tuple) else self.sees(event.x, event.y)

    def which(self, cells: NDArray[Any]) -> Any:
        """A boolean array of which of some cells of the map are in view."""
        (xs, ys) = self.grid.point(cells)
        (left, top, width, height) = self.window
        if self.rows is not None and self.window == self.grid.whole:
            return self.rows[ys, xs]
        seen = (xs >= left) & (xs < left + width) & (ys >= top) & (ys < top + height)
        if self.rows is not None:
            seen[seen] = self.rows[ys[seen] - top, xs[seen] - left]
        elif self.test or self.points is not None:
            seen[seen] = list(map(self.sees, xs[seen].tolist(), ys[seen].tolist()))
        return seen

    def has_flames_besides(self, cells: set[int]) -> bool:
        """Whether more is alight in view than these cells, which are. It is nearly always so next to one of them."""
        grid = self.grid
        ground = self.ground
        if ground.field.alight == len(cells):
            return False
        for cell in cells:
            for step in grid.steps:
                if ground.is_alight(cell + step) and cell + step not in cells and self.sees(*grid.point(cell + step)):
                    return True
        if self.rows is not None:
            return bool(np.count_nonzero(self.rows & ground.alight_rows(self.window)) > len(cells))
        if self.points is not None:
            on_map = [point for point in self.points if self.sees(*point)]
            return sum(ground.is_alight(grid.index(*point)) for point in on_map) > len(cells)
        return bool(np.count_nonzero(self.which(ground.alight_cells())) > len(cells))
