"""Bridges, chasms, webs, lava and wooden rooms, with what a player expects of them."""

import pytest
from stage import GRIDS, Stage

import emberfield as ef

each_grid = pytest.mark.parametrize("grid", GRIDS)
each_preset = pytest.mark.parametrize("rules", ef.presets())


@each_grid
@each_preset
def test_whoever_stays_on_a_burning_bridge_falls_and_the_arsonist_is_to_blame(rules, grid):
    stage = Stage("@:::. .-O-. .:::.", rules, grid)
    stage.sim.set_fuel("bridge", (2, 1))
    stage.sim.set(stage.ogre, ef.Resistance(100))
    stage.sim.ignite(1, 1, by=stage.hero)
    stage.events += stage.sim.run_until_idle()
    assert [(event.entity, event.by) for event in stage.seen(ef.Fell)] == [(stage.ogre, stage.hero)]
    assert {stage.fuel(x, 1) for x in (1, 2, 3)} == {"chasm"}


def test_nothing_reaches_those_who_have_fallen():
    stage = Stage("M?C+K.")
    stage.sim.set_fuel("chasm", ef.Window(0, 0, 5, 1))
    stage.play()
    before = len(stage.events)
    stage.sim.flame(None, ticks=5, magical=True)
    stage.sim.explode(5, 0, "20x3//20")
    stage.sim.shock(None, "3d6")
    stage.sim.strike(0, 0)
    stage.sim.strike(1, 0)
    stage.play(8)
    touched = {getattr(event, "entity", None) for event in stage.events[before:] if type(event) is not ef.SmokeEntered}
    assert touched == {None}
    assert not stage.sim.cell(3, 0).solid


def test_falling_ends_a_fire_and_the_game_says_what_the_fall_costs():
    stage = Stage("O:.")
    stage.sim.set(stage.ogre, ef.Steered())
    stage.sim.set_alight(stage.ogre)
    stage.play()
    stage.sim.move(stage.ogre, 1, 0)
    assert stage.play()[0] == "The ogre falls into the depths!"
    assert not stage.sim.is_burning(stage.ogre)
    assert stage.sim.hurt(stage.ogre, 5, "fall") == 5
    stage.sim.move(stage.ogre, 2, 0)
    assert not stage.sim.has(stage.ogre, ef.Fallen)


def test_a_bat_that_is_killed_over_a_chasm_drops_into_it():
    stage = Stage(":b:", floor="chasm")
    stage.sim.set(stage.bat, ef.Health(1, 20))
    assert stage.play() == []
    stage.sim.flame((1, 0))
    assert {"The bat dies!", "The bat falls into the depths!"} <= set(stage.play())


def test_a_leap_clears_a_chasm_but_not_lava():
    stage = Stage("@:.L.")
    stage.sim.move(stage.hero, 2, 0)
    assert stage.play() == []
    stage.sim.move(stage.hero, 4, 0)
    assert "You catch fire!" in stage.play()


@each_grid
def test_a_web_goes_up_in_a_flash_with_the_spider_and_the_keg_in_it(grid):
    stage = Stage("******* ***O*K* *******", grid=grid, floor="web")
    stage.sim.ignite(0, 1)
    assert {"The web catches fire.", "The ogre catches fire!", "The keg starts to hiss!"} <= set(stage.play(2))
    stage.play()
    assert stage.sim.burnt.all()


def test_a_flash_of_web_is_too_brief_to_light_a_floor():
    stage = Stage("***__")
    stage.sim.ignite(0, 0)
    stage.play(10)
    assert stage.sim.burnt[:, 0].tolist() == [True, True, True, False, False]


@each_preset
def test_a_campfire_in_a_web_lights_it_however_well_it_is_tended(rules):
    stage = Stage("@***", rules)
    stage.sim.campfire(2, 0, "small")
    stage.play(4)
    assert stage.sim.burnt[1:].all()


def test_a_carried_torch_lights_no_web():
    stage = Stage("@*!*", floor="web")
    stage.sim.set(stage.hero, ef.Lamp())
    stage.sim.move(stage.hero, 3, 0)
    assert stage.play(5) == [] and stage.sim.idle


