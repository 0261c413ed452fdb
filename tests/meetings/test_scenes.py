"""Scenes in which two rules once met badly, each with others of its kind."""

import numpy as np
import pytest
from camps import of, person
from mixed_scenes import FEEBLE, GRIDS

import emberfield as ef

each_grid = pytest.mark.parametrize("grid", GRIDS)
each_preset = pytest.mark.parametrize("preset", ef.presets())
DAY = 43_200


def room(sim, window, floor="bare"):
    sim.set_fuel("wall", window)
    sim.set_fuel(floor, ef.Window(window.x + 1, window.y + 1, window.width - 2, window.height - 2))
    sim.set_roof(True, window)


def kinds(events):
    return [each.kind for each in of(events, ef.Damaged)]


@pytest.mark.parametrize("preset", ["tabletop", "tactical", "roguelike", "wilderness"])
@pytest.mark.parametrize("how", [ef.Posture("prone"), ef.Activity("asleep"), ef.Posture("standing")])
@pytest.mark.parametrize("fire_first", [False, True])
def test_staying_in_a_bonfire_engulfs_and_costs_more_than_running_through(preset, how, fire_first):
    sim = ef.Simulation(9, 3, rules=preset)
    stayer = None if fire_first else person(sim, 4, 1, how, hp=9999)
    sim.campfire(4, 1, "large")
    stayer = stayer or person(sim, 4, 1, how, hp=9999)
    sim.move(runner := person(sim, 0, 1, hp=9999), 8, 1)
    hurts = of(sim.advance(60), ef.Damaged)
    assert "engulfed" in [each.kind for each in hurts if each.entity == stayer]
    assert sim.get(stayer, ef.Health).hp < sim.get(runner, ef.Health).hp < 9999


@each_grid
@pytest.mark.parametrize("fuel", ["forest", "grass", "web", "oil"])
@pytest.mark.parametrize("carried", [False, True])
def test_a_keg_on_bare_ground_goes_off_once_when_fire_comes_up_to_it(grid, fuel, carried):
    sim = ef.Simulation(7, 7, grid=grid)
    (sim.spill if fuel == "oil" else sim.set_fuel)(fuel, ef.Window(0, 0, 3, 7))
    sim.spawn(ef.Position(3, 3), ef.Explosive(fuse_ticks=2), *[ef.Health(9, 9)] * carried)
    sim.ignite(0, 0)
    assert len(of(sim.run_until_idle(), ef.Exploded)) == 1


@each_preset
@pytest.mark.parametrize("to", [5, 9], ids=["into it", "through it"])
def test_a_lake_puts_out_a_crate_a_fuse_a_lamp_and_a_creature(preset, to):
    sim = ef.Simulation(11, 9, rules=preset)
    sim.set_fuel("water", ef.Window(4, 0, 3, 9))
    crate = sim.spawn(ef.Position(1, 0), ef.Flammable("lumber"))
    keg = sim.spawn(ef.Position(1, 3), ef.Explosive(fuse_ticks=20))
    lamp = sim.spawn(ef.Position(1, 6), ef.Lamp())
    sim.flame([(1, 0), (1, 3)])
    sim.step()
    sim.set_alight(orc := person(sim, 1, 8, hp=999))
    assert sim.is_burning(crate) and sim.has(keg, ef.Primed)
    for entity in (crate, keg, lamp, orc):
        sim.move(entity, to, sim.get(entity, ef.Position).y)
    assert not of(sim.advance(30), ef.Exploded)
    assert not (sim.is_burning(crate) or sim.is_burning(orc) or sim.get(lamp, ef.Lamp).lit or sim.cells_alight)


MAGIC = {
    "burst": lambda sim: sim.explode(3, 3, "20x3//5", kind="burst", magical=True),
    "feeble burst": lambda sim: sim.explode(3, 3, "1x1//5", kind="burst", magical=True),
    "flame": lambda sim: sim.flame((3, 3), magical=True),
    "keg of fire": lambda sim: (
        sim.spawn(ef.Position(3, 3), ef.Explosive(kind="burst")),
        sim.ignite(3, 3, magical=True),
    ),
}


@each_preset
@pytest.mark.parametrize("magic", MAGIC)
@pytest.mark.parametrize("hp", [9999, 1, 0], ids=["survivor", "killed by it", "corpse"])
def test_paper_never_survives_magical_fire(preset, magic, hp):
    sim = ef.Simulation(7, 7, rules=preset)
    sim.spawn(ef.Position(3, 3), ef.Health(hp, 9999), ef.Gear((ef.Item("map", "paper"),)))
    MAGIC[magic](sim)
    assert [each.item for each in of(sim.step(), ef.GearIgnited)] == ["map"]


