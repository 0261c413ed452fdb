"""What a roof and a burnt tree do to a bolt."""

import pytest
from stage import Stage

import emberfield as ef


@pytest.mark.parametrize("roofed", [True, False])
def test_a_storm_lights_no_floor_under_a_roof(roofed):
    sim = ef.Simulation(40, 40, seed=1)
    sim.set_fuel("grass")
    sim.set_roof(roofed)
    sim.set_storm(100, ticks=100)
    assert any(isinstance(event, ef.LightningStruck) for event in sim.run_until_idle())
    assert sim.burnt.any() != roofed


def test_a_bolt_that_the_game_calls_indoors_lights_the_floor_and_runs_through_water():
    stage = Stage('"#~~~M', "tabletop", floor="water", roofed=True)
    stage.sim.strike(0, 0)
    stage.sim.strike(2, 0)
    stage.play(3)
    assert stage.sim.burning[0, 0] and stage.seen(ef.Damaged, entity=stage.monk, kind="current")


@pytest.mark.parametrize(("cover", "exposure"), [("lone_tree", 30), ("grove", 5)])
@pytest.mark.parametrize("as_object", [False, True])
def test_a_tree_that_has_burnt_is_no_cover(cover, exposure, as_object):
    stage = Stage("S", floor="bare" if as_object else "forest")
    if as_object:
        stage.sim.spawn(ef.Position(0, 0), ef.Flammable("forest"))
    stage.sim.set_cover(cover)
    assert stage.sim.exposure(stage.salamander) == exposure
    stage.sim.ignite(0, 0)
    stage.sim.run_until_idle()
    assert stage.sim.exposure(stage.salamander) == stage.sim.exposure_map()[0, 0] == 50


@pytest.mark.parametrize(("cover", "exposure"), [("ditch", 1), ("lone_tree", 1), ("overhang", 5), ("underground", 0)])
def test_a_roof_shelters_a_ditch_or_a_tree_under_it(cover, exposure):
    stage = Stage("... .M. ...", roofed=True)
    stage.sim.set_cover(cover)
    assert stage.sim.exposure(stage.monk) == stage.sim.exposure_map()[1, 1] == exposure


def test_oil_does_not_bring_back_a_burnt_grove():
    stage = Stage("S", floor="forest")
    stage.sim.unset(stage.salamander, ef.Flight)
    stage.sim.set_cover("grove")
    stage.sim.flame(None)
    stage.sim.run_until_idle()
    stage.sim.spill("oil")
    assert stage.sim.exposure(stage.salamander) == stage.sim.exposure_map()[0, 0] == 50


def test_metal_that_falls_down_a_chasm_stops_drawing_the_storm():
    sim = ef.Simulation(100, 100, seed=1)
    sim.spawn(ef.Position(4, 4), ef.Metal(500))
    sim.set_storm(100)

    def strikes_on_it():
        return sum(isinstance(event, ef.LightningStruck) and (event.x, event.y) == (4, 4) for event in sim.advance(300))

    assert strikes_on_it() > 20
    sim.set_fuel("chasm", (4, 4))
    assert strikes_on_it() == 0


@pytest.mark.parametrize("cover", ["open", "lone_tree"])
def test_a_roof_draws_bolts_like_a_building_from_when_it_is_built_until_it_is_gone(cover):
    sim = ef.Simulation(20, 20, rules={"lightning": {"land": {"lone_tree": 1}}})
    north = ef.Window(0, 0, 20, 10)
    sim.set_cover(cover, north)
    sim.set_storm(100)

    def share():
        twin = ef.Simulation.from_bytes(sim.to_bytes())
        bolts = [event for event in sim.advance(20_000) if isinstance(event, ef.LightningStruck)]
        twin.advance(20_000)
        assert twin.digest() == sim.digest()
        return sum(bolt.y < 10 for bolt in bolts) / len(bolts)

    assert share() == pytest.approx(0.5, abs=0.1)
    sim.set_roof(True, north)
    assert share() == pytest.approx(0.75, abs=0.1)
    sim.set_roof(False, north)
    assert share() == pytest.approx(0.5, abs=0.1)
