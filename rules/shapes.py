"""The cells of a disc, a ray and a cone. Each stops at walls, shut doors and the map's edge."""

from typing import Any

from numpy.typing import NDArray

from .compass import ONE, cosine, heading
from .footprint import in_sight
from .grid import Grid, Point


class Shape(list[Point]):
    """Its cells. It is `against` whatever stopped it point-blank or corner to corner, where none need be beside."""

    against: tuple[Point, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def with_what_it_struck(where: Any) -> Any:
    return [*where, *where.against] if isinstance(where, Shape) else where


def _open_in_sight(grid: Grid, solid: NDArray[Any], centre: Point, radius: float) -> tuple[Any, Any]:
    cell = grid.cell(*centre)
    cells = in_sight(grid, solid, cell, int(4 * radius * radius)).cells
    return grid.point(cells[solid[cells] == 0] if not solid[cell] else cells[:0])


def disc(grid: Grid, solid: NDArray[Any], centre: Point, radius: float) -> list[Point]:
    xs, ys = _open_in_sight(grid, solid, centre, radius)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def ray(grid: Grid, solid: NDArray[Any], start: Point, end: Point) -> list[Point]:
    grid.cell(*start)
    points = Shape()
    x, y = start
    for point in grid.line(start, end, on_map=grid.contains(*end)):
        if not grid.contains(*point):
            break
        diagonal = grid.name == "square8" and x != point[0] and y != point[1]
        if diagonal and solid[grid.index(x, point[1])] and solid[grid.index(point[0], y)]:
            break
        if solid[grid.index(*point)]:
            points.against = (point,) if diagonal or not points else ()
            break
        points.append(point)
        x, y = point
    return points


def cone(
    grid: Grid, solid: NDArray[Any], apex: Point, towards: float | Point, length: float, degrees: float
) -> list[Point]:
    """`towards` is a compass bearing, or a point to aim at."""
    row = cosine(30) if grid.hex else ONE
    if isinstance(towards, tuple):
        across, down = grid.offset(apex, towards)
        aim = across * ONE // 2, down * row
    else:
        aim = heading(towards)
    least = cosine(-(-degrees // 2)) - 3  # more than rounding takes, so that a cell exactly on the edge is inside

    def is_inside(point: Point) -> bool:
        across, down = grid.offset(apex, point)
        x, y = across * ONE // 2, down * row
        along = (x * aim[0] + y * aim[1]) * ONE
        lengths = (x * x + y * y) * (aim[0] ** 2 + aim[1] ** 2)
        return bool(point != apex and along * abs(along) >= least * abs(least) * lengths)

    points = Shape(filter(is_inside, disc(grid, solid, apex, length)))
    tip = grid.index(*apex)
    beside = [tip + step for step in grid.edge_steps if length >= 1]
    walls = [grid.point(cell) for cell in beside if solid[cell] and not solid[tip]]
    points.against = tuple([point for point in walls if grid.contains(*point) and is_inside(point)])
    return points
