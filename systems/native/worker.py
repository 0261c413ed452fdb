"""The process that compiles while a game plays. It lives no longer than the game, and is neither seen nor heard."""

import atexit
import importlib
import os
import subprocess
import sys
import threading
from pathlib import Path

from . import cache
from .kernels import ENTRIES
from .stamp import stamp

_WINDOWS_FLAGS = getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
# On a busy machine the game comes first. So does the standard library, so that no file of the game's runs in its place.
_START = f"""
import os, sys
if os.name == "posix":
    os.nice(5)
sys.path[:] = [os.path.dirname(os.__file__), *sys.argv[1].split(os.pathsep)]
from {__name__} import main
main(*sys.argv[2:])
"""


def possible() -> bool:
    """In a frozen game, or a program with Python inside it, `sys.executable` would start a second copy of that."""
    return not getattr(sys, "frozen", False) and Path(sys.executable or "").name.lower().startswith("python")


class Worker:
    def __init__(self, folder: Path, stamps: list[str]) -> None:
        """Compile the entries with these stamps, in this order."""
        search_path = os.pathsep.join(map(os.path.abspath, sys.path))
        options = ["-P", *["-O"] * sys.flags.optimize]
        self._process = subprocess.Popen(
            [sys.executable, *options, "-c", _START, search_path, str(folder), *stamps],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            process_group=0,  # Ctrl-C is for the game
            creationflags=_WINDOWS_FLAGS,
        )
        atexit.register(self.stop)

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> tuple[int, str]:
        """Returns its exit code, and what it said had gone wrong."""
        atexit.unregister(self.stop)
        self._process.kill()
        complaint, _ = self._process.communicate()
        return self._process.returncode, complaint.decode(errors="replace")

    def disown(self) -> None:
        """In a fork of the game, which must neither stop it nor keep it alive."""
        atexit.unregister(self.stop)
        self._process.returncode = 0
        for pipe in (self._process.stdin, self._process.stdout):
            assert pipe is not None
            pipe.close()


def _exit_with_game(lifeline: int) -> None:
    """Nothing is ever written to this pipe. It ends when the game does, however that comes about."""
    os.read(lifeline, 1)
    os._exit(0)


def _compile(folder: Path, stamps: tuple[str, ...]) -> None:
    from .building import build
    from .machine_code import this_processor

    for wanted in stamps:
        path = folder / this_processor().file_name(wanted)
        if cache.read(path) is None:
            module, function, _ = wanted.rsplit(".", 2)
            importlib.import_module(module)
            entry = next((each for each in ENTRIES if each.name == f"{module}.{function}"), None)
            if entry is None or stamp(entry) != wanted:
                raise RuntimeError(f"{module}.{function} has changed since the game imported it")
            cache.keep(path, build(entry, this_processor()))


def main(folder: str, *stamps: str) -> None:
    # Both pipes are moved aside: Windows cannot load a library while standard input is being read, and numba may print.
    lifeline = os.dup(0)
    complaints = os.dup(1)
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    threading.Thread(target=_exit_with_game, args=(lifeline,), daemon=True).start()
    try:
        with cache.turn_to_compile(Path(folder)) as ours:
            if ours:
                _compile(Path(folder), stamps)
    except Exception as error:
        os.write(complaints, f"{type(error).__name__}: {error}"[:500].encode(errors="replace"))
        os._exit(1)
    os._exit(0)
