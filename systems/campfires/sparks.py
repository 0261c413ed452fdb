"""A campfire throws sparks, and one that catches is a tiny flame that grows into a torch."""

from ...components.base import Component
from ...components.camp import Campfire, Errand, SparkFlew, Sparking, TinyFlame, TinyFlameOut
from ...components.creature import Health
from ...components.fire import Fire, Flammable, Fuel, from_blame, to_blame
from ...components.place import Position
from ...rules import spark_feet
from ...rules.dice import Roll
from ...rules.errors import EmberfieldError
from ...rules.region import Region
from ..cells.facts import FORESEEN_TORCHES, PUT_OUT, SMALL_FLAMES, SPLASH, TINDER, Torch
from ..cells.ground_changes import GROUND_CHANGED, Change
from ..core.distances import clear_line, point_of, spot
from ..core.system import System
from ..core.world import MAX_ENTITIES, World
from ..fire.ignition import Ignition
from .campfires import Campfires


def takes_flame(world: World, cell: int) -> bool:
    """Whether a cell has unlit fuel: ground, a liquid, an object or an explosive."""
    return bool(world.ground.has_unlit_fuel(cell) or unlit_things(world, cell))


def unlit_things(world: World, cell: int) -> list[int]:
    """The entities in a cell that a flame would set alight or set off."""
    return [entity for answer in world.signals.send(TINDER, cell) for entity in answer]


class Sparks(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.rules = world.rules.campfire.sparks
        self.turn = world.rules.scale.turn_ticks
        self.campfires = world.system(Campfires)
        self.ignition = world.system(Ignition)
        self.flames = world.holders(TinyFlame)
        self._sparking = world.timers(Sparking)
        self._growing = world.timers(TinyFlame)
        world.signals.on(GROUND_CHANGED, self._ground_changed)
        world.signals.on(PUT_OUT, self.put_out, self.flames)
        world.signals.on(SPLASH, self._splash, self.flames)
        world.signals.on(SMALL_FLAMES, self._small_flames, self.flames)
        if not self.rules.tiny_flame_is_torch:
            world.signals.on(FORESEEN_TORCHES, self._foreseen, self.flames)

    def _small_flames(self) -> list[tuple[int, int]]:
        fires = ((flame, self.world.need(flame, Fire)) for flame in self.flames)
        return [(self.world.positions.cells[flame], to_blame(fire.by, fire.magical)) for flame, fire in fires]

    def _splash(self, cell: int) -> None:
        for entity in self.world.positions.at(cell):
            self.put_out(entity, "doused")

    def _foreseen(self, until: int) -> list[Torch]:
        """A tiny flame that a sentry is going to is left out."""
        spoken_for = {errand.flame for errand in self.world.holders(Errand).values()}
        return [
            Torch(self.flames[each].due, self.world.positions.cells[each]) for each in self.flames.keys() - spoken_for
        ]

    def arm(self, fire: int, since: int) -> None:
        """Time a burning campfire's next spark, unless that is done and the wind does not hurry it."""
        world = self.world
        due = self._sparking.due.get(fire)
        if self.campfires.is_blown(fire):
            world.put(fire, Sparking(min(soon := since + self.rules.blown_every_turns * self.turn, due or soon)))
        elif due is None:
            world.put(fire, Sparking(since + world.roll(self.rules.every_turns, fire, "spark_turns").total * self.turn))

    def _kindle(self, cell: int, blame: int) -> int | None:
        world = self.world
        due = self.world.tick + self.rules.tiny_flame_turns * self.turn
        if world.population >= MAX_ENTITIES or not self.flames.keys().isdisjoint(world.positions.at(cell)):
            return None
        if self.rules.tiny_flame_is_torch:
            self.ignition.torch([cell], blame, report=True)
            if cell not in self.ignition.flames:
                return None
            due = self.ignition.flames[cell].due
        place = Position(*world.grid.point(cell))
        return world.spawn(place, Fire(world.tick, *from_blame(blame)), Fuel(due - world.tick), TinyFlame(due))

    def _throw(self, fire: int) -> None:
        world = self.world
        wind = self.campfires.wind_at(fire)
        start = point_of(self.world, fire)
        feet = spark_feet(world.need(fire, Campfire).size, wind.mph, rules=world.rules)
        x, y = spot(world, start, feet, wind.towards if wind.mph else world.die(360, fire, "spark_bearing"))
        if not world.grid.contains(x, y):
            return
        cell = world.grid.cell(x, y)
        flame = None
        if not clear_line(world, start, (x, y)) or (world.ground.is_wall(cell) and not world.ground.has_fuel(cell)):
            return
        rolls: tuple[Roll, ...] = ()
        if takes_flame(world, cell):
            rolls = (world.roll(f"1d{self.rules.catch_one_in}", fire, "spark_catches"),)
            flame = self._kindle(cell, self.campfires.blame(fire)) if rolls[0].total == 1 else None
        world.emit(SparkFlew(world.now, fire, x, y, flame, rolls))

    def put_out(self, flame: int, how: str, by: int | None = None) -> None:
        """Put out an entity, if it is a tiny flame."""
        if flame in self.flames:
            if self.rules.tiny_flame_is_torch:
                self.ignition.snuff(self.world.positions.cells[flame])
            self.world.emit(TinyFlameOut(self.world.now, flame, how, by))
            self.world.destroy(flame)

    def _grow(self, flame: int) -> None:
        world = self.world
        cell = self.world.positions.cells[flame]
        fire = self.world.need(flame, Fire)
        if self.rules.tiny_flame_is_torch and cell in self.ignition.flames:  # rain has slowed it
            world.put(flame, TinyFlame(self.ignition.flames[cell].due))
            return
        world.destroy(flame)
        if not self.rules.tiny_flame_is_torch:
            self.ignition.torch([cell], to_blame(fire.by, fire.magical), report=True)

    def _ground_changed(self, region: Region, what: Change) -> None:
        if self.flames and what is Change.FUEL:
            cells = self.world.positions.cells
            inside = set(region.among({cells[flame] for flame in self.flames}))
            for flame in sorted(self.flames):
                if cells[flame] in inside and not takes_flame(self.world, cells[flame]):
                    self.put_out(flame, "no fuel")

    def process(self) -> None:
        if not (self._sparking.due or self.flames):
            return
        world = self.world
        for flame in self._growing.ripe(world.tick):
            self._grow(flame)
        for fire in self._sparking.ripe(world.tick):
            world.take(fire, Sparking)
            self.arm(fire, world.tick)
            self._throw(fire)

    validates = (TinyFlame,)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        if TinyFlame in components and (
            Position not in components
            or Fire not in components
            or not components.keys().isdisjoint((Flammable, Health, Campfire))
        ):
            raise EmberfieldError("a tiny flame needs its Position and its Fire, and can be nothing else")
