"""The events that befall creatures. Each carries the rolls behind it."""

from ..rules.dice import Roll
from ..rules.units import EntityId
from .base import Event
from .creature import ItemKey


class Damaged(Event, frozen=True):
    """`amount` is never 0, and may be more than the creature had left; `hp` is what it has now.

    `kind` is "contact", "engulfed", "lava", "gear", "panic", "heat", "cold", "smoke", "blast", "lightning" and so on.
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
    """A creature has died, of this `kind` of damage."""

    entity: EntityId
    kind: str
    by: EntityId | None


class KnockedOut(Event, frozen=True):
    """A creature is unconscious."""

    entity: EntityId
    cause: str
    by: EntityId | None


class CameRound(Event, frozen=True):
    """A creature is conscious again."""

    entity: EntityId


class GearSaved(Event, frozen=True):
    """An item came through unharmed: it passed its roll, or `harm.gear_loss` is off."""

    entity: EntityId
    item: str
    rolls: tuple[Roll, ...]
    key: ItemKey = None


class GearIgnited(Event, frozen=True):
    """An item has failed its save, and is alight."""

    entity: EntityId
    item: str
    by: EntityId | None
    rolls: tuple[Roll, ...]
    key: ItemKey = None


class GearDamaged(Event, frozen=True):
    """An item failed a save, and has this `quality` left."""

    entity: EntityId
    item: str
    quality: int
    by: EntityId | None
    rolls: tuple[Roll, ...]
    key: ItemKey = None


class GearDestroyed(Event, frozen=True):
    """An item is gone from the creature's `Gear`."""

    entity: EntityId
    item: str
    by: EntityId | None
    rolls: tuple[Roll, ...] = ()
    key: ItemKey = None


class GearDropped(Event, frozen=True):
    """An item has been dropped, by `drop_item`. One that is `burning` has `ticks_left` to burn, and `by` lit it."""

    entity: EntityId
    item: str
    burning: bool
    key: ItemKey = None
    ticks_left: int = 0
    by: EntityId | None = None


class Panicked(Event, frozen=True):
    """A burning creature has failed its Wisdom check, and runs."""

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
    """A fleeing creature can reach no cell where it would be unharmed.

    `sheltered` says that it can reach one without fuel, where only the heat will.
    """

    entity: EntityId
    sheltered: bool


class SmokeEntered(Event, frozen=True):
    """A creature is in smoke, which spoils its spotting."""

    entity: EntityId


class SpottingRegained(Event, frozen=True):
    """A creature has been out of the smoke for long enough to spot again."""

    entity: EntityId


class CaughtFire(Event, frozen=True):
    """The creature itself is alight, whatever it wears."""

    entity: EntityId
    by: EntityId | None


class Woke(Event, frozen=True):
    """A wound has woken a sleeper."""

    entity: EntityId


class Fell(Event, frozen=True):
    """A creature or a thing is on a chasm, and has `Fallen`. What becomes of it is for the game to say."""

    entity: EntityId
    by: EntityId | None


class DoorOpened(Event, frozen=True):
    """A fleeing creature, `entity`, has opened a door on its way."""

    entity: EntityId
    door: EntityId
