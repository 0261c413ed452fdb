"""Random games on two levels: one is saved and loaded all the time, one never is, and both are recorded."""

import json
import pickle
import random

import pytest
from games import CLOAK, FOOL, TABLE

import emberfield as ef

GROUNDS = TABLE | {
    "+": ef.Ground(thing=(ef.Door(), ef.Flammable("grass"))),
    "'": ef.Ground(thing=(ef.Door(open=True), ef.Flammable("grass"))),
    "0": ef.Ground("grass", thing=(ef.Explosive("10x1//2", fuse_ticks=2),)),
    "o": "oil",
    "=": "bridge",
    ":": "chasm",
    "/": "ice",
    "L": "lava",
    "T": ef.Ground("heavy_brush", "damp", roofed=False),
}
GLYPHS, SIZE = [*GROUNDS, *",,,,,,oo"], 8
GEAR = [CLOAK, ef.Item("helm", "soft_metal", bonus=-20, quality=2), ef.Item("robe", "cloth", covers=80)]
TRAITS = [FOOL, FOOL, ef.Flight(), ef.Flying(), ef.Resistance(100), ef.Activity("asleep"), ef.Explosive("10x1//2")]
TRAITS += [ef.Lamp()]
TURNED = {"chasm": ":", "ice": "/", "water": "~"}
THINGS = [
    {"material": "paper"},
    {"traits": [ef.Flammable("wood")], "gear": GEAR},
    {"traits": [ef.Explosive("5x1//1", fuse_ticks=3)]},
]


def reloaded(fire, rng):
    if rng.random() < 0.5:
        return pickle.loads(pickle.dumps(fire))
    return ef.Bridge.from_json(json.loads(json.dumps(fire.to_json())))


def random_game(seed, reload, folder):
    rng, saves, told = random.Random(seed), random.Random(seed), []

    def point():
        return rng.randrange(SIZE), rng.randrange(SIZE)

    def dressed(key):
        traits = list(set(rng.sample(TRAITS, rng.randint(0, 2))))
        traits.sort(key=repr)
        return ef.Actor(
            key,
            *point(),
            30,
            30,
            rng.choice([None, key]),
            rng.choices(GEAR, k=rng.randint(0, 3)),
            traits,
            cells=[point()] * (rng.random() < 0.2),
            conscious=rng.choice([None, None, True, False]),
        )

    grid = rng.choice(["square8", "square4", "hex"])
    maps = [[rng.choices(GLYPHS, k=SIZE) for _ in range(SIZE)] for _ in range(2)]
    fires = [ef.Bridge(tiles, GROUNDS, roofed=True, seed=seed, grid=grid) for tiles in maps]
    recordings = [] if reload else [fire.sim.record(folder / str(depth)) for depth, fire in enumerate(fires)]
    casts, floors = [{}, {}], [{}, {}]
    for _ in range(50):
        depth, key, choice, (x, y) = rng.randrange(2), rng.choice("abcde"), rng.randrange(13), point()
        if reload and saves.random() < 0.3:
            fires[depth] = reloaded(fires[depth], saves)
        fire, cast, tiles = fires[depth], casts[depth], maps[depth]
        if choice == 0:
            fire.ignite(x, y, by=key)
        elif choice == 1:
            fire.explode(x, y, "5x1//2", by=key, kind="burst")
        elif choice == 2:
            tiles[x][y] = rng.choice(GLYPHS)
            fire.set_tile(x, y, GROUNDS[tiles[x][y]])
        elif choice == 3:
            cast.pop(key, None)
        elif choice == 4 and key in cast and key not in casts[1 - depth]:
            fire.transfer(key, fires[1 - depth], x, y)
            casts[1 - depth][key] = cast.pop(key)
        elif choice == 5:
            rng.choice([fire.flame, fire.freeze])(fire.disc(x, y, 2), by=key)
        elif choice == 6:
            fire.release(rng.choice(["poison", "swamp_gas"]), (x, y), 900, by=key)
        elif choice == 7:
            floors[depth][key] = ef.Thing(key, x, y, **rng.choice(THINGS))
        elif choice > 7:
            cast[key] = dressed(key)
        for actor in rng.sample(list(cast.values()), len(cast) // 2):
            actor.x, actor.y = point()
        if rng.random() < 0.1:
            fire.update(cast.values())
            report = fire.catch_up(time=fire.time + 450)
        else:
            report = fire.turn(cast.values(), things=floors[depth].values(), time=rng.choice([0, 50, 100, 100, 400]))
        told.append((report.things, report.states, report.fell, report.ended, report.doors, report.gases))
        told.append((report.damage, report.gear, report.moves, report.tiles, report.lines(player="a")))
        told.append([fire.story(key) for key in cast])
        for hit in report.damage:
            if hit.actor in cast:
                cast[hit.actor].hp -= hit.amount
        for x, y in zip(*report.burnt, strict=True):
            tiles[x][y] = "."
        for tile in report.tiles:
            tiles[tile.x][tile.y] = TURNED.get(tile.becomes, tiles[tile.x][tile.y])
        fire.set_tiles(tiles, GROUNDS)
    for depth, recording in enumerate(recordings):
        recording.close()
        assert ef.replay(folder / str(depth)).digest() == fires[depth].sim.digest()
    return told, [fire.sim.digest() for fire in fires]


@pytest.mark.parametrize("seed", range(6))
def test_saving_changes_nothing_that_a_game_is_told(seed, tmp_path):
    assert random_game(seed, True, tmp_path) == random_game(seed, False, tmp_path)
