"""Fire, what it consumes, and what can catch."""

from typing import Annotated, ClassVar

from msgspec import Meta

from ..rules import Rules
from ..rules.campfire import Feet
from ..rules.dice import Roll
from ..rules.errors import EmberfieldError, look_up
from ..rules.spread import Moisture
from ..rules.units import Bearing, EntityId, Mph, Tick, Ticks
from .base import Component, Event

Moment = Annotated[int, Meta(ge=0, lt=1 << 48)]
"""A time in 65,536ths of a tick."""
Moments = Annotated[int, Meta(ge=1, le=1 << 31)]
Blame = Annotated[int, Meta(ge=0, lt=1 << 31)]
"""Who is behind a fire and whether it is magical, in one integer."""


def to_blame(by: int | None, magical: bool = False) -> int:
    return ((by or 0) << 1) | magical


def from_blame(blame: int) -> tuple[int | None, bool]:
    return blame >> 1 or None, bool(blame & 1)


class Wind(Component, frozen=True):
    """On the weather entity. `towards` is in compass degrees: 0 is -y, 90 is +x."""

    engine_owned: ClassVar[bool] = True
    mph: Mph = 0.0
    towards: Bearing = 0.0


class Fire(Component, frozen=True):
    """On whatever is alight."""

    engine_owned: ClassVar[bool] = True
    since: Tick
    by: EntityId | None = None
    magical: bool = False


class Fuel(Component, frozen=True):
    """On whatever a fire consumes: the ticks of burning that it holds, or held when it last caught.

    A `Flammable` object gets its material's burning time unless it is given one of these.
    """

    ticks: Ticks


class Flammable(Component, frozen=True):
    """An object that can catch, such as a crate, a door or a keg. `fuel` is its row in the table of fuels."""

    fuel: str = "lumber"
    moisture: Moisture = "dry"

    def check(self, rules: Rules) -> None:
        if not look_up("fuel", self.fuel, rules.fuels).burns:
            raise EmberfieldError(f"a Flammable needs a fuel that burns, and {self.fuel!r} does not")


class Catching(Component, frozen=True):
    """Fire on its way into an object, as rows of (way, when it arrives, its whole length, blame).

    After the grid's ways come the object's own cell, and then a torch.
    """

    engine_owned: ClassVar[bool] = True
    crossings: tuple[tuple[Annotated[int, Meta(ge=0, le=9)], Moment, Moments, Blame], ...]


class Consumed(Component, frozen=True):
    """When a burning object will have burnt away."""

    engine_owned: ClassVar[bool] = True
    due: Tick


class Soaked(Component, frozen=True):
    """Water has wetted an object: when it dries a step, and the moisture at which that stops."""

    engine_owned: ClassVar[bool] = True
    due: Tick
    driest: Moisture


class Lamp(Component, frozen=True):
    """A carried torch, or a brazier. It gives light, harms nobody, goes out in water, and lights swamp gas."""

    light_feet: Feet | None = None
    """By default, the rules' `display.lamp_light_feet`."""
    lit: bool = True


class LampLit(Event, frozen=True):
    """A torch or a spell has lit a `Lamp` that nobody carries, such as a brazier."""

    entity: EntityId
    by: EntityId | None


class LampOut(Event, frozen=True):
    """Its `Lamp` is no longer `lit`."""

    entity: EntityId
    how: str


class TorchLit(Event, frozen=True):
    """A small flame has started on the ground."""

    x: int
    y: int
    by: EntityId | None


class FlameConjured(Event, frozen=True):
    """A spell has filled these cells with flames. (x, y) is the first."""

    x: int
    y: int
    cells: tuple[tuple[int, int], ...]
    by: EntityId | None


class TorchFailed(Event, frozen=True):
    """A small flame found nothing that it could light: `reason` is "no fuel" or "too wet"."""

    x: int
    y: int
    by: EntityId | None
    reason: str


class ObjectIgnited(Event, frozen=True):
    """An object has caught fire."""

    entity: EntityId
    by: EntityId | None


class ObjectBurntOut(Event, frozen=True):
    """It has lost its `Fire`, `Fuel`, `Flammable` and `Door`, and stays until it is removed."""

    entity: EntityId
    by: EntityId | None


class Extinguished(Event, frozen=True):
    """An object or a creature has been put out."""

    entity: EntityId
    how: str
    rolls: tuple[Roll, ...] = ()
