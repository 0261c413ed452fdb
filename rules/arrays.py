"""Repeats in arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def without_repeats(values: NDArray[Any]) -> NDArray[Any]:
    """The first of each run of equal values."""
    return np.concatenate((values[:1], values[1:].compress(values[1:] != values[:-1])))


def distinct(values: Any) -> NDArray[Any]:
    """`np.unique`, whose first call would hold up a game's turn while it imports `numpy.ma`."""
    return without_repeats(np.sort(values, axis=None))
