"""Between the kernel's calendars and pins, and the plain lists of a snapshot."""

from ...native import entry, reserve
from ..moments import NEVER
from .crossing import await_fire, doubt, retime
from .edit import set_burn_out
from .field import WAYS, Field
from .layout import READY


@entry
def enrol(f: Field, count: int) -> int:
    """Enter in the calendars the first cells of `caught`, which a snapshot says are alight, and touch their front.

    That list is only borrowed: its count stays 0.
    """
    f.alight = count
    for index in range(count):
        cell = f.caught[index]
        on_front = False
        set_burn_out(f, cell, f.when[cell])
        for way in range(f.ways):
            target = cell + f.step[way]
            if f.state[target] & READY:
                on_front = True
                if not f.pin[target]:
                    await_fire(f, target)
        if on_front:
            doubt(f, cell)
    return 0


@entry
def list_crossings(f: Field, cells: int) -> int:
    """Put in the batch each crossing into the first cells of `touched`. Returns how many there are.

    `batch_cell` gets the cell entered, `batch_value` the way, and `batch_when` the row in the pins.
    """
    count = 0
    for index in range(cells):
        cell = f.touched[index]
        pin = f.pin[cell]
        reserve(f, f.batch_cell, count + WAYS)
        for way in range(f.ways if pin else 0):
            f.batch_cell[count] = cell
            f.batch_value[count] = way
            f.batch_when[count] = pin + way
            count += 0 < f.lasts[pin + way] < NEVER
    return count


@entry
def expect_all(f: Field, cells: int) -> int:
    """Enter in the calendar the first cells of `touched`, whose crossings a snapshot has filled in."""
    for index in range(cells):
        retime(f, f.touched[index])
    return 0
