"""A creature of several cells goes only where all of it fits, and is in the worst danger that any of it is."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import Point
from ..core.world import World
from .board_window import BoardWindow

Others = tuple[Point, ...]
"""As `Body.others`."""


def fits(world: World, body: Others, head: Point) -> bool:
    """Whether the rest of a body would be on the map, and in nothing solid nor in lava."""
    ground = world.ground
    parts = [(head[0] + across, head[1] + down) for across, down in body]
    if not all(world.grid.contains(*part) for part in parts):
        return False
    cells = [world.grid.index(*part) for part in parts]
    return not any(ground.field.solid[cell] or ground.is_lava(cell) for cell in cells)


class Footprint:
    """Turns what is true of an area's cells into what is true of a body with its head in each."""

    def __init__(self, area: BoardWindow, body: Others) -> None:
        self.area = area
        self.body = body
        self._margin = max(abs(each) for part in body for each in part)
        self._has_floor = area.grid.rows(~area.ground.where(lambda fuel: fuel.pit, area.local))

    def any_part(self, rows: NDArray[np.bool_], beyond: bool = False) -> NDArray[np.bool_]:
        """Indexed [y, x]. All but the head may overhang a drop. `beyond` is what holds outside the area."""
        height, width = rows.shape
        padded = np.pad(rows & self._has_floor, self._margin, constant_values=beyond)
        found = rows.copy()
        for across, down in self.body:
            found |= padded[self._margin + down :, self._margin + across :][:height, :width]
        return found

    def fit_boards(self, standing: Iterable[int]) -> None:
        """The area's boards of danger. Those `standing` in some of its cells can leave, however they got there."""
        area = self.area
        boards = area.boards
        for board in (boards.fire, boards.flames, boards.harmful, boards.imminent, boards.warned):
            area.draw(board, area.flat(self.any_part(area.read(board))))
        passable = area.flat(~self.any_part(~area.read(boards.passable), beyond=True))
        passable[list(standing)] = True
        area.draw(boards.passable, passable)
