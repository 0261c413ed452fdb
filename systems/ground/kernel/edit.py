"""Changes that reach the fire from outside: new ground, new rates, and cells lit or put out between ticks."""

from ...native import compiled, entry, kernel, prefetch, reserve
from ..moments import NEVER, TICK_BITS
from .burn import confined, warm
from .crossing import doubt, doubt_sources, expose, new_pin, touch, touch_around, unpin
from .field import ARRIVALS, BURN_OUTS, CHECKS, WHEEL, Field
from .layout import (
    ALIGHT,
    BURNS,
    DETAIL,
    DETAIL_BITS,
    FUEL,
    FUEL_SHIFT,
    GATHERED,
    GROUND_FUEL,
    GUARDED,
    LAYERED,
    MOISTURE,
    READY,
    RESIZED,
    ROOFED,
    SENTINEL,
    SMALL,
    SMALL_SHIFT,
    SPENT,
    UNREACHED,
)
from .queue import AHEAD, earlier, empty, entries, fetch_around, push, upcoming
from .sizes import out_tick, post_sentinels, recount, recount_small_neighbours, settle


@kernel()
def set_burn_out(f: Field, cell: int, when: int) -> None:
    f.when[cell] = when
    f.margin[cell] = 0 if f.state[cell] & SMALL else out_tick(f, cell) - f.tick
    push(f, BURN_OUTS + (out_tick(f, cell) & (WHEEL - 1)), cell)
    if f.watching:
        warm(f, cell)


@kernel()
def rewrite_cell(f: Field, cell: int, state: int, when: int, blame: int) -> None:
    before = f.state[cell]
    f.rewritten += 1
    if before & READY and not state & READY:
        unpin(f, cell)
    if before & ALIGHT and (not state & ALIGHT or (when >> DETAIL_BITS) < (f.when[cell] >> DETAIL_BITS)):
        post_sentinels(f, cell)
    if before & state & ALIGHT:
        f.state[cell] = state | (f.state[cell] & (SMALL | GUARDED))
        f.blame[cell] = blame
        if when != f.when[cell]:
            f.state[cell] &= ~GUARDED
            set_burn_out(f, cell, when)
            doubt(f, cell)
    elif state & ALIGHT:
        f.state[cell] = state | (f.class_of[1] << SMALL_SHIFT)
        f.blame[cell] = blame
        set_burn_out(f, cell, when)
        for way in range(f.ways):  # its crossings begin now, even if its fire began earlier, somewhere else
            target = cell + f.step[way]
            if f.state[target] & READY:
                pin = f.pin[target] or new_pin(f, target, 0)
                f.lasts[pin + way] = NEVER
        recount(f, cell)
        recount_small_neighbours(f, cell)
        reserve(f, f.caught, f.caught_count + 1)
        f.caught[f.caught_count] = cell
        f.caught_count += 1
        f.alight += 1
        f.smoking |= confined(f, cell)
    else:
        f.state[cell] = state
        if before & ALIGHT:
            f.marks[cell] &= ~(RESIZED | SENTINEL)
            reserve(f, f.went_out, f.went_out_count + 1)
            f.went_out[f.went_out_count] = cell
            f.went_out_count += 1
            f.alight -= 1
        if state & READY and not before & READY:
            expose(f, cell)


@entry
def rewrite(f: Field, count: int) -> int:
    """Give each cell of the batch its new state and, if that is alight, its burn-out and blame."""
    for index in range(count):
        touch(f, f.batch_cell[index])
        touch_around(f, f.batch_cell[index])
    for index in range(count):
        rewrite_cell(f, f.batch_cell[index], f.batch_value[index], f.batch_when[index], f.batch_blame[index])
    return 0


@kernel(inline=True)
def layer(f: Field, cell: int) -> None:
    """Get a cell ready to burn with something other than its ground."""
    if not (f.state[cell] & (READY | LAYERED)) and f.material[f.ground[cell] & GROUND_FUEL] & BURNS:
        f.ground[cell] |= SPENT


@kernel(inline=True)
def kindle(f: Field, cell: int, fuel: int, ticks: int, lead: int) -> tuple[int, int]:
    """Use up a cell's ground, or a liquid on it, for a fire that starts now. Returns that fire's `state` and `when`.

    With so many `ticks` it is a flame without fuel, which uses up nothing. It lasts `lead` moments more.
    """
    own = f.ground[cell] & GROUND_FUEL
    surface = (f.state[cell] & (ROOFED | MOISTURE)) | (fuel << FUEL_SHIFT)
    life = ticks or f.burning[f.class_of[1] * f.surfaces + surface]
    layered = f.state[cell] & LAYERED or (LAYERED if fuel != own else 0)
    layer(f, cell)
    if layered and not ticks and (fuel == own or not f.material[own] & BURNS):
        f.ground[cell] |= SPENT
    out = ((f.tick + life) << TICK_BITS) + lead
    return surface | ALIGHT | layered, (out << DETAIL_BITS) | life


