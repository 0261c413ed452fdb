"""The geometry of the three grids, and how their cells are laid out in flat arrays.

Rows follow each other with a border of wall around them. Hex rows are alternately one cell longer and shorter, so
that on every grid a neighbour is a fixed distance away in the array.
"""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import EmberfieldError, shown

GridName = Literal["square8", "square4", "hex"]
Order = Literal["xy", "yx"]
Point = tuple[int, int]
POINT = np.dtype([("x", "i4"), ("y", "i4")])
"""An array of these turns into a list of points in one call."""

MAX_SIDE = 16_384
MAX_CELLS = 8192 * 8192
BORDER_ROWS = 2

BEARINGS: dict[str, tuple[int, ...]] = {
    "square8": (0, 90, 180, 270, 45, 135, 225, 315),
    "square4": (0, 90, 180, 270),
    "hex": (30, 90, 150, 210, 270, 330),
}
"""The compass bearing of each way out of a cell."""
_SQUARE_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1))


class Window(NamedTuple):
    """A rectangle of cells."""

    x: int
    y: int
    width: int
    height: int


class Grid:
    """A map's shape. A *cell* is an index into the flat arrays; a *point* is an (x, y)."""

    def __init__(self, name: GridName, width: int, height: int, order: Order) -> None:
        if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE and width * height <= MAX_CELLS):
            raise EmberfieldError(
                f"a map cannot be {shown(width)}x{shown(height)}: "
                f"a side is 1 to {MAX_SIDE:,} cells, and the whole at most 8192x8192"
            )
        self.name = name
        self.width = width
        self.height = height
        self.order = order
        self.hex = name == "hex"
        stride = width + 2
        if stride > 240 and (stride + 8) % 256 < 16:  # rows a power of two apart fight for the same cache lines
            stride += 16 - (stride + 8) % 256
        self.pitch = 2 * stride + self.hex
        """The length of two rows."""
        self.size = (height + 2 * BORDER_ROWS + 1) // 2 * self.pitch
        self.bearings = BEARINGS[name]
        self.steps: tuple[int, ...] = (
            (-stride, 1, stride + 1, stride, -1, -stride - 1)
            if self.hex
            else tuple(dy * stride + dx for dx, dy in _SQUARE_STEPS[: len(self.bearings)])
        )
        """From a cell to its neighbour, for each way."""
        self.sides: tuple[tuple[int, ...], ...] = tuple(
            (-dx, -dy * stride) if name == "square8" and dx and dy else () for dx, dy in _SQUARE_STEPS
        )[: len(self.steps)]
        """For a diagonal way: from the cell entered to the two that the step passes."""
        self.whole = Window(0, 0, width, height)
        self.shape = self.shape_of(self.whole)

    @property
    def edge_steps(self) -> list[int]:
        """To the cells that share an edge with one."""
        return [step for step, sides in zip(self.steps, self.sides, strict=True) if not sides]

    def index(self, x: Any, y: Any) -> Any:
        """The cell of a point, or of arrays of them, unchecked."""
        return (((y + BORDER_ROWS) * self.pitch + 1) >> 1) + x + 1

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def cell(self, x: int, y: int) -> int:
        if not (0 <= x < self.width and 0 <= y < self.height):
            where = f"({shown(int(x))}, {shown(int(y))})"
            raise EmberfieldError(f"{where} is off the map: x is 0 to {self.width - 1}, y is 0 to {self.height - 1}")
        return (((y + BORDER_ROWS) * self.pitch + 1) >> 1) + x + 1

    def point(self, cell: Any) -> tuple[Any, Any]:
        """The x and y of a cell, or of an array of them."""
        row = 2 * cell // self.pitch
        return cell - ((row * self.pitch + 1) >> 1) - 1, row - BORDER_ROWS

    def points(self, cells: NDArray[Any]) -> NDArray[np.int32]:
        """An array with a row of (x, y) for each cell."""
        points = np.empty((len(cells), 2), np.int32)
        points[:, 0], points[:, 1] = self.point(cells)
        return points

    def _view(self, flat: NDArray[Any], window: Window) -> NDArray[Any]:
        """On squares: a window of a flat array."""
        top, left = window.y + BORDER_ROWS, window.x + 1
        return flat.reshape(-1, self.pitch >> 1)[top : top + window.height, left : left + window.width]

    def _bands(self, flat: NDArray[Any], window: Window) -> Iterator[tuple[slice, NDArray[Any]]]:
        """On hexes: views of a flat array that together cover a window, each with the rows of it that it holds."""
        x, y, width, height = window
        top = y + BORDER_ROWS
        for first in (0, 1):
            left = x + 1 + ((top + first) & 1) * ((self.pitch + 1) >> 1)
            pairs = flat.reshape(-1, self.pitch)[(top + first) >> 1 :]
            yield slice(first, None, 2), pairs[: (height - first + 1) >> 1, left : left + width]

    def rows(self, flat: NDArray[Any], window: Window | None = None) -> NDArray[Any]:
        """A copy of a window of a flat array, indexed [y, x]."""
        window = window or self.whole
        if not self.hex:
            return self._view(flat, window).copy()
        rows = np.empty((window.height, window.width), flat.dtype)
        for band, view in self._bands(flat, window):
            rows[band] = view
        return rows

    def write_rows(self, flat: NDArray[Any], rows: Any) -> None:
        """Set the map's cells in a flat array from one indexed [y, x], or to one value."""
        if not self.hex:
            self._view(flat, self.whole)[...] = rows
            return
        for band, view in self._bands(flat, self.whole):
            view[...] = rows[band] if np.ndim(rows) else rows

    @property
    def side_table(self) -> list[int]:
        """`sides`, as kernels read it: two for each way, which are 0 unless it is a diagonal."""
        return [side for sides in self.sides for side in sides or (0, 0)]

    def shape_of(self, window: Window) -> tuple[int, int]:
        """Of a window's arrays, in the game's order."""
        return (window.width, window.height) if self.order == "xy" else (window.height, window.width)

    def ordered(self, rows: NDArray[Any]) -> NDArray[Any]:
        """Turn an array indexed [y, x] into one in the game's order, or back."""
        return rows.swapaxes(0, 1) if self.order == "xy" else rows

    def clip(self, x: int, y: int, width: int, height: int) -> Window:
        """The part of a rectangle that is on the map."""
        left, top = min(max(x, 0), self.width), min(max(y, 0), self.height)
        right, bottom = min(x + width, self.width), min(y + height, self.height)
        return Window(left, top, max(right - left, 0), max(bottom - top, 0))

    def around(self, x: int, y: int, radius: int) -> Window:
        """The cells on the map within `radius` columns and rows."""
        return self.clip(x - radius, y - radius, 2 * radius + 1, 2 * radius + 1)

    def offset(self, a: tuple[Any, Any], b: tuple[Any, Any]) -> tuple[Any, Any]:
        """From a to b: half cells across, and rows down. A hex row is √3/2 of a cell."""
        return 2 * (b[0] - a[0]) + ((b[1] & 1) - (a[1] & 1)) * self.hex, b[1] - a[1]

    def quadrance(self, a: tuple[Any, Any], b: tuple[Any, Any]) -> Any:
        """The square of the straight distance, in half cells: exact, where the distance is not."""
        across, down = self.offset(a, b)
        return across * across + down * down * (3 if self.hex else 4)

    def walk(self, a: Point, b: Point) -> int:
        """The fewest steps from a to b on open ground."""
        across, down = map(abs, self.offset(a, b))
        if self.hex:
            return int(down + max(0, across - down) // 2)
        return int(max(across // 2, down) if self.name == "square8" else across // 2 + down)

    def line(self, a: Point, b: Point, on_map: bool = True) -> list[Point]:
        """The points of a straight walk from a to b, each touching the last: without a, with b."""
        (x, y) = a
        steps = self.walk(a, b)
        dx, dy = b[0] - x, b[1] - y

        def share(total: int, step: int) -> int:
            rounded = (2 * abs(total) * step + steps) // (2 * steps)
            return rounded if total > 0 else -rounded

        if self.name == "square8":
            return [(x + share(dx, step), y + share(dy, step)) for step in range(1, steps + 1)]
        # The other grids' walks mix two ways: one that changes the row, and one more.
        points = []
        across = self.offset(a, b)[0]
        sideways = 1 if across >= 0 else -1
        down = 1 if dy >= 0 else -1
        for step in range(1, steps + 1):
            if self.hex and abs(across) < abs(dy):
                rows = step * down
                halves = 2 * share((across + steps) // 2, step) - step
            else:
                rows = share(dy, step)
                halves = sideways * (2 * (step - abs(rows)) + abs(rows) * self.hex)
            points.append((x + (halves + ((y & 1) - ((y + rows) & 1)) * self.hex) // 2, y + rows))
        if self.hex and on_map:  # a walk along the map's ragged side must take the row's cell that exists
            points = [(min(max(px, 0), self.width - 1), py) for px, py in points]
        return points
