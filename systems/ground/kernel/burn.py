"""The ticks of a fire: cells catch in the order the fire reaches them, then those whose time is up burn out."""

from typing import Any

from ....rules.grid import BORDER_ROWS
from ...native import compiled, entry, kernel, prefetch, reserve
from ..moments import TICK, TICK_BITS
from .crossing import crossing, doubt, expect, expose, touch_around, unpin
from .field import ARRIVALS, BLOCK_BITS, BURN_OUTS, CHECKS, HALL_BITS, STRAIGHT, WARM_BITS, WAYS, WHEEL, Field
from .layout import (
    ALIGHT,
    BURNS,
    DETAIL,
    DETAIL_BITS,
    FUEL,
    FUEL_SHIFT,
    GROUND_FUEL,
    GUARDED,
    LAYERED,
    MARK,
    READY,
    RESIZED,
    ROOFED,
    SENTINEL,
    SMALL,
    SMALL_SHIFT,
    SPENT,
    SURFACE,
    WAY_SHIFT,
)
from .queue import AHEAD, CHUNK, entries, fetch_around, push, release, take, upcoming
from .sizes import out_tick, proved_until, recount, recount_small_neighbours, renew, settle, share_proof
from .usual import reach_out_as_usual, reach_out_roughly

LOG_LIMIT = 1 << 15
"""`burn` hands over its news once this many cells have caught, while the list is still in the cache."""


@kernel(inline=True)
def reach_along(f: Field, cell: int, ways: range, now: int, size: int, life: int) -> tuple[int, int, int]:
    """Returns when the last of these neighbours will catch, the states of those that won't, and their best proof."""
    states = f.state
    whens = f.when
    steps = f.step
    last = around = proved = 0
    for way in ways:
        target = cell + steps[way]
        entered = states[target]
        if entered & READY:
            first = whens[target]
            lasts = crossing(f, target, entered, way, size, life)
            mine = ((now + lasts) << DETAIL_BITS) | (way << WAY_SHIFT)
            if mine < first and lasts <= (life << TICK_BITS):
                prefetch(whens, target + steps[way])
                expect(f, target, first, mine)
                first = mine
            if first > last:
                last = first
        else:
            around |= entered
            if compiled():
                proved = max(proved, proved_until(f, target) * ((entered & ALIGHT) != 0))
    return last, around, proved


@kernel()
def reach_out(f: Field, cell: int, now: int, size: int, life: int) -> int:
    """Start the crossings out of a cell that has just caught. Returns when the last of its neighbours will catch."""
    one = reach_along(f, cell, range(STRAIGHT), now, size, life)  # in halves, each short enough to be unrolled
    other = reach_along(f, cell, range(STRAIGHT, WAYS), now, size, life)
    if f.state[cell] & LAYERED:
        light_liquid(f, cell)
    if (f.state[cell] | one[1] | other[1]) & SMALL:
        recount(f, cell)
        recount_small_neighbours(f, cell)
        return 0
    if compiled():
        share_proof(f, cell, max(one[2], other[2]))
    return max(one[0], other[0])


@kernel(inline=True)
def catch(f: Field, cell: int, arrival: int) -> None:
    """Light a cell that a crossing has reached."""
    now = arrival >> DETAIL_BITS
    step = f.step[(arrival & DETAIL) >> WAY_SHIFT]
    state = f.state[cell]
    if arrival & MARK:
        small = 0
        life = f.burning[state]
        usual = True
    else:
        behind = f.state[cell - step]
        small = behind & SMALL
        life = f.burning[(small >> SMALL_SHIFT) * f.surfaces + (state & SURFACE)]
        unlike = ((behind ^ state) | (f.state[cell + step] ^ state)) & ~(READY | ALIGHT | GUARDED)
        usual = not (unlike or state & LAYERED)
    out = f.tick + life
    proved = proved_until(f, cell - step)
    if f.pin[cell]:
        unpin(f, cell)
    f.state[cell] = (state ^ (READY | ALIGHT)) | small
    f.when[cell] = ((now + (life << TICK_BITS)) << DETAIL_BITS) | life
    f.blame[cell] = f.blame[cell - step]
    f.margin[cell] = margin = out - proved if proved < out else 0
    push(f, BURN_OUTS + (out & (WHEEL - 1)), cell)
    last = -1
    if usual and f.roughness:
        last = reach_out_roughly(f, cell, state, now, life)
    elif usual:
        last = reach_out_as_usual(f, cell, state, now, life, arrival & MARK)
    if last < 0:
        last = reach_out(f, cell, now, small >> SMALL_SHIFT, life)
        margin = f.margin[cell]
    if (last >> DETAIL_BITS) > ((out - margin) << TICK_BITS):
        renew(f, cell, ((last >> DETAIL_BITS) + TICK - 1) >> TICK_BITS)


