"""Someone who panics bolts flat out, turning at walls, until nothing that they wear is burning."""

from ..components.base import Component
from ..components.condition import GearAlight, Panic
from ..components.fire import Fire
from ..components.harm import Calmed, Panicked
from ..rules.compass import cosine
from ..rules.dice import Roll
from ..rules.errors import EmberfieldError
from .field.layout import ALIGHT
from .gear_saves import GearSaves
from .movement import Movement, can_step
from .vitals import Vitals
from .world import System, World

LOOK_CELLS = 4
"""How far a runner sees flames when choosing a heading."""


class PanicRunning(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals, self.gear = world.system(Vitals), world.system(GearSaves)
        self.runners, self.movement = world.holders(Panic), world.system(Movement)
        self.gear.out_listeners.append(self._calm)

    def _calm(self, entity: int) -> None:
        if entity in self.runners:
            self.world.take(entity, Panic)
            if entity in self.vitals.living:
                self.world.emit(Calmed(self.world.now, entity))

    def _flames_along(self, cell: int, way: int) -> bool:
        """Of a way whose first step can be taken."""
        world, state, step = self.world, self.world.ground.field.state, self.world.grid.steps[way]
        for look in range(cell + step, cell + (LOOK_CELLS + 1) * step, step):
            if state[look] & ALIGHT:
                return True
            if not can_step(world, look, way):
                break
        return False

    def _choose_way(self, entity: int, cell: int) -> int | None:
        """A random open way: if there is one, clear of flames and with those in sight behind it."""
        world, grid = self.world, self.world.grid
        ways = [way for way in range(len(grid.steps)) if can_step(world, cell, way)]
        fiery = [way for way in ways if self._flames_along(cell, way)]
        clear = [way for way in ways if way not in fiery]
        bearings = grid.bearings
        away = fiery and [way for way in clear if sum([cosine(bearings[way] - bearings[each]) for each in fiery]) < 0]
        choices = away or clear or ways
        return choices[world.die(len(choices), entity, "heading") - 1] if choices else None

    def start(self, entity: int, check: Roll) -> None:
        world = self.world
        world.put(entity, Panic(world.now, self._choose_way(entity, world.roster.cells[entity]) or 0))
        world.emit(Panicked(world.now, entity, world.need(entity, Fire).by, (check,)))

    def _run(self, entity: int, panic: Panic) -> None:
        world, cell, way, path = self.world, self.world.roster.cells[entity], panic.way, []
        ground, steps, point = world.ground.field.ground, world.grid.steps, world.grid.point
        for _ in range(world.rules.movement.run):
            if not can_step(world, cell, way):
                if (turned := self._choose_way(entity, cell)) is None:
                    break
                way = turned
            cell += steps[way]
            path.append(point(cell))
            if self.movement.water[ground[cell]]:
                break
        if way != panic.way:
            world.put(entity, Panic(panic.since, way))
        self.movement.walk(entity, path, "panic")

    def process(self) -> None:
        if not self.runners:
            return
        world, limit = self.world, self.world.rules.harm.panic.limit_ticks
        for entity in sorted(self.runners):
            panic = self.runners[entity]
            if entity in self.vitals.unconscious:
                world.take(entity, Panic)
            elif limit and world.tick - panic.since >= limit:
                self.gear.put_out(entity, "beaten out")
            else:
                self._run(entity, panic)

    def vet(self, entity: int, components: dict[type[Component], Component]) -> None:
        panic = components.get(Panic)
        if isinstance(panic, Panic) and (GearAlight not in components or panic.way >= len(self.world.grid.steps)):
            raise EmberfieldError(f"entity {entity} is in an impossible panic")
