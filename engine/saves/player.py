"""Plays a recording, checking every tick and keyframe against it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...components.base import Event
from ...rules.errors import EmberfieldError
from ...systems.core.timers import NOT_DUE
from ..game_components import standing_in
from .differences import Difference, differences
from .divergence import SHOWN, Divergence, first_unlike, stamp_differences, trace_divergence
from .frames import COMMANDS, END, KEYFRAME, STAMPS, TRACE, Entry, Reel
from .packing import pack
from .stamps import STAMP_BYTES, Stamp, Stamper, quiet_stamp, read_stamps
from .state import State
from .tracing import COMMANDS as BY_COMMANDS
from .tracing import Trace, Tracer, system_order

if TYPE_CHECKING:
    from ..simulation import Simulation

_LONGEST_STRETCH = 4096
"""Ticks played between checks, so that a replay stops soon after it diverges."""


class _Unlike(Exception):
    """Holds the recorded and the replayed stamp of a tick."""


def revive(state: State) -> "Simulation":
    from ..simulation import Simulation

    return Simulation._from_state(state)


def unlike_states(first: State, second: State, limit: int) -> list[Difference]:
    """The first is from a file, and is trusted to make sense only once it has been loaded."""
    if pack(first) == pack(second):
        return []
    return list(islice(differences(revive(first)._capture(), second), limit))


def give_commands(sim: "Simulation", reel: Reel, entry: Entry) -> None:
    for name, arguments in reel.commands(entry):
        try:
            with sim._world, standing_in(arguments):
                sim.run_command(name, arguments)
        except EmberfieldError as error:
            refusal = Difference("command", name, "accepted", f"refused: {error}")
            raise Divergence(sim.tick + 1, [refusal], BY_COMMANDS) from None


class Playhead:
    """A simulation made from a keyframe, and its place in the reel. It is that simulation's observer."""

    def __init__(self, reel: Reel, keyframe: int, traced: bool = False) -> None:
        self.reel, self.keyframe, self.index = reel, keyframe, keyframe + 1
        self.sim = revive(reel.state(reel.entries[keyframe]))
        self.world = self.sim._world
        self.stamper = Stamper(self.world)
        self.tracer = Tracer(self.world) if traced else None
        self.trace: Trace = []
        self.in_step = True
        """False once anything but the recording has moved the simulation."""
        self._playing = False
        self._made = bytearray()
        self._run: tuple[Entry, NDArray[np.int64]] | None = None
        self.sim._observers.append(self)

    def commanded(self, name: str, arguments: dict[str, Any]) -> None:
        self.in_step &= self._playing

    def played(self, events: list[Event]) -> None:
        self.in_step &= self._playing
        stamps = self.stamper.stamp(events)
        self.trace = self.tracer.take() if self.tracer else []
        if self._playing:
            self._made += stamps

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
        reel, tick, index = self.reel, self.world.tick, self.index
        if index < len(reel.entries) and (run := reel.entries[index]).kind == STAMPS:
            ticks = read_stamps(reel.body(run))[:, 0]
            kept = int(np.searchsorted(ticks, tick, "right"))
            reached = ticks[kept - 1] if kept else reel.entries[index - 1].tick
            return bytes(reel.data[: run.start + kept * STAMP_BYTES]) + (quiet_stamp(tick) if reached < tick else b"")
        return bytes(reel.data[: reel.end_of(index - 1 - (reel.entries[index - 1].kind == END))])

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
        reel, world = self.reel, self.world
        expected: Trace = []
        while self.index < len(reel.entries):
            entry = reel.entries[self.index]
            if world.tick == tick and (entry.kind in (STAMPS, TRACE) or (entry.kind == COMMANDS and not commands)):
                return
            if entry.kind == STAMPS:
                self._advance(entry, min(tick, entry.tick), expected, events)
                expected = []
                if world.tick < entry.tick:
                    continue
            elif entry.kind == COMMANDS:
                give_commands(self.sim, reel, entry)
            elif entry.kind == TRACE:
                expected = reel.trace(entry)
            elif entry.kind == KEYFRAME:
                self._check_keyframe(entry)
            self.index += 1

    def _advance(self, run: Entry, until: int, trace: Trace, events: list[Event] | None) -> None:
        if not self._run or self._run[0] != run:
            self._run = run, read_stamps(self.reel.body(run))
        stamps, start = self._run[1], self.world.tick
        first = int(np.searchsorted(stamps[:, 0], start, "right"))
        stop = start + 1 if self.tracer else min(until, max(start + _LONGEST_STRETCH, int(stamps[first, 0])))
        happened = self.sim.advance(stop - start)
        if events is not None:
            events += happened
        made, self._made = read_stamps(self._made), bytearray()
        if self.tracer and (found := trace_divergence(stop, trace, self.trace, system_order(self.world))):
            raise found
        if unlike := first_unlike(stamps[first : np.searchsorted(stamps[:, 0], stop, "right")], made):
            raise _Unlike(*unlike)

    def unlike_keyframe(self, entry: Entry) -> list[Difference]:
        return unlike_states(self.reel.state(entry), self.sim._capture(), SHOWN)

    def _check_keyframe(self, entry: Entry) -> None:
        if found := self.unlike_keyframe(entry):
            since = self.reel.entries[self.keyframe].tick
            note = f"no checksum shows it, so it may date from any tick after {since}: a traced recording would tell"
            raise Divergence(entry.tick, found, notes=[note])
        self.keyframe = self.index


