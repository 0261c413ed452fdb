"""A creature of several cells goes only where all of it fits, and is in the worst danger that any of it is."""

import numpy as np

from ...rules.grid import Point
from ..cells.board_window import BoardWindow
from ..core.world import World


def fits(world: World, entity: int, point: Point) -> bool:
    """Whether none of a creature would be off the map, in anything solid or in lava, with its head at a point."""
    ground = world.ground
    cells = world.positions.filled(entity, world.grid.index(*point))
    whole = len(cells) > len(world.positions.bodies[entity].others)
    return whole and not any(ground.field.solid[cell] or ground.is_lava(cell) for cell in cells)


def fit_boards(area: BoardWindow, body: tuple[Point, ...]) -> None:
    """Turn an area's boards of danger into those for the head of a body."""
    boards = area.boards
    _, _, width, height = area.window
    margin = max(abs(each) for part in body for each in part)
    for board in (boards.passable, boards.fire, boards.flames, boards.harmful, boards.imminent, boards.warned):
        rows = area.read(board)
        padded = np.pad(rows, margin)
        merge = np.logical_and if board == boards.passable else np.logical_or
        for x, y in body:
            merge(rows, padded[margin + y :, margin + x :][:height, :width], out=rows)
        area.draw(board, area.flat(rows))
