"""Spread through the heart of a large fire, where a cell is like all its neighbours and most crossings can be skipped.

A cell that finds all its neighbours alike says so in the arrivals that it offers. Whoever catches by such an arrival
has no need to look at the neighbours that it shares with its source, unless it is the quicker way to one: on
`square8` that leaves three of the eight. Any change near a cell re-times it, which takes that mark off its arrival.

The *plan* of a surface has a list of crossings for a cell with no such arrival, and then one for each way in.
"""

from ...native import kernel, prefetch, reserve
from ..moments import TICK_BITS
from .crossing import expect, plain_crossing, roughen, slot_of
from .field import ARRIVALS, WAYS, WHEEL, Field
from .layout import ALIGHT, DETAIL_BITS, GUARDED, READY, UNREACHED, WAY_SHIFT
from .queue import push

LIST = WAYS + 1
"""A list's first row says where it stops, and how long the neighbours that it skips may take to catch."""
ITS_SOURCE = WAYS
BEYOND = WAYS + 1


def shortcuts(steps: tuple[int, ...]) -> list[int]:
    """For two steps in a row, by way: the one way that leads to the same cell, or ITS_SOURCE, or BEYOND."""
    ways = {step: way for way, step in enumerate(steps)} | {0: ITS_SOURCE}
    padded = steps + (0,) * (WAYS - len(steps))
    return [ways.get(first + second, BEYOND) for first in padded for second in padded]


@kernel()
def make_plan(f: Field, state: int, life: int) -> int:
    plan = f.plans_used + 1
    f.plans_used += (WAYS + 1) * LIST
    reserve(f, f.takes, f.plans_used + 1)
    to = f.to
    takes = f.takes
    full = plan + 1
    to[plan] = full + f.ways
    takes[plan] = 0
    for way in range(f.ways):
        lasts = plain_crossing(f, f.spreading[state], state, way, 0)
        to[full + way] = f.step[way]
        marked = (lasts << DETAIL_BITS) | (way << WAY_SHIFT) | (way + 1)
        takes[full + way] = marked if lasts <= (life << TICK_BITS) else UNREACHED
    for came in range(f.ways):
        head = plan + (came + 1) * LIST
        row = head + 1
        wait = 0
        since = (takes[full + came] >> DETAIL_BITS) << DETAIL_BITS
        for way in range(f.ways):
            direct = f.shortcut[came * WAYS + way]
            if direct < WAYS and takes[full + direct] < UNREACHED and takes[full + direct] - since < takes[full + way]:
                wait = max(wait, takes[full + direct] - since)
            elif direct != ITS_SOURCE:
                to[row], takes[row] = to[full + way], takes[full + way]
                row += 1
        to[head] = row
        takes[head] = wait
    f.plan[state] = plan
    return plan


@kernel(inline=True)
def reach_out_as_usual(f: Field, cell: int, state: int, now: int, life: int, mark: int) -> int:
    """Like `reach_out`, but gives up with -1 at a neighbour that is unlike the cell.

    The straight ways come first, so a diagonal is taken only once its sides are known to be alike too. After giving
    up, `reach_out` offers the same arrivals without their marks, which replace these because they sort lower.
    """
    head = (f.plan[state] or make_plan(f, state, life)) + mark * LIST
    states = f.state
    whens = f.when
    to = f.to
    takes = f.takes
    start = now << DETAIL_BITS
    alight = (state ^ (READY | ALIGHT)) | GUARDED
    last = start + takes[head]
    for row in range(head + 1, to[head]):
        target = cell + to[row]
        entered = states[target]
        if entered == state:
            first = whens[target]
            mine = start + takes[row]
            if mine < first:
                prefetch(whens, target + to[row])
                expect(f, target, first, mine)
                first = mine
            if first > last:
                last = first
        elif (entered | GUARDED) != alight:
            return -1
    return last


@kernel(inline=True)
def reach_out_roughly(f: Field, cell: int, state: int, now: int, life: int) -> int:
    """The same with roughness, where luck may make any neighbour the quicker way, so none is skipped or marked.

    Which of them are unlit is as good as random, so they are first listed without a branch, four bits to each.
    """
    full = (f.plan[state] or make_plan(f, state, life)) + 1
    states = f.state
    whens = f.when
    alight = (state ^ (READY | ALIGHT)) | GUARDED
    unlit = unlike = last = 0
    for way in range(WAYS):
        entered = states[cell + f.step[way]]
        unlit = (unlit << 4) | (way + 1) if entered == state else unlit
        unlike |= (entered != state) & ((entered | GUARDED) != alight)
    if unlike:
        return -1
    while unlit:
        way = (unlit & 15) - 1
        unlit >>= 4
        target = cell + f.step[way]
        first = whens[target]
        takes = f.takes[full + way]
        lasts = roughen(f, target, takes >> DETAIL_BITS, life << TICK_BITS)
        mine = ((now + lasts) << DETAIL_BITS) | (way << WAY_SHIFT) if takes < UNREACHED else UNREACHED
        whens[target] = soonest = min(first, mine)
        slot = slot_of(f, soonest)
        push(f, ARRIVALS + (slot & (WHEEL - 1)), target, slot != slot_of(f, first))
        last = max(last, soonest)
    return last
