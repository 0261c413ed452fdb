"""The steps of fleeing creatures, each read off three maps of the ground around them."""

from .native import Memory, column, entry, kernel, layout, reserve, scalar

FLAME_DEPTH = 8
"""`room` is this in the outermost flames, less deeper in, and one more for each step away from them."""
CALM, FREE, SHELTERED, TRAPPED = range(4)


@layout
class Chart(Memory):
    ways = scalar()
    step = column("i8")
    side = column("i8")
    clear = scalar()
    """The `room` at which a creature stops worrying."""

    room = column("u1", grows=True)
    """0 where it is solid."""
    way_out = column("u1", grows=True)
    refuge = column("u1", grows=True)
    """These two rise by one with each step towards clear ground, or a cleared patch; 0 where there is no way."""

    start = column("i4", table="runners", offset=0, grows=True)
    speed = column("i4", table="runners", offset=4, grows=True)
    """Negative for the clever."""
    end = column("i4", table="runners", offset=8, grows=True)
    """Where its steps end in `steps`."""
    outlook = column("i4", table="runners", offset=12, grows=True)
    steps = column("i4", grows=True)


@kernel()
def best_step(c: Chart, cell: int, clever: bool) -> int:
    """The neighbour to step to, or the cell itself. Every step climbs one of the maps, so nobody dithers."""
    room, way_out, refuge = c.room, c.way_out, c.refuge
    best, best_score = cell, -1
    for way in range(-1, c.ways):
        other = cell + c.step[way] if way >= 0 else cell
        if not room[other]:
            continue
        if clever and refuge[cell]:
            score = refuge[other] << 8 | (room[other] if refuge[other] > refuge[cell] else 0)
        else:
            score = way_out[other] << 8 | room[other]
        if score > best_score:
            if way >= 0 and c.side[2 * way] and not room[other + c.side[2 * way]] | room[other + c.side[2 * way + 1]]:
                continue
            best, best_score = other, score
    return best


@kernel()
def next_step(c: Chart, cell: int, clever: bool) -> int:
    """`best_step` or, in a corner where every step is level, one to a cell from which there is a step up."""
    best = best_step(c, cell, clever)
    if best == cell and not c.way_out[cell] and not (clever and c.refuge[cell]):
        for way in range(c.ways):
            other = cell + c.step[way]
            if not c.side[2 * way] and c.room[other] == c.room[cell] and best_step(c, other, clever) != other:
                return other
    return best


@entry
def flee(c: Chart, count: int) -> int:
    """Plan this tick's run for each runner. Returns the number of steps in all."""
    total = 0
    for runner in range(count):
        cell, speed = c.start[runner], abs(c.speed[runner])
        clever = c.speed[runner] < 0
        outlook = CALM
        if 0 < c.room[cell] < c.clear:
            reserve(c, c.steps, total + speed)
            for _ in range(speed):
                other = next_step(c, cell, clever)
                if other == cell:
                    break
                c.steps[total] = cell = other
                total += 1
            if c.way_out[cell] or (c.room[cell] <= FLAME_DEPTH and cell != c.start[runner]):
                outlook = FREE
            else:
                outlook = SHELTERED if clever and c.refuge[cell] else TRAPPED
        c.end[runner], c.outlook[runner] = total, outlook
    return total
