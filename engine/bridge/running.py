"""Letting a game's actors run from fire while the game is not looking."""

from collections import deque

from ...components.base import Event
from ...components.blasts import Explosive
from ...components.condition import Fallen
from ...components.creature import Flight, Steered
from ...components.fire import Flammable
from ...components.harm import DoorOpened, Moved
from ...components.place import Door, Position
from ...systems.core.world import World
from ...systems.harm.vitals import Vitals
from ..simulation import Simulation
from .cast import Cast

SEARCH_CELLS = 400
"""How many cells are looked at to find room for one who has run into another."""


def unsteered(sim: Simulation, cast: Cast) -> list[int]:
    """Hand the living actors that have `Flight` to the engine. Returns their entities."""
    world = sim._world
    runners = sorted(world.holders(Flight).keys() & cast.by_entity.keys() & world.positions.living)
    for entity in runners:
        sim.unset(entity, Steered)
    return runners


def take_back(sim: Simulation, runners: list[int], events: list[Event]) -> list[int]:
    """Give the game its actors again, each on a tile of its own. Returns those that have moved.

    The doors that they opened are shut, since a game opens its own.
    """
    world = sim._world
    runners = [entity for entity in runners if entity in world.positions.cells]
    for entity in runners:
        sim.set(entity, Steered())
    for door in sorted({event.door for event in events if isinstance(event, DoorOpened) and event.entity in runners}):
        if door in world.holders(Door):
            sim.set(door, Door())
    moved = sorted({event.entity for event in events if isinstance(event, Moved)}.intersection(runners))
    standing = [each for each in moved if each in world.positions.living and each not in world.holders(Fallen)]
    blocking = {*world.positions.living, *world.holders(Explosive), *world.holders(Flammable)}
    taken = {
        cell
        for entity in blocking.difference(standing, world.holders(Door)) & world.positions.cells.keys()
        for cell in world.positions.filled(entity)
    }
    for entity in standing:
        here = world.positions.cells[entity]
        if (room := _room_for(world, entity, taken)) != here:
            sim.set(entity, Position(*world.grid.point(room)))
        taken.update(world.positions.filled(entity))
    return moved


def _room_for(world: World, entity: int, taken: set[int]) -> int:
    """The nearest cell, by a way with nothing amiss on it, where a creature fits. Its own, if there is none."""
    ground = world.ground
    positions = world.positions
    start = positions.cells[entity]
    flying = world.system(Vitals).is_flying(entity)

    def is_open(cell: int) -> bool:
        return not ground.fuel_at(cell).bars(flying)

    def is_safe(cell: int) -> bool:
        return is_open(cell) and not (ground.field.solid[cell] or ground.is_alight(cell) or ground.is_lava(cell))

    queue = deque([start])
    seen = {start}
    while queue and len(seen) < SEARCH_CELLS:
        cell = queue.popleft()
        if all(each not in taken and is_open(each) for each in positions.filled(entity, cell)):
            return cell
        onward = [cell + step for step in world.grid.steps if cell + step not in seen and is_safe(cell + step)]
        seen.update(onward)
        queue.extend(onward)
    return start
