"""Reading a saved file, and writing one so that no failure can spoil the one before."""

import gc
import os
import stat
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from ...rules.errors import EmberfieldError, shown
from ...rules.reading import FilePath
from .packing import HEADING_BYTES, MAX_BYTES, kind_of, too_large

_PART_BYTES = 1 << 18
_appending: "weakref.WeakSet[FileIO]" = weakref.WeakSet()


@contextmanager
def named(place: object) -> Iterator[None]:
    """Put a file's name before whatever error its contents cause."""
    try:
        yield
    except EmberfieldError as error:
        error.args = (f"{place}: {error}",)
        raise


@contextmanager
def attempt(verb: str, path: FilePath) -> Iterator[None]:
    if not isinstance(path, str | os.PathLike):
        raise EmberfieldError(f"expected a file's path, got {shown(path)}")
    try:
        yield
    except (OSError, ValueError) as error:
        raise EmberfieldError(f"{path}: cannot {verb} it: {getattr(error, 'strerror', None) or error}") from None


def read_file(path: FilePath) -> bytes:
    """A file of another kind is refused by its first bytes, however long it is."""
    with attempt("read", path), open(path, "rb") as file, named(path):
        heading = file.read(HEADING_BYTES)
        kind_of(heading)
        if os.fstat(file.fileno()).st_size > MAX_BYTES:
            raise too_large()
        parts = [heading]
        size = len(heading)
        while part := file.read(_PART_BYTES):  # a pipe does not say how long it is, and may never end
            parts.append(part)
            if (size := size + len(part)) > MAX_BYTES:
                raise too_large()
        return b"".join(parts)


def protect(file: FileIO) -> FileIO:
    """Until it is closed, nothing in this program will replace the file."""
    _appending.add(file)
    return file


def _is_appended_to(status: os.stat_result) -> bool:
    return any(not file.closed and os.path.samestat(status, os.fstat(file.fileno())) for file in list(_appending))


def check_not_recorded_to(path: FilePath) -> None:
    """Replacing a file that is being recorded to would lose the rest of that run."""
    with attempt("write", path), suppress(FileNotFoundError):
        if _appending and stat.S_ISREG((status := os.stat(path)).st_mode) and _is_appended_to(status):
            gc.collect()  # a recording that was dropped unclosed is in a cycle with its simulation
            if _is_appended_to(status):
                raise EmberfieldError(
                    f"{path}: it is still being recorded to; close the recording, or choose another file"
                )


def write_file(path: FilePath, data: bytes) -> None:
    """Write beside the file, wait for the disk, then take its place. A link is followed, and permissions are kept."""
    check_not_recorded_to(path)
    with attempt("write", path):
        mode = None
        with suppress(FileNotFoundError):
            mode = os.stat(path).st_mode
        if mode and not stat.S_ISREG(mode):  # a pipe or a device must not be replaced
            Path(path).write_bytes(data)
            return
        if mode and not os.access(path, os.W_OK):
            raise PermissionError("it is read-only")
        target = os.path.realpath(path) if os.path.islink(path) else path
        folder, name = os.path.split(target)
        draft = os.path.join(folder, f".{name[:40]}.{os.urandom(6).hex()}.tmp")
        try:
            with open(draft, "xb") as file:
                if mode:
                    os.chmod(draft, stat.S_IMODE(mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        except BaseException:
            with suppress(FileNotFoundError):
                os.unlink(draft)
            raise
