"""A tick's stamp: checksums of what happened in it, at the cost of what happened.

Each half of a stamp is two sums, the second weighted by place. If one cell or one entity is all that differs between
two stamps, the differences of the sums say which.
"""

import zlib
from bisect import bisect_left
from collections.abc import Callable
from operator import attrgetter, mul
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...components.base import BUILT_IN, BUILT_IN_EVENTS, Component, Event
from ...components.ground import GroundChanged
from ...rules.grid import Grid
from ...systems.core.world import World
from ...systems.ground.checksums import WORD, cell_hash, sum_cells
from ...systems.ground.kernel.field import Field
from ...systems.native import Memory, column, entry, kernel, layout, scalar
from .origin import Origin
from .packing import pack

PRIME = (1 << 31) - 1
STAMP_BYTES = 31
"""A msgpack array of six 32-bit integers: a `Stamp`, and a check on it."""
STAMP_ROW = np.dtype([("array", "u1"), ("words", [("marker", "u1"), ("value", ">u4")], 6)])


class Stamp(NamedTuple):
    tick: int
    cell_hashes: int = 0
    cell_numbers: int = 0
    entity_hashes: int = 0
    entity_numbers: int = 0


@layout
class Tape(Memory):
    written = column("u1")
    rewritten = scalar()
    """The field's, as of the last stamp; -1 before the first."""


