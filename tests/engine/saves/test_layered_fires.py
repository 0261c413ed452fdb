"""Fires on top of the ground leave it in a state that can be saved."""

from sync import assert_in_sync

import emberfield as ef


def test_an_object_that_burns_out_on_bare_ground_leaves_nothing_to_catch():
    def make():
        sim = ef.Simulation(3, 3)
        sim.spawn(ef.Position(1, 1), ef.Flammable("grass"), ef.Fuel(3))
        sim.ignite(1, 1)
        return sim

    assert any(isinstance(event, ef.ObjectBurntOut) for event in assert_in_sync(make, 20))


def test_a_burning_object_that_is_moved_lights_the_grass_beside_its_new_place():
    def make():
        sim = ef.Simulation(9, 3)
        sim.set_fuel("grass", (8, 1))
        sim.spawn(ef.Position(1, 1), ef.Flammable("grass"), ef.Fuel(100))
        sim.ignite(1, 1)
        return sim

    events = assert_in_sync(make, 70, {40: lambda sim: sim.set(3, ef.Position(7, 1))})
    assert [8, 1] in [cell for event in events if isinstance(event, ef.GroundChanged) for cell in event.caught.tolist()]
