"""What holds of every hazard, and of any mix of them."""

from itertools import pairwise

import pytest
from camps import of
from mixed_scenes import FEEBLE, GRIDS, Scene, seeds
from sync import assert_in_sync

import emberfield as ef

HERE = (6, 6)


def kegs(sim, count):
    for _ in range(count):
        sim.spawn(ef.Position(5, 6), ef.Explosive("15x2//3"))
    sim.ignite(5, 6)


def campfire(sim, size):
    sim.campfire(*HERE, size)


def lava(sim, x):
    sim.set_fuel("lava", (x, 6))


def blaze(sim, side):
    sim.flame(ef.Window(7, 0, side, 6 + side), 40)


def gas(name):
    def release(sim, amount):
        sim.set_roof()
        sim.release(name, ef.Window(5, 5, 3, 3), amount)
        sim.ignite(5, 5)

    return release


def current(sim, x):
    sim.set_fuel("water")
    sim.shock((x, 6), "3d6")


MORE = {
    "strength": (lambda sim, n: sim.explode(5, 6, f"{n}x2//5"), (5, 10, 15, 20, 40)),
    "efficiency": (lambda sim, n: sim.explode(5, 6, f"20x{n}//5"), (1, 2, 3, 4)),
    "efficiency in the outer band": (
        lambda sim, n: sim.explode(2, 6, f"30x{n}//{sim.rules.scale.cell_feet}"),
        (1, 2, 3),
    ),
    "range": (lambda sim, n: sim.explode(3, 6, f"20x2//{n}"), (1, 2, 4, 8, 16)),
    "range of a burst": (lambda sim, n: sim.explode(3, 6, f"20x2//{n}", kind="burst"), (1, 2, 4, 8, 16)),
    "charges": (lambda sim, n: sim.explode(3, 6, "10x2//3", charges=n), (1, 2, 10, 100)),
    "kegs": (kegs, (0, 1, 2, 5)),
    "ticks of flame": (lambda sim, n: sim.flame(HERE, n), (1, 2, 3, 4, 5, 10, 31, 40)),
    "ticks alight": (lambda sim, n: [sim.set_alight(each, n) for each in sim.entities(ef.Health)], (1, 2, 5, 40)),
    "size of a campfire": (campfire, ("small", "medium", "large")),
    "size of a blaze": (blaze, (1, 2, 4, 6)),
    "nearness of lava": (lava, (9, 8, 7, 6)),
    "nearness of a shock": (current, (0, 2, 4, 6)),
    "poison": (gas("poison"), (5, 50, 500, 5000)),
    "steam": (gas("steam"), (5, 100, 500, 5000)),
    "swamp gas": (gas("swamp_gas"), (4, 60, 199, 400, 5000)),
    "bolts": (lambda sim, n: [sim.strike(*HERE) for _ in range(n)], (0, 1, 2)),
}


def harm(preset, seed, hazard, amount, *more):
    """To eight creatures that stay where they are."""
    sim = ef.Simulation(13, 13, rules=preset, seed=seed, grid=GRIDS[seed % 3])
    for _ in range(8):
        sim.spawn(ef.Position(*HERE), ef.Health(10_000, 10_000), FEEBLE, ef.Steered(), *more)
    hazard(sim, amount)
    return sum(each.amount for each in of(sim.advance(45), ef.Damaged))


@pytest.mark.parametrize("seed", seeds(1))
@pytest.mark.parametrize("preset", ["tabletop", "tactical", "roguelike"])
@pytest.mark.parametrize("name", MORE)
def test_more_of_a_hazard_never_harms_less(name, preset, seed):
    hazard, amounts = MORE[name]
    totals = [harm(preset, seed, hazard, amount) for amount in amounts]
    assert all(less <= more for less, more in pairwise(totals)) and totals[0] < totals[-1], totals


@pytest.mark.parametrize("preset", ["tabletop", "tactical", "roguelike"])
@pytest.mark.parametrize("name", ["ticks of flame", "size of a campfire", "nearness of lava", "size of a blaze"])
def test_more_resistance_is_never_worse(name, preset):
    hazard, amounts = MORE[name]
    totals = [harm(preset, 0, hazard, amounts[-1], ef.Resistance(percent)) for percent in (100, 50, 0, -50)]
    assert totals[0] == 0 and all(less < more for less, more in pairwise(totals)), totals


CLOAK = ef.Gear((ef.Item("cloak", "cloth", bonus=-20),))


@pytest.mark.parametrize("seed", seeds(60))
def test_the_engines_mover_is_harmed_as_a_games_is_on_the_same_path(seed):
    """The game takes each move as it hears of it: after the tick in which the engine made it."""
    scene = Scene(seed, without=["burning_creature"])
    scene.add_oil()
    scene.add_flame()
    engine, twin = scene.sim, ef.Simulation.from_bytes(scene.sim.to_bytes())
    body = (ef.Position(*scene.free_cell()), ef.Health(10_000, 10_000), FEEBLE, *scene.pick(((), (CLOAK,))))
    runner = engine.spawn(*body, ef.Flight(scene.pick(("animal", "clever")), scene.pick((1, 2, None))))
    twin.spawn(*body, ef.Steered())
    own, games = [], []
    for tick in range(31):
        if tick == 30:  # so that the game hears what came of its last move
            engine.set(runner, ef.Steered())
        own += (events := engine.step())
        games += twin.step()
        for opened in of(events, ef.DoorOpened):
            twin.set(opened.door, ef.Door(open=True))
        for move in of(events, ef.Moved):
            twin.move(runner, *move.path[-1], list(move.path))

    def wounds(events):
        return [(each.kind, each.amount) for each in of(events, ef.Damaged)]

    assert wounds(own) == wounds(games)


def crowded(seed, **options):
    scene = Scene(seed, **options)
    for more in ([ef.Flight(), CLOAK], [ef.Flight("clever")], [ef.Flying(), ef.Flight()], [CLOAK, ef.Lamp()]):
        scene.spawn(ef.Health(30, 30), *more)
    scene.spawn(CLOAK)
    scene.spawn(ef.Health(30, 30), ef.Resistance(100), ef.Flight("clever"))
    return scene


@pytest.mark.parametrize("seed", seeds(20))
def test_everything_ends(seed):
    sim = crowded(seed, without=["vent"]).sim
    sim.run_until_idle(60_000)
    assert sim.idle and not sim.cells_alight and not sim.entities(ef.Fire) and not sim.entities(ef.Panic)


@pytest.mark.parametrize("seed", seeds(12))
def test_a_save_or_a_recording_in_the_middle_of_anything_plays_alike(seed):
    scene = crowded(seed)
    start = scene.sim.to_bytes()
    window, how = scene.window(6), scene.pick(("douse", "freeze", "flame", "firebreak"))

    def meddle(sim):
        getattr(sim, how)(window)

    assert_in_sync(lambda: ef.Simulation.from_bytes(start), 14, {scene.sim.tick + 6: meddle})
    with scene.sim.record(keyframe_ticks=5) as recorder:
        scene.add_kegs()
        scene.sim.advance(6)
        meddle(scene.sim)
        scene.sim.advance(12)
    assert ef.replay(recorder.to_bytes()).digest() == scene.sim.digest()
