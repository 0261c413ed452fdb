"""A window of the map as bitboards: getting them from the ground, and getting a picture back."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import Grid, Window
from ..core.world import World
from ..ground.access import Fact
from ..ground.crowd import Crowd, spare_crowd
from ..native import runs_compiled
from .board_forms import BigIntegers, BoardForm, Words
from .boards import Boards, find_entries

TILE = 64
KEPT_WINDOWS, KEPT_CELLS = 512, 1 << 21
"""So many areas, of so many cells in all, are kept with what they know of the ground."""
SNAP = 8
"""An area's edges are multiples of this, so that windows that are nearly alike share one."""
SPARE_BOARDS = 8
_grid = functools.lru_cache(maxsize=32)(Grid)


class BoardWindow:
    """Beyond its window all is solid."""

    boards: Boards

    def __init__(self, world: World) -> None:
        self.ground = world.ground
        self._shape: tuple[int, int, bool] | None = None
        self._spares = SPARE_BOARDS
        self._surveyed: tuple[Window, int] | None = None
        self._seen: tuple[int, int] | None = None

    def lay(self, window: Window, spares: int, compiled: bool) -> None:
        """Cover a window as it now is, with at least so many spare boards. `fuel` waits for `find_fuel`."""
        ground = self.ground
        if self._shape != (window.width, window.height, compiled) or spares > self._spares:
            self._reshape(window, max(spares, self._spares), compiled)
        boards = self.boards
        if self._surveyed != (window, ground.rebuilt):
            self._surveyed = (window, ground.rebuilt)
            self.window = window
            self._origin = ground.grid.index(window.x, window.y)
            boards.left, boards.top, boards.width, boards.height = window
            self._find(boards.open, Fact.SOLID)
            self._find(boards.roofed, Fact.UNDER_ROOF)
            self.draw(boards.unwalled, ground.shut_doors(self.local))
            find_entries(boards)
            self.lasting: dict[object, Any] = {}
            """What rules have worked out from the ground, which holds until something is built."""
            self._seen = None
        if self._seen != (now := (ground.field.tick, ground.field.rewritten)):
            self._seen = now
            self.passing: dict[object, Any] = {}
            """The same from the fire, which holds until that changes."""
            self._find(boards.alight, Fact.BURNING)

    def _reshape(self, window: Window, spares: int, compiled: bool) -> None:
        if self._shape is None or self._shape[2] != compiled:
            self._form: BoardForm = Words() if compiled else BigIntegers()
        self._shape = (window.width, window.height, compiled)
        self._spares = spares
        self._surveyed = None
        grid = self.grid = _grid(self.ground.grid.name, window.width or 1, window.height or 1, "yx")
        self._form.reshape(grid, spares)
        boards = self.boards = self._form.boards
        boards.first = grid.index(0, 0)
        boards.pitch = grid.pitch
        boards.ways = len(grid.steps)
        boards.fill("step", grid.steps)
        boards.fill("side", grid.side_table)
        inside = self.inside = np.zeros(grid.size, np.bool_)
        grid.write_rows(inside, True)
        self.draw(boards.inside, inside)

    def _find(self, board: int, fact: Fact) -> None:
        self._form.find(board, self.ground.field, fact, self._origin, self.local)

    def lava(self) -> NDArray[np.bool_]:
        """As a flat array. It is in `boards.lava` too."""
        if "lava" not in self.lasting:
            self.lasting["lava"] = self.ground.where(lambda fuel: fuel.always_alight, self.local) & self.inside
            self.draw(self.boards.lava, self.lasting["lava"])
        found: NDArray[np.bool_] = self.lasting["lava"]
        return found

    def flat(self, rows: NDArray[Any]) -> NDArray[Any]:
        """A flat array of the area, from its rows."""
        flat = np.zeros(self.grid.size, rows.dtype)
        self.grid.write_rows(flat, rows)
        return flat

    def find_fuel(self) -> None:
        self._find(self.boards.fuel, Fact.UNLIT_FUEL)

    def draw(self, board: int, flags: NDArray[Any]) -> None:
        """Make a board of a flat array's non-zero cells."""
        self._form.draw(board, flags)

    def read(self, board: int) -> NDArray[np.bool_]:
        """A board, indexed [y, x]."""
        return self.grid.rows(self._form.read(board)[: self.grid.size])

    def mark(self, board: int, cells: NDArray[Any]) -> None:
        """Make a board of some of the area's cells."""
        flags = np.zeros(self.grid.size, np.bool_)
        flags[cells] = True
        self.draw(board, flags)

    def picture(self) -> NDArray[np.uint8]:
        """What has been painted, as a flat array. It is also in `boards.level`, and lasts until the next."""
        self._form.develop()
        return self.boards.arrays["level"][: self.grid.size]

    def local(self, whole: NDArray[Any]) -> NDArray[Any]:
        """The area's part of one of the map's flat arrays."""
        if self.window == self.ground.grid.whole:
            return whole
        flat = np.zeros(self.grid.size, whole.dtype)
        if self.window.width and self.window.height:
            self.grid.write_rows(flat, self.ground.grid.rows(whole, self.window))
        return flat

    def rows(self, flat: NDArray[Any], window: Window) -> NDArray[Any]:
        """A window of the map, from one of the area's flat arrays, indexed [y, x]."""
        if window is self.window:
            return self.grid.rows(flat)
        x, y, width, height = window
        return self.grid.rows(flat, Window(x - self.window.x, y - self.window.y, width, height))

    def cell(self, x: Any, y: Any) -> Any:
        """The area's own cell for a point of the map, or for arrays of them."""
        return self.grid.index(x - self.window.x, y - self.window.y)

    def point(self, cell: Any) -> tuple[Any, Any]:
        x, y = self.grid.point(cell)
        return x + self.window.x, y + self.window.y

    def among(self, map_cells: Any) -> NDArray[Any]:
        """The area's own cells for those of the map's that are in it."""
        cells = np.array(map_cells, np.int64)
        if self.window == self.ground.grid.whole:
            return cells
        (xs, ys) = self.ground.grid.point(cells)
        (left, top, width, height) = self.window
        inside: NDArray[Any] = self.cell(xs, ys)[(xs >= left) & (xs < left + width) & (ys >= top) & (ys < top + height)]
        return inside


