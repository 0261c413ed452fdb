"""Opening whatever the demo is given, and writing files without harming any."""

import difflib
import itertools
import os
import re
from contextlib import suppress
from pathlib import Path

import emberfield as ef

from . import archive, sandbox
from .levels import Legend
from .playthrough import Playthrough

SNAPSHOT = ".snapshot"
RECORDING = ".recording"
LISTED = (archive.SUFFIX, SNAPSHOT, RECORDING, ".efs", ".efr", ".toml", ".tmx", ".xp", ".txt", ".png", ".bmp")
_NOT_LISTED = re.compile(r"pyproject\.toml|requirements.*\.txt|.*-tick[\d-]+\.png")
"""The last is the demo's own pictures."""
SANDBOXES = {
    "sandbox": ("Sandbox", "Fresh land, and nothing alight yet. Take the torch to it, or any other tool."),
    "empty": ("Empty map", "Bare ground to build on. The clock waits until you start something."),
    "sandbox_hex": ("Sandbox on hexes", "The same kind of land on a grid of hexes."),
    "empty_hex": ("Empty map on hexes", "Bare hexes to build on."),
}


def kind_of(source: str) -> str | None:
    if source in SANDBOXES:
        return "sandbox"
    if source.lower().endswith(archive.SUFFIX):
        return "playthrough"
    return "scenario" if source in ef.scenarios() else ef.kind_of_file(source)


def of_scenario(scenario: ef.Scenario, source: str = "", seed: int | None = None) -> Playthrough:
    playthrough = Playthrough(scenario, scenario.title, scenario.watch, seed)
    playthrough.scenario_source = source if source in ("", *ef.scenarios()) else os.path.abspath(source)
    return playthrough


def open_playthrough(
    source: str, seed: int | None = None, land: tuple[int, int] | None = None, rules: str | None = None
) -> Playthrough:
    """A sandbox, a built-in scenario, or a file. A level's tiles are guessed at."""
    kind = kind_of(source)
    if kind == "sandbox":
        opening = sandbox.opening(source, land, seed or 0, rules)
        return Playthrough(opening.sim, *SANDBOXES[source], opening=lambda: opening)
    if kind is None and (meant := difflib.get_close_matches(source, SANDBOXES, 1, 0.8)):
        raise ef.EmberfieldError(f"unknown scene {source!r}; did you mean {meant[0]!r}?")
    if kind == "playthrough":
        return archive.unpack(Path(source))
    if kind == "level":
        return of_scenario(Legend(Path(source), rules, seed or 0).scenario())
    if kind in ("scenario", None):
        return of_scenario(ef.load_scenario(source), source, seed)
    saved = ef.open_saved(source)
    if isinstance(saved, ef.Simulation):
        return Playthrough(saved, Path(source).name, f"A snapshot from tick {saved.tick:,}.")
    ending = "cut short at" if saved.cut else "to"
    watch = f"A recording {ending} tick {saved.last_tick:,}. Use a tool to take over."
    return Playthrough(saved, Path(source).name, watch)


def openable(folder: Path) -> list[Path]:
    """The files that the demo might open, newest first."""
    found = [path for suffix in LISTED for path in folder.glob(f"*{suffix}") if path.is_file()]
    return sorted((path for path in found if not _NOT_LISTED.fullmatch(path.name)), key=os.path.getmtime, reverse=True)


def write(path: Path, data: bytes) -> None:
    """Whatever goes wrong, the file is the old one or the new one, whole."""
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise ef.EmberfieldError(f"{path}: cannot write it: {error.strerror}") from None


def slug(title: str, joiner: str = "-") -> str:
    return re.sub(r"\W+", joiner, title.lower())[:40].strip(joiner) or "fire"


def free_stem(folder: Path, stem: str, *patterns: str, joiner: str = "-") -> str:
    """The stem, with a number if need be, that makes of each pattern such as "{}.png" a name that no file has."""
    stems = (stem + f"{joiner}{copy}" * (copy > 1) for copy in itertools.count(1))
    return next(each for each in stems if not any(os.path.lexists(folder / name.format(each)) for name in patterns))


def write_new(folder: Path, stem: str, suffix: str, data: bytes) -> Path:
    """Write to a name that no file has yet."""
    path = folder / (free_stem(folder, stem, "{}" + suffix) + suffix)
    write(path, data)
    return path
