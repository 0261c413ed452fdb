"""Monsters, kegs and crews, with what a player expects of them."""

import pytest
from stage import GRIDS, Stage

import emberfield as ef

each_grid = pytest.mark.parametrize("grid", GRIDS)
each_preset = pytest.mark.parametrize("rules", ef.presets())


@each_grid
@pytest.mark.parametrize("rules", ["roguelike", "tabletop", "tactical"])
def test_monsters_flee_over_the_bridge_and_not_into_the_chasm(rules, grid):
    stage = Stage('""""""::::........ "r"g""----........ """"""::::........', rules, grid, floor="grass")
    stage.sim.ignite(0, 1)
    stage.play(2)
    stage.sim.move(stage.rat, 4, 1)
    stage.sim.move(stage.goblin, 5, 1)
    stage.play(150)
    assert min(stage.place(stage.rat)[0], stage.place(stage.goblin)[0]) >= 10
    assert not stage.seen(ef.Fell | ef.Damaged)


@each_grid
def test_a_bat_escapes_over_a_chasm_that_traps_a_rat(grid):
    stage = Stage("%%%%b::::::::.. %%%%r::::::::..", grid=grid, floor="heavy_brush")
    stage.sim.ignite(0, 0)
    stage.play(30)
    assert {"The rat is trapped.", "The rat dies!"} <= set(stage.log)
    assert not stage.lost(stage.bat) and not stage.seen(ef.Fell)


def test_a_rat_takes_to_the_water():
    stage = Stage('"""""r~~~', floor="grass")
    stage.sim.ignite(0, 0)
    stage.play(40)
    assert stage.fuel(*stage.place(stage.rat)) == "water" and not stage.lost(stage.rat)


@each_grid
def test_a_goblin_opens_the_door_of_a_burning_room_and_a_rat_follows(grid):
    stage = Stage("______#....... __r_g_+....... ______#.......", grid=grid, floor="wood", roofed=True)
    stage.sim.set_fuel("bare", (6, 1))
    stage.sim.ignite(0, 0)
    stage.play(50)
    assert "The goblin flings open a door." in stage.log
    assert stage.place(stage.rat)[0] > 6 and stage.place(stage.goblin)[0] > 6
    assert not stage.seen(ef.Died)


@each_grid
@pytest.mark.parametrize("drop", ":L")
def test_even_in_a_panic_nobody_runs_into_a_chasm_or_lava(drop, grid):
    for seed in range(3):
        stage = Stage(f"{drop * 6} {drop}..O.{drop} {drop * 6}", grid=grid, seed=seed)
        stage.sim.set_alight(stage.ogre)
        stage.play(8)
        steps = [point for event in stage.seen(ef.Moved, why="panic") for point in event.path]
        assert {stage.fuel(*point) for point in steps} == {"bare"}


def test_a_burning_ogre_spreads_its_killers_fire_through_the_grass():
    stage = Stage('@#""""O""""', floor="grass")
    stage.sim.set_alight(stage.ogre, by=stage.hero)
    stage.play(6)
    assert {blaze.by for blaze in stage.sim.blazes()} == {stage.hero}


def test_a_salamander_basks():
    stage = Stage('""S"L', floor="grass")
    stage.play(30)
    assert stage.sim.burnt[2, 0] and stage.place(stage.salamander) == (2, 0)
    assert not any("salamander" in line for line in stage.log)


def test_a_downpour_puts_out_a_burning_ogre_unless_it_is_indoors():
    ends = {}
    for roofed in (False, True):
        stage = Stage("..O..", roofed=roofed)
        stage.sim.set_rain("downpour")
        stage.sim.set_alight(stage.ogre)
        stage.play(10)
        (ends[roofed],) = stage.seen(ef.Extinguished)
    assert ends[False].how == "rain" and ends[False].tick < ends[True].tick


def test_a_corpses_scroll_burns_when_the_fire_gets_to_it():
    stage = Stage('"""@"', floor="grass")
    stage.sim.set(stage.hero, ef.Health(0, 30))
    stage.sim.ignite(0, 0, magical=True)
    stage.play(30)
    assert stage.seen(ef.GearDestroyed, item="scroll") and not stage.seen(ef.Damaged | ef.Panicked)


