"""What has befallen a creature. The engine sets these; a game reads them."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from ..rules.units import LAST_TICK, Count, EntityId, Tick
from .base import Component
from .fire import Blame


class Dead(Component, frozen=True):
    """A creature whose `Health` is 0."""

    engine_owned: ClassVar[bool] = True
    since: Tick


class Unconscious(Component, frozen=True):
    """Until `due`, which is set once it is clear of the fire or the smoke; or until its burns are healed."""

    engine_owned: ClassVar[bool] = True
    cause: Literal["burns", "smoke", "game"]
    due: Tick | None = None


class InFlames(Component, frozen=True):
    """An unbroken stay in flames."""

    engine_owned: ClassVar[bool] = True
    touched: Tick
    """When it last counted as contact."""
    tall_since: Tick | None = None


class Burns(Component, frozen=True):
    """The damage from being engulfed that has not been healed, and when the last of it fell."""

    engine_owned: ClassVar[bool] = True
    total: Count
    last: Tick


class Scorched(Component, frozen=True):
    """Under physical damage: the ticks of this exposure, the last of them, and what that one has cost so far."""

    engine_owned: ClassVar[bool] = True
    ticks: Count
    last: Tick
    charged: Count


class TooClose(Component, frozen=True):
    """Within the close heat of a "blaze", a "campfire" or both, each with its blame."""

    engine_owned: ClassVar[bool] = True
    sources: Annotated[tuple[tuple[str, Blame], ...], Meta(min_length=1)]
    due: Tick


class GearAlight(Component, frozen=True):
    """What burns on a creature, a corpse or a heap of gear, which has a `Fire` too."""

    engine_owned: ClassVar[bool] = True
    items: tuple[tuple[Count, Tick], ...]
    """Each burning item's place in `Gear`, with the tick in which it is destroyed."""
    hurts: Tick | None = None
    """When it next hurts; None until the Wisdom check has been failed."""
    body: Tick | None = None
    """If the creature itself is alight: the tick in which that ends."""


class Fallen(Component, frozen=True):
    """It has fallen into the chasm that it is placed on, and does nothing until the game moves it."""

    engine_owned: ClassVar[bool] = True


class Panic(Component, frozen=True):
    """A burning creature that is running blindly."""

    engine_owned: ClassVar[bool] = True
    since: Annotated[int, Meta(ge=-LAST_TICK, le=LAST_TICK + 1)]
    """Before tick 0 for one who came from another simulation."""
    way: Annotated[int, Meta(ge=0, le=7)]
    """The heading, as one of the grid's ways."""


class Cornered(Component, frozen=True):
    """A creature with `Flight` that has no way out."""

    engine_owned: ClassVar[bool] = True


class SmokeBlind(Component, frozen=True):
    """Its Spotting skill counts as zero: until `due`, or None while it is still in the smoke."""

    engine_owned: ClassVar[bool] = True
    due: Tick | None = None


class Choking(Component, frozen=True):
    """In smoke too thick to breathe, since a tick."""

    engine_owned: ClassVar[bool] = True
    since: Tick
    by: EntityId | None = None
