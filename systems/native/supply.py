"""Gets entries their machine code: from the cache, from a worker process, or by compiling here and now.

Whatever goes wrong ends in one warning, and the entries that are left stay interpreted.
"""

import contextlib
import functools
import os
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from . import cache
from .kernels import ENTRIES, Entry
from .stamp import stamp

if TYPE_CHECKING:
    from .machine_code import Target
    from .worker import Worker

MOST_WORKERS = 5
"""One is enough, unless another process gets in first or something empties the cache."""
PATIENCE_SECONDS = 120
"""A process that has compiled nothing of use for so long is taken to be stuck, and is no longer waited for."""


class CompilerWarning(RuntimeWarning):
    """Kernels could not be compiled, or their machine code could not be saved. Results are the same."""


def ship(folder: Path) -> bool:
    """Fill a folder with the machine code of every entry, for a frozen game to have as `cache.SHIPPED`."""
    supply = Supply(for_any_processor=True)
    supply.wait_for([Entry(each.function) for each in ENTRIES])
    if not supply.broken:
        folder.mkdir(parents=True, exist_ok=True)
        for name, object_file in supply.object_files.items():
            cache.write(folder / name, object_file)
    return not supply.broken


class Supply:
    def __init__(self, *, for_any_processor: bool = False) -> None:
        self.object_files: dict[str, bytes] = {}
        self._for_any_processor = for_any_processor
        self.broken = False
        """Nothing more will be loaded or compiled."""
        self.shipped = cache.SHIPPED.is_dir()
        self._lock = threading.Lock()
        self._stamp = functools.cache(stamp)
        self._worker: Worker | None = None
        self._workers_left = MOST_WORKERS
        self._waiting = False
        self._warned = False
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._after_fork)

    @property
    def compiling(self) -> bool:
        worker = self._worker
        return self._waiting or (worker is not None and worker.running)

    def look(self, entry: Entry, *, or_compile_behind: bool) -> None:
        """Load an entry if it has been compiled. This never waits, for another thread either."""
        if self._lock.acquire(blocking=False):
            try:
                with self._surviving():
                    if not self._load(entry) and or_compile_behind:
                        self._compile_behind()
            finally:
                self._lock.release()

    def wait_for(self, entries: Sequence[Entry]) -> None:
        """Afterwards they all have machine code, unless the supply is `broken`."""
        with self._lock, self._surviving():
            try:
                self._wait_for(entries)
            finally:
                self._waiting = False

    @functools.cached_property
    def _folders(self) -> list[Path]:
        return cache.folders()

    @functools.cached_property
    def _target(self) -> "Target":
        from .machine_code import any_processor, this_processor

        return any_processor() if self._for_any_processor else this_processor()

    def _file_name(self, entry: Entry) -> str:
        return self._target.file_name(self._stamp(entry))

    def _link(self, entry: Entry, object_file: bytes) -> None:
        from .machine_code import link

        entry.machine_code = link(entry.name, object_file)
        self.object_files[entry.name] = object_file

    def _load(self, entry: Entry) -> bool:
        if entry.machine_code is None:
            paths = [cache.SHIPPED / entry.name] if self.shipped else self._paths(entry)
            if object_file := next(filter(None, map(cache.read, paths)), None):
                self._link(entry, object_file)
            elif self.shipped:
                raise OSError(f"{paths[0]} is missing or damaged")
        return entry.machine_code is not None

    def _paths(self, entry: Entry) -> list[Path]:
        """Until there is something to load, llvmlite is not even asked what processor this is."""
        if not (self.object_files or cache.holds(self._folders, self._stamp(entry))):
            return []
        return [folder / self._file_name(entry) for folder in self._folders]

    def _compile_behind(self) -> None:
        from . import worker

        if self._worker is not None:
            if not self._worker.running:
                self._hear(self._worker)
        elif self._workers_left and worker.possible():
            try:
                folder = cache.writable(self._folders)
                with cache.turn_to_compile(folder) as ours:
                    busiest_first = sorted(ENTRIES, key=lambda each: -each.interpreted_seconds) if ours else []
                if wanted := [self._stamp(each) for each in busiest_first if each.machine_code is None]:
                    self._workers_left -= 1
                    self._worker = worker.Worker(folder, wanted)
            except OSError as error:
                self._workers_left = 0
                self._warn("compile its kernels in the background", error)

    def _hear(self, finished: "Worker") -> None:
        self._worker = None
        exit_code, complaint = finished.stop()
        if exit_code not in (0, 1):  # what killed it might kill the game, if that were to compile
            raise RuntimeError(f"the compiler's process ended with code {exit_code}")
        if exit_code or not self._workers_left:
            self._workers_left = 0
            self._warn("compile its kernels in the background", complaint or "the compiler's process made nothing")

    def _wait_for(self, entries: Sequence[Entry]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while missing := [each for each in entries if not self._load(each)]:
            self._waiting = True
            if self._worker is not None and not self._worker.running:
                self._hear(self._worker)
            try:
                folder = cache.writable(self._folders)
            except OSError as error:
                self._warn("save its compiled kernels", error)
                self._compile_here(missing, None)
                return
            with cache.turn_to_compile(folder) as ours:
                if ours or time.monotonic() > deadline:
                    self._compile_here(missing, folder)
                    return
            time.sleep(0.05)

    def _compile_here(self, entries: list[Entry], folder: Path | None) -> None:
        for entry in entries:
            if not self._load(entry):  # another process may have made it since we last looked
                from .building import build

                object_file = build(entry, self._target)
                self._link(entry, object_file)
                try:
                    if folder is not None:
                        cache.keep(folder / self._file_name(entry), object_file)
                except OSError as error:
                    self._warn("save its compiled kernels", error)

    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except CompilerWarning:  # the program has asked for warnings to be errors
            raise
        except Exception as error:
            self.broken = True
            self._warn("compile its kernels, and runs them as Python", error)

    def _warn(self, failed_to: str, cause: Exception | str) -> None:
        if not self._warned:
            self._warned = True
            reason = cause if isinstance(cause, str) else f"{type(cause).__name__}: {cause}"
            message = f"Emberfield cannot {failed_to}; it is slower, with the same results. {reason}"
            warnings.warn(message, CompilerWarning, stacklevel=1)

    def _after_fork(self) -> None:
        self._lock = threading.Lock()
        self._waiting = False
        if self._worker is not None:
            self._worker.disown()
            self._worker = None
