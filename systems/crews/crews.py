"""A crew walks to a fire and puts out the nearest flames, or holds a post, or digs a firebreak."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ...components.base import Component
from ...components.camp import Campfire, Sentry, TinyFlame, WorkDone, WorkStarted
from ...components.condition import Fallen
from ...components.creature import Health
from ...components.crews import Blocked, CellsCleared, CellsPutOut, Crew, Digging, Fighting, Firebreak, Route
from ...components.fire import Flammable
from ...components.place import Door, Position
from ...rules.errors import EmberfieldError
from ...rules.grid import Point
from ...rules.region import Region
from ..behaviour.routes import carry_on, danger_to, escapes_peril, has_arrived, head_for, in_peril, retreat
from ..behaviour.work import refuse
from ..cells.danger import is_calm
from ..cells.facts import THREATS, Level
from ..cells.ground_changes import GROUND_CHANGED, Change, can_be_cleared, clear_ground
from ..cells.warmth import flames_near
from ..core.distances import clear_line, point_of
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.kernel.sense import class_at
from ..ground.moments import TICK
from ..harm.fitness import stands_in_flames, unfit
from ..weather.weather import Weather
from .firebreaks import shovel_out

EDGE_STEPS = 2
"""A crew that is not holding a post begins work this near the flames, and follows them as they retreat."""


def effort_for(world: World, cell: int) -> int:
    """What an alight cell takes to put out: BT * BT / ST, in 65,536ths. A crew gives factor * N * N each tick."""
    field = world.ground.field
    rates = world.ground.rates
    fuel = world.ground.surface_at(cell)
    column = rates.columns[class_at(field, cell)]
    spreading = rates.moments(fuel, fuel.spreading(column), world.ground.moisture_at(cell))
    return max((fuel.burning(column) * TICK) ** 2 // max(spreading, 1), 1)


class Crews(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.rules = world.rules.crews
        self.field = world.ground.field
        self.crews = world.holders(Crew)
        self._fighting = world.holders(Fighting)
        self._digging = world.holders(Digging)
        self._blocked = world.holders(Blocked)
        world.signals.on(GROUND_CHANGED, self._ground_changed)

    def _in_reach(self, here: Point, crew: Crew, point: Point) -> bool:
        grid = self.world.grid
        reach = self.rules.reach(crew.people)
        return bool(grid.quadrance(here, point) <= (2 * reach) ** 2 or grid.walk(here, point) <= min(reach, EDGE_STEPS))

    def _flames(self, here: Point, crew: Crew) -> Iterator[Point]:
        world = self.world
        reach = self.rules.reach(crew.people)
        for flame in flames_near(world, here, reach + world.grid.hex * (reach // 6 + 1)) if self.field.alight else ():
            if not self._in_reach(here, crew, flame):
                return
            if clear_line(world, here, flame):
                yield flame

    def _fight(self, entity: int, crew: Crew) -> bool:
        """Do a tick's work on the flames in reach, once at their edge or barred from it. False if it should walk."""
        world = self.world
        tool = self.rules.tools[crew.tool]
        before = self.world.get(entity, Fighting)
        effort = (before.effort if before else 0) + tool.factor * crew.people**2 * TICK
        out = []
        here = point_of(world, entity)
        flames = self._flames(here, crew)
        nearest = next(flames, None)
        far = crew.post is None and nearest and world.grid.walk(here, nearest) > EDGE_STEPS
        if nearest is None or (far and not before and entity not in self._blocked):
            return False
        for flame in chain([nearest], flames):
            needed = effort_for(world, world.grid.index(*flame))
            if needed > effort:
                break
            effort -= needed
            out.append(flame)
        else:
            effort = 0  # work cannot be saved up for flames that are not there yet
        if not before:
            world.emit(WorkStarted(world.now, entity, "fight"))
        world.put(entity, Fighting(effort))
        if not far:
            world.take(entity, Route, Blocked)
        if out:
            cells = [world.grid.index(*flame) for flame in out]
            world.emit(CellsPutOut(world.now, entity, tuple(out)))
            if tool.digs:
                shovel_out(world, cells)
            else:
                world.system(Weather).drying.douse(Region.of(cells))
        return not far

    def _nearest_flame(self, here: Point) -> Point:
        grid = self.world.grid
        cells = self.world.ground.alight_cells().astype(np.int64)
        return grid.point(int(cells[np.argmin(grid.quadrance(here, grid.point(cells)))]))

    def _walk(self, entity: int, job: str, goal: Point | None) -> bool:
        """Go towards a goal; with None, the nearest flames. Returns False if there is no way."""
        world = self.world
        blocked = self.world.get(entity, Blocked)
        if blocked and world.tick < self._next_look(blocked):
            return False
        if carry_on(world, entity) or head_for(
            world, entity, goal or self._nearest_flame(point_of(world, entity)), any_flame=not goal
        ):
            world.take(entity, Blocked)
            return True
        if not blocked:
            refuse(world, entity, job, "no way there")
        may_open = not is_calm(world) or world.signals.of(THREATS)
        world.put(entity, Blocked(world.tick + self.rules.look_again_ticks if may_open else None))
        return False

    def _next_look(self, blocked: Blocked) -> int:
        return blocked.until or (0 if self.field.alight else NOT_DUE)

    def _look_again(self) -> None:
        """A way may have opened for the crews that were waiting for one."""
        world = self.world
        for entity in sorted(self._blocked):
            if world.need(entity, Blocked).until is None:
                world.put(entity, Blocked(world.tick + self.rules.look_again_ticks))

    def _ground_changed(self, region: Region, what: Change) -> None:
        if what == Change.FUEL:
            self._look_again()

    def _dig(self, entity: int, crew: Crew, digging: Digging) -> None:
        world = self.world
        ground = self.world.ground
        here = point_of(self.world, entity)
        cells = world.need(entity, Firebreak).cells
        done = digging.done
        lost = digging.lost
        effort = digging.effort + crew.people
        stuck = False
        cleared: list[Point] = []
        walked = False
        while done < len(cells):
            cell = world.grid.index(*cells[done])
            clears = can_be_cleared(ground.fuel_at(cell))
            if ground.is_alight(cell) or not (clears and ground.has_fuel(cell)):
                lost += ground.is_alight(cell) or clears
            elif world.grid.walk(here, cells[done]) > 1 or not clear_line(world, here, cells[done]):
                if walked:
                    effort = min(effort, crew.people) if cleared else digging.effort
                    break
                walked = True
                stuck = not self._walk(entity, "dig", cells[done])
                here = point_of(world, entity)
                if stuck or self.hindrance(entity):
                    break
                continue
            else:
                fuel = ground.rates.names[ground.fuel_id(cell)]
                needed = self.rules.digging_ticks.get(fuel, self.rules.other_digging_ticks)
                world.take(entity, Route)
                if needed > effort:
                    break
                effort -= needed
                cleared.append(cells[done])
            done += 1
        world.put(entity, Digging(done, lost, effort))
        if cleared:
            world.emit(CellsCleared(world.now, entity, tuple(cleared)))
            clear_ground(world, Region.of([world.grid.index(*point) for point in cleared]))
        if stuck or done == len(cells):
            world.take(entity, Digging, Firebreak, Route, Blocked)
            if lost and not stuck:
                refuse(world, entity, "dig", "overrun")
            elif not stuck:
                world.emit(WorkDone(world.now, entity, "dig"))

    def stop_digging(self, entity: int, reason: str) -> bool:
        if entity not in self._digging:
            return False
        self.world.take(entity, Digging, Firebreak, Route, Blocked)
        refuse(self.world, entity, "dig", reason)
        return True

    def hindrance(self, entity: int) -> str | None:
        """Why a crew can do nothing."""
        if self.world.get(entity, Health):
            return unfit(self.world, entity)
        return "gone" if self.world.get(entity, Fallen) else None

    def _off_post(self, entity: int, crew: Crew) -> bool:
        return crew.post is not None and not has_arrived(self.world, entity, crew.post)

    def _too_dangerous(self, crew: Crew) -> Level:
        """A crew with too short a reach must stand beside the flames."""
        return Level.HARMFUL if self.rules.reach(crew.people) >= EDGE_STEPS else Level.AFLAME

    def _post_is_safe(self, entity: int, crew: Crew) -> bool:
        """Or else it is too far off to matter yet."""
        post = crew.post or (0, 0)
        far = self.world.grid.walk(point_of(self.world, entity), post) > EDGE_STEPS
        return far or danger_to(self.world, entity, post) < self._too_dangerous(crew)

    def _must_run(self, entity: int) -> bool:
        positions = self.world.positions
        return entity in positions.living and in_peril(self.world, entity, positions.cells[entity])

    def _backs_off(self, entity: int, crew: Crew) -> bool:
        """Get out of danger first. Returns whether that leaves it unable to work in this tick."""
        world = self.world
        if entity in world.positions.living and escapes_peril(world, entity):
            return True
        if not (self.field.alight or entity in self._digging or entity in self._fighting):
            return False
        level = danger_to(world, entity, point_of(world, entity))
        limit = self._too_dangerous(crew)
        if level >= limit and not retreat(world, entity, limit):
            retreat(world, entity, Level.AFLAME)
        return bool(self.hindrance(entity)) or stands_in_flames(world, entity)

    def _act(self, entity: int) -> None:
        world = self.world
        crew = self.world.need(entity, Crew)
        if reason := self.hindrance(entity):
            self.stop_digging(entity, reason)
            if entity in self._fighting:
                refuse(world, entity, "fight", reason)
            world.take(entity, Fighting, Route)
        elif self._backs_off(entity, crew):
            pass
        elif entity in self._digging:
            self._dig(entity, crew, world.need(entity, Digging))
        elif (
            self._off_post(entity, crew) and self._post_is_safe(entity, crew) and self._walk(entity, "fight", crew.post)
        ):
            pass
        elif not self._fight(entity, crew) and self.field.alight and crew.post is None:
            self._walk(entity, "fight", None)

    def process(self) -> None:
        if not self.crews:
            return
        world = self.world
        for entity in sorted(self.crews):
            self._act(entity)
        for entity in sorted(self._fighting) if not self.field.alight else ():
            world.take(entity, Fighting)
            world.emit(WorkDone(world.now, entity, "fight"))

    def due(self) -> int:
        if not self.crews:
            return NOT_DUE
        world = self.world
        due = NOT_DUE
        if self.field.alight or self._fighting or self._digging:
            return world.tick + 1
        for entity in self.crews:
            if self._must_run(entity) and not self.hindrance(entity):
                return world.tick + 1
            if self._off_post(entity, world.need(entity, Crew)) and not self.hindrance(entity):
                blocked = world.get(entity, Blocked)
                due = min(due, self._next_look(blocked) if blocked else world.tick + 1)
        return due

    validates = (Crew, Fighting, Digging)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        crew = components.get(Crew)
        if not isinstance(crew, Crew):
            if entity not in self.crews and (Fighting in components or Digging in components):
                raise EmberfieldError(f"entity {entity} is at a crew's work, and is no crew")
            return
        if Position not in components:
            raise EmberfieldError("a Crew needs a Position")
        if not components.keys().isdisjoint((Campfire, TinyFlame, Flammable, Sentry)):
            raise EmberfieldError("a Crew cannot also be a Sentry, a fire or Flammable")
        if crew.post:
            self.world.grid.cell(*crew.post)
        firebreak = components.get(Firebreak)
        digging = components.get(Digging)
        if (firebreak or digging) and entity not in self.crews:
            if not (isinstance(firebreak, Firebreak) and isinstance(digging, Digging)) or digging.done > len(
                firebreak.cells
            ):
                raise EmberfieldError(f"crew {entity} is digging an impossible firebreak")
            for point in firebreak.cells:
                self.world.grid.cell(*point)

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        if self._blocked and (Door in before or Crew in before):
            self._look_again()
        if Crew in before and (crew := self.world.get(entity, Crew)) != before[Crew]:
            if not crew or not self.rules.tools[crew.tool].digs:
                self.stop_digging(entity, "no shovels" if crew else "gone")
            self.world.take(entity, Route, Blocked, *(() if crew else (Fighting,)))
