"""Comparing the play of two releases, in the terms of the one that knows less."""

from itertools import pairwise
from typing import Any

import numpy as np

from ...components.base import Event
from ...systems.core.timers import NOT_DUE
from .differences import Difference
from .divergence import Divergence, first_unlike, net_divergence, stamp_differences
from .frames import KEYFRAME, STAMPS, TRACE, Frames
from .playhead import Playhead, revive, unlike_in_play
from .recording import Recording
from .stamps import Stamper, read_stamps
from .tracing import Tracer


class _Restamper:
    """An observer that stamps a run as another release would have."""

    def __init__(self, stamper: Stamper) -> None:
        self._stamper = stamper
        self.made = bytearray()

    def commanded(self, name: str, arguments: dict[str, Any]) -> None:
        pass

    def played(self, events: list[Event]) -> None:
        self.made += self._stamper.stamp(events)

    def due(self) -> int:
        return NOT_DUE


def explained(old: Frames, new: Frames, found: Divergence) -> Divergence:
    """With the system and the fields, if `old` is traced. `new` is what was played, and may be the same frames."""
    before = found.tick - 1
    if not old.start.traced or not new.entries[0].tick <= before < new.entries[-1].tick or found.system:
        return found
    entry = next((entry for entry in old.entries if entry.kind == TRACE and entry.tick == before), None)
    playhead = Playhead(new, new.keyframes[0])
    playhead.play(before, False)
    tracer = Tracer(playhead.world, old.origin.comparable)
    playhead.play(before, True)
    playhead.sim.step()
    traces = old.trace(entry) if entry else [], tracer.take()
    return net_divergence(found.tick, *map(old.origin.comparable_trace, traces)) or found


def _parting(old: Frames, new: Frames) -> Divergence | None:
    """The commands are not compared, only what comes of them: a release may give others for the same call."""
    playhead = Playhead(new, new.keyframes[0])
    world = playhead.world

    def unlike_keyframe(index: int) -> list[Difference]:
        recorded = revive(old.state(old.entries[index]))._capture()
        return unlike_in_play(old.origin, recorded, playhead.sim._capture())

    if found := unlike_keyframe(old.keyframes[0]):
        return Divergence(old.entries[0].tick, found, notes=["the runs start differently"])
    restamper = _Restamper(Stamper(world, old.origin))
    playhead.sim._observers.append(restamper)
    ends = old.entries[-1].tick, new.entries[-1].tick
    last = min(ends)
    for index, (before, entry) in list(enumerate(pairwise(old.entries), 1))[1:]:
        if entry.kind == STAMPS:
            tick = min(entry.tick, last)
            playhead.play(tick, False)
            stamps = read_stamps(old.body(entry))
            made = read_stamps(restamper.made)
            restamper.made = bytearray()
            if unlike := first_unlike(stamps[: np.searchsorted(stamps[:, 0], tick, "right")], made):
                differing = stamp_differences(world.grid, world.next_entity, *unlike)
                return explained(old, new, Divergence(unlike[0].tick, differing))
        elif entry.kind == KEYFRAME and entry.tick <= last:
            final = old.ended and index == old.keyframes[-1]
            playhead.play(entry.tick, before.kind != STAMPS or (final and ends[0] == ends[1]))
            if found := unlike_keyframe(index):
                return Divergence(
                    entry.tick, found, notes=["no checksum shows it, so it may date from an earlier tick"]
                )
    return Divergence(last + 1, [Difference("recording", "last_tick", *ends)]) if ends[0] != ends[1] else None


def parting_across_releases(first: Recording, second: Recording) -> Divergence | None:
    """Where the play of two recordings parts, if it does. Their rules may differ in ways that make no difference."""
    ours = first._frames
    theirs = second._frames
    if (ours.origin.format, ours.origin.current) <= (theirs.origin.format, theirs.origin.current):
        return _parting(ours, theirs)
    if (found := _parting(theirs, ours)) is None:
        return None
    flipped = [each._replace(first=each.second, second=each.first) for each in found.differences]
    return Divergence(found.tick, flipped, found.system, found.notes)
