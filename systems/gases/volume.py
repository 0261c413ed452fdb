"""One gas, as kernels see it."""

from typing import Any

import numpy as np

from ..native import Memory, column, kernel, layout, scalar
from .air import BAND, GROUP, MOST_REACH, Air

SQUARE_SHARE, HEX_SHARE = 3, 2
"""The 16ths of a difference that cross an edge: the same pace on each grid, and too little to slosh to and fro."""
STEEPEST = 800
"""No greater difference counts over a long stride, or a puff would throw out four copies of itself."""
PART_BITS = 7
WHOLE = 1 << PART_BITS
LEAD_BITS = 3
"""Gas takes the blame of a neighbour's that is denser by more than an eighth."""


@layout
class Volume(Memory):
    amount = column("i2")
    """By place."""
    owner = column("u1")
    owner_bytes = scalar()
    """By place, and then again for a high byte: whose gas it is, in a list of culprits. With one culprit, nothing."""

    awake = column("u1")
    """By tile. A step can change only these, and those beside them in their bands."""
    left = column("i4", table="bands", offset=0)
    right = column("i4", table="bands", offset=4)
    """The groups between which a band's awake tiles are. `right` is 0 if it has none."""
    moving = scalar()
    """Whether any tile is awake."""
    box_left = scalar()
    box_top = scalar()
    box_right = scalar()
    box_bottom = scalar()
    """Columns and rows that hold all the gas, and will after the next step."""

    strides = scalar()
    """A step is some passes, in each of which cells so far apart even out. An octal digit each, the first lowest."""
    gusts = scalar()
    """Then so many passes in which the wind moves gas by a cell."""
    gust_across = scalar()
    gust_down = scalar()
    gust_slant = scalar()
    """The share that each moves along an axis, of WHOLE; or against it, if negative."""
    reach = scalar()
    """Of all the passes."""
    fades = scalar()
    settling_bits = scalar()
    settling_bias = scalar()
    densest = scalar()
    """Then, if the gas fades, a cell loses (amount + bias) >> bits, and any that it has over `densest`."""
    thinning = scalar()
    """And in the open, this share of the rest, rounded up."""


def _as_16_bits(value: Any) -> Any:
    return np.int16(value)


@kernel(inline=True, when_compiled=_as_16_bits)
def short(value: Any) -> Any:
    """Tells the compiler that 16 bits will do, so that it works on more cells at a time."""
    return value


@kernel(inline=True)
def part_of(amount: Any, share: int, bias: int) -> Any:
    """(amount * share + bias) // WHOLE, within 16 bits. It takes arrays too."""
    wholes = short(amount) >> PART_BITS
    rest = amount & (WHOLE - 1)
    return short(wholes * short(share) + (short(rest * short(share) + bias) >> PART_BITS))


@kernel(inline=True)
def margin_of(v: Volume) -> int:
    """Round the cells that are worked on. It is even, so that hex rows keep their parity."""
    return (v.reach + 1) & ~1


@kernel(inline=True)
def wake(air: Air, v: Volume, band: int, group: int) -> None:
    if 0 <= band < air.bands:
        v.awake[band * air.groups + group] = 1
        v.left[band] = min(v.left[band], group) if v.right[band] else group
        v.right[band] = max(v.right[band], group + 1)


@kernel()
def take_stock(air: Air, v: Volume) -> None:
    """After tiles have been woken: set `moving`, and widen the box."""
    left = air.groups
    top = air.bands
    right = 0
    bottom = 0
    for band in range(air.bands):
        if v.right[band]:
            left, right = min(left, v.left[band]), max(right, v.right[band])
            top = min(top, band)
            bottom = band + 1
    v.moving = bottom > 0
    if bottom:
        v.box_left = min(v.box_left, max(left - 1, 0) * GROUP)
        v.box_right = max(v.box_right, min((right + 1) * GROUP, air.width))
        v.box_top = min(v.box_top, top * BAND)
        v.box_bottom = max(v.box_bottom, min(bottom * BAND, air.height))


def wake_box(air: Air, v: Volume, left: int, top: int, right: int, bottom: int) -> None:
    """Gas may move between these columns and rows, the last included."""
    groups = air.groups
    awake = v.awake
    lefts = v.left
    rights = v.right
    first, stop = left // GROUP, right // GROUP + 1
    flags = b"\1" * (stop - first)
    for band in range(max(top - MOST_REACH, 0) // BAND, min((bottom + MOST_REACH) // BAND + 1, air.bands)):
        awake[band * groups + first : band * groups + stop] = flags
        if first < lefts[band] or not rights[band]:
            lefts[band] = first
        if stop > rights[band]:
            rights[band] = stop
