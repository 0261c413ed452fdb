"""Wood, walls that burn, bridges, chasms, webs, ice, lava and thatch."""

import numpy as np
import pytest
from stage import GRIDS, Stage
from sync import assert_in_sync

import emberfield as ef

each_grid = pytest.mark.parametrize("grid", GRIDS)
each_preset = pytest.mark.parametrize("rules", ef.presets())
DUNGEON = """
    ____|__::://~L
    _**_|_---__/..
    _*C_+__:::%%.L
"""


@each_preset
@pytest.mark.parametrize(
    ("glyph", "was", "left", "how", "line"),
    [
        ("|", "wood_wall", "bare", "burnt", "The wood wall burns through."),
        ("-", "bridge", "chasm", "burnt", "The bridge burns through."),
        ("/", "ice", "water", "melted", "The ice melts."),
    ],
)
def test_ground_that_fire_changes_says_what_it_became_and_who_is_to_blame(rules, glyph, was, left, how, line):
    stage = Stage(f"@..{glyph}", rules)
    stage.sim.flame((3, 0), by=stage.hero)
    stage.events += stage.sim.run_until_idle()
    (turned,) = stage.seen(ef.GroundTurned)
    assert (turned.cells, turned.was, turned.fuel, turned.how, turned.by) == (((3, 0),), was, left, how, stage.hero)
    assert [each.text for each in ef.log_lines(stage.sim, [turned])] == [line]
    assert stage.fuel(3, 0) == left and not stage.sim.cell(3, 0).solid


def test_a_wooden_wall_stops_walking_and_light_until_it_has_burnt():
    stage = Stage("!@|..")
    with pytest.raises(ef.EmberfieldError, match="wall"):
        stage.sim.move(stage.hero, 3, 0)
    assert not stage.sim.layers().light[3, 0] and not stage.sim.layers().path_cost()[2, 0]
    stage.sim.ignite(2, 0)
    stage.play(5)
    assert stage.sim.cell(2, 0).solid and stage.sim.layers().light[3, 0]  # by its own flames
    stage.play(25)
    stage.sim.move(stage.hero, 3, 0)
    assert stage.sim.layers().light[4, 0]


@each_grid
def test_a_chasm_is_closed_to_walkers_and_open_to_flyers(grid):
    stage = Stage("b:.", grid=grid)
    assert stage.sim.layers().danger[:, 0].tolist() == [0, 4, 0]
    assert stage.sim.layers().path_cost()[:, 0].tolist() == [1, 0, 1]
    assert stage.sim.layers(entity=stage.bat).path_cost()[:, 0].tolist() == [1, 1, 1]
    stage.sim.move(stage.bat, 1, 0)
    assert stage.play() == []
    stage.sim.unset(stage.bat, ef.Flying)
    assert stage.play() == ["The bat falls into the depths!"]


@each_grid
def test_ice_melts_beside_a_flame_and_no_farther(grid):
    stage = Stage("C///", grid=grid)
    stage.sim.flame((0, 0))
    stage.play(25)
    assert [stage.fuel(x, 0) for x in (1, 2, 3)] == ["water", "ice", "ice"]


def test_ice_is_dry_land():
    stage = Stage("O//")
    stage.sim.set_alight(stage.ogre)
    stage.sim.move(stage.ogre, 2, 0)
    assert stage.sim.is_burning(stage.ogre)


@each_grid
@each_preset
def test_lava_is_flame_light_heat_and_danger_with_no_smoke_and_no_news(rules, grid):
    stage = Stage("LL....", rules, grid, roofed=True)
    assert stage.sim.idle and stage.sim.advance(1000) == []
    view = stage.sim.layers()
    assert view.flame[:, 0].tolist() == [2, 2, 0, 0, 0, 0] and view.danger[:, 0].tolist() == [4, 4, 2, 0, 0, 0]
    assert view.light[3, 0] and view.heat[2, 0] and not view.smoke.any()


@each_preset
def test_lava_lights_fuel_that_is_laid_beside_it_later_and_water_does_not_put_it_out(rules):
    stage = Stage("L.", rules)
    stage.sim.douse((0, 0))
    stage.sim.set_fuel("wood", (1, 0))
    stage.sim.run_until_idle()
    assert stage.sim.burnt[1, 0] and stage.sim.cell(0, 0).flames


