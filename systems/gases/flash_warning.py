"""Gas that a flame is about to reach is no place to stay, and a room that it is filling is no shelter."""

from collections.abc import Collection
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from ...components.gases import Vent
from ...rules.grid import Window
from ..cells.danger import threats
from ..cells.facts import BAD_AIR, MAY_STRIKE, PILOT_FLAMES, SMALL_FLAMES, Walker
from ..core.system import System
from ..core.world import World
from ..ground.access import Fact, fact_flags
from .air import axes_of
from .cloud import Cloud
from .flashes import Flashes
from .flooding import as_bits, as_flags, bits_of, flooded
from .gases import Gases

WARNING_STEPS = 8
"""How near a flame must be, by the way that air goes."""
FLASH_STEPS = 64
"""How far into a cloud the warning carries."""
SEEP_STEPS = 48
"""Gas that is farther than this from a shelter is left out."""


class FlashWarning(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.gases = world.system(Gases)
        self.clouds = self.gases.flammable
        world.signals.on(BAD_AIR, self._levels, self.clouds)
        world.signals.on(MAY_STRIKE, self._may_fill)

    def _rows(self, window: Window, margin: int) -> slice:
        grid = self.world.grid
        rows = max(window.y - margin, 0), min(window.y + window.height + margin, grid.height)
        return slice(grid.index(0, rows[0]), grid.index(0, rows[1]))

    def _may_fill(self, window: Window) -> Collection[int]:
        """While there is any flame: the rooms into which gas that burns is seeping or spreading."""
        world = self.world
        places = world.positions.cells
        vents = world.holders(Vent).items()
        cells = [places[each] for each, vent in vents if each in places and self.gases.rules[vent.gas].flammable]
        moving = [cloud for cloud in self.clouds.values() if cloud.active]
        if not ((cells or moving) and world.system(Flashes).any_flame()):
            return ()
        span = self._rows(window, SEEP_STEPS)
        gas = bits_of(cells, span)
        for cloud in moving:
            gas |= cloud.burnable_bits(span)
        field = world.ground.field
        clear = as_bits(field.arrays["solid"][span] == 0)
        indoors = clear & as_bits(fact_flags(field, Fact.UNDER_ROOF, itemgetter(span)))
        axes = axes_of(world.grid)
        filled = flooded(flooded(gas, indoors, axes, SEEP_STEPS), (1 << (span.stop - span.start)) - 1, axes, 1)
        asked = self._rows(window, 0)
        found = np.flatnonzero(as_flags(filled, span)[asked.start - span.start : asked.stop - span.start])
        reached: list[int] = (found + asked.start).tolist()
        return reached

    def _flames(self, cloud: Cloud, span: slice) -> int:
        """Those that stay where they are count only while the gas is moving."""
        world = self.world
        flames = fact_flags(world.ground.field, Fact.BURNING, itemgetter(span))
        signals = (SMALL_FLAMES, PILOT_FLAMES) if cloud.active else (SMALL_FLAMES,)
        cells = [cell for signal in signals for answer in world.signals.send(signal) for cell, _ in answer]
        if cloud.active and world.ground.rates.met["lava"]:
            flames |= world.ground.where(lambda fuel: fuel.always_alight, itemgetter(span))
        return as_bits(flames) | bits_of(cells, span)

    def _doomed(self, cloud: Cloud, window: Window) -> NDArray[np.uint8] | None:
        """1 where the gas is joined to some that is near a flame, or in the reach of a fuse or a bolt."""
        world = self.world
        grid = world.grid
        struck = [cell for each in threats(world) if each.sources for cell in each.cells]
        if not (struck or world.system(Flashes).any_flame()):
            return None
        whole = self._rows(cloud.box, WARNING_STEPS)
        around = self._rows(window, (WARNING_STEPS + FLASH_STEPS) * (1 + grid.hex))
        span = slice(max(whole.start, around.start), min(whole.stop, around.stop))
        flames = self._flames(cloud, span)
        if not (struck or flames):
            return None
        clear = as_bits(world.ground.field.arrays["solid"][span] == 0)
        near = flooded(flames, clear, cloud.airways.axes, WARNING_STEPS) | bits_of(struck, span)
        gas = cloud.burnable_bits(span)
        if not (doomed := flooded(near & gas, gas, cloud.airways.axes, FLASH_STEPS)):
            return None
        found = np.zeros(grid.size, np.uint8)
        found[span] = as_flags(doomed, span)
        return grid.rows(found, window)

    def _levels(self, window: Window, walker: Walker) -> NDArray[np.uint8] | None:
        grid = self.world.grid
        levels = None
        for cloud in self.clouds.values():
            minds = cloud.meets(window) and (cloud.rules.explosive or not walker.fireproof)
            in_window = minds and grid.rows(cloud.amounts, window).max(initial=0) >= cloud.rules.flammable
            if in_window and (doomed := self._doomed(cloud, window)) is not None:
                levels = doomed if levels is None else levels | doomed
        return levels if levels is not None and levels.any() else None
