"""Plays a recording, checking every tick and keyframe against it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...components.base import Event
from ...rules.errors import EmberfieldError
from ...systems.core.esper_world import lock
from ...systems.core.timers import NOT_DUE
from ..core import Core
from ..game_components import standing_in
from .differences import Difference, differences
from .divergence import SHOWN, Divergence, first_unlike, stamp_differences, trace_divergence
from .frames import COMMANDS, END, KEYFRAME, STAMPS, TRACE, Entry, Frames
from .origin import Origin, Trace
from .packing import pack
from .stamps import STAMP_BYTES, Stamp, Stamper, quiet_stamp, read_stamps
from .state import State
from .tracing import COMMANDS as BY_COMMANDS
from .tracing import Tracer, system_order

if TYPE_CHECKING:
    from ..simulation import Simulation

_LONGEST_STRETCH = 4096
"""Ticks played between checks, so that a replay stops soon after it diverges."""


class _Unlike(Exception):
    """Holds the recorded and the replayed stamp of a tick."""


def revive(state: State) -> "Simulation":
    sim: Simulation = Core._replayed_as._from_state(state)
    return sim


def unlike_in_play(origin: Origin, first: State, second: State) -> list[Difference]:
    """The first few differences that a file of some origin could show, apart from those of the rules."""
    found = differences(origin.comparable(first), origin.comparable(second))
    return list(islice((each for each in found if each.subject != "rules"), SHOWN))


def give_commands(
    sim: "Simulation", frames: Frames, entry: Entry, refused: Callable[[Divergence], None] | None = None
) -> None:
    """A refusal is raised, or else passed to `refused`."""
    for name, arguments in frames.commands(entry):
        try:
            with lock, standing_in(sim._world, arguments):
                sim.run_command(name, arguments)
        except EmberfieldError as error:
            if sim._world.fault:
                raise
            refusal = Difference("command", name, "accepted", f"refused: {error}")
            divergence = Divergence(sim.tick + 1, [refusal], BY_COMMANDS)
            if refused is None:
                raise divergence from None
            refused(divergence)


class Playhead:
    """A simulation made from a keyframe, and its place in the frames. It is that simulation's observer.

    A recording from another release may part from today's play. It is then played on, and set right at each keyframe.
    """

    def __init__(self, frames: Frames, keyframe: int, traced: bool = False) -> None:
        self.frames = frames
        self.origin = frames.origin
        self.index = keyframe + 1
        self.trace: Trace = []
        self.in_step = True
        """False once anything but the recording has moved the simulation."""
        self.parted: Divergence | None = None
        """Where another release's recording first differed."""
        self.progress: Callable[[int], object] | None = None
        """Told of the time, now and then."""
        self._playing = False
        self._made = bytearray()
        self._run: tuple[Entry, NDArray[np.int64]] | None = None
        self._start(keyframe)
        self.tracer = Tracer(self.world) if traced and self.origin.current else None

    def _start(self, keyframe: int) -> None:
        self.keyframe = keyframe
        self.sim = revive(self.frames.state(self.frames.entries[keyframe]))
        self.world = self.sim._world
        self.stamper = Stamper(self.world, self.origin)
        self.sim._observers.append(self)

    def _diverge(self, divergence: Divergence) -> None:
        if self.origin.current:
            raise divergence from None
        self.parted = self.parted or divergence

    def commanded(self, name: str, arguments: dict[str, Any]) -> None:
        self.in_step &= self._playing

    def played(self, events: list[Event]) -> None:
        self.in_step &= self._playing
        stamps = self.stamper.stamp(events)
        self.trace = self.tracer.take() if self.tracer else []
        if self._playing:
            self._made += stamps
        if self.progress:
            self.progress(self.world.tick)

    def due(self) -> int:
        return self.world.tick + 1 if self.tracer else NOT_DUE

    def release(self) -> "Simulation":
        """Stop watching the simulation, and hand it over."""
        self.sim._observers.remove(self)
        self.stamper.close()
        if self.tracer:
            self.tracer.close()
        return self.sim

    def history(self) -> bytes:
        """The recording up to here, with no ending. No command may have been given since the last tick."""
        frames = self.frames
        tick = self.world.tick
        index = self.index
        if index < len(frames.entries) and (run := frames.entries[index]).kind == STAMPS:
            ticks = read_stamps(frames.body(run))[:, 0]
            played = int(np.searchsorted(ticks, tick, "right"))
            reached = ticks[played - 1] if played else frames.entries[index - 1].tick
            return bytes(frames.data[: run.start + played * STAMP_BYTES]) + (
                quiet_stamp(tick) if reached < tick else b""
            )
        return bytes(frames.data[: frames.end_of(index - 1 - (frames.entries[index - 1].kind == END))])

    def play(self, tick: int, commands: bool, events: list[Event] | None = None) -> None:
        """Play to the end of a tick and, with `commands`, through those given after it. Adds to `events`."""
        self._playing = True
        try:
            self._play(tick, commands, events)
        except _Unlike as unlike:
            self.in_step = False
            raise _explain(self, *unlike.args) from None
        except BaseException:
            self.in_step = False
            raise
        finally:
            self._playing = False

    def _play(self, tick: int, commands: bool, events: list[Event] | None) -> None:
        frames = self.frames
        expected: Trace = []
        while self.index < len(frames.entries):
            entry = frames.entries[self.index]
            if self.world.tick == tick and (entry.kind in (STAMPS, TRACE) or (entry.kind == COMMANDS and not commands)):
                return
            if entry.kind == STAMPS:
                self._advance(entry, min(tick, entry.tick), expected, events)
                expected = []
                if self.world.tick < entry.tick:
                    continue
            elif entry.kind == COMMANDS:
                give_commands(self.sim, frames, entry, self._diverge)
            elif entry.kind == TRACE and self.tracer:
                expected = frames.trace(entry)
            elif entry.kind == KEYFRAME:
                self._check_keyframe(entry)
            self.index += 1

    def _advance(self, run: Entry, until: int, trace: Trace, events: list[Event] | None) -> None:
        if not self._run or self._run[0] != run:
            self._run = run, read_stamps(self.frames.body(run))
        stamps = self._run[1]
        start = self.world.tick
        first = int(np.searchsorted(stamps[:, 0], start, "right"))
        stop = start + 1 if self.tracer else min(until, max(start + _LONGEST_STRETCH, int(stamps[first, 0])))
        happened = self.sim.advance(stop - start)
        if events is not None:
            events += happened
        made = read_stamps(self._made)
        self._made = bytearray()
        if self.parted:
            return
        if self.tracer and (found := trace_divergence(stop, trace, self.trace, system_order(self.world))):
            raise found
        if unlike := first_unlike(stamps[first : np.searchsorted(stamps[:, 0], stop, "right")], made):
            if self.origin.current:
                raise _Unlike(*unlike)
            found_in_stamps = stamp_differences(self.world.grid, self.world.next_entity, *unlike)
            self.parted = Divergence(unlike[0].tick, found_in_stamps)

    def unlike_keyframe(self, entry: Entry) -> list[Difference]:
        """The keyframe is trusted to make sense only once it has been loaded."""
        recorded = self.frames.state(entry)
        played = self.sim._capture()
        return (
            [] if pack(recorded) == pack(played) else unlike_in_play(self.origin, revive(recorded)._capture(), played)
        )

    def _check_keyframe(self, entry: Entry) -> None:
        if not self.parted and (found := self.unlike_keyframe(entry)):
            since = self.frames.entries[self.keyframe].tick
            note = f"no checksum shows it, so it may date from any tick after {since}: a traced recording would tell"
            self._diverge(Divergence(entry.tick, found, notes=[note]))
        self.keyframe = self.index
        if self.parted:
            self.release()
            self._start(self.index)