def _suspects(reel: Reel, keyframe: int, tick: int, subjects: list[str]) -> Iterator[str]:
    """What the replay's systems do, in the tick that differs, to whatever differs."""
    playhead = Playhead(reel, keyframe)
    playhead.play(tick - 1, commands=True)
    playhead.tracer = Tracer(playhead.world)
    playhead.sim.step()
    for system, rows in playhead.trace:
        for subject, field, before, after in rows:
            if subject in subjects or (subject.startswith("entity") and "several entities" in subjects):
                yield f"in the replay, {system} changes {subject} {field} from {before!r:.80} to {after!r:.80}"


def _next_keyframe(reel: Reel, keyframe: int) -> Iterator[str]:
    """What differs by the next keyframe, when the replay carries on regardless."""
    for following in reel.keyframes[bisect_right(reel.keyframes, keyframe) :][:1]:
        playhead = Playhead(reel, keyframe)
        sim = playhead.release()
        try:
            for entry in reel.entries[keyframe : following + 1]:
                sim.advance(entry.tick - sim.tick)
                if entry.kind == COMMANDS:
                    give_commands(sim, reel, entry)
        except Divergence as refusal:
            yield f"before tick {refusal.tick}, {refusal.differences[0]}"
        else:
            yield from (f"by tick {sim.tick}, {each}" for each in playhead.unlike_keyframe(entry))


def _explain(playhead: Playhead, recorded: Stamp, replayed: Stamp) -> Divergence:
    reel, keyframe, world = playhead.reel, playhead.keyframe, playhead.world
    found = list(stamp_differences(world.grid, world.next_entity, recorded, replayed))
    suspects = islice(_suspects(reel, keyframe, recorded.tick, [each.subject for each in found]), SHOWN)
    return Divergence(recorded.tick, found, notes=chain(suspects, _next_keyframe(reel, keyframe)))


def keyframe_before(reel: Reel, tick: int) -> int:
    """The place of the last keyframe from which the end of a tick can be reached, before any command after it."""
    entries, keyframes = reel.entries, reel.keyframes
    which = bisect_left(keyframes, tick, key=lambda index: entries[index].tick)
    usable = which < len(keyframes) and entries[keyframes[which]].tick == tick
    return keyframes[which if usable and entries[keyframes[which] - 1].kind != COMMANDS else which - 1]
