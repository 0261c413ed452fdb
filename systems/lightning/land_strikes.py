"""Where a storm strikes the land: each cell draws by its cover and height, and each heap of metal by its weight."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components.condition import Fallen
from ...components.lightning import Metal
from ...rules.dice import Roll
from ...rules.grid import Window
from ...rules.lightning import BUILDING, COVERS, EARTHEN_BUILDING, GROVE, LONE_TREE
from ...rules.region import Region
from ..cells.ground_changes import REBUILT
from ..cells.terrain import TERRAIN_CHANGED, TREES, Terrain
from ..core.cell_index import CellIndex
from ..core.world import WEATHER, World


class LandStrikes:
    """Keeps the sum of each row, so that a strike costs a row and a column, not the map."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.rules = world.rules.lightning.land
        self.terrain = world.system(Terrain)
        self.metal = CellIndex(world, Metal)
        self._draws = np.ones(len(COVERS), np.int64)
        self._draws[LONE_TREE] = self.rules.lone_tree
        self._draws[GROVE] = self.rules.grove
        self._draws[BUILDING] = self._draws[EARTHEN_BUILDING] = self.rules.building
        self._sums = np.full(world.grid.height, world.grid.width * self.rules.height_metres, np.int64)
        self._stale = np.zeros(world.grid.height, np.bool_)
        self._roofs_counted = False
        self._row_ends: list[int] = []
        self._heaps: list[int] = []
        self._heap_ends: list[int] = []
        self._metal_changes = -1
        world.signals.on(TERRAIN_CHANGED, self._terrain_changed)
        world.signals.on(REBUILT, self._rebuilt)
        world.watch(Fallen, self._fell)

    def _rebuilt(self, region: Region) -> None:
        if self._roofs_counted:
            self._terrain_changed(self.world.grid.point(region.runs[:, 0])[1])

    def _fell(self, entity: int, old: object, new: object) -> None:
        self._metal_changes = -1

    def _terrain_changed(self, rows: Any) -> None:
        self._stale[rows] = True
        self._row_ends = []
        self._metal_changes = -1

    def _row(self, y: int) -> NDArray[np.int64]:
        window = Window(0, y, self.world.grid.width, 1)
        heights = self.terrain.rows("height", window)[0].astype(np.int64)
        draws: NDArray[np.int64] = self._draws[self.terrain.cover_rows(window, burnt_too=True)[0]]
        draws *= self.rules.height_metres + heights
        return draws

    def _heap(self, cell: int) -> int:
        lying = self.metal.at[cell] - self.world.holders(Fallen).keys()
        pounds = sum(self.world.need(entity, Metal).pounds for entity in lying)
        height = self.rules.height_metres + self.terrain.value("height", cell)
        return min(pounds, self.rules.heap_limit_pounds) ** 2 * height // self.rules.metal_pounds**2

    def _refresh(self) -> None:
        if self.world.ground.field.roofs and not self._roofs_counted:
            self._roofs_counted = True
            self._terrain_changed(slice(None))
        if not self._row_ends:
            for y in np.flatnonzero(self._stale).tolist():
                self._sums[y], self._stale[y] = self._row(y).sum(), False
            self._row_ends = [0, *np.cumsum(self._sums).tolist()]
        if self._metal_changes != self.metal.changes:
            self._metal_changes, self._heaps = self.metal.changes, sorted(self.metal.at)
            self._heap_ends = list(accumulate(map(self._heap, self._heaps), initial=self._row_ends[-1]))

    def pick(self) -> tuple[int, Roll]:
        """The cell of one strike, and the roll that chose it. A tree that has burnt draws like open ground."""
        self._refresh()
        while True:
            cell, roll = self._draw()
            cover = self.terrain.value("cover", cell)
            burnt = cover in TREES and self.world.ground.has_burnt(cell) and roll.total <= self._row_ends[-1]
            burnt = burnt and not (cover == LONE_TREE and self.world.ground.is_roofed(cell))
            if not burnt or self.world.die(int(self._draws[cover]), WEATHER, "burnt_tree") == 1:
                return cell, roll

    def _draw(self) -> tuple[int, Roll]:
        sides = self._heap_ends[-1]
        face = self.world.die(sides, WEATHER, "land_strike")
        roll = Roll("land_strike", f"1d{sides}", (face,), face)
        lot = face - 1
        if lot >= self._row_ends[-1]:
            return self._heaps[bisect_right(self._heap_ends, lot) - 1], roll
        y = bisect_right(self._row_ends, lot) - 1
        lot -= self._row_ends[y]
        uneven = self.terrain.layers or self._roofs_counted
        x = self._row(y).cumsum().searchsorted(lot, "right") if uneven else lot // self.rules.height_metres
        return self.world.grid.cell(int(x), y), roll
