"""A move is traced cell by cell: flames hurt, water puts out, and a panicked runner lights what it crosses."""

from collections.abc import Sequence

from ..components.condition import Panic
from ..components.creature import Steered
from ..components.fire import Fire, to_blame
from ..components.harm import Moved, MoveSuggested
from ..components.place import Position
from ..rules.grid import Point
from .campfires import Campfires
from .field.layout import ALIGHT
from .gear_saves import GearSaves
from .heat_damage import HeatDamage
from .ignition import Ignition
from .vitals import Vitals
from .world import World


def can_step(world: World, cell: int, way: int) -> bool:
    """Whether a walker can leave a cell by a way: not into anything solid, nor between two solid corners."""
    solid, target, sides = world.ground.field.solid, cell + world.grid.steps[way], world.grid.sides[way]
    return not solid[target] and not (sides and solid[target + sides[0]] and solid[target + sides[1]])


def in_water(world: World, entity: int, cell: int) -> bool:
    """Water with a slick burning on it is no refuge."""
    ground = world.ground
    return ground.fuel_at(cell).water and not ground.is_alight(cell) and not world.system(Vitals).is_flying(entity)


def trace(world: World, entity: int, path: Sequence[Point], *, on_foot: bool = False) -> int:
    """Move an entity along checked points. Returns how many it reached.

    One that dies on the way falls there, and so does one `on_foot` that is knocked out.
    """
    vitals, heat, gear = world.system(Vitals), world.system(HeatDamage), world.system(GearSaves)
    reached, state, lit = len(path), world.ground.field.state, []
    if entity in vitals.living:
        fire = world.need(entity, Fire) if world.get(entity, Panic) else None
        runs, campfires = fire is not None, world.system(Campfires)
        hearths = campfires if campfires.burning and (runs or not on_foot) else None  # the calm step round a fire
        for number, point in enumerate(path, 1):
            cell = world.grid.cell(*point)
            if state[cell] & ALIGHT or entity in heat.in_flames:
                heat.touch(entity, cell)
            elif hearths and (hearth := hearths.filling(cell)):
                heat.brush(entity, hearths.blame(hearth))
            if entity not in vitals.living or (on_foot and entity in vitals.unconscious):
                reached = number
                break
            if entity in gear.alight:
                if in_water(world, entity, cell):
                    gear.put_out(entity, "water")
                    runs = False
                elif runs:
                    lit.append(cell)
        if fire and lit:
            world.system(Ignition).torch(lit, to_blame(fire.by, fire.magical))
    if reached:
        world.put(entity, Position(*path[reached - 1]))
    return reached


def walk(world: World, entity: int, path: Sequence[Point], why: str) -> None:
    """The engine moves a creature that is awake, or suggests the move if the game steers it."""
    if not path or not world.system(Vitals).is_awake(entity):
        return
    if world.get(entity, Steered):
        world.emit(MoveSuggested(world.now, entity, tuple(path), why))
        return
    before = len(world.events)
    reached = trace(world, entity, path, on_foot=True)
    world.events.insert(before, Moved(world.now, entity, tuple(path[:reached]), why))