@each_preset
def test_a_wet_crate_that_is_pushed_into_lava_burns(rules):
    stage = Stage("C~.L", rules)
    stage.sim.move(stage.crate, 3, 0)
    assert "The crate catches fire." in stage.play(2)


def test_lava_swallows_a_heap_whole():
    stage = Stage("L?L", floor="lava")
    stage.play()
    assert stage.sim.get(stage.heap, ef.Gear).items == ()


@each_grid
def test_lava_burns_out_the_room_beside_it_and_then_all_is_quiet(grid):
    stage = Stage("####### LL__+.. #######", grid=grid, roofed=True)
    stage.play(45)
    assert "The door burns away." in stage.log and not any("lava" in line for line in stage.log)
    stage.sim.run_until_idle(1000)
    assert stage.sim.idle and not stage.sim.layers().smoke.any()


def test_doused_wood_beside_lava_catches_when_it_has_dried():
    stage = Stage("L__")
    stage.sim.douse(None)
    stage.sim.advance(100)
    assert not stage.sim.burnt.any()
    stage.sim.advance(200)
    assert stage.sim.burnt[1:].all()


def test_a_campfire_on_ice_melts_its_way_out():
    stage = Stage("///")
    stage.sim.campfire(1, 0, "small")
    assert stage.play() == ["The campfire catches.", "The ice melts.", "The campfire goes out."]


def test_a_campfire_left_on_a_bridge_burns_through_it_and_falls():
    stage = Stage(".---.")
    fire = stage.sim.campfire(2, 0, "large")
    stage.events += stage.sim.run_until_idle()
    assert stage.seen(ef.Fell, entity=fire) and stage.seen(ef.CampfireOut, how="fell")


def test_burning_oil_on_a_pool_burns_a_swimmer_but_does_not_set_him_alight():
    stage = Stage("~~~@~", floor="water")
    stage.sim.spill("oil")
    stage.sim.ignite(0, 0)
    stage.play(3)
    assert stage.lost(stage.hero) and not stage.sim.is_burning(stage.hero)


def test_a_trail_of_oil_stops_at_a_chasm():
    stage = Stage("..:.K")
    stage.sim.spill("oil")
    stage.sim.ignite(0, 0)
    stage.play(20)
    assert stage.sim.burnt[:2].all() and not stage.seen(ef.FuseLit)


def test_a_thatched_hut_burns_to_the_ground():
    stage = Stage("||||| |___| |||||")
    stage.sim.set_roof(thatched=True)
    stage.sim.ignite(1, 1)
    assert "Part of the roof falls in." in stage.play(40)
    view = stage.sim.layers()
    assert view.burnt.all() and not view.roofed.any() and not view.solid.any()


def test_oil_that_has_burnt_on_water_leaves_no_ash_and_on_stone_does():
    stage = Stage("~.")
    stage.sim.spill("oil")
    stage.sim.ignite(0, 0)
    stage.play(20)
    for sim in (stage.sim, ef.Simulation.from_bytes(stage.sim.to_bytes())):
        assert sim.burnt[:, 0].tolist() == [sim.cell(x, 0).burnt for x in (0, 1)] == [False, True]


def test_oil_flares_on_lava_and_leaves_no_ash():
    stage = Stage("LLL")
    stage.sim.spill("oil", (1, 0))
    assert stage.play(20) == ["The oil catches fire.", "The flames die down."]
    assert not stage.sim.burnt.any() and not stage.sim.cell(1, 0).burnt


@each_grid
@pytest.mark.parametrize("blown_up", [False, True])
@pytest.mark.parametrize("corner", "|#")
def test_thatch_over_a_dirt_floor_falls_with_the_last_wall(corner, blown_up, grid):
    stage = Stage(f"||||| |...| ||||{corner}", grid=grid)
    stage.sim.set_roof(thatched=True)
    if blown_up:
        stage.sim.explode(2, 1, "20x3//10")
    else:
        stage.sim.flame(None)
    stage.play(25)
    assert stage.sim.cell(3, 1).roofed == (corner == "#")
