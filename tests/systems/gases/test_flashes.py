"""Section 12 of the rules: swamp gas burns."""

import numpy as np
import pytest
from sync import assert_in_sync
from trials import of

import emberfield as ef

MINER = 3
THIN, THICK = 60, 400


def mine(amount=THIN, **options):
    """Two rooms, joined by a doorway at (10, 3), and gas in both. The miner is outside."""
    sim = ef.Simulation(24, 7, **options)
    sim.set_roof()
    sim.set_fuel("wall", [(10, y) for y in range(7) if y != 3])
    sim.set_fuel("wall", ef.Window(19, 0, 3, 7))
    sim.spawn(ef.Position(23, 0), ef.Health(500, 500), ef.Name("the miner"))
    sim.release("swamp_gas", ef.Window(0, 0, 19, 7), amount)
    return sim


def person(sim, x, y, *more):
    return sim.spawn(ef.Position(x, y), ef.Health(500, 500), *more)


def carry(sim, *components):
    sim.set(MINER, ef.Position(3, 3), *components)


LIGHTERS = {
    "torch": lambda sim: sim.ignite(3, 3, by=MINER),
    "spell": lambda sim: sim.flame((3, 3), by=MINER),
    "blast": lambda sim: sim.explode(3, 3, "4x1//2", by=MINER),
    "burst": lambda sim: sim.explode(3, 3, "4x1//2", by=MINER, kind="burst"),
    "bolt": lambda sim: sim.strike(3, 3, by=MINER),
    "lamp": lambda sim: carry(sim, ef.Lamp()),
    "burning creature": lambda sim: (carry(sim), sim.set_alight(MINER, by=MINER)),
    "campfire": lambda sim: sim.campfire(3, 3, "small", by=MINER),
    "lava": lambda sim: sim.set_fuel("lava", (3, 3)),
}


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
@pytest.mark.parametrize("lighter", LIGHTERS)
def test_any_flame_or_bolt_sends_one_flash_through_the_whole_cloud(grid, lighter):
    sim = mine(grid=grid)
    sim.run_until_idle()
    LIGHTERS[lighter](sim)
    (flash,) = of(sim.advance(sim.rules.lightning.warning_ticks + 2), ef.GasIgnited)
    assert (flash.how, len(flash.cells)) == ("flash", 18 * 7 + 1)
    assert flash.by == (None if lighter == "lava" else MINER)
    assert "swamp_gas" not in sim.layers().gases


@pytest.mark.parametrize("source", ["ground", "wall"])
def test_a_fire_that_creeps_up_on_gas_at_rest_lights_it(source):
    sim = ef.Simulation(200, 3, rules="roguelike")
    sim.set_roof()
    sim.set_fuel("grass", ef.Window(0, 0, 190, 3))
    if source == "wall":
        sim.set_fuel("wood_wall", ef.Window(180, 0, 1, 3))
    sim.release("swamp_gas", ef.Window(181, 0, 19, 3), THIN)
    sim.run_until_idle()
    edge = np.argwhere(sim.layers().gas("swamp_gas") >= 8)[:, 0].min() - (source == "wall")
    sim.ignite(0, 1, by=(culprit := sim.spawn(ef.Name("arsonist"))))
    arrives = sim.tick + min(each for each in sim.forecast(1000)[edge] if each > 0)
    (flash,) = of(sim.advance(1000), ef.GasIgnited)
    assert (flash.tick, flash.by) == (arrives, culprit)


def test_gas_that_drifts_to_a_lamp_is_lit_and_an_unlit_lamp_is_safe():
    for lit in (True, False):
        sim = ef.Simulation(20, 3)
        sim.set_roof()
        sim.spawn(ef.Position(8, 1), ef.Lamp(lit=lit))
        sim.release("swamp_gas", (0, 1), 4000)
        assert len(of(sim.run_until_idle(), ef.GasIgnited)) == lit


def test_gas_too_thin_to_burn_does_not():
    sim = mine(7)
    sim.ignite(3, 3)
    assert not of(sim.advance(5), ef.GasIgnited)


def test_a_shut_door_stops_the_flash():
    sim = mine()
    sim.spawn(ef.Position(10, 3), ef.Door())
    sim.ignite(3, 3)
    sim.step()
    left = sim.layers().gas("swamp_gas")
    assert not left[:10].any() and left[11:19].all()


def test_a_flash_shows_for_a_tick_and_lights_what_it_passes():
    sim = mine()
    sim.set_fuel("grass", (17, 6))
    keg = sim.spawn(ef.Position(15, 1), ef.Explosive(fuse_ticks=50))
    sim.ignite(3, 3, by=MINER)
    events = sim.step()
    assert sim.layers().flame[11:19].min() >= 2
    assert of(events, ef.FuseLit, entity=keg, by=MINER)
    sim.advance(3)
    assert np.argwhere(sim.layers().flame > 1).tolist() == [[17, 6]]
    assert sim.blazes()[0].by == MINER


