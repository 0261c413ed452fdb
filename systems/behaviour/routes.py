"""How crews and sentries walk to their work: round walls and campfires, and never through flames."""

import heapq

from ...components.crews import Route
from ...rules.grid import Point
from ..campfires.campfires import Campfires
from ..core.distances import point_of
from ..core.world import World
from ..ground.kernel.sense import can_step
from .movement import Movement

SEARCH_CELLS = 20_000
"""After looking at this many cells for a way round, a walker makes for the one of them that is nearest its goal."""
PLANNED_STEPS = 64
"""How far it goes before looking again at where it should be going."""


def _can_go(world: World, a: Point, b: Point) -> bool:
    grid = world.grid
    cell, target = grid.index(*a), grid.index(*b)
    return (
        grid.contains(*b)
        and target - cell in grid.steps
        and can_step(world.ground.field, cell, grid.steps.index(target - cell))
        and not world.ground.is_alight(target)
    )


def _is_hearth(campfires: Campfires, cell: int) -> bool:
    return bool(campfires.burning) and not campfires.burning.isdisjoint(campfires.hearths.at(cell))


def _search(world: World, start: Point, goal: Point, any_flame: bool) -> list[Point]:
    """A shortest walk to the goal or, if that is alight or solid, to a cell beside it. With `any_flame`, or to one."""
    grid, field, campfires = world.grid, world.ground.field, world.system(Campfires)
    first, last = grid.index(*start), grid.index(*goal)
    came, cost, frontier = {first: first}, {first: 0}, [(0, 0, first)]
    nearest = (grid.quadrance(start, goal), first)
    for _ in range(SEARCH_CELLS):
        if not frontier:
            return []
        _, away, cell = heapq.heappop(frontier)
        nearest = nearest if cell == first else min(nearest, (away, cell))
        if cell == last:
            break
        arrived = False
        for way, step in enumerate(grid.steps):
            target = cell + step
            shorter = cost[cell] + 1 < cost.get(target, SEARCH_CELLS)
            if not shorter and target != first:  # of the cells that have been reached, only the start can be alight
                continue
            alight, passable = world.ground.is_alight(target), can_step(field, cell, way)
            if alight or not passable:
                wanted = target == last or (any_flame and alight)
                arrived |= wanted and cell != first and bool(passable or field.solid[target])
            elif shorter and (target == last or not _is_hearth(campfires, target)):
                came[target], cost[target], point = cell, cost[cell] + 1, grid.point(target)
                heapq.heappush(frontier, (cost[target] + grid.walk(point, goal), grid.quadrance(point, goal), target))
        if arrived:
            break
    else:
        cell = nearest[1]
    path = []
    while cell != first:
        path.append(grid.point(cell))
        cell = came[cell]
    return path[::-1]


def _plan(world: World, start: Point, goal: Point, any_flame: bool) -> list[Point]:
    line = world.grid.line(start, goal)
    if line and world.ground.is_alight(world.grid.index(*goal)):
        line.pop()
    straight = all(_can_go(world, a, b) for a, b in zip([start, *line], line, strict=False))
    straight &= not any(_is_hearth(world.system(Campfires), world.grid.index(*point)) for point in line[:-1])
    return (line if straight and line else _search(world, start, goal, any_flame))[:PLANNED_STEPS]


def has_arrived(world: World, entity: int, goal: Point) -> bool:
    """Whether a walker is at a goal or, if that is alight or solid, beside it."""
    steps, cell = world.grid.walk(point_of(world, entity), goal), world.grid.index(*goal)
    return steps <= bool(world.ground.is_alight(cell) or world.ground.field.solid[cell])


def head_for(world: World, entity: int, goal: Point, *, any_flame: bool = False) -> bool:
    """Take this tick's steps towards a goal. Returns False if there is no way. Take its `Route` to change its goal."""
    if carry_on(world, entity):
        return True
    here = point_of(world, entity)
    if path := _plan(world, here, goal, any_flame):
        world.put(entity, Route((here, *path)))
    return carry_on(world, entity)


def carry_on(world: World, entity: int) -> bool:
    """Take this tick's steps along a `Route`. Returns False, and forgets it, if there is none that is still open."""
    route, here = world.get(entity, Route), point_of(world, entity)
    points = route.points[route.points.index(here) :] if route and here in route.points else ()
    ahead = points[: world.rules.movement.walk + 1]
    if len(points) < 2 or not all(map(_can_go, [world] * len(ahead), ahead, ahead[1:])):
        world.take(entity, Route)
        return False
    pace, path = world.rules.crews.pace_percent, ahead[1:]
    if world.tick * pace // 100 == (world.tick - 1) * pace // 100:
        return True
    world.system(Movement).walk(entity, path, "work")
    return True
