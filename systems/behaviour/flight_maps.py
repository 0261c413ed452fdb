"""The three maps that fleeing creatures steer by: room from the flames, the way out, and the way to a refuge."""

from ..cells.boards import Boards, both, clear, copy, either, grow, holds, new_picture, paint, shift, spare, without
from ..core.world import World
from ..ground.crowd import Crowd
from ..native import Memory, column, entry, kernel, layout, scalar

FLAME_DEPTH = 8
"""`room` is this in the outermost flames, less deeper in, and one more for each step away from them."""
SEARCH_STEPS = 63
ANYONE, ANYONE_CLEVER = 1, 2
COOL, BESIDE, ALARMING, WORK = range(4)
"""The spare boards. `paint_room` leaves the first three for the other maps."""


@layout
class FlightMaps(Memory):
    alarm = scalar()
    run = scalar()
    refuge_cells = scalar()
    """These three are from the rules of movement."""

    room = column("u1")
    """0 where it is solid."""
    way_out = column("u1")
    refuge = column("u1")
    """These two rise by one with each step towards clear ground, or a cleared patch; 0 where there is no way."""

    runner = column("i4", table="plans", offset=0, grows=True)
    outlook = column("i4", table="plans", offset=4, grows=True)
    end = column("i4", table="plans", offset=8, grows=True)
    """Where its steps end."""
    x = column("i4", table="steps", offset=0, grows=True)
    y = column("i4", table="steps", offset=4, grows=True)

    def __init__(self, world: World) -> None:
        super().__init__()
        rules = world.rules.movement
        self.alarm, self.run, self.refuge_cells = rules.alarm_cells, rules.run, rules.refuge_cells


@kernel()
def paint_rings(b: Boards, board: int, value: int, rings: int) -> None:
    """Grow a board over open ground, and paint each ring, counting up from a value."""
    for ring in range(rings):
        grow(b, board, b.open, b.open)
        if not paint(b, board, value + ring):
            break


@kernel()
def paint_to_runners(b: Boards, crowd: Crowd, clever: bool, board: int, through: int, value: int) -> None:
    """Paint rings round a board, counting down from a value, until all who are alarmed are reached, or the clever.

    They climb, so what lies below them does not matter. If any is never reached, the whole map is painted.
    """
    row, word, alarming = 0, b.word, spare(b, ALARMING)
    for ring in range(value):
        while row < crowd.count:
            speed, cell = crowd.speed[row], crowd.cell[row]
            if (speed < 0 if clever else speed != 0) and holds(word, b.blank, cell) and holds(word, alarming, cell):
                break
            row += 1
        if row == crowd.count:
            break
        grow(b, board, through, through)
        if not paint(b, board, value - ring):
            break


@entry
def paint_room(b: Boards, c: FlightMaps, crowd: Crowd) -> int:
    """Returns who is alarmed, of those with a speed. If nobody is, the picture is left unfinished."""
    cool, beside, alarming, work = spare(b, COOL), spare(b, BESIDE), spare(b, ALARMING), spare(b, WORK)
    without(b, cool, b.open, b.alight)
    new_picture(b, cool)
    copy(b, beside, b.alight)
    paint_rings(b, beside, FLAME_DEPTH + 1, 1)
    copy(b, alarming, beside if c.alarm > 1 else b.alight)
    paint_rings(b, alarming, FLAME_DEPTH + 2, c.alarm - 2)
    alarmed = 0
    for row in range(crowd.count):
        if crowd.speed[row] and holds(b.word, alarming, crowd.cell[row]):
            alarmed |= ANYONE | (ANYONE_CLEVER if crowd.speed[row] < 0 else 0)
    if alarmed:
        copy(b, work, alarming if c.alarm > 1 else beside)
        done = max(c.alarm - 1, 1)
        paint_rings(b, work, FLAME_DEPTH + done + 1, c.alarm + c.run - 2 - done)
        paint(b, cool, FLAME_DEPTH + c.alarm + c.run - 1)
        both(b, b.blank, b.alight, b.open)
        copy(b, work, cool)
        paint_to_runners(b, crowd, False, work, b.open, FLAME_DEPTH)
        paint(b, b.open, 1)
    return alarmed


@entry
def paint_way_out(b: Boards, crowd: Crowd) -> int:
    cool, reached = spare(b, COOL), spare(b, WORK)
    without(b, reached, cool, spare(b, ALARMING))
    new_picture(b, b.open)
    paint(b, reached, SEARCH_STEPS)
    paint_to_runners(b, crowd, False, reached, cool, SEARCH_STEPS - 1)
    return 0


@entry
def paint_refuge(b: Boards, c: FlightMaps, crowd: Crowd, downwind: int, lead: int) -> int:
    """From the cleared boards_round, by ground that flames will not reach at once: nor in `lead` steps downwind."""
    threatened, unsafe, front, next_front = spare(b, BESIDE), spare(b, WORK), spare(b, WORK + 1), spare(b, WORK + 2)
    either(b, unsafe, b.fuel, b.alight)
    for _ in range(c.refuge_cells):
        grow(b, unsafe, b.open, b.open)
    both(b, front, b.roofed, spare(b, ALARMING))
    either(b, unsafe, unsafe, front)
    grow(b, threatened, b.fuel, b.open)
    copy(b, front, threatened)
    for _ in range(lead):
        clear(b, next_front, 1)
        shift(b, next_front, front, downwind, b.fuel)
        either(b, threatened, threatened, next_front)
        front, next_front = next_front, front
    reached, passable = front, next_front
    without(b, reached, b.open, unsafe)
    without(b, passable, b.open, threatened)
    new_picture(b, b.open)
    if paint(b, reached, SEARCH_STEPS):
        paint_to_runners(b, crowd, True, reached, passable, SEARCH_STEPS - 1)
    return 0
