"""`emberfield run` and `emberfield scenarios`."""

import argparse
import json
import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import msgspec

import emberfield as ef

from ..engine.scenarios.scenario import built_in_text
from ..engine.scenarios.tiled_xml import files_named_in
from ..rules.reading import read_toml
from ..rules.units import LAST_TICK
from .compiler_notice import compiler_notice
from .kinds import check_kind
from .progress import progress
from .text import plain

STRETCH_SECONDS = 0.05


def add_commands(subparsers: Any) -> None:
    parser = subparsers.add_parser("run", help="play a scenario, then show the map and a summary")
    parser.add_argument("scenario", help="a TOML file, or a built-in name such as grassfire")
    parser.add_argument("--ticks", type=int, metavar="N", help="how long to play (default: the scenario's own)")
    parser.add_argument("--seed", type=int, metavar="N", help="for the dice (default: the scenario's own)")
    parser.add_argument("--record", metavar="FILE", help="write a recording of the run")
    parser.add_argument("--save", metavar="FILE", help="write a snapshot of its end")
    parser.add_argument("--force", action="store_true", help="let --record and --save replace a file")
    parser.add_argument("--json", action="store_true", help="print each event as a line of JSON, and nothing else")
    parser.set_defaults(run=run)
    parser = subparsers.add_parser("scenarios", help="list the built-in scenarios, or print the TOML of one")
    parser.add_argument("name", nargs="?", help="the one to print")
    parser.set_defaults(run=list_scenarios)


def list_scenarios(args: argparse.Namespace) -> int:
    if args.name is not None:
        sys.stdout.buffer.write(built_in_text(args.name).encode())  # TOML is UTF-8, whatever the terminal is
        return 0
    names = ef.scenarios()
    for name in names:
        print(f"{name:<{max(map(len, names))}}  {ef.load_scenario(name).watch}")
    return 0


def check_ticks(ticks: int | None) -> None:
    if ticks is not None and not 0 <= ticks <= LAST_TICK:
        raise ef.EmberfieldError(f"--ticks must be from 0 to {LAST_TICK:,}, not {ticks}")


def _files_named_in(source: str) -> list[Path]:
    """A scenario's rules and its map, and the files that a Tiled map names."""
    data = {}
    with suppress(ef.EmberfieldError):  # left for its reader to explain
        data = read_toml(source) if os.path.isfile(source) and ef.kind_of_file(source) == "scenario" else {}
    named = [Path(source).parent / name for key in ("rules", "map_file") if isinstance(name := data.get(key), str)]
    maps = [each for each in (Path(source), *named) if each.suffix.lower() == ".tmx"]
    return named + [part for each in maps for part in files_named_in(each)]


def check_outputs(source: str, outputs: dict[str, str | None], force: bool) -> None:
    """Refuse before the run, not after it."""
    paths = [path for path in outputs.values() if path is not None]
    for path in paths:
        if os.path.isdir(path or ".") or not os.path.isdir(Path(path).parent):
            raise ef.EmberfieldError(f"{path}: cannot write it; name a file in a folder that exists")
        if os.path.lexists(path) and not force:
            raise ef.EmberfieldError(f"{path} exists; choose another name, or add --force to replace it")
    files = [*paths, source] if os.path.isfile(source) else paths
    if len(set(map(os.path.realpath, files))) < len(files):
        raise ef.EmberfieldError(f"the input, {' and '.join(outputs)} must be different files")
    if existing := list(filter(os.path.exists, paths)):
        for read in filter(os.path.exists, _files_named_in(source)):
            if clash := next((path for path in existing if os.path.samefile(path, read)), None):
                raise ef.EmberfieldError(f"{clash}: {source} reads this file; choose another name")


def _stretches(sim: ef.Simulation, ticks: int) -> Iterator[list[ef.Event]]:
    """Play in stretches that are short enough to show progress and to be interrupted."""
    length = 1
    while sim.tick < ticks:
        started = time.perf_counter()
        yield sim.advance(min(length, ticks - sim.tick))
        length = length * 2 if time.perf_counter() - started < STRETCH_SECONDS else max(length // 2, 1)


def _json_line(event: ef.Event) -> str:
    """ASCII, whatever is in a name. The ground's events have the bulk and no text, so they go a faster way."""
    if isinstance(event, ef.GroundChanged):
        return f"{msgspec.json.encode(event.to_dict()).decode()}\n"
    return f"{json.dumps(event.to_dict(), separators=(',', ':'))}\n"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _summary(sim: ef.Simulation, counts: Counter[str]) -> Iterator[str]:
    minutes, seconds = divmod(sim.tick * sim.rules.scale.tick_seconds, 60)
    fires = sim.blazes()
    alight = f"{_count(sim.cells_alight, 'cell')} alight in {_count(len(fires), 'fire')}" if fires else "none alight"
    burnt = int(sim.burnt.sum())
    yield (
        f"Tick {sim.tick:,} ({minutes:,} min {seconds} s): {_count(burnt, 'cell')} burnt "
        f"({burnt / (sim.width * sim.height):.0%} of the map), {alight}."
    )
    if counts:
        yield "Events: " + ", ".join(f"{count:,} {kind}" for kind, count in counts.most_common())
    yield f"Seed {sim.seed}, digest {sim.digest()[:16]}"


def _report(scenario: ef.Scenario, sim: ef.Simulation, counts: Counter[str], args: argparse.Namespace) -> None:
    from rich.console import Console

    from .picture import picture

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    console.print(plain(scenario.title), style="bold")
    if scenario.watch:
        console.print(plain(scenario.watch), style="dim")
    console.print(picture(sim, console.width, coloured=bool(console.color_system) and not console.no_color))
    for line in _summary(sim, counts):
        console.print(line)
    for what, path in (("Recorded", args.record), ("Saved", args.save)):
        if path:
            console.print(f"{what} to {plain(path)}")


def run(args: argparse.Namespace) -> int:
    check_ticks(args.ticks)
    if args.scenario not in ef.scenarios():
        check_kind(args.scenario, "scenario")
    check_outputs(args.scenario, {"--record": args.record, "--save": args.save}, args.force)
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        scenario = ef.load_scenario(args.scenario)
        ticks = scenario.ticks if args.ticks is None else args.ticks
        show_progress = stack.enter_context(progress(ticks, quiet=args.json and sys.stdout.isatty()))
        stack.enter_context(compiler_notice())
        sim = scenario.start(args.seed)
        if args.record:
            stack.enter_context(sim.record(args.record))
        for events in _stretches(sim, ticks):
            if args.json:
                sys.stdout.writelines(map(_json_line, events))
            counts.update(type(event).__name__ for event in events)
            show_progress(sim.tick)
    if args.save:
        sim.save(args.save)
    if not args.json:
        _report(scenario, sim, counts, args)
    return 0
