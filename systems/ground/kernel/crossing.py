"""How long fire takes to cross into a cell, and what becomes of a crossing when its rate changes.

Most crossings are never stored: they began when their source caught, and have run at today's rate since. Whoever is
about to change a rate first calls `touch` on the cells that may be entered, which pins their crossings down;
afterwards `retime` lets the share still to go run at the new rate.
"""

from ...native import kernel, reserve
from ..moments import NEVER, TICK_BITS
from .field import ARRIVALS, STRAIGHT, WAYS, WHEEL, Field
from .layout import (
    ALIGHT,
    DETAIL,
    DETAIL_BITS,
    GUARDED,
    LAYERED,
    READY,
    ROOFED,
    SMALL,
    SMALL_SHIFT,
    SURFACE,
    TOUCHED,
    UNREACHED,
    WALL,
    WAY_SHIFT,
)
from .queue import push


@kernel(inline=True)
def plain_crossing(f: Field, calm: int, state: int, way: int, size: int) -> int:
    """A spreading time, stretched by the way's length and by the wind on a cell of this state."""
    lasts = (calm * f.stretch[(2 * size + (1 if state & ROOFED else 0)) * WAYS + way]) >> TICK_BITS
    return NEVER if lasts >= NEVER or calm >= NEVER or not lasts else lasts


@kernel(inline=True)
def crossing(f: Field, target: int, state: int, way: int, size: int, life: int) -> int:
    """Moments to enter `target`, whose `state` this is, from a blaze of class `size` that burns for `life` ticks."""
    spreading = f.spreading
    row = size * f.surfaces
    calm = spreading[row + (state & SURFACE)]
    if way >= STRAIGHT:  # on a hex grid both sides are the target itself
        left, right = target + f.side[2 * way], target + f.side[2 * way + 1]
        if state & LAYERED:
            if f.solid[left] & f.solid[right] & WALL:
                return NEVER
        else:
            one, other = spreading[row + (f.state[left] & SURFACE)], spreading[row + (f.state[right] & SURFACE)]
            quicker = one if one < other else other
            calm = quicker if quicker > calm else calm
    lasts = plain_crossing(f, calm, state, way, size)
    if f.roughness and not state & LAYERED and lasts < NEVER:
        return roughen(f, target, lasts, life << TICK_BITS)
    return lasts


@kernel(inline=True)
def roughen(f: Field, target: int, lasts: int, life: int) -> int:
    """Vary a crossing by the cell's fixed luck, but never from one side of the source's burning time to the other."""
    luck = ((target + f.salt) * 0x2C1B3C6D) & 0x7FFFFFFF
    luck = ((luck ^ (luck >> 15)) * 0x297A2D39) & 0x7FFFFFFF
    luck = (((luck ^ (luck >> 13)) * 0x45D9F3B) >> 16) & 2047
    varied = lasts + ((lasts * (luck - 1024) * f.roughness) >> 20)
    return min(varied, life) if lasts <= life else min(max(varied, life + 1), NEVER - 1)