@kernel(inline=True)
def check_word(tick: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Odd factors, so that a change to any one word changes it."""
    return (1 + tick * 0x1E3779B1 + a * 0x05EBCA6B + b * 0x02B2AE35 + c * 0x07D4EB2F + d * 0x165667B1) & WORD


@kernel(inline=True)
def write_word(tape: Tape, at: int, word: int) -> None:
    written = tape.written
    written[at] = 0xCE
    written[at + 1] = word >> 24
    written[at + 2] = (word >> 16) & 255
    written[at + 3] = (word >> 8) & 255
    written[at + 4] = word & 255


@kernel()
def write_stamp(tape: Tape, at: int, tick: int, a: int, b: int, c: int, d: int) -> None:
    tape.written[at] = 0x96
    write_word(tape, at + 1, tick)
    write_word(tape, at + 6, a)
    write_word(tape, at + 11, b)
    write_word(tape, at + 16, c)
    write_word(tape, at + 21, d)
    write_word(tape, at + 26, check_word(tick, a, b, c, d))


@entry
def stamp_ticks(f: Field, tape: Tape, logged: int, all_caught: int, all_out: int, hashes: int, numbers: int) -> int:
    """Stamp the ticks that the spread has just played, from its lists. Returns how many bytes that makes.

    Commands and the other systems act only in the last, so only that one has entities' sums or a cell listed twice.
    """
    caught = out = 0
    rewritten = tape.rewritten != f.rewritten
    tape.rewritten = f.rewritten
    for row in range(logged + 1):
        last = row == logged
        caught_to, out_to = (all_caught, all_out) if last else (f.log[3 * row + 1], f.log[3 * row + 2])
        a, b = sum_cells(f, 0, caught, caught_to, last and rewritten)
        c, d = sum_cells(f, 1, out, out_to, last and rewritten)
        tick = f.tick if last else f.log[3 * row]
        write_stamp(tape, row * STAMP_BYTES, tick, (a + c) & WORD, (b + d) & WORD, hashes * last, numbers * last)
        caught = caught_to
        out = out_to
    return (logged + 1) * STAMP_BYTES


class Stamper:
    """Watches a world, and stamps each stretch of ticks as soon as it has been played.

    A game's own components and events are left out: only commands make them, and those are recorded whole. So is
    whatever a file of some `origin` could not have held.
    """

    def __init__(self, world: World, origin: Origin) -> None:
        self.world = world
        self._field = world.ground.field
        self._tape = Tape()
        self._room = 0
        self._as_written = None if origin.current else origin.as_written
        self._events = set(filter(origin.knows, BUILT_IN_EVENTS.values()))
        self._tape.rewritten = -1
        self._before: dict[tuple[type[Component], int], Component | None] = {}
        """What each component that has changed since the last stamp was before that."""
        self._watchers = [(kind, self._watcher(kind)) for kind in BUILT_IN.values() if origin.knows(kind)]
        for kind, watcher in self._watchers:
            world.watch(kind, watcher)

    def close(self) -> None:
        for kind, watcher in self._watchers:
            self.world._watchers[kind].remove(watcher)

    def _watcher(self, kind: type[Component]) -> Callable[[int, Component | None, Component | None], Any]:
        note = self._before.setdefault
        return lambda entity, old, new: note((kind, entity), old)

    def _sum_entities(self, events: list[Event]) -> tuple[int, int]:
        """Of one tick's events but the ground's, and of the components that are not as they were."""
        as_written = self._as_written
        written = map(as_written, events) if as_written else events
        checksums = list(map(zlib.crc32, map(pack, written), range(len(events))))
        entities = [getattr(event, "entity", None) or 0 for event in events]
        holders = self.world._holders
        for (kind, entity), old in self._before.items():
            new = holders[kind].get(entity)
            if as_written:
                old, new = as_written(old), as_written(new)
            if new != old:
                checksums.append(zlib.crc32(pack(new or kind.__name__), entity))
                entities.append(entity)
        self._before.clear()
        return sum(checksums) % PRIME, sum(map(mul, checksums, entities)) % PRIME

    def stamp(self, events: list[Event]) -> memoryview:
        """The stamps of the ticks with news, and of the last. They are valid until the next call."""
        caught = out = hashes = numbers = 0
        tick = self.world.tick
        logged = bisect_left(events, tick, key=attrgetter("tick")) if events and events[0].tick < tick else 0
        others = []
        for event in events[logged and logged - 1 :]:  # before the last tick there is only the ground's news
            if type(event) is GroundChanged:
                caught = event._caught_to
                out = event._out_to
            elif type(event) in self._events:
                others.append(event)
        if others or self._before:
            hashes, numbers = self._sum_entities(others)
        if logged >= self._room:
            self._room = 2 * logged + 1
            self._tape.allocate("written", self._room * STAMP_BYTES)
        size = stamp_ticks(self._field, self._tape, logged, caught, out, hashes, numbers)
        return self._tape.written[:size]


def quiet_stamp(tick: int) -> bytes:
    """The stamp of a tick in which nothing happened."""
    tape = Tape()
    tape.allocate("written", STAMP_BYTES)
    write_stamp(tape, 0, tick, 0, 0, 0, 0)
    return bytes(tape.written)


def read_stamps(data: bytes | bytearray | memoryview) -> NDArray[np.int64]:
    """A row for each stamp, with its check word last."""
    return np.frombuffer(data, STAMP_ROW)["words"]["value"].astype(np.int64)


def lone_cell(grid: Grid, first: Stamp, second: Stamp) -> tuple[tuple[int, int], str, int] | None:
    """If two stamps differ by one cell: that cell, what it did, and in which of the two (0 or 1)."""
    for side, (more, less) in enumerate(((first, second), (second, first))):
        number = (more.cell_numbers - less.cell_numbers) & WORD
        hashed = (more.cell_hashes - less.cell_hashes) & WORD
        if cell_hash(number) == hashed and grid.contains(*grid.point(number >> 1)):
            return grid.point(number >> 1), "went_out" if number & 1 else "caught", side
    return None


def lone_entity(first: Stamp, second: Stamp) -> int | None:
    """If two stamps differ in one entity, which. If in more, this is a number that no entity is likely to have."""
    hashes = (first.entity_hashes - second.entity_hashes) % PRIME
    return (first.entity_numbers - second.entity_numbers) * pow(hashes, -1, PRIME) % PRIME if hashes else None
