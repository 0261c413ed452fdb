"""Flames that meet other flames in one cell, and fire that is carried about."""

import pytest
from stage import GRIDS, Stage
from sync import assert_in_sync

import emberfield as ef

HIT_POINT_PRESETS = ("tabletop", "roguelike", "wilderness", "battlesystem")
STURDY = ef.Health(900, 900)
PANICKY = ef.Abilities(wisdom=0)


def hits(events):
    return [event.kind for event in events if isinstance(event, ef.Damaged)]


def spell_over(fuel, ticks, *traits, grid="square8"):
    sim = ef.Simulation(1, 1, rules="roguelike", grid=grid)
    sim.set_fuel(fuel)
    sim.spawn(ef.Position(0, 0), STURDY, *traits)
    sim.flame((0, 0), ticks)
    return sim


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("fuel", ["bare", "grass", "wood", "bridge", "lava"])
def test_a_spell_burns_a_flyer_on_each_of_its_ticks_whatever_is_under_it(fuel, grid):
    sim = spell_over(fuel, 3, ef.Flying(), grid=grid)
    assert (sim.look(0, 0).flame, sim.layers(entity=3).danger[0, 0]) == (3, 4)
    assert [hits(sim.step()).count("contact") for _ in range(4)] == [1, 1, 1, 0]
    assert sim.look(0, 0).flame < 3


def test_a_wall_of_fire_engulfs_on_a_wooden_floor_as_on_stone():
    on_stone, on_wood = (hits(spell_over(fuel, 10).advance(5)) for fuel in ("bare", "wood"))
    assert "engulfed" in on_wood
    assert on_wood == on_stone


def test_a_spell_that_has_been_put_out_makes_no_later_flames_tall():
    sim = spell_over("wood", 10, ef.Flying())
    sim.freeze((0, 0))
    sim.ignite(0, 0)
    assert hits(sim.step()).count("contact") == 1
    assert "contact" not in hits(sim.advance(8))
    assert sim.cells_alight


def test_a_spell_over_low_flames_is_saved():
    assert_in_sync(lambda: spell_over("wood", 4, ef.Flying()), 8)


@pytest.mark.parametrize("preset", HIT_POINT_PRESETS)
@pytest.mark.parametrize("lighter", ["spell", "oil"])
def test_gas_that_flashes_round_someone_in_flames_is_the_same_exposure(lighter, preset):
    sim = ef.Simulation(9, 1, rules=preset)
    sim.set_roof()
    sim.spawn(ef.Position(4, 0), STURDY)
    sim.release("swamp_gas", None, 50)
    if lighter == "spell":
        sim.flame((4, 0))
    else:
        sim.spill("oil", (4, 0))
        sim.ignite(4, 0)
    events = sim.step()
    assert any(isinstance(event, ef.GasIgnited) for event in events)
    assert hits(events) == ["contact"]


@pytest.mark.parametrize("preset", HIT_POINT_PRESETS)
@pytest.mark.parametrize("tinder", ["oil", "grass", "swamp_gas"])
def test_a_bursts_roll_stands_for_the_contact_with_all_that_it_lights(tinder, preset):
    sim = ef.Simulation(9, 1, rules=preset)
    sim.set_roof()
    sim.spawn(ef.Position(4, 0), STURDY)
    {"oil": sim.spill, "grass": sim.set_fuel, "swamp_gas": lambda gas: sim.release(gas, None, 50)}[tinder](tinder)
    sim.explode(4, 0, "25x1//3", kind="burst")
    assert hits(sim.step()) == ["burst"]


@pytest.mark.parametrize("lava_row", [0, 1])
def test_a_large_creature_is_burnt_by_what_any_part_of_it_crosses(lava_row):
    sim = ef.Simulation(5, 2, rules="roguelike")
    sim.set_fuel("lava", (2, lava_row))
    ogre = sim.spawn(ef.Position(0, 0), STURDY, ef.Body(((0, 1),)))
    sim.move(ogre, 4, 0)
    assert hits(sim.step()).count("lava") == 1


@pytest.mark.parametrize("moves", [False, True])
def test_a_large_creature_that_is_alight_is_a_torch_on_all_its_cells(moves):
    sim = ef.Simulation(5, 2, rules={"base": "roguelike", "harm": {"panics": False}})
    sim.spill("oil", (2 * moves, 1))
    ogre = sim.spawn(ef.Position(0, 0), STURDY, PANICKY, ef.Body(((0, 1),)))
    sim.set_alight(ogre)
    sim.move(ogre, 4, 0) if moves else sim.step()
    assert sim.burning[2 * moves, 1]


def test_a_creature_that_burns_to_death_at_once_still_lights_the_oil_under_it():
    sim = ef.Simulation(1, 1, rules="roguelike")
    sim.spill("oil")
    sim.set_alight(sim.spawn(ef.Position(0, 0), ef.Health(1, 1), PANICKY))
    assert any(isinstance(event, ef.Died) for event in sim.step())
    assert sim.burning[0, 0]


