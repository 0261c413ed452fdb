"""A move is traced cell by cell: flames hurt, water puts out, and a panicked runner lights what it crosses."""

from collections.abc import Sequence

from ...components.condition import Panic
from ...components.creature import Steered
from ...components.fire import Fire, to_blame
from ...components.harm import Moved, MoveSuggested
from ...components.place import Position
from ...rules.grid import Point
from ..campfires.campfires import Campfires
from ..core.world import System, World
from ..fire.ignition import Ignition
from ..ground.kernel.layout import ALIGHT, FUEL, LAYERED, SPENT
from ..harm.gear_saves import GearSaves
from ..harm.heat_damage import HeatDamage
from ..harm.vitals import Vitals

_UNDERFOOT = ALIGHT | FUEL | LAYERED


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

    def has_things_underfoot(self) -> bool:
        """Whether there are campfires to run through, or objects to light."""
        return bool(self.campfires.burning) or any(self.ignition.torch_listeners.values())

    def trace(self, entity: int, path: Sequence[Point], on_foot: bool = False) -> int:
        """Move an entity along checked points. Returns how many it reached.

        One that dies on the way falls there, and so does one `on_foot` that is knocked out.
        """
        state, rows = self.field.state, self.world.positions.row_starts
        fire = self._fires[entity] if entity in self._panics else None
        hearths = self.campfires.burning and (fire or not on_foot)  # the calm step round a campfire
        cells, like, lights = [], -1, len(path)
        for x, y in path if entity in self.vitals.living else ():
            cells.append(cell := rows[y] + x)
            if state[cell] & _UNDERFOOT == like:
                continue  # more of the same, in the same tick, adds nothing
            like = -1 if hearths else state[cell] & (ALIGHT | FUEL)
            if state[cell] & ALIGHT or entity in self.heat.in_flames:
                self.heat.touch(entity, cell)
            elif hearths and (hearth := self.campfires.filling(cell)):
                self.heat.brush(entity, self.campfires.blame(hearth))
            if entity not in self.vitals.living or (on_foot and entity in self.vitals.unconscious):
                path, lights = path[: len(cells)], min(lights, len(cells) - 1)
                break
            if self.water[self.field.ground[cell]] and entity in self.gear.alight and self.in_water(entity, cell):
                self.gear.put_out(entity, "water")
                lights = len(cells) - 1
        if fire:
            self.ignition.torch(cells[:lights], to_blame(fire.by, fire.magical))
        if path:
            self.world.put(entity, Position(*path[-1]))
        return len(path)

    def stride(self, entity: int, path: tuple[Point, ...], why: str) -> None:
        """`walk`, for a move that is known to need no tracing and no suggesting."""
        world = self.world
        world.put(entity, Position(*path[-1]))
        world.emit(Moved(world.now, entity, path, why))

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
