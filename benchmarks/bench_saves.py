"""Saving, loading, recording and seeking, and file sizes beside pickle with lzma."""

import contextlib
import itertools
import lzma
import pickle
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from harness import Result, against, best, show, solve
from numpy.typing import NDArray

import emberfield as ef

NO_KEYFRAMES = 1_000_000


def grassfire(width: int, height: int) -> ef.Simulation:
    sim = ef.Simulation(width, height, seed=1)
    sim.set_fuel("grass")
    sim.set_wind(10, towards=90)
    sim.ignite(width // 2, height // 2)
    return sim


def patchwork(width: int, height: int, patch: int, torches: int) -> ef.Simulation:
    """Fuel and moisture that change at random from one square patch to the next."""
    sim, generator = grassfire(width, height), np.random.default_rng(1)

    def scattered(share: float) -> NDArray[np.bool_]:
        return (generator.random((width // patch, height // patch)) < share).repeat(patch, 0).repeat(patch, 1)

    for fuel in ("grass", "light_brush", "heavy_brush"):
        sim.set_fuel(fuel, scattered(0.15))
    sim.set_moisture("damp", scattered(0.1))
    sim.ignite_area(generator.integers(0, (width, height), (torches, 2)))
    return sim


def crowd() -> ef.Simulation:
    sim = grassfire(80, 50)
    gear = ef.Gear((ef.Item("cloak", "cloth"), ef.Item("mail", "hard_metal")))
    for x, y in np.random.default_rng(1).integers(0, (80, 50), (50, 2)).tolist():
        sim.spawn(ef.Position(x, y), ef.Health(hp=300, max_hp=300), ef.Abilities(constitution=12, wisdom=9), gear)
    return sim


def mid_fire(sim: ef.Simulation) -> ef.Simulation:
    """Played until a third of the map has caught."""
    while np.count_nonzero(sim.burnt | sim.burning) < sim.width * sim.height // 3 and not sim.idle:
        sim.advance(sim.width // 20)
    return sim


def _saving(name: str, sim: ef.Simulation, target: float | None, folder: Path) -> Iterator[Result]:
    path, data, baseline = folder / "bench.efs", sim.to_bytes(), solve(sim.width, sim.height)
    repeats = 5 if sim.width > 500 else 40
    works: dict[str, Callable[[None], object]] = {
        "to_bytes": lambda _: sim.to_bytes(),
        "save": lambda _: sim.save(path),
        "from_bytes": lambda _: ef.Simulation.from_bytes(data),
        "load": lambda _: ef.Simulation.load(path),
    }
    times = {verb: best(lambda: None, work, repeats) for verb, work in works.items()}
    for verb, seconds in times.items():
        yield against(f"{verb}, {name} / static solve", seconds, baseline, target)
    for verb in ("save", "load") * (sim.width < 500):  # `best` collects garbage first, which empties the CPU's caches
        warm = min(timeit.repeat(lambda verb=verb: works[verb](None), timer=time.process_time, repeat=200, number=1))
        yield against(f"{verb}, {name}, back to back / static solve", warm, baseline, target)
    making = best(lambda: None, lambda _: ef.Simulation(sim.width, sim.height), repeats)
    yield against(f"from_bytes, {name} / making an empty map", times["from_bytes"], making)
    # What a game would pickle: the same facts, as arrays and objects, with no rules and no engine to rebuild.
    state = sim._capture()
    facts = (state.ground, [sim.components(entity) for entity in sim.entities()], state.systems)
    pickled = lzma.compress(pickle.dumps(facts))
    writing = best(lambda: None, lambda _: lzma.compress(pickle.dumps(facts)), 2)
    reading = best(lambda: None, lambda _: pickle.loads(lzma.decompress(pickled)), 2)
    yield against(f"to_bytes, {name} / pickle with lzma", times["to_bytes"], writing)
    yield against(f"from_bytes, {name} / pickle with lzma", times["from_bytes"], reading)
    sizes = f"{len(data):,} bytes / {len(pickled):,} bytes"
    yield Result(f"size, {name} / pickle with lzma", len(data) / len(pickled), None, sizes)


def _recording(name: str, make: Callable[[], ef.Simulation], folder: Path) -> Iterator[Result]:
    probe = make()
    while probe.tick < 20 or probe.cells_alight:
        probe.advance(20)
    target = 1.25 if probe.width > 500 else None
    ticks, repeats = probe.tick, 3 if probe.width > 500 else 9

    def steps(sim: ef.Simulation) -> None:
        for _ in range(ticks):
            sim.step()

    numbers = itertools.count()

    def recorded() -> ef.Simulation:
        sim = make()
        recordings.enter_context(sim.record(folder / f"bench{next(numbers)}.efr", keyframe_ticks=NO_KEYFRAMES))
        return sim

    for verb, work in (("step", steps), ("advance", lambda sim: sim.advance(ticks))):
        with contextlib.ExitStack() as recordings:
            pairs = [(best(recorded, work, 1), best(make, work, 1)) for _ in range(repeats)]
        with_it, without = map(min, zip(*pairs, strict=True))
        yield against(f"recorded to a file / unrecorded, by {verb}, {name}", with_it, without, target)


def _seeking(folder: Path) -> Iterator[Result]:
    """The same fire is laid and lit every 1,000 ticks, so both ticks have the same work behind them."""
    sim, path = ef.Simulation(80, 50, seed=1), folder / "long.efr"
    with sim.record(path):
        for _ in range(101):
            sim.set_fuel("grass")
            sim.ignite(40, 25)
            sim.advance(1000)
    recording = ef.Recording.load(path)
    late, early = (best(lambda tick=tick: tick, recording.seek, 15) for tick in (100_200, 1_200))
    opening = best(lambda: path, ef.Recording.load)
    detail = f"{show(late)} / {show(early)}; the file has {path.stat().st_size:,} bytes and opens in {show(opening)}"
    yield Result("seek past tick 100,000 / past tick 1,000", late / early, 1.25, detail)


def results() -> Iterator[Result]:
    ef.warm_up()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _saving("1024x1024 grass in mid-fire", mid_fire(grassfire(1024, 1024)), 0.25, folder)
        yield from _saving("1024x1024 mixed fuels in mid-fire", mid_fire(patchwork(1024, 1024, 16, 3)), 0.25, folder)
        yield from _saving("1024x1024 noise with 200 fires", mid_fire(patchwork(1024, 1024, 1, 200)), 0.25, folder)
        yield from _saving("80x50 with 50 creatures", mid_fire(crowd()), None, folder)
        yield from _recording("1024x1024 grass", lambda: grassfire(1024, 1024), folder)
        yield from _recording("80x50 grass", lambda: grassfire(80, 50), folder)
        yield from _recording("80x50 with 50 creatures", crowd, folder)
        yield from _seeking(folder)


if __name__ == "__main__":
    for result in results():
        print(result)
