"""What the fire is like in and around a cell."""

from ...native import entry, kernel
from ..crowd import Crowd, pick
from .field import Field
from .layout import ALIGHT, SEEN, SMALL, SMALL_SHIFT
from .sizes import measure, settle, unproved


@kernel(inline=True)
def size_class(f: Field, cell: int) -> int:
    """The size class of an alight cell's blaze. Call `settle` afterwards."""
    if unproved(f, cell):
        measure(f, cell)
    return (f.state[cell] & SMALL) >> SMALL_SHIFT


@kernel(inline=True)
def shielded(f: Field, cell: int, way: int) -> bool:
    """Whether a step from `cell` is a diagonal between two solid cells."""
    if way < f.diagonals:
        return False
    beyond = cell + f.step[way]
    return f.solid[beyond + f.side[2 * way]] != 0 and f.solid[beyond + f.side[2 * way + 1]] != 0


@kernel(inline=True)
def can_step(f: Field, cell: int, way: int) -> bool:
    """Whether a walker can leave a cell by a way: not into anything solid, nor between two solid corners."""
    return not f.solid[cell + f.step[way]] and (way < f.diagonals or not shielded(f, cell, way))


@kernel()
def blaze_beside(f: Field, cell: int, least: int) -> bool:
    """Whether a blaze in or beside a cell has at least so many cells, going by its class."""
    state = f.state
    step = f.step
    if state[cell] & ALIGHT and f.least[size_class(f, cell)] >= least:
        return True
    for way in range(f.ways):
        other = cell + step[way]
        if state[other] & ALIGHT and not shielded(f, cell, way) and f.least[size_class(f, other)] >= least:
            return True
    return False


@entry
def pick_in_flames(f: Field, crowd: Crowd) -> int:
    count = 0
    state = f.state
    cells = crowd.cell
    for row in range(crowd.count):
        if state[cells[row]] & ALIGHT:
            count = pick(crowd, row, count)
    return count


@entry
def pick_near_blaze(f: Field, crowd: Crowd, least: int, reach: int) -> int:
    """Pick those with a blaze of at least so many cells within a `reach` of 1 or 2 steps."""
    count = 0
    for row in range(crowd.count):
        cell = crowd.cell[row]
        near = blaze_beside(f, cell, least)
        for way in range(f.ways if reach > 1 else 0):
            if not near and can_step(f, cell, way):
                near = blaze_beside(f, cell + f.step[way], least)
        if near:
            count = pick(crowd, row, count)
    settle(f)
    return count


@entry
def blaze_sizes(f: Field, count: int) -> int:
    """Put in `batch_value` the fewest cells, going by its class, of the blaze of each alight cell of the batch."""
    for index in range(count):
        f.batch_value[index] = f.least[size_class(f, f.batch_cell[index])]
    settle(f)
    return 0


@entry
def class_at(f: Field, cell: int) -> int:
    """The size class of an alight cell's blaze."""
    size = size_class(f, cell)
    settle(f)
    return size


@entry
def label_blazes(f: Field, count: int) -> int:
    """Copy the alight cells from `batch_when` to `batch_cell`, so that every blaze is a run.

    `batch_value` gets the length of each run. Returns how many there are.
    """
    blazes = end = 0
    for index in range(count):
        seed = f.batch_when[index]
        if f.marks[seed] & SEEN:
            continue
        start = done = end
        f.marks[seed] |= SEEN
        f.batch_cell[end] = seed
        end += 1
        while done < end:
            for way in range(f.ways):
                other = f.batch_cell[done] + f.step[way]
                if f.state[other] & ALIGHT and not f.marks[other] & SEEN:
                    f.marks[other] |= SEEN
                    f.batch_cell[end] = other
                    end += 1
            done += 1
        f.batch_value[blazes] = end - start
        blazes += 1
    for index in range(count):
        f.marks[f.batch_cell[index]] &= ~SEEN
    return blazes
