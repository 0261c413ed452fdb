"""Distances in feet, bearings, clear lines and who is where, on any grid."""

import math

from ...components.condition import Fallen
from ...rules.campfire import Side
from ...rules.compass import ONE, cosine, heading
from ...rules.grid import Point, Window
from .world import World

HEX_ROW = cosine(30)
"""From one row of hexes to the next, in 65,536ths of a cell."""


def _row(world: World) -> int:
    return HEX_ROW if world.grid.hex else ONE


def feet_of(world: World, quadrance: int) -> int:
    """A `Grid.quadrance` as a distance, rounded up."""
    return math.isqrt(quadrance * world.rules.scale.cell_feet**2 - 1) // 2 + 1 if quadrance else 0


def feet_between(world: World, a: Point, b: Point) -> int:
    """From the middle of one cell to the middle of another, rounded up."""
    return feet_of(world, world.grid.quadrance(a, b))


def vector(world: World, a: Point, b: Point) -> tuple[int, int]:
    """From a to b in true proportion, in 65,536ths of a cell."""
    across, down = world.grid.offset(a, b)
    return across * ONE // 2, down * _row(world)


def side_of(way: tuple[int, int], towards: float) -> Side:
    """On which side of a fire something lies that is this `way` from it. Each side is a quarter of the circle."""
    x, y = heading(towards)
    along = way[0] * x + way[1] * y
    across = way[0] * y - way[1] * x
    return "across" if not along or abs(along) < abs(across) else "downwind" if along > 0 else "upwind"


def _nearest(length: int, unit: int) -> int:
    """A tie goes to the nearer cell, in whichever direction."""
    whole = (2 * abs(length) + unit - 1) // (2 * unit)
    return whole if length > 0 else -whole


def spot(world: World, start: Point, feet: int, bearing: float) -> Point:
    """The cell that lies so many feet away on a bearing. It may be off the map."""
    (x, y) = heading(bearing)
    cell_feet = world.rules.scale.cell_feet
    row = start[1] + _nearest(feet * y, cell_feet * _row(world))
    shift = vector(world, start, (start[0], row))[0] * cell_feet
    return start[0] + _nearest(feet * x - shift, cell_feet * ONE), row


def cells_across(world: World, feet: int) -> int:
    """The most columns or rows that a distance can span."""
    return feet * ONE // (world.rules.scale.cell_feet * _row(world)) + world.grid.hex


def window_round(world: World, point: Point, feet: int) -> Window:
    return world.grid.around(*point, cells_across(world, feet))


def clear_line(world: World, a: Point, b: Point) -> bool:
    """Whether nothing solid stands between two cells. What is in those two does not count."""
    grid = world.grid
    solid = world.ground.field.solid
    (x, y) = a
    corners = grid.name == "square8"
    for point in grid.line(a, b):
        if point != b and solid[grid.index(*point)]:
            return False
        beside = grid.index(x, point[1]), grid.index(point[0], y)
        if corners and x != point[0] and y != point[1] and solid[beside[0]] and solid[beside[1]]:
            return False
        x, y = point
    return True


def point_of(world: World, entity: int) -> Point:
    return world.grid.point(world.positions.cells[entity])


def living_in(world: World, window: Window) -> list[int]:
    """The living creatures in a rectangle of the map, in order, but for those who have fallen out of it."""
    living = world.positions.living
    fallen = world.holders(Fallen)
    return [each for each in world.positions.within(window) if each in living and each not in fallen] if living else []
