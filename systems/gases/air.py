"""What all gases share: the ways by which air passes between cells, and room to work in."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import BORDER_ROWS, Grid, Window
from ..ground.ground_map import GroundMap
from ..ground.roofs import are_roofed
from ..native import Memory, column, kernel, layout, scalar

BAND = 32
GROUP = 8
"""Gas moves or rests in tiles: a band of rows by a group of columns."""
MOST_REACH = 8
"""No gas goes farther in a step, wind and all."""
LONGEST_STRIDE = 4
RUN = 3
"""Two bits for a stride: 0 for none, then 1, 2 or 4 cells."""
OUTDOORS_BIT = 6
OUTDOORS = 1 << OUTDOORS_BIT
SLACK = 32
"""Spare cells at each end of a work space."""


@layout
class Air(Memory):
    """A *place* is a cell plus `origin`. The margin lets a step look past the map's edge."""

    width = scalar()
    height = scalar()
    pitch = scalar()
    hex = scalar()
    origin = scalar()
    places = scalar()
    bands = scalar()
    groups = scalar()
    links = column("u1")
    """By place: OUTDOORS, and two bits for each axis with the longest stride that air can go along it.

    The axes lead to the next cell, to the one below and, on hex, to the other one below.
    """

    room = scalar()
    """How many cells a band has, with its margins. Two bands are gathered at a time."""
    work = column("i2")
    work_links = column("i2")
    flow_across = column("i2")
    flow_down = column("i2")
    flow_slant = column("i2")
    work_owner = column("u2")
    stirred = column("i2")
    """By column, for a band's top, middle and bottom: not 0 if the gas there must move again."""
    run_first = column("i4", table="runs", offset=0)
    run_stop = column("i4", table="runs", offset=4)
    """The columns of each run of tiles in the two bands. A `run_stop` of 0 ends the list."""

    frames: dict[Any, Any]
    """What NumPy has made of the links lately."""


@kernel(inline=True)
def run_of(stride: int) -> int:
    """A stride in two bits."""
    return min(stride, RUN)


@kernel(inline=True)
def place_of(air: Air, x: int, y: int) -> int:
    return air.origin + (((y + BORDER_ROWS) * air.pitch + 1) >> 1) + x + 1


def axes_of(grid: Grid) -> tuple[int, ...]:
    return (1, grid.pitch >> 1, (grid.pitch >> 1) + 1)[: 2 + grid.hex]


class Airways:
    """Keeps `Air.links` right for the rows that gas has come near."""

    def __init__(self, ground: GroundMap, before_reading: Callable[[Window], object]) -> None:
        self._ground = ground
        self._before_reading = before_reading
        self.air = air = Air()
        air.frames = {}
        grid = ground.grid
        air.width = grid.width
        air.height = grid.height
        air.pitch = grid.pitch
        air.hex = grid.hex
        air.origin = (MOST_REACH // 2 + 1) * grid.pitch + 2 * MOST_REACH
        air.places = grid.size + 2 * air.origin
        air.bands = -(-grid.height // BAND)
        air.groups = -(-grid.width // GROUP)
        air.allocate("links", air.places)
        air.room = (min(BAND, grid.height) + 2 * MOST_REACH) * (grid.width + 4 * MOST_REACH + 1) + 2 * SLACK
        for name, rows in (("work", 2), ("work_links", 2), ("flow_across", 1), ("flow_down", 1)):
            air.allocate(name, rows * air.room)
        air.allocate("flow_slant", air.room * grid.hex)
        air.allocate("stirred", 3 * air.groups * GROUP)
        air.allocate("runs", 2 * (air.groups + 1))
        self.links: NDArray[np.uint8] = air.arrays["links"][air.origin : air.origin + grid.size]
        """By cell."""
        self.axes = axes_of(grid)
        self.steps = [sign * axis for axis in self.axes for sign in (1, -1)]
        """To the cells that share an edge with one."""
        self._top = self._bottom = 0

    def make_room_for_owners(self) -> None:
        if not len(self.air.work_owner):
            self.air.allocate("work_owner", 2 * self.air.room)

    def cover(self, top: int, bottom: int) -> None:
        """Make sure of some rows, and those that gas in them could reach in a step."""
        top = max(top - MOST_REACH, 0)
        bottom = min(bottom + MOST_REACH, self.air.height)
        if top < self._top or bottom > self._bottom:
            self._before_reading(self._ground.grid.clip(0, top, self.air.width, bottom - top + LONGEST_STRIDE))
        if self._top == self._bottom:
            self._top = self._bottom = top
        if top < self._top:
            self._survey(top, self._top)
            self._top = top
        if bottom > self._bottom:
            self._survey(self._bottom, bottom)
            self._bottom = bottom

    def rebuilt(self, top: int, bottom: int) -> None:
        """Walls, doors or roofs have changed in some rows."""
        self._survey(max(top - LONGEST_STRIDE, self._top), min(bottom, self._bottom))

    def _survey(self, top: int, bottom: int) -> None:
        grid = self._ground.grid
        solid = self._ground.field.arrays["solid"]
        for row in range(top, bottom, 2 * BAND):
            first, stop = grid.index(0, row), grid.index(0, min(row + 2 * BAND, bottom))
            count = stop - first
            clear = np.zeros(count + LONGEST_STRIDE * self.axes[-1], np.bool_)
            beyond = solid[first : first + len(clear)]
            np.equal(beyond, 0, out=clear[: len(beyond)])
            links = (clear[:count] & ~are_roofed(self._ground, slice(first, stop))).view(np.uint8) * np.uint8(OUTDOORS)
            for axis, step in enumerate(self.axes):
                unbroken = clear[:count]
                for stride in range(1, LONGEST_STRIDE + 1):
                    unbroken = unbroken & clear[stride * step : stride * step + count]
                    if stride.bit_count() == 1:
                        links += unbroken.view(np.uint8) * np.uint8(1 << (2 * axis))
            self.links[first:stop] = links
            self.air.frames.clear()
