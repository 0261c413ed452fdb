"""The map's cover, height and thatch: a byte a cell each, from when a game first sets it."""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import EmberfieldError
from ...rules.grid import Window
from ...rules.lightning import BUILDING, COVERS, DITCH, GROVE, LONE_TREE, OPEN
from ...rules.reading import convert
from ...rules.region import Region
from ..core.signals import Signal
from ..core.system import System
from ..core.world import World

LayerName = Literal["cover", "height", "thatch"]
Layer = NDArray[np.uint8]
TERRAIN_CHANGED: Signal[[Any], None] = Signal()
"""The rows that have changed, as an index."""
TREES = (LONE_TREE, GROVE)
_UNSHELTERED = (OPEN, DITCH, LONE_TREE)
_RUN_BYTES = 5


def _encode(values: Layer) -> list[bytes]:
    """The value and length of each run or, where that would be longer, the values as they are."""
    differs = values[1:] != values[:-1]
    if np.count_nonzero(differs) * _RUN_BYTES >= len(values):
        return [values.tobytes(), b""]
    starts = np.append(0, np.flatnonzero(differs) + 1)
    return [values[starts].tobytes(), np.diff(starts, append=len(values)).astype("<u4").tobytes()]


def _decode(name: str, values: bytes, lengths: bytes, cells: int) -> Layer:
    if not lengths and len(values) == cells:
        return np.frombuffer(values, np.uint8)
    if len(lengths) != 4 * len(values) or np.frombuffer(lengths, "<u4").sum(dtype=np.int64) != cells:
        raise EmberfieldError(f"terrain: the {name} does not fit the map")
    return np.repeat(np.frombuffer(values, np.uint8), np.frombuffer(lengths, "<u4").astype(np.int64))


class Terrain(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.layers: dict[LayerName, Layer] = {}
        """One that is missing is 0 everywhere: open, and level."""
        self._saved: dict[LayerName, list[bytes] | None] = {}

    def _to_change(self, name: LayerName, rows: Any) -> Layer:
        if name not in self.layers:
            self.layers[name] = np.zeros(self.world.grid.size, np.uint8)
        self._saved.pop(name, None)
        self.world.signals.send(TERRAIN_CHANGED, rows)
        return self.layers[name]

    def fill(self, name: LayerName, region: Region, value: int) -> None:
        if len(region) and (value or name in self.layers):
            layer = self._to_change(name, self.world.grid.point(region.runs[:, 0])[1])
            for cells in region.chunks():
                layer[cells] = value

    def replace(self, name: LayerName, values: Layer) -> None:
        """Set a whole layer from its values in reading order."""
        grid = self.world.grid
        grid.write_rows(self._to_change(name, slice(None)), values.reshape(grid.height, grid.width))

    def rows(self, name: LayerName, window: Window) -> Layer:
        """A copy of a window of a layer, indexed [y, x]."""
        if name not in self.layers:
            return np.zeros((window.height, window.width), np.uint8)
        return self.world.grid.rows(self.layers[name], window)

    def value(self, name: LayerName, cell: int) -> int:
        return self.layers[name].item(cell) if name in self.layers else 0

    def cover_at(self, cell: int) -> int:
        """A roof makes a building of what is no shelter by itself, and a tree that has burnt is no cover."""
        cover = self.value("cover", cell)
        if cover in TREES and self.world.ground.has_burnt(cell):
            cover = OPEN
        return BUILDING if cover in _UNSHELTERED and self.world.ground.is_roofed(cell) else cover

    def cover_rows(self, window: Window, burnt_too: bool = False) -> Layer:
        """`cover_at` for a window, indexed [y, x]. With `burnt_too`, trees count though they have burnt."""
        rows = self.rows("cover", window)
        if "cover" in self.layers and not burnt_too:
            burnt = self.world.ground.have_burnt(lambda flat: self.world.grid.rows(flat, window))
            rows[burnt & ((rows == LONE_TREE) | (rows == GROVE))] = OPEN
        rows[np.isin(rows, _UNSHELTERED) & self.world.ground.roofed_rows(window)] = BUILDING
        return rows

    def save(self) -> Any:
        for name in self.layers.keys() - self._saved.keys():
            values = self.rows(name, self.world.grid.whole).ravel()
            self._saved[name] = _encode(values) if values.any() else None
        return {name: data for name, data in sorted(self._saved.items()) if data} or None

    def load(self, data: Any) -> None:
        grid = self.world.grid
        for name, saved in convert(data, dict[LayerName, tuple[bytes, bytes]], "terrain").items():
            values = _decode(name, *saved, grid.width * grid.height)
            if name == "cover" and values.max() >= len(COVERS):
                raise EmberfieldError("terrain: a cell has an unknown cover")
            self.replace(name, values)

    certain = True

    def foresee(self, real: Self, until: int) -> None:
        """Nothing that is certain changes a layer, so they are shared."""
        self.layers = real.layers
