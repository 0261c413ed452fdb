"""A game's whole turn through the bridge, and the bridge's smaller calls on a small map and a huge one."""

import time
from collections.abc import Iterator

import numpy as np
from harness import Result, against, best, solve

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


def play(roofed: bool, seed: int, dressed: bool = False, log: bool = False, wary: bool = False) -> float:
    """Mean seconds a turn. Every monster wanders, into flames too unless `wary`; one that dies is replaced."""
    rng = np.random.default_rng(seed)
    tiles = dungeon(80, 50, rng)
    cost, floor = (tiles != 2).astype(np.int8), np.argwhere(tiles != 2)
    fire = ef.Bridge(tiles, TABLE, roofed=roofed, seed=seed)
    fire.sim.ignite_area(ef.Window(44, 24, 2, 2))
    fire.sim.advance(8)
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
        start = time.process_time()
        report = fire.turn([ef.Actor(each, each.x, each.y, each.hp, 30, "the orc", gear) for each in monsters])
        for hit in report.damage:
            hit.actor.hp -= hit.amount
        layers = fire.layers()
        _, _, costs = layers.opaque, layers.light, layers.path_cost(cost)
        if log:
            _ = report.lines(visible, monsters[0]), report.burnt
        spent += time.process_time() - start
        assert fire.sim.cells_alight, "the map must burn for the whole of the run"
    return spent / TURNS


def wildfire(size: int) -> ef.Bridge:
    fire = ef.Bridge(np.ones((size, size), np.int8), TABLE)
    fire.sim.ignite_area(ef.Window(0, 0, size // 2, size))
    fire.sim.advance(5)
    return fire


def results() -> Iterator[Result]:
    ef.warm_up()
    for compiled in [True, False] if ef.numba_enabled() else [False]:
        with ef.use_numba(compiled):
            for name, options, target in (
                ("outdoors, wary monsters", {"roofed": False, "wary": True}, 1 if compiled else 5),
                ("in a dungeon, wary monsters", {"roofed": True, "wary": True}, 1 if compiled else 5),
                ("in a dungeon, heedless monsters", {"roofed": True}, 1 if compiled else 5),
                ("with cloaks, log and tiles as well", {"roofed": True, "dressed": True, "log": True}, None),
            ):
                seconds = np.mean([min(play(seed=seed, **options) for _ in range(3)) for seed in (1, 2)])
                label = f"a turn {name}, {'numba' if compiled else 'no numba'} / static solve"
                yield against(label, float(seconds), solve(80, 50), target)

    def dig(fire: ef.Bridge) -> None:
        for x in range(50):
            fire.set_tile(x, 3, "wall")

    def read_log(report: ef.Report, size: int) -> None:
        for _ in range(20):
            report.lines(np.ones((20, 20), np.bool_), window=(size // 2 - 5, 10, 20, 20))

    small, huge = wildfire(64), wildfire(1024)
    yield against(
        "set_tile, 1024x1024 / 64x64", best(lambda: wildfire(1024), dig, 2), best(lambda: wildfire(64), dig), 2
    )
    yield against(
        "log lines for a window, 1024x1024 / 64x64, half of each alight",
        best(lambda: huge.turn([], 2), lambda report: read_log(report, 1024), 1),
        best(lambda: small.turn([], 2), lambda report: read_log(report, 64), 1),
    )


if __name__ == "__main__":
    for result in results():
        print(result)
