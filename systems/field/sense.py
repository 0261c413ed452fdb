"""What the fire is like in and around a cell."""

from ..native import entry, kernel
from .crossing import material_of
from .layout import ALIGHT, SEEN, SMALL, SMALL_SHIFT, TALL, Field
from .sizes import measure, settle, unproved

# A reading holds two bits of flame, the blaze that touches the cell, and the blaze within two steps.
LOW_FLAME, TALL_FLAME, FLAME = 1, 2, 3
BESIDE_SHIFT, NEAR_SHIFT, BLAZE = 2, 12, 1023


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


@kernel()
def blaze_beside(f: Field, cell: int) -> int:
    """The fewest cells that the greatest blaze in or beside a cell can have, going by its class; 0 if there is none."""
    cells = f.least[size_class(f, cell)] if f.state[cell] & ALIGHT else 0
    for way in range(f.ways):
        other = cell + f.step[way]
        if f.state[other] & ALIGHT and not shielded(f, cell, way):
            cells = max(cells, f.least[size_class(f, other)])
            if cells == f.largest:
                break
    return cells


@entry
def sense(f: Field, count: int, reach: int) -> int:
    """Put in `batch_state` a reading of each cell of the batch, out to a `reach` of 1 or 2 steps."""
    for index in range(count):
        cell = f.batch_cell[index]
        state = f.state[cell]
        near = beside = blaze_beside(f, cell)
        if reach > 1:
            for way in range(f.ways):
                if near < f.largest and not f.solid[cell + f.step[way]] and not shielded(f, cell, way):
                    near = max(near, blaze_beside(f, cell + f.step[way]))
        flame = 0 if not state & ALIGHT else TALL_FLAME if material_of(f, state) & TALL else LOW_FLAME
        f.batch_state[index] = flame | beside << BESIDE_SHIFT | near << NEAR_SHIFT
    settle(f)
    return 0


@entry
def blaze_sizes(f: Field, count: int) -> int:
    """Put in `batch_state` the fewest cells, going by its class, of the blaze of each alight cell of the batch."""
    for index in range(count):
        f.batch_state[index] = f.least[size_class(f, f.batch_cell[index])]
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

    `batch_state` gets the length of each run. Returns how many there are.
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
        f.batch_state[blazes] = end - start
        blazes += 1
    for index in range(count):
        f.marks[f.batch_cell[index]] &= ~SEEN
    return blazes