def widened(grid: Grid, window: Window, margin: int) -> Window:
    """At least so much wider on every side. Its top is an even row, as hexes need."""
    if window is grid.whole:
        return window
    left, top = (window.x - margin) & -SNAP, (window.y - margin) & -SNAP
    beyond = margin + SNAP - 1  # so as to round up
    right, bottom = (window.x + window.width + beyond) & -SNAP, (window.y + window.height + beyond) & -SNAP
    return grid.clip(left, top, right - left, bottom - top)


class Recent:
    """The areas that were made last."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.cells = 0
        self.areas: dict[Window, BoardWindow] = {}

    def add(self, window: Window) -> BoardWindow:
        area = None
        cells = window.width * window.height
        if cells > KEPT_CELLS:
            return BoardWindow(self.world)
        while len(self.areas) >= KEPT_WINDOWS or self.cells + cells > KEPT_CELLS:
            old = next(iter(self.areas))
            spent = self.areas.pop(old)
            self.cells = self.cells - old.width * old.height
            area = spent if old[2:] == window[2:] else area
        self.cells += cells
        return self.areas.setdefault(window, area or BoardWindow(self.world))


def boards_over(world: World, window: Window, margin: int, spares: int = 0) -> BoardWindow:
    """An area of a window and a margin round it, which lasts until the next is asked for."""
    window = widened(world.grid, window, max(margin, SNAP))
    recent = world.service(Recent)
    area = recent.areas.get(window) or recent.add(window)
    area.lay(window, spares, runs_compiled(Boards))
    return area


def boards_round(
    world: World, crowd: Crowd, margin: int, *, or_wider: bool = False, runners_only: bool = False
) -> Iterator[tuple[BoardWindow, Crowd]]:
    """Sort a crowd into tiles: each one's area, and those in it, with their cells in the area.

    A creature's area depends on nothing but where it stands. For a rule that sees nothing beyond the margin,
    `or_wider` lets a crowd that is all over the map share one. `runners_only` may leave out those with no speed.
    """
    grid = world.grid
    if grid.width <= 2 * TILE and grid.height <= 2 * TILE:
        yield boards_over(world, grid.whole, 0), crowd
        return
    group = world.service(spare_crowd)
    (xs, ys) = grid.point(crowd.arrays["cell"][: crowd.count])
    tiles = ys // TILE * grid.width + xs // TILE
    order = np.argsort(tiles, kind="stable")
    if runners_only:
        order = order[crowd.arrays["speed"][order] != 0]
    splits = np.flatnonzero(np.diff(tiles[order])) + 1
    tiled = 4 * TILE * TILE * (len(splits) + 1)  # a tile costs about four times its cells
    if or_wider and grid.width * grid.height <= min(tiled, KEPT_CELLS):
        yield boards_over(world, grid.whole, 0), crowd
        return
    for members in np.split(order, splits) if len(order) else ():
        row, column = divmod(int(tiles[members[0]]), grid.width)
        area = boards_over(world, grid.clip(column * TILE, row * TILE, TILE, TILE), margin)
        group.seat(len(members))
        group.whole_rows("members")[: group.count] = crowd.whole_rows("members")[members]
        group.fill("cell", area.cell(xs[members], ys[members]))
        yield area, group
