"""Arrays of a window, forecasts, and the time from import to the first tick."""

import functools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from bench_spread import prairie
from harness import Result, against, best, solve

import emberfield as ef

FIRST_TICK = """
import emberfield as ef
sim = ef.Simulation(80, 50)
sim.set_fuel("grass")
sim.spawn(ef.Position(12, 10), ef.Health(30, 30))
sim.ignite(10, 10)
sim.advance(5)
"""


def burning(side: int) -> tuple[ef.Simulation, ef.Window]:
    sim = prairie(side, side)
    sim.advance(20)
    return sim, ef.Window(side // 2 - 30, side // 2 - 25, 80, 50)


def young_fire(width: int, height: int) -> ef.Simulation:
    """Asked for a forecast once already, as a game would have."""
    sim = prairie(width, height)
    sim.advance(15)
    sim.forecast(1)
    return sim


def arrays(sim: ef.Simulation, window: ef.Window) -> None:
    for _ in range(20):
        layers = sim.layers(window)
        _ = layers.flame, layers.light, layers.smoke, layers.opaque, layers.heat, layers.path_cost()


def in_new_process(code: str, **environment: str) -> float:
    """The least time that some code takes in a new interpreter, not counting the interpreter's own start."""
    timed = f"import time; start = time.perf_counter()\n{code}\nprint(time.perf_counter() - start)"
    cache = tempfile.TemporaryDirectory()  # as in an installed package, the bytecode is there after the first run
    environment |= {"PYTHONPYCACHEPREFIX": cache.name, "PYTHONDONTWRITEBYTECODE": ""}
    runs = [
        subprocess.run([sys.executable, "-c", timed], env=os.environ | environment, check=True, capture_output=True)
        for _ in range(5)
    ]
    cache.cleanup()
    return min(float(run.stdout) for run in runs)


def results() -> Iterator[Result]:
    ef.warm_up()
    large, small = (best(lambda side=side: burning(side), lambda each: arrays(*each)) / 20 for side in (2048, 160))
    yield against("an 80x50 window's arrays on 2048x2048 / on 160x160", large, small, 1.5)
    for width, height, ticks in ((80, 50, 20), (256, 256, 20), (2048, 2048, 20), (2048, 2048, 200)):
        make, window = functools.partial(young_fire, width, height), (width // 2 - 40, height // 2 - 25, 80, 50)
        forecast = best(make, lambda sim, n=ticks, window=window: sim.forecast(n, window))
        steps = best(make, lambda sim, n=ticks: [sim.step() for _ in range(n)])
        skip = best(make, lambda sim, n=ticks: sim.advance(n))
        yield against(f"a forecast of {ticks} ticks on {width}x{height} / those ticks by step()", forecast, steps, 2)
        yield against("  / by advance()", forecast, skip, 2)
    sim = young_fire(80, 50)
    yield against(
        "an escape route on 80x50 / solve", best(lambda: sim, lambda sim: sim.escape_route(66, 25)), solve(80, 50)
    )
    tcod = in_new_process("import tcod")
    yield against(
        "import to first tick without numba / import tcod", in_new_process(FIRST_TICK, EMBERFIELD_NUMBA="0"), tcod, 2
    )
    yield against("  with numba and its cache warm", in_new_process(FIRST_TICK), tcod, 4)


if __name__ == "__main__":
    for result in results():
        print(result)
