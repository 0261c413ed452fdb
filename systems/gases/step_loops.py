"""A gas's step, as loops for the compiler. `step.py` says what it is.

Each band's awake tiles are gathered side by side, with margins, into one short array. So every loop is long and
straight, and is done eight or more cells at a time. A band is put back only once the next has been gathered.
"""

from typing import Any

import numpy as np

from ...rules.gases import MOST_GAS
from ..native import kernel
from .air import BAND, GROUP, MOST_REACH, OUTDOORS, OUTDOORS_BIT, RUN, SLACK, Air, place_of, run_of
from .volume import HEX_SHARE, LEAD_BITS, SQUARE_SHARE, STEEPEST, WHOLE, Volume, margin_of, part_of, short, wake


@kernel(inline=True)
def row_start(air: Air, side: int, width: int, row: int) -> int:
    return side * air.room + SLACK + ((row * (2 * width + air.hex) + 1) >> 1)


@kernel()
def find_runs(air: Air, v: Volume, band: int, side: int) -> int:
    """List the runs of a band's tiles, which fall asleep. Returns their width, with margins."""
    run = side * (air.groups + 1)
    width = 0
    margins = 2 * margin_of(v)
    stop = -MOST_REACH * 4
    for group in range(v.left[band], v.right[band]):
        if v.awake[band * air.groups + group]:
            v.awake[band * air.groups + group] = 0
            first, last = max(group - 1, 0) * GROUP, min((group + 2) * GROUP, air.width)
            if first > stop + margins:
                air.run_first[run] = stop = first
                run += 1
                width += margins
            width += last - stop
            air.run_stop[run - 1] = stop = last
    air.run_stop[run] = v.left[band] = v.right[band] = 0
    return width


@kernel()
def gather(air: Air, v: Volume, band: int, side: int, width: int) -> int:
    """Returns whether any of the cells is in the open."""
    margin = margin_of(v)
    run = side * (air.groups + 1)
    column = 0
    found = 0
    while air.run_stop[run]:
        count = air.run_stop[run] - air.run_first[run] + 2 * margin
        for row in range(min(BAND, air.height - band * BAND) + 2 * margin):
            place = place_of(air, air.run_first[run] - margin, band * BAND + row - margin)
            at = row_start(air, side, width, row) + column
            seen = np.uint8(0)
            for x in range(count):
                air.work[at + x] = v.amount[place + x]
                air.work_links[at + x] = air.links[place + x]
                seen = np.uint8(seen | air.links[place + x])
            found |= int(seen)
            for x in range(count if v.owner_bytes else 0):
                air.work_owner[at + x] = v.owner[place + x]
            for x in range(count if v.owner_bytes > 1 else 0):
                air.work_owner[at + x] |= v.owner[air.places + place + x] << 8
        column += count
        run += 1
    return found & OUTDOORS


@kernel(inline=True)
def linked(air: Air, at: int, axis: int, stride: int) -> bool:
    return bool(short(air.work_links[at] & (RUN << (2 * axis))) >= short(run_of(stride) << (2 * axis)))


@kernel(inline=True)
def evening(air: Air, at: int, axis: int, step: int, stride: int, share: int, is_long: bool) -> Any:
    """What a cell gains from the one that is a stride along an axis."""
    difference = short(air.work[at + step * stride] - air.work[at])
    if is_long:
        difference = max(min(difference, short(STEEPEST)), short(-STEEPEST))
    sixteenths = short(difference * share)
    flow = short(short(sixteenths + ((sixteenths >> 15) & 15)) >> 4)
    return flow if linked(air, at, axis, stride) else short(0)


