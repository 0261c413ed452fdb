"""A game's whole turn through the bridge, and the bridge's smaller calls on a small map and a huge one."""

from collections.abc import Iterator

import numpy as np
from busy_game import play_busy, quiet_turn
from game import TABLE, play
from harness import Result, against, best, solve

import emberfield as ef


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
                (
                    "with cloaks, log and tiles as well",
                    {"roofed": True, "dressed": True, "log": True},
                    1 if compiled else 3,
                ),
            ):
                seconds = np.mean([min(play(seed=seed, **options) for _ in range(3)) for seed in (1, 2)])
                label = f"a turn {name}, {'numba' if compiled else 'no numba'} / static solve"
                yield against(label, float(seconds), solve(80, 50), target)
            how = "numba" if compiled else "no numba"
            runs = [np.min([play_busy(seed) for _ in range(3)], axis=0) for seed in (1, 2)]
            mean, worst = float(np.mean(runs)), float(np.max(runs))
            label = f"spells, gases, lamps, half fleeing, {how} / static solve"
            yield against(f"a turn with {label}", mean, solve(80, 50), 2 if compiled else None)
            yield against(f"the worst with {label}", worst, solve(80, 50), 5 if compiled else None)
            lit, empty = np.min([[quiet_turn(500, 50), quiet_turn(0, 0)] for _ in range(5)], axis=0).tolist()
            yield against(f"a quiet turn with its light, {how}: 500 lava cells and 50 lamps / none", lit, empty, 1.2)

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
