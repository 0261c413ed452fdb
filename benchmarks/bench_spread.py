"""Fire on the ground: the headline burn, harder maps, small fires, memory, and no numba."""

import tracemalloc
from collections.abc import Callable, Iterator

import numpy as np
from harness import Result, against, automaton, best, show, solve

import emberfield as ef

SIDE = 1024


def prairie(width: int = SIDE, height: int = SIDE, **options: object) -> ef.Simulation:
    """One torch in the middle of grass, in a 10 mph wind."""
    sim = ef.Simulation(width, height, **options)
    sim.set_fuel("grass")
    sim.set_wind(10, towards=90)
    sim.ignite(width // 2, height // 2)
    return sim


def by_advance(sim: ef.Simulation) -> None:
    sim.advance(1_000_000)
    assert not sim.cells_alight


def by_step(sim: ef.Simulation) -> None:
    while not sim.idle:
        sim.step()


def mixed_fuels(grain: int) -> ef.Simulation:
    sim = prairie()
    kinds = np.random.default_rng(1).integers(0, 5, (SIDE // grain,) * 2, np.uint8).repeat(grain, 0).repeat(grain, 1)
    kinds[SIDE // 2 - 16 : SIDE // 2 + 16, SIDE // 2 - 16 : SIDE // 2 + 16] = 0
    for kind, fuel in enumerate(("grass", "light_brush", "heavy_brush", "forest", "lumber")):
        sim.set_fuel(fuel, kinds == kind)
    return sim


def damp_forest() -> ef.Simulation:
    sim = prairie()
    x, y = np.indices((SIDE, SIDE))
    distance = np.hypot(x - SIDE // 2, y - SIDE // 2)
    sim.set_fuel("forest", distance > 30)
    sim.set_moisture("damp", distance > 36)
    return sim


def thousand_fires() -> ef.Simulation:
    sim = prairie()
    sim.ignite_area(np.random.default_rng(2).integers(0, SIDE, (1000, 2)))
    return sim


def roofed(rooms: bool, roof: bool = True) -> ef.Simulation:
    sim = prairie()
    sim.set_roof(roof)
    sim.set_wind(10 * roof, towards=90)  # no wind gets under a roof, so a calm is what to compare it with
    if rooms:
        x, y = np.indices((SIDE, SIDE))
        sim.set_fuel("wall", ((x % 20 == 0) & (y % 20 // 4 != 2)) | ((y % 20 == 0) & (x % 20 // 4 != 2)))
    return sim


def in_shifting_wind(every: int) -> Callable[[ef.Simulation], None]:
    def burn(sim: ef.Simulation) -> None:
        while not sim.idle:
            sim.advance(every)
            sim.set_wind(5 + sim.tick * 7 % 11, towards=sim.tick * 37 % 360)

    return burn


def per_cell(make: Callable[[], ef.Simulation], burn: Callable[[ef.Simulation], None], repeats: int) -> float:
    sims: list[ef.Simulation] = []
    seconds = best(make, lambda sim: (burn(sim), sims.append(sim)), repeats)
    return seconds / int(sims[0].burnt.sum())


def small_fire(width: int, height: int) -> ef.Simulation:
    sim = ef.Simulation(width, height)
    sim.set_fuel("heavy_brush", ef.Window(width // 2 - 15, height // 2 - 15, 30, 30))
    sim.ignite(width // 2, height // 2)
    return sim


def bytes_a_cell(make: Callable[[], ef.Simulation]) -> float:
    """The peak, from making the map to the end of the fire, with events dropped as they come."""
    tracemalloc.start()
    sim = make()
    by_step(sim)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / (sim.width * sim.height)


def results() -> Iterator[Result]:
    ef.warm_up()
    by_advance(prairie(80, 50))
    stepped, advanced = best(prairie, by_step), best(prairie, by_advance)
    yield against("1024x1024 burn by step() / static solve", stepped, solve(SIDE, SIDE), 0.5)
    yield against("1024x1024 burn by advance() / hand automaton", advanced, automaton(SIDE, SIDE), 1.0)
    yield against("  the aim for advance()", advanced, automaton(SIDE, SIDE), 0.5)
    yield against("  the aim for step() / hand automaton", stepped, automaton(SIDE, SIDE), 1.0)
    for name, make, burn, target in (
        ("mixed fuels, in patches of 8x8", lambda: mixed_fuels(8), by_advance, 3),
        ("mixed fuels, cell by cell", lambda: mixed_fuels(1), by_advance, 3),
        ("damp forest", damp_forest, by_advance, 3),
        ("wind shifting every 10 ticks", prairie, in_shifting_wind(10), 3),
        ("wind shifting every tick", prairie, in_shifting_wind(1), 4),
        ("1,000 fires", thousand_fires, by_advance, 3),
        ("hex", lambda: prairie(grid="hex"), by_advance, None),
        ("square4", lambda: prairie(grid="square4"), by_advance, None),
        ("roguelike (rough)", lambda: prairie(rules="roguelike"), by_advance, 2),
        ("under one roof", lambda: roofed(False), by_advance, None),
        ("in 2,600 rooms with no roof", lambda: roofed(True, False), by_advance, None),
        ("in 2,600 smoky rooms", lambda: roofed(True), by_advance, None),
        ("4096x4096", lambda: prairie(4096, 4096), by_advance, 2),
    ):
        cost = per_cell(make, burn, 2 if "4096" in name else 5)
        yield Result(
            f"{name}: per cell burnt / the headline's", cost * SIDE**2 / advanced, target, f"{cost * 1e9:.0f} ns"
        )
    large, small = (best(lambda size=size: small_fire(*size), by_step, 9) for size in ((2048, 2048), (80, 50)))
    yield against("a small fire on 2048x2048 / on 80x50", large, small, 1.5)
    yield Result("peak bytes a cell, 1024x1024 grass", bytes_a_cell(prairie), 24)
    yield Result("peak bytes a cell, 1024x1024 mixed fuels", bytes_a_cell(lambda: mixed_fuels(8)), 24)
    ticks = prairie(80, 50).run_until_idle()[-1].tick
    tick = best(lambda: prairie(80, 50), by_step) / ticks
    yield against("a tick of burning 80x50 / static solve", tick, solve(80, 50))
    with ef.use_numba(False):
        tick = best(lambda: prairie(80, 50), by_step) / ticks
    yield Result("  without numba", tick / solve(80, 50), 1.0, show(tick))


if __name__ == "__main__":
    for result in results():
        print(result)
