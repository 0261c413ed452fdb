"""Flammable objects: crates, doors and the like."""

import pytest
from sync import assert_in_sync

import emberfield as ef


def ticks_of(events, kind):
    return {event.entity: event.tick for event in events if isinstance(event, kind)}


def crates(*points, fuel="lumber"):
    sim = ef.Simulation(8, 3)
    return sim, [sim.spawn(ef.Position(*point), ef.Flammable(fuel)) for point in points]


def test_an_object_takes_its_torch_time_burns_for_its_burning_time_and_lights_the_next():
    sim, (first, second) = crates((0, 0), (1, 0))
    arsonist = sim.spawn()
    sim.ignite(0, 0, by=arsonist)
    events = sim.advance(100)
    assert sim.get(second, ef.Fire).by == arsonist
    events += sim.run_until_idle()
    assert ticks_of(events, ef.ObjectIgnited) == {first: 50, second: 50 + 45}
    assert ticks_of(events, ef.ObjectBurntOut) == {first: 50 + 240, second: 95 + 240}
    assert sim.components(first) == [ef.Position(0, 0)]


def test_a_burning_object_is_a_source_for_the_ground_beside_and_under_it():
    sim, (crate,) = crates((0, 0))
    sim.ignite(0, 0)
    sim.advance(60)
    sim.set_fuel("grass", [(0, 0), (1, 0)])
    sim.advance(2)
    assert sim.cell(1, 0).burning
    sim.run_until_idle()
    assert sim.burnt[:2, 0].all()
    assert not sim.has(crate, ef.Fire)


@pytest.mark.parametrize(("ground", "catches"), [("grass", False), ("heavy_brush", True)])
def test_an_object_catches_only_if_its_source_lasts_the_crossing(ground, catches):
    sim, (crate,) = crates((1, 0))
    sim.set_fuel(ground, (0, 0))
    sim.ignite(0, 0)
    assert ticks_of(sim.run_until_idle(), ef.ObjectIgnited) == ({crate: 10 + 45} if catches else {})


def test_fuel_says_how_long_an_object_burns_and_dousing_leaves_the_rest():
    sim, (crate,) = crates((0, 0), fuel="grass")
    sim.set(crate, ef.Fuel(100))
    sim.ignite(0, 0)
    sim.advance(33)
    sim.douse((0, 0))
    assert sim.components(crate)[:3] == [ef.Flammable("grass", "wet"), ef.Fuel(70), ef.Position(0, 0)]
    assert sim.has(crate, ef.Soaked) and not sim.has(crate, ef.Fire)
    assert not sim.burning.any()


def test_a_burning_object_takes_its_fire_with_it_when_it_is_moved_or_removed():
    sim, (crate,) = crates((0, 0), fuel="grass")
    sim.ignite(0, 0)
    sim.advance(3)
    sim.move(crate, 5, 1)
    assert [blaze.cells.tolist() for blaze in sim.blazes()] == [[[5, 1]]]
    sim.advance(5)
    sim.set_fuel("grass", (0, 1))
    sim.move(crate, 1, 1)
    sim.advance(2)
    assert sim.burning[0, 1]
    sim.set_fuel("bare", (0, 1))
    sim.remove(crate)
    assert not sim.burning.any()


def test_a_door_that_burns_away_leaves_an_opening():
    sim, (door,) = crates((2, 1))
    sim.set(door, ef.Door())
    assert sim.cell(2, 1).solid
    sim.ignite(2, 1)
    sim.run_until_idle()
    assert not sim.cell(2, 1).solid


def test_objects_stay_in_sync():
    def make():
        sim, _ = crates((1, 1), (2, 1), (2, 1), (3, 2), (6, 0), fuel="light_brush")
        sim.set_fuel("grass", ef.Window(0, 0, 3, 3))
        sim.spill("oil", (3, 2))
        sim.ignite(0, 0)
        return sim

    script = {
        8: lambda sim: sim.set_wind(12, 100),
        14: lambda sim: sim.move(3, 5, 1),
        16: lambda sim: sim.set_fuel("heavy_brush", (2, 1)),
        18: lambda sim: sim.remove(4),
        22: lambda sim: sim.douse((3, 2)),
    }
    assert len(ticks_of(assert_in_sync(make, 70, script), ef.ObjectIgnited)) == 5


def test_a_thing_with_wings_that_lies_in_water_is_soaked_once():
    sim = ef.Simulation(3, 3)
    sim.set_fuel("water")
    kite = sim.spawn(ef.Position(1, 1), ef.Flammable(), ef.Flying())
    soaked = sim.get(kite, ef.Soaked)
    for _ in range(3):
        sim.set_temperature(60)
        sim.step()
    assert sim.get(kite, ef.Soaked) == soaked
