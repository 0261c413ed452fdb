"""Creatures in and near fire, and crowds that are not."""

from collections.abc import Callable, Iterator

import numpy as np
from bench_spread import by_step, prairie
from harness import Result, against, best, solve

import emberfield as ef

GEAR = ef.Gear((ef.Item("cloak", "cloth"), ef.Item("jerkin", "leather"), ef.Item("sword", "hard_metal")))


def scatter(sim: ef.Simulation, count: int, window: ef.Window, extra: Callable[[int], tuple] = lambda n: ()) -> None:
    points = np.random.default_rng(3).integers(0, (window.width, window.height), (count, 2)) + window[:2]
    for number, (x, y) in enumerate(points.tolist()):
        sim.spawn(ef.Position(x, y), ef.Health(30, 30), *extra(number))


def either_mind(number: int) -> tuple:
    return GEAR, ef.Flight("clever" if number % 2 else "animal")


def clothed(number: int) -> tuple:
    return (GEAR,)


def mean_tick(make: Callable[[], ef.Simulation], ticks: int, repeats: int = 5) -> float:
    return best(make, lambda sim: [sim.step() for _ in range(ticks)], repeats) / ticks


def party(extra: Callable[[int], tuple], indoors: bool = False, **options: object) -> ef.Simulation:
    sim = prairie(80, 50, **options)
    sim.set_roof(indoors)
    scatter(sim, 50, ef.Window(0, 0, 80, 50), extra)
    return sim


def far_crowd(count: int) -> ef.Simulation:
    sim = ef.Simulation(512, 256)
    sim.set_fuel("grass", ef.Window(0, 0, 128, 128))
    scatter(sim, count, ef.Window(200, 0, 300, 256), lambda n: either_mind(n) if n % 3 else (GEAR,))
    sim.ignite(64, 64)
    sim.step()
    return sim


def stampede() -> ef.Simulation:
    """A front across the whole map, with every creature just ahead of it."""
    sim = ef.Simulation(256, 256)
    sim.set_fuel("grass")
    sim.set_wind(10, towards=90)
    sim.ignite_area(ef.Window(0, 0, 1, 256))
    scatter(sim, 1000, ef.Window(4, 0, 6, 256), either_mind)
    sim.advance(3)
    return sim


def results() -> Iterator[Result]:
    ef.warm_up()
    for name, make, targets in (
        ("50 creatures with no gear", lambda: party(lambda n: ()), (0.25, 2)),
        ("50 creatures in cloth, who panic", lambda: party(clothed), (0.25, 2)),
        ("50 creatures, roguelike", lambda: party(clothed, rules="roguelike"), (0.25, 2)),
        ("50 creatures, tactical", lambda: party(clothed, rules="tactical"), (0.25, 2)),
        ("50 creatures that flee", lambda: party(either_mind), (0.25, 2)),
        ("50 creatures, all roofed and smoky", lambda: party(clothed, True), (0.25, 2)),
    ):
        yield against(f"a tick of burning 80x50, {name} / solve", mean_tick(make, 80), solve(80, 50), targets[0])
        with ef.use_numba(False):
            yield against("  without numba", mean_tick(make, 80, 2), solve(80, 50), targets[1])
    crowded, empty = (best(lambda n=n: far_crowd(n), by_step, 7) for n in (10_000, 0))
    yield against("a burn with 10,000 creatures far away / with none", crowded, empty, 1.2)
    yield against(
        "a tick of 1,000 fleeing a front on 256x256 / solve", mean_tick(stampede, 100, 3), solve(256, 256), 0.5
    )


if __name__ == "__main__":
    for result in results():
        print(result)
