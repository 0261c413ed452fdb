"""A campfire burns, is fed, sinks to embers and goes out."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from ..components.base import Component
from ..components.camp import (
    Abandoned,
    Campfire,
    CampfireFed,
    CampfireLit,
    CampfireOut,
    CampfireSank,
    Fireside,
    Keeper,
    Sparking,
    Untended,
)
from ..components.creature import Health
from ..components.fire import Fire, Flammable, Fuel, Wind, from_blame, to_blame
from ..components.place import Door, Position
from ..rules.campfire import CampfireSize
from ..rules.compass import heading
from ..rules.errors import EmberfieldError
from ..rules.grid import Point
from ..rules.region import Region
from .field.layout import ROOFED, WALL
from .ignition import Ignition
from .paces import cells_across, feet_between, point_of, vector, window_round
from .vitals import Vitals
from .weather import Weather
from .world import WEATHER, System, World

_CALM = Wind()


class Glow(NamedTuple):
    """A burning campfire, as a source of light and heat. `rules.warmth(size, feet, ...)` gives the rest."""

    entity: int
    cell: int
    size: str
    light_feet: int
    wind: Wind
    """The wind that reaches it."""


class Campfires(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.rules, self.vitals = world.rules.campfire, world.system(Vitals)
        self.fires, self.keepers = world.holders(Campfire), world.holders(Keeper)
        self.burning: set[int] = set()
        self.listeners: list[Callable[[int], None]] = []
        """Told of each campfire that comes, goes, moves, or changes its size or state: for indexes only."""
        self._timers, self._firesides = world.timers(Campfire), world.holders(Fireside)
        self._cells: dict[int, int] = {}
        self._in_cell: dict[int, set[int]] = {}
        self._near: dict[Point, set[int]] = {}
        feet = max(self.rules.site.left_feet, self.rules.site.tended_feet, self.rules.distances_feet[-1])
        self._block = cells_across(world, feet) + 1
        world.watch(Campfire, self._changed)
        world.watch(Position, self._moved)
        world.ground_listeners.append(self._ground_changed)
        world.system(Ignition).torch_listeners.append(self._torch)
        world.system(Weather).rain_listeners.append(self._rained)

    # Where they are

    def _blocks(self, cell: int) -> Iterator[Point]:
        x, y = self.world.grid.point(cell)
        return ((x // self._block + dx, y // self._block + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1))

    def _index(self, fire: int) -> None:
        cell = self.world.roster.cells.get(fire) if fire in self.fires else None
        if (before := self._cells.pop(fire, None)) is not None:
            self._in_cell[before].discard(fire)
            for block in self._blocks(before):
                self._near[block].discard(fire)
        if cell is not None:
            self._cells[fire] = cell
            self._in_cell.setdefault(cell, set()).add(fire)
            for block in self._blocks(cell):
                self._near.setdefault(block, set()).add(fire)
        for listener in self.listeners:
            listener(fire)

    def _changed(self, fire: int, old: Campfire | None, new: Campfire | None) -> None:
        (self.burning.add if new and new.state == "burning" else self.burning.discard)(fire)
        if not (old and new) or (old.state, old.size, old.flared) != (new.state, new.size, new.flared):
            self._index(fire)

    def _moved(self, entity: int, old: object, new: object) -> None:
        if entity in self.fires:
            self._index(entity)

    def near(self, x: int, y: int) -> set[int]:
        """Every campfire that can warm a point or be tended or left from it, and some others."""
        return self._near.get((x // self._block, y // self._block)) or set()

    def at(self, cell: int) -> list[int]:
        return sorted(self._in_cell.get(cell, ()))

    def glows(self) -> list[Glow]:
        """The burning campfires, in order, for maps of light and heat. The daylight is `Weather.daylight`."""
        sizes = [(fire, self.world.need(fire, Campfire).size) for fire in sorted(self.burning)]
        return [Glow(f, self._cells[f], size, self.rules.sizes[size].light_feet, self.wind_at(f)) for f, size in sizes]

    def _fireside(self, entity: int, fire: int, cells: tuple[Point, Point]) -> Fireside | None:
        exact = self.world.need(entity, Fireside) if entity in self._firesides else None
        return exact if exact and exact.fire == fire and exact.cells == cells else None

    def _feet(self, entity: int, fire: int, hearth: Point) -> int:
        cells = hearth, point_of(self.world, entity)
        return exact.feet if (exact := self._fireside(entity, fire, cells)) else feet_between(self.world, *cells)

    def seat(self, entity: int, fire: int) -> tuple[int, tuple[int, int]]:
        """How many feet a creature is from a campfire, and a vector that points from the fire to it."""
        world = self.world
        cells = point_of(world, fire), point_of(world, entity)
        if exact := self._fireside(entity, fire, cells):
            return exact.feet, heading(exact.bearing)
        return feet_between(world, *cells), vector(world, *cells)

    def company(self, fire: int, feet: int) -> dict[int, int]:
        """The living creatures within some feet of a campfire, in order, each with its distance."""
        world, living, hearth = self.world, self.vitals.living, point_of(self.world, fire)
        window = window_round(world, hearth, feet + world.rules.scale.cell_feet)
        distances = {each: self._feet(each, fire, hearth) for each in world.roster.within(window) if each in living}
        return {each: distance for each, distance in distances.items() if distance <= feet}

    # How they are

    def row(self, fire: int) -> CampfireSize:
        return self.rules.sizes[self.world.need(fire, Campfire).size]

    def is_open(self, fire: int) -> bool:
        """Whether wind and rain reach it."""
        return not (
            self.world.need(fire, Campfire).sheltered or self.world.ground.field.state[self._cells[fire]] & ROOFED
        )

    def wind_at(self, fire: int) -> Wind:
        return self.world.need(WEATHER, Wind) if self.is_open(fire) else _CALM

    def is_blown(self, fire: int) -> bool:
        """Whether it has more wind than it stands."""
        return self.wind_at(fire).mph > self.row(fire).stands_mph

    def blame(self, fire: int) -> int:
        flame = self.world.need(fire, Fire)
        return to_blame(flame.by, flame.magical)

    def check_site(self, cell: int) -> None:
        ground = self.world.ground
        if ground.field.solid[cell] & WALL or ground.fuel_at(cell).water:
            place = "water" if ground.fuel_at(cell).water else "a wall"
            raise EmberfieldError(f"a campfire cannot be in {place}, and {self.world.grid.point(cell)} is {place}")

    # What happens to them

    def _interval(self, size: str) -> int:
        return self.rules.sizes[size].refuel_turns * self.world.rules.scale.turn_ticks

    def burn(self, fire: int, size: str, *, ticks: int | None = None, flared: bool = False) -> None:
        """Have a live fire burn at a size, for its whole interval or on so many ticks of wood. Rain shortens both."""
        world = self.world
        percent = world.ground.rates.rain[1] if self.is_open(fire) else 100
        due = world.tick + max((ticks or self._interval(size)) * percent // 100, 1)
        world.put(fire, replace(world.need(fire, Campfire), size=size, state="burning", flared=flared, due=due))

    def light(self, fire: int, blame: int) -> None:
        world, (by, magical), built = self.world, from_blame(blame), self.world.need(fire, Campfire).built
        if not world.get(fire, Fire):
            world.put(fire, Fire(world.tick, by, magical))
        self.burn(fire, built)
        world.emit(CampfireLit(world.now, fire, built, by))

    def feed(self, fire: int, keeper: int | None = None) -> None:
        """Bring a live fire back to the size it was built. A keeper uses its spare wood."""
        world, built = self.world, self.world.need(fire, Campfire).built
        ticks = self._interval(built)
        if keeper:
            spare = world.need(fire, Fuel).ticks
            ticks = min(ticks, spare)
            world.put(fire, Fuel(spare - ticks))
        self.burn(fire, built, ticks=ticks)
        world.emit(CampfireFed(world.now, fire, built, keeper))

    def keep(self, fire: int) -> bool:
        """Have a keeper feed a fire, if there is wood and one is awake beside it."""
        if self.keepers and self.world.need(fire, Fuel).ticks:
            for entity in self.company(fire, self.rules.site.tended_feet):
                if entity in self.keepers and self.vitals.is_awake(entity):
                    self.feed(fire, entity)
                    return True
        return False

    def _still(self, fire: int, state: Any) -> None:
        self.world.put(fire, replace(self.world.need(fire, Campfire), state=state, due=None))
        self.world.take(fire, Sparking, Untended)

    def smoulder(self, fire: int) -> None:
        """It looks out, and is not."""
        size, seen = self.world.need(fire, Campfire).size, set()
        while (smaller := self.rules.sizes[size].sinks_to) and smaller not in seen:
            seen.add(size := smaller)
        self.world.put(fire, replace(self.world.need(fire, Campfire), size=size, flared=False))
        self._still(fire, "smouldering")

    def put_out(self, fire: int, how: str) -> None:
        """Put out an entity, if it is a live campfire."""
        world = self.world
        if fire in self.fires and world.get(fire, Fire):
            self._still(fire, "out")
            world.take(fire, Fire, Abandoned)
            world.emit(CampfireOut(world.now, fire, how))

    def _sink(self, fire: int) -> None:
        world, smaller, flared = self.world, self.row(fire).sinks_to, self.world.need(fire, Campfire).flared
        if smaller:
            self.burn(fire, smaller, flared=flared)
        elif flared:
            self.put_out(fire, "burnt out")
            return
        else:
            self._still(fire, "embers")
        world.emit(CampfireSank(world.now, fire, smaller or "embers"))

    def _torch(self, cell: int, blame: int) -> bool:
        laid = [fire for fire in self.at(cell) if self.world.need(fire, Campfire).state == "unlit"]
        for fire in laid:
            self.light(fire, blame)
        return bool(laid)

    def _rained(self, before: int, after: int) -> None:
        world = self.world
        for fire in sorted(self.burning) if before != after else ():
            campfire = world.need(fire, Campfire)
            if campfire.due and self.is_open(fire):
                left = min((campfire.due - world.tick) * after // before, self._interval(campfire.size))
                world.put(fire, replace(campfire, due=world.tick + max(left, 1)))

    def _ground_changed(self, region: Region, what: str) -> None:
        if not self.fires or what not in ("douse", "fuel"):
            return
        for cell in region.among(self._in_cell):
            ground = self.world.ground.fuel_at(cell)
            if what == "douse" or ground.water or ground.solid:
                for fire in self.at(cell):
                    self.put_out(fire, "smothered" if ground.solid else "doused")

    def process(self) -> None:
        if self.burning:
            for fire in self._timers.ripe(self.world.tick):
                if not self.keep(fire):
                    self._sink(fire)

    def vet(self, entity: int, components: dict[type[Component], Component]) -> None:
        campfire, position = components.get(Campfire), components.get(Position)
        if not isinstance(campfire, Campfire):
            if Sparking in components or Untended in components or Abandoned in components:
                raise EmberfieldError(f"entity {entity} has a campfire's timers, and is no campfire")
            return
        if not isinstance(position, Position) or Fuel not in components:
            raise EmberfieldError("a campfire needs its Position and its Fuel; for no spare wood, set Fuel(0)")
        if Flammable in components or Health in components or Door in components:
            raise EmberfieldError("a campfire cannot be Flammable or a Door, or have Health")
        burning, alive = campfire.state == "burning", campfire.state not in ("unlit", "out")
        timers_fit = (burning or not (Sparking in components or Untended in components)) and (
            alive or Abandoned not in components
        )
        if burning != (campfire.due is not None) or alive != (Fire in components) or not timers_fit:
            raise EmberfieldError(f"campfire {entity} is {campfire.state}, which does not fit its Fire or its timers")
        if self._cells.get(entity) != (cell := self.world.grid.cell(position.x, position.y)):
            self.check_site(cell)

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        if Fireside in before and before.get(Position) != self.world.get(entity, Position):
            self.world.take(entity, Fireside)
