"""All who pick a way know the same danger: each goes round a hazard that lies across the straight line."""

import numpy as np
import pytest
import tcod.path
from camps import TURN, of, person
from mixed_scenes import GRIDS, Scene, seeds

import emberfield as ef

START, MIDDLE, GOAL = (3, 7), (10, 7), (17, 7)
BAND = ef.Window(10, 4, 1, 7)
FOR_EVER = 10_000


def lit_keg(sim):
    sim.spawn(ef.Position(*MIDDLE), ef.Explosive("20x3//2", fuse_ticks=FOR_EVER))
    sim.ignite(*MIDDLE)


def burning_crate(sim):
    sim.spawn(ef.Position(*MIDDLE), ef.Flammable("hardwood"), ef.Fuel(FOR_EVER))
    sim.flame(MIDDLE)


def poison(sim):
    sim.set_roof(True, BAND)
    sim.release("poison", BAND, 5000)


HAZARDS = {
    "flame": lambda sim: sim.flame(BAND, FOR_EVER),
    "crate": burning_crate,
    "campfire": lambda sim: sim.campfire(*MIDDLE, "large"),
    "lava": lambda sim: sim.set_fuel("lava", BAND),
    "chasm": lambda sim: sim.set_fuel("chasm", BAND),
    "keg": lit_keg,
    "bolt": lambda sim: sim.strike(*MIDDLE),
    "poison": poison,
    "a game's own": lambda sim: sim.mark_danger(BAND, 3),
    "a game's own, deadly": lambda sim: sim.mark_danger(BAND, 4),
}
RULES = {
    "lightning": {"warning_ticks": 1000},
    "gases": {"poison": {"spread_cells": 0, "settling_ticks": 0}},
    "campfire": {"sparks": {"catch_one_in": 1, "sentry_feet": 200}},
}
"""The hazards stay as they are for long enough."""


def by_path_cost(sim, hazard):
    hazard(sim)
    cost = sim.layers().path_cost(np.full((sim.width, sim.height), 100, np.int16))
    return tcod.path.AStar(cost, diagonal=0).get_path(*START, *GOAL)


def walked(sim, entity, ticks):
    return [point for move in of(sim.advance(ticks), ef.Moved) if move.entity == entity for point in move.path]


def by_crew(sim, hazard):
    hazard(sim)
    crew = sim.crew(*START, 4, hold=True)
    sim.send_crew(crew, GOAL)
    return walked(sim, crew, 40)


def by_sentry(sim, hazard):
    """A campfire in a gale throws a spark on the one tuft of grass."""
    sim.set_fuel("grass", GOAL)
    sim.set_wind(26, 270)
    fire = sim.campfire(GOAL[0] + 6, GOAL[1], "small")
    sim.advance(TURN + 1)
    sim.remove(fire)
    sim.set_wind(0)
    hazard(sim)
    return walked(sim, person(sim, *START, ef.Sentry()), 40)


def drive(sim):
    """The near side, and all that lies round the hazard, is no place to stay."""
    sim.mark_danger(ef.Window(0, 0, 14, sim.height), 2, kind="rockfall")


def by_flight(mind):
    def pick(sim, hazard):
        hazard(sim)
        drive(sim)
        return walked(sim, person(sim, *START, ef.Flight(mind, 1)), 25)

    return pick


def by_escape_route(sim, hazard):
    hazard(sim)
    drive(sim)
    return sim.escape_route(*START, ticks=40).path


PICKERS = {
    "path_cost": by_path_cost,
    "crew": by_crew,
    "sentry": by_sentry,
    "animal": by_flight("animal"),
    "clever": by_flight("clever"),
    "escape_route": by_escape_route,
}


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("picker", PICKERS)
@pytest.mark.parametrize("hazard", HAZARDS)
def test_everyone_goes_round_what_the_layer_of_danger_shows(hazard, picker, grid):
    sim, alone = (ef.Simulation(25, 15, grid=grid, rules=RULES) for _ in range(2))
    HAZARDS[hazard](alone)
    alone.step()
    danger = alone.layers().danger
    assert danger[MIDDLE] >= 3
    path = PICKERS[picker](sim, HAZARDS[hazard])
    assert max(x for x, _ in path) >= 14
    # A route is timed, and may cross where nothing will strike until it has gone by.
    worst = 4 if picker == "escape_route" and hazard in ("keg", "bolt") else 3
    assert [point for point in path if danger[point] >= worst] == []


@pytest.mark.parametrize("seed", seeds(30))
def test_every_flame_is_a_danger_and_a_step_costs_more_the_greater_that_is(seed):
    sim = Scene(seed).sim
    layers = sim.layers()
    danger, cost = layers.danger, layers.path_cost()
    for x, y in np.argwhere(layers.flame):
        is_over = layers.flame[x, y] == 3 and not sim.cell(x, y).flames  # a flash is seen for a tick after it
        assert danger[x, y] >= 3 or is_over or layers.solid[x, y]
    costs = [int(each) for level in range(5) for each in np.unique(cost[(danger == level) & (cost > 0)])]
    assert costs == sorted(set(costs))


@pytest.mark.parametrize("seed", seeds(40))
def test_nobody_flees_from_safe_ground_into_flames_or_a_chasm(seed):
    scene = Scene(seed)
    sim = scene.sim
    runners = [scene.creature(ef.Flight(mind), ef.Steered()) for mind in ("animal", "clever") * 3]
    for _ in range(12):
        for move in of(sim.step(), ef.MoveSuggested):
            if move.entity in runners and move.why == "flight":
                place, danger = sim.get(move.entity, ef.Position), sim.layers().danger
                path = [point for point in move.path if not sim.cell(*point).solid]
                assert danger[place.x, place.y] >= 3 or all(danger[point] < 4 for point in path), move
                if path:
                    sim.move(move.entity, *path[-1], path)