@pytest.mark.parametrize(
    ("materials", "engulfs"),
    [
        (["paper"] * 8, False),
        (["thin_wood", "thick_wood", "bone", "liquid", "rope"], False),
        (["cloth", "leather", "paper"], False),
        (["cloth", "cloth", "leather"], True),
    ],
)
def test_burning_gear_engulfs_only_if_it_covers_over_half_the_body(materials, engulfs):
    sim = ef.Simulation(9, 1)
    gear = ef.Gear(tuple(ef.Item(f"item {number}", each, bonus=-20) for number, each in enumerate(materials)))
    sim.flame((2, 0))
    sim.move(person(sim, 0, 0, gear, FEEBLE, ef.Steered(), hp=999), 8, 0)
    harm = kinds(sim.advance(40))
    assert ("engulfed" in harm, "gear" in harm) == (engulfs, not engulfs)


WETTINGS = {
    "douse": lambda sim: sim.douse(),
    "pour_water": lambda sim: sim.pour_water(1, 1, 200),
    "a splash": lambda sim: sim.pour_water(1, 1, 1),
    "rain": lambda sim: (sim.set_rain("downpour", 100), sim.advance(99)),
    "buckets": lambda sim: (sim.flame((1, 1)), sim.crew(0, 0, 20, "buckets"), sim.advance(10)),
}


@each_preset
@pytest.mark.parametrize("wetting", WETTINGS)
@pytest.mark.parametrize("was", ["dry", "damp"])
def test_all_that_water_has_wetted_dries_to_what_it_was(preset, wetting, was):
    sim = ef.Simulation(5, 5, rules=preset)
    sim.set_fuel("hardwood", (1, 1))
    crate = sim.spawn(ef.Position(1, 1), ef.Flammable("hardwood", was))
    WETTINGS[wetting](sim)
    assert sim.cell(1, 1).moisture != "dry"
    sim.set_moisture("wet", (4, 4))
    sim.advance(DAY)
    assert (sim.cell(1, 1).moisture, sim.get(crate, ef.Flammable).moisture) == ("dry", was)
    assert sim.cell(4, 4).moisture == "wet"


@each_grid
@pytest.mark.parametrize("barrier", ["wooden door", "iron door", "wood_wall", "wall"])
@pytest.mark.parametrize(("charge", "charges"), [("3x1//5", 1), ("20x3//5", 100)])
def test_a_blast_harms_behind_a_barrier_if_and_only_if_it_breaks_that(grid, barrier, charge, charges):
    sim = ef.Simulation(11, 7, grid=grid)
    sim.set_fuel("wall", ef.Window(5, 0, 1, 7))
    sim.set_fuel("bare" if "door" in barrier else barrier, (5, 3))
    if "door" in barrier:
        sim.spawn(ef.Position(5, 3), ef.Door(), *[ef.Flammable("lumber")] * ("wooden" in barrier))
    person(sim, 6, 3)
    sim.explode(4, 3, charge, charges=charges)
    breaks = charges > 1 and barrier != "wall"
    assert (bool(kinds(sim.step())), not sim.cell(5, 3).solid) == (breaks, breaks)


@pytest.mark.parametrize("kind", ["blast", "burst", "acid"])
@pytest.mark.parametrize("strength", [20, 31])
def test_in_the_outer_band_each_step_of_efficiency_harms_more(kind, strength):
    sim = ef.Simulation(12, 1)
    victim = person(sim, 8, 0, hp=999)
    means = [sim.preview_blast(0, 0, f"{strength}x{n}//10", kind=kind).victims[victim].mean for n in range(1, 6)]
    assert means[0] > 0 and means == sorted(set(means))


@pytest.mark.parametrize("preset", ["tabletop", "roguelike"])
def test_a_storm_lights_nothing_under_a_roof(preset):
    sim = ef.Simulation(12, 12, rules=preset)
    room(sim, ef.Window(0, 0, 12, 12), "grass")
    sim.spill("oil", ef.Window(1, 1, 5, 10))
    for x in range(1, 11):
        sim.spawn(ef.Position(x, 3), ef.Explosive(), ef.Metal(400))
        sim.spawn(ef.Position(x, 8), ef.Gear((ef.Item("map", "paper"),)))
    sim.set_storm(100)
    events = sim.advance(3000)
    assert of(events, ef.LightningStruck)
    assert not (of(events, ef.GroundChanged) or of(events, ef.Exploded) or of(events, ef.GearIgnited))


OBSTACLES = {
    "bonfire": lambda sim: sim.campfire(8, 3, "large"),
    "small campfire": lambda sim: sim.campfire(8, 3, "small"),
    "lava": lambda sim: sim.set_fuel("lava", (8, 3)),
    "chasm": lambda sim: sim.set_fuel("chasm", (8, 3)),
}


@each_grid
@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_an_animal_that_flees_a_fire_goes_round_another_danger(grid, obstacle):
    sim = ef.Simulation(30, 7, grid=grid)
    OBSTACLES[obstacle](sim)
    sim.flame(ef.Window(2, 0, 1, 7), 30)
    deer = person(sim, 4, 3, ef.Flight())
    events = sim.advance(20)
    path = [point for move in of(events, ef.Moved) for point in move.path]
    assert path and (8, 3) not in path and not kinds(events) and sim.get(deer, ef.Position).x > 4


