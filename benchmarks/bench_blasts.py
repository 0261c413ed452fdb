"""Blasts, chains of kegs and storms."""

from collections.abc import Callable, Iterator

import numpy as np
from harness import Result, against, best

import emberfield as ef

GEAR = ef.Gear((ef.Item("cloak", "cloth"), ef.Item("mail", "hard_metal", kind="armour")))
CROWD = 10_000


def melee(side: int) -> ef.Simulation:
    """Twenty sturdy creatures and some pillars round (32, 32), and a crowd that grows with the map elsewhere."""
    sim = ef.Simulation(side, side)
    sim.set_fuel("grass")
    sim.set_fuel("wall", [(30, 29), (35, 33), (31, 36)])
    for number in range(20):
        sim.spawn(ef.Position(30 + number % 5, 30 + number // 5), ef.Health(10**6, 10**6), ef.Armour(8))
    for y in range(64, side, 32):
        for x in range(64, side, 32):
            sim.spawn(ef.Position(x, y), ef.Health(10, 10))
    return sim


def kegs(count: int, per_cell: int, columns: int) -> ef.Simulation:
    """A store of kegs with a watchman, and a torch on the first."""
    sim = ef.Simulation(columns + 8, count // per_cell // columns + 8)
    sim.set_fuel("grass")
    sim.spawn(ef.Position(3, 3), ef.Health(10, 10))
    for number in range(count):
        y, x = divmod(number // per_cell, columns)
        sim.spawn(ef.Position(4 + x, 4 + y), ef.Explosive("15x2//3"))
    sim.ignite(4, 4)
    return sim


def chain_seconds(count: int, per_cell: int, columns: int) -> float:
    def set_off(sim: ef.Simulation) -> None:
        assert sum(isinstance(event, ef.Exploded) for event in sim.step()) == count

    return best(lambda: kegs(count, per_cell, columns), set_off, 3)


def plain(storm: bool, fire: bool) -> ef.Simulation:
    """A crowd, half of it in mail. Only the western half of the map burns, and lightning can light that too."""
    sim = ef.Simulation(512, 512, seed=1)
    sim.set_fuel("light_brush" if fire else "bare", ef.Window(0, 0, 256, 512))
    for number, (x, y) in enumerate(np.random.default_rng(1).integers(0, 512, (CROWD, 2)).tolist()):
        sim.spawn(ef.Position(x, y), ef.Health(30, 30), *[GEAR] * (number % 2))
    if fire:
        sim.ignite_area([(x, y) for x in range(16, 256, 32) for y in range(16, 512, 32)][::8])
    sim.set_storm(float(storm))
    return sim


def stepping(ticks: int, walkers: int = 0) -> Callable[[ef.Simulation], None]:
    def play(sim: ef.Simulation) -> None:
        for tick in range(ticks):
            for entity in range(3, 3 + walkers):
                at = sim.get(entity, ef.Position)
                sim.move(entity, at.x ^ tick & 1, at.y)
            sim.step()

    return play


def results() -> Iterator[Result]:
    small, large = melee(64), melee(2048)
    for name, work in (
        ("a blast", lambda sim: [sim.explode(32, 32, "20x3//5") for _ in range(50)]),
        ("a preview", lambda sim: [sim.preview_blast(32, 32, "20x3//5") for _ in range(50)]),
    ):
        seconds = [best(lambda sim=sim: sim, work) / 50 for sim in (large, small)]
        yield against(f"{name} on 20 creatures: 2048x2048 against 64x64", *seconds, 1.5)
    for name, short, long in (
        ("stacked in twos", (2000, 2, 25), (20_000, 2, 25)),
        ("all in one cell", (2000, 2000, 1), (20_000, 20_000, 1)),
    ):
        yield against(f"20,000 kegs against 2,000, {name}", chain_seconds(*long), chain_seconds(*short), 12)
    for name, fire, walkers, ticks, target in (
        ("a fire among them", True, 0, 300, 1.2),
        ("100 of them walking", False, 100, 300, 1.2),
        ("nothing else happening", False, 0, 3000, None),
    ):
        saves = [plain(storm, fire).to_bytes() for storm in (True, False)]
        work = stepping(ticks, walkers)
        seconds = [best(lambda data=data: ef.Simulation.from_bytes(data), work, 3) / ticks for data in saves]
        yield against(f"a tick of 10,000 creatures, storm against none: {name}", *seconds, target)


if __name__ == "__main__":
    for result in results():
        print(result)
