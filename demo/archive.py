"""A playthrough as one file: a zip of each future's recording, a picture, and what else it takes to go on."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import platformdirs

import emberfield as ef

from .playthrough import Future, Gesture, Playthrough

SUFFIX = ".playthrough"
FORMAT = 1
_CONTENTS = "contents.json"
_PICTURE = "picture.png"
_OPENING = "opening.recording"


class StoredFuture(msgspec.Struct):
    parted_at: int
    gestures: list[tuple[int, int]]
    left: dict[int, int] = {}
    """For each gesture that began a future: the one that was being shown. Both count from 0."""


class Contents(msgspec.Struct):
    format: int
    title: str
    watch: str
    scenario: str
    """A built-in name or a file, for its later commands."""
    future: int
    tick: int
    futures: list[StoredFuture]


def kept_folder() -> Path:
    """Where work that was not saved is kept."""
    return platformdirs.user_state_path("emberfield", appauthor=False)


def kept(folder: Path) -> list[Path]:
    """Newest first."""
    return sorted(folder.glob(f"*{SUFFIX}"), key=os.path.getmtime, reverse=True)


def _stored(future: Future, futures: list[Future]) -> StoredFuture:
    left = {at: futures.index(each.left) for at, each in enumerate(future.gestures) if each.left in futures}
    return StoredFuture(future.parted_at, [gesture[:2] for gesture in future.gestures], left)


def pack(playthrough: Playthrough, picture: bytes) -> bytes:
    futures = playthrough.futures
    contents = Contents(
        format=FORMAT,
        title=playthrough.title,
        watch=playthrough.watch,
        scenario=playthrough.scenario_source,
        future=futures.index(playthrough.future),
        tick=playthrough.sim.tick,
        futures=[_stored(each, futures) for each in futures],
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_CONTENTS, msgspec.json.encode(contents))
        archive.writestr(_PICTURE, picture)
        if opening := playthrough.opening():
            archive.writestr(_OPENING, opening.to_bytes())
        for number, future in enumerate(futures, 1):
            archive.writestr(f"future-{number}.recording", future.recording.to_bytes())
    return file.getvalue()


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, Contents]]:
    try:
        with zipfile.ZipFile(path) as archive:
            fields = msgspec.json.decode(archive.read(_CONTENTS), type=dict)
            if fields.get("format") != FORMAT:
                raise ef.EmberfieldError("it is from a later Emberfield")
            yield archive, msgspec.convert(fields, Contents, str_keys=True)
    except OSError as error:
        raise ef.EmberfieldError(f"{path}: cannot read it: {error.strerror}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, msgspec.DecodeError, RuntimeError):
        raise ef.EmberfieldError(f"{path}: not a whole playthrough") from None
    except ef.EmberfieldError as error:
        raise ef.EmberfieldError(f"{path}: {error}") from None


def glance(path: Path) -> tuple[Contents, bytes]:
    """What it is, and its picture."""
    with _opened(path) as (archive, contents):
        return contents, archive.read(_PICTURE)


def unpack(path: Path) -> Playthrough:
    """It opens paused, where it was left."""
    with _opened(path) as (archive, contents):
        futures = []
        for number, stored in enumerate(contents.futures, 1):
            future = Future.of(ef.Recording.from_bytes(archive.read(f"future-{number}.recording")), live=False)
            future.parted_at = stored.parted_at
            futures.append(future)
        for future, stored in zip(futures, contents.futures, strict=True):
            left = {at: futures[number] for at, number in stored.left.items()}
            future.gestures = [Gesture(*gesture, left.get(at)) for at, gesture in enumerate(stored.gestures)]
        opening = ef.Recording.from_bytes(archive.read(_OPENING)) if _OPENING in archive.namelist() else None
        playthrough = Playthrough(futures[0].recording, contents.title, contents.watch, opening=lambda: opening)
        playthrough.futures = futures
        playthrough.show(futures[contents.future], contents.tick)
    playthrough.paused = True
    playthrough.speed = 1
    playthrough.planned_ticks = playthrough.first_tick
    playthrough.scenario_source = contents.scenario
    if contents.scenario:
        with suppress(ef.EmberfieldError):
            playthrough.scenario = ef.load_scenario(contents.scenario)
            playthrough.planned_ticks = playthrough.scenario.ticks
        if not playthrough.scenario:
            playthrough.refusals.append(
                ef.EmberfieldError(f"any later commands of {contents.scenario}, now unreadable")
            )
    return playthrough
