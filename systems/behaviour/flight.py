"""Creatures that a game hands to the engine flee: animals run ahead, the clever go round or find a cleared patch."""

from ...components.base import Component
from ...components.condition import Cornered, Panic
from ...components.creature import Activity, Flight, Health
from ...components.harm import Trapped
from ...rules.compass import ONE
from ...rules.errors import EmberfieldError
from ...rules.grid import POINT, Point
from ..cells.board_window import BoardWindow, boards_round
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.crowd import Crowd
from ..harm.vitals import DIED, Vitals
from .flight_maps import ANYONE_CLEVER, FlightMaps, paint_refuge, paint_room, paint_way_out
from .flight_paths import FREE, SHELTERED, flee
from .movement import Movement

SEARCH_CELLS = 32
"""How far beyond its own tile of the map a creature looks for a way out."""
LEAD_TICKS = 2
"""The clever keep this far ahead of the flames while they go round."""
Plan = tuple[int, tuple[Point, ...], int]
"""A creature, its path and its outlook."""


class Fleeing(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals, self.rules = world.system(Vitals), world.rules.movement
        self.speeds: dict[int, int] = {}
        """Of each creature with `Flight`; negative for the clever."""
        self.cornered, self._activities = world.holders(Cornered), world.holders(Activity)
        self._unable = (world.holders(Panic).keys(), self.vitals.unconscious.keys(), self.vitals.immune)
        world.watch(Flight, self._enrol)
        world.signals.on(DIED, lambda entity: world.take(entity, Cornered))

    def _enrol(self, entity: int, old: Flight | None, new: Flight | None) -> None:
        if new:
            self.speeds[entity] = (new.speed or self.rules.run) * (-1 if new.mind == "clever" else 1)
        else:
            del self.speeds[entity]

    def _muster(self, crowd: Crowd) -> bool:
        """Give a speed to those who can flee. Returns whether there may be any."""
        rows, speed = self.world.positions.rows, self.speeds.get
        speeds = [speed(entity, 0) for entity in crowd.entity[: crowd.count]]
        sleepers = filter(self.vitals.is_asleep, rows.keys() & self._activities.keys()) if self._activities else ()
        for entities in (sleepers, *[rows.keys() & unable for unable in self._unable if unable]):
            for entity in entities:
                speeds[rows[entity]] = 0
        crowd.fill("speed", speeds)
        return any(speeds)

    def _lead(self) -> tuple[int, int]:
        """The way that fire goes quickest, and how many more cells the wind takes it that way in LEAD_TICKS."""
        field = self.world.ground.field
        stretches = [stretch or ONE for stretch in field.stretch[: field.ways]]
        least = min(stretches)
        return stretches.index(least), min(LEAD_TICKS * ONE // least - LEAD_TICKS, self.rules.alarm_cells - 4)

    def _plan(self, area: BoardWindow, crowd: Crowd) -> list[Plan]:
        """For each creature in a patch that is alarmed."""
        boards, maps = area.boards, self.world.service(FlightMaps)
        alarmed = paint_room(boards, maps, crowd)
        if not alarmed:
            return []
        maps.fill("room", area.picture())
        paint_way_out(boards, crowd)
        maps.fill("way_out", area.picture())
        if alarmed & ANYONE_CLEVER:
            area.find_fuel()
            paint_refuge(boards, maps, crowd, *self._lead())
            maps.fill("refuge", area.picture())
        count = flee(boards, maps, crowd)
        ends = [0, *maps.end[:count]]
        points = tuple(maps.whole_rows("steps").view(POINT)[: ends[-1]].tolist())
        plans = zip(maps.runner[:count].tolist(), ends, ends[1:], maps.outlook[:count].tolist(), strict=False)
        return [(entity, points[start:end], outlook) for entity, start, end, outlook in plans]

    def _plans(self) -> list[Plan]:
        world, crowd = self.world, self.world.positions.crowd()
        if not (world.ground.field.alight and crowd.count and self._muster(crowd)):
            return []
        return [plan for group in boards_round(world, crowd, SEARCH_CELLS) for plan in sorted(self._plan(*group))]

    def process(self) -> None:
        if not self.speeds:
            return
        world, trapped = self.world, set()
        walk = world.system(Movement).walk
        for entity, path, outlook in self._plans():
            walk(entity, path, "flight")
            if outlook != FREE and entity in self.vitals.living:
                trapped.add(entity)
                if entity not in self.cornered:
                    world.put(entity, Cornered())
                    world.emit(Trapped(world.now, entity, outlook == SHELTERED))
        for entity in self.cornered.keys() - trapped if self.cornered else ():
            world.take(entity, Cornered)

    def due(self) -> int:
        positions = self.world.positions
        threatened = self.speeds and positions.near_fire() and not positions.rows.keys().isdisjoint(self.speeds.keys())
        return self.world.tick + 1 if threatened or self.cornered else NOT_DUE

    validates = (Flight, Cornered)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        if Flight in components and Health not in components:
            raise EmberfieldError("a creature with Flight needs Health")
        if Cornered in components and Flight not in components and entity not in self.cornered:
            raise EmberfieldError(f"entity {entity} is cornered but does not flee")

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        if entity in self.cornered and entity not in self.speeds:
            self.world.take(entity, Cornered)
