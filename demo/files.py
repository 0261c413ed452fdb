"""Opening whatever the demo is given, and writing files without harming any."""

import difflib
import itertools
import os
import re
from contextlib import suppress
from pathlib import Path

import emberfield as ef

from . import sandbox
from .playthrough import Playthrough

SNAPSHOT, RECORDING = ".snapshot", ".recording"
SAVED = (SNAPSHOT, RECORDING, ".efs", ".efr")
SANDBOXES = {
    "sandbox": ("Sandbox", "Fresh land, and nothing alight yet. Take the torch to it, or any other tool."),
    "sandbox_hex": ("Sandbox on hexes", "The same kind of land on a grid of hexes."),
}


def _is_saved(source: str) -> bool:
    """By its name, or by starting with a msgpack map, as no text does."""
    with suppress(OSError, ValueError), open(source, "rb") as file:
        return source.lower().endswith(SAVED) or b"\x80" <= file.read(1) <= b"\x8f"
    return False


def open_playthrough(source: str, seed: int | None = None, land: tuple[int, int] = sandbox.SIZE) -> Playthrough:
    """A sandbox, a built-in scenario, or a file with a scenario, a snapshot or a recording."""
    if source in SANDBOXES:
        return Playthrough(sandbox.generate(land, seed or 0, source == "sandbox_hex"), *SANDBOXES[source])
    if not os.path.exists(source) and (meant := difflib.get_close_matches(source, SANDBOXES, 1, 0.8)):
        raise ef.EmberfieldError(f"unknown scene {source!r}; did you mean {meant[0]!r}?")
    if source in ef.scenarios() or not (os.path.isfile(source) and _is_saved(source)):
        scenario = ef.load_scenario(source)
        return Playthrough(scenario, scenario.title, scenario.watch, seed)
    saved = ef.open_saved(source)
    if isinstance(saved, ef.Simulation):
        return Playthrough(saved, Path(source).name, f"A snapshot from tick {saved.tick:,}.")
    ending = "cut short at" if saved.cut else "to"
    return Playthrough(
        saved, Path(source).name, f"A recording {ending} tick {saved.last_tick:,}. Use a tool to take over."
    )


def openable(folder: Path) -> list[Path]:
    """The files that the demo might open, newest first."""
    found = [path for suffix in (*SAVED, ".toml") for path in folder.glob(f"*{suffix}") if path.is_file()]
    return sorted((path for path in found if path.name != "pyproject.toml"), key=os.path.getmtime, reverse=True)


def write(path: Path, data: bytes, replace: bool = False) -> bool:
    """Returns False, having done nothing, if there is such a file and it may not be replaced."""
    try:
        with open(path, "wb" if replace else "xb") as file:
            file.write(data)
    except FileExistsError:
        return False
    except OSError as error:
        raise ef.EmberfieldError(f"{path}: cannot write it: {error.strerror}") from None
    return True


def write_new(folder: Path, playthrough: Playthrough, suffix: str, data: bytes) -> Path:
    """Write to a name that no file has yet."""
    stem = re.sub(r"\W+", "-", playthrough.title.lower())[:40].strip("-") or "fire"
    names = (f"{stem}-tick{playthrough.sim.tick}{f'-{copy}' * (copy > 1)}{suffix}" for copy in itertools.count(1))
    return next(folder / name for name in names if write(folder / name, data))
