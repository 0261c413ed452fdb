"""Recordings as games use them: made, opened, sought, stepped through and branched."""

import os
import warnings
from collections.abc import Callable, Iterator
from io import FileIO
from typing import TYPE_CHECKING, Any, Self

from msgspec import Raw

from ...components.base import Event
from ...rules import Rules
from ...rules.errors import EmberfieldError, shown
from ...rules.reading import FilePath, convert, to_plain, whole_number
from ...rules.units import Count
from ...systems.core.esper_world import lock
from ...systems.core.interrupts import uninterrupted
from .files import attempt, check_not_recorded_to, named, protect, read_file, write_file
from .frames import COMMANDS, KEYFRAME, STAMPS, START, Frames, KeyframeTicks, Start, frame
from .origin import RELEASE
from .packing import MAX_BYTES, RECORDING_HEADING, as_bytes, pack, too_large
from .playhead import Playhead, give_commands, keyframe_before, revive
from .recorder import Recorder
from .snapshot import pack_rules, pack_state

if TYPE_CHECKING:
    from ..simulation import Simulation


class RecordingWarning(UserWarning):
    """A recording was cut short, could not be written any further, or is from a release that played differently."""


class Recording:
    """A run that can be played again. Get one from `sim.record()`, `Recording.load` or `Recording.from_bytes`.

    One that is still being made can be read like any other, up to its latest tick.
    """

    def __init__(self, data: bytes, name: object = "recording") -> None:
        self._name = name
        with named(name):
            self._indexed = Frames(bytearray(data))
        self._sim: Simulation | None = None
        self._recorder: Recorder | None = None
        self._file: FileIO | None = None
        self._written = len(data)
        self._process = os.getpid()
        self._failure: EmberfieldError | None = None

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The reverse of `to_bytes`."""
        return cls(as_bytes(data))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """The recording in a file."""
        return cls(read_file(path), path)

    # Making one

    @classmethod
    def _begin(cls, sim: "Simulation", path: FilePath | None, keyframe_ticks: int | None, trace: bool) -> Self:
        if keyframe_ticks is None:
            keyframe_ticks = max(250, sim.width * sim.height // 1000)
        interval = convert(to_plain(keyframe_ticks), KeyframeTicks, "keyframe_ticks")
        start = frame(START, sim.tick, pack(Start(Raw(pack_rules(sim.rules)), interval, bool(trace), RELEASE)))
        return cls(RECORDING_HEADING + start + frame(KEYFRAME, sim.tick, pack_state(sim._capture())))._go(sim, path)

    def _go(self, sim: "Simulation", path: FilePath | None) -> Self:
        """Carry on from the last byte with a simulation that is in that state."""
        frames = self._indexed
        if path is not None:
            write_file(path, bytes(frames.data))
            with attempt("write", path):
                self._file = protect(FileIO(path, "a+"))
            self._name = path
        write = self._append if self._file else frames.data.extend
        self._sim = sim
        self._recorder = Recorder(sim, write, frames)
        return self

    def _append(self, data: Any) -> None:
        """A failure must not cost the game the tick that it has just played, so it is raised by `close`."""
        if self._failure or not self._file:
            return
        self._written += len(data)
        try:
            if os.getpid() != self._process:
                raise EmberfieldError("its file belongs to the process that this one was forked from")
            if self._written > MAX_BYTES:
                raise too_large()
            while (done := self._file.write(data)) < len(data):
                data = data[done:]
        except (OSError, EmberfieldError) as error:
            self._failure = EmberfieldError(f"{self._name}: the recording stops short: {error}")
            warnings.warn(str(self._failure), RecordingWarning, stacklevel=2)

    @property
    def sim(self) -> "Simulation":
        """The simulation that is being recorded, or was."""
        if self._sim is None:
            raise EmberfieldError("this recording was loaded, and has no simulation of its own: use seek or branch")
        return self._sim

    def close(self) -> None:
        """Stop recording. The simulation can go on, and the recording can still be read."""
        with lock:
            uninterrupted(self._close)

    def _close(self) -> None:
        recorder = self._recorder
        if recorder:
            recorder.close()
            self._recorder = None
            recorder.write(recorder.ending())
            if self._file:
                with self._file:
                    self._read_back()  # now, as the file may be gone or rewritten by the time that it is wanted
                self._file = None
            if self._failure:
                raise self._failure

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    # Reading one

    def _read_back(self) -> None:
        data = self._indexed.data
        if self._file and os.getpid() == self._process and len(data) < self._written and self._file.seekable():
            with attempt("read", str(self._name)):
                self._file.seek(len(data))
                data += self._file.read(self._written - len(data))

    @property
    def _frames(self) -> Frames:
        frames = self._indexed
        if self._recorder or frames.scanned < len(frames.data):
            with lock, named(self._name):
                uninterrupted(self._catch_up)
        return frames

    def _catch_up(self) -> None:
        if self._recorder:
            self._recorder.flush()
            self._read_back()
        self._indexed.scan()

    @property
    def rules(self) -> Rules:
        """Those that it was played by."""
        return self._indexed.origin.rules

    @property
    def release(self) -> str:
        """The version of Emberfield that made it."""
        return self._indexed.origin.release

    @property
    def traced(self) -> bool:
        """Whether it holds what each system changed in each tick."""
        return self._indexed.start.traced

    @property
    def first_tick(self) -> int:
        """The tick at which recording began."""
        return self._indexed.entries[0].tick

    @property
    def last_tick(self) -> int:
        """The last whole tick."""
        return self._frames.entries[-1].tick

    @property
    def cut(self) -> bool:
        """Whether it stops without its ending, as after a crash. It still plays up to `last_tick`."""
        return not (self._frames.ended or self._recorder)

    @property
    def keyframes(self) -> list[int]:
        """The ticks at which it holds the whole state."""
        frames = self._frames
        return sorted({frames.entries[index].tick for index in frames.keyframes})

    def commands(self) -> Iterator[tuple[int, str, dict[str, Any]]]:
        """Each command, as (the time at which it was given, its name, its arguments)."""
        frames = self._frames
        for entry in [entry for entry in frames.entries if entry.kind == COMMANDS]:
            yield from ((entry.tick, *command) for command in frames.commands(entry))

    def to_bytes(self) -> bytes:
        """The bytes of a whole recording, even while this one goes on."""
        with lock:
            ending = uninterrupted(self._recorder.ending) if self._recorder else b""
            return bytes(self._frames.data) + ending

    def save(self, path: FilePath) -> None:
        """Write a copy. Like a snapshot, it replaces the old file only once it is whole."""
        write_file(path, as_bytes(self.to_bytes()))

    def _target(self, tick: int | None, commands: bool) -> tuple[int, bool]:
        first, last = self.first_tick, self.last_tick
        if tick is None:
            return last, commands or not self.cut
        try:
            return whole_number(tick, "tick", first, last), commands
        except EmberfieldError:
            raise EmberfieldError(f"{self._name}: it holds ticks {first} to {last}, not {shown(tick)}") from None

    def _playhead(self, tick: int | None, commands: bool, progress: Callable[[int], object] | None = None) -> Playhead:
        """Played from the keyframe before."""
        tick, commands = self._target(tick, commands)
        frames = self._frames
        with named(self._name):
            playhead = Playhead(frames, keyframe_before(frames, tick))
            playhead.progress = progress
            playhead.play(tick, commands)
        return playhead

    def _played_whole(self, progress: Callable[[int], object] | None = None) -> Playhead:
        tick, commands = self._target(None, False)
        frames = self._frames
        with named(self._name):
            playhead = Playhead(frames, frames.keyframes[0], self.traced)
            playhead.progress = progress
            playhead.play(tick, commands)
        return playhead

    def _warn_if_parted(self, playhead: Playhead) -> None:
        if playhead.parted:
            message = (
                f"{self._name}: {playhead.origin.releases}, which plays it differently from tick "
                f"{playhead.parted.tick}; from there it is set right at each keyframe"
            )
            warnings.warn(message, RecordingWarning, stacklevel=4)

    def _handed_over(self, playhead: Playhead) -> "Simulation":
        """Another release's recording ends in the very state that it holds, whatever today's systems would add."""
        self._warn_if_parted(playhead)
        frames = playhead.frames
        at_end = frames.ended and playhead.index == len(frames.entries)
        sim = playhead.release()
        return self._last_keyframe() if at_end and not frames.origin.current else sim

    def _last_keyframe(self) -> "Simulation":
        frames = self._frames
        with named(self._name):
            return revive(frames.state(frames.entries[frames.keyframes[-1]]))

    def seek(self, tick: int | None = None, *, commands: bool = False) -> "Simulation":
        """A new, live simulation as it was at the end of a tick or, by default, of the recording.

        With `commands`, those given between that tick and the next have been given too.
        """
        return self._handed_over(self._playhead(tick, commands))

    def verify(self) -> "Simulation":
        """Play it all and return the final simulation, or raise `Divergence`.

        If another release made it, a difference is a `RecordingWarning`, and each later keyframe sets the play right.
        """
        return self._handed_over(self._played_whole())

    def play(self, tick: int | None = None) -> "Player":
        """A player at the end of a tick or, by default, at the start."""
        return Player(self, self.first_tick if tick is None else tick)

    def branch(self, tick: int | None = None, path: FilePath | None = None, *, commands: bool = False) -> "Recording":
        """A copy that stops where `seek` would, and goes on to record its own `sim`. This one is left as it is.

        A copy of another release's recording starts at the keyframe before, if the play has differed by then.
        """
        if path is not None:
            check_not_recorded_to(path)
        tick, commands = self._target(tick, commands)
        frames = self._frames
        if frames.origin.current:
            playhead = self._playhead(tick, False)
            history = playhead.history()
            sim = playhead.release()
        else:
            playhead, history, sim = self._recorded_anew(frames.keyframes[0], tick)
            self._warn_if_parted(playhead)
            if playhead.parted:
                playhead, history, sim = self._recorded_anew(keyframe_before(frames, tick), tick)
        branch = Recording(history)._go(sim, path)
        for entry in frames.entries[playhead.index :] if commands else ():
            if entry.kind == STAMPS:
                break
            if entry.kind == COMMANDS:
                give_commands(sim, frames, entry, None if frames.origin.current else lambda refusal: None)
        return branch

    def _recorded_anew(self, keyframe: int, tick: int) -> tuple[Playhead, bytes, "Simulation"]:
        """Another release's play from a keyframe to a tick, as this one would record it, with no ending."""
        frames = self._frames
        with named(self._name):
            playhead = Playhead(frames, keyframe)
            with playhead.sim.record(keyframe_ticks=frames.start.keyframe_ticks, trace=self.traced) as anew:
                playhead.play(tick, False)
                history = bytes(anew._frames.data)
        playhead.release()
        return playhead, history, anew.sim

    def __repr__(self) -> str:
        stage = ", still recording" if self._recorder else ", cut short" * self.cut
        return f"<Recording of ticks {self.first_tick} to {self.last_tick}{stage}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy holds what has been recorded so far, and records no more."""
        return Recording.from_bytes, (self.to_bytes(),)


