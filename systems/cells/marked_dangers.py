"""The dangers that a game marks for hazards of its own."""

import heapq
from typing import Any, NamedTuple

from ...rules.errors import EmberfieldError
from ...rules.reading import convert
from ...rules.region import Region
from ...rules.units import Tick
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from .facts import THREATS, Level, Threat


class Mark(NamedTuple):
    until: int
    kind: str
    level: int


class MarkedDangers(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._cells: dict[Mark, set[int]] = {}
        self._marks: dict[str, dict[int, Mark]] = {}
        """By kind and cell."""
        self._endings: list[Mark] = []
        """A heap. All but the first may have been taken away."""
        world.signals.on(THREATS, self._threats, self._cells)

    def _threats(self) -> list[Threat]:
        return [Threat(cells, Level(mark.level), mark.kind, until=mark.until) for mark, cells in self._cells.items()]

    def mark(self, region: Region, kind: str, level: int, until: int | None) -> None:
        """Level 0 takes a mark away."""
        cells = region.cells()
        self._unmark(kind, cells)
        if level and cells:
            mark = Mark(until or NOT_DUE, kind, level)
            if until and mark not in self._cells:
                heapq.heappush(self._endings, mark)
            self._cells.setdefault(mark, set()).update(cells)
            self._marks.setdefault(kind, {}).update(dict.fromkeys(cells, mark))

    def _unmark(self, kind: str, cells: list[int]) -> None:
        marks = self._marks.get(kind, {})
        for cell in marks.keys() & cells if marks else ():
            mark = marks.pop(cell)
            self._cells[mark].remove(cell)
            if not self._cells[mark]:
                del self._cells[mark]
        if not marks:
            self._marks.pop(kind, None)
        while self._endings and self._endings[0] not in self._cells:
            heapq.heappop(self._endings)

    def process(self) -> None:
        while self.due() <= self.world.tick:
            mark = self._endings[0]
            self._unmark(mark.kind, list(self._cells[mark]))

    def due(self) -> int:
        return self._endings[0].until if self._endings else NOT_DUE

    def save(self) -> Any:
        return [
            [kind, level, None if until == NOT_DUE else until, Region.of(cells).to_bytes()]
            for (until, kind, level), cells in sorted(self._cells.items())
        ] or None

    def load(self, data: Any) -> None:
        for kind, level, until, runs in convert(data, list[tuple[str, int, Tick | None, bytes]], "dangers"):
            if level not in range(1, len(Level) + 1) or (until is not None and until <= self.world.tick):
                raise EmberfieldError(f"the danger {kind!r:.60} has an impossible level or time")
            self.mark(Region.from_bytes(self.world.grid, runs), kind, level, until)
