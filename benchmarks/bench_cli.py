"""Loading scenarios and `emberfield run`, against the same work done through the library."""

import contextlib
import io
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from harness import Result, against, best, solve

import emberfield as ef
from emberfield.cli import main

PLAIN = """size = [{side}, {side}]
ticks = {side}
ground = "grass"
weather.wind = 10
commands = [{{ do = "ignite", at = [{middle}, {middle}] }}]
"""


def drawn(side: int) -> str:
    """Every cell is chosen at random, which is the worst case for runs of cells."""
    rows = np.random.default_rng(1).choice(list('"";%T.~w'), (side, side))
    picture = "\n".join(map("".join, rows))
    return f"map = '''\n{picture}\n'''\nlegend.w = {{ ground = 'grass', moisture = 'wet' }}"


def timed(work: Callable[[], object]) -> float:
    with contextlib.redirect_stdout(io.StringIO()):
        return best(lambda: None, lambda _: work(), 3)


def runs(source: str, label: str) -> Iterator[Result]:
    scenario = ef.load_scenario(source)
    library = timed(lambda: scenario.start().advance(scenario.ticks))
    yield against(f"run {label} / start and advance", timed(lambda: main(["run", source])), library)
    yield against(f"run {label} --json / start and advance", timed(lambda: main(["run", source, "--json"])), library)


def results() -> Iterator[Result]:
    ef.warm_up()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bench.toml")
        for side in (100, 1000):
            path.write_text(drawn(side))
            seconds = timed(lambda: ef.load_scenario(path).start())
            yield against(f"load and start a drawn {side}x{side} scenario / static solve", seconds, solve(side, side))
        path.write_text(PLAIN.format(side=1024, middle=512))
        yield from runs(str(path), "1024x1024 grass")
    yield from runs("village", "village")


if __name__ == "__main__":
    for each in results():
        print(each)
