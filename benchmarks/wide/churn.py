"""A long game in which fires, creatures and objects come and go, and the memory that it keeps."""

import gc
import random
import sys
import tracemalloc

import emberfield as ef

WIDTH, HEIGHT = 24, 16
GEAR = ef.Gear((ef.Item("cloak", "cloth"),))


def episode(sim: ef.Simulation, dice: random.Random, ticks: int) -> None:
    """Lay fresh ground, people it, burn it, and clear away whatever is left."""

    def somewhere() -> tuple[int, int]:
        return dice.randrange(WIDTH), dice.randrange(HEIGHT)

    sim.set_fuel("grass")
    sim.set_moisture("dry")
    sim.set_roof(False)
    sim.set_roof(True, ef.Window(dice.randrange(WIDTH - 4), dice.randrange(HEIGHT - 4), 4, 4))
    sim.set_wind(dice.choice((0, 12)), towards=dice.randrange(0, 360, 90))
    sim.spill("oil", somewhere())
    for parts in ((GEAR,), (ef.Flight("clever"),)):
        culprit = sim.spawn(ef.Position(*somewhere()), ef.Health(20, 20), *parts)
    for thing in (ef.Flammable(), ef.Explosive("6x2//2")):
        sim.spawn(ef.Position(*somewhere()), thing)
    sim.campfire(*somewhere())
    crew = sim.crew(*somewhere(), 2)
    sim.ignite(*somewhere(), by=culprit)
    sim.advance(10)
    sim.remove(crew)
    sim.strike(*somewhere())
    sim.set_rain("light", ticks=5)
    sim.forecast(2)
    sim.advance(40)
    for entity in sim.entities():
        sim.remove(entity)
    sim.advance(ticks - 50)


def bytes_kept(sim: ef.Simulation, stretches: int, episodes: int, ticks: int) -> list[int]:
    """The memory in use after each of some stretches of so many episodes, which last so many ticks."""
    dice, kept = random.Random(sim.seed), []
    tracemalloc.start()
    try:
        for _ in range(stretches):
            for _ in range(episodes):
                episode(sim, dice, ticks)
            gc.collect()
            sys._clear_type_cache()  # the interpreter keeps some thousands of the names that NumPy looks up
            kept.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    return kept
