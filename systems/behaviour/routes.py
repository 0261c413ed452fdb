"""How crews and sentries walk to their work: round walls and danger, and never through flames."""

import heapq
from itertools import pairwise, takewhile

from ...components.camp import Errand
from ...components.crews import Route
from ...rules.gases import SMOKE
from ...rules.grid import Point
from ..cells.danger import DangerMap, is_calm, is_perilous, threats_and_sparks
from ..cells.doors import Doors
from ..cells.facts import Level, Threat, Walker
from ..cells.flames import Flames
from ..cells.large_bodies import fits
from ..core.distances import point_of
from ..core.world import World
from ..ground.kernel.sense import can_step
from ..harm.vitals import Vitals
from .movement import Movement

SEARCH_CELLS = 20_000
"""After looking at this many cells for a way round, a walker makes for the one of them that is nearest its goal."""
PLANNED_STEPS = 64
"""How far it goes before looking again at where it should be going."""
RETREAT_CELLS = 2_000


def _walker(world: World, entity: int) -> Walker:
    """Only a fire or a spark is reason to open a door. Smoke is nothing to a crew that cannot be hurt."""
    urgent = world.ground.field.alight or entity in world.holders(Errand)
    walker = world.system(Vitals).walker(entity, opens_doors=bool(urgent and world.system(Doors).shut))
    return walker if entity in world.positions.living else walker._replace(immune=walker.immune | {SMOKE})


class Dangers:
    """The maps of danger that walkers share, until the fire or the ground changes."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._when = -1, -1, -1
        self._maps: dict[Walker, DangerMap] = {}
        self._older: dict[Walker, DangerMap] = {}
        """Those of an earlier tick, which still hold if hazards state the same."""

    def of(self, entity: int) -> DangerMap:
        world = self.world
        if self._when != (now := (world.tick, world.ground.field.rewritten, world.ground.rebuilt)):
            self._older = self._maps if now[1:] == self._when[1:] and is_calm(world) else {}
            self._when = now
            self._maps = {}
        walker = _walker(world, entity)
        if walker not in self._maps:
            stated = [Threat(list(each.cells), each.level, "") for each in threats_and_sparks(world, walker)]
            danger = self._older.get(walker)
            if not (danger and danger.calm and danger.stated == stated):
                danger = DangerMap(world, walker, stated)
            self._maps[walker] = danger
        return self._maps[walker]


def danger_to(world: World, entity: int, point: Point) -> int:
    return world.service(Dangers).of(entity).at(*point)


def in_peril(world: World, entity: int, cell: int) -> bool:
    """Whether it would be in the reach of a lit fuse, in poison, in choking smoke or the like."""
    return is_perilous(world, _walker(world, entity), cell)


def escapes_peril(world: World, entity: int) -> bool:
    """If it is in peril, run for a cell that is harmless or else for a better one. Returns whether it does."""
    if not in_peril(world, entity, world.positions.cells[entity]):
        return False
    imminent = danger_to(world, entity, point_of(world, entity)) >= Level.IMMINENT
    return retreat(world, entity, Level.HARMFUL) or (imminent and retreat(world, entity, Level.IMMINENT))


def _opens(world: World, danger: DangerMap, cell: int) -> bool:
    return danger.walker.opens_doors and world.system(Doors).can_open(cell)


def _can_step(world: World, danger: DangerMap, cell: int, way: int) -> bool:
    """`can_step`, or straight through a door."""
    if (body := danger.walker.body) and not fits(world, body, world.grid.point(cell + world.grid.steps[way])):
        return False
    if can_step(world.ground.field, cell, way):
        return True
    return not world.grid.sides[way] and _opens(world, danger, cell + world.grid.steps[way])


def _is_closed(world: World, danger: DangerMap, cell: int) -> bool:
    """Whether no walker stands in a cell, even to do its work."""
    shut = world.ground.field.solid[cell] and not _opens(world, danger, cell)
    return bool(shut or world.ground.fuel_at(cell).bars(danger.walker.flying)) or (
        danger.at(*world.grid.point(cell)) == Level.AFLAME and world.system(Flames).at(cell) is not None
    )


def _can_go(world: World, danger: DangerMap, a: Point, b: Point) -> bool:
    grid = world.grid
    cell = grid.index(*a)
    target = grid.index(*b)
    return (
        grid.contains(*b)
        and target - cell in grid.steps
        and _can_step(world, danger, cell, grid.steps.index(target - cell))
        and not _is_closed(world, danger, target)
    )


def _path_to(world: World, came: dict[int, int], cell: int) -> list[Point]:
    path = []
    while came[cell] != cell:
        path.append(world.grid.point(cell))
        cell = came[cell]
    return path[::-1]


def _search(world: World, danger: DangerMap, start: Point, goal: Point, any_flame: bool) -> list[Point]:
    """The cheapest walk to the goal or, if that is closed, to a cell beside it. With `any_flame`, or beside one."""
    grid = world.grid
    field = world.ground.field
    costs = (1, 1, *(1 + each for each in world.rules.display.danger_costs[1:]))
    first, last = grid.index(*start), grid.index(*goal)
    came = {first: first}
    cost = {first: 0}
    frontier = [(0, 0, first)]
    nearest = (grid.quadrance(start, goal), first)
    for _ in range(SEARCH_CELLS):
        if not frontier:
            return []
        _, away, cell = heapq.heappop(frontier)
        nearest = nearest if cell == first else min(nearest, (away, cell))
        if cell == last:
            return _path_to(world, came, cell)
        for way, step in enumerate(grid.steps):
            target = cell + step
            if cost.get(target, cost[cell] + 2) <= cost[cell] + 1 and target != first:
                continue
            point = grid.point(target)
            passable = _can_step(world, danger, cell, way)
            level = danger.at(*point) if passable else Level.AFLAME
            if level == Level.AFLAME and (not passable or target != last or _is_closed(world, danger, target)):
                wanted = target == last or (any_flame and world.ground.is_alight(target))
                if wanted and cell != first and (passable or field.solid[target]):
                    return _path_to(world, came, cell)
                continue
            steps = grid.walk(point, goal)
            dearer = cost[cell] + (costs[level] if steps > 1 else 1)
            if target not in cost or dearer < cost[target]:
                came[target] = cell
                cost[target] = dearer
                heapq.heappush(frontier, (dearer + steps, grid.quadrance(point, goal), target))
    return _path_to(world, came, nearest[1])


def _plan(world: World, danger: DangerMap, start: Point, goal: Point, any_flame: bool) -> list[Point]:
    line = world.grid.line(start, goal)
    if line and _is_closed(world, danger, world.grid.index(*goal)):
        line.pop()
    straight = all(_can_go(world, danger, a, b) for a, b in zip([start, *line], line, strict=False))
    straight = straight and all(danger.at(*point) < Level.HARMFUL for point in line[:-1])
    return (line if straight and line else _search(world, danger, start, goal, any_flame))[:PLANNED_STEPS]


def has_arrived(world: World, entity: int, goal: Point) -> bool:
    """Whether a walker is at a goal or, if nobody can stand there, beside it."""
    steps = world.grid.walk(point_of(world, entity), goal)
    cell = world.grid.index(*goal)
    return steps <= bool(
        world.system(Flames).at(cell) or world.ground.field.solid[cell] or world.ground.fuel_at(cell).bars(False)
    )


def head_for(world: World, entity: int, goal: Point, *, any_flame: bool = False) -> bool:
    """Take this tick's steps towards a goal. Returns False if there is no way. Take its `Route` to change its goal."""
    if carry_on(world, entity):
        return True
    here = point_of(world, entity)
    if path := _plan(world, world.service(Dangers).of(entity), here, goal, any_flame):
        world.put(entity, Route((here, *path)))
    return carry_on(world, entity, checked=True)


