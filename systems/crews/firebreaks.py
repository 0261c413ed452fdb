"""Clearing ground of its fuel, and pouring water on it."""

from ...rules.grid import Point
from ...rules.region import Region
from ..cells.facts import SPLASH
from ..cells.ground_changes import can_be_cleared, clear_ground, quench
from ..core.world import World
from ..ground.kernel.sense import can_step
from ..weather.weather import Weather


def shovel_out(world: World, cells: list[int]) -> None:
    """Put out alight cells and leave them bare. Earth smothers a liquid, an object, a wall or a bridge."""
    ground = world.ground
    if layered := [cell for cell in cells if ground.is_layered(cell) or not can_be_cleared(ground.fuel_at(cell))]:
        quench(world, Region.of(layered), "smothered")
    clear_ground(world, Region.of(cells))


def pour(world: World, start: int, gallons: int) -> int:
    """Water runs out from a cell, dousing as many as it can cover. What is left damps one more. Returns how many."""
    whole, rest = divmod(gallons, world.rules.crews.gallons_per_cell)
    cells = [start]
    seen = {start}
    for cell in cells:
        if len(cells) > whole or world.ground.field.solid[cell]:
            break
        for way, step in enumerate(world.grid.steps):
            if cell + step not in seen and can_step(world.ground.field, cell, way):
                seen.add(cell + step)
                cells.append(cell + step)
    if whole:
        world.system(Weather).drying.douse(Region.of(cells[:whole]))
    if rest and len(cells) > whole:
        last = cells[whole]
        world.signals.send(SPLASH, last)
        if not world.ground.moisture_at(last):
            world.system(Weather).drying.damp(Region.of([last]))
    return min(whole, len(cells))


def digging_order(world: World, start: Point, region: Region) -> tuple[Point, ...]:
    """From the nearer end of a strip, along it: each cell is followed by the touching one that is nearest that end."""
    grid = world.grid
    points = [world.grid.point(cell) for cell in region.cells()]
    spans = [max(axis) - min(axis) for axis in zip(*points, strict=True)]
    points.sort(key=lambda point: point if spans[0] > spans[1] else point[::-1])
    if points and grid.quadrance(start, points[-1]) < grid.quadrance(start, points[0]):
        points.reverse()
    left = {grid.index(*point): rank for rank, point in enumerate(points)}
    order = []
    for point in points:
        cell = grid.index(*point)
        while cell in left:
            order.append(points[left.pop(cell)])
            cell = min((cell + step for step in grid.steps if cell + step in left), key=left.__getitem__, default=-1)
    return tuple(order)