@kernel(inline=True)
def fuel_beneath(f: Field, cell: int) -> bool:
    """Whether the ground under a LAYERED cell's surface is still there to be lit."""
    return not f.ground[cell] & SPENT and (f.material[f.ground[cell]] & BURNS) != 0


@kernel()
def light_liquid(f: Field, cell: int) -> None:
    if not fuel_beneath(f, cell):
        f.ground[cell] |= SPENT
    else:
        reserve(f, f.lit_liquids, f.lit_liquids_count + 1)
        f.lit_liquids[f.lit_liquids_count] = cell
        f.lit_liquids_count += 1


@kernel()
def arrive(f: Field, slot: int) -> None:
    """Light the cells due in one slot. No crossing is shorter than a slot, so their order makes no difference."""
    place = ARRIVALS + (slot & (WHEEL - 1))
    end = take(f, place)
    count = f.caught_count
    while end:
        reserve(f, f.caught, count + CHUNK)
        for index in entries(end):
            cell = f.pool[index]
            if compiled():
                fetch_around(f, upcoming(f, end, index + AHEAD))
            if f.state[cell] & READY:
                arrival = f.when[cell]
                due = ((arrival >> DETAIL_BITS) - 1) >> f.slot_bits
                if due == slot:
                    catch(f, cell, arrival)
                    f.caught[count] = cell
                    count += 1
                elif ((due - slot) & (WHEEL - 1)) == 0 and (arrival >> 62) == 0:
                    push(f, place, cell)
        end = release(f, end)
    f.alight += count - f.caught_count
    f.caught_count = count


@kernel()
def burn_out_with_care(f: Field, cell: int) -> None:
    """Burn out a cell that may have fuel beside or under it, or belong to a small blaze."""
    touch_around(f, cell)
    state = f.state[cell]
    after = state & SURFACE & ~ALIGHT
    if state & LAYERED:
        ground = f.ground[cell]
        after = (after & ~FUEL) | ((ground & GROUND_FUEL) << FUEL_SHIFT) | (READY if fuel_beneath(f, cell) else 0)
    f.state[cell] = after
    f.marks[cell] &= ~(RESIZED | SENTINEL)
    if after & READY:
        expose(f, cell)
    if state & SMALL:
        recount_small_neighbours(f, cell)


@kernel()
def burn_out(f: Field) -> None:
    tick = f.tick
    states = f.state
    place = BURN_OUTS + (tick & (WHEEL - 1))
    end = take(f, place)
    count = f.went_out_count
    while end:
        reserve(f, f.went_out, count + CHUNK)
        for index in entries(end):
            cell = f.pool[index]
            if compiled():
                prefetch(states, upcoming(f, end, index + 4 * AHEAD))
            state = states[cell]
            if state & ALIGHT:
                due = out_tick(f, cell)
                if due == tick:
                    if state & (GUARDED | LAYERED | SMALL):
                        burn_out_with_care(f, cell)
                    else:
                        states[cell] = state ^ ALIGHT
                    f.went_out[count] = cell
                    count += 1
                elif ((due - tick) & (WHEEL - 1)) == 0:
                    push(f, place, cell)
        end = release(f, end)
    f.alight -= count - f.went_out_count
    f.went_out_count = count


