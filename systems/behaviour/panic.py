"""Someone who panics bolts flat out, turning at walls, until nothing that they wear is burning."""

from itertools import takewhile

from ...components.base import Component
from ...components.condition import GearAlight, Panic
from ...components.fire import Fire
from ...components.harm import Calmed, Panicked
from ...rules.dice import Roll
from ...rules.errors import EmberfieldError
from ..cells.large_bodies import fits
from ..core.system import System
from ..core.world import World
from ..harm.gear_saves import STOPPED_BURNING, GearSaves
from ..harm.vitals import DIED, Vitals
from .movement import Movement
from .panic_paths import Headings, list_headings, run_straight


class PanicRunning(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals = world.system(Vitals)
        self.gear = world.system(GearSaves)
        self.runners = world.holders(Panic)
        self.movement = world.system(Movement)
        world.signals.on(STOPPED_BURNING, self._calm)
        world.signals.on(DIED, self._calm)

    def _calm(self, entity: int) -> None:
        if entity in self.runners:
            self.world.take(entity, Panic)
            if entity in self.vitals.living:
                self.world.emit(Calmed(self.world.now, entity))

    def _choose_way(self, entity: int, cell: int) -> int | None:
        world = self.world
        headings = self.world.service(Headings)
        count = list_headings(world.ground.field, headings, cell)
        return headings.choices[world.die(count, entity, "heading") - 1] if count else None

    def start(self, entity: int, check: Roll) -> None:
        world = self.world
        world.put(entity, Panic(world.now, self._choose_way(entity, world.positions.cells[entity]) or 0))
        world.emit(Panicked(world.now, entity, world.need(entity, Fire).by, (check,)))

    def _run(self, entity: int, panic: Panic, headings: Headings) -> None:
        field = self.world.ground.field
        way = panic.way
        taken = run_straight(field, headings, self.world.positions.cells[entity], way, 0)
        while headings.blocked and (turned := self._choose_way(entity, headings.blocked)) is not None:
            way = turned
            taken = run_straight(field, headings, headings.blocked, turned, taken)
        path = tuple(headings.points[:taken].tolist())
        if body := self.world.positions.bodies.get(entity):
            path = tuple(takewhile(lambda point: fits(self.world, body.others, point), path))
            if len(path) < taken:
                way = self._choose_way(entity, self.world.positions.cells[entity]) or 0
        if way != panic.way:
            self.world.put(entity, Panic(panic.since, way))
        self.movement.walk(entity, path, "panic")

    def process(self) -> None:
        if not self.runners:
            return
        world = self.world
        limit = self.world.rules.harm.panic.limit_ticks
        headings = world.service(Headings)
        for entity in sorted(self.runners):
            if not (panic := self.runners.get(entity)):
                continue
            if entity in self.vitals.unconscious or entity in self.vitals.fallen:
                world.take(entity, Panic)
            elif limit and world.tick - panic.since >= limit:
                self.gear.put_out(entity, "beaten out")
            elif not self.vitals.is_asleep(entity):
                self._run(entity, panic, headings)

    validates = (Panic,)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        panic = components.get(Panic)
        if isinstance(panic, Panic) and (GearAlight not in components or panic.way >= len(self.world.grid.steps)):
            raise EmberfieldError(f"entity {entity} is in an impossible panic")
