"""A bridge lasts its own burning time, whatever burns above it."""

import pytest
from sync import assert_in_sync
from trials import of

import emberfield as ef

ABOVE = {
    "a wall of fire": lambda sim: sim.flame((0, 0), 50),
    "oil": lambda sim: (sim.spill("oil"), sim.ignite(0, 0)),
    "a crate": lambda sim: (sim.spawn(ef.Position(0, 0), ef.Flammable(), ef.Fuel(50)), sim.flame((0, 0))),
}


def bridge(alight_already=False):
    sim = ef.Simulation(1, 1, rules="roguelike")
    sim.set_fuel("bridge")
    if alight_already:
        sim.ignite(0, 0)
        sim.advance(2)
    return sim


@pytest.mark.parametrize("alight_already", [False, True])
@pytest.mark.parametrize("above", ABOVE)
def test_a_bridge_falls_once_in_its_own_time(above, alight_already):
    def make():
        sim = bridge(alight_already)
        ABOVE[above](sim)
        return sim

    (fell,) = of(assert_in_sync(make, 60), ef.GroundTurned)
    assert fell.tick == 7  # it catches in the first tick, and burns for six


def test_one_that_is_laid_anew_starts_afresh():
    sim = bridge()
    sim.flame((0, 0), 50)
    sim.advance(3)
    sim.douse()
    sim.set_fuel("bridge")
    assert not of(sim.advance(60), ef.GroundTurned)


@pytest.mark.parametrize("quench", [ef.Simulation.douse, ef.Simulation.freeze])
def test_a_bridge_that_a_wand_has_lit_can_be_saved(quench):
    sim = bridge()
    sim.flame((0, 0))
    sim.advance(2)
    quench(sim, (0, 0))
    sim.advance(20)
    assert (sim.cell(0, 0).fuel, sim.cell(0, 0).burnt) == ("bridge", False)
