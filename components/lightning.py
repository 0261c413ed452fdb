"""Storms, what draws their lightning, and the events of a bolt."""

from typing import Annotated, ClassVar

from msgspec import Meta

from ..rules.dice import Roll
from ..rules.units import EntityId, Tick
from .base import Component, Event


class Storm(Component, frozen=True):
    """On the weather entity while there is lightning. `due` is its last tick, if it has one."""

    engine_owned: ClassVar[bool] = True
    intensity: Annotated[float, Meta(ge=0.01, le=100)]
    due: Tick | None = None


class Metal(Component, frozen=True):
    """Metal lying on the map. All of it in one cell is one heap, which draws more than the same metal scattered."""

    pounds: Annotated[int, Meta(ge=1, le=1_000_000)] = 10


class CourtingLightning(Component, frozen=True):
    """Sword aloft: a storm strikes this creature at once, unless it is underground, and takes this away."""


class LightningWarned(Event, frozen=True):
    """A bolt will fall on a cell in the tick `due`. `entity` is the creature that has drawn it, if one has."""

    entity: EntityId | None
    x: int
    y: int
    due: Tick
    rolls: tuple[Roll, ...]


class LightningStruck(Event, frozen=True):
    """`victims` are the creatures that the bolt itself hit; with none, it hit the land."""

    x: int
    y: int
    victims: tuple[EntityId, ...]
    by: EntityId | None
    rolls: tuple[Roll, ...]


class StormEnded(Event, frozen=True):
    """The storm is over."""


class Shocked(Event, frozen=True):
    """A spell's current has run through these cells. (x, y) is the first."""

    x: int
    y: int
    cells: tuple[tuple[int, int], ...]
    by: EntityId | None
