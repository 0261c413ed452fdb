"""What is foreseen is what happens, whatever the hazards are."""

import numpy as np
import pytest
from camps import TURN, of
from mixed_scenes import GRIDS, Scene, seeds

import emberfield as ef

TICKS = 20
BODIES = ((), (), (), (ef.Flying(),), (ef.Resistance(100),), (ef.Resistance(100), ef.Breathless()))


def arrivals(sim, ticks):
    """The forecast, got by waiting."""
    start, found = sim.tick, np.where(sim.burning, 0, -1)
    for news in of(sim.advance(ticks), ef.GroundChanged):
        for x, y in news.caught:
            if found[x, y] < 0:
                found[x, y] = news.tick - start
    return found


def mishaps(events, entity):
    return [each for each in events if isinstance(each, ef.Damaged | ef.Fell | ef.KnockedOut) and each.entity == entity]


@pytest.mark.parametrize("seed", seeds(60))
def test_the_forecast_is_what_happens(seed):
    sim = Scene(seed, without=["water"]).sim  # the news has cells that caught and were put out before the forecast
    forecast = sim.forecast(2 * TICKS)
    assert np.argwhere(forecast != arrivals(sim, 2 * TICKS)).tolist() == []


@pytest.mark.parametrize("preset", ef.presets())
@pytest.mark.parametrize("size", ["small", "medium", "large"])
@pytest.mark.parametrize("waited", [0, 1, TURN - 1])
def test_the_forecast_has_every_campfires_escape(preset, size, waited):
    sim = ef.Simulation(9, 3, rules={"base": preset, "campfire": {"sparks": {"catch_one_in": 1_000_000}}})
    sim.set_fuel("grass", ef.Window(0, 1, 9, 1))
    sim.campfire(0, 1, size)
    sim.campfire(8, 1, "small")
    sim.advance(waited)
    forecast = sim.forecast(3 * TURN)
    assert forecast[0, 1] > 0 and forecast[8, 1] > 0
    assert np.array_equal(forecast, arrivals(sim, 3 * TURN))


def follow(seed):
    """A walker takes its escape route. Returns the route, the simulation, the walker, and its mishaps."""
    scene = Scene(seed)
    sim, speed = scene.sim, scene.pick((1, 1, 2, 4))
    walker = scene.creature(ef.Steered(), *scene.pick(BODIES))
    sim.advance(scene.pick((0, 0, 4, 12)))
    sim.extinguish(walker)
    place = sim.get(walker, ef.Position)
    route = sim.escape_route(place.x, place.y, speed, TICKS, entity=walker)
    assert route.trapped == (route.safe_ticks < TICKS)
    events = []
    for move in (route.moves + ((),) * TICKS)[: route.safe_ticks]:
        assert len(move) <= speed
        if move:
            sim.move(walker, *move[-1], list(move))
        events += sim.step()
    return route, sim, walker, mishaps(events, walker)


@pytest.mark.parametrize("seed", seeds(90))
def test_whoever_follows_a_safe_route_is_unharmed_and_no_shelter_burns_or_is_blown_up(seed):
    route, sim, walker, harm = follow(seed)
    assert harm == []
    if route.sheltered:
        later = mishaps(sim.advance(60), walker)
        assert [
            each for each in later if getattr(each, "kind", getattr(each, "cause", "")) not in sim.rules.every_gas
        ] == []


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("fuse", [5, 100])
def test_a_cell_by_a_lit_keg_is_no_shelter_however_long_the_fuse(grid, fuse):
    sim = ef.Simulation(5, 1, grid=grid)
    sim.spawn(ef.Position(0, 0), ef.Explosive("20x3//5", fuse_ticks=fuse))
    sim.ignite(0, 0)
    route = sim.escape_route(3, 0, ticks=TICKS)
    assert not route.sheltered and route.trapped == (fuse < TICKS)


PUT_IN = {
    "oil": lambda sim: sim.spill("oil", ef.Window(2, 0, 3, 1)),
    "a crate": lambda sim: sim.spawn(ef.Position(2, 0), ef.Flammable("grass")),
    "a keg": lambda sim: sim.spawn(ef.Position(2, 0), ef.Explosive()),
}


@pytest.mark.parametrize("thing", PUT_IN)
def test_the_forecast_has_what_has_just_been_put_in_a_tended_campfire(thing):
    sim = ef.Simulation(9, 1)
    sim.set_fuel("grass", ef.Window(2, 0, 7, 1))
    sim.campfire(2, 0, "small")
    sim.spawn(ef.Position(0, 0), ef.Health(999, 999))
    sim.advance(3)
    PUT_IN[thing](sim)
    forecast = sim.forecast(TICKS)
    assert forecast[4, 0] > 0 and np.array_equal(forecast, arrivals(sim, TICKS))


def test_the_forecast_has_the_keg_that_a_warned_bolt_will_set_off():
    sim = ef.Simulation(9, 1, rules="roguelike")
    sim.set_fuel("grass", ef.Window(1, 0, 8, 1))
    sim.spawn(ef.Position(0, 0), ef.Explosive())
    sim.strike(0, 0)
    forecast = sim.forecast(TICKS)
    assert forecast[4, 0] > 0 and np.array_equal(forecast, arrivals(sim, TICKS))


def test_a_route_counts_the_time_that_a_creature_has_already_spent_in_the_heat():
    sim = ef.Simulation(9, 2)
    sim.set_fuel("lava", ef.Window(0, 0, 7, 1))
    walker = sim.spawn(ef.Position(0, 1), ef.Health(99, 99))
    assert not sim.escape_route(0, 1, entity=walker).trapped
    sim.advance(12)  # of the 15 that there are to get away, and that takes 8
    route = sim.escape_route(0, 1, entity=walker)
    assert route.trapped and route.safe_ticks == 3


def test_a_floor_that_oil_has_burnt_on_is_no_shelter():
    sim = ef.Simulation(2, 1)
    sim.set_fuel("hardwood", (1, 0))
    sim.spill("alcohol", (1, 0))
    sim.ignite(1, 0)
    assert not sim.escape_route(0, 0, ticks=TICKS).sheltered


def test_a_bridge_is_no_shelter_even_for_the_fireproof():
    sim = ef.Simulation(9, 1)
    sim.set_fuel("bridge", ef.Window(0, 0, 8, 1))
    sim.ignite(0, 0)
    imp = sim.spawn(ef.Position(5, 0), ef.Health(9, 9), ef.Resistance(100))
    route = sim.escape_route(5, 0, entity=imp)
    assert not route.sheltered or route.path[-1] == (8, 0)


def test_a_route_does_not_cross_a_laid_bonfire_that_a_passing_flame_is_about_to_light():
    sim = ef.Simulation(7, 1)
    sim.lay_campfire(5, 0, "large")
    sim.spawn(ef.Position(6, 0), ef.Explosive("1x1//2", "burst", fuse_ticks=1))
    sim.ignite(6, 0)
    sim.mark_danger(ef.Window(0, 0, 5, 1), 2)
    assert (5, 0) not in sim.escape_route(0, 0).path
    assert of(sim.advance(3), ef.CampfireLit)
