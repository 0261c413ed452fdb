"""Where the smoke is, indoors and out."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import EmberfieldError
from ...rules.grid import Window
from ...rules.reading import convert
from ...rules.region import Region, to_region
from ..cells.board_window import boards_over
from ..cells.doors import DOOR_SWUNG
from ..cells.facts import HARMFUL_AIR
from ..cells.ground_changes import REBUILT
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.kernel.burn import block_of
from ..ground.kernel.field import BLOCK_BITS, HALL_BITS
from .plume import PLUME_MARGIN, paint_smoke
from .pockets import DENSEST, FINE_BITS, Pockets, add_sources, drift, list_smoke, redivide, restore_smoke

SAVED_ROW = np.dtype([("x", "<u2"), ("y", "<u2"), ("density", "<u2"), ("blame", "<i4")])


class Smoke(System):
    """A roof holds smoke in, unless it is over a hall: a whole tile of 64 by 64 cells without a wall."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.field, self.rules = world.ground.field, world.rules.smoke
        self.active = False
        """Whether there is any smoke indoors, or any fire to make it."""
        self._seen: tuple[Window, NDArray[np.uint8]] | None = None
        """What `trapped` last gave, until the smoke moves."""
        self._halls = self.field.arrays["halls"].reshape(self.field.halls_down, self.field.halls_across)
        world.signals.on(HARMFUL_AIR, self._choking)
        world.signals.on(REBUILT, self._rebuilt)
        world.signals.on(DOOR_SWUNG, self._door_swung)

    @functools.cached_property
    def pockets(self) -> Pockets:
        pockets = Pockets()
        ticks = self.rules.step_ticks
        pockets.output, pockets.mixing = self.rules.output * ticks << FINE_BITS, ticks
        pockets.settling = min((ticks << 16) // self.rules.settling_ticks, 1 << 16)
        pockets.rows, pockets.cells = 1, self.world.grid.size
        pockets.allocate("pocket", pockets.cells + (self.world.grid.pitch << BLOCK_BITS))  # blocks may overhang
        pockets.make_room("pockets", 1)
        pockets.make_room("scratch", 2 << 2 * BLOCK_BITS)
        return pockets

    def _tiles(self, xs: Any, ys: Any) -> tuple[Any, Any]:
        """The last tile each way takes in what is left over."""
        down, across = self._halls.shape
        return np.minimum(xs >> HALL_BITS, across - 1), np.minimum(ys >> HALL_BITS, down - 1)

    def _survey(self, left: int, top: int, right: int, bottom: int) -> bool:
        """Find which of these tiles are halls, leaving out the map's outermost cells. Returns whether any changed."""
        grid, ground = self.world.grid, self.world.ground
        before = self._halls[top : bottom + 1, left : right + 1].copy()
        if min(grid.width, grid.height) >> HALL_BITS == 0:
            return False
        xs = [1, *range(1 << HALL_BITS, self._halls.shape[1] << HALL_BITS, 1 << HALL_BITS), grid.width - 1]
        ys = [1, *range(1 << HALL_BITS, self._halls.shape[0] << HALL_BITS, 1 << HALL_BITS), grid.height - 1]
        for row in range(top, bottom + 1):
            strip = Window(xs[left], ys[row], xs[right + 1] - xs[left], ys[row + 1] - ys[row])
            clear = ground.roofed_rows(strip) & ~ground.wall_rows(strip)
            starts = np.array(xs[left : right + 1]) - xs[left]
            self._halls[row, left : right + 1] = np.logical_and.reduceat(clear.all(axis=0), starts)
        self.field.any_halls = bool(self._halls.any())
        return bool((before != self._halls[top : bottom + 1, left : right + 1]).any())

    def loaded(self) -> None:
        """Find the roofs, and the fires under them."""
        self.field.roofs = bool(self.world.ground.roofed_rows(self.world.grid.whole).any())
        if self.field.roofs:
            self._survey(0, 0, self._halls.shape[1] - 1, self._halls.shape[0] - 1)
            self._add_sources(self.world.ground.alight_cells())

    def _rebuilt(self, region: Region) -> None:
        if not (self.field.roofs and len(region.runs)):
            return
        grid = self.world.grid
        columns, rows = self._tiles(*grid.point(region.runs - np.array([0, 1])))
        if self._survey(columns.min(), rows.min(), columns.max(), rows.max()):
            region = to_region(grid, None)
        if self.field.alight or "pockets" in vars(self):
            self._redivide(
                np.unique(np.concatenate([np.unique(block_of(self.field, cells)) for cells in region.chunks()]))
            )

    def _door_swung(self, cell: int) -> None:
        if self.field.roofs:
            self._redivide([block_of(self.field, cell)])

    def _redivide(self, blocks: Any) -> None:
        self.field.fill("batch_cell", blocks)
        redivide(self.field, self.pockets, len(blocks))
        self.active, self._seen = self.pockets.smoky_count > 0, None

    def _add_sources(self, cells: NDArray[Any]) -> None:
        if len(cells):
            self.field.fill("batch_cell", cells)
            add_sources(self.field, self.pockets, len(cells))
            self.active = self.pockets.smoky_count > 0

    def process(self) -> None:
        field = self.field
        if field.smoking:
            field.smoking = False
            self._add_sources(field.arrays["caught"][: field.caught_count])
        if self.active and self.world.tick % self.rules.step_ticks == 0:
            self.active, self._seen = drift(field, self.pockets) > 0, None

    def due(self) -> int:
        step, pockets = self.rules.step_ticks, self.active and self.pockets
        if not pockets or not (self.field.alight or pockets.arrays["density"][self._smoky()].any()):
            return NOT_DUE
        return self.world.tick // step * step + step

    def _smoky(self) -> NDArray[Any]:
        rows = self.pockets.arrays["smoky"][: self.pockets.smoky_count]
        return rows[self.pockets.arrays["size"][rows] != 0]  # type: ignore[no-any-return]

    def blame_at(self, cell: int) -> int:
        """Of the trapped smoke in a cell that has some."""
        return self.pockets.blame[self.pockets.pocket[cell]]

    def reaches(self, density: int) -> bool:
        """Whether any trapped smoke may be so dense."""
        return self.active and min(self.pockets.densest >> FINE_BITS, 255) >= density

    def trapped(self, window: Window) -> NDArray[np.uint8]:
        """The indoor smoke, indexed [y, x], when it `reaches` any density. Do not change it."""
        if not self._seen or self._seen[0] != window:
            levels = np.minimum(self.pockets.arrays["density"][: self.pockets.rows] >> FINE_BITS, 255).astype(np.uint8)
            self._seen = window, levels.take(self.world.grid.rows(self.pockets.arrays["pocket"], window))
        return self._seen[1]

    def _choking(self, window: Window) -> NDArray[np.bool_] | None:
        return self.trapped(window) >= self.rules.choking if self.reaches(self.rules.choking) else None

    def density(self, window: Window) -> NDArray[np.uint8]:
        """All the smoke."""
        area = boards_over(self.world, window, PLUME_MARGIN)
        paint_smoke(area, self.rules)
        rows: NDArray[np.uint8] = area.rows(area.picture(), window)
        return np.maximum(rows, self.trapped(window), out=rows) if self.reaches(1) else rows

    def at_least(self, window: Window, density: int) -> NDArray[np.bool_]:
        area = boards_over(self.world, window, PLUME_MARGIN)
        paint_smoke(area, self.rules, density)
        rows = area.rows(area.picture(), window).view(np.bool_)
        return rows | (self.trapped(window) >= density) if self.reaches(density) else rows

    def save(self) -> Any:
        count = list_smoke(self.field, self.pockets) if self.active else 0
        cells, densities, blames = (self.field.arrays[f"batch_{name}"][:count] for name in ("cell", "value", "blame"))
        order, saved = np.argsort(cells), np.empty(count, SAVED_ROW)
        saved["x"], saved["y"] = self.world.grid.point(cells[order])
        saved["density"], saved["blame"] = densities[order], blames[order]
        return saved.tobytes() or None

    def load(self, data: Any) -> None:
        data, grid = convert(data, bytes, "smoke"), self.world.grid
        saved = np.frombuffer(data, SAVED_ROW, len(data) // SAVED_ROW.itemsize)
        xs, ys, densities = (saved[name].astype(np.int64) for name in ("x", "y", "density"))
        fits = (xs < grid.width) & (ys < grid.height) & (densities > 0) & (densities <= DENSEST) & (saved["blame"] >= 0)
        for name, values in (("cell", grid.index(xs, ys) * fits), ("value", densities), ("blame", saved["blame"])):
            self.field.fill(f"batch_{name}", values)
        if len(data) != saved.nbytes or restore_smoke(self.field, self.pockets, len(saved)):
            raise EmberfieldError("the smoke is not possible on this map")
        self.active = self.pockets.smoky_count > 0