def _step(world: World, entity: int, path: tuple[Point, ...]) -> None:
    pace = world.rules.crews.pace_percent
    if world.tick * pace // 100 != (world.tick - 1) * pace // 100:
        world.system(Movement).walk(entity, path, "work")


def carry_on(world: World, entity: int, checked: bool = False) -> bool:
    """Take this tick's steps along a `Route`. Returns False, and forgets it, if there is none that is still safe."""
    route = world.get(entity, Route)
    here = point_of(world, entity)
    points = route.points[route.points.index(here) :] if route and here in route.points else ()
    ahead = points[: world.rules.movement.walk + 1]
    if len(ahead) > 1 and not checked:
        danger = world.service(Dangers).of(entity)
        safe = all(_can_go(world, danger, a, b) and danger.at(*b) < Level.HARMFUL for a, b in pairwise(ahead))
        ahead = ahead if safe else ()
    elif checked and not in_peril(world, entity, world.positions.cells[entity]):  # danger is only a cost to the search
        ahead = ahead[:1] + tuple(takewhile(lambda to: not in_peril(world, entity, world.grid.index(*to)), ahead[1:]))
    if len(ahead) < 2:
        world.take(entity, Route)
        return False
    _step(world, entity, ahead[1:])
    return True


def retreat(world: World, entity: int, below: Level) -> bool:
    """Run for the nearest cell below a level of danger, by the safest way. Returns whether there is one."""
    grid = world.grid
    danger = world.service(Dangers).of(entity)
    costs = (0, *world.rules.display.danger_costs)
    first = world.positions.cells[entity]
    came = {first: first}
    frontier = [(0, first)]
    while frontier and len(came) < RETREAT_CELLS:
        cost, cell = heapq.heappop(frontier)
        if danger.at(*grid.point(cell)) < below:
            world.take(entity, Route)
            world.system(Movement).walk(entity, tuple(_path_to(world, came, cell)[: world.rules.movement.run]), "work")
            return True
        for way, step in enumerate(grid.steps):
            target = cell + step
            if target not in came and _can_step(world, danger, cell, way):
                level = danger.at(*grid.point(target))
                barred = world.ground.fuel_at(target).bars(danger.walker.flying) or world.ground.is_lava(target)
                if not barred and (level < Level.AFLAME or danger.at(*grid.point(cell)) == Level.AFLAME):
                    came[target] = cell
                    heapq.heappush(frontier, (cost + 1 + costs[level], target))
    return False
