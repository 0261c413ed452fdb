"""What every system can do."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

import esper

from ...components.base import Component
from ...rules.region import Cells
from .signals import Signal
from .timers import NOT_DUE

if TYPE_CHECKING:
    from .world import World

TICK_ENDED: Signal[[], None] = Signal()
"""The clock stands as it does for a command. What a listener emits is reported with the tick that has ended."""


class System(esper.Processor):
    """One rule, or a service that rules share, which has no `process`.

    A rule runs on every tick that is played in full, so it returns at once when it has nothing to do.
    A tick is played in full after a command, when a timer or some system's `due` asks for it, or when fire first comes
    near an entity. Playing more ticks in full than that must change nothing.
    """

    def __init__(self, world: "World") -> None:
        self.world = world

    def begin(self) -> None:
        """Set up a world that is new, not loaded."""

    def process(self) -> None:
        """Act at the end of `world.tick`."""

    def due(self) -> int:
        """The next tick in which it must act, apart from its timers."""
        return NOT_DUE

    validates: ClassVar[tuple[type[Component], ...]] = ()
    """`validate` is asked only about entities with one of these."""

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        """Raise `EmberfieldError` if an entity may not have these components: from a game, or from a file."""

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        """React to a game's spawning or editing of an entity, or to its removal. It had these components `before`."""

    def save(self) -> Any:
        """What it keeps outside components, in built-in types and a canonical order; None if there is nothing."""

    def loaded(self) -> None:
        """Check or rebuild what it derives from a saved world's entities and ground, before any system's `load`."""

    def load(self, data: Any) -> None:
        """Take back what `save` gave, checking it, once the entities and the ground are in place."""

    # Forecasts

    certain: ClassVar[bool] = False
    """Whether it plays in forecasts too. It must then need no dice and no creatures."""
    foreseen: ClassVar[tuple[type[Component], ...]] = ()
    """A forecast copies the entities that have one of these, as the fire nears them."""
    foreseen_with: ClassVar[tuple[type[Component], ...]] = ()
    """It copies these components of theirs too."""
    lights_ahead = 0
    """The most cells beyond the fire that it may light at once."""

    def cells_due(self, until: int) -> Iterable[Sequence[int] | Cells]:
        """Where it will act by a tick though no fire comes near, so that a forecast copies those cells."""
        return ()

    def foresee(self, real: Self, until: int) -> None:
        """In a forecast's world: take on what the real system keeps outside components."""
