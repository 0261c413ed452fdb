"""What every benchmark shares: the baselines, the clock and the form of a result."""

import functools
import gc
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from baselines import hand_automaton, static_solve

T = TypeVar("T")


class Result(NamedTuple):
    """A ratio, and the most that it may be. `detail` gives the times behind it."""

    name: str
    ratio: float
    target: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool:
        return self.target is None or self.ratio <= self.target

    def __str__(self) -> str:
        verdict = "" if self.target is None else f"<= {self.target:g} {'ok' if self.met else 'MISSED'}"
        return f"{self.name:<72} {self.ratio:9.3f} {verdict:<14} {self.detail}"


def best(make: Callable[[], T], work: Callable[[T], object], repeats: int = 5) -> float:
    """The least CPU time that `work(make())` takes. Only `work` is timed."""
    times = []
    for _ in range(repeats):
        subject = make()
        gc.collect()
        start = time.process_time()
        work(subject)
        times.append(time.process_time() - start)
    return min(times)


@functools.cache
def solve(width: int, height: int) -> float:
    """Seconds for one static solve of a map."""
    return min(static_solve.seconds(width, height) for _ in range(3 if width * height > 500_000 else 15))


@functools.cache
def automaton(width: int, height: int) -> float:
    """Seconds for the hand automaton to burn a map."""
    return min(hand_automaton.seconds(width, height) for _ in range(5))


def show(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.3g} µs"


def against(name: str, seconds: float, baseline: float, target: float | None = None) -> Result:
    return Result(name, seconds / baseline, target, f"{show(seconds)} / {show(baseline)}")
