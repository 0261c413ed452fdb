"""Saving a run by name, keeping one that was not saved, and exporting one as a scenario with a test."""

import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path

import emberfield as ef

from . import archive, files
from .playthrough import Playthrough

LONGEST_NAME = 60
KINDS = {
    archive.SUFFIX: ("Everything", "Every future and its log, to go on with in the demo."),
    files.SNAPSHOT: ("This moment", "A snapshot, for Simulation.load."),
    files.RECORDING: ("This run", "A recording of the future that is shown, for emberfield replay."),
}
_TEST = '''"""The fire in {stem}.toml plays as it did when it was exported.

After a change that is meant, run pytest with EMBERFIELD_UPDATE_GOLDENS=1.
"""

from pathlib import Path

from emberfield.testing import assert_golden

HERE = Path(__file__).parent


def test_{function}():
    assert_golden(HERE / "{stem}.toml", HERE / "{stem}.efr", trace=False)
'''


def path_for(folder: Path, name: str, suffix: str) -> Path:
    name = name.strip().removesuffix(suffix)
    if not name.strip(". "):
        raise ef.EmberfieldError("Type a name.")
    if stray := re.search(r'[\\/:*?"<>|]', name):
        raise ef.EmberfieldError(f"A file's name cannot have {stray[0]} in it.")
    return folder / (name + suffix)


def save(playthrough: Playthrough, path: Path, picture: bytes) -> None:
    if path.suffix == archive.SUFFIX:
        files.write(path, archive.pack(playthrough, picture))
        playthrough.saved_edits = playthrough.edits
        if playthrough.kept_at:
            discard(playthrough.kept_at)
            playthrough.kept_at = None
    else:
        (playthrough.sim if path.suffix == files.SNAPSHOT else playthrough.recording).save(path)
    playthrough.name = path.stem


def keep(playthrough: Playthrough, folder: Path, picture: bytes) -> None:
    """Put it where it will be offered next time. It has the same file each time."""
    with suppress(OSError):  # writing says what is wrong
        folder.mkdir(parents=True, exist_ok=True)
    path = playthrough.kept_at or folder / f"{files.slug(playthrough.title)}-{os.urandom(4).hex()}{archive.SUFFIX}"
    files.write(path, archive.pack(playthrough, picture))
    playthrough.kept_at = path


def discard(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise ef.EmberfieldError(f"{path}: cannot remove it: {error.strerror}") from None


def export(playthrough: Playthrough, folder: Path) -> list[str]:
    """Write the future that is shown as a scenario, a pytest and its golden recording. Returns their names."""
    text = ef.write_scenario(playthrough.recording, playthrough.name or playthrough.title, playthrough.opening())
    scenario = ef.load_scenario(tomllib.loads(text))
    sim = scenario.start()
    with sim.record() as golden:
        sim.advance(scenario.ticks)
    patterns = ("{}.toml", "test_{}.py", "{}.efr")
    stem = files.free_stem(folder, files.slug(playthrough.name or playthrough.title, "_"), *patterns, joiner="_")
    test = _TEST.format(stem=stem, function=stem if f"_{stem}".isidentifier() else "fire")
    names = [pattern.format(stem) for pattern in patterns]
    for name, data in zip(names, (text.encode(), test.encode(), golden.to_bytes()), strict=True):
        files.write(folder / name, data)
    return names
