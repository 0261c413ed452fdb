"""The steps of fleeing creatures, each read off three maps of the ground around them."""

from ..cells.boards import Boards, holds, spare
from ..ground.crowd import Crowd
from ..native import entry, kernel, reserve
from .flight_maps import ALARMING, CLEARED, FLAME_DEPTH, FlightMaps

FREE, SHELTERED, TRAPPED = range(3)


@kernel(inline=True)
def height(level: int) -> int:
    """Of a value of `way_out` or `refuge`, so that higher is better and none is worst."""
    return -level & 255


@kernel()
def best_step(b: Boards, c: FlightMaps, cell: int, clever: bool) -> int:
    """The neighbour to step to, or the cell itself. Every step climbs one of the maps, so nobody dithers."""
    room = c.room
    step = b.step
    side = b.side
    sheltering = clever and c.refuge[cell] != 0
    best = cell
    highest = height(c.refuge[cell] if sheltering else c.way_out[cell])
    most_room = 255 if sheltering else room[cell]
    for way in range(b.ways):
        other = cell + step[way]
        level = height(c.refuge[other] if sheltering else c.way_out[other])
        if level >= highest and (level > highest or room[other] > most_room):
            if side[2 * way] and not holds(b.word, b.entries + way * b.span, other):
                continue
            best = other
            highest = level
            most_room = room[other]
    return best


@kernel()
def next_step(b: Boards, c: FlightMaps, cell: int, clever: bool) -> int:
    """`best_step` or, in a corner where every step is level, one to a cell from which there is a step up."""
    best = best_step(b, c, cell, clever)
    if best == cell and not c.way_out[cell] and not (clever and c.refuge[cell]):
        for way in range(b.ways):
            other = cell + b.step[way]
            if not b.side[2 * way] and c.room[other] == c.room[cell] and best_step(b, c, other, clever) != other:
                return other
    return best


@entry
def flee(b: Boards, c: FlightMaps, crowd: Crowd) -> int:
    """Plan this tick's run for each creature that is alarmed. Returns how many are."""
    plans = steps = 0
    for row in range(crowd.count):
        if not (crowd.speed[row] and c.room[crowd.cell[row]] and holds(b.word, spare(b, ALARMING), crowd.cell[row])):
            continue
        start = crowd.cell[row]
        speed = abs(crowd.speed[row])
        clever = crowd.speed[row] < 0
        reserve(c, c.x, steps + speed)
        reserve(c, c.runner, plans + 1)
        cell = start
        for _ in range(speed):
            other = next_step(b, c, cell, clever)
            if other == cell:
                break
            cell = other
            line = 2 * (other - b.first) // b.pitch
            c.x[steps] = b.left + cell - b.first - ((line * b.pitch + 1) >> 1)
            c.y[steps] = b.top + line
            steps += 1
        way_out = c.way_out[cell]
        # For one who is running out of flames or to a shelter, it is too soon to say.
        running = cell != start and (c.room[cell] <= FLAME_DEPTH or way_out > CLEARED)
        if 0 < way_out < CLEARED or (clever and c.refuge[cell]) or running:
            c.outlook[plans] = FREE
        else:
            c.outlook[plans] = SHELTERED if way_out == CLEARED else TRAPPED
        c.runner[plans] = crowd.entity[row]
        c.end[plans] = steps
        plans += 1
    return plans
