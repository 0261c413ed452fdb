"""Seeded countryside with a bit of everything in it, in the same proportions at any size."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

import emberfield as ef

GEAR = ef.Gear((ef.Item("cloak", "cloth"), ef.Item("boots", "leather"), ef.Item("helm", "hard_metal")))
CALLS = 3
"""How many times a case is called, each time with another `Turn`."""
CELLS_EACH = {"creature": 160, "crate": 400, "torch": 1000, "hut": 2000}
_PATCH = 5
_GROUND = {"grass": 0.5, "light_brush": 0.2, "heavy_brush": 0.1, "forest": 0.1, "bare": 0.06, "water": 0.04}


class Turn(NamedTuple):
    """What one call of a case acts on: a camp in a clearing, which is the same on every map, and parts of the map."""

    x: int
    y: int
    person: int
    friend: int
    fire: int
    unlit: int
    crate: int
    keg: int
    crew: int
    flames: tuple[int, int]
    """A cell of the wildfire."""
    scatter: np.ndarray
    """A mask of a twentieth of the map's cells."""
    file: Path

    @property
    def plot(self) -> ef.Window:
        return ef.Window(self.x, self.y, 4, 4)


def countryside(width: int, height: int, seed: int, **options: object) -> ef.Simulation:
    """Patches of fuel, huts, crates and a crowd, with torches just put to it."""
    sim, random = ef.Simulation(width, height, seed=seed, **options), np.random.default_rng(seed)

    def places(what: str, margin: int = 0) -> list[list[int]]:
        return random.integers(0, (width - margin, height - margin), (width * height // CELLS_EACH[what], 2)).tolist()

    def patches(shares: list[float]) -> np.ndarray:
        return (
            random.choice(len(shares), (width // _PATCH, height // _PATCH), p=shares)
            .repeat(_PATCH, 0)
            .repeat(_PATCH, 1)
        )

    kinds = patches(list(_GROUND.values()))
    for kind, fuel in enumerate(_GROUND):
        sim.set_fuel(fuel, kinds == kind)
    sim.set_moisture("damp", patches([0.9, 0.1]) == 1)
    for x, y in places("hut", 6):
        sim.set_fuel("wall", ef.Window(x, y, 6, 6))
        sim.set_fuel("lumber", ef.Window(x + 1, y + 1, 5, 4))
        sim.set_roof(True, ef.Window(x, y, 6, 6))
    solid = sim.layers().solid
    for x, y in places("crate"):
        if not solid[x, y]:
            sim.spawn(ef.Position(x, y), ef.Flammable())
    minds = ((), (GEAR,), (GEAR, ef.Flight("clever")), (ef.Flight("animal"),))
    for number, (x, y) in enumerate(places("creature")):
        if not solid[x, y]:
            sim.spawn(ef.Position(x, y), ef.Health(60, 60), *minds[number % len(minds)])
    sim.set_wind(8, towards=int(random.integers(360)))
    for x, y in places("torch", 2):
        sim.spill("oil", ef.Window(x, y, 2, 2))
        sim.ignite(x, y)
    return sim


def pitch_camps(sim: ef.Simulation, file: Path) -> list[Turn]:
    """Clear the top left of a burning map, and put there what the cases need."""
    clearing = ef.Window(0, 0, 12 * CALLS, 12)
    sim.set_fuel("bare", clearing)
    sim.set_roof(False, clearing)
    alight, random, turns = np.argwhere(sim.burning), np.random.default_rng(sim.seed), []
    for x in range(3, clearing.width, 12):
        y = 3
        sim.set_fuel("grass", ef.Window(x, y, 4, 4))
        people = [sim.spawn(ef.Position(x + step, y), ef.Health(10**6, 10**6), GEAR) for step in (0, 1)]
        fires = sim.campfire(x, y + 5, wood_hours=2), sim.lay_campfire(x + 3, y + 5)
        things = [sim.spawn(ef.Position(x + 2, y + 2), kind) for kind in (ef.Flammable(), ef.Explosive("6x2//2"))]
        flames = tuple(random.choice(alight).tolist())
        scatter = random.random((sim.width, sim.height)) < 0.05
        turns.append(Turn(x, y, *people, *fires, *things, sim.crew(x + 5, y, 5), flames, scatter, file))
    sim.save(file)
    return turns
