"""Creatures that a game hands to the engine flee: animals run ahead, the clever go round or find a cleared patch."""

from itertools import compress

import numpy as np

from ...components.base import Component
from ...components.condition import Cornered, InFlames, Panic, TooClose
from ...components.creature import Activity, Breathless, DamageResistance, Flight, Flying, Health, Resistance
from ...components.fire import Lamp
from ...components.harm import Trapped
from ...rules.compass import ONE
from ...rules.errors import EmberfieldError
from ...rules.grid import POINT, Point, Window
from ..cells.board_window import BoardWindow, boards_round
from ..cells.boards import spare
from ..cells.danger import lay_boards, passing_and_stated, threats
from ..cells.doors import Doors
from ..cells.facts import BAD_AIR, LIGHTS_GAS, MAY_STRIKE, Level, Threat, Walker
from ..cells.flames import Flames
from ..cells.large_bodies import Footprint
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.crowd import Crowd
from ..harm.vitals import DIED, Vitals
from .flight_maps import (
    ANYONE_CLEVER,
    WORK,
    FlightMaps,
    paint_last_resorts,
    paint_refuge,
    paint_room,
    paint_steps,
    paint_way_out,
)
from .flight_paths import FREE, SHELTERED, flee
from .movement import Movement

SEARCH_CELLS = 32
"""How far beyond its own tile of the map a creature looks for a way out."""
USUAL = Walker()
LEAD_TICKS = 2
"""The clever keep this far ahead of the flames while they go round."""
Plan = tuple[int, tuple[Point, ...], int]
"""A creature, its path and its outlook."""


