"""A subject is a folder of `systems/`. This is what it declares to the engine."""

from collections.abc import Mapping
from enum import IntEnum, auto
from typing import NamedTuple

from .system import System


class Phase(IntEnum):
    """The parts of a tick, in order. Within one, subjects act in the order in which `Simulation` lists them."""

    BEFORE_SPREAD = auto()
    SPREAD = auto()
    """The fire moves, and the clock with it."""
    WAKING = auto()
    WEATHER = auto()
    HAZARDS = auto()
    """Things flare, strike and explode."""
    HARM = auto()
    REACTIONS = auto()
    """Creatures roll, panic and flee."""
    CLIMATE = auto()
    """Heat and cold, for those who suffer nothing worse."""
    WORK = auto()
    AIR = auto()
    """When all that catches in this tick has."""
    AFTERMATH = auto()
    """Ground gives way, and whoever is on it sinks or falls."""


class Phrase(NamedTuple):
    """In `text`, [is/are] is the form for one and for many, or for "you". The fields are the event's."""

    text: str
    weight: int
    """When there are too many lines, the lightest go first."""
    many: str = ""
    """What to say of a crowd, where `text` will not do."""


class Subject(NamedTuple):
    systems: Mapping[Phase, tuple[type[System], ...]] = {}
    services: tuple[type[System], ...] = ()
    """Those that listen or are saved, and so must be there from the start. Others are made on demand."""
    phrases: Mapping[str, Phrase] = {}
    """For the log and for stories: by an event's class, or by that and its `kind` or `how`."""
    story_phrases: Mapping[str, Phrase] = {}
    """What a story tells, and a log does not."""
