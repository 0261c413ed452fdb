"""The order in which the systems act, and how a stretch of ticks is played."""

from collections.abc import Sequence
from operator import itemgetter

import esper
from msgspec.structs import replace

from ..components.base import Event
from ..systems.core.subject import Subject
from ..systems.core.system import TICK_ENDED, System
from ..systems.core.timers import NOT_DUE
from ..systems.core.world import World
from ..systems.fire.spread import Spread


def has_process(kind: type[System]) -> bool:
    return kind.process is not System.process


def in_order(subjects: Sequence[Subject]) -> list[type[System]]:
    """Their systems, phase by phase."""
    phases = sorted([each for subject in subjects for each in subject.systems.items()], key=itemgetter(0))
    return [kind for _, kinds in phases for kind in kinds]


def install(world: World, subjects: Sequence[Subject]) -> "Schedule":
    """Give a world the systems and services of some subjects."""
    for subject in subjects:
        for kind in (*in_order([subject]), *subject.services):
            world.system(kind)
    return Schedule(world, in_order(subjects))


class Schedule:
    def __init__(self, world: World, systems: Sequence[type[System]]) -> None:
        self.world = world
        world.schedule(systems)
        self._spread = world.system(Spread)
        self._dues = [world.first_timer] + [
            system.due for kind, system in world.systems.items() if kind.due is not System.due
        ]
        self._due = 0
        """The next tick that must be played in full, as of the last one that was; 0 if that is not known yet."""

    def next_due(self) -> int:
        """The next tick that must be played in full."""
        world = self.world
        if world.disturbed or not self._due:
            soonest = world.tick + 1
            due = soonest if world.events or world.dice_used or self._spread.has_news else NOT_DUE
            for number, ask in enumerate(self._dues if due > soonest else ()):
                if (due := min(due, ask())) <= soonest:
                    self._dues.insert(0, self._dues.pop(number))  # what is busy now is likely to be next time
                    break
            self._due = max(due, soonest)
        return self._due

    def forget(self) -> None:
        """The world has been put back in time."""
        self._due = 0

    @property
    def idle(self) -> bool:
        return not self.world.ground.field.alight and self.next_due() == NOT_DUE

    def play(self, until: int) -> list[Event]:
        """Play on to the first tick that needs every system, or to `until`. Returns the events, in order.

        Within a tick, those that commands caused come first, then the ground's, then each system's.
        """
        world = self.world
        spread = self._spread
        due = world.tick + 1 if world.disturbed else self._due or self.next_due()
        world.disturbed = False
        from_commands = len(world.events)
        if due > world.tick + 1:  # the fire is left to itself until then, unless it does something of note
            world.horizon = min(until, due - 1)
            spread.process()
            if not spread.noteworthy:
                world.now = world.tick + 1
                return spread.news()
            world.horizon = world.tick
        else:
            world.horizon = due
        esper.process()
        events = world.events.copy()
        events[from_commands:from_commands] = spread.news()
        world.events.clear()
        world.dice_used.clear()
        world.now = world.tick + 1
        self._due = 0
        if world.signals.send(TICK_ENDED):
            tick = world.tick
            events += [each if each.tick == tick else replace(each, tick=tick) for each in world.events]
            world.events.clear()
        return events
