"""The slow mode: what each system changed in each tick, field by field."""

from collections.abc import Callable

import esper

from ...systems.core.system import System
from ...systems.core.world import World
from .differences import changes
from .origin import Trace
from .state import State, capture

COMMANDS = "commands"


def system_order(world: World) -> list[str]:
    return [COMMANDS, *(kind.__name__ for kind in world.systems)]


class Tracer:
    """Looks at the whole state after each system. The world must be played one tick at a time."""

    def __init__(self, world: World, view: Callable[[State], State] = lambda state: state) -> None:
        self.world = world
        self._view = view
        self._trace: Trace = []
        self._systems = [system for kind, system in world.systems.items() if kind.process is not System.process]
        self._open = True
        self._wrapped = [(system, system.process, self._traced(system, system.process)) for system in self._systems]
        for system, _, wrapper in self._wrapped:
            vars(system)["process"] = wrapper
        world.run(self._restart)

    def close(self) -> None:
        """If another tracer has wrapped the systems since, this one's wrappers stay, and do nothing."""
        self._open = False
        for system, process, wrapper in self._wrapped:
            if system.process is wrapper:
                vars(system)["process"] = process

    def _restart(self) -> None:
        """Count changes from now."""
        self._state = self._view(capture(self.world))
        self._outline = self._outlined()

    def _traced(self, system: System, process: Callable[[], None]) -> Callable[[], None]:
        def traced() -> None:
            if self._open and system is self._systems[0]:
                self._look(COMMANDS)
            process()
            if self._open:
                self._look(type(system).__name__)

        return traced

    def _outlined(self) -> object:
        """Quicker to get than the state, and different whenever that is."""
        world = self.world
        field = world.ground.field
        return (
            {entity: esper.components_for_entity(entity) for entity in esper.get_entities()},
            [field.arrays[name].tobytes() for name in ("when", "blame", "state", "ground", "due")],
            (world.tick, world.next_entity, field.caught_count, field.went_out_count),
            (world.events.copy(), world.dice_used.copy(), world.ground.held.copy()),
            [repr(system.save()) for system in world.systems.values()],
        )

    def _look(self, name: str) -> None:
        if self._outlined() != self._outline:
            before = self._state
            self._restart()
            if rows := [tuple(change) for change in changes(before, self._state)]:
                self._trace.append((name, rows))  # type: ignore[arg-type]

    def take(self) -> Trace:
        """The trace of the tick that has just been played."""
        trace = self._trace
        self._trace = []
        self.world.run(self._restart)
        return trace
