"""The size class of each blaze, without counting its cells every tick.

A blaze below the largest class is small enough to count again whenever it changes. A cell in one of the largest class
holds a proof instead: enough touching cells will all be alight until some tick. A cell that catches inherits its
source's proof, and a new one is sought only if that will lapse while the cell still has fuel beside it.

Putting a cell out early can break proofs anywhere in its blaze. Each such proof still connects its holder to a
neighbour of that cell, so those neighbours become sentinels, which keep proving their size without trusting others.
"""

from ...native import compiled, kernel, prefetch
from ..moments import TICK, TICK_BITS
from .crossing import doubt, retime, touch_around
from .field import CHECKS, WHEEL, Field
from .layout import (
    ALIGHT,
    DETAIL_BITS,
    GATHERED,
    GUARDED,
    READY,
    RESIZED,
    SENTINEL,
    SMALL,
    SMALL_SHIFT,
    TOUCHED,
    UNREACHED,
)
from .queue import AHEAD, fetch_around, push

_OUT_BITS = DETAIL_BITS + TICK_BITS
_ROUNDING = (TICK - 1) << DETAIL_BITS
_GATHERED_ALIGHT = GATHERED | ALIGHT


@kernel(inline=True)
def out_tick(f: Field, cell: int) -> int:
    """The tick in which an alight cell burns out."""
    return (f.when[cell] + _ROUNDING) >> _OUT_BITS


@kernel(inline=True)
def proved_until(f: Field, cell: int) -> int:
    return out_tick(f, cell) - f.margin[cell]


@kernel(inline=True)
def recount(f: Field, cell: int) -> None:
    """Have `settle` count the blaze of this alight cell."""
    if not f.marks[cell] & RESIZED:
        f.marks[cell] |= RESIZED
        doubt(f, cell)


@kernel()
def recount_small_neighbours(f: Field, cell: int) -> None:
    for way in range(f.ways):
        if f.state[cell + f.step[way]] & SMALL:
            recount(f, cell + f.step[way])


@kernel()
def post_sentinels(f: Field, cell: int) -> None:
    """A cell is going out sooner than proofs have assumed."""
    for way in range(f.ways):
        other = cell + f.step[way]
        if f.state[other] & ALIGHT:
            f.marks[other] |= SENTINEL
            f.state[other] &= ~GUARDED
            recount(f, other)


@kernel()
def flood(f: Field, seed: int, horizon: int, trusting: bool) -> tuple[int, int]:
    """Gather into `f.flood` the touching cells that outlast `horizon`, until they prove the largest class.

    Returns how many were gathered, and the tick until which the proof holds, or 0 if there is none.
    """
    found = f.flood
    state = f.state
    whens = f.when
    steps = f.step
    largest = f.largest
    ways = f.ways
    straight = min(ways, f.diagonals)
    lasting = ((horizon + 1) << _OUT_BITS) - _ROUNDING  # the least `when` that outlasts it
    found[0] = seed
    state[seed] |= GATHERED
    count = 1
    done = 0
    done_diagonally = 0
    first_out = seed
    until = UNREACHED
    proved = largest == 1
    while done_diagonally < count and not proved:
        if done < count:
            cell = found[done]
            first, stop = 0, straight
            done += 1
        else:  # seldom needed
            cell = found[done_diagonally]
            first, stop = straight, ways
            done_diagonally += 1
        for way in range(first, stop):
            other = cell + steps[way]
            if (state[other] & _GATHERED_ALIGHT) == ALIGHT and whens[other] >= lasting:
                if trusting and not state[other] & SMALL and proved_until(f, other) > horizon:
                    until = proved_until(f, other)
                    proved = True
                    break
                state[other] |= GATHERED
                found[count] = other
                count = count + 1
                if whens[other] < whens[first_out]:
                    first_out = other
                if count == largest:
                    proved = True
                    break
    for index in range(count):
        state[found[index]] ^= GATHERED
    return count, min(until, out_tick(f, first_out)) if proved else 0


