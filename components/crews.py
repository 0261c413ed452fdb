"""People who fight a fire."""

from typing import Annotated, ClassVar

from msgspec import Meta

from ..rules import Rules
from ..rules.crews import People
from ..rules.errors import look_up
from ..rules.units import Count, EntityId, Tick
from .base import Component, Event

Effort = Annotated[int, Meta(ge=0, lt=1 << 62)]
MAX_FIREBREAK_CELLS = 100_000


class Crew(Component, frozen=True):
    """People who work as one, round a `Position`. With `Health` too, fire can harm them.

    They walk to the nearest fire; given a `post`, they go there instead and fight only what comes within reach.
    """

    people: People
    tool: str = "shovels"
    post: tuple[int, int] | None = None

    def check(self, rules: Rules) -> None:
        look_up("tool", self.tool, rules.crews.tools)


class Fighting(Component, frozen=True):
    """A crew at work on flames, with what it has done towards the next cell."""

    engine_owned: ClassVar[bool] = True
    effort: Effort


class Firebreak(Component, frozen=True):
    """The cells that a crew has been told to clear, in order."""

    engine_owned: ClassVar[bool] = True
    cells: Annotated[tuple[tuple[int, int], ...], Meta(max_length=MAX_FIREBREAK_CELLS)]


class Digging(Component, frozen=True):
    """How far a crew is with its `Firebreak`: cells behind it, those of them lost to fire, and work on the next."""

    engine_owned: ClassVar[bool] = True
    done: Count = 0
    lost: Count = 0
    effort: Effort = 0


class Route(Component, frozen=True):
    """The next steps of a crew or a sentry, after the point that it is on."""

    engine_owned: ClassVar[bool] = True
    points: Annotated[tuple[tuple[int, int], ...], Meta(min_length=2, max_length=1000)]


class Blocked(Component, frozen=True):
    """A crew that has found no way to where it is going, and when it will look again; None until the map changes."""

    engine_owned: ClassVar[bool] = True
    until: Tick | None


class CellsPutOut(Event, frozen=True):
    """A crew has put out these cells."""

    entity: EntityId
    cells: tuple[tuple[int, int], ...]


class CellsCleared(Event, frozen=True):
    """A crew has dug these cells of its firebreak."""

    entity: EntityId
    cells: tuple[tuple[int, int], ...]
