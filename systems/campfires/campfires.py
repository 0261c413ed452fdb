"""A campfire burns, is fed, sinks to embers and goes out."""

from bisect import bisect_left
from typing import Any, NamedTuple

from msgspec.structs import replace

from ...components.base import Component
from ...components.camp import (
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
from ...components.creature import Health
from ...components.fire import Fire, Flammable, Fuel, Wind, from_blame, to_blame
from ...components.place import Door, Position
from ...rules import Rules, safe_distance_feet
from ...rules.campfire import CampfireSize
from ...rules.errors import EmberfieldError
from ...rules.region import Region
from ...rules.weather import HOUR_SECONDS
from ..cells.facts import BOILED, KINDLED, LIGHTS, MAY_FLARE, PILOT_FLAMES, PUT_OUT, SMOKES, TINDER, TORCHED, Light
from ..cells.flames import FLAME_STOOD, Flame, Flames, Standing
from ..cells.ground_changes import GROUND_CHANGED, RAIN_CHANGED, Change
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import WEATHER, World
from ..harm.fitness import stands_in_flames, unfit
from .hearths import Hearths

_CALM = Wind()


class Glow(NamedTuple):
    """A burning campfire, as a source of light and heat. `rules.warmth(size, feet, ...)` gives the rest."""

    entity: int
    cell: int
    size: str
    light_feet: int
    wind: Wind
    """The wind that reaches it."""


def embers_ticks(rules: Rules) -> int:
    return rules.campfire.embers_hours * HOUR_SECONDS // rules.scale.tick_seconds


class Campfires(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.rules = world.rules.campfire
        self.hearths = Hearths(world)
        self.fires = world.holders(Campfire)
        self.keepers = world.holders(Keeper)
        self.burning: set[int] = set()
        self._laid: set[int] = set()
        self._timers = world.timers(Campfire)
        self._cells = self.hearths.cells
        world.watch(Campfire, self._changed)
        world.signals.on(GROUND_CHANGED, self._ground_changed)
        world.signals.on(TORCHED, self._torch, self._laid)
        world.signals.on(KINDLED, self._kindle, self.fires)
        world.signals.on(RAIN_CHANGED, self._rained)
        world.signals.on(PUT_OUT, self.put_out)
        world.signals.on(LIGHTS, lambda: [Light(glow.cell, glow.light_feet) for glow in self.glows()], self.burning)
        world.signals.on(TINDER, self._unlit, self._laid)
        world.signals.on(MAY_FLARE, lambda: [self._cells[fire] for fire in self._laid], self._laid)
        world.signals.on(PILOT_FLAMES, self._flames, self.burning)
        world.signals.on(SMOKES, self._smokes, self.burning)
        world.signals.on(self.hearths.index.moved, self._moved)
        self.flames = world.system(Flames)

    def _flames(self) -> list[tuple[int, int]]:
        return [(self._cells[fire], self.blame(fire)) for fire in sorted(self.burning)]

    def _smokes(self) -> list[tuple[int, int, int]]:
        return [(self._cells[fire], self.blame(fire), self.row(fire).smoke_percent) for fire in sorted(self.burning)]

    def _moved(self, fire: int, before: int | None, after: int | None) -> None:
        for cell in (before, after):
            if cell is not None:
                self._stand(cell)

    def _stand(self, cell: int) -> None:
        """State the flame of the first campfire that burns in a cell."""
        fire = next((each for each in self.hearths.at(cell) if each in self.burning), None)
        if fire is None or not self.world.get(fire, Fire):
            self.flames.stand(cell, None)
            return
        row = self.row(fire)
        distances = self.rules.distances_feet
        fills = 2 * distances[row.safe_column] > self.world.rules.scale.cell_feet

        def burns(entity: int) -> bool:
            """Whoever has been given no exact place is in the flames only if there is no room beside them."""
            feet = self.hearths.exact_feet(entity, fire)
            return fills if feet is None else bisect_left(distances, feet) < row.safe_column

        self.flames.stand(cell, Standing(Flame(True, self.blame(fire)), fills, burns))

    def _changed(self, fire: int, old: Campfire | None, new: Campfire | None) -> None:
        (self.burning.add if new and new.state == "burning" else self.burning.discard)(fire)
        (self._laid.add if new and new.state == "unlit" else self._laid.discard)(fire)
        if fire in self._cells:
            self._stand(self._cells[fire])

    # How they are

    def glows(self) -> list[Glow]:
        """The burning campfires, in order, for maps of light and heat. The daylight is `Weather.daylight`."""
        sizes = [(fire, self.world.need(fire, Campfire).size) for fire in sorted(self.burning)]
        return [Glow(f, self._cells[f], size, self.rules.sizes[size].light_feet, self.wind_at(f)) for f, size in sizes]

    def row(self, fire: int) -> CampfireSize:
        return self.rules.sizes[self.world.need(fire, Campfire).size]

    def is_open(self, fire: int) -> bool:
        """Whether wind and rain reach it."""
        return not (self.world.need(fire, Campfire).sheltered or self.world.ground.is_roofed(self._cells[fire]))

    def wind_at(self, fire: int) -> Wind:
        return self.world.need(WEATHER, Wind) if self.is_open(fire) else _CALM

    def is_blown(self, fire: int) -> bool:
        """Whether it has more wind than it stands."""
        return self.wind_at(fire).mph > self.row(fire).stands_mph

    def scorches_within(self, fire: int) -> int:
        """Its safe distance on the worst side, in feet."""
        mph = self.wind_at(fire).mph
        return safe_distance_feet(self.fires[fire].size, wind_mph=mph, side="downwind", rules=self.world.rules)

    def blame(self, fire: int) -> int:
        flame = self.world.need(fire, Fire)
        return to_blame(flame.by, flame.magical)

    def check_site(self, cell: int) -> None:
        ground = self.world.ground
        if ground.is_wall(cell) or ground.is_water(cell) or ground.fuel_at(cell).pit:
            place = "water" if ground.is_water(cell) else "a wall" if ground.is_wall(cell) else "a chasm"
            raise EmberfieldError(f"a campfire cannot be in {place}, and {self.world.grid.point(cell)} is {place}")

    # What happens to them

    def _interval(self, size: str) -> int:
        return self.rules.sizes[size].refuel_turns * self.world.rules.scale.turn_ticks

    def lasts(self, fire: int, size: str, ticks: int | None = None) -> int:
        """How long a fire burns at a size, for its whole interval or on so many ticks of wood. Rain shortens both."""
        percent = self.world.ground.rates.rain[1] if self.is_open(fire) else 100
        return max((ticks or self._interval(size)) * percent // 100, 1)

    def burn(self, fire: int, size: str, *, ticks: int | None = None, flared: bool = False) -> None:
        world = self.world
        due = world.tick + self.lasts(fire, size, ticks)
        world.put(fire, replace(world.need(fire, Campfire), size=size, state="burning", flared=flared, due=due))
        self._touch_ice(fire)

    def _touch_ice(self, fire: int) -> None:
        self.world.signals.send(FLAME_STOOD, self._cells[fire], self.blame(fire))

    def light(self, fire: int, blame: int) -> None:
        world = self.world
        (by, magical) = from_blame(blame)
        built = self.world.need(fire, Campfire).built
        if not world.get(fire, Fire):
            world.put(fire, Fire(world.tick, by, magical))
        self.burn(fire, built)
        world.emit(CampfireLit(world.now, fire, built, by))

    def feed(self, fire: int, keeper: int | None = None) -> None:
        """Bring a live fire back to the size it was built. A keeper uses its spare wood."""
        world = self.world
        built = self.world.need(fire, Campfire).built
        ticks = self._interval(built)
        if keeper:
            spare = world.need(fire, Fuel).ticks
            ticks = min(ticks, spare)
            world.put(fire, Fuel(spare - ticks))
        self.burn(fire, built, ticks=ticks)
        world.emit(CampfireFed(world.now, fire, built, keeper))

    def keep(self, fire: int) -> bool:
        """Have a keeper feed a fire, if there is wood and one is at hand who can work."""
        if self.keepers and self.world.need(fire, Fuel).ticks:
            for entity in self.hearths.company(fire, self.rules.site.tended_feet):
                if entity in self.keepers and self.hearths.is_at_hand(entity, fire) and self._can_work(entity):
                    self.feed(fire, entity)
                    return True
        return False

    def _can_work(self, entity: int) -> bool:
        return not (unfit(self.world, entity) or stands_in_flames(self.world, entity))

    def _still(self, fire: int, state: Any) -> None:
        dies = self.world.tick + embers_ticks(self.world.rules)
        self.world.put(
            fire, replace(self.world.need(fire, Campfire), state=state, due=None if state == "out" else dies)
        )
        self.world.take(fire, Sparking, Untended)

    def smoulder(self, fire: int) -> None:
        """It looks out, and is not."""
        size = self.world.need(fire, Campfire).size
        seen = set()
        while (smaller := self.rules.sizes[size].sinks_to) and smaller not in seen:
            seen.add(size := smaller)
        self.world.put(fire, replace(self.world.need(fire, Campfire), size=size, flared=False))
        self._still(fire, "smouldering")

    def put_out(self, fire: int, how: str) -> None:
        """Put out an entity, if it is a live campfire."""
        world = self.world
        if fire in self.fires and world.get(fire, Fire):
            if how in ("doused", "frost") and fire in self.burning:
                world.signals.send(BOILED, [self._cells[fire]], 0)
            self._still(fire, "out")
            world.take(fire, Fire, Abandoned)
            world.emit(CampfireOut(world.now, fire, "doused" if how == "water" else how))

    def _sink(self, fire: int) -> None:
        world = self.world
        smaller = self.row(fire).sinks_to
        flared = self.world.need(fire, Campfire).flared
        if smaller and fire in self.burning:
            self.burn(fire, smaller, flared=flared)
        elif flared or fire not in self.burning:
            self.put_out(fire, "burnt out")
            return
        else:
            self._still(fire, "embers")
        world.emit(CampfireSank(world.now, fire, smaller or "embers"))

    def _above_water(self, cell: int) -> list[int]:
        """The campfires in a cell, unless they have sunk or fallen."""
        return [] if self.world.ground.is_sunk(cell) else list(self.hearths.at(cell))

    def _unlit(self, cell: int) -> list[int]:
        return [fire for fire in self._above_water(cell) if fire in self._laid]

    def _kindle(self, cell: int, blame: int) -> None:
        """A spell, unlike a torch, also lights one that has sunk to embers or gone out."""
        fires = self._above_water(cell)
        if fires and self.burning.isdisjoint(fires):
            self.light(max(fires, key=lambda fire: (self.fires[fire].state != "out", fire)), blame)

    def _torch(self, cell: int, blame: int) -> bool:
        laid = self._unlit(cell)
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

    def _ground_changed(self, region: Region, what: Change) -> None:
        for cell in self.hearths.among(region) if self.fires and what is Change.FUEL else ():
            for fire in self.hearths.at(cell) if self.world.ground.is_wall(cell) else ():
                self.put_out(fire, "smothered")
        for cell in region.among(self.flames.standing) if what is Change.FUEL else ():
            self.world.signals.send(FLAME_STOOD, cell, self.flames.standing[cell].flame.blame)

    def _threatened(self) -> set[int]:
        """The laid fires that a blaze is near."""
        return self._laid and self._laid & self.world.positions.near_fire()

    def process(self) -> None:
        for fire in sorted(self._threatened() | (self._laid & self.flames.near)) if self._laid else ():
            if (flame := self.flames.at(self._cells[fire])) and fire in self._unlit(self._cells[fire]):
                self.light(fire, flame.blame)
        for fire in self._timers.ripe(self.world.tick) if self._timers.due else ():
            if self.fires[fire].state == "smouldering" or not self.keep(fire):
                self._sink(fire)

    def due(self) -> int:
        return self.world.tick + 1 if self._threatened() else NOT_DUE

    validates = (Campfire, Sparking, Untended, Abandoned)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        campfire = components.get(Campfire)
        position = components.get(Position)
        if not isinstance(campfire, Campfire):
            if Sparking in components or Untended in components or Abandoned in components:
                raise EmberfieldError(f"entity {entity} has a campfire's timers, and is no campfire")
            return
        if not isinstance(position, Position) or Fuel not in components:
            raise EmberfieldError("a campfire needs its Position and its Fuel; for no spare wood, set Fuel(0)")
        if Flammable in components or Health in components or Door in components:
            raise EmberfieldError("a campfire cannot be Flammable or a Door, or have Health")
        burning = campfire.state == "burning"
        alive = campfire.state not in ("unlit", "out")
        timers_fit = (burning or not (Sparking in components or Untended in components)) and (
            alive or Abandoned not in components
        )
        if alive != (campfire.due is not None) or alive != (Fire in components) or not timers_fit:
            raise EmberfieldError(f"campfire {entity} is {campfire.state}, which does not fit its Fire or its timers")
        if self._cells.get(entity) != (cell := self.world.grid.cell(position.x, position.y)):
            self.check_site(cell)

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        if entity in self.burning:
            self._touch_ice(entity)
        if Fireside in before and before.get(Position) != self.world.get(entity, Position):
            self.world.take(entity, Fireside)
