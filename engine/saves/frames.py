"""How a recording is laid out: its heading, then stamps and frames, each with its own check."""

import re
import struct
import zlib
from itertools import starmap
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta, Raw

from ...rules.errors import EmberfieldError
from ...rules.reading import Table
from ...rules.units import LAST_TICK
from .origin import Origin, Release, Trace
from .packing import BARELY, RECORDING_HEADING, deflate, inflate, pack, read_heading, unpack
from .snapshot import read_origin, unpack_state
from .stamps import STAMP_BYTES, check_word, read_stamps
from .state import State

START = b"s"
KEYFRAME = b"k"
COMMANDS = b"c"
TRACE = b"t"
END = b"e"
STAMPS = b"-"
MAX_INFLATION = 100
"""A trace is compressed no more than this many times, so reading one takes memory in step with the file."""
KeyframeTicks = Annotated[int, Meta(ge=1, le=LAST_TICK)]
Command = tuple[str, dict[str, Any]]

_HEAD = struct.Struct(">2scBIBIB")
"""An array of six and a one-letter kind; then the tick and the body's size, each after its msgpack marker."""
_HEAD_BYTES = _HEAD.size + 4
_STAMP_RUN = re.compile(rb"(?:\x96(?:\xce....){6})++", re.DOTALL)


class Start(Table, frozen=True):
    rules: Raw
    keyframe_ticks: KeyframeTicks
    traced: bool
    release: Release | None = None


class Entry(NamedTuple):
    """A frame's body, or a run of stamps."""

    kind: bytes
    tick: int
    """The time once it has been played. A trace comes before its tick's stamp, and has the time before that tick."""
    start: int
    stop: int


def frame(kind: bytes, tick: int, body: bytes) -> bytes:
    """The head has a checksum of its own, so that a damaged size is not taken for a file that was cut."""
    head = _HEAD.pack(b"\x96\xa1", kind, 0xCE, tick, 0xCE, len(body), 0xCE)
    return b"".join((head, zlib.crc32(head).to_bytes(4), body, b"\xce", zlib.crc32(body).to_bytes(4)))


def trace_frame(tick: int, trace: Trace) -> bytes:
    packed = pack(trace)
    deflated = deflate(packed)
    if len(packed) > MAX_INFLATION * len(deflated):
        deflated = deflate(packed, BARELY)
    return frame(TRACE, tick, pack(deflated))


def _damaged(at: int) -> EmberfieldError:
    return EmberfieldError(f"the recording is damaged at byte {at:,}; a copy cut to that many bytes still plays")


class Frames:
    """A recording's bytes and an index of them. More can be added to `data`; `scan` takes them in."""

    def __init__(self, data: bytearray) -> None:
        kind, format = read_heading(bytes(data[:64]))
        if kind != "recording":
            raise EmberfieldError("it is a snapshot, not a recording: open it with Simulation.load")
        self.data = data
        self.entries: list[Entry] = []
        self.keyframes: list[int] = []
        """Places in `entries`."""
        self.scanned = len(RECORDING_HEADING)
        self.scan()
        if [entry.kind for entry in self.entries[:2]] != [START, KEYFRAME]:
            raise EmberfieldError("the recording was cut before the end of its first keyframe: nothing can be played")
        self.start = unpack(self.body(self.entries[0]), Start, "start")
        self.origin: Origin = read_origin(format, self.start.release, self.start.rules)

    @property
    def ended(self) -> bool:
        return bool(self.entries) and self.entries[-1].kind == END

    def scan(self) -> None:
        data = self.data
        first = len(self.entries)
        while self.scanned < len(data):
            at = self.scanned
            if self.ended:
                raise _damaged(at)
            if run := _STAMP_RUN.match(data, at):
                last = self.scanned = run.end()
                self.entries.append(Entry(STAMPS, int.from_bytes(data[last - 29 : last - 25]), at, last))
            elif not self._scan_frame(at):
                break
        self._check_times(first)

    def _scan_frame(self, at: int) -> bool:
        """Returns False if the data stops short of the frame's end."""
        data = self.data
        start = at + _HEAD_BYTES
        if start > len(data) or (data[at : at + 2] == b"\x96\xce" and at + STAMP_BYTES > len(data)):
            return False
        _, kind, _, tick, _, size, _ = _HEAD.unpack_from(data, at)
        stop = start + size
        if zlib.crc32(data[at : start - 4]).to_bytes(4) != data[start - 4 : start]:
            raise _damaged(at)
        if stop + 5 > len(data):
            return False
        expected = (KEYFRAME, COMMANDS, TRACE, END) if self.entries else (START,)
        if kind not in expected or data[stop : stop + 5] != b"\xce" + zlib.crc32(data[start:stop]).to_bytes(4):
            raise _damaged(at)
        if kind == KEYFRAME:
            self.keyframes.append(len(self.entries))
        self.entries.append(Entry(kind, tick, start, stop))
        self.scanned = stop + 5
        return True

    def _check_times(self, first: int) -> None:
        """Only stamps move the time, and only forwards."""
        entries = self.entries
        for index in range(max(first, 1), len(entries)):
            if entries[index].kind != STAMPS and entries[index].tick != entries[index - 1].tick:
                raise _damaged(entries[index].start - _HEAD_BYTES)
        runs = [entry for entry in entries[first:] if entry.kind == STAMPS]
        if not runs:
            return
        stamps = read_stamps(b"".join(map(self.body, runs)))
        ticks = stamps[:, 0]
        before = entries[max(first - 1, 0)].tick
        sound = (check_word(*stamps.T[:5]) == stamps[:, 5]) & (np.diff(ticks, prepend=before) > 0)
        sound &= ticks <= LAST_TICK
        if not sound.all():
            raise _damaged([at for run in runs for at in range(run.start, run.stop, STAMP_BYTES)][sound.argmin()])

    def body(self, entry: Entry) -> bytes:
        return bytes(self.data[entry.start : entry.stop])

    def state(self, entry: Entry) -> State:
        state = unpack_state(self.body(entry), self.origin)
        if state.tick != entry.tick:
            raise EmberfieldError(f"the keyframe of tick {entry.tick} holds tick {state.tick}")
        return state

    def commands(self, entry: Entry) -> list[Command]:
        commands = unpack(self.body(entry), list[Command], f"the commands after tick {entry.tick}")
        return list(starmap(self.origin.lift_command, commands))

    def trace(self, entry: Entry) -> Trace:
        place = f"the trace of tick {entry.tick + 1}"
        deflated = unpack(self.body(entry), bytes, place)
        return unpack(inflate(deflated, MAX_INFLATION * len(deflated), place), Trace, place)

    def end_of(self, index: int) -> int:
        """Where the bytes of an entry stop, its checksum included."""
        entry = self.entries[index]
        return entry.stop + 5 * (entry.kind != STAMPS)
