"""Says why a command is slow, when the compiler is the reason."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import emberfield as ef

EVERY_SECONDS = 1.0
NOTICE = "Waiting for the compiler. This run is slow until it has finished, and later runs will not need it."


@contextmanager
def compiler_notice() -> Iterator[None]:
    """One line on standard error, if the block is still going while kernels are being compiled."""
    if not ef.numba_enabled():  # as in a browser, which has no threads either
        yield
        return
    done = threading.Event()

    def watch() -> None:
        while not done.wait(EVERY_SECONDS):
            if ef.compiling():
                print(NOTICE, file=sys.stderr, flush=True)
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
