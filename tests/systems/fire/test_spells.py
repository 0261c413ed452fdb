"""Flames without fuel, frost, current and lamps."""

import pytest
from stage import GRIDS, Stage
from sync import assert_in_sync

import emberfield as ef

each_preset = pytest.mark.parametrize("rules", ef.presets())


@pytest.mark.parametrize("rules", ["roguelike", "tactical"])
@pytest.mark.parametrize("ticks", [1, 3])
def test_a_flame_for_n_ticks_is_seen_and_harms_on_n_ticks(rules, ticks):
    stage = Stage(".M.", rules)
    stage.sim.flame((1, 0), ticks)
    seen = []
    for _ in range(5):
        stage.play()
        seen.append(stage.sim.look(1, 0).flame == 3)
    assert seen == [True] * ticks + [False] * (5 - ticks)
    assert [hit.tick for hit in stage.seen(ef.Damaged)] == list(range(1, ticks + 1))


@each_preset
def test_a_flame_lights_fuel_at_once_and_leaves_other_ground_as_it_was(rules):
    stage = Stage(".H:#~%", rules)
    stage.sim.set_moisture("wet", (5, 0))
    before = stage.sim.fuel.copy()
    stage.sim.flame(None)
    stage.play(3)
    assert stage.sim.burning[:, 0].tolist() == [False, True, False, False, False, False]
    assert (stage.sim.fuel == before).all() and not stage.sim.burnt.any()


def test_a_lasting_flame_spreads_like_any_other_and_is_forecast():
    stage = Stage('@."""', "tabletop")
    stage.sim.flame((1, 0), 10, by=stage.hero, magical=True)
    assert stage.sim.forecast(10)[:, 0].tolist() == [-1, 0, 2, 4, 6]
    stage.play(6)
    assert stage.sim.cell(4, 0)[-2:] == (stage.hero, True)


def test_a_flame_is_light_heat_and_danger_but_no_smoke():
    stage = Stage(".....", roofed=True)
    stage.sim.flame((1, 0), 20)
    stage.play(10)
    view = stage.sim.layers()
    assert view.light[3, 0] and view.heat[1, 0] and view.danger[1, 0] == 4 and not view.smoke.any()


def test_frost_leaves_fuel_dry_and_blames_its_caster_for_the_ice():
    stage = Stage("@_~")
    stage.sim.flame((1, 0))
    stage.sim.freeze(None, by=stage.hero)
    stage.play()
    (frozen,) = stage.seen(ef.GroundTurned)
    assert (frozen.cells, frozen.was, frozen.fuel, frozen.how, frozen.by) == (
        ((2, 0),),
        "water",
        "ice",
        "frozen",
        stage.hero,
    )
    assert not stage.sim.cells_alight and stage.sim.cell(1, 0).moisture == "dry"


def test_current_fades_by_the_waters_own_path():
    stage = Stage("~~~~~ ####~ M~~~~ ##### O~~~~", grid="square4", floor="water")
    stage.sim.shock((0, 0), "13")
    stage.play()
    assert (stage.lost(stage.monk), stage.lost(stage.ogre)) == (3, 0)  # 10 steps of the 13 that end it


@pytest.mark.parametrize("floor", ["bare", "water", "chasm"])
def test_a_shock_hits_a_flyer_that_it_is_aimed_at_and_not_one_over_the_water_beside(floor):
    stage = Stage("bb", floor=floor)
    stage.sim.shock((1, 0), "13")
    stage.play()
    assert [(hit.entity, hit.amount) for hit in stage.seen(ef.Damaged)] == [(stage.bat, 13)]


def test_a_shock_on_dry_ground_hurts_those_in_its_cells_and_can_kill():
    stage = Stage("@rM")
    stage.sim.shock((1, 0), "50", by=stage.hero)
    assert stage.play() == ["Current crackles.", "The rat is shocked for 50.", "The rat dies!"]
    assert stage.seen(ef.Died, kind="current", by=stage.hero)


@pytest.mark.parametrize(
    ("spell", "named"),
    [
        (lambda sim: sim.flame((0, 0), 0), "ticks"),
        (lambda sim: sim.flame((0, 0), 30_001), "ticks"),
        (lambda sim: sim.flame([(0, 0), (9, 0)]), "9, 0"),
        (lambda sim: sim.flame((0, 0), by=99), "99"),
        (lambda sim: sim.freeze([(1, 0), (9, 0)]), "9, 0"),
        (lambda sim: sim.shock((0, 0), "lots"), "dice"),
        (lambda sim: sim.spawn(ef.Position(0, 0), ef.Lamp(-1)), "light_feet"),
    ],
)
def test_a_bad_spell_is_refused_and_changes_nothing(spell, named):
    sim = Stage("M~").sim
    before = sim.digest()
    with pytest.raises(ef.EmberfieldError, match=named):
        spell(sim)
    assert sim.digest() == before