def _suspects(frames: Frames, keyframe: int, tick: int, subjects: list[str]) -> Iterator[str]:
    """What the replay's systems do, in the tick that differs, to whatever differs."""
    playhead = Playhead(frames, keyframe)
    playhead.play(tick - 1, commands=True)
    playhead.tracer = Tracer(playhead.world)
    playhead.sim.step()
    for system, rows in playhead.trace:
        for subject, field, before, after in rows:
            if subject in subjects or (subject.startswith("entity") and "several entities" in subjects):
                yield f"in the replay, {system} changes {subject} {field} from {before!r:.80} to {after!r:.80}"


def _next_keyframe(frames: Frames, keyframe: int) -> Iterator[str]:
    """What differs by the next keyframe, when the replay carries on regardless."""
    for following in frames.keyframes[bisect_right(frames.keyframes, keyframe) :][:1]:
        playhead = Playhead(frames, keyframe)
        sim = playhead.release()
        try:
            for entry in frames.entries[keyframe : following + 1]:
                sim.advance(entry.tick - sim.tick)
                if entry.kind == COMMANDS:
                    give_commands(sim, frames, entry)
        except Divergence as refusal:
            yield f"before tick {refusal.tick}, {refusal.differences[0]}"
        else:
            yield from (f"by tick {sim.tick}, {each}" for each in playhead.unlike_keyframe(entry))


def _explain(playhead: Playhead, recorded: Stamp, replayed: Stamp) -> Divergence:
    frames = playhead.frames
    keyframe = playhead.keyframe
    world = playhead.world
    found = list(stamp_differences(world.grid, world.next_entity, recorded, replayed))
    suspects = islice(_suspects(frames, keyframe, recorded.tick, [each.subject for each in found]), SHOWN)
    return Divergence(recorded.tick, found, notes=chain(suspects, _next_keyframe(frames, keyframe)))


def keyframe_before(frames: Frames, tick: int) -> int:
    """The place of the last keyframe from which the end of a tick can be reached, before any command after it."""
    entries = frames.entries
    keyframes = frames.keyframes
    which = bisect_left(keyframes, tick, key=lambda index: entries[index].tick)
    usable = which < len(keyframes) and entries[keyframes[which]].tick == tick
    return keyframes[which if usable and entries[keyframes[which] - 1].kind != COMMANDS else which - 1]
