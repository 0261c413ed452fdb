"""The events that befall creatures. Each carries the rolls behind it."""

from ..rules.dice import Roll
from ..rules.units import EntityId
from .base import Event


class Damaged(Event, frozen=True):
    """`amount` is never 0, and may be more than the creature had left; `hp` is what it has now.

    `kind` is "contact", "engulfed", "gear", "panic", "heat", "cold", "smoke", "blast", "lightning" and so on.
    """

    entity: EntityId
    amount: int
    kind: str
    by: EntityId | None
    hp: int
    rolls: tuple[Roll, ...] = ()


class Unharmed(Event, frozen=True):
    """Dice were rolled, and a check or a resistance left no damage."""

    entity: EntityId
    kind: str
    rolls: tuple[Roll, ...]


class Died(Event, frozen=True):
    entity: EntityId
    kind: str
    by: EntityId | None


class KnockedOut(Event, frozen=True):
    entity: EntityId
    cause: str
    by: EntityId | None


class CameRound(Event, frozen=True):
    entity: EntityId


class GearSaved(Event, frozen=True):
    """An item came through unharmed: it passed its roll, or `harm.gear_loss` is off."""

    entity: EntityId
    item: str
    rolls: tuple[Roll, ...]


class GearIgnited(Event, frozen=True):
    entity: EntityId
    item: str
    by: EntityId | None
    rolls: tuple[Roll, ...]


class GearDamaged(Event, frozen=True):
    """An item failed a save, and has this `quality` left."""

    entity: EntityId
    item: str
    quality: int
    by: EntityId | None
    rolls: tuple[Roll, ...]


class GearDestroyed(Event, frozen=True):
    """An item is gone from the creature's `Gear`."""

    entity: EntityId
    item: str
    by: EntityId | None
    rolls: tuple[Roll, ...] = ()


class GearDropped(Event, frozen=True):
    entity: EntityId
    item: str
    burning: bool


class Panicked(Event, frozen=True):
    entity: EntityId
    by: EntityId | None
    rolls: tuple[Roll, ...]


class KeptBurning(Event, frozen=True):
    """Burning gear was not put out, and its wearer does not run: `reason` is "unconscious", "failed" or "in flames"."""

    entity: EntityId
    reason: str
    rolls: tuple[Roll, ...] = ()


class Calmed(Event, frozen=True):
    """A panic is over."""

    entity: EntityId


class Moved(Event, frozen=True):
    """The engine moved a creature along `path`, each point touching the last. `why` is "panic", "flight" or "work"."""

    entity: EntityId
    path: tuple[tuple[int, int], ...]
    why: str


class MoveSuggested(Event, frozen=True):
    """Where the engine would have moved a `Steered` creature."""

    entity: EntityId
    path: tuple[tuple[int, int], ...]
    why: str


class Trapped(Event, frozen=True):
    """A fleeing creature has no way to get clear. `sheltered` says that it can reach a cleared patch."""

    entity: EntityId
    sheltered: bool


class SmokeEntered(Event, frozen=True):
    entity: EntityId


class SpottingRegained(Event, frozen=True):
    entity: EntityId
