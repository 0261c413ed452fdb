"""The engine still plays its golden recordings. To rewrite them: EMBERFIELD_UPDATE_GOLDENS=1 pytest this file."""

from pathlib import Path

import numpy as np
import pytest

import emberfield as ef
from emberfield.engine.commands.decorators import COMMANDS
from emberfield.engine.saves.frames import TRACE
from emberfield.engine.schedule import in_order
from emberfield.testing import golden

GOLDENS = Path(__file__).parents[2] / "goldens"
QUICK_TURNS = {
    "scale": {"round_ticks": 4, "turn_ticks": 8},
    "temperature": {"every_ticks": 20},
    "harm": {"close_heat": {"grace_ticks": 2, "every_ticks": 5}},
    "campfire": {"sparks": {"catch_one_in": 1}},
    "lightning": {"warning_ticks": 2},
}
"""So that a night's camping fits in a short recording."""


def person(sim, x, y, *more, hp=60):
    gear = ef.Gear((ef.Item("cloak", "cloth"), ef.Item("mail", "hard_metal", kind="armour")))
    return sim.spawn(ef.Position(x, y), ef.Health(hp, hp), ef.Abilities(constitution=12, wisdom=4), gear, *more)


def wildfire(sim):
    sim.set_fuel("grass")
    sim.set_fuel("light_brush", ef.Window(8, 0, 6, 5))
    sim.set_fuel("wall", ef.Window(5, 6, 1, 4))
    sim.set_moisture("damp", ef.Window(0, 7, 4, 3))
    sim.spill("oil", ef.Window(6, 8, 7, 1))
    sim.set_wind(8, towards=70)
    sim.set_gusts(4, 30, every_ticks=6)
    sim.spawn(ef.Position(6, 3), ef.Flammable("grass"), ef.Fuel(6))
    sim.spawn(ef.Position(3, 3), ef.Flammable())
    sim.ignite(2, 4, by=sim.spawn(ef.Name("arsonist")))
    sim.advance(14)
    sim.firebreak(ef.Window(11, 0, 1, 7))
    sim.pour_water(3, 4, 40)
    sim.set_rain("light", ticks=10)
    sim.advance(16)
    sim.douse(ef.Window(0, 0, 5, 10))
    sim.advance(10)


def creatures(sim):
    sim.set_fuel("grass", ef.Window(0, 0, 9, 10))
    victims = [person(sim, 3, y, hp=200) for y in (2, 4, 6, 8)]
    person(sim, 7, 4, ef.Flight())
    friend, frail = person(sim, 12, 1), person(sim, 2, 9, hp=12)
    sim.ignite_area(ef.Window(1, 1, 4, 9), by=friend)
    sim.advance(8)
    sim.move(victims[0], 11, 1)
    sim.smother(victims[0], by=friend)
    sim.set(victims[1], ef.Position(12, 6))
    sim.drop_and_roll(victims[1])
    sim.drop_item(victims[2], "mail")
    sim.advance(12)
    sim.afflict(friend, sim.afflictions(victims[2]))
    sim.update_creatures([(friend, 12, 3, 50, 60, None)])
    sim.extinguish(victims[2])
    sim.unset(friend, ef.Gear)
    sim.set_conscious(friend, False)
    sim.revive(friend)
    sim.remove(frail)
    sim.advance(20)


def cellar(sim):
    sim.set_fuel("wall")
    sim.set_fuel("bare", ef.Window(1, 1, 8, 3))
    sim.set_fuel("grass", ef.Window(1, 1, 3, 3))
    sim.set_roof()
    door = sim.spawn(ef.Position(9, 2), ef.Door())
    sim.set_fuel("bare", ef.Window(9, 2, 4, 1))
    person(sim, 8, 1)
    sim.afflict(person(sim, 12, 2), ef.Afflictions(knocked_out=True, wakes_in=4))
    sim.ignite_area(ef.Window(1, 1, 3, 3))
    sim.advance(25)
    sim.set(door, ef.Door(open=True))
    sim.release("poison", (12, 2), 400)
    sim.release("swamp_gas", (10, 2), 100)
    sim.spawn(ef.Position(11, 2), ef.Lamp())
    sim.advance(20)


def storm(sim):
    sim.set_fuel("grass", ef.Window(0, 0, 4, 4))
    sim.set_heights(np.add.outer(np.arange(14), np.arange(10)))
    sim.set_height(40, (12, 8))
    sim.set_cover(sim.cover_names[-1], (13, 0))
    person(sim, 12, 8, ef.CourtingLightning(), hp=200)
    sapper = person(sim, 9, 2, hp=200)
    sim.spawn(ef.Position(2, 2), ef.Explosive("8x2//2", fuse_ticks=3))
    keg = sim.spawn(ef.Position(9, 4), ef.Explosive())
    sim.set_storm(50, ticks=20)
    sim.explode(1, 1, "6x1//1", by=sapper, kind="burst")
    sim.advance(10)
    sim.detonate(keg, by=sapper)
    sim.strike(0, 9)
    sim.advance(20)


