"""Checksums of the cells that have caught and gone out."""

from ..native import kernel
from .kernel.field import Field
from .kernel.layout import SEEN

WORD = 0xFFFFFFFF


@kernel(inline=True)
def cell_hash(number: int) -> int:
    """A cell's number is twice its index, plus one if it went out."""
    mixed = ((number + 1) * 0x2C1B3C6D) & WORD
    return ((mixed ^ (mixed >> 15)) * 0x297A2D39) & WORD


@kernel(inline=True)
def sum_cells(f: Field, went_out: int, start: int, stop: int, may_repeat: bool) -> tuple[int, int]:
    hashes = 0
    numbers = 0
    marks = f.marks
    for index in range(start, stop):
        cell = f.went_out[index] if went_out else f.caught[index]
        if may_repeat:
            if marks[cell] & SEEN:
                continue
            marks[cell] |= SEEN
        hashes = hashes + cell_hash(2 * cell + went_out)
        numbers = numbers + 2 * cell + went_out
    for index in range(start, stop if may_repeat else start):
        marks[f.went_out[index] if went_out else f.caught[index]] &= ~SEEN
    return hashes, numbers
