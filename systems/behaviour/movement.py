"""A move is traced cell by cell: flames hurt, water puts out, and a panicked runner lights what it crosses."""

from collections.abc import Sequence

from ...components.condition import Panic
from ...components.creature import Health, Steered
from ...components.fire import Fire, to_blame
from ...components.harm import Moved, MoveSuggested
from ...components.place import Position
from ...rules.grid import Point
from ..campfires.campfires import Campfires
from ..core.system import System
from ..core.world import World
from ..fire.ignition import Ignition
from ..harm.gear_saves import GearSaves
from ..harm.heat_damage import HeatDamage
from ..harm.vitals import Vitals


class Movement(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals, self.heat, self.gear = world.system(Vitals), world.system(HeatDamage), world.system(GearSaves)
        self.campfires, self.ignition, self.field = world.system(Campfires), world.system(Ignition), world.ground.field
        self._panics, self._fires, self._steered = world.holders(Panic), world.holders(Fire), world.holders(Steered)
        self.ground = world.ground
        self._healths = world.holders(Health)

    def in_water(self, entity: int, cell: int) -> bool:
        """Water with a slick burning on it is no refuge."""
        ground = self.ground
        return ground.is_water(cell) and not ground.is_alight(cell) and not self.vitals.is_flying(entity)

    def trace(self, entity: int, path: Sequence[Point], on_foot: bool = False) -> int:
        """Move an entity along checked points. Returns how many it reached.

        One that dies on the way falls there, and so does one `on_foot` that is knocked out.
        """
        ground, rows = self.ground, self.world.positions.row_starts
        fire = self._fires[entity] if entity in self._panics else None
        hearths = self.campfires.burning and (fire or not on_foot)  # the calm step round a campfire
        cells = [rows[y] + x for x, y in path] if entity in self.vitals.living else []
        lights = len(path)
        like = None
        eventful = hearths or entity in self.heat.in_flames or ground.any_alight(cells, or_water=entity in self._fires)
        for step, cell in enumerate(cells if eventful else ()):
            underfoot = ground.underfoot(cell)
            if underfoot is not None and underfoot == like:
                continue  # more of the same, in the same tick, adds nothing
            like = None if hearths else ground.underfoot(cell, on_top_too=True)
            if ground.is_alight(cell) or entity in self.heat.in_flames:
                self.heat.touch(entity, cell)
            elif hearths and (hearth := self.campfires.filling(cell)):
                self.heat.brush(entity, self.campfires.blame(hearth))
            if entity not in self.vitals.living or (on_foot and entity in self.vitals.unconscious):
                path, lights = path[: step + 1], min(lights, step)
                break
            if entity in self.gear.alight and self.in_water(entity, cell):
                self.gear.put_out(entity, "water")
                lights = step
        if fire:
            self.ignition.torch(cells[:lights], to_blame(fire.by, fire.magical))
        if path:
            self.world.put(entity, Position(*path[-1]))
        return len(path)

    def walk(self, entity: int, path: tuple[Point, ...], why: str) -> None:
        """The engine moves a crew, or a creature that is awake; or suggests the move, if the game steers it."""
        world = self.world
        if not path or (entity in self._healths and not self.vitals.is_awake(entity)):
            return
        if entity in self._steered:
            world.emit(MoveSuggested(world.now, entity, path, why))
            return
        before = len(world.events)
        reached = self.trace(entity, path, True)
        world.events.insert(before, Moved(world.now, entity, path[:reached], why))
