"""A tick's stamp: checksums of what happened in it, at the cost of what happened.

Each half of a stamp is two sums, the second weighted by place. If one cell or one entity is all that differs between
two stamps, the differences of the sums say which.
"""

import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...components.base import BUILT_IN, Component, Event
from ...components.ground import GroundChanged
from ...rules.grid import Grid
from ...systems.field.layout import SEEN, Field
from ...systems.native import Memory, column, entry, kernel, layout
from ...systems.world import World
from .packing import pack

WORD = 0xFFFFFFFF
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


@kernel(inline=True)
def cell_hash(number: int) -> int:
    """A cell's number is twice its index, plus one if it went out."""
    mixed = (number + 1) * 0x2C1B3C6D & WORD
    return (mixed ^ mixed >> 15) * 0x297A2D39 & WORD


@kernel(inline=True)
def check_word(tick: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Odd factors, so that a change to any one word changes it."""
    return 1 + tick * 0x1E3779B1 + a * 0x05EBCA6B + b * 0x02B2AE35 + c * 0x07D4EB2F + d * 0x165667B1 & WORD


@kernel(inline=True)
def write_word(tape: Tape, at: int, word: int) -> None:
    written = tape.written
    written[at], written[at + 1], written[at + 2] = 0xCE, word >> 24, word >> 16 & 255
    written[at + 3], written[at + 4] = word >> 8 & 255, word & 255


@kernel()
def write_stamp(tape: Tape, at: int, tick: int, a: int, b: int, c: int, d: int) -> None:
    tape.written[at] = 0x96
    write_word(tape, at + 1, tick)
    write_word(tape, at + 6, a)
    write_word(tape, at + 11, b)
    write_word(tape, at + 16, c)
    write_word(tape, at + 21, d)
    write_word(tape, at + 26, check_word(tick, a, b, c, d))


@kernel(inline=True)
def sum_cells(f: Field, went_out: int, start: int, stop: int, may_repeat: bool) -> tuple[int, int]:
    hashes, numbers, marks = 0, 0, f.marks
    for index in range(start, stop):
        cell = f.went_out[index] if went_out else f.caught[index]
        if may_repeat:
            if marks[cell] & SEEN:
                continue
            marks[cell] |= SEEN
        hashes, numbers = hashes + cell_hash(2 * cell + went_out), numbers + 2 * cell + went_out
    for index in range(start, stop if may_repeat else start):
        marks[f.went_out[index] if went_out else f.caught[index]] &= ~SEEN
    return hashes, numbers


@entry
def stamp_ticks(f: Field, tape: Tape, logged: int, all_caught: int, all_out: int, hashes: int, numbers: int) -> int:
    """Stamp the ticks that the spread has just played, from its lists. Returns how many bytes that makes.

    Commands and the other systems act only in the last, so only that one has entities' sums or a cell listed twice.
    """
    caught, out = 0, 0
    for row in range(logged + 1):
        last = row == logged
        caught_to, out_to = (all_caught, all_out) if last else (f.log[3 * row + 1], f.log[3 * row + 2])
        a, b = sum_cells(f, 0, caught, caught_to, last)
        c, d = sum_cells(f, 1, out, out_to, last)
        tick = f.tick if last else f.log[3 * row]
        write_stamp(tape, row * STAMP_BYTES, tick, a + c & WORD, b + d & WORD, hashes * last, numbers * last)
        caught, out = caught_to, out_to
    return (logged + 1) * STAMP_BYTES


class Stamper:
    """Watches a world, and stamps each stretch of ticks as soon as it has been played.

    A game's own components are left out: only commands change them, and those are recorded whole.
    """

    def __init__(self, world: World) -> None:
        self.world, self._field, self._tape, self._room = world, world.ground.field, Tape(), 0
        self.changes: list[tuple[int, Component | None, Component | None]] = []
        """Each (entity, old, new) since the last stamp."""
        for kind in BUILT_IN.values():
            world.watch(kind, self._note)

    def close(self) -> None:
        for kind in BUILT_IN.values():
            self.world._watchers[kind].remove(self._note)

    def _note(self, *change: Any) -> None:
        self.changes.append(change)

    def _net_changes(self) -> Iterator[tuple[int, object]]:
        first: dict[tuple[int, type], Component | None] = {}
        last = {}
        for entity, old, new in self.changes:
            key = entity, type(old if new is None else new)
            first.setdefault(key, old)
            last[key] = new
        self.changes.clear()
        for key, new in last.items():
            if new != first[key]:
                yield key[0], key[1].__name__ if new is None else new

    def stamp(self, events: list[Event]) -> memoryview:
        """The stamps of the ticks with news, and of the last. They are valid until the next call."""
        logged, caught, out, hashes, numbers, tick = len(events), 0, 0, 0, 0, self.world.tick
        while logged and events[logged - 1].tick >= tick:
            logged -= 1
        if logged and (ground := events[logged - 1]).__class__ is GroundChanged:
            caught, out = ground._caught_to, ground._out_to
        order = 0
        for event in events[logged:]:
            if isinstance(event, GroundChanged):
                caught, out = event._caught_to, event._out_to
            else:
                checksum, order = zlib.crc32(pack(event), order), order + 1
                hashes, numbers = hashes + checksum, numbers + checksum * (getattr(event, "entity", None) or 0)
        if self.changes:
            for entity, change in self._net_changes():
                checksum = zlib.crc32(pack(change), entity)
                hashes, numbers = hashes + checksum, numbers + checksum * entity
        if logged >= self._room:
            self._room = 2 * logged + 1
            self._tape.allocate("written", self._room * STAMP_BYTES)
        size = stamp_ticks(self._field, self._tape, logged, caught, out, hashes % PRIME, numbers % PRIME)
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
        number = more.cell_numbers - less.cell_numbers & WORD
        if cell_hash(number) == more.cell_hashes - less.cell_hashes & WORD and grid.contains(*grid.point(number >> 1)):
            return grid.point(number >> 1), "went_out" if number & 1 else "caught", side
    return None


def lone_entity(first: Stamp, second: Stamp) -> int | None:
    """If two stamps differ in one entity, which. If in more, this is a number that no entity is likely to have."""
    hashes = (first.entity_hashes - second.entity_hashes) % PRIME
    return (first.entity_numbers - second.entity_numbers) * pow(hashes, -1, PRIME) % PRIME if hashes else None