@kernel()
def measure(f: Field, seed: int) -> None:
    """Find the size class of a cell's blaze, and give it to every cell that the search visits."""
    trusting = not f.marks[seed] & SENTINEL
    ahead = 0 if f.state[seed] & SMALL else ((out_tick(f, seed) - f.tick) * 3) >> 2  # a lasting proof is worth a try
    count, until = flood(f, seed, f.tick + ahead, trusting)
    while ahead and not until:
        ahead >>= 2
        count, until = flood(f, seed, f.tick + ahead, trusting)
    size = 0 if until else f.class_of[count] << SMALL_SHIFT
    for index in range(count):
        cell = f.flood[index]
        before = f.state[cell] & SMALL
        if before != size:
            touch_around(f, cell)
            f.state[cell] = (f.state[cell] & ~SMALL) | size
        if size:
            f.margin[cell] = 0
            f.marks[cell] &= ~(RESIZED | SENTINEL)
            continue
        if before or not index or until > proved_until(f, cell):
            f.margin[cell] = out_tick(f, cell) - until
        f.marks[cell] &= ~RESIZED
        if before:
            f.state[cell] &= ~GUARDED
            doubt(f, cell)
            recount_small_neighbours(f, cell)


@kernel(inline=True)
def share_proof(f: Field, cell: int, until: int) -> None:
    """Give a cell a proof, if that is better than its own."""
    f.margin[cell] = min(f.margin[cell], max(out_tick(f, cell) - until, 0))


@kernel(inline=True)
def guard(f: Field, cell: int) -> None:
    f.state[cell] |= GUARDED
    push(f, CHECKS + (max(proved_until(f, cell), f.tick) & (WHEEL - 1)), cell)


@kernel()
def renew(f: Field, cell: int, needed: int) -> None:
    """Prove until a tick the size of a new cell's blaze, which is of the largest class; or else guard the cell."""
    if needed <= out_tick(f, cell):
        for way in range(f.ways):
            if (f.state[cell + f.step[way]] & (ALIGHT | SMALL)) == ALIGHT:
                share_proof(f, cell, proved_until(f, cell + f.step[way]))
        if proved_until(f, cell) < needed:
            ahead = ((out_tick(f, cell) - f.tick) * 13) >> 4  # the newest cells make the proof that lasts longest
            count, until = flood(f, cell, max(needed - 1, f.tick + ahead), True)
            for index in range(count if until else 0):
                if not f.state[f.flood[index]] & SMALL:
                    share_proof(f, f.flood[index], until)
    if proved_until(f, cell) < needed:
        guard(f, cell)


@kernel(inline=True)
def fuel_beside_until(f: Field, cell: int) -> int:
    """The latest moment at which a cell may have unlit fuel beside it; 0 if it has none."""
    last = 0
    for way in range(f.ways):
        other = cell + f.step[way]
        if f.state[other] & READY:
            last = max(last, f.when[other])
    return last >> DETAIL_BITS


@kernel(inline=True)
def guard_sources(f: Field, target: int) -> None:
    """A cell that has been re-timed may wait longer than its burning neighbours reckoned.

    Their proofs outlast this tick, whose checks are over: each was unguarded with fuel beside it, or has been measured.
    """
    waits = f.when[target] >> DETAIL_BITS
    for way in range(f.ways):
        source = target - f.step[way]
        if (f.state[source] & (ALIGHT | GUARDED)) == ALIGHT and (proved_until(f, source) << TICK_BITS) < waits:
            guard(f, source)


@kernel(inline=True)
def unproved(f: Field, cell: int) -> bool:
    return not f.state[cell] & SMALL and proved_until(f, cell) <= f.tick


@kernel()
def settle(f: Field) -> None:
    """Finish a change: put the doubted sizes right, then re-time the touched cells."""
    done = 0
    while done < f.doubted_count:
        cell = f.doubted[done]
        if compiled():
            later = f.doubted[min(done + AHEAD, f.doubted_count - 1)]
            fetch_around(f, later)
            prefetch(f.marks, later)
        done += 1
        if not f.state[cell] & ALIGHT:
            f.marks[cell] &= ~(RESIZED | SENTINEL)
            continue
        if f.marks[cell] & RESIZED:
            measure(f, cell)
        if f.state[cell] & GUARDED:
            continue
        sentinel = f.marks[cell] & SENTINEL
        needed = UNREACHED if sentinel else fuel_beside_until(f, cell)
        if needed and (sentinel or unproved(f, cell)):
            measure(f, cell)
        if needed > (proved_until(f, cell) << TICK_BITS):
            guard(f, cell)
    for index in range(f.touched_count):
        cell = f.touched[index]
        if compiled():
            fetch_around(f, f.touched[min(index + AHEAD, f.touched_count - 1)])
        f.marks[cell] &= ~TOUCHED
        if f.state[cell] & READY:
            retime(f, cell)
            guard_sources(f, cell)
    f.doubted_count = f.touched_count = 0