class Fleeing(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals = world.system(Vitals)
        self.rules = world.rules.movement
        self.speeds: dict[int, int] = {}
        """Of each creature with `Flight`; negative for the clever."""
        self.cornered = world.holders(Cornered)
        self._activities = world.holders(Activity)
        self._unable = (world.holders(Panic).keys(), self.vitals.unconscious.keys(), self.vitals.fallen.keys())
        self._unusual = (
            world.holders(Resistance).keys(),
            world.holders(DamageResistance).keys(),
            world.holders(Flying).keys(),
            world.holders(Breathless).keys(),
            world.positions.bodies.keys(),
        )
        self._hurting = (world.holders(InFlames).keys(), world.holders(TooClose).keys())
        self.flames = world.system(Flames)
        self.doors = world.system(Doors)
        world.watch(Flight, self._enrol)
        world.signals.on(DIED, lambda entity: world.take(entity, Cornered))

    def _enrol(self, entity: int, old: Flight | None, new: Flight | None) -> None:
        if new:
            self.speeds[entity] = (new.speed or self.rules.run) * (-1 if new.mind == "clever" else 1)
        else:
            del self.speeds[entity]

    def _muster(self) -> dict[Walker, list[int]]:
        """By kind of creature: the speed of each in the crowd that is of that kind and can flee, or else 0."""
        positions = self.world.positions
        speed = self.speeds.get
        crowd = positions.crowd()
        rows = positions.rows
        speeds = [speed(entity, 0) for entity in crowd.entity[: crowd.count]]
        sleepers = filter(self.vitals.is_asleep, rows.keys() & self._activities.keys()) if self._activities else ()
        for entities in (sleepers, *[rows.keys() & unable for unable in self._unable if unable]):
            for entity in entities:
                speeds[rows[entity]] = 0
        unusual = {entity for entities in self._unusual if entities for entity in rows.keys() & entities}
        if self.doors.shut:
            unusual.update(entity for entity, row in rows.items() if speeds[row] < 0)
        if self.world.signals.of(LIGHTS_GAS):
            unusual.update(rows.keys() & self.world.holders(Lamp).keys())
        kinds = {USUAL: speeds}
        for entity in [each for each in unusual if speeds[rows[each]]]:
            row = rows[entity]
            walker = self.vitals.walker(entity, opens_doors=speeds[row] < 0 and bool(self.doors.shut))
            if walker != USUAL:
                if walker not in kinds:
                    kinds[walker] = [0] * len(speeds)
                kinds[walker][row], speeds[row] = speeds[row], 0
        return {walker: each for walker, each in kinds.items() if any(each)}

    def _lead(self) -> tuple[int, int]:
        """The way that fire goes quickest, and how many more cells the wind takes it that way in LEAD_TICKS."""
        field = self.world.ground.field
        stretches = [stretch or ONE for stretch in field.stretch[: field.ways]]
        least = min(stretches)
        return stretches.index(least), min(LEAD_TICKS * ONE // least - LEAD_TICKS, self.rules.alarm_cells - 4)

    def _plan(self, area: BoardWindow, crowd: Crowd, walker: Walker, stated: list[Threat]) -> list[Plan]:
        """For each creature of one kind in an area that is alarmed."""
        boards = area.boards
        maps = self.world.service(FlightMaps)
        stated = [each for each in stated if each.kind not in walker.immune]
        lay_boards(self.world, area, walker, stated)
        if walker.body:
            Footprint(area, walker.body).fit_boards(compress(crowd.cell[: crowd.count], crowd.speed))
        alarmed = paint_room(boards, maps, crowd)
        if not alarmed:
            return []
        maps.fill("room", area.picture())
        cornered = not paint_way_out(boards, maps, crowd)
        if cornered or alarmed & ANYONE_CLEVER:
            area.find_fuel()
        if cornered:
            paint_last_resorts(boards, maps, crowd)
        maps.fill("way_out", area.picture())
        if cornered and any(each.sources for each in stated):
            self._add_room_from_sources(area, maps, walker, stated)
        if alarmed & ANYONE_CLEVER:
            paint_refuge(boards, maps, crowd, *self._lead())
            maps.fill("refuge", area.picture())
        count = flee(boards, maps, crowd)
        ends = [0, *maps.end[:count]]
        points = tuple(maps.whole_rows("steps").view(POINT)[: ends[-1]].tolist())
        plans = zip(maps.runner[:count].tolist(), ends, ends[1:], maps.outlook[:count].tolist(), strict=False)
        return [(entity, points[start:end], outlook) for entity, start, end, outlook in plans]

    def _add_room_from_sources(self, area: BoardWindow, maps: FlightMaps, walker: Walker, stated: list[Threat]) -> None:
        """Where nothing else is worse, it is better to be far from a keg or a bolt whose reach cannot be left."""
        room = maps.arrays["room"][: area.grid.size]
        calm = room == room.max()
        others = passing_and_stated(self.world, area, [each for each in stated if not each.sources], walker)
        if others is not None and calm.any():
            worse = others > max(others[calm].min(), Level.NEAR)
            calm &= ~(area.flat(Footprint(area, walker.body).any_part(area.grid.rows(worse))) if walker.body else worse)
        area.mark(spare(area.boards, WORK), area.among([cell for each in stated for cell in each.sources]))
        paint_steps(area.boards)
        room += np.minimum(area.picture(), 255 - room) * calm

    def _hurt_by_steady_flames(self) -> list[int]:
        """Those who are too close to a campfire or to lava, or in one."""
        flames = self.flames
        cells = self.world.positions.cells
        if not (flames.standing or flames.lava):
            return []
        hurting = {entity for entities in self._hurting for entity in entities}
        hurting.update(entity for entity in flames.near if flames.is_by_lava(cells[entity]))
        return [entity for entity in hurting if entity in self.speeds and entity not in self.vitals.immune]

    def _alarms(self) -> tuple[list[Threat], list[int]]:
        """The stated dangers, and those with `Flight` whom they alarm."""
        world = self.world
        cells = self.world.positions.cells
        stated = threats(world)
        if hurt := self._hurt_by_steady_flames():
            stated.append(Threat({cells[entity] for entity in hurt}, Level.NEAR, "fire"))
        alarms = [each.cells for each in stated if not each.steady]
        fleeing = self.speeds.keys() & self.vitals.living if alarms else ()
        filled = world.positions.filled
        return stated, [each for each in fleeing if any(cell in alarm for cell in filled(each) for alarm in alarms)]

    def _plans(self) -> list[Plan]:
        world = self.world
        stated, alarmed = self._alarms()
        if not (world.ground.field.alight or alarmed or world.signals.of(BAD_AIR)):
            return []
        crowd = world.positions.crowd()
        for entity in alarmed:
            world.positions.watch(entity)
        plans = []
        for walker, speeds in self._muster().items() if crowd.count else ():
            crowd.fill("speed", speeds)
            for area, group in boards_round(world, crowd, SEARCH_CELLS, runners_only=True):
                plans += self._plan(area, group, walker, stated)
        return sorted(plans)

    def process(self) -> None:
        if not self.speeds:
            return
        world = self.world
        trapped = set()
        walk = world.system(Movement).walk
        for entity, path, outlook in self._plans():
            if path:
                walk(entity, path, "flight")
            if outlook != FREE and entity in self.vitals.living:
                trapped.add(entity)
                if entity not in self.cornered:
                    world.put(entity, Cornered())
                    sheltered = outlook == SHELTERED and not self._may_be_struck(entity, path)
                    world.emit(Trapped(world.now, entity, sheltered))
        for entity in self.cornered.keys() - trapped if self.cornered else ():
            world.take(entity, Cornered)

    def _may_be_struck(self, entity: int, path: tuple[Point, ...]) -> bool:
        """Where it will stand: by a keg that the fire has yet to reach, say."""
        world = self.world
        x, y = path[-1] if path else world.grid.point(world.positions.cells[entity])
        return any(world.grid.index(x, y) in cells for cells in world.signals.send(MAY_STRIKE, Window(x, y, 1, 1)))

    def _minds_the_air(self, entity: int) -> bool:
        world = self.world
        walker = self.vitals.walker(entity)
        parts = [Window(*world.grid.point(cell), 1, 1) for cell in world.positions.filled(entity)]
        answers = [answer for part in parts for answer in world.signals.send(BAD_AIR, part, walker)]
        return self.vitals.is_awake(entity) and any(levels is not None for levels in answers)

    def due(self) -> int:
        if self.cornered:
            return self.world.tick + 1
        if not self.speeds:
            return NOT_DUE
        world = self.world
        alight = world.ground.field.alight
        stirring = alight or world.signals.of(BAD_AIR)
        near = stirring and world.positions.crowd().count and not self.speeds.keys().isdisjoint(world.positions.rows)
        if near and not alight:  # a gas may be at rest for ever, and alarms only those who are in it
            near = any(map(self._minds_the_air, self.speeds.keys() & world.positions.rows))
        return world.tick + 1 if near or any(map(self.vitals.is_awake, self._alarms()[1])) else NOT_DUE

    validates = (Flight, Cornered)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        if Flight in components and Health not in components:
            raise EmberfieldError("a creature with Flight needs Health")
        if Cornered in components and Flight not in components and entity not in self.cornered:
            raise EmberfieldError(f"entity {entity} is cornered but does not flee")

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        if entity in self.cornered and entity not in self.speeds:
            self.world.take(entity, Cornered)
