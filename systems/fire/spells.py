"""Flames without fuel, and frost."""

from operator import itemgetter

import numpy as np

from ...components.fire import FlameConjured, from_blame
from ...rules.errors import EmberfieldError
from ...rules.region import Cells, Region
from ...rules.spread import MAX_FUELS
from ..cells import ground_changes
from ..cells.doors import Doors
from ..cells.facts import BOILED
from ..cells.flames import CONJURED
from ..core.world import World
from .ignition import Ignition
from .turning import Turning


def _solids_beside(world: World, cells: Cells) -> Cells:
    """The walls and shut doors that share a side with some open cells. No shape goes into those."""
    solid = world.ground.field.arrays["solid"]
    beside = (cells[solid[cells] == 0, None] + np.array(world.grid.edge_steps)).ravel()
    found: Cells = beside[solid[beside] != 0]
    return found


def _licked(world: World, cells: list[int]) -> list[int]:
    """The shut doors and the walls with fuel that flames are up against."""
    doors = world.system(Doors).shut
    solids = sorted(set(_solids_beside(world, np.array(cells, np.int64)).tolist()))
    return [cell for cell in solids if cell in doors or world.ground.has_fuel(cell)]


def splashed(world: World, region: Region) -> Region:
    """A region, and the burning doors and walls that it is up against: what a shape can light, it can put out."""
    solids = [_solids_beside(world, cells) for cells in region.chunks()] if world.ground.field.alight else []
    burning = {cell for cells in solids for cell in cells[world.ground.are_alight(cells)].tolist()}
    beyond = burning.difference(region.among(burning))
    return Region.of(np.concatenate([*region.chunks(), np.array(list(beyond))])) if beyond else region


def flame(world: World, region: Region, ticks: int, blame: int) -> None:
    ground = world.ground
    if ground.rates.bare_flame >= MAX_FUELS:
        raise EmberfieldError(f"flame: it needs one of the {MAX_FUELS} rows of fuels, and these rules use them all")
    ground.rates.meet(ground.rates.bare_flame)
    cells = region.cells()
    if points := tuple(map(world.grid.point, cells)):
        world.emit(FlameConjured(world.now, *points[0], points, from_blame(blame)[0]))
    solid = [cell for cell in cells if ground.field.solid[cell]]
    ignition = world.system(Ignition)
    ignition.kindle([cell for cell in cells if not ground.field.solid[cell]], blame, ticks)
    ignition.kindle(solid, blame)
    world.system(Turning).thaw(solid, blame)
    ignition.torch(_licked(world, cells), blame)
    if water := list(filter(ground.is_water, cells)):
        world.signals.send(BOILED, water, blame)
    world.signals.send(CONJURED, region, blame)


def freeze(world: World, region: Region, blame: int) -> None:
    ground_changes.quench(world, splashed(world, region), "frost", blame)
    freezing = [
        cell
        for cells in region.chunks()
        for cell in cells[world.ground.where(lambda fuel: fuel.freezes_to is not None, itemgetter(cells))].tolist()
    ]
    ground_changes.turn(world, dict.fromkeys(freezing, blame), "frozen")
