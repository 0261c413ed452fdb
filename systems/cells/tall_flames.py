"""A spell's flames are tall, even where the cell shows the low flames of something that will outlast them."""

from collections.abc import Iterable
from typing import Any, Self

from ...rules.errors import EmberfieldError
from ...rules.reading import convert
from ...rules.region import Region
from ...rules.units import Tick
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from .facts import THREATS, Level, Threat
from .flames import Flames
from .ground_changes import GROUND_CHANGED, Change


class TallFlames(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._last = world.system(Flames).raised
        self._due = NOT_DUE
        """No later than the first tick in which some are over."""
        world.signals.on(THREATS, self._threats, self._last)
        world.signals.on(GROUND_CHANGED, self._ground_changed, self._last)

    def raise_until(self, cells: Iterable[int], last: int) -> None:
        """Have the flames of some cells that are alight be tall, up to and including a tick."""
        for cell in cells:
            self._last[cell] = max(self._last.get(cell, 0), last)
            self._due = min(self._due, last + 1)

    def _threats(self) -> list[Threat]:
        """For flyers: to all others the ground's fire says as much."""
        by_last: dict[int, list[int]] = {}
        for cell, last in self._last.items():
            by_last.setdefault(last, []).append(cell)
        return [Threat(cells, Level.AFLAME, "fire", until=last, steady=True) for last, cells in by_last.items()]

    def _ground_changed(self, region: Region, what: Change) -> None:
        for cell in region.among(self._last):
            if not self.world.ground.is_alight(cell):
                del self._last[cell]

    def process(self) -> None:
        tick = self.world.tick
        if self._due <= tick:
            for cell in [cell for cell, last in self._last.items() if last < tick]:
                del self._last[cell]
            self._due = min(self._last.values(), default=NOT_DUE - 1) + 1

    def due(self) -> int:
        return self._due if self._last else NOT_DUE

    def save(self) -> Any:
        return [[*self.world.grid.point(cell), last] for cell, last in sorted(self._last.items())] or None

    def load(self, data: Any) -> None:
        for x, y, last in convert(data, list[tuple[int, int, Tick]], "tall flames"):
            if last < self.world.tick:
                raise EmberfieldError(f"the tall flames at ({x}, {y}) are at an impossible time")
            self.raise_until([self.world.grid.cell(x, y)], last)

    certain = True

    def foresee(self, real: Self, until: int) -> None:
        self._last.clear()
        self._last.update(real._last)
        self._due = real._due
