"""Fires under a roof make smoke."""

import numpy as np
from numpy.typing import NDArray

from ...rules.gases import MOST_GAS, SMOKE
from ...rules.grid import Window
from ...rules.region import Region
from ..cells.ground_changes import REBUILT
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.roofs import Fumes, Halls, list_smoking
from . import views
from .gases import Gases


class Smoke(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.field, self.rules, self.gases = world.ground.field, world.rules.smoke, world.system(Gases)
        self._halls = Halls(world.ground)
        self._smoking = False
        """Whether anything may be alight under a roof."""
        self._fumes = Fumes()
        output = self.rules.output * self.rules.step_ticks
        self._fumes.fill("output", [min(output, MOST_GAS) for fuel in world.ground.rates.fuels])
        world.signals.on(REBUILT, self._rebuilt)

    def loaded(self) -> None:
        self._halls.find_all()
        self._smoking = bool(self.field.roofs)

    def _rebuilt(self, region: Region) -> None:
        if self.field.roofs and len(region.runs):
            self._halls.find_in(region)
            self._smoking = True

    def process(self) -> None:
        field = self.field
        if field.smoking:
            field.smoking, self._smoking = False, True
        if self._smoking and self.world.tick % self.rules.step_ticks == 0:
            count = list_smoking(field, self._fumes) if field.alight else 0
            self._smoking = bool(field.alight and self._fumes.any_confined)
            if count:
                cloud = self.gases.cloud(SMOKE)
                cloud.stir()
                cloud.pour_batch(count, self._fumes.blame, insists=True)
                self.gases.settle(*[SMOKE] * (not cloud.volume.moving))

    def due(self) -> int:
        tick, ticks = self.world.tick, self.rules.step_ticks
        return tick - tick % ticks + ticks if self._smoking and self.field.alight else NOT_DUE

    def density(self, window: Window) -> NDArray[np.uint8]:
        return views.smoke(self.world, window)

    def at_least(self, window: Window, density: int) -> NDArray[np.bool_]:
        return views.opaque(self.world, window)
