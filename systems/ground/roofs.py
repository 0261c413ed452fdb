"""What gases may know of roofs, and of the fires under them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import Window
from ...rules.region import Region
from ..native import Memory, column, compiled, entry, kernel, layout, prefetch, reserve, scalar
from .ground_map import GroundMap
from .kernel.burn import confined
from .kernel.edit import gather_alight
from .kernel.field import BURN_OUTS, HALL_BITS, WHEEL, Field
from .kernel.layout import ALIGHT, FUEL, FUEL_SHIFT, ROOFED
from .kernel.queue import AHEAD, earlier, entries, upcoming

SCAN_CELLS = 200
"""NumPy looks at so many cells while the interpreter lists one."""


@layout
class Fumes(Memory):
    output = column("i4")
    """By fuel: the smoke of a cell in which it burns."""
    listed = column("u1")
    """A bit for each cell, all 0 between calls."""
    blame = scalar()
    """Of all the cells last listed; -1 if they differ."""
    any_confined = scalar()
    """Whether there was any confined fire, smoky or not."""


def are_roofed(ground: GroundMap, cells: slice | NDArray[Any]) -> NDArray[np.bool_]:
    roofed: NDArray[np.bool_] = (ground.field.arrays["state"][cells] & ROOFED) != 0
    return roofed


def is_confined(ground: GroundMap, cell: int) -> bool:
    """Whether it is under a roof that traps smoke."""
    return confined(ground.field, cell)


def smoky_flames(ground: GroundMap, part: Callable[[NDArray[Any]], Any]) -> NDArray[np.bool_] | None:
    """Which cells have flames that smoke; None if all flames do. `part` cuts them out of one of the flat arrays."""
    fuels = ground.rates.fuels
    if not ground.rates.met["smokeless"]:
        return None
    state = part(ground.field.arrays["state"])
    smoky = np.array([fuel.smoke_percent > 0 for fuel in fuels]).take((state & FUEL) >> FUEL_SHIFT)
    found: NDArray[np.bool_] = smoky & ((state & ALIGHT) != 0)
    return found


def _list_by_loop(f: Field, fumes: Fumes) -> int:
    """It goes through the calendar itself, so as to fetch each cell's state only once. A cell may be there twice."""
    reserve(f, f.batch_cell, f.alight)
    kept = 0
    shared = -1
    found = 0
    for slot in range(BURN_OUTS, BURN_OUTS + WHEEL):
        end = f.heads[slot]
        while end:
            for index in entries(end):
                if compiled():
                    prefetch(f.state, upcoming(f, end, index + 4 * AHEAD))
                cell = f.pool[index]
                if f.state[cell] & ALIGHT and confined(f, cell):
                    found = 1
                    output = fumes.output[(f.state[cell] & FUEL) >> FUEL_SHIFT]
                    if output and not (fumes.listed[cell >> 3] & (1 << (cell & 7))):
                        fumes.listed[cell >> 3] |= 1 << (cell & 7)
                        f.batch_cell[kept] = cell
                        f.batch_value[kept] = output
                        f.batch_blame[kept] = f.blame[cell]
                        shared = f.blame[cell] if not kept or shared == f.blame[cell] else -1
                        kept += 1
            end = earlier(f, end)
    for index in range(kept):
        fumes.listed[f.batch_cell[index] >> 3] = 0
    fumes.any_confined = found
    fumes.blame = shared
    return kept


@kernel(when_compiled=_list_by_loop)
def _list(f: Field, fumes: Fumes) -> int:
    if f.any_halls:
        return _list_by_loop(f, fumes)
    if len(f.state) < SCAN_CELLS * f.alight:
        (cells,) = (f.arrays["state"] & ALIGHT).astype(np.bool_).nonzero()
    else:
        count = gather_alight(f)
        cells = f.arrays["batch_cell"][:count]
    state = f.arrays["state"][cells]
    outputs = fumes.arrays["output"][(state & FUEL) >> FUEL_SHIFT]
    roofed = state & ROOFED
    fumes.any_confined = bool(np.count_nonzero(roofed))
    smoking = (roofed * outputs).nonzero()
    cells = cells[smoking]
    blames = f.arrays["blame"][cells]
    for name, values in (("batch_cell", cells), ("batch_value", outputs[smoking]), ("batch_blame", blames)):
        f.fill(name, values)
    fumes.blame = blames.item(0) if len(blames) and blames.min() == blames.max() else -1
    return len(cells)


@entry
def list_smoking(f: Field, fumes: Fumes) -> int:
    """Put in the batch the cell, the smoke and the blame of each confined fire. Returns how many there are."""
    return _list(f, fumes)


class Halls:
    """A roof traps smoke, unless it is over a hall: a whole tile of 64 by 64 cells without a wall."""

    def __init__(self, ground: GroundMap) -> None:
        self.ground = ground
        self.field = ground.field
        self._halls = self.field.arrays["halls"].reshape(self.field.halls_down, self.field.halls_across)

    def find_all(self) -> None:
        self.field.roofs = bool(self.ground.roofed_rows(self.ground.grid.whole).any())
        if self.field.roofs:
            self._survey(0, 0, self._halls.shape[1] - 1, self._halls.shape[0] - 1)

    def find_in(self, region: Region) -> None:
        """The last tile each way takes in what is left over."""
        xs, ys = self.ground.grid.point(region.runs - np.array([0, 1]))
        down, across = self._halls.shape
        columns, rows = np.minimum(xs >> HALL_BITS, across - 1), np.minimum(ys >> HALL_BITS, down - 1)
        self._survey(columns.min(), rows.min(), columns.max(), rows.max())

    def copy(self, other: "Halls") -> None:
        self._halls[...] = other._halls
        self.field.roofs = other.field.roofs
        self.field.any_halls = other.field.any_halls

    def _survey(self, left: int, top: int, right: int, bottom: int) -> None:
        """Find which of these tiles are halls, leaving out the map's outermost cells."""
        grid = self.ground.grid
        ground = self.ground
        if (min(grid.width, grid.height) >> HALL_BITS) == 0:
            return
        xs = [1, *range(1 << HALL_BITS, self._halls.shape[1] << HALL_BITS, 1 << HALL_BITS), grid.width - 1]
        ys = [1, *range(1 << HALL_BITS, self._halls.shape[0] << HALL_BITS, 1 << HALL_BITS), grid.height - 1]
        for row in range(top, bottom + 1):
            if left == right and not (self._halls[row, left] or ground.is_roofed(grid.index(xs[left], ys[row]))):
                continue  # one open cell settles it
            strip = Window(xs[left], ys[row], xs[right + 1] - xs[left], ys[row + 1] - ys[row])
            clear = ground.roofed_rows(strip) & ~ground.wall_rows(strip)
            starts = np.array(xs[left : right + 1]) - xs[left]
            self._halls[row, left : right + 1] = np.logical_and.reduceat(clear.all(axis=0), starts)
        self.field.any_halls = bool(self._halls.any())
