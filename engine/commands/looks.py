"""What `Layers` has for one cell, for games without arrays."""

import functools
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.gases import SmokeRules
from ...rules.grid import Window
from ...systems.core.world import World
from .decorators import Commands, query
from .sights import Layers, Look

TILE_CELLS = 16
TILES_KEPT = 1024


class _Tile:
    """Some cells' arrays, each kept once it has been read."""

    def __init__(self, subject: Commands, window: Window) -> None:
        self._window = window
        self._layers = Layers(weakref.proxy(subject), window)
        self._ordered = subject._world.grid.ordered
        self._rows: dict[str, NDArray[Any]] = {}

    def value(self, name: str, x: int, y: int) -> Any:
        if name not in self._rows:
            self._rows[name] = self._ordered(getattr(self._layers, name))
        return self._rows[name].item(y - self._window.y, x - self._window.x)

    @functools.cached_property
    def _gases(self) -> dict[str, NDArray[np.int32]]:
        return {name: self._ordered(self._layers.gas(name)) for name in self._layers.gases}

    def gases(self, x: int, y: int) -> dict[str, int]:
        place = y - self._window.y, x - self._window.x
        return {name: rows.item(place) for name, rows in self._gases.items() if rows.item(place)}


class _Tiles:
    """A game without arrays looks at every cell in view, and a tile costs little more than one cell."""

    def __init__(self, world: World) -> None:
        self._when = -1, -1
        self._tiles: dict[tuple[int, int], _Tile] = {}

    def at(self, subject: Commands, x: int, y: int) -> _Tile:
        world = subject._world
        world.grid.cell(x, y)
        if self._when != (now := (world.tick, world.commands)) or len(self._tiles) > TILES_KEPT:
            self._when = now
            self._tiles = {}
        if (corner := (x - x % TILE_CELLS, y - y % TILE_CELLS)) not in self._tiles:
            self._tiles[corner] = _Tile(subject, world.grid.clip(*corner, TILE_CELLS, TILE_CELLS))
        return self._tiles[corner]


def _sight_cells(rules: SmokeRules, density: int) -> int | None:
    farthest, nearest = rules.sight_cells
    if density < rules.noticed:
        return None
    return farthest - (farthest - nearest) * (density - rules.noticed) // max(255 - rules.noticed, 1)


class LookQueries(Commands):
    @query
    def sight_range(self, x: int, y: int) -> int | None:
        """How many cells one can see from here through the smoke; None if there is none to speak of."""
        return _sight_cells(self._world.rules.smoke, self._world.service(_Tiles).at(self, x, y).value("smoke", x, y))

    @query
    def look(self, x: int, y: int) -> Look:
        """The fire as it bears on one cell, for games without arrays. `cell` has the ground, and is quicker."""
        tile = self._world.service(_Tiles).at(self, x, y)
        flame, lit, smoke, opaque, hot, risk = [tile.value(name, x, y) for name in Look._fields[:-1]]
        look = Look(flame, lit, smoke, opaque, hot, risk, _sight_cells(self._world.rules.smoke, smoke))
        look.gases = tile.gases(x, y)
        return look
