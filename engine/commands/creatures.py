"""Moving creatures, and what they can do about being on fire."""

from itertools import pairwise, product
from typing import ClassVar

from ...components.condition import GearAlight, SmokeBlind
from ...components.creature import Gear, Health
from ...components.fire import Fire, Flammable, to_blame
from ...components.harm import GearDropped, KeptBurning
from ...components.place import Position
from ...rules.errors import EmberfieldError, unknown
from ...rules.grid import Point
from ...rules.units import Count, EntityId, Interval
from ...systems.behaviour import BEHAVIOUR
from ...systems.behaviour.movement import Movement
from ...systems.cells.facts import PUT_OUT
from ...systems.core.distances import clear_line
from ...systems.core.world import World
from ...systems.fire.ignition import Ignition
from ...systems.harm import HARM
from ...systems.harm.fitness import stands_in_flames, unfit
from ...systems.harm.gear_saves import GearSaves
from ...systems.harm.vitals import Vitals
from .decorators import Commands, Subjects, command, query


def _checked_path(world: World, start: Point, end: Point, given: list[Point] | None) -> list[Point]:
    grid = world.grid
    grid.cell(*end)
    path = grid.line(start, end) if given is None else given[given[:1] == [start] :]
    if path[-1:] != [end] and (path or start != end):
        path = [*path, end]
    for before, point in pairwise([start, *path]):
        if world.ground.field.solid[cell := grid.cell(*point)]:
            hint = "; give a path round it, or place the entity with set(entity, Position(x, y))" * (point != end)
            raise EmberfieldError(f"move: {point} is {'a wall' if world.ground.is_wall(cell) else 'a shut door'}{hint}")
        if grid.walk(before, point) > 1:
            raise EmberfieldError(f"move: the path jumps from {before} to {point}, which do not touch")
    return path


def _need_conscious(world: World, entity: int) -> None:
    vitals = world.system(Vitals)
    vitals.need_living(entity)
    if entity in vitals.unconscious:
        raise EmberfieldError(f"entity {entity} is unconscious")


class CreatureCommands(Commands):
    _subjects: ClassVar[Subjects] = (HARM, BEHAVIOUR)

    @command
    def move(self, entity: EntityId, x: int, y: int, path: list[tuple[int, int]] | None = None) -> None:
        """Walk, run or leap to a cell, along `path` or else a straight line. Flames count all the way.

        It is never refused for speed, panic or unconsciousness. A creature that dies on the way falls there.
        """
        world = self._world
        start = world.need(entity, Position)
        points = _checked_path(world, (start.x, start.y), (x, y), path)
        if world.get(entity, Flammable):  # it keeps a cell alight, so it is moved only once
            world.system(Movement).drag(entity, points)
        else:
            world.system(Movement).trace(entity, points)
        if entity in world.positions.cells:
            world.announce(entity, world.components(entity) | {Position: start})

    @command
    def drop_item(self, entity: EntityId, item: str | int) -> None:
        """Take an item out of a creature's `Gear`, by its key or name. One that is alight is a torch where it falls."""
        world = self._world
        gear = self._world.system(GearSaves)
        items = world.need(entity, Gear).items
        burning = gear.burning(entity)
        places = [place for place, each in enumerate(items) if item in (each.key, each.name)]
        if not places:
            raise unknown("item", item, [each.name for each in items])
        place = min(places, key=lambda place: (items[place].key != item, place not in burning))
        fire = world.need(entity, Fire) if place in burning else None
        left, by = (max(burning[place] - world.tick, 1), fire.by) if fire else (0, None)
        world.emit(GearDropped(world.now, entity, items[place].name, place in burning, items[place].key, left, by))
        if fire:
            world.system(Ignition).torch([world.positions.cells[entity]], to_blame(fire.by, fire.magical))
            gear.shed(entity, {other: until for other, until in burning.items() if other != place})
        gear.lose(entity, [place])

    @command
    def set_item_alight(self, entity: EntityId, place: Count, ticks: Interval, by: EntityId | None = None) -> bool:
        """Have the item at a place in some `Gear` burn for so many ticks. False if it cannot, as in water."""
        world = self._world
        world.need(entity, Position)
        world.check_culprit(by)
        if place >= len(items := world.need(entity, Gear).items):
            raise EmberfieldError(f"entity {entity} has {len(items)} items, so none is at place {place}")
        return world.system(GearSaves).set_item_alight(entity, place, ticks, to_blame(by))

    @command
    def set_alight(self, entity: EntityId, ticks: Interval | None = None, by: EntityId | None = None) -> bool:
        """Have a creature itself burn, for some ticks or the rules' usual time. False if it is immune, or in water."""
        world = self._world
        world.system(Vitals).need_living(entity)
        world.check_culprit(by)
        return world.system(GearSaves).set_alight(entity, ticks or world.rules.harm.burning.ticks, to_blame(by))

    @query
    def is_burning(self, entity: EntityId) -> bool:
        """Whether a creature or anything that it wears is alight, or an object or a campfire is."""
        self._world.check_exists(entity)
        return self._world.get(entity, Fire) is not None

    @command
    def drop_and_roll(self, entity: EntityId) -> bool:
        """Roll out burning gear, with no check. It fails in flames. Returns whether it worked."""
        world = self._world
        _need_conscious(world, entity)
        if entity not in world.system(GearSaves).alight:
            return False
        if stands_in_flames(world, entity):
            world.emit(KeptBurning(world.now, entity, "in flames"))
            return False
        world.system(GearSaves).put_out(entity, "rolled")
        return True

    @command
    def extinguish(self, entity: EntityId) -> None:
        """Put out one creature, object, campfire or fuse, as a bucket would, and leave the ground as it is."""
        world = self._world
        world.check_exists(entity)
        world.signals.send(PUT_OUT, entity, "doused")
        world.ground.finish()

    @command
    def smother(self, entity: EntityId, by: EntityId) -> bool:
        """Have `by` catch a burning creature and put it out. Returns False if it is out of reach, or not alight."""
        world = self._world
        _need_conscious(world, by)
        world.need(entity, Health)
        if entity == by:
            raise EmberfieldError("smother: somebody else must do it; a creature alone can drop_and_roll")
        pairs = product(*[map(world.grid.point, world.positions.filled(each)) for each in (by, entity)])
        in_reach = any(world.grid.walk(*pair) <= 1 and clear_line(world, *pair) for pair in pairs)
        if not in_reach or unfit(world, by) or not world.get(entity, GearAlight):
            return False
        world.system(GearSaves).put_out(entity, "smothered")
        return True

    @command
    def revive(self, entity: EntityId) -> None:
        """Bring round a creature that is unconscious. Healing its burns, with a new `Health`, does so too."""
        self._world.system(Vitals).need_living(entity)
        self._world.system(Vitals).come_round(entity)

    @query
    def burning_items(self, entity: EntityId) -> list[str]:
        """The names of a creature's items that are alight."""
        self._world.check_exists(entity)
        burning = self._world.system(GearSaves).burning(entity)
        return [self._world.need(entity, Gear).items[place].name for place in burning]

    @query
    def can_spot(self, entity: EntityId) -> bool:
        """False while smoke makes a creature's Spotting skill count as zero."""
        self._world.need(entity, Health)
        return self._world.get(entity, SmokeBlind) is None
