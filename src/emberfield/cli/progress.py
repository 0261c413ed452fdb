"""A progress bar for the commands that play."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PATIENCE_SECONDS = 0.5
"""A run that takes longer gets a progress bar."""


@contextmanager
def progress(ticks: int, quiet: bool) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, which appears only if the run is long and somebody is looking."""
    if quiet or not sys.stderr.isatty():
        yield lambda tick: None
        return
    from threading import Timer

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("Warming up", total=ticks)
    timer = Timer(PATIENCE_SECONDS, bar.start)
    timer.start()
    try:
        yield lambda tick: bar.update(task, completed=tick, description="Burning")
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()
