"""One who cannot get out of the reach of a keg or a bolt gets as far from it as there is room to."""

from ...rules.grid import Point
from ..cells.danger import DangerMap, threats
from ..cells.facts import Level
from ..cells.large_bodies import fits
from ..core.world import World
from ..ground.kernel.sense import can_step
from ..harm.vitals import Vitals

SEARCH_CELLS = 400


def away_from_sources(world: World, entity: int, speed: int) -> tuple[Point, ...] | None:
    """This tick's steps; None if nothing with a source threatens it."""
    grid = world.grid
    start = world.positions.cells[entity]
    walker = world.system(Vitals).walker(entity)
    stated = threats(world, walker)
    sources = [grid.point(each.source) for each in stated if each.source and start in each.cells]
    if not sources:
        return None
    danger = DangerMap(world, walker, stated)
    came = {start: start}
    cells = [start]
    for cell in cells:
        for way, step in enumerate(grid.steps if len(cells) < SEARCH_CELLS else ()):
            if cell + step not in came and can_step(world.ground.field, cell, way):
                point = grid.point(cell + step)
                if danger.at(*point) < Level.AFLAME and fits(world, walker.body, point):
                    came[cell + step] = cell
                    cells.append(cell + step)
    cell = max(cells, key=lambda each: min(grid.quadrance(source, grid.point(each)) for source in sources))
    path = []
    while cell != start:
        path.append(grid.point(cell))
        cell = came[cell]
    return tuple(path[::-1][:speed])
