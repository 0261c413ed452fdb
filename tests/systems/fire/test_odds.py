import copy

import numpy as np
import pytest
from camps import field

import emberfield as ef

ACROSS = ef.Window(25, 0, 1, 41)
X, Y = np.indices((41, 41))


def burning(fuel="heavy_brush", ticks=20, **options):
    sim = field(fuel, **options)
    sim.ignite(10, 20)
    sim.advance(ticks)
    return sim


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
@pytest.mark.parametrize(
    "strip",
    [ACROSS, abs(X + Y - 50.5) < 1, abs(np.hypot(X - 30, Y - 20) - 6) < 1],
    ids=["straight", "diagonal", "ring"],
)
def test_a_cleared_strip_holds_unless_it_has_a_gap(grid, strip):
    sim = burning(grid=grid)
    before = sim.digest()
    assert not sim.strip_holds(strip) and sim.strip_holds(strip, cleared=True) and sim.digest() == before
    sim.firebreak(strip)
    assert sim.strip_holds(strip)
    sim.set_fuel("heavy_brush", ef.Window(20, 24, 8, 3))
    assert not sim.strip_holds(strip)


def test_the_verdict_says_where_and_when_the_fire_gets_round_an_open_end():
    sim, strip = burning(), ef.Window(25, 0, 1, 30)
    sim.firebreak(strip)
    _, point, ticks = sim.strip_holds(strip)
    sim.advance(ticks - 1)
    assert point == (26, 29) and not sim.burning[26, :30].any()
    sim.step()
    assert sim.burning[point]


@pytest.mark.parametrize("grid", ["square8", "hex"])
def test_a_strip_between_two_walls_holds(grid):
    sim = burning(grid=grid)
    sim.set_fuel("wall", (X == 25) & (abs(Y - 20) > 5))
    assert sim.strip_holds(ef.Window(25, 15, 1, 11), cleared=True)


def test_a_wet_strip_holds_in_a_calm_and_not_in_a_wind():
    sim = burning("grass", 4)
    sim.set_moisture("wet", ACROSS)
    assert sim.strip_holds(ACROSS)
    sim.set_wind(10, towards=90)
    assert not sim.strip_holds(ACROSS) and sim.strip_holds(ACROSS, ticks=2)
    assert not sim.strip_holds(ACROSS, protect=(40, 0))


def test_a_crate_in_the_strip_carries_fire_over_it():
    sim = burning()
    sim.firebreak(ACROSS)
    sim.spawn(ef.Position(25, 20), ef.Flammable())
    sim.spawn(ef.Position(1, 1), ef.Health(3, 3))
    sim.campfire(30, 30)
    assert sim.strip_holds(ACROSS).breached_at[0] == 26


def test_a_fire_that_cannot_grow_needs_the_crew_of_the_rulebook():
    sim = field(rules={"fuels": {"heavy_brush": {"spreading_ticks": 4}}})
    assert sim.people_needed() == 0
    sim.set_fuel("heavy_brush", ef.Window(0, 0, 8, 5))
    sim.set_fuel("heavy_brush", ef.Window(30, 0, 2, 5))
    sim.ignite_area(None)
    sim.advance(10)
    assert (sim.people_needed(), sim.people_needed("buckets"), sim.people_needed(at=(40, 0))) == (20, 9, 10)


@pytest.mark.parametrize(
    "fuel, ticks, mph", [("grass", 8, 0), ("light_brush", 10, 10), ("heavy_brush", 30, 0), ("forest", 130, 0)]
)
def test_the_crew_that_a_growing_fire_needs_beats_it_and_a_third_of_it_does_not(fuel, ticks, mph):
    sim = field(fuel, 81, 81)
    sim.set_wind(mph, 90)
    sim.ignite(40, 40)
    sim.advance(ticks)

    def lost(people):
        trial = copy.deepcopy(sim)
        trial.crew(40, 40, people)
        trial.advance(sim.rules.fuels[fuel].burning())
        return trial.cells_alight

    assert lost(sim.people_needed()) == 0 < lost(sim.people_needed() // 3)


@pytest.mark.parametrize(
    "rules, fuel, tool, cells",
    [
        ("battlesystem", "grass", "shovels", 25),
        ("roguelike", "wood", "buckets", 250),
        ("tabletop", "grass", "buckets", 300),
    ],
)
def test_the_crew_that_is_needed_reaches_the_far_side_of_the_fire(rules, fuel, tool, cells):
    sim = field(fuel, 90, 90, rules=rules)
    sim.ignite(45, 45)
    while sim.cells_alight < cells:
        sim.step()
    x, y = sim.blazes()[0].cells[0].tolist()
    sim.crew(x, y - 2, sim.people_needed(tool), tool)
    sim.advance(sim.rules.fuels[fuel].burning())
    assert not sim.cells_alight
