"""A night's camp, rain on a great fire, crowds that no fire is near, and crews."""

from collections.abc import Iterator

import numpy as np
from bench_spread import by_advance, prairie
from harness import Result, against, best, solve

import emberfield as ef

NIGHT = 14_400


def camp(width: int = 80, height: int = 50, *, keeper: bool = True, cleared: bool = True) -> ef.Simulation:
    """Six sleepers round a medium fire on a cold night, with or without somebody to keep it and watch for sparks."""
    sim = ef.Simulation(width, height, seed=1)
    sim.set_fuel("grass")
    sim.firebreak(ef.Window(34, 19, 13, 13) if cleared else (40, 25))
    sim.set_temperature(10)
    sim.set_wind(5, towards=90)
    fire = sim.campfire(40, 25, wood_hours=8)
    for place in range(6):
        sim.bed_down(sim.spawn(ef.Position(0, 0), ef.Health(30, 30)), fire, 10, 60 * place)
    if keeper:
        sim.spawn(ef.Position(38, 25), ef.Health(30, 30), ef.Keeper(), ef.Sentry())
    return sim


def in_rain(kind: str) -> ef.Simulation:
    """Rain that never soaks the fuel, so that the same cells burn as without it."""
    sim = prairie(rules={"weather": {"rains": {"light": {"soaking_ticks": 1_000_000}}}})
    sim.set_rain(kind)
    return sim


def showers(sim: ef.Simulation) -> None:
    while sim.cells_alight or not sim.tick:
        sim.set_rain("light", ticks=100)
        sim.advance(200)


def crowded(people: int) -> ef.Simulation:
    sim = camp(512, 512)
    for x, y in np.random.default_rng(1).integers(100, 512, (people, 2)).tolist():
        sim.spawn(ef.Position(x, y), ef.Health(30, 30))
    sim.set_temperature(50)
    sim.step()
    return sim


def steps(sim: ef.Simulation, ticks: int = 2000) -> None:
    for _ in range(ticks):
        sim.step()


def many_camps(count: int) -> ef.Simulation:
    sim = ef.Simulation(1024, 1024)
    for number in range(count):
        x, y = 10 + number % 25 * 40, 10 + number // 25 * 40
        sim.campfire(x, y, wood_hours=8)
        sim.spawn(ef.Position(x + 2, y), ef.Health(30, 30), ef.Keeper())
    return sim


def fought(side: int) -> ef.Simulation:
    sim = ef.Simulation(side, side)
    sim.set_fuel("forest")
    sim.ignite(20, 20)
    sim.advance(140)
    for number in range(4):
        sim.crew(48, 10 + 8 * number, 20)
    return sim


def results() -> Iterator[Result]:
    ef.warm_up()
    for name, make in (
        ("unkept", lambda: camp(keeper=False)),
        ("with a keeper", camp),
        ("with a sentry, on uncleared grass", lambda: camp(cleared=False)),
    ):
        night = best(make, lambda sim: sim.advance(NIGHT))
        yield against(f"a night's camp {name}, in static solves", night, solve(80, 50), 20)
    yield against("the kept night by step(), in static solves", best(camp, lambda s: steps(s, NIGHT), 2), solve(80, 50))
    dry = best(lambda: in_rain("none"), by_advance)
    yield against("1024x1024 burn in rain, against dry", best(lambda: in_rain("light"), by_advance), dry, 1.2)
    yield against("1024x1024 burn in showers, against dry", best(lambda: in_rain("none"), showers), dry)
    alone = best(lambda: crowded(0), steps, 3)
    yield against(
        "a camp's ticks with 10,000 far off, against none", best(lambda: crowded(10_000), steps, 3), alone, 1.2
    )
    few, many = (best(lambda n=n: many_camps(n), lambda sim: sim.advance(3000), 2) for n in (50, 500))
    yield against("500 camps, against ten times 50", many, 10 * few, 1.5)
    small, large = (best(lambda n=n: fought(n), lambda sim: sim.advance(200), 2) for n in (256, 1024))
    yield against("four crews on 1024x1024, against 256x256", large, small, 1.5)


if __name__ == "__main__":
    for result in results():
        print(result)
