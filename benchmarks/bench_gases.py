"""Gases: a tick against a hand-written stencil, small clouds, rest, a game's turn, smoky rooms and memory."""

import functools
import tracemalloc
from collections.abc import Callable, Iterator

import numpy as np
from baselines import hand_gas
from bench_spread import by_advance, roofed
from game import play
from harness import Result, against, best

import emberfield as ef

TICKS = 40
FULL_ROOMS = (
    ("poison", 1, True),
    ("swamp_gas", 1, True),
    ("smoke", 1, True),
    ("poison", 4, False),
)
"""A gas, its culprits, and whether it is held to the target: the hand-written gas has no blame to pass on."""


@functools.cache
def by_hand(side: int) -> float:
    return min(hand_gas.seconds(side, side, 20) for _ in range(5))


def rooms(width: int, height: int) -> ef.Simulation:
    sim = ef.Simulation(width, height, order="yx")
    sim.set_roof()
    sim.set_fuel("wall", ~hand_gas.rooms(width, height))
    return sim


def fill(sim: ef.Simulation, gas: str, culprits: int = 1) -> ef.Simulation:
    """Unevenly, and with enough to last."""
    kinds = np.random.default_rng(0).integers(4, size=(sim.height, sim.width), dtype=np.uint8)
    blamed = [sim.spawn(ef.Name("someone")) for _ in range(culprits)]
    for kind in range(4):
        sim.release(gas, kinds == kind, 1000 * (kind + 1), by=blamed[kind % culprits])
    sim.advance(2)
    return sim


def tick(make: Callable[[], ef.Simulation], repeats: int = 5) -> float:
    def steps(sim: ef.Simulation) -> None:
        for _ in range(TICKS):
            sim.step()

    return best(make, steps, repeats) / TICKS


def flask(width: int, height: int) -> ef.Simulation:
    sim = rooms(width, height)
    sim.release("poison", (width // 32 * 16 + 8, height // 32 * 16 + 8), 10_000)
    sim.step()
    return sim


def at_rest(side: int) -> ef.Simulation:
    sim = rooms(side, side)
    sim.release("swamp_gas", None, 100)
    sim.run_until_idle()
    return sim


def gassed(bridge: ef.Bridge) -> None:
    """A fifth of the level each, of one gas that harms and one of the game's own."""
    bridge.sim.release("poison", ef.Window(0, 0, 30, 27), 80)
    bridge.sim.release("spores", ef.Window(50, 23, 30, 27), 80)


def turn(with_gases: bool) -> float:
    rules = {"base": "roguelike", "gases": {"spores": {"settling_ticks": 80}}}
    rules |= {} if with_gases else {"smoke": {"output": 0}}
    prepare = gassed if with_gases else id
    return sum(min(play(True, seed, rules=rules, prepare=prepare) for _ in range(5)) for seed in range(3)) / 3


def bytes_a_cell(change: Callable[[ef.Simulation], object]) -> float:
    """What a change leaves allocated on 1024x1024."""
    sim = rooms(1024, 1024)
    tracemalloc.start()
    change(sim)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held / 1024**2


def results() -> Iterator[Result]:
    ef.warm_up()
    for compiled, note in ((True, ""), (False, ", without numba")):
        with ef.use_numba(compiled):
            for side in (256, 1024):
                for gas, culprits, held_to in FULL_ROOMS:
                    seconds = tick(lambda: fill(rooms(side, side), gas, culprits), 3)  # noqa: B023
                    name = f"{gas}{' of four culprits' * (culprits > 1)} in every room of {side}x{side}{note} / by hand"
                    yield against(name, seconds, by_hand(side), (0.5 if compiled else 1) if held_to else None)
            large, small = (tick(lambda size=size: flask(*size)) for size in ((2048, 2048), (80, 50)))
            yield against(f"a small cloud on 2048x2048 / on 80x50{note}", large, small, 1.5)
            yield against(f"a game's turn with smoke and two gases / with none{note}", turn(True), turn(False), 1.3)
    empty = tick(lambda: rooms(1024, 1024), 9)
    yield against("a tick of 1024x1024 full of gas at rest / with none", tick(lambda: at_rest(1024), 9), empty, 1.2)
    smoky, aired = (best(functools.partial(roofed, True, roof), by_advance) for roof in (True, False))
    yield against("the burn of 2,600 smoky rooms / with no roof", smoky, aired, 2)
    three = ("poison", "smoke", "swamp_gas")
    for name, change, gases in (
        ("one gas", lambda sim: fill(sim, "poison"), 1),
        ("one gas of four culprits", lambda sim: fill(sim, "poison", 4), 1),
        ("three gases of four culprits", lambda sim: [fill(sim, gas, 4) for gas in three], 3),
    ):
        yield Result(f"bytes a cell for each gas: {name}", bytes_a_cell(change) / gases, 4)
    gone = bytes_a_cell(lambda sim: (sim.release("steam", (8, 8), 5000), sim.run_until_idle()))
    yield Result("bytes a cell once the gas has gone", gone, 0.05)


if __name__ == "__main__":
    for result in results():
        print(result)
