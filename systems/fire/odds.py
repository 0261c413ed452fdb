"""What lies beyond a strip of ground, as seen from a fire."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import Point
from ..core.world import World


def _rim(world: World, strip: set[Point]) -> list[set[Point]]:
    """The cells round a strip, in pieces that do not touch: two, if it cuts the map or encloses a part of it."""
    grid = world.grid
    pieces = []
    around = {(x + dx, y + dy) for x, y in strip for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    left = {point for point in around - strip if grid.contains(*point)}
    steps = grid.edge_steps
    while left:
        piece = [left.pop()]
        for point in piece:
            touching = left.intersection(grid.point(grid.index(*point) + step) for step in steps)
            left -= touching
            piece.extend(touching)
        pieces.append(set(piece))
    return pieces


def far_side(world: World, cells: list[int], flames: NDArray[Any]) -> list[int]:
    """The cells just beyond a strip, as seen from the one of some flames that is nearest its middle."""
    grid = world.grid
    strip = {grid.point(cell) for cell in cells}
    pieces = _rim(world, strip)
    (xs, ys) = grid.point(flames.astype(np.int64))
    if not pieces:
        return []
    middle = tuple(sum(axis) // len(strip) for axis in zip(*strip, strict=True))
    flame = grid.point(int(flames[np.argmin(grid.quadrance((middle[0], middle[1]), (xs, ys)))]))
    rim = sorted(set().union(*pieces))
    nearest = min(rim, key=lambda point: grid.quadrance(flame, point))
    if len(pieces) > 1:
        beyond = [point for piece in pieces if nearest not in piece for point in piece]
    else:  # the strip has an open end: look along the way to it from the fire
        foot = min(sorted(strip), key=lambda point: grid.quadrance(flame, point))
        dx, dy = foot[0] - flame[0], foot[1] - flame[1]
        if len({x for x, _ in strip}) < len({y for _, y in strip}):
            back = ((dx > 0) - (dx < 0), 0)
        else:
            back = (0, (dy > 0) - (dy < 0))
        beyond = [(x, y) for x, y in rim if (x - back[0], y - back[1]) in strip] or rim
    return sorted(grid.index(*point) for point in beyond)
