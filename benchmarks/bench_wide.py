"""Ticks, commands, queries, replay and the bridge, on every grid and preset, with and without numba, at two sizes."""

import functools
import gc
import itertools
import tempfile
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, median

from harness import Result, against, best, show, solve
from wide import bursts, churn
from wide.cases import LOCAL, WHOLE, check_complete
from wide.scenes import countryside, pitch_camps

import emberfield as ef

USUAL, TENFOLD = (80, 50), (250, 160)
GRIDS = ("square8", "square4", "hex")
TICKS = 12
SHOWN = 6
"""How many of the dearest cases get a row."""
MOST_GROWTH = {"local": 2.0, "whole": 15.0}
"""On ten times the map, with ten times the fires and the crowd."""

Timings = dict[str, dict[str, list[float]]]
"""For each case and each setting: the seconds at the usual size, and at ten times it."""


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def replayed_tick(sim: ef.Simulation) -> float:
    """Opening the recording is counted in."""
    with sim.record() as recording:
        sim.advance(TICKS)
    return timed(ef.replay, recording.to_bytes()) / TICKS


def bridge_turn(sim: ef.Simulation, **options: object) -> float:
    """The same ground, fire and crowd as a game's own. Every actor steps to and fro."""
    fire = ef.Bridge(sim.fuel, dict(enumerate(sim.fuel_names)), seed=sim.seed, **options)
    fire.sim.ignite_area(sim.burning)
    fire.sim.advance(3)
    places = [(entity, sim.get(entity, ef.Position)) for entity in sim.entities(ef.Health)]

    def turn(step: int) -> None:
        fire.turn([ef.Actor(entity, at.x ^ step & 1, at.y, 60, 60) for entity, at in places])
        layers = fire.layers()
        _ = layers.opaque, layers.light, layers.path_cost()

    turn(1)
    return fmean(timed(turn, step) for step in range(TICKS))


def time_scene(size: tuple[int, int], seed: int, file: Path, calls: int, **options: object) -> dict[str, float]:
    sim = countryside(*size, seed, **options)
    sim.step()
    start = sim.to_bytes()
    ticks = [timed(sim.step) for _ in range(TICKS)]
    seconds = {"step": fmean(ticks), "worst step": max(ticks)}
    for name in ("advance", "run_until_idle"):
        seconds[name] = timed(getattr(ef.Simulation.from_bytes(start), name), TICKS) / TICKS
    seconds["replay"] = replayed_tick(ef.Simulation.from_bytes(start))
    seconds["a bridge's turn"] = bridge_turn(ef.Simulation.from_bytes(start), **options)
    turns = pitch_camps(sim, file)
    for name, case in LOCAL.items():
        seconds[name] = min(timed(case, sim, turn) for turn in turns)
    sim = ef.Simulation.load(file)
    for name, case in WHOLE.items():
        seconds[name] = min(timed(case, sim, turn) for turn in turns[:calls])
    return seconds


def sweep(calls: int) -> Timings:
    """Each setting has its own map. The collector runs between maps, so that no case pays for another's litter."""
    timings: Timings = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        for seed, (grid, rules) in enumerate(itertools.product(GRIDS, ef.presets())):
            for size in (USUAL, TENFOLD):
                gc.collect()
                gc.disable()
                try:
                    seconds = time_scene(size, seed, Path(folder, "scene.efs"), calls, grid=grid, rules=rules)
                finally:
                    gc.enable()
                for name, each in seconds.items():
                    timings[name][f"{grid} {rules}"].append(each)
    return timings


def cost(name: str, settings: dict[str, list[float]], size: tuple[int, int] = USUAL) -> Result:
    """The median over the settings, in static solves, with the dearest setting beside it."""
    seconds = {setting: pair[size == TENFOLD] for setting, pair in settings.items()}
    dearest, middle = max(seconds, key=seconds.__getitem__), median(seconds.values())
    detail = f"{show(middle)}; at most {show(seconds[dearest])}, on {dearest}"
    return Result(f"  {name}, {size[0]}x{size[1]} / static solve", middle / solve(*size), None, detail)


def growth(name: str, settings: dict[str, list[float]], most: float) -> Result:
    ratio = median(large / usual for usual, large in settings.values())
    usual, large = map(median, zip(*settings.values(), strict=True))
    return Result(f"  {name}: ten times the size / the usual", ratio, most, f"{show(large)} / {show(usual)}")


def summary(timings: Timings, backend: str) -> Iterator[Result]:
    def labelled(result: Result) -> Result:
        return result._replace(name=f"{backend}: {result.name.strip()}")

    for name in ("step", "worst step", "advance", "run_until_idle", "replay", "a bridge's turn"):
        yield from (labelled(cost(name, timings[name], size)) for size in (USUAL, TENFOLD))
        yield labelled(growth(name, timings[name], MOST_GROWTH["whole"]))
    for kind, cases in (("local", LOCAL), ("whole", WHOLE)):
        costs = sorted((cost(name, timings[name]) for name in cases), key=lambda result: -result.ratio)
        middle = median(result.ratio for result in costs) * solve(*USUAL)
        yield against(f"{backend}: the median of {len(cases)} {kind} calls / static solve", middle, solve(*USUAL))
        yield from costs[:SHOWN]
        growths = sorted((growth(name, timings[name], MOST_GROWTH[kind]) for name in cases), key=lambda r: -r.ratio)
        yield from (labelled(result) for rank, result in enumerate(growths) if rank < 2 or not result.met)


def in_bulk() -> Iterator[Result]:
    for name, (make, work, count) in bursts.BURSTS.items():
        few, many = (best(functools.partial(make, each), work, 2) for each in (count // 10, count))
        detail = f"{show(many)} / {show(few)}; {show(many / count)} each"
        yield Result(f"{count:,} {name} / a tenth as many", many / few, MOST_GROWTH["whole"], detail)


def peak_bytes(size: tuple[int, int], grid: str) -> int:
    tracemalloc.start()
    sim = countryside(*size, seed=99, grid=grid)
    for _ in range(2 * TICKS):
        sim.step()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def memory() -> Iterator[Result]:
    for grid in GRIDS:
        usual, large = (peak_bytes(size, grid) for size in (USUAL, TENFOLD))
        detail = f"{large:,} bytes / {usual:,} bytes"
        yield Result(f"peak memory on {grid}: ten times the size / the usual", large / usual, 10, detail)
    half_way, end = churn.bytes_kept(ef.Simulation(churn.WIDTH, churn.HEIGHT), stretches=2, episodes=100, ticks=5000)
    detail = f"{end:,} bytes / {half_way:,} bytes"
    yield Result("memory after a million ticks of coming and going / after half", end / half_way, 1.05, detail)


def results() -> Iterator[Result]:
    check_complete()
    if ef.numba_enabled():
        ef.warm_up()
        yield from summary(sweep(calls=2), "numba")
    with ef.use_numba(False):
        plain = sweep(calls=1)
    yield from summary(plain, "no numba")
    yield from in_bulk()
    yield from memory()


if __name__ == "__main__":
    for result in results():
        print(result)
