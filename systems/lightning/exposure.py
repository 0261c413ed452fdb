"""How likely lightning is to strike a creature, from where it is, its posture and its metal."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import Window
from ...rules.lightning import BUILDING, COVERS, EARTHEN_BUILDING, HUNDREDTHS
from ...rules.region import CHUNK_CELLS
from ..cells.terrain import Terrain
from ..core.world import World
from ..harm.vitals import Vitals

_LARGE = ("armour", "shield", "big_weapon")
_EITHER = (False, True)


class Exposure:
    """Where a method takes `cells`, that is one cell or an array of them."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.rules = world.rules.lightning.exposure
        self.terrain = world.system(Terrain)
        self.vitals = world.system(Vitals)

    def greatest(self) -> int:
        """In hundredths."""
        cases = product(range(len(COVERS)), _EITHER, _EITHER, _EITHER)
        return max(self.rules.hundredths(*case, metal=True) for case in cases)

    def carries_metal(self, entity: int) -> bool:
        return self.vitals.wears_metal(entity, _LARGE)

    def _neighbours(self, cells: Any) -> Iterator[tuple[Any, Any]]:
        """The cells that share a side with these, and whether each is on the map."""
        grid = self.world.grid
        for step, corner in zip(grid.steps, grid.sides, strict=True):
            if not corner:
                x, y = grid.point(cells + step)
                yield cells + step, (x >= 0) & (x < grid.width) & (y >= 0) & (y < grid.height)

    def _beside_wall(self, cells: Any) -> Any:
        solid = self.world.ground.field.arrays["solid"]
        return sum(on_map & (solid[beside] != 0) for beside, on_map in self._neighbours(cells)) > 0

    def _below_slope(self, cells: Any) -> Any:
        """The ground rises on some side, and falls on none."""
        heights = self.terrain.layers["height"]
        rises = np.array([on * (np.int16(heights[each]) - heights[cells]) for each, on in self._neighbours(cells)])
        return (rises.max(axis=0) >= self.rules.slope_metres) & (rises.min(axis=0) >= 0)

    def of(self, entity: int) -> int:
        """In hundredths."""
        cell = self.world.positions.cells[entity]
        prone = self.vitals.is_prone(entity)
        cover = self.terrain.cover_at(cell)
        beside_wall = cover in (BUILDING, EARTHEN_BUILDING) and self._beside_wall(cell)
        below_slope = prone and "height" in self.terrain.layers and self._below_slope(cell)
        return self.rules.hundredths(cover, beside_wall, below_slope, prone, self.carries_metal(entity))

    def rows(self, window: Window, prone: bool, metal: bool) -> NDArray[np.float32]:
        """For a creature in each cell of a window, indexed [y, x]."""
        cases = product(range(len(COVERS)), _EITHER, _EITHER)
        table = np.array([self.rules.hundredths(*case, prone, metal) / HUNDREDTHS for case in cases], np.float32)
        covers = self.terrain.cover_rows(window)
        rows = np.empty((window.height, window.width), np.float32)
        band = CHUNK_CELLS * 4 // max(window.width, 1) + 1
        for top in range(0, window.height, band):
            cover = covers[top : top + band]
            case = cover * np.uint8(4)
            if (indoors := (cover == BUILDING) | (cover == EARTHEN_BUILDING)).any():
                y, x = np.nonzero(indoors)
                case[indoors] |= np.uint8(2) * self._beside_wall(
                    self.world.grid.index(x + window.x, y + top + window.y)
                )
            if prone and "height" in self.terrain.layers:
                y, x = np.ogrid[: len(cover), : window.width]
                case |= self._below_slope(self.world.grid.index(x + window.x, y + top + window.y))
            rows[top : top + band] = table[case]
        return rows
