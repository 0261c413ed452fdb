"""What kernels outside this folder may know of a cell."""

from enum import IntEnum
from typing import Any

from numpy.typing import NDArray

from ..native import kernel
from .kernel.field import Field
from .kernel.layout import ALIGHT, GROUND_FUEL, READY, ROOFED, SHUNNED, WATER


class Fact(IntEnum):
    """Something that is true of some cells, for making a bitboard of them."""

    SOLID = 0
    BURNING = ALIGHT
    UNLIT_FUEL = READY
    UNDER_ROOF = ROOFED


@kernel(inline=True)
def is_alight(f: Field, cell: int) -> bool:
    return (f.state[cell] & ALIGHT) != 0


@kernel(inline=True)
def has_unlit_fuel(f: Field, cell: int) -> bool:
    return (f.state[cell] & READY) != 0


@kernel(inline=True)
def is_water(f: Field, cell: int) -> bool:
    return (f.material[f.ground[cell] & GROUND_FUEL] & WATER) != 0


@kernel(inline=True)
def is_shunned(f: Field, cell: int) -> bool:
    """Whether it is ground that nobody runs on to: a wall, a pit, lava."""
    return (f.material[f.ground[cell] & GROUND_FUEL] & SHUNNED) != 0


@kernel(inline=True)
def fact_word(f: Field, fact: int, first: int, count: int) -> int:
    """A bit for each of up to 64 cells in a row, the first lowest: whether a `Fact` is true of it."""
    word = 0
    for cell in range(first + count - 1, first - 1, -1):
        word = (word << 1) | (((f.state[cell] & fact) if fact else f.solid[cell]) != 0)
    return word


def fact_flags(f: Field, fact: Fact, part: Any) -> NDArray[Any]:
    """Non-zero where a fact is true. `part` cuts the cells that are wanted out of one of the map's flat arrays."""
    flags: NDArray[Any] = part(f.arrays["state"]).astype("u1") & int(fact) if fact else part(f.arrays["solid"])
    return flags