@pytest.mark.parametrize(("carried", "lights"), [("lamp", True), ("fuse", True), ("dark lamp", False)])
def test_a_flame_that_is_carried_through_gas_lights_it(carried, lights):
    sim = ef.Simulation(9, 1, rules="roguelike")
    sim.set_roof()
    thing = ef.Explosive("6x2//2", fuse_ticks=20) if carried == "fuse" else ef.Lamp(lit=carried == "lamp")
    hero = sim.spawn(ef.Position(0, 0), STURDY, thing)
    if carried == "fuse":
        sim.afflict(hero, ef.Afflictions(fuse_in=20))
    sim.release("swamp_gas", ef.Window(3, 0, 2, 1), 30)
    sim.move(hero, 8, 0)
    assert any(isinstance(event, ef.GasIgnited) for event in sim.step()) == lights


@pytest.mark.parametrize("quencher", ["freeze", "douse"])
@pytest.mark.parametrize("drawing", ["...+.", "...|."])
def test_a_ray_of_frost_or_water_puts_out_the_door_that_a_ray_of_fire_lit(drawing, quencher):
    stage = Stage(drawing)
    sim = stage.sim
    sim.flame(sim.ray(0, 0, 4, 0))
    stage.play_until(lambda: sim.burning[3, 0])
    getattr(sim, quencher)(sim.ray(0, 0, 4, 0))
    stage.play()
    assert (sim.cells_alight, sim.layers().solid[3, 0]) == (0, True)


def test_water_does_not_reach_the_open_ground_beside_it():
    sim = ef.Simulation(2, 1, rules="roguelike")
    sim.flame(None, 5)
    sim.douse((0, 0))
    assert sim.burning[:, 0].tolist() == [False, True]


@pytest.mark.parametrize("then", ["a spell", "a walk through flames"])
def test_a_burst_does_not_stand_for_flames_that_it_did_not_light(then):
    sim = ef.Simulation(9, 1)
    hero = sim.spawn(ef.Position(0, 0), STURDY)
    sim.set_fuel("wood", (6, 0))
    sim.flame((6, 0))
    sim.advance(2)
    sim.explode(0, 0, "1x1//1", kind="burst")
    sim.flame((0, 0)) if then == "a spell" else sim.move(hero, 8, 0)
    assert hits(sim.step()).count("contact") == 1


def test_gas_that_flashes_burns_someone_who_has_long_stood_in_low_flames():
    sim = ef.Simulation(1, 1)
    sim.set_fuel("wood")
    sim.spawn(ef.Position(0, 0), STURDY)
    sim.flame((0, 0))
    sim.advance(5)
    sim.release("swamp_gas", None, 60)
    assert hits(sim.step()) == ["contact"]


def spell_over_a_burning_crate(ticks):
    sim = ef.Simulation(5, 1)
    sim.set_roof()
    sim.spawn(ef.Position(3, 0), ef.Flammable("wood"))
    sim.spawn(ef.Position(2, 0), STURDY)
    sim.flame((3, 0), ticks)
    return sim


@pytest.mark.parametrize("takes_it_away", [lambda sim: sim.set(3, ef.Position(0, 0)), lambda sim: sim.extinguish(3)])
@pytest.mark.parametrize("at", [0, 3])
def test_a_wall_of_fire_lasts_its_time_when_a_crate_that_burns_in_it_is_taken_away(takes_it_away, at):
    assert_in_sync(lambda: spell_over_a_burning_crate(10), 12, {at: takes_it_away})
    sim = spell_over_a_burning_crate(10)
    sim.advance(at)
    takes_it_away(sim)
    sim.advance(10 - at)
    assert (sim.burning[3, 0], sim.look(3, 0).flame) == (True, 3)
    sim.step()
    assert (sim.burning[3, 0], sim.look(3, 0).flame) == (False, 0)


def test_a_lamp_lights_the_gas_that_it_passes_before_it_is_carried_into_water():
    sim = ef.Simulation(9, 1, rules="roguelike")
    sim.set_fuel("water", (8, 0))
    hero = sim.spawn(ef.Position(0, 0), STURDY, ef.Lamp())
    sim.release("swamp_gas", (3, 0), 200)
    sim.move(hero, 8, 0)
    assert {ef.GasIgnited, ef.LampOut} <= set(map(type, sim.step()))


@pytest.mark.parametrize("preset", ef.presets())
def test_a_door_on_lava_that_a_crew_douses_catches_again_saved_or_not(preset):
    def make():
        sim = ef.Simulation(8, 5, rules=preset)
        sim.set_fuel("lava", (0, 1))
        sim.spawn(ef.Position(0, 1), ef.Flammable("wood"), ef.Door())
        sim.crew(4, 3, 8, "buckets")
        return sim

    assert sum(isinstance(event, ef.ObjectIgnited) for event in assert_in_sync(make, 60)) > 1


def test_kegs_on_a_bridge_all_go_off_before_it_falls():
    stage = Stage("..-KK--..", floor="bridge")
    stage.sim.detonate(stage.keg)
    assert "falls" not in " ".join(stage.play())
    told = [type(event) for event in stage.events if isinstance(event, ef.Exploded | ef.GroundTurned)]
    assert told == [ef.Exploded, ef.Exploded, ef.GroundTurned]
