"""The three maps that fleeing creatures steer by: room from the flames, the way out, and the way to a refuge."""

from ..cells.boards import (
    Boards,
    both,
    clear,
    copy,
    either,
    grow,
    holds,
    holds_at_least,
    new_picture,
    paint,
    shift,
    spare,
    without,
)
from ..core.world import World
from ..ground.crowd import Crowd
from ..harm.heat_damage import hurting_blaze
from ..native import Memory, column, entry, kernel, layout, scalar

FLAME_DEPTH = 8
"""`room` is this in the outermost flames, less deeper in, and one more for each step away from them."""
SEARCH_STEPS = 62
RESORT_STEPS = 40
"""How far each of the last three bands is searched."""
CLEAR, CALM, THROUGH_HARM = range(1, 130, SEARCH_STEPS + 2)
THROUGH_WORSE, CLEARED = range(THROUGH_HARM + RESORT_STEPS + 2, 254, RESORT_STEPS + 2)
"""The bands of `way_out`, best first. Each leads to a kind of place, and is painted only if some are still unreached.

CLEAR is away from all alarm. CALM is near the fire, where it cannot get to. THROUGH_HARM leads to either by cells that
harm those who stay, and THROUGH_WORSE by those that harm at once. CLEARED has no fuel, but the heat reaches it.
"""
ANYONE = 1
ANYONE_CLEVER = 2
COOL, BESIDE, ALARMING, WORK = range(4)
"""The spare boards. `paint_room` leaves the first three for the other maps."""


@layout
class FlightMaps(Memory):
    alarm = scalar()
    run = scalar()
    refuge_cells = scalar()
    blaze_cells = scalar()
    """These four are from the rules."""

    room = column("u1")
    """0 where the creature cannot go."""
    way_out = column("u1")
    refuge = column("u1")
    """These two fall by one with each step towards safety, or a cleared patch; 0 where there is no way."""

    runner = column("i4", table="plans", offset=0, grows=True)
    outlook = column("i4", table="plans", offset=4, grows=True)
    end = column("i4", table="plans", offset=8, grows=True)
    """Where its steps end."""
    x = column("i4", table="steps", offset=0, grows=True)
    y = column("i4", table="steps", offset=4, grows=True)

    def __init__(self, world: World) -> None:
        super().__init__()
        rules = world.rules.movement
        self.alarm = rules.alarm_cells
        self.run = rules.run
        self.refuge_cells = rules.refuge_cells
        self.blaze_cells = hurting_blaze(world.rules)[0]


@kernel()
def paint_rings(b: Boards, board: int, value: int, rings: int) -> None:
    """Grow a board over open ground, and paint each ring, counting up from a value."""
    for ring in range(rings):
        grow(b, board, b.open, b.open)
        if not paint(b, board, value + ring):
            break


@kernel(inline=True)
def is_waiting(b: Boards, cell: int, through: int) -> bool:
    """Whether a runner is alarmed and has nothing painted to step to. One that is off `through` may step on to it."""
    word = b.word
    if not (holds(word, b.blank, cell) and holds(word, spare(b, ALARMING), cell)):
        return False
    for way in range(0 if holds(word, through, cell) else b.ways):
        other = cell + b.step[way]
        if (
            holds(word, through, other)
            and not holds(word, b.blank, other)
            and holds(word, b.entries + way * b.span, other)
        ):
            return False
    return True


@kernel()
def paint_to_runners(b: Boards, crowd: Crowd, clever: bool, board: int, through: int, value: int, step: int) -> bool:
    """Paint rings round a board, a `step` on from a value each, until all who are alarmed, or the clever, are reached.

    They head for the board, so what lies beyond them does not matter. Returns whether all were reached.
    """
    row = 0
    corners = spare(b, WORK + 3)
    both(b, corners, through, b.open)
    if step > 0 and value >= THROUGH_HARM:  # one who has no better way squeezes between a flame and a wall
        copy(b, corners, b.open)
    for ring in range(value if step < 0 else SEARCH_STEPS if value < THROUGH_HARM else RESORT_STEPS):
        while row < crowd.count:
            speed = crowd.speed[row]
            if (speed < 0 if clever else speed != 0) and is_waiting(b, crowd.cell[row], through):
                break
            row += 1
        if row == crowd.count:
            return True
        grow(b, board, through, corners)
        if not paint(b, board, value + step * ring):
            break
    return False


