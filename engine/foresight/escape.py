"""A way out of a fire, searched in time as well as space."""

from typing import NamedTuple

import numpy as np

from ...components.condition import Choking, TooClose
from ...rules.grid import Point
from ...rules.region import to_region
from ...systems.cells.facts import Walker
from .future import Future
from .harm_ahead import Area, HarmAhead

SEARCH_CELLS = 56
"""A route keeps within this many columns and rows of its start."""


class EscapeRoute(NamedTuple):
    """A way out of a fire, from `escape_route`."""

    moves: tuple[tuple[Point, ...], ...]
    """For each tick from now, the cells to pass through before it is played; an empty one means wait."""
    trapped: bool
    """No way leaves the walker unharmed. The moves then lead to where flames and blasts come last."""
    safe_ticks: int
    """How many ticks the walker is unharmed: all that were asked about, unless it is trapped."""
    sheltered: bool
    """The end stays safe after that: no fuel is near it, and neither a blast nor trapped smoke can reach it."""

    @property
    def path(self) -> list[Point]:
        """All the cells of its moves, in order."""
        return [point for move in self.moves for point in move]


def _step_back(area: Area, cell: int, board: int, corners: int) -> int:
    """A cell of the board from which `cell` is one step: itself, if it is on it."""
    if (board >> cell) & 1:
        return cell
    near = area.grow(1 << cell, corners) & board
    return next(cell + step for step in area.grid.steps if (near >> (cell + step)) & 1)


def _nearest(area: Area, board: int, start: int) -> int:
    packed = np.frombuffer(board.to_bytes((area.grid.size + 7) >> 3, "little"), np.uint8)
    cells = np.flatnonzero(np.unpackbits(packed, bitorder="little"))
    return int(cells[np.argmin(area.grid.quadrance(area.grid.point(start), area.grid.point(cells)))])


class _Search:
    def __init__(
        self, future: Future, start: Point, speed: int, ticks: int, walker: Walker, entity: int | None
    ) -> None:
        real = future.real
        window = real.grid.around(*start, min(speed * ticks, SEARCH_CELLS))
        self.ahead = HarmAhead(future, window, ticks, walker, entity)
        self.area = self.ahead.area
        self.speed = speed
        self.origin = int(self.area.cell(*start))
        self.within = self.area.board(to_region(real.grid, window).cells())  # what lies beyond is not known
        harm = real.rules.harm
        self.grace = (
            0 if harm.model == "physical" else min(harm.close_heat.grace_ticks, real.rules.smoke.knock_out_ticks - 1)
        )

    def route(self, avoid: list[int], goals_avoid: list[int]) -> tuple[list[list[int]], int]:
        """The cells of each tick's move, and the end.

        No tick ends in that tick's `avoid`. The goal is the first shelter that can be reached, or else the first cell
        that is in none of the later `goals_avoid`, or else where the walker lasts longest.
        """
        area = self.area
        ahead = self.ahead
        to_come = goals_avoid.copy()
        for tick in range(len(avoid) - 2, -1, -1):
            to_come[tick] |= to_come[tick + 1]
        # reach[tick] holds the cells that can be got to before that tick is played: after no step, one step, and so on.
        reach: list[list[int]] = []
        here = 1 << self.origin
        first: tuple[int, int] | None = None
        for tick in range(len(avoid) - 1):
            steps = [here]
            passable = self.within & ~ahead.ticks[tick].closed
            for _ in range(self.speed):
                steps.append((area.grow(steps[-1], ahead.open) & passable) | steps[-1])
            if not (alive := steps[-1] & ~avoid[tick + 1]):
                break
            reach.append(steps)
            here = alive
            safe = alive & ~to_come[tick + 1]
            if shelter := safe & ~ahead.unsheltered or (0 if tick else safe & (1 << self.origin)):
                first = tick + 1, shelter
                break
            if safe and not first:
                first = tick + 1, safe
        if first:
            del reach[first[0] :]
        cell = end = _nearest(area, first[1] if first else here, self.origin)
        moves = []
        for steps in reversed(reach):
            move = []
            for board in reversed(steps[:-1]):
                if (before := _step_back(area, cell, board, ahead.open)) != cell:
                    move.append(cell)
                cell = before
            moves.append(move[::-1])
        while moves and not moves[0]:
            moves.pop(0)
        return moves[::-1], end

    def grace_used(self) -> int:
        """How much of the time to get away a creature has spent already, in close heat or choking smoke."""
        world = self.ahead.future.real
        entity = self.ahead.entity
        left = self.grace
        if heat := world.holders(TooClose).get(entity or 0):
            left = min(left, heat.due - world.now)
        if smoke := world.holders(Choking).get(entity or 0):
            left = min(left, smoke.since + world.rules.smoke.knock_out_ticks - 1 - world.now)
        return self.grace - left

    def safe_ticks(self, moves: list[list[int]], hot_for: int) -> int:
        """How many ticks pass before a walker who makes these moves is harmed."""
        cell = self.origin
        for tick, harm in enumerate(self.ahead.ticks[1:]):
            cell = moves[tick][-1] if tick < len(moves) and moves[tick] else cell
            hot_for = hot_for + 1 if (harm.hot >> cell) & 1 else 0
            if (harm.struck >> cell) & 1 or hot_for > self.grace:
                return tick
        return len(self.ahead.ticks) - 1


def find_escape(
    future: Future, start: Point, speed: int, ticks: int, walker: Walker, entity: int | None
) -> EscapeRoute:
    """A way that is never even hot; or else one that is hot only in passing; or else one out of the flames."""
    search = _Search(future, start, speed, ticks, walker, entity)
    struck = [harm.struck for harm in search.ahead.ticks]
    harmful = [harm.struck | harm.hot for harm in search.ahead.ticks]
    for avoid, goals_avoid in ((harmful, harmful), (struck, harmful), (struck, struck)):
        moves, end = search.route(avoid, goals_avoid)
        if (safe_ticks := search.safe_ticks(moves, search.grace_used())) == ticks:
            break
    last = search.ahead.ticks[-1]
    sheltered = safe_ticks == ticks and not (((search.ahead.unsheltered | last.struck | last.hot) >> end) & 1)
    points = tuple(tuple(map(search.area.point, move)) for move in moves)
    return EscapeRoute(points, safe_ticks < ticks, safe_ticks, sheltered)
