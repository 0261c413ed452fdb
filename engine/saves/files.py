"""Reading a saved file, and writing one so that no failure can spoil the one before."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...rules.errors import EmberfieldError
from ...rules.reading import FilePath
from .packing import HEADING_BYTES, MAX_BYTES, kind_of, too_large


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
        raise EmberfieldError(f"expected a file's path, got {path!r:.60}")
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
        return heading + file.read()


def write_file(path: FilePath, data: bytes) -> None:
    """Write beside the file, wait for the disk, then take its place. A link is followed, and permissions are kept."""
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
