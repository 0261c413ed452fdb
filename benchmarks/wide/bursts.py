"""Very many of one thing at once."""

import math
from collections.abc import Callable

import numpy as np

import emberfield as ef

Job = tuple[ef.Simulation, list[tuple[int, int]]]


def meadow(cells: int) -> ef.Simulation:
    sim = ef.Simulation(math.isqrt(cells), math.isqrt(cells))
    sim.set_fuel("grass")
    return sim


def oiled(cells: int) -> ef.Simulation:
    sim = meadow(cells)
    sim.spill("oil")
    sim.ignite(sim.width // 2, sim.height // 2)
    return sim


def spot_fires(count: int) -> ef.Simulation:
    sim = meadow(400 * count)
    sim.ignite_area(np.random.default_rng(count).integers(0, sim.width, (count, 2)))
    sim.advance(8)
    return sim


def errands(count: int) -> Job:
    """A burning map, and some cells of it."""
    sim = spot_fires(100)
    return sim, [(x, y) for x, y in np.random.default_rng(count).integers(0, sim.width, (count, 2)).tolist()]


def then_a_tick(command: Callable[[ef.Simulation, tuple[int, int]], object]) -> Callable[[Job], None]:
    def work(job: Job) -> None:
        sim, points = job
        for point in points:
            command(sim, point)
        sim.step()

    return work


def laid(fuel: str) -> Callable[[int], ef.Simulation]:
    def make(cells: int) -> ef.Simulation:
        sim = ef.Simulation(math.isqrt(cells), math.isqrt(cells), rules="roguelike")
        sim.set_fuel(fuel)
        sim.set_roof()
        return sim

    return make


def played_out(command: Callable[[ef.Simulation], object]) -> Callable[[ef.Simulation], object]:
    return lambda sim: (command(sim), sim.advance(40), sim.layers().light, sim.layers().danger)


def spawn_lamp(sim: ef.Simulation, point: tuple[int, int]) -> None:
    sim.spawn(ef.Position(*point), ef.Lamp())


BURSTS = {
    "cells of flame without fuel": (laid("bare"), played_out(lambda sim: sim.flame(None, 3)), 40_000),
    "cells of ice melted": (laid("ice"), played_out(lambda sim: sim.flame(None)), 40_000),
    "cells of water frozen": (laid("water"), played_out(lambda sim: sim.freeze(None)), 40_000),
    "cells of water shocked": (laid("water"), played_out(lambda sim: sim.shock(None, "2d6")), 40_000),
    "cells of bridge burnt down": (laid("bridge"), played_out(lambda sim: sim.ignite_area(None)), 40_000),
    "cells of lava laid": (laid("grass"), played_out(lambda sim: sim.set_fuel("lava")), 40_000),
    "cells of swamp gas lit": (
        laid("bare"),
        played_out(lambda sim: (sim.release("swamp_gas", None, 60), sim.flame((0, 0)))),
        40_000,
    ),
    "lamps lit, and their light": (errands, lambda job: (then_a_tick(spawn_lamp)(job), job[0].layers().light), 10_000),
    "creatures set alight": (
        errands,
        then_a_tick(lambda sim, point: sim.set_alight(sim.spawn(ef.Position(*point), ef.Health(9, 9)))),
        10_000,
    ),
    "of set_fuel between ticks": (errands, then_a_tick(lambda sim, point: sim.set_fuel("forest", point)), 10_000),
    "of douse between ticks": (errands, then_a_tick(ef.Simulation.douse), 10_000),
    "of ignite between ticks": (errands, then_a_tick(lambda sim, point: sim.ignite(*point)), 10_000),
    "of spawn between ticks": (
        errands,
        then_a_tick(lambda sim, point: sim.spawn(ef.Position(*point), ef.Health(9, 9))),
        10_000,
    ),
    "fires listed by blazes()": (spot_fires, ef.Simulation.blazes, 1000),
    "cells lit at once and burnt": (meadow, lambda sim: (sim.ignite_area(None), sim.run_until_idle()), 40_000),
    "cells of oil over grass burnt": (oiled, ef.Simulation.run_until_idle, 40_000),
}
"""For each: how to make a job of some size, the work to time, and the size."""