def test_lava_engulfs_a_wader_and_spares_a_flyer_and_a_salamander():
    stage = Stage("ObS", floor="lava")
    stage.sim.unset(stage.bat, ef.Flight)
    stage.play(3)
    assert {(hit.entity, hit.kind, hit.by) for hit in stage.seen(ef.Damaged)} == {(stage.ogre, "lava", None)}


@pytest.mark.parametrize("seed", range(20))
def test_in_roguelike_lava_kills_the_toughest_hero_in_5_turns_which_is_the_least_that_a_fire_may_take(seed):
    stage = Stage("@", floor="lava", seed=seed)
    stage.sim.set(stage.hero, ef.Abilities(constitution=25))
    assert stage.play_until(lambda: stage.seen(ef.Died, kind="lava")) == 5
    assert f"You sink in the lava and burn for {stage.seen(ef.Damaged)[0].amount}!" in stage.log


def test_in_tabletop_lava_does_what_being_engulfed_does():
    stage = Stage("O", "tabletop", floor="lava")
    stage.play(31)
    assert [(hit.tick, hit.rolls[0].dice, len(hit.rolls)) for hit in stage.seen(ef.Damaged, kind="lava")] == [
        (1, "1d6+9", 2),
        (31, "1d6+9", 2),
    ]


@pytest.mark.parametrize("thatched", [True, False])
def test_thatch_falls_where_the_floor_burns_out_and_stone_never(thatched):
    stage = Stage("@.__")
    stage.sim.set_roof(thatched=thatched)
    stage.sim.ignite(2, 0, by=stage.hero)
    stage.play(30)
    assert stage.sim.layers().roofed[:, 0].tolist() == [True, True, not thatched, not thatched]
    assert [event.by for event in stage.seen(ef.RoofFell)] == [stage.hero] * 2 * thatched


@each_grid
@pytest.mark.parametrize("fuel", ["wood", "lumber", "wood_wall"])
def test_in_roguelike_wood_catches_within_5_turns_of_a_touching_flame_and_is_gone_within_30(fuel, grid):
    for seed in range(8):
        sim = ef.Simulation(3, 3, rules="roguelike", grid=grid, seed=seed)
        sim.set_fuel(fuel if fuel != "wood_wall" else "bare")
        sim.set_fuel(fuel, (2, 1))
        sim.set_fuel("bare", (1, 1))
        sim.flame((1, 1), 5)
        sim.advance(5)
        touching = [point for point in sim.disc(1, 1, 1.5 if grid == "square8" else 1) if sim.cell(*point).fuel == fuel]
        assert all(sim.burning[point] for point in [*touching, (2, 1)])
        sim.advance(25)
        assert all(sim.burnt[point] for point in [*touching, (2, 1)])


@each_grid
def test_in_roguelike_a_furnished_room_burns_out_in_tens_of_turns(grid):
    stage = Stage("|||||||||| |__C___=_| |_____C__+ |_=______| |___C____| ||||||||||", grid=grid, floor="wood")
    stage.sim.ignite(1, 1)
    stage.play(5)
    assert 20 <= stage.play_until(lambda: not stage.sim.cells_alight) <= 70
    assert stage.sim.burnt.all()


@each_grid
@pytest.mark.parametrize(("rules", "ticks"), [("roguelike", 45), ("tabletop", 500)])
def test_the_forecast_of_a_dungeon_comes_true(rules, ticks, grid):
    sim = Stage(DUNGEON, rules, grid, floor="wood").sim
    sim.ignite(0, 0)
    forecast = sim.forecast(ticks)
    caught = np.full(forecast.shape, -1)
    for event in reversed(sim.advance(ticks)):
        if isinstance(event, ef.GroundChanged):
            caught[tuple(event.caught.T)] = event.tick
    assert (forecast == caught).all() and (caught > 0).sum() > 20


@each_grid
def test_a_burning_dungeon_stays_in_sync_and_replays(grid, tmp_path):
    def make():
        sim = Stage(DUNGEON.replace("---", "-O-"), grid=grid, floor="bridge").sim
        sim.set_roof(thatched=True)
        sim.ignite(3, 1)
        return sim

    events = assert_in_sync(make, 30)
    assert {ef.GroundTurned, ef.RoofFell, ef.Fell} <= set(map(type, events))
    sim = make()
    with sim.record(tmp_path / "run.efr"):
        sim.advance(30)
    assert ef.replay(tmp_path / "run.efr").digest() == sim.digest()
