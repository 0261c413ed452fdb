"""Changing the ground, and telling every subject that it has changed."""

from enum import Enum, auto
from operator import itemgetter

import numpy as np

from ...components.fire import from_blame
from ...components.ground import GroundTurned
from ...rules.region import Region
from ...rules.spread import FuelRules, Moisture
from ..core.signals import Signal
from ..core.world import World
from ..ground import editing
from .facts import BOILED, PUT_OUT


class Change(Enum):
    FUEL = auto()
    MOISTURE = auto()
    ROOF = auto()
    SPILL = auto()
    DOUSE = auto()
    SNUFF = auto()
    """Put out, with no water."""


GROUND_CHANGED: Signal[[Region, Change], None] = Signal()
GROUND_LAID: Signal[[Region, FuelRules, int], None] = Signal()
"""New ground, and who is to blame for it. It comes after GROUND_CHANGED."""
REBUILT: Signal[[Region], None] = Signal()
"""A wall or a roof has been raised or razed. It comes before GROUND_CHANGED."""
SPILLING: Signal[[Region], None] = Signal()
"""A liquid is about to cover some cells."""
WALLS_FELL: Signal[[list[int], int], None] = Signal()
"""Walls have burnt, melted or been blown down in these cells, with a blame."""
RAIN_CHANGED: Signal[[int, int], None] = Signal()
"""The rain or the soaking has changed: the percentage of burning time that was left in the open, and that now is."""


def _announce(world: World, region: Region, change: Change, rebuilt: bool = False) -> None:
    if rebuilt:
        world.ground.rebuilt += 1
        world.signals.send(REBUILT, region)
    world.signals.send(GROUND_CHANGED, region, change)
    world.ground.finish()


def _boil(world: World, region: Region, blame: int) -> None:
    """Water or frost is about to meet whatever flames or lava there are in a region."""
    ground = world.ground
    if (ground.field.alight or ground.rates.met["lava"]) and world.signals.of(BOILED):
        for cells in region.chunks():
            hot = ground.are_alight(cells) | ground.where(lambda fuel: fuel.always_alight, itemgetter(cells))
            if hot.any():
                world.signals.send(BOILED, cells[hot].tolist(), blame)


def set_fuel(world: World, region: Region, fuel: str, blame: int = 0) -> None:
    if world.rules.fuels[fuel].water:
        _boil(world, region, blame)
    _announce(world, region, Change.FUEL, rebuilt=editing.set_fuel(world.ground, region, fuel))
    world.signals.send(GROUND_LAID, region, world.rules.fuels[fuel], blame)
    world.ground.finish()


def set_moisture(world: World, region: Region, moisture: Moisture) -> None:
    editing.set_moisture(world.ground, region, moisture)
    _announce(world, region, Change.MOISTURE)


def set_roof(world: World, region: Region, roofed: bool) -> None:
    editing.set_roof(world.ground, region, roofed)
    _announce(world, region, Change.ROOF, rebuilt=True)


def spill(world: World, region: Region, liquid: str) -> None:
    world.signals.send(SPILLING, region)
    editing.spill(world.ground, region, liquid)
    _announce(world, region, Change.SPILL)


def mop_up(world: World, region: Region) -> None:
    editing.mop_up(world.ground, region)
    _announce(world, region, Change.SPILL)


def quench(world: World, region: Region, how: str, blame: int = 0) -> None:
    """Put out the ground and everything on it. It is "doused", which leaves it wet, "smothered" or ended by "frost"."""
    ground = world.ground
    if how != "smothered":
        _boil(world, region, blame)
    for entity in world.positions.inside(region):
        world.signals.send(PUT_OUT, entity, how)
    editing.put_out(ground, region, wet=how == "doused")
    _announce(world, region, Change.DOUSE if how == "doused" else Change.SNUFF)


def turn(world: World, blames: dict[int, int], how: str) -> None:
    """Make cells, each with a blame, the ground that they become when "burnt", "broken", "melted" or "frozen"."""
    ground = world.ground
    groups: dict[tuple[int, int], list[int]] = {}
    for cell, blame in sorted(blames.items()):
        groups.setdefault((ground.fuel_id(cell), blame), []).append(cell)
    for (number, blame), cells in groups.items():
        was = ground.rates.fuels[number]
        fuel = {"melted": was.melts_to, "frozen": was.freezes_to}.get(how, was.burns_to or was.melts_to) or "bare"
        points = tuple(map(world.grid.point, cells))
        world.emit(
            GroundTurned(world.now, *points[0], points, ground.rates.names[number], fuel, how, from_blame(blame)[0])
        )
        set_fuel(world, Region.of(cells), fuel, blame)
        left = world.rules.fuels[fuel]
        if how == "burnt" and left.is_plain and not (left.burns or left.water or left.solid):
            ground.scorch(np.array(cells))
        if was.solid and not left.solid:
            world.signals.send(WALLS_FELL, cells, blame)


def can_be_cleared(fuel: FuelRules) -> bool:
    """A wall or a bridge is more than fuel."""
    return fuel.burns and not fuel.solid and fuel.burns_to in (None, "bare")


def clear_ground(world: World, region: Region, *, alight_too: bool = True) -> None:
    """Bare the cells that have fuel. Walls, bridges, water and burnt ground stay as they are."""
    ground = world.ground
    fuelled = []
    for cells in region.chunks():
        burning = ground.are_alight(cells)
        fuelled.append(
            cells[
                ground.where(can_be_cleared, itemgetter(cells)) & np.where(burning, alight_too, ground.have_fuel(cells))
            ]
        )
    if any(map(len, fuelled)):
        set_fuel(world, Region.of(np.concatenate(fuelled)), "bare")
