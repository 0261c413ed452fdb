"""Where air can get to in a span of cells, with one integer for a bit of each."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray


def as_bits(flags: NDArray[Any]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def as_flags(bits: int, span: slice) -> NDArray[np.uint8]:
    count = span.stop - span.start
    packed = np.frombuffer(bits.to_bytes((count + 7) >> 3, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little")


def bits_of(cells: Iterable[int], span: slice) -> int:
    """Those outside the span are left out."""
    places = [cell - span.start for cell in cells if span.start <= cell < span.stop]
    flags = np.zeros(max(places, default=-1) + 1, np.bool_)
    flags[places] = True
    return as_bits(flags)


def flooded(cells: int, within: int, axes: tuple[int, ...], steps: int) -> int:
    for _ in range(steps):
        before = cells
        for axis in axes:
            cells |= ((before << axis) | (before >> axis)) & within
        if cells == before:
            break
    return cells
