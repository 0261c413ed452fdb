"""A room that gas is seeping into may blow up long after a route has ended there."""

import pytest

import emberfield as ef


@pytest.mark.parametrize("lamp", [True, False])
def test_a_room_with_a_vent_and_a_flame_is_no_shelter(lamp):
    sim = ef.Simulation(30, 3)
    sim.set_roof()
    sim.spawn(ef.Position(0, 1), ef.Vent("swamp_gas"))
    sim.spawn(ef.Position(29, 1), ef.Lamp(lit=lamp))
    assert sim.escape_route(20, 1, ticks=3).sheltered != lamp
