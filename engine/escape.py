"""A way out of a fire, searched in time as well as space."""

from typing import NamedTuple

import numpy as np

from ..rules.grid import Point
from ..systems.field.layout import READY, SHUT
from ..systems.patch import Patch, to_board
from .shadow import Shadow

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


def _future(shadow: Shadow, patch: Patch, ticks: int) -> list[int]:
    """The board of flames now and after each tick."""
    boards, start = [patch.alight], shadow.real.tick
    for event in shadow.play(ticks):
        boards += [boards[-1]] * (event.tick - start - len(boards))
        caught, went_out = (patch.board(cells.tolist()) for cells in event.cells())
        boards.append(boards[-1] & ~went_out | caught)
    return boards + [boards[-1]] * (ticks + 1 - len(boards))


def _step_back(patch: Patch, cell: int, board: int, corners: int) -> int:
    """A cell of the board from which `cell` is one step: itself, if it is on it."""
    if board >> cell & 1:
        return cell
    near = patch.grow(1 << cell, corners) & board
    return next(cell + step for step in patch.grid.steps if near >> cell + step & 1)


def _nearest(patch: Patch, board: int, start: int) -> int:
    cells = np.flatnonzero(patch.levels([(1, board)]))
    return int(cells[np.argmin(patch.grid.quadrance(patch.grid.point(start), patch.grid.point(cells)))])


def find_escape(shadow: Shadow, start: Point, speed: int, ticks: int, through_doors: bool) -> EscapeRoute:
    """The goal is the first shelter that can be reached, or else the first cell that flames will not reach."""
    real = shadow.real
    window = real.grid.around(*start, min(speed * ticks, SEARCH_CELLS))
    patch = Patch(real.ground, window, margin=2)
    origin, flames = int(patch.cell(*start)), _future(shadow, patch, ticks)
    ground = patch.open | 1 << origin
    if through_doors:
        ground |= to_board(patch.local(real.ground.field.arrays["solid"]) == SHUT) & patch.inside
    limits = np.zeros(patch.grid.size, np.bool_)
    xs, ys = np.meshgrid(np.arange(window.width) + window.x, np.arange(window.height) + window.y)
    limits[patch.cell(xs, ys)] = True
    walkable = ground & to_board(limits)  # what lies beyond the patch is not known, so its rim is no goal
    to_come = flames.copy()
    for tick in range(ticks - 1, -1, -1):
        to_come[tick] |= to_come[tick + 1]
    cleared = ground & ~patch.grow(patch.having(READY), ground)

    # reach[tick] holds the cells that can be got to before that tick is played: after no step, one step, and so on.
    reach: list[list[int]] = []
    here, shelter = 1 << origin, 0
    found: dict[str, tuple[int, int]] = {}
    for tick in range(ticks):
        steps, passable = [here], walkable & ~flames[tick]
        for _ in range(speed):
            steps.append(patch.grow(steps[-1], ground) & passable | steps[-1])
        if not (alive := steps[-1] & ~flames[tick + 1]):
            break
        reach.append(steps)
        here, cool = alive, alive & ~patch.grow(to_come[tick + 1], ground)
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
    cell = end = _nearest(patch, goals, origin)
    moves = []
    for steps in reversed(reach):
        move = []
        for board in reversed(steps[:-1]):
            if (before := _step_back(patch, cell, board, ground)) != cell:
                move.append(patch.point(cell))
            cell = before
        moves.append(tuple(reversed(move)))
    while moves and not moves[0]:
        moves.pop(0)
    sheltered = bool(found and cleared >> end & 1)
    return EscapeRoute(tuple(reversed(moves)), not found, ticks if found else len(reach), sheltered)
