"""Ground that is always alight is a torch on all that touches it."""

from typing import Self

import numpy as np

from ...rules.arrays import distinct
from ...rules.region import Region
from ...rules.spread import FuelRules
from ..cells.facts import BOILED
from ..cells.flames import Flames
from ..cells.ground_changes import GROUND_CHANGED, GROUND_LAID, RAIN_CHANGED, Change
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from .ignition import Ignition
from .objects import ObjectBurning


class Lava(System):
    """It acts only when something near it has changed, so a level of it that is left alone is idle."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.flames = world.system(Flames)
        self._too_wet: set[int] = set()
        """The fuel beside it that has not caught, and some that has."""
        world.signals.on(GROUND_CHANGED, self._ground_changed, self.flames.lava)
        world.signals.on(GROUND_LAID, self._laid, self.flames.lava)
        world.signals.on(RAIN_CHANGED, lambda before, after: self._light(sorted(self._too_wet)), self._too_wet)

    def _beside(self, region: Region) -> list[int]:
        """The cells in or round a region that touch lava."""
        around = np.array((0, *self.world.grid.steps))[:, None]
        found = [self.flames.cells_by_lava(distinct(cells + around)) for cells in region.chunks()]
        return (
            [cell for cell in distinct(np.concatenate(found)).tolist() if self.flames.is_by_lava(cell)] if found else []
        )

    def _light(self, cells: list[int]) -> None:
        ground = self.world.ground
        ignition = self.world.system(Ignition)
        self._too_wet.difference_update(cells)
        for cell in cells:
            if ground.may_catch(cell) and self.flames.is_by_lava(cell):
                ignition.touch_off(cell, 0)
                self._too_wet.add(cell)
        ground.finish()

    def _ground_changed(self, region: Region, what: Change) -> None:
        if what is Change.FUEL:
            self._light(self._beside(region))
        else:
            self._light([cell for cells in region.chunks() for cell in self.flames.cells_by_lava(cells).tolist()])

    def _laid(self, region: Region, fuel: FuelRules, blame: int) -> None:
        if fuel.water or fuel.always_alight:
            boiling = list(filter(self.world.ground.is_water, self._beside(region)))
            if boiling:
                self.world.signals.send(BOILED, boiling, blame)

    def process(self) -> None:
        if self.flames.near and self.flames.lava:
            objects = self.world.system(ObjectBurning)
            cells = self.world.positions.cells
            for cell in sorted({cells[each] for each in self.flames.near & objects.heating.flammable.keys()}):
                if self.flames.is_by_lava(cell):
                    objects.torch(cell, 0)

    def due(self) -> int:
        """An object that a crew has put out catches again."""
        if not (self.flames.near and self.flames.lava):
            return NOT_DUE
        heating = self.world.system(ObjectBurning).heating
        for entity in self.flames.near & heating.flammable.keys():
            unlit = entity not in heating.burning and not heating.has_a_torch(entity)
            touches = unlit and self.flames.is_by_lava(self.world.positions.cells[entity])
            if touches and heating.torch_time(entity) is not None:
                return self.world.tick + 1
        return NOT_DUE

    def loaded(self) -> None:
        self._too_wet.update(filter(self.world.ground.may_catch, self.flames.cells_by_lava().tolist()))

    certain = True

    def cells_due(self, until: int) -> list[list[int]]:
        cells = self.world.positions.cells
        return [[*filter(self.world.ground.may_catch, self._too_wet), *map(cells.__getitem__, self.flames.near)]]

    def foresee(self, real: Self, until: int) -> None:
        self._too_wet.clear()
        self._too_wet.update(filter(real.world.ground.may_catch, real._too_wet))
