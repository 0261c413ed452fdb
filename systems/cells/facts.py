"""The questions that every hazard answers. A hazard states facts about cells, and knows nothing of who reads them."""

from collections.abc import Collection, Iterable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import Window
from ..core.signals import Signal

Spots = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]
"""The x, the y and the value of some cells."""


class Level(IntEnum):
    """Of danger."""

    NEAR = 1
    HARMFUL = 2
    IMMINENT = 3
    AFLAME = 4


class Threat(NamedTuple):
    cells: Collection[int]
    level: Level


class Light(NamedTuple):
    cell: int
    feet: int


SMALL_FLAMES: Signal[[], Iterable[int]] = Signal()
"""The cells with a flame that does not fill them: a torch's, a spark's, a burning creature's."""
LIGHTS: Signal[[], Iterable[Light]] = Signal()
HEAT: Signal[[Window], Iterable[Spots]] = Signal()
"""The °F added, in or near a window."""
THREATS: Signal[[], Iterable[Threat]] = Signal()
HARMFUL_AIR: Signal[[Window], NDArray[np.bool_] | None] = Signal()
"""Indexed [y, x]."""
FORESEEN_TORCHES: Signal[[int], Iterable[tuple[int, int]]] = Signal()
"""The tick and the cell of each torch that is certain by some tick, if nobody steps in."""

TORCHED: Signal[[int, int], bool] = Signal()
"""A torch, with its blame, is put to a cell. The answer is whether anything there takes it."""
PUT_OUT: Signal[[int, str], None] = Signal()
"""End whatever fire an entity has, and say how."""
SPLASH: Signal[[int], None] = Signal()
"""Too little water to douse a cell has fallen on it: enough for a small flame or a fuse."""