@pytest.mark.parametrize("rules", ["tabletop", "tactical", "roguelike"])
@pytest.mark.parametrize("amount", [THIN, THICK])
def test_a_cloud_is_one_event_and_one_line_and_harms_each_victim_once(rules, amount):
    sim = mine(amount, rules=rules)
    victims = [person(sim, 2, 2), person(sim, 10, 3, ef.Flying()), person(sim, 17, 5, ef.Breathless())]
    sim.ignite(5, 5, by=MINER)
    events = sim.step()
    assert len(of(events, ef.GasIgnited)) == 1
    assert len(of(events, ef.Exploded, by=MINER)) == (amount == THICK)
    struck = [event for event in events if isinstance(event, ef.Damaged | ef.Unharmed)]
    assert sorted(event.entity for event in struck) == victims
    assert {(hit.kind == "blast", hit.by) for hit in of(events, ef.Damaged)} == {(amount == THICK, MINER)}
    lines = [line.text for line in ef.log_lines(sim, events, visible=[(12, 0)])]
    assert lines == ["The swamp gas explodes!" if amount == THICK else "The swamp gas goes up in a flash of flame!"]


def test_it_explodes_only_where_it_is_thick():
    sim = mine()
    sim.release("swamp_gas", (2, 2), THICK)
    near, far = person(sim, 2, 2), person(sim, 17, 5)
    sim.ignite(15, 1)
    assert {hit.entity: hit.kind for hit in of(sim.step(), ef.Damaged)} == {near: "blast", far: "contact"}


def test_an_explosion_blows_down_a_wooden_door_and_lights_the_gas_beyond():
    sim = mine(THICK, rules="roguelike")
    door = sim.spawn(ef.Position(10, 3), ef.Door(), ef.Flammable("wood"))
    sim.ignite(3, 3)
    events = sim.advance(3)
    assert of(events, ef.Broken, entity=door)
    assert "swamp_gas" not in sim.layers().gases


@pytest.mark.parametrize("how", ["burnt", "blown down"])
def test_gas_comes_through_a_wall_that_has_gone(how):
    sim = ef.Simulation(9, 3, rules="roguelike")
    sim.set_roof()
    sim.set_fuel("wood_wall", ef.Window(4, 0, 1, 3))
    sim.release("poison", ef.Window(0, 0, 4, 3), 5000)
    sim.advance(5)
    assert not sim.layers().gas("poison")[4:].any()
    sim.ignite(4, 1) if how == "burnt" else sim.explode(5, 1, "30x3//4")
    sim.advance(60)
    assert sim.layers().gas("poison")[5:7].all()


def test_the_story_of_a_victim_begins_with_the_gas():
    sim, chronicle = mine(THICK), ef.Chronicle()
    victim = person(sim, 15, 3)
    sim.ignite(3, 3, by=MINER)
    chronicle.add(sim, sim.step())
    assert "Tick 1: The swamp gas explodes at (3, 3), and the miner is to blame." in chronicle.story(sim, victim)


def test_a_forecast_sees_a_flash_that_is_certain_and_a_preview_sees_one_that_would_be():
    sim = mine()
    sim.set_fuel("grass", ef.Window(14, 0, 5, 7))
    preview = sim.preview_torch(3, 3, 20)
    assert (sim.forecast(20) == -1).all()
    carry(sim, ef.Lamp())
    forecast = sim.forecast(20)
    assert sim.escape_route(5, 5).trapped
    caught = np.full((24, 7), -1)
    for event in of(sim.advance(20), ef.GroundChanged):
        caught[tuple(event.caught.T)] = event.tick
    assert caught.max() > 0 and (forecast == caught).all() and (preview == caught).all()


def test_gas_that_could_be_lit_is_no_shelter():
    sim = mine()
    assert sim.escape_route(5, 5).sheltered
    sim.set(MINER, ef.Lamp())
    assert not sim.escape_route(5, 5).sheltered


def test_flashes_stay_in_sync():
    def make():
        sim = mine(rules="roguelike")
        sim.spawn(ef.Position(16, 3), ef.Vent("swamp_gas", 200, 900))
        sim.set_fuel("grass", ef.Window(0, 0, 13, 7))
        person(sim, 12, 2)
        return sim

    events = assert_in_sync(make, 40, {9: lambda sim: sim.ignite(3, 3, by=MINER)})
    assert len(of(events, ef.GasIgnited)) > 1
