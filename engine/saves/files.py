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
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device must not be replaced
            Path(path).write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError("it is read-only")
        draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
        try:
            with open(draft, "xb") as file:
                with suppress(FileNotFoundError):
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
