"""Crowds of creatures for tests of the odds, and ways to read what befell them."""

import math

import emberfield as ef

CLOAK = ef.Gear((ef.Item("cloak", "cloth"),))


def of(events, kind, /, **fields):
    """The events of one class whose fields have these values."""
    return [e for e in events if isinstance(e, kind) and all(getattr(e, k) == v for k, v in fields.items())]


def assert_odds(count, trials, chance):
    """Within four standard deviations."""
    assert abs(count - trials * chance) <= 4 * math.sqrt(trials * chance * (1 - chance)), (count, trials, chance)


def hearth(fuel="light_brush", width=30, height=9, changes=None, base="tabletop", **options):
    """Stone, with one cell at (2, 4) that has just begun to burn, and burns for a long time."""
    fuels = {fuel: {"burning_ticks": 5000, "torch_ticks": 0}}
    sim = ef.Simulation(width, height, rules={"base": base, "fuels": fuels} | (changes or {}), **options)
    sim.set_fuel(fuel, (2, 4))
    sim.ignite(2, 4)
    return sim


def crowd(sim, count, *components, at=(2, 4), hp=1000):
    return [sim.spawn(ef.Position(*at), ef.Health(hp, hp), *components) for _ in range(count)]


def run_through(sim, count, *components, hp=1000):
    """Creatures that have just run through the hearth and on to the stone."""
    runners = crowd(sim, count, *components, at=(1, 4), hp=hp)
    for runner in runners:
        sim.move(runner, 8, 4)
    return runners
