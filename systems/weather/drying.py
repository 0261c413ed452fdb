"""Doused ground dries a step at a time, back to the moisture that the game gave it."""

from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.arrays import distinct
from ...rules.errors import EmberfieldError
from ...rules.reading import convert
from ...rules.region import Cells, Region
from ...rules.spread import MOISTURES, Moisture
from ...rules.units import Tick
from ..cells import ground_changes
from ..cells.ground_changes import GROUND_CHANGED, Change
from ..core.timers import NOT_DUE
from ..core.world import World


def _joined(cells: Cells) -> Region:
    """Some cells that are in order, in as few runs as can be."""
    breaks = np.flatnonzero(np.diff(cells) != 1)
    return Region(np.stack([cells[np.append(0, breaks + 1)], cells[np.append(breaks, -1)] + 1], axis=1))


class Drying:
    """Steps fall at the ends of rounds, so that a long fight with buckets does not leave one due in every tick."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._due: NDArray[np.int32] = np.zeros(0, np.int32)
        """The tick of each cell's next step, or 0. Both layers are made when they are first needed."""
        self._driest: NDArray[np.uint8] = np.zeros(0, np.uint8)
        self._listed: dict[int, list[Cells]] = {}
        """By tick: the cells that are due then, and some that have stopped being."""
        self._counts: Counter[int] = Counter()
        world.signals.on(GROUND_CHANGED, self._ground_changed)

    def _next_step(self) -> int:
        round_ticks = self.world.rules.scale.round_ticks
        return -(-(self.world.tick + self.world.rules.weather.drying_ticks) // round_ticks) * round_ticks

    def _start(self, cells: Cells, driest: NDArray[Any], due: int) -> None:
        """Time the next step of those of some cells that are wetter than their `driest`."""
        wetter = self.world.ground.own_moistures(cells) > driest
        if not wetter.any():
            return
        if not len(self._due):
            self._due, self._driest = np.zeros(self.world.grid.size, np.int32), np.zeros(self.world.grid.size, np.uint8)
        cells = cells[wetter]
        self._due[cells] = due
        self._driest[cells] = driest[wetter]
        self._listed.setdefault(due, []).append(cells)
        self._counts[due] += len(cells)

    def _ground_changed(self, region: Region, what: Change) -> None:
        """Whatever sets a cell's moisture takes it off the list."""
        for cells in region.chunks() if self._listed and what in (Change.MOISTURE, Change.DOUSE) else ():
            dues, counts = np.unique(self._due[cells], return_counts=True)
            self._due[cells] = 0
            for due, count in zip(dues[dues > 0].tolist(), counts[dues > 0].tolist(), strict=True):
                self._counts[due] -= count
                if not self._counts[due]:
                    del self._counts[due], self._listed[due]

    def _driest_of(self, region: Region) -> list[tuple[Cells, NDArray[Any]]]:
        """A region's cells, each with the moisture that it has when no water has been thrown on it."""
        if not self._listed:
            return [(cells, self.world.ground.own_moistures(cells)) for cells in region.chunks()]
        return [
            (cells, np.where(self._due[cells], self._driest[cells], self.world.ground.own_moistures(cells)))
            for cells in region.chunks()
        ]

    def _wet(self, region: Region, moisture: Moisture | None) -> None:
        before = self._driest_of(region)
        if moisture:
            ground_changes.set_moisture(self.world, region, moisture)
        else:
            ground_changes.quench(self.world, region, "doused")
        for cells, driest in before:
            self._start(cells, driest, self._next_step())

    def douse(self, region: Region) -> None:
        """Put out everything in some cells, and leave them wet for a time."""
        self._wet(region, None)

    def damp(self, region: Region) -> None:
        """Leave some dry cells damp for a time."""
        self._wet(region, "damp")

    def _cells_due(self, due: int) -> Cells:
        cells = distinct(np.concatenate(self._listed[due]))
        kept: Cells = cells[self._due[cells] == due]
        return kept

    def cells_due_by(self, tick: int) -> list[Cells]:
        return [self._cells_due(due) for due in self._listed if due <= tick]

    def copy(self, other: "Drying", until: int) -> None:
        """Replace what is to dry with what another world has due by a tick. Those cells must be alike in both."""
        if not (self._listed or other._listed):
            return
        for cells in chain.from_iterable(self._listed.values()):
            self._due[cells] = 0
        self._listed = {}
        self._counts = Counter()
        for cells in other.cells_due_by(until):
            self._start(cells, other._driest[cells], int(other._due[cells[0]]))

    def process(self) -> None:
        if self.world.tick in self._listed:
            cells = self._cells_due(self.world.tick)
            levels = self.world.ground.own_moistures(cells)
            for level, moisture in enumerate(MOISTURES[:-1]):
                if len(drier := cells[levels == level + 1]):
                    self._wet(_joined(drier), moisture)

    def due(self) -> int:
        return min(self._listed, default=NOT_DUE)

    def save(self) -> Any:
        """A row of (tick of the next step, moisture at which it stops, runs of cells) for each such pair."""
        rows = []
        for due in sorted(self._listed):
            cells = self._cells_due(due)
            for level in distinct(self._driest[cells]).tolist():
                rows.append([due, MOISTURES[level], _joined(cells[self._driest[cells] == level]).to_bytes()])
        return rows or None

    def load(self, data: Any) -> None:
        for due, driest, runs in convert(data, list[tuple[Tick, Moisture, bytes]], "drying ground"):
            level = MOISTURES.index(driest)
            for cells in Region.from_bytes(self.world.grid, runs).chunks():
                twice = self._listed and self._due[cells].any()
                if (
                    twice
                    or not self.world.tick < due <= self._next_step()
                    or (self.world.ground.own_moistures(cells) <= level).any()
                ):
                    raise EmberfieldError(f"the ground that is to dry at tick {due} cannot be drying")
                self._start(cells, np.full(len(cells), level), due)
