"""Machine code on disk: a file for each entry, named by its stamp and sealed with a checksum."""

import contextlib
import errno
import hashlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

KEPT_VERSIONS = 12
"""Of each entry: for other Pythons, processors and releases that share the folder."""
SHIPPED = Path(__file__).parent / "shipped"
"""Where a frozen game has the machine code that was compiled when it was built."""

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

    def _user_caches() -> str:
        return os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
else:

    def _take(descriptor: int) -> None:
        os.lockf(descriptor, os.F_TLOCK, 0)

    def _user_caches() -> str:
        return os.environ.get("XDG_CACHE_HOME") or ("~/Library/Caches" if sys.platform == "darwin" else "~/.cache")


def folders() -> list[Path]:
    """All are read, and the first that can be is written."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, "emberfield").absolute()]
    return [Path(__file__).parent / "__pycache__" / "kernels", Path(_user_caches(), "emberfield").expanduser()]


def writable(candidates: list[Path]) -> Path:
    for folder in candidates:
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "lock").open("ab").close()
            return folder
    raise OSError(f"cannot write to {' or '.join(map(str, candidates))}; set NUMBA_CACHE_DIR to a folder")


@contextlib.contextmanager
def turn_to_compile(folder: Path) -> Iterator[bool]:
    """Whether no other process is compiling into a folder. If so, none will until the block ends or this one dies."""
    with (folder / "lock").open("ab") as lock:
        ours = True
        try:
            _take(lock.fileno())
        except OSError as error:
            ours = error.errno not in (errno.EACCES, errno.EAGAIN)  # some network disks have no locks
        yield ours


def holds(candidates: list[Path], stamp: str) -> bool:
    """Whether an entry has been compiled, for whatever processor."""
    listings = (os.listdir(folder) for folder in candidates if os.access(folder, os.R_OK))
    return any(name.startswith(stamp) for listing in listings for name in listing)


def read(path: Path) -> bytes | None:
    """A file that is cut or damaged counts as missing, and so is compiled again."""
    try:
        sealed = path.read_bytes()
    except OSError:
        return None
    checksum = sealed[:32]
    object_file = sealed[32:]
    return object_file if hashlib.sha256(object_file).digest() == checksum else None


def write(path: Path, object_file: bytes) -> None:
    """A reader that comes too early sees a bad checksum, so the file needs no temporary name."""
    path.write_bytes(hashlib.sha256(object_file).digest() + object_file)


def keep(path: Path, object_file: bytes) -> None:
    """Write one version of an entry, whose hashes are its suffix, and drop the oldest."""
    write(path, object_file)
    with contextlib.suppress(OSError):
        versions = sorted(path.parent.glob(f"{path.stem}.*"), key=os.path.getmtime)
        for old in versions[:-KEPT_VERSIONS]:
            if old != path:
                old.unlink()
