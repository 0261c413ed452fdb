"""Turns on an 80x50 level with all that a dungeon has, and on one where nothing happens."""

import time
from collections.abc import Callable

import numpy as np
from game import CLOAK, TABLE, TURNS, Monster, dungeon

import emberfield as ef

LAVA, BRAZIER, BOG, WATER = 3, 4, 5, 6
GROUNDS = TABLE | {
    LAVA: "lava",
    BRAZIER: ef.Ground(thing=(ef.Lamp(),)),
    BOG: ef.Ground(thing=(ef.Vent("swamp_gas", 10, 80),)),
    WATER: "water",
}
TRAITS = [(ef.Lamp(),), (ef.Flight("clever"),), (), (ef.Flight(),), (), (ef.Flight("clever"),), (), (ef.Flight(),)]
"""Half flee, and one in eight carries a torch."""
SPELL_TURNS = 3
"""A spell is cast once in so many."""


def cast(fire: ef.Bridge, spell: int, mage: Monster, target: Monster) -> None:
    if spell == 0:
        fire.flame(fire.disc(target.x, target.y, 2), by=mage)
    elif spell == 1:
        fire.release("poison", (target.x, target.y), 2000, by=mage)
    elif spell == 2:
        fire.flame(fire.ray(mage.x, mage.y, target.x, target.y), 2, by=mage)
    elif spell == 3:
        fire.freeze(fire.disc(target.x, target.y, 2), by=mage)
    else:
        fire.shock(fire.cone(target.x, target.y, 90, 4), "2d4", by=mage)


def play_busy(seed: int, clock: Callable[[], float] = time.process_time) -> list[float]:
    """Seconds for each turn: the full turn of `game.play`, with spells, gases, lamps and half the actors fleeing."""
    rng = np.random.default_rng(seed)
    tiles = dungeon(80, 50, rng)
    tiles[5::20, 5::20], tiles[62:64, 32:34], tiles[22:28, 12:18] = BRAZIER, BOG, WATER
    cost, floor = (tiles != 2).astype(np.int8), np.argwhere(tiles != 2)
    fire = ef.Bridge(tiles, GROUNDS, roofed=True, seed=seed)
    fire.ignite_area(ef.Window(44, 24, 2, 2))
    fire.sim.advance(8)
    visible = np.zeros(tiles.shape, np.bool_)
    visible[30:50, 15:35] = True
    monsters = [Monster(*point) for point in rng.choice(floor, 50).tolist()]
    traits = TRAITS * 7

    def actors() -> list[ef.Actor]:
        return [
            ef.Actor(m, m.x, m.y, m.hp, 30, "the orc", CLOAK, own) for m, own in zip(monsters, traits, strict=False)
        ]

    fire.update(actors())
    moves: dict[Monster, tuple[int, int]] = {}
    times = []
    for turn in range(TURNS):
        monsters = [each if each.hp > 0 else Monster(*rng.choice(floor).tolist()) for each in monsters]
        for each in monsters:
            ways = [(each.x + dx, each.y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
            ways = [(x, y) for x, y in ways if 0 <= x < 80 and 0 <= y < 50 and cost[x, y]]
            each.x, each.y = moves.get(each) or ways[rng.integers(len(ways))]
        target = monsters[rng.integers(1, 50)]
        start = clock()
        if turn % SPELL_TURNS == 0:
            cast(fire, turn // SPELL_TURNS % 5, monsters[0], target)
        report = fire.turn(actors())
        for hit in report.damage:
            hit.actor.hp -= hit.amount
        moves = {move.actor: move.path[0] for move in report.moves}
        layers = fire.layers()
        _ = layers.opaque, layers.light, layers.path_cost(cost), report.lines(visible, monsters[0]), report.burnt
        times.append(clock() - start)
        assert fire.sim.cells_alight, "the map must burn for the whole of the run"
    return times


def quiet_turn(lava: int, lamps: int, clock: Callable[[], float] = time.process_time) -> float:
    """Mean seconds for a turn and its light, while the player walks to and fro and nothing else happens."""
    rng = np.random.default_rng(0)
    tiles = dungeon(80, 50, rng)
    tiles[tiles == 1] = 0
    pools = [(x, y) for x, y in np.argwhere(tiles == 0).tolist() if x > 20 and 2 < x % 10 < 8 and 2 < y % 10 < 8]
    for point in pools[:lava]:
        tiles[point] = LAVA
    for point in rng.permutation(np.argwhere(tiles == 0))[:lamps].tolist():
        tiles[tuple(point)] = BRAZIER
    assert ((tiles == LAVA).sum(), (tiles == BRAZIER).sum()) == (lava, lamps)
    fire = ef.Bridge(tiles, GROUNDS, roofed=True)

    def turn(number: int) -> None:
        fire.turn([ef.Actor("hero", 3 + number % 2, 3, 30, 30)])
        _ = fire.layers().light

    for number in range(4):
        turn(number)
    start = clock()
    for number in range(200):
        turn(number)
    return (clock() - start) / 200
