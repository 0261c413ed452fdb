"""Who is round a campfire, and what comes of it: close heat, escaping when untended, flaring up when left."""

from typing import Any

from ...components.blasts import Explosive
from ...components.camp import (
    Abandoned,
    Campfire,
    CampfireEscaped,
    CampfireFlared,
    Fireside,
    Keeper,
    Sparking,
    Untended,
)
from ...components.condition import Fallen, InFlames, Panic, TooClose, Unconscious
from ...components.creature import Activity, Body, Flying, Health
from ...components.fire import Fire, Flammable, Fuel, Wind
from ...components.place import Position
from ...rules.grid import Point
from ...rules.reading import convert
from ...rules.region import Region
from ...rules.spread import MOISTURES
from ...rules.units import EntityId
from ..cells.doors import DOOR_SWUNG
from ..cells.facts import FORESEEN_TORCHES, Torch
from ..cells.ground_changes import GROUND_CHANGED, RAIN_CHANGED, Change
from ..core.distances import feet_between, point_of
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..fire.ignition import Ignition
from ..fire.planned_torches import apply_torch
from ..harm.close_heat import CloseHeat
from ..harm.vitals import Vitals
from .campfires import Campfires
from .sparks import Sparks, takes_flame, unlit_things
from .warmth import scorching_fire


