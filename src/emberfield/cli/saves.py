"""The `replay`, `inspect` and `diff` subcommands."""

import argparse
import json
import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from ..engine.saves.comparing import diff, open_with_origin
from ..engine.saves.differences import compare
from ..engine.saves.divergence import Divergence
from ..engine.saves.playhead import Playhead
from ..engine.saves.recording import Recording, RecordingWarning
from ..engine.simulation import Simulation
from ..rules import load_rules, presets
from ..rules.errors import EmberfieldError
from ..rules.reading import to_plain
from .compiler_notice import compiler_notice
from .kinds import SAVED, check_kind
from .progress import progress
from .run import check_outputs
from .text import plain


def add_commands(subparsers: "argparse._SubParsersAction[Any]") -> None:
    replay = subparsers.add_parser("replay", help="play a recording and check every tick")
    replay.add_argument("file", metavar="FILE")
    replay.add_argument("--tick", type=int, metavar="N", help="go to the end of this tick, by the nearest keyframe")
    replay.add_argument("--commands", action="store_true", help="with --tick: also give the commands that follow it")
    replay.add_argument("--save", metavar="FILE", help="write a snapshot of where it stops")
    replay.add_argument("--force", action="store_true", help="let --save replace a file")
    replay.add_argument("--json", action="store_true", help="print the events as JSON lines")
    replay.set_defaults(run=_replay)

    inspect = subparsers.add_parser("inspect", help="describe a snapshot or a recording")
    inspect.add_argument("file", metavar="FILE")
    inspect.add_argument("--json", action="store_true", help="print the description as JSON")
    inspect.set_defaults(run=_inspect)

    differ = subparsers.add_parser("diff", help="compare two snapshots or recordings; exits with 1 if they differ")
    differ.add_argument("first", metavar="FIRST")
    differ.add_argument("second", metavar="SECOND")
    differ.add_argument("--limit", type=int, default=40, metavar="N", help="show at most N differences (default 40)")
    differ.set_defaults(run=_diff)


def _say(*lines: str, file: TextIO | None = None) -> None:
    print(*map(plain, lines), sep="\n", file=file)


@contextmanager
def _warnings_as_lines() -> Iterator[None]:
    with warnings.catch_warnings(record=True, action="always", category=RecordingWarning) as caught:
        yield
    for warning in caught:
        _say(str(warning.message), file=sys.stderr)


def _print_events(recording: Recording, last: int, show_progress: Callable[[int], None]) -> None:
    with warnings.catch_warnings(action="ignore", category=RecordingWarning):  # the check has found the same
        player = recording.play()
        while player.tick < last:
            for event in player.advance(min(1000, last - player.tick)):
                print(json.dumps(event.to_dict()))
            show_progress(player.tick)


def _play(recording: Recording, args: argparse.Namespace) -> Playhead:
    first = recording.first_tick
    last = recording._target(args.tick, False)[0]
    with progress(last - first, quiet=args.json and sys.stdout.isatty()) as show, compiler_notice():

        def show_progress(tick: int) -> None:
            show(tick - first)

        if args.tick is None:
            playhead = recording._played_whole(show_progress)
        else:
            playhead = recording._playhead(last, args.commands, show_progress)
        if args.json:
            _print_events(recording, last, show_progress)
    return playhead


def _replay(args: argparse.Namespace) -> int:
    check_kind(args.file, "recording")
    recording = Recording.load(args.file)
    if args.save and os.path.exists(args.save) and os.path.samefile(args.save, args.file):
        raise EmberfieldError(f"{args.save}: the snapshot would replace the recording; choose another name")
    check_outputs(args.file, {"--save": args.save}, args.force)
    try:
        playhead = _play(recording, args)
    except Divergence as divergence:
        details = [f"  {line}" for line in (*divergence.differences, *divergence.notes)]
        _say(f"{args.file}: {divergence.headline}", *details, "(the recording's value is on the left)", file=sys.stderr)
        return 1
    with _warnings_as_lines():
        sim = recording._handed_over(playhead)
    if args.save:
        sim.save(args.save)
    if recording.cut:
        _say(f"{args.file}: the recording was cut short after tick {recording.last_tick}", file=sys.stderr)
    verdict = "have been played" if playhead.parted else "replay exactly"
    done = f"ticks {recording.first_tick} to {sim.tick} {verdict}" if args.tick is None else f"at tick {sim.tick}"
    _say(f"{args.file}: {done}; digest {sim.digest()}", file=sys.stderr if args.json else None)
    return 0


def _describe_simulation(sim: Simulation) -> dict[str, Any]:
    state = sim._capture()
    rules = sim.rules
    changed = compare("", to_plain(load_rules(rules.base)), to_plain(rules)) if rules.base in presets() else ()
    kinds = [type(component).__name__ for _, components in state.entities[2:] for component in components]
    return {
        "map": f"{sim.width}x{sim.height} {sim.grid}",
        "seed": sim.seed,
        "rules": rules.base,
        "rules changed": [each.field for each in changed],
        "tick": sim.tick,
        "wind": f"{sim.wind.mph:g} mph towards {sim.wind.towards:g}",
        "cells alight": sim.cells_alight,
        "cells burnt": int(sim.burnt.sum()),
        "entities": len(sim.entities()),
        "components": dict(sorted(Counter(kinds).items())),
        "game's components": state.game_components,
        "digest": sim.digest(),
    }


def _describe_recording(recording: Recording) -> dict[str, Any]:
    """As of its last keyframe, so that one which diverges can still be described."""
    about = {
        "first tick": recording.first_tick,
        "last tick": recording.last_tick,
        "cut short": recording.cut,
        "traced": recording.traced,
        "keyframes": len(recording.keyframes),
        "commands": dict(Counter(name for _, name, _ in recording.commands()).most_common()),
    }
    return about | _describe_simulation(recording._last_keyframe())


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{count:,} {name}" for name, count in value.items()]
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _inspect(args: argparse.Namespace) -> int:
    check_kind(args.file, *SAVED)
    saved, origin = open_with_origin(args.file)
    about = {"kind": "recording" if isinstance(saved, Recording) else "snapshot", "format": origin.format}
    about["release"] = origin.release
    about["bytes"] = os.path.getsize(args.file)
    about |= _describe_recording(saved) if isinstance(saved, Recording) else _describe_simulation(saved)
    _say(*[json.dumps(about)] if args.json else [f"{key:<18}{_shown(value)}" for key, value in about.items()])
    return 0


def _diff(args: argparse.Namespace) -> int:
    if args.limit < 1:
        raise EmberfieldError(f"--limit must be at least 1, not {args.limit}")
    for path in (args.first, args.second):
        check_kind(path, *SAVED)
    with compiler_notice(), _warnings_as_lines():
        found = diff(args.first, args.second, args.limit + 1)
    lines = [*map(str, found[: args.limit]), *["... and more: raise --limit to see them"] * (len(found) > args.limit)]
    _say(*lines or ["no differences"])
    return 1 if found else 0
