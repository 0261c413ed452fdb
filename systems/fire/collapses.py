"""A bridge or a wooden wall gives way when it has burnt, though a spell, a liquid or an object burns on above it.

A cell shows only its longest fire, so the end of the ground's own is kept here.
"""

from typing import Any, Self

from ...components.fire import Blame, from_blame
from ...rules.errors import EmberfieldError
from ...rules.reading import convert
from ...rules.region import Region
from ...rules.units import Tick
from ..cells import ground_changes
from ..cells.ground_changes import GROUND_CHANGED, GROUND_LAID, SPILLING, Change
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.moments import TICK, TICK_BITS


def give_way(world: World, blames: dict[int, int], how: str) -> None:
    """`ground_changes.turn`. New ground puts out what was burning, but a spell needs none, and ends only in water."""
    ground = world.ground
    burns = {cell: ground.burn_at(cell) for cell in sorted(blames)}
    ground_changes.turn(world, blames, how)
    for cell, burn in burns.items():
        conjured = burn and burn.fuel == ground.rates.bare_flame and not ground.is_water(cell)
        if burn and conjured and (left := (burn.out >> TICK_BITS) - world.tick):
            ground.light(cell, burn.fuel, burn.blame, by_command=True, ticks=left)
    ground.finish()


class Collapses(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ground = world.ground
        self.turning = world.ground.rates.met["turning"]
        self._ends: dict[int, tuple[int, int]] = {}
        """By cell: the tick in which its ground is spent, and the blame."""
        self._soonest = NOT_DUE
        world.signals.on(GROUND_LAID, lambda region, fuel, blame: self._forget(region), self._ends)
        world.signals.on(SPILLING, self._spilling, self.turning)
        world.signals.on(GROUND_CHANGED, self._ground_changed, self._ends)

    def before_lighting(self, cell: int, fuel: int | None, blame: int) -> None:
        """A fuel, or with None anything else, is about to be lit in a cell."""
        own = self.ground.fuel_id(cell)
        if own in self.turning and cell not in self._ends and (burn := self.ground.burn_at(cell)):
            if fuel == own:
                self._note(cell, self.world.tick + self.ground.fuel_at(cell).burning(), blame)
            elif burn.fuel == own and not self.ground.is_layered(cell):
                self._note(cell, (burn.out + TICK - 1) >> TICK_BITS, burn.blame)

    def _spilling(self, region: Region) -> None:
        for cells in region.chunks():
            for cell in cells[self.ground.are_alight(cells)].tolist():
                self.before_lighting(cell, None, 0)

    def _note(self, cell: int, tick: int, blame: int) -> None:
        self._ends[cell] = tick, blame
        self._soonest = min(self._soonest, tick)

    def _forget(self, region: Region) -> None:
        for cell in region.among(self._ends):
            del self._ends[cell]

    def _ground_changed(self, region: Region, what: Change) -> None:
        if what in (Change.DOUSE, Change.SNUFF):
            self._forget(region)

    def process(self) -> None:
        if self._soonest <= self.world.tick:
            spent = {cell: blame for cell, (tick, blame) in self._ends.items() if tick <= self.world.tick}
            for cell in spent:
                del self._ends[cell]
            self._soonest = min([tick for tick, _ in self._ends.values()], default=NOT_DUE)
            standing = {cell: blame for cell, blame in spent.items() if self.ground.fuel_id(cell) in self.turning}
            give_way(self.world, standing, "burnt")

    def due(self) -> int:
        return self._soonest if self._ends else NOT_DUE

    def save(self) -> Any:
        return [[*self.world.grid.point(cell), *end] for cell, end in sorted(self._ends.items())] or None

    def load(self, data: Any) -> None:
        for x, y, tick, blame in convert(data, list[tuple[int, int, Tick, Blame]], "ground that is giving way"):
            if tick <= self.world.tick:
                raise EmberfieldError(f"the ground at ({x}, {y}) gives way at an impossible time")
            self.world.check_culprit(from_blame(blame)[0])
            self._note(self.world.grid.cell(x, y), tick, blame)

    certain = True

    def cells_due(self, until: int) -> list[list[int]]:
        return [list(self._ends)]

    def foresee(self, real: Self, until: int) -> None:
        self._ends.clear()
        self._ends.update(real._ends)
        self._soonest = real._soonest
