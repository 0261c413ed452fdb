"""The questions that every hazard answers. A hazard states facts about cells, and knows nothing of who reads them.

Flames that fill a cell are in `flames`. The last few signals go the other way, from anyone to every hazard.
"""

from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import Window
from ..core.signals import Signal
from ..core.timers import NOT_DUE

Spots = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]
"""The x, the y and the value of some cells."""


class Level(IntEnum):
    """Of danger."""

    NEAR = 1
    """Harmless as yet."""
    HARMFUL = 2
    """It harms those who stay: close heat, choking smoke."""
    IMMINENT = 3
    """It harms at once, or is about to."""
    AFLAME = 4
    """Flames, or a drop."""


class Threat(NamedTuple):
    cells: Collection[int]
    level: Level
    kind: str
    """Of harm, for those who are immune to it."""
    due: int = 0
    until: int = NOT_DUE
    """The first tick in which it harms, and the last."""
    steady: bool = False
    """Like a campfire: creatures go round it, and do not run from it unless it is hurting them."""
    sources: Collection[int] = ()
    """The cells that it weakens away from."""


class Walker(NamedTuple):
    """What decides which dangers are dangers to a creature."""

    immune: frozenset[str] = frozenset()
    flying: bool = False
    breathless: bool = False
    opens_doors: bool = False
    lights_gas: bool = False
    """It carries a flame, and there is gas that burns."""
    body: tuple[tuple[int, int], ...] = ()
    """As `Body.others`. Only those who pick a way for it heed this."""

    @property
    def fireproof(self) -> bool:
        return "fire" in self.immune


class Torch(NamedTuple):
    tick: int
    cell: int
    things_only: bool = False
    """It spares the ground."""


class Light(NamedTuple):
    cell: int
    feet: int


SMALL_FLAMES: Signal[[], Iterable[tuple[int, int]]] = Signal()
"""The cell and the blame of each flame that does not fill its cell: a torch's, a spark's, a burning creature's."""
PILOT_FLAMES: Signal[[], Iterable[tuple[int, int]]] = Signal()
"""The same of each flame that is kept in, and lights only gas: a lamp, a campfire, a fuse."""
CARRIED_FLAME: Signal[[int], int | None] = Signal()
"""The blame of such a flame on an entity, if it has one."""
LIGHTS_GAS: Signal[[int], bool] = Signal()
"""Whether an entity would set light to some gas that there is, by going into it."""
PASSED: Signal[[int, Sequence[int]], None] = Signal()
"""An entity has just moved through some cells."""
LIGHTS: Signal[[], Iterable[Light]] = Signal()
HEAT: Signal[[Window], Iterable[Spots]] = Signal()
"""The °F added, in or near a window."""
SMOKES: Signal[[], Iterable[tuple[int, int, int]]] = Signal()
"""The cell, the blame, and the percentage of a burning cell's smoke, of each fire that is not the ground's."""
THREATS: Signal[[], Iterable[Threat]] = Signal()
BAD_AIR: Signal[[Window, Walker], NDArray[np.uint8] | None] = Signal()
"""A `Level` for each cell of a window, indexed [y, x]; None if all are 0."""
MAY_STRIKE: Signal[[Window], Collection[int]] = Signal()
"""The cells that would be struck if the fire got to all that it might: they are no shelter."""
MAY_FLARE: Signal[[], Iterable[int]] = Signal()
"""The cells that will keep a flame of their own once any has touched them, such as a laid campfire's."""
TINDER: Signal[[int], Iterable[int]] = Signal()
"""The entities in a cell that a torch would light."""
FORESEEN_TORCHES: Signal[[int], Iterable[Torch]] = Signal()
"""Each torch that is certain by some tick, if nobody steps in."""
SWEPT: Signal[[Collection[int], str], None] = Signal()
"""Harm of some kind has just struck these cells, and is over."""
BOILED: Signal[[Sequence[int], int], None] = Signal()
"""Water has met fire in these cells, with a blame."""
FORESEE_AIR: Signal[[int | None], None] = Signal()
"""At the start of a forecast: it will be asked for BAD_AIR on the way of a creature, or of anyone."""
LOOKING_AT: Signal[[Window], None] = Signal()
"""A hazard is about to read cells that may be far from the fire: a forecast must copy them first."""

TORCHED: Signal[[int, int], bool] = Signal()
"""A torch, with its blame, is put to a cell. The answer is whether anything there takes it."""
KINDLED: Signal[[int, int], None] = Signal()
"""What would take a torch in a cell catches at once."""
PUT_OUT: Signal[[int, str], None] = Signal()
"""End whatever fire an entity has. How: "doused", "water", "smothered", "frost" or "fell"."""
SPLASH: Signal[[int], None] = Signal()
"""Too little water to douse a cell has fallen on it: enough for a small flame or a fuse."""
EXPLODE: Signal[[Sequence[int], str, int], Collection[int]] = Signal()
"""Make one blast from some cells, of a charge and with a blame. The answer is the creatures that it hurt."""
