"""A simulation that is saved between two commands goes on as one that is not."""

import numpy as np
import pytest
from sync import assert_in_sync

import emberfield as ef


def test_thatch_that_falls_after_its_fire_is_put_out_keeps_its_culprit():
    def make():
        sim = ef.Simulation(3, 3)
        sim.set_roof(True, (1, 1), thatched=True)
        sim.spill("oil", (1, 1))
        sim.ignite(1, 1, by=sim.spawn(ef.Name("arsonist")))
        return sim

    events = assert_in_sync(make, 4, {2: lambda sim: sim.douse((1, 1))})
    assert [event.by for event in events if isinstance(event, ef.RoofFell)] == [3]


def test_the_danger_of_a_lit_keg_follows_the_toughness_of_a_door():
    sim = ef.Simulation(9, 1)
    door = sim.spawn(ef.Position(1, 0), ef.Door(), ef.Toughness(10**6))
    sim.spawn(ef.Position(0, 0), ef.Explosive("15x2//9", fuse_ticks=20))
    sim.ignite(0, 0)
    sim.step()
    assert sim.layers().danger[2, 0] == 0
    sim.set(door, ef.Toughness(1))
    assert sim.layers().danger[2, 0] == 3
    assert np.array_equal(sim.layers().danger, ef.Simulation.from_bytes(sim.to_bytes()).layers().danger)


@pytest.mark.parametrize("flame_ticks", [1, 500])
def test_water_saves_a_burning_bridge_under_a_burning_crate_or_a_spell(flame_ticks):
    def make():
        sim = ef.Simulation(3, 1)
        sim.set_fuel("bridge", (1, 0))
        sim.spawn(ef.Position(1, 0), ef.Flammable("wood"))
        sim.flame((1, 0), flame_ticks)
        return sim

    events = assert_in_sync(make, 6, {3: lambda sim: sim.douse((1, 0))})
    kinds = {type(event) for event in events}
    assert ef.Extinguished in kinds
    assert not kinds & {ef.GroundTurned, ef.Fell}
