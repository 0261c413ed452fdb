import contextlib
import random

import pytest
from sync import assert_in_sync

import emberfield as ef

WIDTH, HEIGHT = 22, 14
QUICK = {
    "scale": {"turn_ticks": 4, "round_ticks": 1},
    "temperature": {"every_ticks": 9},
    "campfire": {"sparks": {"catch_one_in": 2}, "site": {"left_feet": 50}},
    "weather": {"drying_ticks": 6, "rains": {"heavy": {"soaking_ticks": 5}}},
}


def meddle(sim, seed):
    """One command at random. Some are refused, which must change nothing."""
    dice = random.Random(seed)

    def point():
        return dice.randrange(WIDTH), dice.randrange(HEIGHT)

    def one(*kinds):
        return dice.choice(sim.entities(*kinds) or [999])

    fire, who, crew = one(ef.Campfire), one(ef.Health), one(ef.Crew)
    area = ef.Window(dice.randrange(WIDTH - 3), dice.randrange(HEIGHT - 5), dice.randint(1, 3), dice.randint(1, 5))
    size, tool = dice.choice(["small", "medium", "large"]), dice.choice(["shovels", "buckets"])
    role = dice.choice([ef.Keeper(), ef.Sentry(), ef.Steered(), ef.Activity(), ef.Flight(), ef.Crew(3)])
    commands = [
        lambda: sim.campfire(*point(), size, wood_hours=0.01),
        lambda: sim.lay_campfire(*point(), size),
        lambda: sim.spawn(ef.Position(*point()), ef.Health(25, 25), ef.Sentry(), ef.Keeper()),
        lambda: sim.spawn(ef.Position(*point()), ef.Health(25, 25), ef.Gear((ef.Item("cloak", "cloth"),))),
        lambda: sim.spawn(ef.Position(*point()), ef.Flammable("grass"), ef.Door()),
        lambda: sim.spawn(ef.Position(*point()), ef.Explosive("10x1//3", fuse_ticks=dice.randrange(4))),
        lambda: sim.spill("oil", area),
        lambda: sim.set(one(), role),
        lambda: sim.set(one(), ef.Position(*point())),
        lambda: sim.unset(one(), dice.choice([ef.Health, ef.Crew, ef.Sentry, ef.Position, ef.Fuel])),
        lambda: sim.remove(one()),
        lambda: sim.extinguish(one()),
        lambda: sim.move(who, *point()),
        lambda: sim.bed_down(who, fire, dice.randrange(12)),
        lambda: sim.stand_by(who, fire, dice.randrange(12)),
        lambda: sim.refuel(fire),
        lambda: sim.gather_fuel(fire, [who, one(ef.Health)], hours=2),
        lambda: sim.find_fuel(who, "desert", "winter", on_the_move=True),
        lambda: sim.clear_site(fire, who),
        lambda: sim.light_campfire(fire, who, skilled=True),
        lambda: sim.put_out_campfire(fire, who),
        lambda: sim.stop_work(one()),
        lambda: sim.crew(*point(), dice.randint(1, 12), tool),
        lambda: sim.send_crew(crew, dice.choice([None, point()])),
        lambda: sim.dig_firebreak(crew, area),
        lambda: sim.firebreak(area),
        lambda: sim.pour_water(*point(), dice.randrange(30)),
        lambda: sim.set_fuel(dice.choice(["wall", "water", "heavy_brush", "grass"]), area),
        lambda: sim.set_roof(True, area),
        lambda: sim.ignite(*point()),
        lambda: sim.set_wind(dice.randrange(35), dice.randrange(360)),
        lambda: sim.set_gusts(dice.randrange(9), 30, 5),
        lambda: sim.set_rain(dice.choice(["none", "heavy"]), 8),
        lambda: sim.set_temperature(dice.choice([-10, 50, 100])),
        lambda: (sim.people_needed(), sim.felt_temperature(who), sim.strip_holds(area)),
    ]
    for command in commands[:1] + commands[2:4] if seed % 1000 == 0 else dice.sample(commands, 3):
        with contextlib.suppress(ef.EmberfieldError):
            command()


@pytest.mark.parametrize("seed", range(6))
def test_random_camps_stay_in_sync(seed):
    def make():
        base = ("tabletop", "roguelike", "tactical", "wilderness", "battlesystem")[seed % 5]
        grid = ("square8", "hex", "square4")[seed % 3]
        sim = ef.Simulation(WIDTH, HEIGHT, seed=seed, grid=grid, rules=QUICK | {"base": base})
        sim.set_fuel("light_brush")
        return sim

    times = [0, *random.Random(seed).sample(range(1, 100), 25)]
    assert assert_in_sync(make, 120, {tick: lambda sim, n=seed * 1000 + tick: meddle(sim, n) for tick in times})
