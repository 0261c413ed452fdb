"""A spell's flames are tall, even where the cell shows the low flames of something that will outlast them."""

from typing import Any, Self

from ...components.fire import Blame, from_blame
from ...rules.errors import EmberfieldError
from ...rules.reading import convert
from ...rules.region import Region
from ...rules.spread import MAX_BURNING_TICKS, MAX_FUELS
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
        self._blames: dict[int, int] = {}
        world.signals.on(THREATS, self._threats, self._last)
        world.signals.on(GROUND_CHANGED, self._ground_changed, self._last)

    def raise_until(self, cell: int, last: int, blame: int) -> None:
        """Have a cell that is alight burn with tall flames, up to and including a tick."""
        if last > self._last.get(cell, -1):
            self._last[cell] = last
            self._blames[cell] = blame

    def _end(self, cell: int) -> None:
        del self._last[cell], self._blames[cell]

    def _threats(self) -> list[Threat]:
        """For flyers: to all others the ground's fire says as much."""
        by_last: dict[int, list[int]] = {}
        for cell, last in self._last.items():
            by_last.setdefault(last, []).append(cell)
        return [Threat(cells, Level.AFLAME, "fire", until=last, steady=True) for last, cells in by_last.items()]

    def _ground_changed(self, region: Region, what: Change) -> None:
        for cell in region.among(self._last):
            if not self.world.ground.is_alight(cell):
                self._end(cell)

    def process(self) -> None:
        """What was to outlast a spell may have been pushed away, or rained on. The spell then burns on alone."""
        if not self._last:
            return
        ground = self.world.ground
        for cell, last in sorted(self._last.items()):
            left = last - self.world.tick
            if left < 0 or not ground.is_alight(cell):
                if left > 0 and not ground.field.solid[cell]:
                    ground.light(cell, ground.rates.bare_flame, self._blames[cell], by_command=True, ticks=left)
                self._end(cell)
        ground.finish()

    def due(self) -> int:
        return self.world.tick + 1 if self._last else NOT_DUE

    def save(self) -> Any:
        point = self.world.grid.point
        return [[*point(cell), last, self._blames[cell]] for cell, last in sorted(self._last.items())] or None

    def load(self, data: Any) -> None:
        world = self.world
        rates = world.ground.rates
        for x, y, last, blame in convert(data, list[tuple[int, int, Tick, Blame]], "tall flames"):
            if not 0 <= last - world.tick <= MAX_BURNING_TICKS or rates.bare_flame >= MAX_FUELS:
                raise EmberfieldError(f"the tall flames at ({x}, {y}) are impossible")
            world.check_culprit(from_blame(blame)[0])
            self.raise_until(world.grid.cell(x, y), last, blame)
            rates.meet(rates.bare_flame)

    certain = True

    def foresee(self, real: Self, until: int) -> None:
        self._last.clear()
        self._last.update(real._last)
        self._blames = real._blames.copy()
