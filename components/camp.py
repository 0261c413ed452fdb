"""Campfires, their sparks, the people round them and their chores."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from ..rules import Rules
from ..rules.campfire import Feet
from ..rules.dice import Roll
from ..rules.errors import look_up
from ..rules.units import Bearing, Count, EntityId, Tick
from .base import Component, Event

Job = Literal["find", "gather", "clear", "light", "put_out"]
Party = Annotated[tuple[EntityId, ...], Meta(min_length=1, max_length=1000)]


class Campfire(Component, frozen=True):
    """It has a `Fire` too while it is alive, and its `Fuel` is the spare wood, in ticks of burning.

    One that is "smouldering" has survived being put out: it is embers that no keeper feeds.
    """

    engine_owned: ClassVar[bool] = True
    size: str
    """As it burns now."""
    built: str
    """The size that feeding brings it back to."""
    state: Literal["unlit", "burning", "embers", "smouldering", "out"]
    sheltered: bool = False
    """From all wind and rain, as it also is under a roof."""
    flared: bool = False
    """It has flared up since it was last fed, and will leave no embers."""
    due: Tick | None = None
    """When it must be fed; for embers, when they die."""

    def check(self, rules: Rules) -> None:
        for size in (self.size, self.built):
            look_up("campfire size", size, rules.campfire.sizes)


class Sparking(Component, frozen=True):
    """When a burning campfire next throws a spark."""

    engine_owned: ClassVar[bool] = True
    due: Tick


class Untended(Component, frozen=True):
    """A campfire on uncleared fuel with nobody awake near it: when it acts as a torch."""

    engine_owned: ClassVar[bool] = True
    due: Tick


class Abandoned(Component, frozen=True):
    """A live campfire that everyone has left: when it flares up."""

    engine_owned: ClassVar[bool] = True
    due: Tick


class TinyFlame(Component, frozen=True):
    """An entity that a spark has left: when it has grown enough to light its cell."""

    engine_owned: ClassVar[bool] = True
    due: Tick


class Fireside(Component, frozen=True):
    """Exactly where a creature is by a campfire. It holds while both are in the cells that they were in."""

    engine_owned: ClassVar[bool] = True
    fire: EntityId
    feet: Feet
    bearing: Bearing
    """From the fire."""
    cells: tuple[tuple[int, int], tuple[int, int]]
    """The fire's, and the creature's."""


class Keeper(Component, frozen=True):
    """While awake, this creature feeds the campfires that it tends, from their spare wood."""


class Sentry(Component, frozen=True):
    """While awake, this creature walks over to any tiny flame in sight, stamps it out, and walks back."""


class Errand(Component, frozen=True):
    """A sentry away from its `post`: going to a flame or, with None, back."""

    engine_owned: ClassVar[bool] = True
    post: tuple[int, int]
    flame: EntityId | None


class Chore(Component, frozen=True):
    """An entity for a job in hand."""

    engine_owned: ClassVar[bool] = True
    job: Job
    workers: Party
    fire: EntityId | None
    since: Tick
    due: Tick
    amount: Count = 0
    """By job: the percentage chance, the ticks of wood, nothing, 1 if there are no tools, or the gallons."""


class WorkDone(Event, frozen=True):
    """`entity` is the first of the workers, or the crew. `job` is a chore's, or "dig" or "fight"."""

    entity: EntityId
    job: str
    fire: EntityId | None = None
    rolls: tuple[Roll, ...] = ()


class WorkStarted(Event, frozen=True):
    """`ticks` is how long it should take, where that is known."""

    entity: EntityId
    job: str
    fire: EntityId | None = None
    ticks: int | None = None
    rolls: tuple[Roll, ...] = ()


class WorkFailed(Event, frozen=True):
    """A job could not be started, was broken off, or came to nothing."""

    entity: EntityId
    job: str
    reason: str
    fire: EntityId | None = None
    rolls: tuple[Roll, ...] = ()


class CampfireLit(Event, frozen=True):
    """A campfire has been lit."""

    entity: EntityId
    size: str
    by: EntityId | None


class CampfireFed(Event, frozen=True):
    """`by` is the keeper, or None for a command."""

    entity: EntityId
    size: str
    by: EntityId | None


class CampfireSank(Event, frozen=True):
    """`size` is the smaller size, or "embers"."""

    entity: EntityId
    size: str


class CampfireFlared(Event, frozen=True):
    """A campfire that was left has flared up again."""

    entity: EntityId


class CampfireOut(Event, frozen=True):
    """`how` is "put out", "doused", "rain", "smothered", "frost", "fell" or "burnt out"."""

    entity: EntityId
    how: str


class CampfireEscaped(Event, frozen=True):
    """An untended campfire has put a torch to the fuel that it stands on."""

    entity: EntityId


class SparkFlew(Event, frozen=True):
    """A campfire's spark came down at (x, y). `flame` is the tiny flame that it left, if it caught."""

    entity: EntityId
    x: int
    y: int
    flame: EntityId | None
    rolls: tuple[Roll, ...]


class TinyFlameOut(Event, frozen=True):
    """The entity is gone. `how` is "stamped" (`by` a sentry), "doused" or "no fuel"."""

    entity: EntityId
    how: str
    by: EntityId | None = None
