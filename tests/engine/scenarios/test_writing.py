"""Recordings written out as scenarios."""

import tomllib

import numpy as np
import pytest

import emberfield as ef


def rewritten(recording, opening=None):
    text = ef.write_scenario(recording, "Mine", opening)
    return tomllib.loads(text), ef.load_scenario(tomllib.loads(text))


@pytest.mark.parametrize("name", ef.scenarios())
def test_a_built_in_scenario_written_out_again_plays_the_same(name):
    scenario = ef.load_scenario(name)
    sim = scenario.start()
    with sim.record() as recording:
        events = sim.advance(26)
    _, again = rewritten(recording, scenario.opening())
    assert again.start().advance(again.ticks) == events


@pytest.mark.parametrize("setup", [{}, {"grid": "hex", "order": "yx", "rules": {"fuels": {"moss": {"glyph": "'"}}}}])
def test_what_is_built_is_drawn_and_what_is_done_is_a_list_of_commands(setup):
    sim = ef.Simulation(12, 6, seed=3, **setup)
    with sim.record() as recording:
        sim.set_fuel("grass")
        sim.set_fuel(sim.fuel_names[-1] if setup else "wall", ef.Window(9, 0, 1, 6))
        sim.set_roof(True, ef.Window(10, 0, 2, 2))
        sim.set_height(7, (2, 2))
        twins = [sim.spawn(ef.Position(x, 1), ef.Name('Zoë "Z"\x7f'), ef.Health(9, 9)) for x in (2, 3, 4, 5)]
        sim.ignite(0, 0, by=twins[0])
        sim.set_fuel("forest", (0, 0))  # under the torch, so it has to come after it
        for mph in (3, 4):
            sim.set_wind(mph, 90)
        events = sim.advance(3)
        sim.douse(ef.Window(5, 3, 2, 1))
        sim.douse(ef.Window(5, 4, 2, 1))
        sim.remove(twins[1])
        sim.explode(4, 2, "10x1//2")
        events += sim.advance(20)
    file, scenario = rewritten(recording)
    commands = file["commands"]
    assert [each["do"] for each in commands] == (
        ["spawn"] * 3 + ["ignite", "set_fuel", "set_wind", "douse", "remove", "explode"]
    )
    assert commands[2]["at"] == [[4, 1], [5, 1]]
    assert commands[6] == {"tick": 3, "do": "douse", "where": {"x": 5, "y": 3, "width": 2, "height": 2}}
    again = scenario.start()
    assert again.advance(scenario.ticks) == events
    assert again.digest() == sim.digest()


def test_a_run_that_began_midway_is_written_as_it_then_stood():
    sim = ef.load_scenario("village").start()
    sim.advance(15)
    sim.campfire(44, 5)
    standing = sim.layers().flame > 0, sim.each(ef.Health)
    with sim.record() as recording:
        sim.advance(2)
        sim.remove(sim.entities(ef.Door)[0])
    _, scenario = rewritten(recording)
    again = scenario.start()
    assert np.array_equal(again.layers().flame > 0, standing[0])
    assert list(again.each(ef.Health).values()) == [health for health in standing[1].values() if health.hp]
    assert (again.wind, len(again.entities(ef.Campfire))) == (sim.wind, 1)
    again.advance(scenario.ticks)
    assert len(again.entities(ef.Door)) == len(sim.entities(ef.Door))
