"""What the compiler costs a game, a script and a big job, each in a new process, with the cache empty and full."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import Result, against, solve

import emberfield as ef

FIRST_TICK = """
import emberfield as ef
sim = ef.Simulation(80, 50)
sim.set_fuel("grass")
sim.spawn(ef.Position(12, 10), ef.Health(30, 30))
sim.ignite(10, 10)
sim.advance(5)
"""
BURN = """
import emberfield as ef
start = time.perf_counter()
sim = ef.Simulation(1024, 1024)
sim.set_fuel("grass")
sim.set_wind(10, towards=90)
sim.ignite(512, 512)
{}
"""
BURNS = {"advance()": "sim.advance(1_000_000)", "step()": "while not sim.idle: sim.step()"}
GAME = """
import json, sys, time
sys.path.insert(0, {folder!r})
import game, emberfield as ef
turns, seed = [], 0
def paced(seconds):
    turns.append(seconds)
    time.sleep(max(1 / 60 - seconds, 0))
while seed < 4 or ef.compiling():
    game.play(roofed=seed % 2 == 1, seed=seed % 4 + 1, wary=True, clock=time.perf_counter, after_turn=paced)
    seed += 1
print(json.dumps(turns))
"""


def python(*arguments: str, cache: str, mode: str = "") -> str:
    changes = {"NUMBA_CACHE_DIR": cache, "EMBERFIELD_NUMBA": mode, "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-W", "error::RuntimeWarning", *arguments]
    return subprocess.run(command, env=os.environ | changes, check=True, stdout=subprocess.PIPE, text=True).stdout


def seconds(code: str, cache: str, mode: str = "") -> float:
    """Not counting the interpreter's own start."""
    timed = f"import time; start = time.perf_counter()\n{code}\nprint(time.perf_counter() - start)"
    return float(python("-c", timed, cache=cache, mode=mode))


def turns(cache: str, mode: str = "") -> list[float]:
    """At 60 a second, for 4 levels of 60 turns and then until the compiler has finished."""
    code = GAME.format(folder=str(Path(__file__).parent))
    return json.loads(python("-c", code, cache=cache, mode=mode))


def grassfire(cache: str, mode: str = "") -> float:
    start = time.perf_counter()
    python("-m", "emberfield", "run", "grassfire", cache=cache, mode=mode)
    return time.perf_counter() - start


def results() -> Iterator[Result]:
    if not ef.numba_enabled():
        return
    with tempfile.TemporaryDirectory() as folder:

        def empty() -> str:
            return tempfile.mkdtemp(dir=folder)

        full = empty()
        interpreted = float(np.percentile(turns(full, "0"), 99))
        for state in ("empty", "full"):
            played = turns(full)
            yield against(f"cache {state}: the worst of {len(played)} turns / solve", max(played), solve(80, 50), 100)
            yield against("  the 99th percentile / that without numba", np.percentile(played, 99), interpreted, 2)
        tcod = min(seconds("import tcod", full) for _ in range(5))
        for state, cache, mode in (("no numba", full, "0"), ("cache empty", empty(), ""), ("cache full", full, "")):
            first_tick = min(seconds(FIRST_TICK, cache, mode) for _ in range(5))
            yield against(f"import to first tick, {state} / import tcod", first_tick, tcod, 1.5)
        cold, plain = (min(grassfire(empty(), mode) for _ in range(3)) for mode in ("", "0"))
        yield against("emberfield run grassfire, cache empty / without numba", cold, plain, 1.5)
        for name, loop in BURNS.items():
            burn = BURN.format(loop)
            waiting, cache = seconds(burn, empty(), "wait"), empty()
            yield against(f"1024x1024 by {name}, cache empty / compiling first", seconds(burn, cache), waiting, 1.5)
            again, loading = (min(seconds(burn, *each) for _ in range(3)) for each in ((cache, ""), (full, "wait")))
            yield against("  again, with what that left in the cache / loading first", again, loading, 1.5)


if __name__ == "__main__":
    for each in results():
        print(each)
