"""Checks for a game's test suite. Each raises `AssertionError` with what differs; none needs pytest.

Set the environment variable `EMBERFIELD_UPDATE_GOLDENS=1` to write golden files instead of checking them.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .engine.saves.comparing import Saved, diff, divergences, open_saved, state_differences
from .engine.saves.divergence import SHOWN, Divergence
from .engine.saves.recording import Recording
from .engine.scenarios.scenario import Scenario, load_scenario
from .engine.simulation import Simulation
from .rules.errors import EmberfieldError
from .rules.reading import FilePath

__all__ = ["UPDATE_SWITCH", "assert_golden", "assert_replays", "assert_same", "golden"]

UPDATE_SWITCH = "EMBERFIELD_UPDATE_GOLDENS"
__tracebackhide__ = True  # pytest then points at the game's own line


def _unlike(first: Simulation | Recording, second: Simulation | Recording) -> str:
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
    """Two simulations, snapshots or recordings do not differ in any field."""
    if report := _unlike(open_saved(first), open_saved(second)):
        raise AssertionError(report)


def assert_replays(recording: Recording | FilePath | bytes) -> Simulation:
    """A recording is whole, and the engine still plays it exactly. Returns the final simulation."""
    opened = open_saved(recording)
    if not isinstance(opened, Recording):
        raise EmberfieldError("assert_replays takes a recording, and this is a snapshot")
    if opened.cut:
        raise AssertionError(f"the recording was cut short after tick {opened.last_tick}")
    try:
        return opened.verify()
    except Divergence as found:
        raise AssertionError(f"{found.report()}\n(the recording's value is on the left)") from None


def _check(actual: Simulation | Recording, path: FilePath) -> None:
    if os.environ.get(UPDATE_SWITCH, "").lower() in ("1", "true", "yes"):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        actual.save(path)
        return
    if not Path(path).exists():
        raise AssertionError(f"there is no golden file {path}; run with {UPDATE_SWITCH}=1 to write it")
    expected = open_saved(path)
    if isinstance(expected, Recording) != isinstance(actual, Recording):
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
    _check(recording, path)


def assert_golden(
    source: Saved | Scenario, path: FilePath, *, ticks: int | None = None, seed: int | None = None, trace: bool = True
) -> None:
    """A scenario, a recording or a simulation matches a golden file.

    A scenario (a built-in name, a `.toml` file or a loaded one) is run for `ticks`, or for its own length. Without
    `trace` that is much quicker and its golden much smaller, but a failure does not name the system.
    """
    if isinstance(source, str | os.PathLike) and (Path(source).suffix.lower() == ".toml" or not Path(source).is_file()):
        source = load_scenario(source)
    if isinstance(source, Scenario):
        with golden(source.start(seed), path, trace=trace) as sim:
            sim.advance(source.ticks if ticks is None else ticks)
    elif ticks is not None or seed is not None:
        raise EmberfieldError("ticks and seed apply only to a scenario")
    else:
        _check(open_saved(source), path)
