"""The rows of a report."""

from typing import Any, NamedTuple, Self

from ...rules.dice import Roll


class Hit(NamedTuple):
    """Damage for the game to apply. `kind` is "contact", "burning", "blast", "poison" and so on."""

    actor: Any
    amount: int
    kind: str
    by: Any
    """The key of the actor to blame, or None."""
    rolls: tuple[Roll, ...]


class _GearRow(NamedTuple):
    actor: Any
    item: str | None
    change: str
    """Either "alight", "damaged" or "destroyed"; or "out", with no item, when nothing on the actor burns any more."""
    quality: int | None = None


class GearChange(_GearRow):
    """What has befallen an item that an actor or a thing holds. It unpacks, and compares, as its first four fields."""

    key: Any = None
    """The `key` of the `Item`."""

    def __new__(cls, actor: Any, item: str | None, change: str, quality: int | None = None, key: Any = None) -> Self:
        row = tuple.__new__(cls, (actor, item, change, quality))
        if key is not None:
            row.key = key
        return row

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, key={self.key!r})"


class StateChange(NamedTuple):
    """A change that the engine has made to an actor's state. It stands only until the game lists otherwise."""

    actor: Any
    state: str
    """One of "panicked", "calmed", "woke", "fell flat", "knocked out", "came round" and "died"."""


class Move(NamedTuple):
    """A suggestion, which the game may take or leave. `why` is "panic" or "flight"."""

    actor: Any
    path: tuple[tuple[int, int], ...]
    why: str


class Spot(NamedTuple):
    """An actor and a tile: where it has run to, or the door that it opens."""

    actor: Any
    x: int
    y: int


class ThingChange(NamedTuple):
    """What has befallen a `Thing`."""

    thing: Any
    change: str
    """One of "alight", "out", "damaged", "fuse lit", "destroyed", "broken", "exploded" and "fell"."""
    by: Any = None

    @property
    def gone(self) -> bool:
        """Whether the game should take it off the level."""
        return self.change in ("destroyed", "broken", "exploded", "fell")


class GasExposure(NamedTuple):
    """An actor that is in enough of a gas to notice it. 255 is thick."""

    actor: Any
    gas: str
    amount: int
    by: Any


class _TileRow(NamedTuple):
    x: int
    y: int
    state: str
    """Either "burning"; "out", with its fuel left; "burnt", for ground or a thing that has gone and left a floor;
    "turned", for ground that is now of another kind; or "lit" or "unlit", for a tile whose thing is a `Lamp`."""


class TileChange(_TileRow):
    """A tile that has changed. It unpacks, and compares, as its first three fields."""

    becomes: str | None = None
    """For a tile that is burnt or turned, the ground that is there now, such as "bare", "chasm", "water" or "ice"."""
    how: str | None = None
    """For the same: "burnt", "broken", "exploded", "melted" or "frozen"."""

    def __new__(cls, x: int, y: int, state: str, becomes: str | None = None, how: str | None = None) -> Self:
        row = tuple.__new__(cls, (x, y, state))
        if becomes is not None:
            row.becomes = becomes
            row.how = how
        return row

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, becomes={self.becomes!r}, how={self.how!r})"