@kernel(inline=True)
def blown(air: Air, at: int, axis: int, step: int, gust: int) -> Any:
    """The same, by the wind."""
    here, there = air.work[at], air.work[at + step]
    loss = part_of(min(short(here), short(MOST_GAS - there)), max(gust, 0), 0)
    gain = part_of(min(short(there), short(MOST_GAS - here)), max(-gust, 0), 0)
    outdoors = air.work_links[at] & air.work_links[at + step] & OUTDOORS
    return (gain - loss) * (outdoors >> OUTDOORS_BIT) * linked(air, at, axis, 1)


@kernel(inline=True)
def exchange(air: Air, base: int, first: int, stop: int, width: int, stride: int) -> None:
    """Apply the flows."""
    down = stride * width
    slant = stride * (width + 1)
    for at in range(first, stop):
        gain = air.flow_across[at] - air.flow_across[at - stride] + air.flow_down[at] - air.flow_down[at - down]
        air.work[base + at] += gain
    for at in range(first, stop if air.hex else first):
        air.work[base + at] += air.flow_slant[at] - air.flow_slant[at - slant]


@kernel(inline=True)
def find_flows(air: Air, base: int, first: int, stop: int, width: int, stride: int, is_long: bool) -> None:
    if air.hex:
        for at in range(first - stride * (width + 1), stop):
            air.flow_across[at] = evening(air, base + at, 0, 1, stride, HEX_SHARE, is_long)
            air.flow_down[at] = evening(air, base + at, 1, width, stride, HEX_SHARE, is_long)
            air.flow_slant[at] = evening(air, base + at, 2, width + 1, stride, HEX_SHARE, is_long)
    else:
        for at in range(first - stride * width, stop):
            air.flow_across[at] = evening(air, base + at, 0, 1, stride, SQUARE_SHARE, is_long)
            air.flow_down[at] = evening(air, base + at, 1, width, stride, SQUARE_SHARE, is_long)


@kernel()
def even_out(air: Air, base: int, first: int, stop: int, width: int, stride: int) -> None:
    if stride > 1:  # two calls, so that each is compiled with only what it needs
        find_flows(air, base, first, stop, width, stride, True)
    else:
        find_flows(air, base, first, stop, width, stride, False)
    exchange(air, base, first, stop, width, stride)


@kernel()
def blow(air: Air, v: Volume, base: int, first: int, stop: int, width: int) -> None:
    for at in range(first - width - 1, stop):
        air.flow_across[at] = blown(air, base + at, 0, 1, v.gust_across)
        air.flow_down[at] = blown(air, base + at, 1, width, v.gust_down)
    for at in range(first - width - 1, stop if air.hex else 0):
        air.flow_slant[at] = blown(air, base + at, 2, width + 1, v.gust_slant)
    exchange(air, base, first, stop, width, 1)


@kernel(inline=True)
def denser(air: Air, other: int, joined: bool, most: int, owner: int) -> tuple[int, int]:
    amount = short(air.work[other])
    theirs = short(air.work_owner[other])
    leads = joined & (amount > most)
    return (amount if leads else most), (theirs if leads else owner)


@kernel(inline=True)
def heir_of(air: Air, at: int, width: int, stride: int, axes: int) -> Any:
    most = short(air.work[at] + (air.work[at] >> LEAD_BITS))
    owner = short(air.work_owner[at])
    for axis in range(axes):
        step = stride * (width + axis - 1 if axis else 1)
        most, owner = denser(air, at + step, linked(air, at, axis, stride), most, owner)
        most, owner = denser(air, at - step, linked(air, at - step, axis, stride), most, owner)
    return owner


@kernel()
def pass_blame(air: Air, base: int, first: int, stop: int, width: int, stride: int, only: int) -> None:
    """To the cells whose links have the bits `only`. The heirs wait in `flow_across`, which is free between passes."""
    if air.hex:
        for at in range(first, stop):
            air.flow_across[at] = heir_of(air, base + at, width, stride, 3)
    else:
        for at in range(first, stop):
            air.flow_across[at] = heir_of(air, base + at, width, stride, 2)
    for at in range(first, stop):
        heir = air.flow_across[at]
        owner = air.work_owner[base + at]
        air.work_owner[base + at] = heir if short(air.work_links[base + at] & only) == short(only) else owner


