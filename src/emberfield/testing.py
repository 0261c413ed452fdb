"""Checks for a game's test suite. Each raises `AssertionError` with what differs; none needs pytest.

Set the environment variable `EMBERFIELD_UPDATE_GOLDENS=1` to write golden files instead of checking them.
"""

import copy
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from .engine.saves.comparing import Opened, Saved, diff, divergences, open_saved, open_with_origin, state_differences
from .engine.saves.differences import compare
from .engine.saves.divergence import SHOWN, Divergence
from .engine.saves.playhead import unlike_in_play
from .engine.saves.recording import Recording
from .engine.saves.releases import explained, parting_across_releases
from .engine.scenarios.scenario import Scenario, load_scenario
from .engine.simulation import Simulation
from .rules.errors import EmberfieldError
from .rules.reading import FilePath, to_plain

__all__ = ["UPDATE_SWITCH", "assert_golden", "assert_replays", "assert_same", "golden"]

UPDATE_SWITCH = "EMBERFIELD_UPDATE_GOLDENS"
__tracebackhide__ = True  # pytest then points at the game's own line


def _across_releases(first: Opened, second: Opened) -> str:
    """Only play counts, so the rules are shown only if that differs."""
    older = min(first.origin, second.origin, key=lambda origin: (origin.format, origin.current))
    if isinstance(first.saved, Simulation) and isinstance(second.saved, Simulation):
        found = unlike_in_play(older, first.saved._capture(), second.saved._capture())
        report = "\n  ".join([f"they differ at tick {first.saved.tick}", *map(str, found)]) if found else ""
    elif isinstance(first.saved, Recording) and isinstance(second.saved, Recording):
        parting = parting_across_releases(first.saved, second.saved)
        report = parting.report() if parting else ""
    else:
        report = "\n  ".join(map(str, diff(first.saved, second.saved, SHOWN)))
    if not report:
        return ""
    rules = islice(compare("rules", to_plain(first.origin.rules), to_plain(second.origin.rules)), SHOWN)
    return "\n  ".join([f"{older.releases}: {report}", *map(str, rules)])


def _unlike(ours: Opened, theirs: Opened) -> str:
    if ours.origin.release != theirs.origin.release:
        return _across_releases(ours, theirs)
    first = ours.saved
    second = theirs.saved
    if isinstance(first, Recording) and isinstance(second, Recording):
        rules, found = divergences(first, second)
        if not rules:
            return found.report() if found else ""
        effect = found.report() if found else f"the runs are otherwise alike, up to their end at tick {first.last_tick}"
        return "\n  ".join(["the rules differ", *map(str, rules)]) + f"\n{effect}"
    if isinstance(first, Simulation) and isinstance(second, Simulation):
        return "\n  ".join(map(str, state_differences(first, second)))
    return "\n  ".join(map(str, diff(first, second, SHOWN)))


def assert_same(first: Saved, second: Saved) -> None:
    """Two simulations, snapshots or recordings do not differ in any field or, if two releases made them, in play."""
    if report := _unlike(open_with_origin(first), open_with_origin(second)):
        raise AssertionError(report)


def assert_replays(recording: Recording | FilePath | bytes) -> Simulation:
    """A recording is whole, and the engine still plays it exactly. Returns the final simulation."""
    opened = open_saved(recording)
    if not isinstance(opened, Recording):
        raise EmberfieldError("assert_replays takes a recording, and this is a snapshot")
    if opened.cut:
        raise AssertionError(f"the recording was cut short after tick {opened.last_tick}")
    try:
        playhead = opened._played_whole()
    except Divergence as found:
        raise AssertionError(f"{found.report()}\n(the recording's value is on the left)") from None
    if playhead.parted:
        report = explained(playhead.frames, playhead.frames, playhead.parted).report()
        advice = f"to renew it, record the run again; a golden is renewed by {UPDATE_SWITCH}=1"
        raise AssertionError(f"{playhead.origin.releases}: {report}\n(the recording's value is on the left; {advice})")
    return opened._handed_over(playhead)


def _check(actual: Opened, path: FilePath) -> None:
    if os.environ.get(UPDATE_SWITCH, "").lower() in ("1", "true", "yes"):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        actual.saved.save(path)
        return
    if not Path(path).exists():
        raise AssertionError(f"there is no golden file {path}; run with {UPDATE_SWITCH}=1 to write it")
    expected = open_with_origin(path)
    if isinstance(expected.saved, Recording) != isinstance(actual.saved, Recording):
        report = "one is a snapshot and the other a recording"
    else:
        report = _unlike(expected, actual)
    if report:
        advice = f"the golden's value is on the left; if the change is meant, run with {UPDATE_SWITCH}=1"
        raise AssertionError(f"{path}: {report}\n({advice})")


@contextmanager
def golden(sim: Simulation, path: FilePath, *, trace: bool = True) -> Iterator[Simulation]:
    """Whatever a block does to a simulation matches a golden recording, tick for tick."""
    with sim.record(trace=trace) as recording:
        yield sim
    _check(open_with_origin(recording), path)


def assert_golden(
    source: Saved | Scenario, path: FilePath, *, ticks: int | None = None, seed: int | None = None, trace: bool = True
) -> None:
    """A scenario, a recording, a snapshot or a simulation matches a golden file.

    A scenario (a built-in name, a `.toml` file or a loaded one) is run for `ticks`, or for its own length. Given
    `ticks`, so is a snapshot, or a copy of a simulation. Without `trace` a run is much quicker and its golden much
    smaller, but a failure does not name the system.
    """
    if isinstance(source, str | os.PathLike) and (Path(source).suffix.lower() == ".toml" or not Path(source).is_file()):
        source = load_scenario(source)
    if isinstance(source, Scenario):
        with golden(source.start(seed), path, trace=trace) as sim:
            sim.advance(source.ticks if ticks is None else ticks)
        return
    opened = open_with_origin(source)
    if seed is not None or (ticks is not None and isinstance(opened.saved, Recording)):
        raise EmberfieldError("seed applies only to a scenario, and ticks only to a scenario or a snapshot")
    if ticks is not None and isinstance(opened.saved, Simulation):
        with golden(copy.deepcopy(opened.saved), path, trace=trace) as sim:
            sim.advance(ticks)
    else:
        _check(opened, path)
