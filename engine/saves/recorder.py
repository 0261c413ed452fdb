"""Writes a recording as a simulation runs."""

from collections.abc import Callable
from typing import Any

from ...components.base import Event
from ...systems.core.timers import NOT_DUE
from ..core import Core
from .frames import COMMANDS, END, KEYFRAME, Command, Frames, frame, trace_frame
from .packing import pack
from .snapshot import pack_state
from .stamps import Stamper
from .state import capture
from .tracing import Tracer


class Recorder:
    """An observer. What a call of `step` or `advance` adds has been written by the time that it returns."""

    def __init__(self, sim: Core, write: Callable[[Any], object], frames: Frames) -> None:
        self.world = sim._world
        self._schedule = sim._schedule
        self._observers = sim._observers
        self.write = write
        self._interval = frames.start.keyframe_ticks
        self.tick = self.world.tick
        self._commands: list[Command] = []
        self._stamper = Stamper(self.world, frames.origin)
        self._tracer = Tracer(self.world) if frames.start.traced else None
        self._keyframe_due = NOT_DUE
        self._plan_keyframe()
        self._observers.append(self)

    def _plan_keyframe(self) -> None:
        self._keyframe_due = (self.world.tick // self._interval + 1) * self._interval

    def commanded(self, name: str, arguments: dict[str, Any]) -> None:
        self._commands.append((name, arguments))
        if self._keyframe_due == NOT_DUE:
            self._plan_keyframe()

    def due(self) -> int:
        return self.tick + 1 if self._tracer else self._keyframe_due

    def played(self, events: list[Event]) -> None:
        if self._commands:
            self.flush()
        if self._tracer and (trace := self._tracer.take()):
            self.write(trace_frame(self.tick, trace))
        self.tick = self.world.tick
        self.write(self._stamper.stamp(events))
        if self.tick >= self._keyframe_due:
            self.write(self.keyframe())
            self._plan_keyframe()
            if self._schedule.idle:  # no more keyframes are needed until a command wakes it
                self._keyframe_due = NOT_DUE

    def flush(self) -> None:
        """Write the commands that have been given since the last tick."""
        if self._commands:
            packed = frame(COMMANDS, self.tick, pack(self._commands))
            try:
                self._commands = []
                self.write(packed)
            except BaseException as error:
                self.world.fault = type(error)  # the rest of the recording would not replay
                raise

    def keyframe(self) -> bytes:
        return frame(KEYFRAME, self.world.tick, pack_state(capture(self.world)))

    def ending(self) -> bytes:
        """What makes the recording whole as of now. Nothing does, if an exception has left the world half changed."""
        self.flush()
        if self.world.fault:
            return b""
        return self.world.run(self.keyframe, alone=True) + frame(END, self.tick, pack(None))

    def close(self) -> None:
        self._observers.remove(self)
        self._stamper.close()
        if self._tracer:
            self._tracer.close()
