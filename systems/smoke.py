"""Where the smoke is, indoors and out."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..rules.errors import EmberfieldError
from ..rules.grid import Window
from ..rules.reading import convert
from ..rules.region import Region
from .agenda import NOT_DUE
from .field.layout import HALL_BITS, ROOFED, WALL
from .haze import MOST, Haze, add_sources, drift
from .patch import Patch, to_board
from .plume import PLUME_MARGIN, plumes
from .world import System, World

SAVED_ROW = np.dtype([("x", "<u2"), ("y", "<u2"), ("amount", "<u2"), ("blame", "<i4")])


class Smoke(System):
    """A roof holds smoke in, unless it is over a hall: a whole tile of 64 by 64 cells without a wall."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.field, self.rules, grid = world.ground.field, world.rules.smoke, world.grid
        self.smoky_blocks: list[int] = []
        """The roster's blocks that have both somebody in them and indoor smoke."""
        self.active = False
        self._rebuilt, self._unseen = False, True
        across, down = max(grid.width >> HALL_BITS, 1), max(grid.height >> HALL_BITS, 1)
        self.field.halls_across, self.field.halls_down = across, down
        self.field.allocate("halls", across * down)
        self._halls = self.field.arrays["halls"].reshape(down, across)
        world.ground_listeners.append(self._ground_changed)

    @functools.cached_property
    def haze(self) -> Haze:
        haze = Haze()
        haze.output, haze.settling, haze.noticed = self.rules.output, self.rules.settling_ticks, self.rules.noticed
        haze.rows = 1
        haze.allocate("slot", self.world.grid.size)
        haze.make_room("smoky", 1)
        return haze

    def _tiles(self, xs: Any, ys: Any) -> tuple[Any, Any]:
        """The last tile each way takes in what is left over."""
        down, across = self._halls.shape
        return np.minimum(xs >> HALL_BITS, across - 1), np.minimum(ys >> HALL_BITS, down - 1)

    def _survey(self, left: int, top: int, right: int, bottom: int) -> bool:
        """Find which of these tiles are halls, leaving out the map's outermost cells. Returns whether any changed."""
        grid, arrays, before = (
            self.world.grid,
            self.field.arrays,
            self._halls[top : bottom + 1, left : right + 1].copy(),
        )
        if min(grid.width, grid.height) >> HALL_BITS == 0:
            return False
        xs = [1, *range(1 << HALL_BITS, self._halls.shape[1] << HALL_BITS, 1 << HALL_BITS), grid.width - 1]
        ys = [1, *range(1 << HALL_BITS, self._halls.shape[0] << HALL_BITS, 1 << HALL_BITS), grid.height - 1]
        for row in range(top, bottom + 1):
            strip = Window(xs[left], ys[row], xs[right + 1] - xs[left], ys[row + 1] - ys[row])
            clear = (grid.rows(arrays["state"], strip) & ROOFED != 0) & (grid.rows(arrays["solid"], strip) & WALL == 0)
            starts = np.array(xs[left : right + 1]) - xs[left]
            self._halls[row, left : right + 1] = np.logical_and.reduceat(clear.all(axis=0), starts)
        return bool((before != self._halls[top : bottom + 1, left : right + 1]).any())

    def begin(self) -> None:
        self._unseen = False

    def _look_over(self) -> None:
        """Find the roofs of a map that was loaded."""
        if self._unseen:
            self._unseen = False
            self.field.roofs = self._rebuilt = self.active or bool((self.field.arrays["state"] & ROOFED).any())
            if self._rebuilt:
                self._survey(0, 0, self._halls.shape[1] - 1, self._halls.shape[0] - 1)

    def _ground_changed(self, region: Region, what: str) -> None:
        self._look_over()
        self.field.roofs |= what == "roof"
        if self.field.roofs and what in ("roof", "fuel") and len(region.runs):
            columns, rows = self._tiles(*self.world.grid.point(region.runs - np.array([0, 1])))
            self._rebuilt |= self._survey(columns.min(), rows.min(), columns.max(), rows.max()) or what == "roof"

    def _add_sources(self, cells: NDArray[Any]) -> None:
        if len(cells):
            self.field.fill("batch_cell", cells)
            add_sources(self.field, self.haze, len(cells))
            self.active = self.haze.rows > 1

    def process(self) -> None:
        field = self.field
        self._look_over()
        if not field.roofs:
            return
        if self._rebuilt:
            self._add_sources(self.world.ground.alight_cells())
        elif field.smoking:
            self._add_sources(field.arrays["caught"][: field.caught_count])
        self.smoky_blocks = []
        if self.active:
            blocks = drift(field, self.haze, self._rebuilt)
            self.smoky_blocks, self.active = self.haze.blocks[:blocks].tolist(), self.haze.rows > 1
        field.smoking = self._rebuilt = False

    def due(self) -> int:
        return self.world.tick + 1 if self.active else NOT_DUE

    def indoors(self, cell: int) -> tuple[int, int]:
        """The amount of trapped smoke in a cell, and its blame."""
        row = self.haze.slot[cell] if self.active else 0
        return (self.haze.amount[row], self.haze.blame[row]) if row else (0, 0)

    def outdoors(self, patch: Patch) -> list[tuple[int, int]]:
        """The plumes in a patch, which are right up to PLUME_MARGIN from its edge."""
        self._look_over()
        confined = patch.having(ROOFED) if self.field.roofs else 0
        if confined and self._halls.any():
            x, y, width, height = patch.window
            columns, rows = self._tiles(np.arange(x, x + width), np.arange(y, y + height))
            halls = np.zeros(patch.grid.size, np.uint8)
            patch.grid.write_rows(halls, self._halls[np.ix_(rows, columns)])
            confined &= ~to_board(halls)
        return plumes(patch, self.rules, confined)

    def density(self, window: Window) -> NDArray[np.uint8]:
        """From 0 to 255, indexed [y, x]."""
        patch = Patch(self.world.ground, window, PLUME_MARGIN)
        rows: NDArray[np.uint8] = patch.rows(patch.levels(self.outdoors(patch)))
        if self.active:
            amounts = self.haze.arrays["amount"][self.world.grid.rows(self.haze.arrays["slot"], window)]
            rows = np.maximum(rows, np.minimum(amounts, 255).astype(np.uint8))
        return rows

    def save(self) -> Any:
        if not self.active:
            return None
        cells, amounts, blames = (self.haze.arrays[name][1 : self.haze.rows] for name in ("cell", "amount", "blame"))
        order = np.argsort(cells)
        order = order[amounts[order] > 0]
        saved = np.empty(len(order), SAVED_ROW)
        saved["x"], saved["y"] = self.world.grid.point(cells[order])
        saved["amount"], saved["blame"] = amounts[order], blames[order]
        return saved.tobytes() or None

    def load(self, data: Any) -> None:
        data, grid = convert(data, bytes, "smoke"), self.world.grid
        saved = np.frombuffer(data, SAVED_ROW, len(data) // SAVED_ROW.itemsize)
        xs, ys, amounts = (saved[name].astype(np.int64) for name in ("x", "y", "amount"))
        cells = grid.index(xs, ys)
        fits = (xs < grid.width) & (ys < grid.height) & (amounts > 0) & (amounts <= 2 * MOST) & (saved["blame"] >= 0)
        if len(data) != saved.nbytes or not fits.all() or (np.diff(cells) <= 0).any():
            raise EmberfieldError("the smoke is not possible on this map")
        for name, values in (("cell", cells), ("amount", amounts), ("blame", saved["blame"])):
            self.haze.fill(name, np.append(0, values))
        self.haze.arrays["slot"][cells] = np.arange(1, len(cells) + 1)
        self.haze.rows, self.active = len(cells) + 1, len(cells) > 0
