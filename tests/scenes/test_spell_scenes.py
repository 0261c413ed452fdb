"""Wands, fireballs, frost and current, with what a player expects of them."""

import pytest
from stage import GRIDS, Stage

import emberfield as ef

each_grid = pytest.mark.parametrize("grid", GRIDS)
each_preset = pytest.mark.parametrize("rules", ef.presets())


@each_grid
@each_preset
def test_a_fireball_burns_all_that_is_in_it_at_once_and_in_its_casters_name(rules, grid):
    stage = Stage("......... @...M?C.. .........", rules, grid)
    stage.sim.flame(stage.sim.disc(5, 1, 2), by=stage.hero, magical=True)
    lines = stage.play()
    assert {"The crate catches fire.", "The heap's scroll catches fire!"} <= set(lines)
    assert stage.lost(stage.monk) and not stage.lost(stage.hero)
    assert {event.by for event in stage.seen(ef.Damaged | ef.ObjectIgnited | ef.GearIgnited)} == {stage.hero}


@each_grid
@pytest.mark.parametrize("barrier", "+|")
def test_a_wand_burns_through_the_door_or_wooden_wall_that_stops_it(barrier, grid):
    stage = Stage(f"####### @..{barrier}.M. #######", grid=grid)
    stage.sim.flame(stage.sim.ray(0, 1, 6, 1), by=stage.hero)
    stage.play(5)
    assert stage.sim.cell(3, 1).by == stage.hero
    stage.play(25)
    assert not stage.sim.cell(3, 1).solid and not stage.lost(stage.monk)


def test_a_wand_does_nothing_to_stone_or_to_what_is_behind_it():
    stage = Stage('@..#"C')
    stage.sim.flame(stage.sim.ray(0, 0, 5, 0))
    stage.play(30)
    assert not stage.sim.burnt.any() and not stage.seen(ef.ObjectIgnited)


def test_a_wall_of_fire_lasts_its_time_on_any_floor_and_takes_a_web_or_a_bridge_with_it():
    stage = Stage("*.-..")
    stage.sim.flame([(0, 0), (2, 0), (4, 0)], ticks=25)
    stage.play(25)
    assert stage.sim.layers().flame[:, 0].tolist() == [3, 0, 3, 0, 3]
    assert "The flames die down." in stage.play()
    assert stage.sim.burnt[0, 0] and stage.fuel(2, 0) == "chasm" and not stage.sim.burnt[4, 0]


def test_a_hero_who_stands_in_a_wall_of_fire_dies_in_it():
    stage = Stage(".@.")
    stage.sim.flame((1, 0), ticks=20)
    assert 5 <= stage.play_until(lambda: "You die!" in stage.log) <= 15


@each_grid
def test_fire_on_a_frozen_pool_drops_its_victim_in_the_water_which_puts_it_out(grid):
    stage = Stage("~~~~~ ~~M~~ ~~~~~", grid=grid, floor="water")
    stage.sim.freeze(None)
    assert stage.play() == ["The water freezes."]
    stage.sim.flame((2, 1), ticks=10)
    lines = stage.play()
    assert lines.index("The monk catches fire!") < lines.index("The ice melts.") < len(lines) - 1
    assert lines[-1] == "The monk is doused by the water."
    assert stage.sim.layers().flame[2, 1] == 3
    stage.play()
    assert not stage.sim.layers().flame.any() and not stage.sim.is_burning(stage.monk)


def test_frost_puts_out_a_floor_a_crate_a_fuse_and_a_burning_ogre():
    stage = Stage("_CKO", floor="wood")
    stage.sim.flame(None)
    stage.play()
    stage.sim.freeze(None)
    stage.play(10)
    assert {event.entity for event in stage.seen(ef.Extinguished, how="frost")} == {stage.crate, stage.keg, stage.ogre}
    assert not stage.sim.cells_alight and not stage.seen(ef.Exploded)


def test_ice_does_not_last_beside_lava():
    stage = Stage("L~~~")
    stage.sim.freeze(None)
    stage.play()
    assert [stage.fuel(x, 0) for x in range(4)] == ["lava", "water", "ice", "ice"]


@each_grid
@each_preset
def test_a_shock_in_a_pool_hurts_waders_and_spares_the_bat_and_the_bank(rules, grid):
    stage = Stage("@~M~b~O~", rules, grid, floor="water", roofed=True)
    stage.sim.set_fuel("bare", (0, 0))
    stage.sim.shock((1, 0), "12", by=stage.hero)
    stage.play()
    assert stage.lost(stage.monk) > stage.lost(stage.ogre) > stage.lost(stage.bat) == stage.lost(stage.hero) == 0


def test_freezing_a_pool_is_a_defence_against_lightning():
    stage = Stage("~~~~~M", floor="water")
    stage.sim.freeze((3, 0))
    stage.sim.strike(0, 0)
    assert stage.play(2)[-1] == "Lightning strikes!"
    assert not stage.lost(stage.monk)


def test_a_burst_lights_the_door_and_the_wooden_wall_that_it_reaches():
    stage = Stage("....|. ....+.")
    stage.sim.explode(2, 0, "10x1//5", kind="burst")
    stage.play()
    assert stage.sim.burning[4].all()


def test_acid_lights_and_breaks_nothing():
    stage = Stage("M*.C+K")
    stage.sim.explode(2, 0, "20x3//8", kind="acid")
    stage.play(5)
    assert stage.lost(stage.monk)
    assert len(stage.seen(ef.Exploded)) == 1 and not stage.seen(ef.Broken | ef.GroundChanged)


def test_a_wand_lights_again_the_brazier_and_the_campfire_that_frost_put_out():
    stage = Stage("@.!.M")
    stage.sim.set(stage.monk, ef.Lamp(), ef.Resistance(100))
    fire = stage.sim.campfire(3, 0, "small")
    stage.sim.freeze(None)
    stage.play()
    stage.sim.flame(stage.sim.ray(0, 0, 4, 0))
    assert {"The brazier flares into light.", "The campfire catches."} <= set(stage.play())
    stage.play(5)
    assert stage.sim.get(stage.brazier, ef.Lamp).lit and stage.sim.is_burning(fire)
    assert not stage.sim.get(stage.monk, ef.Lamp).lit


def test_a_torch_lights_a_brazier_unless_it_lies_in_water():
    stage = Stage("!", floor="water")
    stage.sim.ignite(0, 0)
    assert stage.play() == ["The brazier's light goes out.", "The flame gutters out."]
    stage.sim.set_fuel("bare")
    stage.sim.ignite(0, 0)
    assert "The brazier flares into light." in stage.play()
