"""The kernel against a literal model of the rules, on random maps that change in mid-fire."""

import random

import numpy as np
import pytest
from literal_model import LiteralModel
from sync import assert_in_sync

import emberfield as ef

GROUND = ["grass"] * 6 + ["light_brush"] * 3 + ["heavy_brush", "forest", "bare", "water", "wall"]
# Low thresholds and short fires make blazes change class all the time.
VARIANTS = [{}, {"spread": {"sizes": [1, 2, 4, 7, 12]}, "fuels": {"grass": {"burning_ticks": 4}}}]


def random_script(seed, width, height, ticks):
    """By time: a list of (command, arguments)."""
    rng = random.Random(seed)
    points = [(x, y) for x in range(width) for y in range(height)]

    def patch():
        (x, y), wide, tall = rng.choice(points), rng.choice([1, 1, 2, 4, width]), rng.choice([1, 2, 3])
        wide, tall = rng.choice([(wide, tall), (tall, wide)])
        return [(px, py) for px, py in points if 0 <= px - x < wide and 0 <= py - y < tall]

    def change():
        return rng.choice(
            [
                ("set_fuel", (rng.choice(GROUND), patch())),
                ("set_moisture", (rng.choice(["dry", "dry", "damp", "wet"]), patch())),
                ("set_roof", (rng.random() < 0.7, patch())),
                ("set_wind", (rng.choice([0, 3, 10, 17.5, 45]), rng.randrange(360))),
                ("spill", (rng.choice(["oil", "alcohol"]), patch())),
                ("douse", (patch(),)),
                ("ignite", (*rng.choice(points), rng.choice([3, 4, None]))),
            ]
        )

    mixed = rng.choice([0.05, 0.4, 1])
    ground = {point: rng.choice(GROUND) if rng.random() < mixed else "grass" for point in points}
    script = {0: [("set_fuel", (fuel, [p for p in points if ground[p] == fuel])) for fuel in sorted(set(GROUND))]}
    script[0] += [change() for _ in range(4)] + [("ignite", (*rng.choice(points), by)) for by in (3, 4, None)]
    busy = rng.choice([0.1, 0.6])
    return script | {t: [change() for _ in range(rng.randint(1, 3))] for t in range(1, ticks) if rng.random() < busy}


def make(seed, width, height):
    sim = ef.Simulation(width, height, grid=["square8", "hex", "square4"][seed % 3], rules=VARIANTS[seed // 3 % 2])
    sim.spawn(), sim.spawn()
    return sim


def give(commands, target):
    for name, arguments in commands:
        getattr(target, name)(*arguments)


def check_against_model(seed, width=16, height=13, ticks=60, script=None):
    sim, script = make(seed, width, height), script or random_script(seed, width, height, ticks)
    model, caught = LiteralModel(width, height, sim.grid, sim.rules), 0
    for tick in range(ticks):
        give(script.get(tick, ()), sim)
        give(script.get(tick, ()), model)
        caught += sum(len(event.caught) for event in sim.step() if isinstance(event, ef.GroundChanged))
        model.step()
        expected = {point: spot.by for point, spot in model.spots.items() if spot.burning}
        assert {(x, y): sim.cell(x, y).by for x, y in np.argwhere(sim.burning).tolist()} == expected, f"tick {tick + 1}"
        assert sorted(blaze.size for blaze in sim.blazes()) == sorted(map(len, model.blazes()))
    burnt = {p for p, spot in model.spots.items() if spot.spent and not spot.burning and not spot.liquid}
    burnt = {p for p in burnt if model.spots[p].fuel != "water"}  # which shows no ash
    assert set(map(tuple, np.argwhere(sim.burnt).tolist())) == burnt
    return caught


@pytest.mark.parametrize("first_seed", range(0, 24, 6))
def test_the_kernel_agrees_with_a_literal_model_of_the_rules(first_seed):
    assert sum(check_against_model(seed) for seed in range(first_seed, first_seed + 6)) > 300


@pytest.mark.parametrize("seed", range(100, 106))
def test_random_fires_stay_in_sync(seed):
    script = {t: lambda sim, each=each: give(each, sim) for t, each in random_script(seed, 24, 20, 60).items()}
    assert assert_in_sync(lambda: make(seed, 24, 20), 60, script)


@pytest.mark.skipif(not ef.numba_enabled(), reason="needs numba")
@pytest.mark.parametrize("seed", range(200, 206))
def test_digests_are_the_same_with_and_without_numba(seed):
    def digests():
        sim, script = make(seed, 24, 20), random_script(seed, 24, 20, 50)
        return [(give(script.get(tick, ()), sim), sim.step(), sim.digest()) for tick in range(50)]

    compiled = digests()
    with ef.use_numba(False):
        assert digests() == compiled


def even_ground(seed):
    """Few changes to a map of one fuel, so that most cells skip the crossings that their sources have beaten."""
    script = random_script(seed, 30, 26, 45)
    grass = ("set_fuel", ("grass", list(np.ndindex(30, 26))))
    return {0: [grass, *script[0][-7:]]} | {t: script[t] for t in script if t % 5 == 4}


@pytest.mark.parametrize("seed", range(300, 306))
def test_the_kernel_agrees_with_the_model_in_the_heart_of_a_large_fire(seed):
    assert check_against_model(seed, 30, 26, 45, even_ground(seed)) > 100
