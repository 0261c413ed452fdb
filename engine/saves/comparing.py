"""Comparing two snapshots or recordings."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice, pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...rules.errors import EmberfieldError, shown
from ...rules.reading import FilePath, to_plain
from ..simulation import Simulation
from .differences import Difference, compare, differences
from .divergence import SHOWN, Divergence, first_unlike, stamp_differences, trace_divergence
from .files import named, read_file
from .frames import KEYFRAME, STAMPS, TRACE, Frames
from .origin import RELEASE, Origin
from .packing import FORMAT, as_bytes, kind_of, pack
from .playhead import revive
from .recording import Recording
from .releases import parting_across_releases
from .snapshot import unpack_snapshot
from .stamps import read_stamps
from .tracing import COMMANDS, system_order

Saved: TypeAlias = Simulation | Recording | FilePath | bytes
_MOST_COUNTED = 10_000


class Opened(NamedTuple):
    saved: Simulation | Recording
    origin: Origin


def open_with_origin(source: Saved) -> Opened:
    if isinstance(source, Simulation):
        return Opened(source, Origin(FORMAT, RELEASE, source.rules))
    if isinstance(source, Recording):
        return Opened(source, source._indexed.origin)
    in_memory = isinstance(source, bytes | bytearray | memoryview)
    data = as_bytes(source) if in_memory else read_file(source)  # type: ignore[arg-type]
    if kind_of(data) == "recording":
        return open_with_origin(Recording(data) if in_memory else Recording(data, source))
    with nullcontext() if in_memory else named(source):
        state, origin = unpack_snapshot(data)
        return Opened(revive(state), origin)


def open_saved(source: Saved) -> Simulation | Recording:
    """Whichever a file, or its bytes, holds."""
    return open_with_origin(source).saved


def _between(first: Simulation, second: Simulation) -> Iterator[Difference]:
    return differences(first._capture(), second._capture())


def _in_play(first: Simulation, second: Simulation) -> list[Difference]:
    """The first few differences, apart from those of the rules."""
    return list(islice((each for each in _between(first, second) if each.subject != "rules"), SHOWN))


def _in_rules(first: Simulation, second: Simulation) -> list[Difference]:
    return list(islice(compare("rules", to_plain(first.rules), to_plain(second.rules)), SHOWN))


def state_differences(first: Simulation, second: Simulation) -> list[Difference]:
    """A few in the rules and a few in play, so that neither crowds out the other."""
    return _in_rules(first, second) + _in_play(first, second)


def _unlike_commands(first: Recording, second: Recording, last: int) -> Divergence | None:
    sides: list[dict[int, list[Any]]] = [{}, {}]
    for side, recording in zip(sides, (first, second), strict=True):
        for tick, name, arguments in recording.commands():
            side.setdefault(tick, []).append({name: arguments})
    for tick in sorted(tick for tick in sides[0] | sides[1] if tick <= last):
        if found := list(compare("commands", sides[0].get(tick, []), sides[1].get(tick, []))):
            return Divergence(tick + 1, found, COMMANDS)
    return None


def _unlike_traces(both: list[Frames], order: list[str], last: int) -> Divergence | None:
    sides = [{entry.tick: entry for entry in frames.entries if entry.kind == TRACE} for frames in both]
    for tick in sorted(tick for tick in sides[0] | sides[1] if tick < last):
        ours, theirs = (
            frames.trace(side[tick]) if tick in side else [] for frames, side in zip(both, sides, strict=True)
        )
        if ours != theirs and (found := trace_divergence(tick + 1, ours, theirs, order)):
            return found
    return None


def _unlike_stamps(first: Recording, second: Recording, last: int) -> Divergence | None:
    sides = [
        read_stamps(b"".join(frames.body(entry) for entry in frames.entries if entry.kind == STAMPS))
        for frames in (first._frames, second._frames)
    ]
    if not (unlike := first_unlike(*[side[: np.searchsorted(side[:, 0], last, "right")] for side in sides])):
        return None
    tick = unlike[0].tick
    try:
        found = _in_play(*[recording._playhead(tick, False).release() for recording in (first, second)])
    except Divergence:  # one of them was made by an engine that plays differently
        found = []
    latest = first._last_keyframe()
    return Divergence(tick, found or stamp_differences(latest._world.grid, latest._world.next_entity, *unlike))


def _unlike_keyframes(both: list[Frames], last: int) -> Divergence | None:
    """Of the keyframes that both have at the same point in the run."""
    sides = [
        {
            (entry.tick, before.kind == STAMPS): entry
            for before, entry in pairwise(frames.entries)
            if entry.kind == KEYFRAME
        }
        for frames in both
    ]
    for key in sorted(key for key in sides[0].keys() & sides[1].keys() if key[0] <= last):
        ours, theirs = (frames.state(side[key]) for frames, side in zip(both, sides, strict=True))
        if pack(ours) != pack(theirs) and (found := _in_play(revive(ours), revive(theirs))):
            return Divergence(key[0], found, notes=["no checksum shows it, so it may date from an earlier tick"])
    return None


def divergences(first: Recording, second: Recording) -> tuple[list[Difference], Divergence | None]:
    """How the rules of two recordings differ, and where their play parts, if it does."""
    starts = [recording.seek(recording.first_tick) for recording in (first, second)]
    if first.release != second.release:
        return _in_rules(*starts), parting_across_releases(first, second)
    return _in_rules(*starts), _parting(first, second, starts)


def _parting(first: Recording, second: Recording, starts: list[Simulation]) -> Divergence | None:
    if found := _in_play(*starts):
        return Divergence(first.first_tick, found, notes=["the runs start differently"])
    both = [first._frames, second._frames]
    last = min(first.last_tick, second.last_tick)
    traces = _unlike_traces(both, system_order(starts[0]._world), last) if first.traced and second.traced else None
    clues = [_unlike_commands(first, second, last), traces, _unlike_stamps(first, second, last)]
    clues.append(_unlike_keyframes(both, last))
    if first.last_tick != second.last_tick:
        clues.append(Divergence(last + 1, [Difference("recording", "last_tick", first.last_tick, second.last_tick)]))
    return min(filter(None, clues), key=lambda clue: clue.tick, default=None)


def diff(first: Saved, second: Saved, limit: int | None = 1000) -> list[Difference]:
    """The fields in which two simulations, snapshots or recordings differ, up to a limit; none if they are alike.

    Two recordings are compared in their rules, and then where their play first parts, with that tick in each
    difference. A recording and a snapshot are compared at the snapshot's tick.
    """
    if limit is not None and not (isinstance(limit, int) and limit > 0):
        raise EmberfieldError(f"limit must be None or at least 1, not {shown(limit)}")
    limit = limit and min(limit, sys.maxsize)
    ours = open_saved(first)
    theirs = open_saved(second)
    if isinstance(ours, Recording) and isinstance(theirs, Recording):
        rules, found = divergences(ours, theirs)
        at = f"tick {found.tick}, " + f"in {found.system}, " * bool(found.system) if found else ""
        in_play = [each._replace(subject=at + each.subject) for each in found.differences] if found else []
        return (rules + in_play)[:limit]
    return list(islice(_between(_beside(ours, theirs), _beside(theirs, ours)), limit))


def _beside(saved: Simulation | Recording, other: Any) -> Simulation:
    """A recording at a snapshot's tick: before the commands that follow, unless the snapshot is nearer to after."""
    if isinstance(saved, Simulation):
        return saved
    before = saved.seek(other.tick)
    if not (found := _count(before, other)):
        return before
    after = saved._playhead(other.tick, True).release()
    return after if _count(after, other) < found else before


def _count(first: Simulation, second: Simulation) -> int:
    return sum(1 for _ in islice(_between(first, second), _MOST_COUNTED))