@kernel(inline=True)
def rescale(due: int, now: int, before: int, after: int) -> int:
    """When something `due` ends, if its whole length changes now from `before` to `after`."""
    if before == NEVER:
        return now + after
    return due if before == after else now + max(1, (due - now) * after // before)


@kernel(inline=True)
def slot_of(f: Field, arrival: int) -> int:
    return ((arrival >> DETAIL_BITS) - 1) >> f.slot_bits


@kernel(inline=True)
def expect(f: Field, target: int, before: int, arrival: int) -> None:
    """Replace a cell's earliest arrival, and enter it in the calendar unless it is in that slot already."""
    f.when[target] = arrival
    slot = slot_of(f, arrival)
    if slot != slot_of(f, before):
        push(f, ARRIVALS + (slot & (WHEEL - 1)), target)


@kernel()
def new_pin(f: Field, target: int, lasts: int) -> int:
    pin = f.pins_free
    if pin:
        f.pins_free = f.due[pin]
    else:
        pin = f.pins_used
        f.pins_used = pin + WAYS
        reserve(f, f.due, pin + WAYS)
    for way in range(WAYS):
        f.lasts[pin + way] = lasts
    f.pin[target] = pin
    return pin


@kernel(inline=True)
def unpin(f: Field, target: int) -> None:
    pin = f.pin[target]
    if pin:
        f.due[pin] = f.pins_free
        f.pins_free = pin
        f.pin[target] = 0


@kernel(inline=True)
def crossing_from(f: Field, source: int, target: int, way: int) -> tuple[int, int]:
    """When the crossing out of an alight cell would end if it had always run at today's rate, and its length."""
    life = f.when[source] & DETAIL
    lasts = crossing(f, target, f.state[target], way, (f.state[source] & SMALL) >> SMALL_SHIFT, life)
    return (f.when[source] >> DETAIL_BITS) - (life << TICK_BITS) + lasts, lasts


@kernel()
def pin_down(f: Field, target: int) -> None:
    """Store those crossings into a READY cell that are not stored yet."""
    pin = f.pin[target] or new_pin(f, target, 0)
    for way in range(f.ways):
        source = target - f.step[way]
        if not f.state[source] & ALIGHT:
            f.lasts[pin + way] = 0
        elif not f.lasts[pin + way]:
            f.due[pin + way], f.lasts[pin + way] = crossing_from(f, source, target, way)


@kernel()
def retime(f: Field, target: int) -> None:
    """Bring every crossing into a READY cell to today's rate, and expect the first of them."""
    pin = f.pin[target] or new_pin(f, target, 0)
    now = f.tick << TICK_BITS
    first = UNREACHED
    sources = 0
    for way in range(f.ways):
        source = target - f.step[way]
        if not f.state[source] & ALIGHT:
            f.lasts[pin + way] = 0
            continue
        sources += 1
        due, lasts = crossing_from(f, source, target, way)
        if f.lasts[pin + way]:
            due = rescale(f.due[pin + way], now, f.lasts[pin + way], lasts)
        f.due[pin + way] = due
        f.lasts[pin + way] = lasts
        if due <= (f.when[source] >> DETAIL_BITS) and lasts < NEVER:
            first = min(first, (due << DETAIL_BITS) | (way << WAY_SHIFT))
    if first == UNREACHED:
        f.when[target] = UNREACHED
    else:
        expect(f, target, f.when[target], first)
    if not sources:
        unpin(f, target)


@kernel(inline=True)
def doubt(f: Field, cell: int) -> None:
    """Have `settle` look at the size of this cell's blaze."""
    reserve(f, f.doubted, f.doubted_count + 1)
    f.doubted[f.doubted_count] = cell
    f.doubted_count += 1


@kernel(inline=True)
def enlist(f: Field, target: int) -> None:
    """Have `settle` re-time a cell."""
    f.marks[target] |= TOUCHED
    reserve(f, f.touched, f.touched_count + 1)
    f.touched[f.touched_count] = target
    f.touched_count += 1


@kernel()
def doubt_sources(f: Field, target: int) -> None:
    """For when the proofs of a cell's burning neighbours may have lapsed unseen."""
    for way in range(f.ways):
        if (f.state[target - f.step[way]] & (ALIGHT | GUARDED)) == ALIGHT:
            doubt(f, target - f.step[way])


@kernel(inline=True)
def touch(f: Field, target: int) -> None:
    """Pin a cell's crossings before something changes their rate."""
    if f.state[target] & READY and not f.marks[target] & TOUCHED:
        pin_down(f, target)
        enlist(f, target)


@kernel()
def touch_around(f: Field, cell: int) -> None:
    for way in range(f.ways):
        touch(f, cell + f.step[way])


@kernel(inline=True)
def await_fire(f: Field, target: int) -> None:
    """Have the crossings into a READY cell begin now."""
    new_pin(f, target, NEVER)
    if not f.marks[target] & TOUCHED:
        enlist(f, target)


@kernel()
def expose(f: Field, target: int) -> None:
    """A cell has just become READY."""
    f.when[target] = UNREACHED
    await_fire(f, target)
    doubt_sources(f, target)
