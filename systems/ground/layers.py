"""The ground of a window, as arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import Window
from .ground_map import GroundMap
from .kernel import layout as bits
from .moments import TICK_BITS


class GroundLayers:
    """The arrays that are read straight off the ground."""

    def __init__(self, ground: GroundMap, window: Window) -> None:
        self._ground = ground
        self._window = window

    def _rows(self, name: str) -> NDArray[Any]:
        return self._ground.grid.rows(self._ground.field.arrays[name], self._window)

    def _out(self, rows: NDArray[Any]) -> NDArray[Any]:
        rows.flags.writeable = False
        return self._ground.grid.ordered(rows)

    @property
    def burning(self) -> NDArray[np.bool_]:
        """Which cells are alight."""
        return self._out((self._rows("state") & bits.ALIGHT) != 0)

    @property
    def burnt(self) -> NDArray[np.bool_]:
        """Where fire has been and gone, leaving nothing to burn."""
        return self._out(self._ground.burnt(self._rows("state"), self._rows("ground")))

    @property
    def fuel(self) -> NDArray[np.uint8]:
        """The ground of each cell, burnt or not, as an index into `sim.fuel_names`."""
        return self._out(self._rows("ground") & np.uint8(bits.GROUND_FUEL))

    @property
    def surface(self) -> NDArray[np.uint8]:
        """Like `fuel`, but showing a liquid or a burning object where there is one."""
        rows = ((self._rows("state") & bits.FUEL) >> bits.FUEL_SHIFT).astype(np.uint8)
        return self._out(np.where(rows == self._ground.rates.bare_flame, self._rows("ground") & bits.GROUND_FUEL, rows))

    @property
    def moisture(self) -> NDArray[np.uint8]:
        """0 dry, 1 damp, 2 wet, with the rain counted in."""
        levels = np.array([self._ground.rates.moisture(state) for state in range(1 << bits.FUEL_SHIFT)], np.uint8)
        return self._out(levels[self._rows("state") & (bits.MOISTURE | bits.ROOFED)])

    @property
    def roofed(self) -> NDArray[np.bool_]:
        """Which cells have a roof."""
        return self._out((self._rows("state") & bits.ROOFED) != 0)

    @property
    def solid(self) -> NDArray[np.bool_]:
        """Walls and shut doors."""
        return self._out(self._rows("solid") != 0)

    def _flame_rows(self) -> NDArray[np.uint8]:
        """0 none, 2 low flames, 3 tall ones; indexed [y, x]."""
        state = self._rows("state")
        heights = np.where(self._ground.field.arrays["material"] & bits.TALL, 3, 2).astype(np.uint8)
        rows: NDArray[np.uint8] = heights[(state & bits.FUEL) >> bits.FUEL_SHIFT] * ((state & bits.ALIGHT) != 0)
        return rows

    @property
    def burnt_share(self) -> NDArray[np.uint8]:
        """How far through its burning time each alight cell is, from 0 to 255; 0 where nothing is alight."""
        alight = (self._rows("state") & bits.ALIGHT) != 0
        rows = np.zeros(self._window[:1:-1], np.uint8)
        when = self._rows("when")[alight]
        left = (when >> bits.DETAIL_BITS) - (self._ground.field.tick << TICK_BITS)
        rows[alight] = 255 - left * 255 // ((when & bits.DETAIL) << TICK_BITS)
        return self._out(rows)