@entry
def light(f: Field, cell: int, fuel: int, blame: int, ticks: int, lead: int) -> int:
    """Set a cell alight from now, as `kindle` says. Of two fires, it shows the greater `Burn`."""
    state, when = kindle(f, cell, fuel, ticks, lead)
    if f.state[cell] & ALIGHT and (f.when[cell], f.state[cell] & FUEL, f.blame[cell]) > (when, state & FUEL, blame):
        state = (state & ~FUEL) | (f.state[cell] & FUEL)
        when = f.when[cell]
        blame = f.blame[cell]
    touch(f, cell)
    touch_around(f, cell)
    rewrite_cell(f, cell, state, when, blame)
    return 0


@entry
def finish(f: Field) -> int:
    """End a change that `rewrite`, `light`, `touch_front` or `saving.enrol` began."""
    settle(f)
    return 0


@entry
def touch_front(f: Field) -> int:
    """Pin every crossing under way, and list their cells in `f.touched`. Returns how many cells there are.

    A cell that fire will reach is among the arrivals; one that it will not has only guarded sources.
    """
    for slot in range(WHEEL):
        end = f.heads[ARRIVALS + slot]
        while end:
            for index in entries(end):
                if compiled():
                    fetch_around(f, upcoming(f, end, index + AHEAD))
                    prefetch(f.marks, upcoming(f, end, index + AHEAD))
                touch(f, f.pool[index])
            end = earlier(f, end)
        end = f.heads[CHECKS + slot]
        while end:
            for index in entries(end):
                if f.state[f.pool[index]] & GUARDED:
                    touch_around(f, f.pool[index])
            end = earlier(f, end)
    return f.touched_count


@entry
def reschedule(f: Field, slot_bits: int) -> int:
    """Re-time the whole front, which has been touched, into an empty calendar whose slots may have a new width."""
    empty(f, ARRIVALS)
    f.slot_bits = slot_bits
    for index in range(f.touched_count):
        f.when[f.touched[index]] = UNREACHED
    settle(f)
    return 0


@kernel()
def gather_alight(f: Field) -> int:
    count = 0
    state = f.state
    reserve(f, f.batch_cell, f.alight)
    for slot in range(BURN_OUTS, BURN_OUTS + WHEEL):
        end = f.heads[slot]
        while end:
            for index in entries(end):
                if compiled():
                    prefetch(state, upcoming(f, end, index + 4 * AHEAD))
                if (state[f.pool[index]] & (GATHERED | ALIGHT)) == ALIGHT:
                    state[f.pool[index]] |= GATHERED
                    f.batch_cell[count] = f.pool[index]
                    count += 1
            end = earlier(f, end)
    for index in range(count):
        state[f.batch_cell[index]] ^= GATHERED
    return count


@entry
def list_alight(f: Field) -> int:
    """Put the alight cells in the batch, in no order. Returns how many there are."""
    return gather_alight(f)


@entry
def hasten(f: Field, before: int, after: int) -> int:
    """Scale by after / before the time left to open ground that is alight, once the front has been touched."""
    now = f.tick << TICK_BITS
    count = gather_alight(f)
    empty(f, BURN_OUTS)
    for index in range(count):
        cell = f.batch_cell[index]
        when = f.when[cell]
        state = f.state[cell]
        if not (state & (ROOFED | LAYERED)):
            left = min(((when >> DETAIL_BITS) - now) * after // before, ((when & DETAIL) << TICK_BITS) + 1)
            when = ((now + max(1, left)) << DETAIL_BITS) | (when & DETAIL)
        set_burn_out(f, cell, when)  # every proof lapses, so no sentinel is needed
        if state & GUARDED:
            f.state[cell] = state ^ GUARDED
            doubt(f, cell)
    for index in range(f.touched_count):
        doubt_sources(f, f.touched[index])
    return 0


@entry
def warm_all(f: Field) -> int:
    """Warm the blocks of all the alight cells."""
    for index in range(gather_alight(f)):
        warm(f, f.batch_cell[index])
    return 0