class Tending(System):
    """Looks at a campfire only in the tick after something has changed near it."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.campfires = world.system(Campfires)
        self.vitals = world.system(Vitals)
        self.site = world.rules.campfire.site
        self.turn = world.rules.scale.turn_ticks
        self.fires = self.campfires.fires
        self._to_review: set[int] = set()
        self._untended = world.timers(Untended)
        self._abandoned = world.timers(Abandoned)
        world.signals.on(self.campfires.hearths.index.moved, self._review_soon)
        world.watch(Campfire, self._changed)
        self._following = False
        world.watch(Fuel, self._stocked)
        world.watch(Wind, self._review_all_soon)
        for kind in (Activity, Unconscious, Fallen, Fireside, Body, Flying, Keeper, Flammable, Explosive):
            world.watch(kind, self._roused)
        world.signals.on(GROUND_CHANGED, self._ground_changed)
        world.signals.on(DOOR_SWUNG, self._review_near)
        world.signals.on(RAIN_CHANGED, self._review_all_soon)
        world.signals.on(FORESEEN_TORCHES, self._escapes, self.fires)

    def _review_soon(self, fire: int, *move: object) -> None:
        if self.world.get(fire, Fire):
            self._to_review.add(fire)

    def _changed(self, fire: int, old: Campfire | None, new: Campfire | None) -> None:
        if not self._following:  # a world without campfires pays nothing for each move and wound
            self._following = True
            self.world.watch(Position, self._moved)
            self.world.watch(Health, self._hurt)
            self.world.watch(Panic, self._freed)
            self.world.watch(InFlames, self._freed)
        if old and new and (old.state, old.size, old.flared) != (new.state, new.size, new.flared):
            self._review_soon(fire)

    def _review_near(self, cell: int) -> None:
        if self.fires:
            self._to_review.update(self.campfires.hearths.near(*self.world.grid.point(cell)))

    def _review_all_soon(self, *change: object) -> None:
        self._to_review.update(self.fires)

    def _moved(self, entity: int, old: Position | None, new: Position | None) -> None:
        if not self.fires:
            return
        points = [(place.x, place.y) for place in (old, new) if place]
        near = self.campfires.hearths.near(*points[0]) | self.campfires.hearths.near(*points[-1])
        by_cell = entity not in self.world.positions.bodies and not self.world.get(entity, Fireside)
        if near and old and new and by_cell and entity in self.vitals.living:
            near = {fire for fire in near - self._to_review if self._matters(fire, entity, points)}
        self._to_review.update(near)

    def _matters(self, fire: int, entity: int, move: list[Point]) -> bool:
        """Whether a creature's move crosses one of a campfire's circles or a wall, or touches its close heat."""
        if not self.world.get(fire, Fire):
            return False
        near, far = sorted(feet_between(self.world, point_of(self.world, fire), point) for point in move)
        crosses = near <= self.site.tended_feet < far or near <= self.site.left_feet < far
        if near <= self.site.tended_feet and not crosses:
            approaches = self.campfires.hearths.approaches(fire, entity)
            crosses = len({self.world.grid.index(*point) in approaches for point in move}) > 1
        return crosses or near < self.campfires.scorches_within(fire)

    def _roused(self, entity: int, old: object, new: object) -> None:
        if self.fires and old != new and entity in self.world.positions.cells:
            self._review_near(self.world.positions.cells[entity])

    def _hurt(self, entity: int, old: Health | None, new: Health | None) -> None:
        if self.fires:
            self._roused(entity, bool(old and old.hp), bool(new and new.hp))

    def _freed(self, entity: int, old: object, new: object) -> None:
        if new is None and entity in self.campfires.keepers:
            self._roused(entity, old, new)

    def _stocked(self, entity: int, old: Fuel | None, new: Fuel | None) -> None:
        if entity in self.fires and old and new and new.ticks > old.ticks:
            self._to_review.add(entity)

    def _ground_changed(self, region: Region, what: Change) -> None:
        if self.fires and len(region) > len(self.fires):
            self._review_all_soon()
        elif self.fires:
            for cell in region.cells():
                self._review_near(cell)

    def _torch_on_what_is_in(self, fire: int) -> Torch | None:
        """No tending saves a liquid that is spilt on a fire, ground that flashes, or a thing that is put in it."""
        world = self.world
        cell = self.world.positions.cells[fire]
        flashes = world.ground.has_fuel(cell) and world.ground.fuel_at(cell).spreading(0) < 1
        if flashes or world.ground.has_unlit_liquid(cell):
            return Torch(world.now, cell)
        has_things = not self.vitals.living.issuperset(unlit_things(world, cell))
        return Torch(world.now, cell, things_only=True) if has_things else None

    def _light_what_is_in(self, fire: int) -> None:
        if torch := self._torch_on_what_is_in(fire):
            apply_torch(self.world, torch, self.campfires.blame(fire))

    def _escapes_at(self, fire: int, company: dict[int, int], since: int) -> int | None:
        """The tick in which a burning campfire is a torch on its cell, if it is untended and on fuel."""
        tended = any(self.vitals.is_awake(each) and self.campfires.hearths.is_at_hand(each, fire) for each in company)
        if tended or not takes_flame(self.world, self.world.positions.cells[fire]):
            return None
        return self._untended.due.get(fire, since + self.site.untended_turns * self.turn)

    def _burns_until(self, fire: int, size: str, due: int) -> tuple[int, int | None]:
        """When an unfed fire of a size that is next `due` sinks to embers; and when those flare up, if they do."""
        flare = self._abandoned.due.get(fire)
        for _ in range(2 * len(self.campfires.rules.sizes)):
            if flare is not None and flare < due:
                due = flare + self.campfires.lasts(fire, size)
                flare = None
            if not (smaller := self.campfires.rules.sizes[size].sinks_to):
                return due, flare
            size = smaller
            due += self.campfires.lasts(fire, size)
        return NOT_DUE, None

    def _escapes(self, until: int) -> list[Torch]:
        """Each time that a campfire will be a torch on its cell, if nobody comes or goes."""
        world = self.world
        campfires = self.campfires
        period = self.site.untended_turns * self.turn
        torches = list(filter(None, map(self._torch_on_what_is_in, self._to_review & campfires.burning)))
        for fire in self._untended.due.keys() | self._abandoned.due.keys() | (self._to_review & campfires.burning):
            campfire = self.fires[fire]
            cell = world.positions.cells[fire]
            first = self._escapes_at(fire, campfires.hearths.company(fire, self.site.tended_feet), world.tick)
            if first is None:
                continue
            ends = world.tick
            flare = self._abandoned.due.get(fire)
            if fire in campfires.burning:
                ends, flare = self._burns_until(fire, campfire.size, campfire.due or 0)
                torches += [Torch(tick, cell) for tick in range(first, min(ends, until + 1), period)]
            if flare is not None and (fire in campfires.burning or flare < (campfire.due or 0)):
                ends = flare + campfires.lasts(fire, campfire.size)
                torches += [Torch(tick, cell) for tick in range(flare + period, min(ends, until + 1), period)]
        return torches

    def _review(self, fire: int, company: dict[int, int]) -> None:
        """Start or stop a live campfire's timers. What called for this happened before this tick."""
        world = self.world
        campfires = self.campfires
        since = self.world.tick - 1
        campfire = world.need(fire, Campfire)
        if campfire.state == "embers" or (campfire.state == "burning" and campfire.size != campfire.built):
            campfires.keep(fire)
        if fire in campfires.burning:
            world.system(Sparks).arm(fire, since)
            self._light_what_is_in(fire)
            if (due := self._escapes_at(fire, company, since)) is None:
                world.take(fire, Untended)
            elif fire not in self._untended.due:
                world.put(fire, Untended(due))
        elif campfires.is_open(fire) and MOISTURES[world.ground.rates.rain[0]] == "wet":
            campfires.put_out(fire, "rain")
            return
        if campfire.flared or any(feet <= self.site.left_feet for feet in company.values()):
            world.take(fire, Abandoned)
        elif fire not in self._abandoned.due:
            world.put(fire, Abandoned(since + world.roll(self.site.flare_turns, fire, "flare").total * self.turn))

    def _review_all(self) -> None:
        world = self.world
        close_heat = self.world.system(CloseHeat)
        fires = sorted(self.fires.keys() & self._to_review)
        hearths = self.campfires.hearths
        self._to_review.clear()
        close = {each for each in close_heat.exposed if "campfire" in dict(world.need(each, TooClose).sources)}
        for fire in fires:
            if world.get(fire, Fire):
                company = hearths.company(fire, hearths.reach_feet)
                self._review(fire, company)
                safe = self.campfires.scorches_within(fire)
                close.update(each for each, feet in company.items() if feet < safe)
        if world.rules.harm.model != "physical":  # which has no close heat
            for entity in sorted(close):
                scorching = scorching_fire(world, entity)
                close_heat.report(entity, "campfire", self.campfires.blame(scorching) if scorching else None)

    def _escape(self, fire: int) -> None:
        world = self.world
        cell = self.world.positions.cells[fire]
        if takes_flame(world, cell):
            world.put(fire, Untended(world.tick + self.site.untended_turns * self.turn))
            world.emit(CampfireEscaped(world.now, fire))
            world.system(Ignition).torch([cell], self.campfires.blame(fire), report=True)
        else:
            world.take(fire, Untended)

    def _flare(self, fire: int) -> None:
        world = self.world
        world.take(fire, Abandoned)
        self.campfires.burn(fire, world.need(fire, Campfire).size, flared=True)
        world.emit(CampfireFlared(world.now, fire))
        world.put(fire, Sparking(world.tick))

    def process(self) -> None:
        if self._to_review:
            self._review_all()
        if self.fires:
            for fire in self._untended.ripe(self.world.tick):
                self._escape(fire)
            for fire in self._abandoned.ripe(self.world.tick):
                self._flare(fire)

    def due(self) -> int:
        return self.world.tick + 1 if self._to_review else NOT_DUE

    def save(self) -> Any:
        return sorted(self._to_review) if self.fires or self._to_review else None

    def load(self, data: Any) -> None:
        self._to_review.clear()
        self._to_review.update(convert(data, list[EntityId], "campfires to look at"))