@entry
def paint_room(b: Boards, c: FlightMaps, crowd: Crowd) -> int:
    """Returns who is alarmed, of those with a speed. If nobody is, the picture is left unfinished."""
    cool = spare(b, COOL)
    beside = spare(b, BESIDE)
    alarming = spare(b, ALARMING)
    work = spare(b, WORK)
    without(b, cool, b.passable, b.flames)
    new_picture(b, cool)
    copy(b, beside, b.fire)
    paint_rings(b, beside, FLAME_DEPTH + 1, 1)
    copy(b, work, beside if c.alarm > 1 else b.fire)
    paint_rings(b, work, FLAME_DEPTH + 2, c.alarm - 2)
    either(b, alarming, work, b.warned)
    alarmed = 0
    for row in range(crowd.count):
        if crowd.speed[row] and holds(b.word, alarming, crowd.cell[row]):
            alarmed |= ANYONE | (ANYONE_CLEVER if crowd.speed[row] < 0 else 0)
    if alarmed:
        either(b, work, work, beside)
        doorways = spare(b, WORK + 1)
        copy(b, doorways, b.fire)
        grow(b, doorways, b.unwalled, b.open)
        paint(b, doorways, FLAME_DEPTH + 1)  # a shut door alarms nobody behind it, but is as hot to step into
        either(b, beside, beside, doorways)
        done = max(c.alarm - 1, 1)
        paint_rings(b, work, FLAME_DEPTH + done + 1, c.alarm + c.run - 2 - done)
        paint(b, cool, FLAME_DEPTH + c.alarm + c.run - 1)
        both(b, b.blank, b.flames, b.passable)
        copy(b, work, cool)
        paint_to_runners(b, crowd, False, work, b.passable, FLAME_DEPTH, -1)
        paint(b, b.passable, 1)
    return alarmed


@entry
def paint_steps(b: Boards) -> int:
    """How far each cell is from the WORK board, by open ground."""
    new_picture(b, b.passable)
    paint(b, spare(b, WORK), 0)
    paint_rings(b, spare(b, WORK), 1, SEARCH_STEPS)
    return 0


@kernel()
def find_burnable(b: Boards, burnable: int, work: int) -> None:
    """The fire, and all the fuel that it could get to."""
    copy(b, burnable, b.fire)
    for _ in range(SEARCH_STEPS):
        copy(b, work, burnable)
        grow(b, burnable, b.fuel, b.inside)
        without(b, work, burnable, work)
        if not holds_at_least(b, work, 1):
            break


@entry
def paint_way_out(b: Boards, c: FlightMaps, crowd: Crowd) -> int:
    """The first band. Returns whether that has reached all who are alarmed."""
    reached = spare(b, WORK)
    clean = spare(b, WORK + 1)
    without(b, clean, spare(b, COOL), b.harmful)
    without(b, clean, clean, spare(b, BESIDE))
    without(b, reached, clean, spare(b, ALARMING))
    new_picture(b, b.passable)
    paint(b, reached, CLEAR)
    return paint_to_runners(b, crowd, False, reached, clean, CLEAR + 1, 1)


@entry
def paint_last_resorts(b: Boards, c: FlightMaps, crowd: Crowd) -> int:
    """The other bands, which need `fuel`."""
    cool = spare(b, COOL)
    reached = spare(b, WORK)
    clean = spare(b, WORK + 1)
    burnable = spare(b, WORK + 2)
    find_burnable(b, burnable, reached)
    copy(b, reached, burnable)
    hot = holds_at_least(b, burnable, c.blaze_cells)
    for _ in range(c.refuge_cells if hot else 0):
        grow(b, reached, b.open, b.open)
    if not hot:
        without(b, clean, cool, b.harmful)
    without(b, reached, clean, reached)
    paint(b, reached, CALM)
    if paint_to_runners(b, crowd, False, reached, clean, CALM + 1, 1):
        return 0
    without(b, reached, b.passable, b.blank)
    without(b, clean, cool, b.imminent)
    if paint_to_runners(b, crowd, False, reached, clean, THROUGH_HARM, 1):
        return 0
    without(b, reached, b.passable, b.blank)
    if paint_to_runners(b, crowd, False, reached, cool, THROUGH_WORSE, 1):
        return 0
    without(b, reached, cool, burnable)
    without(b, reached, reached, b.harmful)
    paint(b, reached, CLEARED)
    paint_to_runners(b, crowd, False, reached, cool, CLEARED + 1, 1)
    return 0


@entry
def paint_refuge(b: Boards, c: FlightMaps, crowd: Crowd, downwind: int, lead: int) -> int:
    """From the cleared patches, by ground that flames will not reach at once: nor in `lead` steps downwind."""
    threatened = spare(b, BESIDE)
    unsafe = spare(b, WORK)
    front = spare(b, WORK + 1)
    next_front = spare(b, WORK + 2)
    either(b, unsafe, b.fuel, b.fire)
    for _ in range(c.refuge_cells):
        grow(b, unsafe, b.open, b.open)
    both(b, front, b.roofed, spare(b, ALARMING))
    either(b, unsafe, unsafe, front)
    either(b, unsafe, unsafe, b.warned)
    grow(b, threatened, b.fuel, b.open)
    copy(b, front, threatened)
    for _ in range(lead):
        clear(b, next_front, 1)
        shift(b, next_front, front, downwind, b.fuel)
        either(b, threatened, threatened, next_front)
        front, next_front = next_front, front
    reached = front
    passable = next_front
    either(b, threatened, threatened, b.harmful)
    without(b, passable, spare(b, COOL), threatened)
    without(b, reached, spare(b, COOL), unsafe)
    without(b, reached, reached, b.harmful)
    new_picture(b, b.passable)
    if paint(b, reached, CLEAR):
        paint_to_runners(b, crowd, True, reached, passable, CLEAR + 1, 1)
    return 0
