"""Saying where two runs part, as nearly as their stamps and traces allow."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import EmberfieldError
from ...rules.grid import Grid
from .differences import Difference, compare
from .origin import Trace
from .stamps import Stamp, lone_cell, lone_entity

SHOWN = 12


class Divergence(EmberfieldError):
    """A replay has not done what its recording says. In each difference, `first` is the recording's value."""

    def __init__(
        self,
        tick: int,
        differences: Iterable[Difference] = (),
        system: str | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        self.tick = tick
        """The first tick that differs."""
        self.system = system
        """The first system that acts differently, or "commands". Only a traced recording knows."""
        self.differences = list(islice(differences, SHOWN))
        self.notes = list(notes)
        super().__init__("; ".join([self.headline, *map(str, self.differences[:1]), *self.notes[:1]]))

    @property
    def headline(self) -> str:
        """Where the runs part, in one line."""
        return f"the runs diverge at tick {self.tick}" + (f", in {self.system}" if self.system else "")

    def report(self) -> str:
        """All that is known, on several lines."""
        return "\n  ".join([self.headline, *map(str, self.differences), *self.notes])

    def __reduce__(self) -> tuple[object, ...]:
        return Divergence, (self.tick, self.differences, self.system, self.notes)


def first_unlike(first: NDArray[np.int64], second: NDArray[np.int64]) -> tuple[Stamp, Stamp] | None:
    """The stamps of the first tick in which two stretches differ. A tick with no stamp is one with no news."""
    if np.array_equal(first, second):
        return None
    ours, theirs = ({row[0]: Stamp(*row[:5]) for row in side.tolist() if any(row[1:5])} for side in (first, second))
    tick = min((tick for tick in ours | theirs if ours.get(tick) != theirs.get(tick)), default=None)
    return None if tick is None else (ours.get(tick, Stamp(tick)), theirs.get(tick, Stamp(tick)))


def stamp_differences(grid: Grid, entities: int, first: Stamp, second: Stamp) -> Iterator[Difference]:
    """`entities` is a number above every entity's."""
    if cell := lone_cell(grid, first, second):
        point, field, side = cell
        yield Difference(f"cell {point}", field, side == 0, side == 1)
    elif first[1:3] != second[1:3]:
        yield Difference("several cells", "checksum", first.cell_hashes, second.cell_hashes)
    if first[3:] != second[3:]:
        entity = lone_entity(first, second)
        subject = "events" if entity == 0 else f"entity {entity}" if (entity or entities) < entities else None
        yield Difference(subject or "several entities", "checksum", first.entity_hashes, second.entity_hashes)


def _net_changes(trace: Trace) -> Trace:
    net: dict[tuple[str, str], tuple[str, str, Any, Any]] = {}
    for _, rows in trace:
        for subject, field, before, after in rows:
            first = net.get((subject, field))
            net[subject, field] = subject, field, first[2] if first else before, after
    return [("", list(net.values()))]


def net_divergence(tick: int, first: Trace, second: Trace) -> Divergence | None:
    """Like `trace_divergence`, for two releases, whose systems may have other names and another order."""
    found = trace_divergence(tick, _net_changes(first), _net_changes(second), [])
    if found is None:
        return None
    subject, field = found.differences[0][:2]
    acting = (name for name, rows in second + first for row in rows if row[0] == subject and field.startswith(row[1]))
    return Divergence(tick, found.differences, next(acting, None))


def trace_divergence(tick: int, first: Trace, second: Trace, order: list[str]) -> Divergence | None:
    """The first system, in the schedule's `order`, whose changes differ."""
    ours = dict(first)
    theirs = dict(second)
    for system in dict.fromkeys([*order, *ours, *theirs]):
        sides = [{row[:2]: row[2:] for row in side.get(system, ())} for side in (ours, theirs)]
        found: list[Difference] = []
        for subject, field in sides[0] | sides[1]:
            rows = [side.get((subject, field)) for side in sides]
            before = next(row[0] for row in rows if row)
            left, right = (row[1] if row else before for row in rows)
            found += compare(subject, left, right, field)
        if found:
            return Divergence(tick, found, system)
    return None
