"""How dangerous the air is."""

import functools

import numpy as np
from numpy.typing import NDArray

from ...rules.gases import SMOKE
from ...rules.grid import Window
from ..cells.facts import BAD_AIR, Level, Walker
from ..core.system import System
from ..core.world import World
from .air import OUTDOORS
from .gases import Gases

Levels = NDArray[np.uint8]
ANSWERS_KEPT = 8


class BadAir(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.gases = world.system(Gases)
        self._seen: dict[tuple[Window, bool, bool, frozenset[str]], Levels | None] = {}
        self._changes = 0
        world.signals.on(BAD_AIR, self._levels, self.gases.clouds)

    certain = True

    def _levels(self, window: Window, walker: Walker) -> Levels | None:
        if self._changes != self.gases.changes or len(self._seen) > ANSWERS_KEPT:
            self._changes = self.gases.changes
            self._seen = {}
        if (key := (window, walker.breathless, walker.lights_gas, walker.immune)) not in self._seen:
            self._seen[key] = self._work_out(window, walker)
        return self._seen[key]

    def _work_out(self, window: Window, walker: Walker) -> Levels | None:
        grid = self.world.grid
        smoke = self.world.rules.smoke
        layers = []
        for gas, cloud in self.gases.clouds.items():
            rules = cloud.rules
            spared = (rules.breathed and walker.breathless) or (rules.hot and walker.fireproof) or gas in walker.immune
            harms = rules.harmful and not spared
            chokes = gas == SMOKE and not spared
            goes_up = rules.flammable and walker.lights_gas and (rules.explosive or not walker.fireproof)
            if not ((harms or chokes or goes_up) and cloud.meets(window)):
                continue
            rows = grid.rows(cloud.amounts, window)
            if harms:
                harmful = (rows >= rules.harmful).view(np.uint8) * np.uint8(Level.IMMINENT)
                layers.append(harmful | (rows >= rules.noticed).view(np.uint8))
            if goes_up:
                layers.append((rows >= rules.flammable) * np.uint8(Level.AFLAME))
                layers.append(grid.rows(cloud.may_soon_burn(), window) * np.uint8(Level.HARMFUL))
            if chokes:
                rows *= grid.rows(cloud.airways.links, window) < OUTDOORS
                gathering = rows >= min(smoke.gathering, smoke.choking)
                layers.append(gathering.view(np.uint8) + (rows >= smoke.choking).view(np.uint8))
        levels: Levels | None = functools.reduce(np.maximum, layers) if layers else None
        return levels if levels is not None and np.count_nonzero(levels) else None