@each_grid
@pytest.mark.parametrize("preset", ["tabletop", "roguelike"])
@pytest.mark.parametrize("exit_", ["open", "a shut door"])
def test_people_leave_a_smoky_hall_alive(grid, preset, exit_):
    sim = ef.Simulation(36, 5, grid=grid, rules=preset)
    room(sim, ef.Window(0, 0, 22, 5))
    sim.set_fuel("bare", (21, 2))
    if exit_ != "open":
        sim.spawn(ef.Position(21, 2), ef.Door())
    sim.set_fuel("lumber", ef.Window(1, 1, 3, 3))
    for x in (6, 12, 19):
        person(sim, x, 2, ef.Flight("clever"))
    sim.flame(ef.Window(1, 1, 3, 3))
    events = sim.advance(300)
    assert not (kinds(events) or of(events, ef.KnockedOut))


@each_grid
@pytest.mark.parametrize("preset", ["tabletop", "tactical", "roguelike"])
@pytest.mark.parametrize("mind", ["animal", "clever"])
@pytest.mark.parametrize("kegs", [1, 2])
def test_one_who_can_flee_leaves_the_reach_of_a_lit_keg_and_of_those_that_it_will_set_off(grid, preset, mind, kegs):
    sim = ef.Simulation(30, 5, grid=grid, rules=preset)
    for x in (2, 6)[:kegs]:
        sim.spawn(ef.Position(x, 2), ef.Explosive("20x3//5", fuse_ticks=12))
    person(sim, 3, 2, ef.Flight(mind))
    sim.ignite(2, 2)
    events = sim.advance(20)
    assert len(of(events, ef.Exploded)) == kegs and not kinds(events)


@each_grid
@pytest.mark.parametrize("mind", ["animal", "clever"])
@pytest.mark.parametrize("corner", [(1, 1), (10, 7)])
def test_a_puddle_of_fire_across_a_shut_room_traps_nobody(grid, mind, corner):
    sim = ef.Simulation(12, 9, grid=grid, rules="roguelike")
    room(sim, ef.Window(0, 0, 12, 9))
    sim.spill("oil", ef.Window(5, 4, 2, 1))
    sim.ignite(5, 4)
    person(sim, *corner, ef.Flight(mind))
    events = sim.run_until_idle()
    assert not (of(events, ef.Trapped) or kinds(events))


@pytest.mark.parametrize("meddle", ["move", "set"])
def test_a_bridge_puts_an_actor_back_where_the_game_says(meddle):
    fire, actors = ef.Bridge(["......"], {".": "bare"}), [ef.Actor("hero", 1, 0, 9, 9)]
    fire.turn(actors)
    hero = fire.entity("hero")
    fire.sim.move(hero, 5, 0) if meddle == "move" else fire.sim.set(hero, ef.Position(5, 0))
    fire.turn(actors)
    assert fire.sim.get(hero, ef.Position) == ef.Position(1, 0)


@pytest.mark.parametrize("floor", ["grass", "lumber"])
def test_a_dungeons_smoke_does_not_knock_out_the_player(floor):
    rows = ["#########", *["#,,,,,..#"] * 5, "#########"]
    fire = ef.Bridge(rows, {"#": "wall", ",": floor, ".": "bare"}, roofed=True)
    fire.ignite(1, 1)
    events = [each for _ in range(80) for each in fire.turn([ef.Actor("hero", 7, 5, 999, 999)]).events]
    assert of(events, ef.SmokeEntered) and not of(events, ef.KnockedOut)


@pytest.mark.parametrize("floor", ["oil", "alcohol", "grass", "wood"])
def test_a_dungeons_door_burns_down_in_tens_of_turns(floor):
    door = ef.Ground(thing=(ef.Door(), ef.Flammable("lumber")))
    fire = ef.Bridge([",,+."], {",": floor, "+": door, ".": "bare"}, roofed=True)
    fire.ignite(0, 0)
    assert of(fire.turn([], ticks=40).events, ef.ObjectBurntOut)


@pytest.mark.parametrize("dtype", [np.int32, np.uint8])
def test_character_codes_are_read_as_their_glyphs(dtype):
    codes = np.array([[ord(glyph) for glyph in "#..#"]], dtype)
    assert ef.Bridge(codes, {"#": "wall", ...: "grass"}, order="yx").layers().solid.sum() == 2


@pytest.mark.parametrize("barrier", ["door", "wood_wall"])
def test_water_can_be_thrown_at_a_burning_door_or_wall_and_does_not_pass_it(barrier):
    sim = ef.Simulation(3, 1)
    sim.spawn(ef.Position(1, 0), ef.Door(), ef.Flammable("lumber")) if barrier == "door" else sim.set_fuel(
        barrier, (1, 0)
    )
    sim.flame((1, 0))
    assert sim.cells_alight == 1 and sim.pour_water(1, 0, 100) == 1 and not sim.cells_alight
    assert sim.cell(0, 0).moisture == sim.cell(2, 0).moisture == "dry"
