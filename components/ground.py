"""The map as an entity, and the news of its cells."""

from typing import Any, ClassVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..rules.arrays import distinct
from ..rules.grid import Grid
from ..rules.units import EntityId
from .base import Component, Event


class Map(Component, frozen=True):
    """On the map entity. Its layers are the simulation's arrays: `sim.burning`, `sim.fuel` and the rest."""

    engine_owned: ClassVar[bool] = True
    width: int
    height: int
    grid: str


class CellLog(msgspec.Struct, frozen=True, gc=False):
    """The cells that changed in a stretch of ticks, which those ticks' events share."""

    grid: Grid
    caught: bytes
    went_out: bytes
    """Of 32-bit integers."""


class GroundChanged(Event, frozen=True, eq=False):
    """The cells that caught and went out in one tick. The arrays are made when asked for."""

    _log: CellLog
    _caught_from: int
    _caught_to: int
    _out_from: int
    _out_to: int

    __match_args__: ClassVar[tuple[str, ...]] = ("tick", "caught", "went_out")

    def cells(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """`caught` and `went_out` as the engine's own cell numbers, in no order and perhaps with repeats."""
        caught = np.frombuffer(self._log.caught, np.int32)
        went_out = np.frombuffer(self._log.went_out, np.int32)
        return caught[self._caught_from : self._caught_to], went_out[self._out_from : self._out_to]

    @property
    def caught(self) -> NDArray[np.int32]:
        """A row of (x, y) for each cell that caught, in reading order."""
        return self._log.grid.points(distinct(self.cells()[0]))

    @property
    def went_out(self) -> NDArray[np.int32]:
        """A row of (x, y) for each cell that burnt out or was put out, in reading order."""
        return self._log.grid.points(distinct(self.cells()[1]))

    def to_dict(self) -> dict[str, Any]:
        caught = self.caught.tolist()
        went_out = self.went_out.tolist()
        return {"type": "GroundChanged", "tick": self.tick, "caught": caught, "went_out": went_out}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GroundChanged) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self.tick)

    def __repr__(self) -> str:
        return f"GroundChanged(tick={self.tick}, caught={len(self.caught)} cells, went_out={len(self.went_out)} cells)"


class GroundTurned(Event, frozen=True):
    """Cells have become other ground: `how` is "burnt", "melted", "frozen" or "broken". (x, y) is the first."""

    x: int
    y: int
    cells: tuple[tuple[int, int], ...]
    was: str
    fuel: str
    how: str
    by: EntityId | None


class RoofFell(Event, frozen=True):
    """Thatch has fallen where what was under it has burnt out. (x, y) is the first of the cells."""

    x: int
    y: int
    cells: tuple[tuple[int, int], ...]
    by: EntityId | None