def test_wading_puts_out_a_torch_and_flying_over_does_not():
    stage = Stage("@~. b~.")
    for entity, y in ((stage.hero, 0), (stage.bat, 1)):
        stage.sim.set(entity, ef.Lamp())
        stage.sim.move(entity, 2, y)
    assert stage.play() == ["Your light goes out."]


@each_grid
def test_a_trail_of_oil_sets_off_a_row_of_kegs_and_the_goblin_gets_clear(grid):
    stage = Stage("@oooooK.K.K.g...... ...................", grid=grid, roofed=True)
    stage.sim.ignite(1, 0, by=stage.hero)
    stage.play(8)
    assert [event.by for event in stage.seen(ef.Exploded)] == [stage.hero] * 3
    assert not stage.lost(stage.goblin)


def test_a_burning_bomber_goes_off_where_it_has_run_to():
    stage = Stage("........O........")
    stage.sim.set(stage.ogre, ef.Explosive(fuse_ticks=3))
    stage.sim.set_alight(stage.ogre)
    assert "The ogre explodes!" in stage.play(4)
    assert abs(stage.seen(ef.Exploded)[0].x - 8) == 3


def test_a_keg_on_a_bridge_brings_down_at_once_all_that_is_within_range():
    stage = Stage(".--K--.", floor="bridge")
    stage.sim.detonate(stage.keg)
    assert [stage.fuel(x, 0) for x in range(1, 6)] == ["bridge", "chasm", "chasm", "chasm", "bridge"]


@each_preset
def test_a_large_charge_blows_a_wooden_wall_in_on_the_monk_and_stone_saves_him(rules):
    for wall, hurt in (("|", True), ("#", False)):
        stage = Stage(f"@........{wall}M", rules)
        stage.sim.explode(8, 0, "20x3//10", by=stage.hero)
        stage.play()
        assert bool(stage.lost(stage.monk)) == hurt != stage.sim.cell(9, 0).solid


def test_a_crew_throws_its_water_across_a_chasm():
    stage = Stage("...:::%%%%")
    stage.sim.flame((6, 0))
    stage.sim.crew(2, 0, 12, "buckets")
    stage.play(5)
    assert not stage.sim.cells_alight


def test_a_crew_comes_as_soon_as_a_shut_huts_door_is_alight():
    stage = Stage("......||||| ......+___| ......|||||")
    stage.sim.ignite(8, 1)
    stage.sim.crew(0, 1, 6, "buckets")
    stage.play(25)
    assert stage.seen(ef.Extinguished, entity=stage.door)


@each_grid
def test_one_man_with_a_shovel_gives_ground_before_a_fire_that_he_cannot_stop(grid):
    stage = Stage("........------------", grid=grid)
    stage.sim.flame((19, 0))
    crew = stage.sim.crew(17, 0, 1, "shovels")
    stage.sim.set(crew, ef.Health(30, 30))
    stage.play(40)
    assert not stage.lost(crew) and not stage.seen(ef.Fell)


def test_a_sentry_keeps_a_camp_in_dry_grass_from_burning():
    stage = Stage(" ".join(['"' * 9] * 9), "tabletop")
    fire = stage.sim.campfire(4, 4, "small")
    stage.sim.set(fire, ef.Fuel(30_000))
    stage.sim.spawn(ef.Position(3, 4), ef.Health(20, 20), ef.Sentry(), ef.Keeper())
    stage.events += stage.sim.advance(15_000)
    assert stage.seen(ef.TinyFlameOut, how="stamped") and not stage.sim.burnt.any()


def test_a_goblin_gets_out_of_a_room_full_of_poison():
    stage = Stage(".....#....... .g...+....... .....#.......", roofed=True)
    stage.sim.release("poison", (0, 1), 2000)
    stage.play(40)
    assert stage.place(stage.goblin)[0] > 5 and not stage.seen(ef.Died)


def test_a_sleeper_who_is_set_alight_wakes_before_he_rolls():
    stage = Stage(".M.")
    stage.sim.set(stage.monk, ef.Activity("asleep"))
    stage.sim.set_alight(stage.monk)
    assert stage.play()[1:] == ["The monk wakes up.", "The monk rolls on the ground and puts out the flames."]


def test_a_bat_over_a_chasm_does_not_roll_on_the_ground():
    stage = Stage(":b:", floor="chasm")
    stage.sim.set(stage.bat, ef.Abilities(wisdom=20))
    stage.sim.set_alight(stage.bat)
    assert stage.play() == ["The bat catches fire!", "The bat beats out the flames."]
