"""A move is traced cell by cell: flames hurt, water puts out, and a panicked runner lights what it crosses."""

from collections.abc import Sequence

from ..components.condition import Panic
from ..components.creature import Steered
from ..components.fire import Fire, to_blame
from ..components.harm import Moved, MoveSuggested
from ..components.place import Position
from ..rules.grid import Point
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


def trace(world: World, entity: int, path: Sequence[Point]) -> int:
    """Move an entity along checked points. Returns how many it reached: one that dies on the way falls there."""
    vitals, heat, gear = world.system(Vitals), world.system(HeatDamage), world.system(GearSaves)
    reached = len(path)
    if entity in vitals.living:
        for number, point in enumerate(path, 1):
            cell = world.grid.cell(*point)
            heat.touch(entity, cell)
            if entity not in vitals.living:
                reached = number
                break
            if entity in gear.alight:
                if in_water(world, entity, cell):
                    gear.put_out(entity, "water")
                elif world.get(entity, Panic):
                    fire = world.need(entity, Fire)
                    world.system(Ignition).torch([cell], to_blame(fire.by, fire.magical))
    if reached:
        world.put(entity, Position(*path[reached - 1]))
    return reached


def walk(world: World, entity: int, path: Sequence[Point], why: str) -> None:
    """The engine moves a creature, or suggests the move if the game steers it. It stops if it falls unconscious."""
    if not path:
        return
    if world.get(entity, Steered):
        world.emit(MoveSuggested(world.now, entity, tuple(path), why))
        return
    vitals, before, reached = world.system(Vitals), len(world.events), 0
    while reached < len(path) and vitals.is_awake(entity):
        reached += trace(world, entity, path[reached : reached + 1])
    if reached:
        world.events.insert(before, Moved(world.now, entity, tuple(path[:reached]), why))
