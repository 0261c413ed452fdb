"""The dangers that a game marks for hazards of its own."""

from typing import Any

from ...rules.errors import EmberfieldError
from ...rules.reading import convert
from ...rules.region import Region
from ...rules.units import Tick
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from .facts import THREATS, Level, Threat


class MarkedDangers(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._marks: list[Threat] = []
        """A cell is in at most one of each kind."""
        world.signals.on(THREATS, self._marks.copy, self._marks)

    def mark(self, region: Region, kind: str, level: int, until: int | None) -> None:
        """Level 0 takes a mark away."""
        cells = frozenset(region.cells())
        marks = [
            each._replace(cells=frozenset(each.cells) - cells) if each.kind == kind else each for each in self._marks
        ]
        if level:
            marks.append(Threat(cells, Level(level), kind, until=until or NOT_DUE))
        self._marks[:] = [each for each in marks if each.cells]

    def process(self) -> None:
        if self._marks and self.due() <= self.world.tick:
            self._marks[:] = [each for each in self._marks if each.until > self.world.tick]

    def due(self) -> int:
        return min([each.until for each in self._marks]) if self._marks else NOT_DUE

    def save(self) -> Any:
        return [
            [
                each.kind,
                int(each.level),
                None if each.until == NOT_DUE else each.until,
                Region.of(each.cells).to_bytes(),
            ]
            for each in self._marks
        ] or None

    def load(self, data: Any) -> None:
        for kind, level, until, runs in convert(data, list[tuple[str, int, Tick | None, bytes]], "dangers"):
            if level not in range(1, len(Level) + 1) or (until is not None and until <= self.world.tick):
                raise EmberfieldError(f"the danger {kind!r:.60} has an impossible level or time")
            cells = frozenset(Region.from_bytes(self.world.grid, runs).cells())
            self._marks.append(Threat(cells, Level(level), kind, until=until or NOT_DUE))
