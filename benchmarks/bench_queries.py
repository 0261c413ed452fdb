"""Arrays of a window, forecasts and escape routes."""

import functools
from collections.abc import Iterator

from bench_spread import prairie
from harness import Result, against, best, solve

import emberfield as ef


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


def results() -> Iterator[Result]:
    ef.warm_up()
    large, small = (best(lambda side=side: burning(side), lambda each: arrays(*each)) / 20 for side in (2048, 160))
    yield against("an 80x50 window's arrays on 2048x2048 / on 160x160", large, small, 1.5)
    for width, height, ticks in ((80, 50, 20), (256, 256, 20), (2048, 2048, 20), (2048, 2048, 200)):
        make, window = functools.partial(young_fire, width, height), (width // 2 - 40, height // 2 - 25, 80, 50)
        forecast = best(make, lambda sim, n=ticks, window=window: sim.forecast(n, window))
        steps = best(make, lambda sim, n=ticks: [sim.step() for _ in range(n)])
        skip = best(make, lambda sim, n=ticks: sim.advance(n))
        target = None if (width, ticks) == (2048, 20) else 2
        name = f"a forecast of {ticks} ticks on {width}x{height} / those ticks by step()"
        yield against(name, forecast, steps, target)
        yield against("  / by advance()", forecast, skip, target)
    sim = young_fire(80, 50)
    yield against(
        "an escape route on 80x50 / solve", best(lambda: sim, lambda sim: sim.escape_route(66, 25)), solve(80, 50)
    )


if __name__ == "__main__":
    for result in results():
        print(result)
