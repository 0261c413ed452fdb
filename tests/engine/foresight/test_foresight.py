"""Forecasts, previews of a torch, and escape routes."""

import copy

import numpy as np
import pytest
from trials import crowd, of

import emberfield as ef

GRIDS = ["square8", "square4", "hex"]


def patchwork(seed, width, height, grid, **options):
    rng = np.random.default_rng(seed)
    sim = ef.Simulation(width, height, seed=seed, grid=grid, rules=["tabletop", "roguelike"][seed % 2], **options)
    kinds = rng.choice(5, sim.burning.shape, p=[0.7, 0.12, 0.06, 0.06, 0.06])
    for kind, fuel in enumerate(["grass", "light_brush", "heavy_brush", "wall", "bare"]):
        sim.set_fuel(fuel, kinds == kind)
    sim.spill("oil", ef.Window(0, height // 2, width * 3 // 4, 1))
    sim.set_roof(True, ef.Window(0, 0, width // 4, height // 2))
    sim.set_wind(12, int(rng.integers(360)))
    for x, y in rng.integers(0, (width, height), (30, 2)).tolist():
        sim.spawn(ef.Position(x, y), ef.Flammable("light_brush"))
    sim.ignite_area(ef.Window(width // 5, height // 2 - 6, 2, 2))
    sim.advance(5)
    return sim


def what_happens(sim, ticks):
    sim = copy.deepcopy(sim)
    times = np.where(sim.burning, 0, -1)
    for tick in range(1, ticks + 1):
        sim.step()
        times[sim.burning & (times < 0)] = tick
    return times


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize(("seed", "size", "order"), [(0, (40, 30), "xy"), (1, (30, 41), "yx"), (2, (420, 200), "xy")])
def test_a_forecast_is_exact_again_and_again_and_leaves_no_trace(grid, seed, size, order):
    sim = patchwork(seed, *size, grid, order=order)
    for ticks in (60, 7, 45):
        digest, expected = sim.digest(), what_happens(sim, ticks)
        assert (expected > 0).sum() > 5 or sim.tick > 5
        assert (sim.forecast(ticks) == expected).all()
        assert sim.digest() == digest
        sim.set_wind(20, sim.tick * 31)
        sim.douse(ef.Window(10, 10, 3, 3))
        sim.advance(6)


def test_a_forecast_forgets_a_fire_that_was_put_out_after_the_last_one():
    sim = ef.Simulation(600, 60)
    sim.set_fuel("grass")
    sim.ignite_area([(20, 30), (580, 30)])
    sim.advance(8)
    sim.forecast(1)
    sim.douse(ef.Window(0, 0, 60, 60))
    assert (sim.forecast(20) == what_happens(sim, 20)).all()


@pytest.mark.parametrize("size", [(40, 30), (420, 200)])
@pytest.mark.parametrize("weather", ["rain", "drying"])
def test_a_forecast_knows_of_rain_that_soaks_and_of_ground_that_dries(size, weather):
    rules = {"scale": {"round_ticks": 2}, "weather": {"drying_ticks": 6, "rains": {"heavy": {"soaking_ticks": 9}}}}
    sim = ef.Simulation(*size, rules=rules)
    sim.set_fuel("light_brush")
    sim.ignite(5, 15)
    sim.advance(8)
    unchanged = sim.forecast(60)
    if weather == "rain":
        sim.set_rain("heavy")
    else:
        sim.douse(ef.Window(9, 0, 2, size[1]))
    for _ in range(3):
        expected = what_happens(sim, 60)
        assert (expected != unchanged).any() and (expected[20:] > 0).any() == (weather == "drying")
        assert (sim.forecast(60) == expected).all()
        sim.advance(4)


@pytest.mark.parametrize("seed", range(4))
def test_a_forecast_among_many_objects_owes_nothing_to_the_last(seed):
    sim = ef.Simulation(200, 150, seed=seed)
    sim.set_fuel("grass")
    for x, y in np.random.default_rng(seed).integers(0, (200, 150), (600, 2)).tolist():
        sim.spawn(ef.Position(x, y), ef.Flammable("light_brush"))
    sim.ignite(100, 75)
    for ticks in (50 + 5 * seed, 12, 40):
        assert (sim.forecast(ticks) == what_happens(sim, ticks)).all()
        sim.advance(2)


def test_a_forecast_of_a_window_is_that_part_of_the_whole():
    sim = patchwork(0, 40, 30, "hex")
    assert (sim.forecast(30, (5, 7, 20, 11)) == sim.forecast(30)[5:25, 7:18]).all()


def test_a_forecast_does_not_depend_on_the_dice():
    def camp(seed):
        sim = ef.Simulation(30, 30, seed=seed)
        sim.set_fuel("grass", ef.Window(0, 0, 30, 14))
        sim.campfire(15, 15, "large")
        sim.set_gusts(10, 90)
        crowd(sim, 5, ef.Gear((ef.Item("cloak", "cloth"),)), at=(3, 3))
        sim.ignite(2, 2)
        return sim.forecast(2000)

    assert (camp(1) == camp(2)).all()


@pytest.mark.parametrize("size", [(40, 30), (420, 200)])
def test_a_preview_of_a_torch_is_the_forecast_after_throwing_it(size):
    sim = patchwork(0, *size, "square8")
    x, y = size[0] - 3, 2
    sim.set_fuel("grass", (x, y))
    before, preview = sim.forecast(12), sim.preview_torch(x, y, 12)
    assert (sim.forecast(12) == before).all()
    sim.ignite(x, y)
    assert preview[x, y] == 3
    assert (preview == what_happens(sim, 12)).all()


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("speed", [1, 3])
def test_a_walker_who_follows_an_escape_route_is_out_of_the_flames_for_as_long_as_it_says(grid, speed):
    start, outcomes = patchwork(4, 40, 30, grid), set()
    points = [point for point in np.argwhere(~start.layers().solid & ~start.burning).tolist() if point[0] < 24][::23]
    for x, y in points:
        sim, route = copy.deepcopy(start), start.escape_route(x, y, speed, ticks=25)
        (walker,) = crowd(sim, 1, at=(x, y))
        for tick in range(route.safe_ticks):
            move = route.moves[tick] if tick < len(route.moves) else ()
            assert len(move) <= speed
            if move:
                sim.move(walker, *move[-1], path=list(move))
            assert not of(sim.step(), ef.Damaged, kind="contact")
        assert route.trapped == (route.safe_ticks < 25)
        outcomes.add(bool(route.path))
    assert True in outcomes


def corridor():
    sim = ef.Simulation(30, 1)
    sim.set_fuel("grass")
    sim.ignite(0, 0)
    return sim


def test_a_dead_end_is_an_honest_trap():
    sim = corridor()
    route = sim.escape_route(5, 0, ticks=100)
    assert (route.trapped, route.sheltered, route.path[-1]) == (True, False, (29, 0))
    assert route.safe_ticks == sim.forecast(100)[29, 0] - 1


def test_a_route_leads_to_shelter_and_through_a_shut_door_only_if_asked():
    sim = corridor()
    sim.set_fuel("bare", ef.Window(25, 0, 5, 1))
    sim.spawn(ef.Position(25, 0), ef.Door())
    assert sim.escape_route(20, 0, ticks=100).trapped
    route = sim.escape_route(20, 0, ticks=100, through_doors=True)
    assert (route.trapped, route.sheltered, route.path) == (False, True, [(x, 0) for x in range(21, 27)])


def test_whoever_is_in_no_danger_stays_put():
    assert corridor().escape_route(29, 0, ticks=10) == ef.EscapeRoute((), False, 10, False)


@pytest.mark.parametrize(
    "ask",
    [
        lambda sim: sim.forecast(-1),
        lambda sim: sim.forecast(5, (25, 0, 10, 1)),
        lambda sim: sim.forecast(5, (1, 2)),
        lambda sim: sim.preview_torch(-1, 0, 5),
        lambda sim: sim.escape_route(0, 0, speed=0),
    ],
)
def test_bad_questions_are_refused(ask):
    with pytest.raises(ef.EmberfieldError):
        ask(corridor())


@pytest.mark.parametrize("waited", [0, 100])
@pytest.mark.parametrize("tended", [False, True])
def test_a_forecast_sees_an_untended_campfire_escape(waited, tended):
    sim = ef.Simulation(200, 5, rules={"campfire": {"sparks": {"every_turns": "9"}}})
    sim.set_fuel("grass")
    sim.campfire(150, 2)
    crowd(sim, tended, at=(152, 2))
    sim.advance(waited)
    expected = what_happens(sim, 400)
    assert (expected > 0).any() != tended
    assert np.array_equal(sim.forecast(400), expected)
    assert bool(sim.strip_holds(ef.Window(160, 0, 1, 5))) == tended
    assert sim.strip_holds(ef.Window(160, 0, 1, 5), cleared=True)


def test_a_forecast_knows_that_embers_do_not_escape():
    sim = ef.Simulation(9, 5, rules={"campfire": {"sparks": {"every_turns": "9"}}})
    sim.set_fuel("grass")
    sim.campfire(4, 2, "small")
    (camper,) = crowd(sim, 1, at=(5, 2))
    sim.advance(700)
    sim.set(camper, ef.Activity("asleep"))
    assert sim.forecast(400).max() == what_happens(sim, 400).max() == -1


@pytest.mark.parametrize("watched", [False, True])
def test_a_forecast_sees_a_tiny_flame_grow_unless_a_sentry_is_going_to_it(watched):
    sim = ef.Simulation(30, 9, rules={"campfire": {"sparks": {"catch_one_in": 1, "every_turns": "3"}}})
    sim.set_fuel("grass", ef.Window(7, 0, 23, 9))
    sim.set_wind(9, 90)
    sim.campfire(4, 4)
    crowd(sim, 1, *[ef.Sentry()] * watched, at=(0, 4))
    sim.advance(901)
    assert sim.entities(ef.TinyFlame)
    expected = what_happens(sim, 330)
    assert (expected > 0).any() != watched
    assert np.array_equal(sim.forecast(330), expected)


@pytest.mark.parametrize("ticks", [0, 5])
def test_a_preview_shows_what_a_torch_lights_at_once_as_alight(ticks):
    sim = ef.Simulation(9, 9)
    sim.spill("oil", ef.Window(0, 4, 9, 1))
    preview = sim.preview_torch(0, 4, ticks)
    sim.ignite(0, 4)
    assert preview[0, 4] == 0
    assert np.array_equal(preview, sim.forecast(ticks))