@kernel()
def fade(air: Air, v: Volume, first: int, stop: int, outdoors: int) -> None:
    bias = v.settling_bias
    bits = v.settling_bits & 15
    thinning = v.thinning
    for at in range(first, stop if v.fades else first):
        left = short(air.work[at] - (((air.work[at] + bias) & 0xFFFF) >> bits))
        air.work[at] = min(max(left, short(0)), short(v.densest))
    for at in range(first, stop if outdoors else first):
        loss = part_of(air.work[at], thinning, WHOLE - 1)
        air.work[at] -= loss if air.work_links[at] & OUTDOORS else short(0)


@kernel()
def move(air: Air, v: Volume, rows: int, side: int, width: int, outdoors: int) -> None:
    """Each pass leaves out the rows of the margin that no later one needs."""
    margin = margin_of(v)
    base = side * air.room
    strides = v.strides
    left = v.reach
    while left and (strides or outdoors):
        stride = (strides & 7) or 1
        left -= stride
        first, stop = row_start(air, 0, width, margin - left), row_start(air, 0, width, margin + rows + left)
        if v.owner_bytes:
            pass_blame(air, base, first, stop, width, stride, 0 if strides else OUTDOORS)
        if strides:
            even_out(air, base, first, stop, width, stride)
        else:
            blow(air, v, base, first, stop, width)
        strides >>= 3
    fade(air, v, row_start(air, side, width, margin), row_start(air, side, width, margin + rows), outdoors)


@kernel(inline=True)
def put_owners(air: Air, v: Volume, place: int, at: int, count: int, byte: int) -> None:
    for x in range(count):
        new, old = air.work_owner[at + x], v.owner[byte * air.places + place + x]
        new = short(new >> 8) if byte else short(new)
        v.owner[byte * air.places + place + x] = new if air.work[at + x] != v.amount[place + x] else old


@kernel()
def put_back(air: Air, v: Volume, band: int, side: int, width: int) -> None:
    margin = margin_of(v)
    run = side * (air.groups + 1)
    column = 0
    line = air.groups * GROUP
    lasting = short(0 if v.fades else -1)
    while air.run_stop[run]:
        first = air.run_first[run]
        count = air.run_stop[run] - air.run_first[run]
        for row in range(min(BAND, air.height - band * BAND)):
            place = place_of(air, first, band * BAND + row)
            at = row_start(air, side, width, margin + row) + column + margin
            note = first + line * (0 if row < MOST_REACH else 1 if row < BAND - MOST_REACH else 2)
            for byte in range(v.owner_bytes):
                put_owners(air, v, place, at, count, byte)
            for x in range(count):
                air.stirred[note + x] |= air.work[at + x] ^ (v.amount[place + x] & lasting)
                v.amount[place + x] = air.work[at + x]
        for group in range(first // GROUP, -(-air.run_stop[run] // GROUP)):
            for part in range(3):
                stirred = 0
                for x in range(GROUP):
                    stirred |= air.stirred[part * line + group * GROUP + x]
                    air.stirred[part * line + group * GROUP + x] = 0
                if stirred:
                    wake(air, v, band, group)
                    wake(air, v, band + part - 1, group)
        column += count + 2 * margin
        run += 1


def step_by_loops(air: Air, v: Volume) -> None:
    width = outdoors = 0
    for band in range(air.bands + 1):
        next_width = find_runs(air, v, band, band & 1) if band < air.bands and v.right[band] else 0
        next_outdoors = gather(air, v, band, band & 1, next_width) if next_width else 0
        if width:
            move(air, v, min(BAND, air.height - (band - 1) * BAND), ~band & 1, width, outdoors)
            put_back(air, v, band - 1, ~band & 1, width)
        width = next_width
        outdoors = next_outdoors