class Player:
    """Moves through a recording. `sim` is for looking at: it may be replaced by any move, and changes are dropped."""

    def __init__(self, recording: Recording, tick: int) -> None:
        self.recording = recording
        self._playhead = recording._playhead(tick, False)
        self.tick = self._playhead.sim.tick
        self._warned = False
        self._warn_once()

    def _warn_once(self) -> None:
        if self._playhead.parted and not self._warned:
            self._warned = True
            self.recording._warn_if_parted(self._playhead)

    @property
    def sim(self) -> "Simulation":
        """The simulation as it is at the player's tick."""
        return self._playhead.sim

    @property
    def at_end(self) -> bool:
        """Whether the last tick has been played."""
        return self.tick == self.recording.last_tick

    def step(self) -> list[Event]:
        """Give the recorded commands, play a tick, and return its events. At the end there are none."""
        return self.advance(1)

    def advance(self, ticks: int) -> list[Event]:
        """Play some ticks, or as many as are left."""
        ticks = convert(to_plain(ticks), Count, "ticks")
        events: list[Event] = []
        self._move(self.tick, min(self.tick + ticks, self.recording.last_tick), events)
        return events

    def seek(self, tick: int) -> "Simulation":
        """Go to the end of a tick, from here or from a keyframe, whichever is nearer. Returns `sim`."""
        tick = self.recording._target(tick, False)[0]
        frames = self.recording._frames
        onwards = frames.entries[keyframe_before(frames, tick)].tick <= self.tick <= tick
        self._move(self.tick if onwards else tick, tick, None)
        return self.sim

    def _move(self, start: int, stop: int, events: list[Event] | None) -> None:
        if start != self.tick or not self._playhead.in_step:
            before = self._playhead
            self._playhead = self.recording._playhead(start, False)
            self.tick = start
            before.release()
        with named(self.recording._name):
            self._playhead.play(stop, False, events)
        self.tick = stop
        self._warn_once()


def replay(source: FilePath | bytes | Recording) -> "Simulation":
    """Play a recording from its start, checking every tick, and return the final simulation.

    Raises `Divergence` if the engine does not do what was recorded. One that was cut plays to its last whole tick,
    with a `RecordingWarning`.
    """
    if isinstance(source, bytes | bytearray | memoryview):
        source = Recording.from_bytes(source)
    recording = source if isinstance(source, Recording) else Recording.load(source)
    sim = recording.verify()
    if recording.cut:
        message = f"{recording._name}: the recording was cut short; it plays to tick {sim.tick}"
        warnings.warn(message, RecordingWarning, stacklevel=2)
    return sim
