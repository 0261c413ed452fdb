"""A move is traced cell by cell: flames hurt, water puts out, and a panicked runner lights what it crosses."""

from collections.abc import Sequence

from ..components.condition import Panic
from ..components.creature import Steered
from ..components.fire import Fire, to_blame
from ..components.harm import Moved, MoveSuggested
from ..components.place import Position
from ..rules.grid import Point
from .campfires import Campfires
from .field.layout import ALIGHT, SPENT
from .gear_saves import GearSaves
from .heat_damage import HeatDamage
from .ignition import Ignition
from .vitals import Vitals
from .world import System, World


def can_step(world: World, cell: int, way: int) -> bool:
    """Whether a walker can leave a cell by a way: not into anything solid, nor between two solid corners."""
    solid, target, sides = world.ground.field.solid, cell + world.grid.steps[way], world.grid.sides[way]
    return not solid[target] and not (sides and solid[target + sides[0]] and solid[target + sides[1]])


class Movement(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals, self.heat, self.gear = world.system(Vitals), world.system(HeatDamage), world.system(GearSaves)
        self.campfires, self.ignition, self.field = world.system(Campfires), world.system(Ignition), world.ground.field
        self._panics, self._fires, self._steered = world.holders(Panic), world.holders(Fire), world.holders(Steered)
        water = [fuel.water for fuel in world.ground.rates.fuels]
        self.water = (water + [False] * (SPENT - len(water))) * 2
        """By the value of a cell's `ground`, spent or not."""

    def in_water(self, entity: int, cell: int) -> bool:
        """Water with a slick burning on it is no refuge."""
        field = self.field
        return self.water[field.ground[cell]] and not field.state[cell] & ALIGHT and not self.vitals.is_flying(entity)

    def trace(self, entity: int, path: Sequence[Point], on_foot: bool = False) -> int:
        """Move an entity along checked points. Returns how many it reached.

        One that dies on the way falls there, and so does one `on_foot` that is knocked out.
        """
        world, heat, living, burning = self.world, self.heat, self.vitals.living, self.gear.alight
        state, ground, rows, water = self.field.state, self.field.ground, world.roster.row_starts, self.water
        fire = self._fires[entity] if entity in self._panics else None
        hearths = self.campfires.burning and (fire or not on_foot)  # the calm step round a campfire
        reached, lit, runs = len(path), [], fire is not None
        for number, (x, y) in enumerate(path if entity in living else (), 1):
            cell = rows[y] + x
            if state[cell] & ALIGHT or entity in heat.in_flames:
                heat.touch(entity, cell)
            elif hearths and (hearth := self.campfires.filling(cell)):
                heat.brush(entity, self.campfires.blame(hearth))
            if entity not in living or (on_foot and entity in self.vitals.unconscious):
                reached = number
                break
            if water[ground[cell]] and entity in burning and self.in_water(entity, cell):
                self.gear.put_out(entity, "water")
                runs = False
            elif runs:
                lit.append(cell)
        if fire and lit:
            self.ignition.torch(lit, to_blame(fire.by, fire.magical))
        if reached:
            world.put(entity, Position(*path[reached - 1]))
        return reached

    def walk(self, entity: int, path: Sequence[Point], why: str) -> None:
        """The engine moves a creature that is awake, or suggests the move if the game steers it."""
        world = self.world
        if not path or not self.vitals.is_awake(entity):
            return
        if entity in self._steered:
            world.emit(MoveSuggested(world.now, entity, tuple(path), why))
            return
        before = len(world.events)
        reached = self.trace(entity, path, True)
        world.events.insert(before, Moved(world.now, entity, tuple(path[:reached]), why))