@kernel()
def check_proofs(f: Field) -> None:
    end = take(f, CHECKS + (f.tick & (WHEEL - 1)))
    while end:
        for index in entries(end):
            cell = f.pool[index]
            if f.state[cell] & GUARDED:
                f.state[cell] ^= GUARDED
                doubt(f, cell)
        end = release(f, end)


@kernel(inline=True)
def point_of(f: Field, cell: int) -> tuple[int, int]:
    row = 2 * cell // f.pitch
    return cell - ((row * f.pitch + 1) >> 1) - 1, row - BORDER_ROWS


@kernel(inline=True)
def block_of(f: Field, cell: Any) -> Any:
    row = 2 * cell // f.pitch
    return ((row >> BLOCK_BITS) + 1) * f.blocks_across + ((cell - ((row * f.pitch + 1) >> 1)) >> BLOCK_BITS) + 1


@kernel(inline=True)
def confined(f: Field, cell: int) -> bool:
    """Whether a cell's roof holds smoke in."""
    if not (f.state[cell] & ROOFED and f.roofs):
        return False
    if not f.any_halls:
        return True
    x, y = point_of(f, cell)
    down, across = min(y >> HALL_BITS, f.halls_down - 1), min(x >> HALL_BITS, f.halls_across - 1)
    return not f.halls[down * f.halls_across + across]


@kernel(inline=True)
def warm_block(f: Field, block: int, until: int) -> None:
    """Have a block watched until a tick, and raise the alarm if it is occupied and was cold."""
    if f.warm_until[block] < until:
        if f.occupied[block] and f.warm_until[block] <= f.tick:
            reserve(f, f.alarms, f.alarms_count + 1)
            f.alarms[f.alarms_count] = block
            f.alarms_count += 1
        f.warm_until[block] = until


@kernel(inline=True)
def warm(f: Field, cell: int) -> None:
    """Note an alight cell in its block and those around."""
    block = block_of(f, cell)
    until = out_tick(f, cell) | WARM_BITS
    if until > f.burns_until[block]:
        f.burns_until[block] = until
        for row in range(block - f.blocks_across, block + f.blocks_across + 1, f.blocks_across):
            for near in range(row - 1, row + 2):
                warm_block(f, near, until)


@entry
def burn(f: Field, until: int) -> int:
    """Play ticks up to `until`, but stop after one that other systems must see. Returns the last tick played."""
    while f.tick < until:
        if not f.alight:
            f.tick = until
            break
        f.tick += 1
        caught = f.caught_count
        went_out = f.went_out_count
        slots = TICK >> f.slot_bits
        for slot in range((f.tick - 1) * slots, f.tick * slots):
            if f.heads[ARRIVALS + (slot & (WHEEL - 1))]:
                arrive(f, slot)
        if f.heads[BURN_OUTS + (f.tick & (WHEEL - 1))]:
            burn_out(f)
        if f.heads[CHECKS + (f.tick & (WHEEL - 1))]:
            check_proofs(f)
        if f.doubted_count or f.touched_count:
            settle(f)
        if f.watching:
            for index in range(caught, f.caught_count):
                warm(f, f.caught[index])
        if f.roofs and not f.smoke_is_due:
            for index in range(caught, f.caught_count):
                if confined(f, f.caught[index]):
                    f.smoking = 1
                    break
        if f.tick == until or f.alarms_count or f.lit_liquids_count or f.smoking:
            break
        if f.caught_count > LOG_LIMIT or not f.alight:
            break
        if f.caught_count > caught or f.went_out_count > went_out:
            row = f.log_count
            reserve(f, f.log, row + 3)
            f.log[row] = f.tick
            f.log[row + 1] = f.caught_count
            f.log[row + 2] = f.went_out_count
            f.log_count = row + 3
    return f.tick
