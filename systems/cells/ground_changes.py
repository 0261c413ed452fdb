"""Changing the ground, and telling every subject that it has changed."""

from enum import Enum, auto

import numpy as np

from ...rules.region import Region
from ...rules.spread import Moisture
from ..core.signals import Signal
from ..core.world import World
from ..ground import editing


class Change(Enum):
    FUEL = auto()
    MOISTURE = auto()
    ROOF = auto()
    SPILL = auto()
    DOUSE = auto()


GROUND_CHANGED: Signal[[Region, Change], None] = Signal()
REBUILT: Signal[[Region], None] = Signal()
"""A wall or a roof has been raised or razed. It comes before GROUND_CHANGED."""
RAIN_CHANGED: Signal[[int, int], None] = Signal()
"""The rain or the soaking has changed: the percentage of burning time that was left in the open, and that now is."""


def _announce(world: World, region: Region, change: Change, rebuilt: bool = False) -> None:
    if rebuilt:
        world.ground.rebuilt += 1
        world.signals.send(REBUILT, region)
    world.signals.send(GROUND_CHANGED, region, change)
    world.ground.finish()


def set_fuel(world: World, region: Region, fuel: str) -> None:
    _announce(world, region, Change.FUEL, rebuilt=editing.set_fuel(world.ground, region, fuel))


def set_moisture(world: World, region: Region, moisture: Moisture) -> None:
    editing.set_moisture(world.ground, region, moisture)
    _announce(world, region, Change.MOISTURE)


def set_roof(world: World, region: Region, roofed: bool) -> None:
    editing.set_roof(world.ground, region, roofed)
    _announce(world, region, Change.ROOF, rebuilt=True)


def spill(world: World, region: Region, liquid: str) -> None:
    editing.spill(world.ground, region, liquid)
    _announce(world, region, Change.SPILL)


def douse(world: World, region: Region) -> None:
    editing.douse(world.ground, region)
    _announce(world, region, Change.DOUSE)


def clear_ground(world: World, region: Region, *, alight_too: bool = True) -> None:
    """Bare the cells that have fuel. Walls, water and burnt ground stay as they are."""
    ground = world.ground
    fuelled = []
    for cells in region.chunks():
        burning = ground.are_alight(cells)
        fuelled.append(cells[ground.can_burn(cells) & np.where(burning, alight_too, ground.have_fuel(cells))])
    if any(map(len, fuelled)):
        set_fuel(world, Region.of(np.concatenate(fuelled)), "bare")