def camp(sim):
    sim.set_fuel("grass", ef.Window(0, 0, 7, 10))
    sim.set_temperature(-20)
    sim.set_time(21.5)
    sim.set_wind(12, towards=0)
    cook, sleeper = person(sim, 10, 4, ef.Keeper()), person(sim, 11, 7)
    person(sim, 4, 8, ef.Sentry())
    person(sim, 1, 5, ef.Sentry())
    hearth, spare = sim.lay_campfire(11, 4, "small"), sim.campfire(3, 7, "large")
    sim.light_campfire(hearth, by=cook, magic=True)
    sim.stand_by(person(sim, 4, 7), spare, 2)
    sim.bed_down(sleeper, hearth, 5)
    sim.find_fuel(cook, "forest", "summer")
    sim.gather_fuel(hearth, by=cook, hours=1)
    sim.advance(25)
    sim.stop_work(cook)
    sim.stand_by(cook, hearth, 5)
    sim.refuel(spare)
    sim.clear_site(hearth, by=cook)
    sim.advance(25)
    sim.put_out_campfire(hearth, by=cook, gallons=5)
    sim.campfire(1, 1, "small")
    sim.advance(40)


def crews(sim):
    sim.set_fuel("light_brush")
    sim.ignite_area(ef.Window(1, 1, 2, 2))
    diggers, fighters = sim.crew(10, 8, 20), sim.crew(8, 2, 10, "buckets", hold=True)
    sim.dig_firebreak(diggers, ef.Window(9, 5, 1, 4))
    sim.advance(15)
    sim.send_crew(fighters)
    sim.advance(30)


def dungeon(sim):
    sim.set_fuel("lava", (0, 0))
    sim.set_fuel("web", ef.Window(1, 0, 3, 1))
    sim.set_fuel("bridge", ef.Window(0, 4, 4, 1))
    sim.set_fuel("water", ef.Window(8, 0, 4, 4))
    sim.set_fuel("chasm", (13, 6))
    sim.spill("oil", ef.Window(8, 8, 3, 1))
    wizard, rat = person(sim, 6, 4, ef.Lamp()), person(sim, 6, 7)
    person(sim, 2, 4, hp=200)
    person(sim, 9, 3)
    sim.flame(sim.ray(6, 4, 0, 4), 9, by=wizard)
    sim.set_alight(rat, by=wizard)
    sim.shock((11, 0), "3d6", by=wizard)
    sim.mark_danger((13, 9), ticks=5)
    sim.flame((0, 0), 2)
    sim.set_item_alight(sim.spawn(ef.Position(6, 9), ef.Gear((ef.Item("map", "paper"),))), 0, 3, by=wizard)
    sim.spawn(ef.Position(0, 1), ef.Flammable())
    sim.spawn(ef.Position(3, 0), ef.Lamp(lit=False))
    bat = sim.spawn(ef.Position(13, 6), ef.Health(30, 30), ef.Flying())
    sim.advance(10)
    sim.hurt(bat, 30, "arrow")
    sim.mop_up((8, 8))
    sim.freeze(sim.disc(9, 1, 1), by=wizard)
    sim.flame((9, 1))
    sim.advance(30)


def windy_plain(sim):
    sim.set_fuel("grass")
    sim.set_wind(25, towards=70)
    sim.ignite(1, 6)
    sim.advance(40)


@ef.register
class Rumbled(ef.Event, frozen=True):
    entity: int


def own_hazard(sim):
    miner, saboteur = person(sim, 3, 3, ef.DamageResistance.of(rock=50)), person(sim, 9, 9)
    sim.emit(Rumbled(sim.tick, miner))
    sim.hurt(miner, "4d6", "rock", by=saboteur, rolls=(sim.roll("1d20", miner, "dodge"),))
    sim.advance(2)
    sim.set(saboteur, ef.Health(0, 60))
    sim.advance(2)


RUNS = {
    own_hazard: {"rules": {"game": {"rockfall": {"dice": "4d6"}}}},
    wildfire: {"grid": "hex", "rules": {"spread": {"roughness": 0.2}}},
    creatures: {},
    dungeon: {"rules": "roguelike"},
    windy_plain: {"rules": "battlesystem"},
    cellar: {"rules": "roguelike"},
    storm: {"grid": "square4", "rules": QUICK_TURNS},
    camp: {"rules": QUICK_TURNS},
    crews: {"order": "yx", "rules": QUICK_TURNS},
}


@pytest.mark.parametrize("run", RUNS)
def test_a_run_matches_its_golden(run):
    with golden(ef.Simulation(14, 10, seed=11, **RUNS[run]), GOLDENS / f"{run.__name__}.efr") as sim:
        run(sim)


def test_between_them_the_goldens_exercise_every_system_and_every_command():
    recordings = [ef.Recording.load(GOLDENS / f"{run.__name__}.efr") for run in RUNS]
    reels = [recording._frames for recording in recordings]
    acted = {name for reel in reels for each in reel.entries if each.kind == TRACE for name, _ in reel.trace(each)}
    assert {system.__name__ for system in in_order(ef.Simulation._all_subjects())} - acted == set()
    assert COMMANDS.keys() - {name for recording in recordings for _, name, _ in recording.commands()} == set()
