"""Clearing ground of its fuel, and pouring water on it."""

import numpy as np

from ...rules.region import Region
from ..blasts.blasts import Blasts
from ..campfires.sparks import Sparks
from ..cells import ground_changes
from ..core.world import World
from ..fire.ignition import Ignition
from ..ground.kernel.layout import ALIGHT, BURNS, GROUND_FUEL, LAYERED
from ..ground.kernel.sense import can_step
from ..weather.weather import Weather


def clear_ground(world: World, region: Region, *, alight_too: bool = True) -> None:
    """Bare the cells that have fuel. Walls, water and burnt ground stay as they are."""
    arrays, kept = world.ground.field.arrays, []
    for cells in region.chunks():
        state, ground = arrays["state"][cells], arrays["ground"][cells]
        fuelled = arrays["material"][ground & GROUND_FUEL] & BURNS != 0
        kept.append(cells[fuelled & np.where(state & ALIGHT, alight_too, ~world.ground.spent(state, ground))])
    if any(map(len, kept)):
        ground_changes.set_fuel(world, Region.of(np.concatenate(kept)), "bare")


def shovel_out(world: World, cells: list[int]) -> None:
    """Put out alight cells and leave them bare. Earth smothers a burning liquid or object too."""
    if layered := [cell for cell in cells if world.ground.field.state[cell] & LAYERED]:
        world.system(Weather).drying.douse(Region.of(layered))
    clear_ground(world, Region.of(cells))


def pour(world: World, start: int, gallons: int) -> int:
    """Water runs out from a cell, dousing as many as it can cover. What is left damps one more. Returns how many."""
    whole, rest = divmod(gallons, world.rules.crews.gallons_per_cell)
    cells, seen = [start], {start}
    for cell in cells:
        if len(cells) > whole:
            break
        for way, step in enumerate(world.grid.steps):
            if cell + step not in seen and can_step(world.ground.field, cell, way):
                seen.add(cell + step)
                cells.append(cell + step)
    if whole:
        world.system(Weather).drying.douse(Region.of(cells[:whole]))
    if rest and len(cells) > whole:
        last = cells[whole]
        world.system(Ignition).snuff(last)
        for entity in world.positions.at(last):
            world.system(Sparks).put_out(entity, "doused")
            world.system(Blasts).put_out(entity)
        if not world.ground.rates.moisture(world.ground.field.state[last]):
            world.system(Weather).drying.damp(Region.of([last]))
    return min(whole, len(cells))
