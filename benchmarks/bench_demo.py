"""A frame of the demo at 1280x720, simulation included, against a static solve of a 256x256 map."""

import time
from collections.abc import Iterator

import numpy as np
from harness import Result, show, solve

import emberfield as ef
from emberfield.demo import sandbox
from emberfield.demo.app import App
from emberfield.demo.art.paint import blank
from emberfield.demo.playthrough import Playthrough

SCREEN = (1280, 720)
FRAMES = 120


def burning(side: int, hexes: bool = False) -> ef.Simulation:
    """Generated land with 200 creatures, 25 ticks after a torch in every 64x64 cells and a ring round the middle."""
    rules = {"spread": {"roughness": 0.4}}
    sim = ef.Simulation(side, side, seed=5, rules=rules, grid="hex" if hexes else "square8", order="yx")
    sandbox.grow(sim, creatures=200)
    sim.ignite_area([(x, y) for x in range(32, side, 64) for y in range(32, side, 64)])
    sim.ignite_area([(side // 2 + x, side // 2 + y) for x in (-24, 0, 24) for y in (-16, 16)])
    sim.advance(25)
    return sim


def frames(
    sim: ef.Simulation, zoom: float | None, speed: float = 1, pan: int = 0, overlay: str | None = None
) -> list[float]:
    """CPU seconds for each frame of two seconds of play, after one to draw the sprites."""
    screen = blank(SCREEN)
    app = App(screen, Playthrough(sim, "Benchmark"))
    camera = app.game.view.camera
    app.game.playthrough.speed = speed
    app.game.view.overlay = overlay
    camera.zoom = zoom or camera.zoom
    camera.centre_on(sim.width / 2, sim.height / 2)
    app.ui.mouse = camera.area.center
    times = []
    for _ in range(60 + FRAMES):
        start = time.process_time()
        camera.pan(pan, 0)
        app.frame(screen, 1 / 60)
        times.append(time.process_time() - start)
    return times[60:]


def result(name: str, times: list[float], target: float | None = None) -> Result:
    mean = float(np.mean(times))
    baseline = solve(256, 256)
    return Result(
        f"demo frame, {name}", mean / baseline, target, f"{show(mean)} / {show(baseline)}, worst {show(max(times))}"
    )


def results() -> Iterator[Result]:
    ef.warm_up()
    for side, target, zooms in ((256, 1, (1, 2, 3, 4, 8, 24)), (1024, 2, (0.25, 0.5, 1, 2, 4, 8, 24))):
        saved = burning(side).to_bytes()
        for zoom in zooms:
            times = frames(ef.Simulation.from_bytes(saved), zoom)
            yield result(f"{side}x{side}, {2 * zoom:g} pixels a cell", times, target)
    yield result("256x256 hex, 16 pixels a cell", frames(burning(256, hexes=True), 8), 1)
    yield result("256x256, 16 pixels a cell, the forecast shown", frames(burning(256), 8, overlay="forecast"))
    yield result("256x256, 16 pixels a cell, panning all the time", frames(burning(256), 8, pan=2))
    yield result("256x256, all in view, a tick in every frame", frames(burning(256), None, speed=15))


if __name__ == "__main__":
    for each in results():
        print(each)