@pytest.mark.parametrize("grid", GRIDS)
def test_a_lamp_lights_as_far_as_it_says_and_not_through_walls(grid):
    stage = Stage("..#.!..........", grid=grid)
    assert (stage.sim.layers().light[:, 0] > 0).tolist() == [False] * 2 + [True] * 9 + [False] * 4  # 40 ft
    stage.sim.set(stage.brazier, ef.Lamp(light_feet=12))
    assert (stage.sim.layers().light[:, 0] > 0).tolist() == [False] * 2 + [True] * 5 + [False] * 8
    stage.sim.set(stage.brazier, ef.Lamp(lit=False))
    assert not stage.sim.layers().light.any()


def test_a_carried_lamps_light_follows_it_and_passes_a_door_that_opens():
    stage = Stage("@...........+.")
    stage.sim.set(stage.hero, ef.Lamp())
    assert not stage.sim.layers().light[12, 0]
    stage.sim.move(stage.hero, 11, 0)
    assert (stage.sim.layers().light[[0, 12, 13], 0] > 0).tolist() == [False, True, False]
    stage.sim.set(stage.door, ef.Door(open=True))
    assert stage.sim.layers().light[13, 0]


@each_preset
def test_a_lamp_harms_nothing_and_costs_no_time(rules):
    stage = Stage("!", rules, floor="grass", roofed=True)
    stage.sim.spawn(ef.Position(0, 0), ef.Health(5, 5), ef.Flight())
    assert stage.sim.idle and stage.sim.advance(1000) == [] and not stage.sim.layers().danger.any()


@pytest.mark.parametrize("quench", ["douse", "freeze"])
def test_a_lamp_that_is_put_out_says_so_once_and_can_be_lit_again(quench):
    stage = Stage("!")
    for _ in range(2):
        getattr(stage.sim, quench)(None)
    assert stage.play() == ["The brazier's light goes out."]
    assert not stage.sim.get(stage.brazier, ef.Lamp).lit
    stage.sim.set(stage.brazier, ef.Lamp())
    assert stage.sim.layers().light.all()


def test_a_torch_lights_swamp_gas_and_its_bearer_is_to_blame():
    stage = Stage("@...M", roofed=True)
    stage.sim.release("swamp_gas", None, 60)
    stage.sim.set(stage.hero, ef.Lamp())
    stage.play(6)
    assert stage.seen(ef.Damaged, entity=stage.monk, by=stage.hero)


@pytest.mark.parametrize("grid", GRIDS)
def test_spells_stay_in_sync(grid):
    script = {
        0: lambda sim: sim.freeze(sim.disc(4, 1, 1)),
        1: lambda sim: sim.flame(sim.cone(0, 1, 90, 6), 3),
        3: lambda sim: sim.shock((4, 0), "2d6"),
        5: lambda sim: sim.freeze(None),
    }
    events = assert_in_sync(lambda: Stage("..C~~~| @!?~M~+ .._~~~|", grid=grid).sim, 8, script)
    assert {ef.GroundTurned, ef.Shocked, ef.LampOut, ef.ObjectIgnited} <= set(map(type, events))


@pytest.mark.parametrize("floor", ["grass", "web", "wood"])
def test_fire_that_spreads_under_a_cold_brazier_lights_it_and_leaves_a_carried_lamp_dark(floor):
    def make():
        sim = ef.Simulation(24, 1, rules="roguelike")
        sim.set_fuel(floor)
        sim.spawn(ef.Position(23, 0), ef.Lamp(lit=False))
        lighter = sim.spawn(ef.Position(0, 0), ef.Health(9, 9), ef.Resistance(100), ef.Lamp(lit=False))
        sim.ignite(0, 0, by=lighter)
        return sim

    events = assert_in_sync(make, 90)
    (arrival,) = [
        each.tick for each in events if isinstance(each, ef.GroundChanged) and [23, 0] in each.caught.tolist()
    ]
    assert [each for each in events if isinstance(each, ef.LampLit)] == [ef.LampLit(arrival, 3, 4)]


def test_a_cold_brazier_beside_lava_leaves_a_level_idle():
    stage = Stage("L!")
    stage.sim.set(stage.brazier, ef.Lamp(lit=False))
    stage.play()
    assert stage.sim.idle and not stage.seen(ef.LampLit)
