"""A way out of a fire, searched in time as well as space."""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import Point, Window
from ...systems.cells.board_window import BoardWindow, widened
from ...systems.cells.boards import grow, spare
from ...systems.cells.doors import Doors
from ...systems.core.world import World
from .future import Future

SEARCH_CELLS = 56
"""A route keeps within this many columns and rows of its start."""
DETOUR_TICKS = 3
"""What it is worth to end up not even beside the flames."""


class EscapeRoute(NamedTuple):
    moves: tuple[tuple[Point, ...], ...]
    """For each tick from now, the cells to pass through before it is played; an empty one means wait."""
    trapped: bool
    """Flames reach every cell that can be got to. The moves then lead to where they come last."""
    safe_ticks: int
    """How many ticks the walker is out of the flames: all that were asked about, unless it is trapped."""
    sheltered: bool
    """The end has no fuel in it or beside it, so it stays safe after that."""

    @property
    def path(self) -> list[Point]:
        return [point for move in self.moves for point in move]


class _Area(BoardWindow):
    """An area whose boards are plain integers, since a search keeps one for every step of every tick."""

    def __init__(self, world: World, window: Window) -> None:
        super().__init__(world)
        self.lay(widened(world.grid, window, 2), 0, compiled=False)
        self.find_fuel()
        word, boards = self.boards.word, self.boards
        self.open, self.alight, self.fuel = word[boards.open], word[boards.alight], word[boards.fuel]

    def board(self, cells: NDArray[Any]) -> int:
        self.mark(self.boards.spare, cells)
        return self.boards.word[self.boards.spare]

    def grow(self, board: int, corners: int) -> int:
        """A board and its neighbours. A diagonal step needs one of the two cells that it passes to be in `corners`."""
        boards, first, second = self.boards, spare(self.boards, 0), spare(self.boards, 1)
        boards.word[first], boards.word[second] = board, corners
        grow(boards, first, boards.inside, second)
        return boards.word[first]


def _flames_ahead(future: Future, area: _Area, ticks: int) -> list[int]:
    """The board of flames now and after each tick."""
    boards, start = [area.alight], future.real.tick
    for event in chain.from_iterable(future.play(ticks)):
        boards += [boards[-1]] * (event.tick - start - len(boards))
        caught, went_out = (area.board(area.among(cells)) for cells in event.cells())
        boards.append(boards[-1] & ~went_out | caught)
    return boards + [boards[-1]] * (ticks + 1 - len(boards))


def _step_back(area: _Area, cell: int, board: int, corners: int) -> int:
    """A cell of the board from which `cell` is one step: itself, if it is on it."""
    if board >> cell & 1:
        return cell
    near = area.grow(1 << cell, corners) & board
    return next(cell + step for step in area.grid.steps if near >> cell + step & 1)


def _nearest(area: _Area, board: int, start: int) -> int:
    packed = np.frombuffer(board.to_bytes(area.grid.size + 7 >> 3, "little"), np.uint8)
    cells = np.flatnonzero(np.unpackbits(packed, bitorder="little"))
    return int(cells[np.argmin(area.grid.quadrance(area.grid.point(start), area.grid.point(cells)))])


def find_escape(future: Future, start: Point, speed: int, ticks: int, through_doors: bool) -> EscapeRoute:
    """The goal is the first shelter that can be reached, or else the first cell that flames will not reach."""
    real = future.real
    window = real.grid.around(*start, min(speed * ticks, SEARCH_CELLS))
    area = _Area(real, window)
    origin, flames = int(area.cell(*start)), _flames_ahead(future, area, ticks)
    ground = area.open | 1 << origin
    if through_doors:
        ground |= area.board(area.among(real.system(Doors).shut_cells()))
    xs, ys = np.meshgrid(np.arange(window.width) + window.x, np.arange(window.height) + window.y)
    walkable = ground & area.board(area.cell(xs, ys))  # what lies beyond the area is not known: its rim is no goal
    to_come = flames.copy()
    for tick in range(ticks - 1, -1, -1):
        to_come[tick] |= to_come[tick + 1]
    cleared = ground & ~area.grow(area.fuel, ground)

    # reach[tick] holds the cells that can be got to before that tick is played: after no step, one step, and so on.
    reach: list[list[int]] = []
    here, shelter = 1 << origin, 0
    found: dict[str, tuple[int, int]] = {}
    for tick in range(ticks):
        steps, passable = [here], walkable & ~flames[tick]
        for _ in range(speed):
            steps.append(area.grow(steps[-1], ground) & passable | steps[-1])
        if not (alive := steps[-1] & ~flames[tick + 1]):
            break
        reach.append(steps)
        here, cool = alive, alive & ~area.grow(to_come[tick + 1], ground)
        if unreached := alive & ~to_come[tick + 1]:
            found.setdefault("unreached", (tick + 1, unreached))
        if cool:
            found.setdefault("cool", (tick + 1, cool))
        if shelter := cool & cleared or (cool & 1 << origin if not tick else 0):
            break
    goals = shelter or here
    if found and not shelter:
        first, cool_at = found["unreached"], found.get("cool")
        arrival, goals = cool_at if cool_at and cool_at[0] <= first[0] + DETOUR_TICKS else first
        del reach[arrival:]
    cell = end = _nearest(area, goals, origin)
    moves = []
    for steps in reversed(reach):
        move = []
        for board in reversed(steps[:-1]):
            if (before := _step_back(area, cell, board, ground)) != cell:
                move.append(area.point(cell))
            cell = before
        moves.append(tuple(reversed(move)))
    while moves and not moves[0]:
        moves.pop(0)
    sheltered = bool(found and cleared >> end & 1)
    return EscapeRoute(tuple(reversed(moves)), not found, ticks if found else len(reach), sheltered)
