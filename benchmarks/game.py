"""A game's turns on a burning 80x50 level. It imports no baseline, and so no numba."""

import time
from collections.abc import Callable

import numpy as np

import emberfield as ef

TABLE = {0: "bare", 1: "grass", 2: "wall"}
TURNS = 60
CLOAK = (ef.Item("cloak", "cloth"),)


class Monster:
    def __init__(self, x: int, y: int) -> None:
        self.x, self.y, self.hp = x, y, 30


def dungeon(width: int, height: int, rng: np.random.Generator) -> np.ndarray:
    """Rooms of ten cells a side, with wide gaps in their walls and grass on most of their floors."""
    tiles = (rng.random((width, height)) < 0.8).astype(np.int8)
    xs, ys = np.indices(tiles.shape) % 10
    tiles[((xs == 0) & (abs(ys - 5) > 1)) | ((ys == 0) & (abs(xs - 5) > 1))] = 2
    return tiles


def play(
    roofed: bool,
    seed: int,
    dressed: bool = False,
    log: bool = False,
    wary: bool = False,
    clock: Callable[[], float] = time.process_time,
    after_turn: Callable[[float], object] = float,
    rules: str | dict[str, object] = "roguelike",
    prepare: Callable[[ef.Bridge], object] = id,
) -> float:
    """Mean seconds a turn. Every monster wanders, into flames too unless `wary`; one that dies is replaced."""
    rng = np.random.default_rng(seed)
    tiles = dungeon(80, 50, rng)
    cost, floor = (tiles != 2).astype(np.int8), np.argwhere(tiles != 2)
    fire = ef.Bridge(tiles, TABLE, roofed=roofed, seed=seed, rules=rules)
    fire.sim.ignite_area(ef.Window(44, 24, 2, 2))
    fire.sim.advance(8)
    prepare(fire)
    monsters = [Monster(*point) for point in rng.choice(floor, 50).tolist()]
    gear, visible, spent = CLOAK * dressed, np.zeros(tiles.shape, np.bool_), 0.0
    visible[30:50, 15:35] = True
    fire.update([ef.Actor(each, each.x, each.y, each.hp, 30, "the orc", gear) for each in monsters])
    costs = cost
    for _ in range(TURNS):
        monsters = [each if each.hp > 0 else Monster(*rng.choice(floor).tolist()) for each in monsters]
        for each in monsters:
            ways = [(each.x + dx, each.y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
            ways = [(x, y) for x, y in ways if 0 <= x < 80 and 0 <= y < 50 and cost[x, y]]
            least = min(costs[way] for way in ways)
            ways = [way for way in ways if costs[way] == least or not wary]
            each.x, each.y = ways[rng.integers(len(ways))]
        start = clock()
        report = fire.turn([ef.Actor(each, each.x, each.y, each.hp, 30, "the orc", gear) for each in monsters])
        for hit in report.damage:
            hit.actor.hp -= hit.amount
        layers = fire.layers()
        _, _, costs = layers.opaque, layers.light, layers.path_cost(cost)
        if log:
            _ = report.lines(visible, monsters[0]), report.burnt
        seconds = clock() - start
        spent += seconds
        after_turn(seconds)
        assert fire.sim.cells_alight, "the map must burn for the whole of the run"
    return spent / TURNS
