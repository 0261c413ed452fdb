"""What has befallen a creature. The engine sets these; a game reads them."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from ..rules.units import LAST_TICK, Count, EntityId, Tick
from .base import Component
from .fire import Blame


class Dead(Component, frozen=True):
    engine_owned: ClassVar[bool] = True
    since: Tick


class Unconscious(Component, frozen=True):
    """From burns, until they are healed; from smoke, until `due` once the air is clear."""

    engine_owned: ClassVar[bool] = True
    cause: Literal["burns", "smoke"]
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
    """Each burning item's place in `Gear`, with the tick in which it is destroyed. The creature has a `Fire` too."""

    engine_owned: ClassVar[bool] = True
    items: Annotated[tuple[tuple[Count, Tick], ...], Meta(min_length=1)]
    hurts: Tick | None = None
    """When it next hurts; None until the Wisdom check has been failed."""


class Panic(Component, frozen=True):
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
