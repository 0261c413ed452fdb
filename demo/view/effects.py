"""What passes in a moment: sparks, splashes, rain, bolts and blasts."""

import functools
import math
import re
from collections.abc import Iterable

import numpy as np
import pygame

import emberfield as ef

from ..art.paint import Array, Colour, blank, mix, noise, pixels, ramp, shaded, to_sprite
from .air import heading
from .camera import DOT, Camera

MOST_MOTES = 900
MOST_BURSTS = 40
MOST_FLASHES = 300
_FLASH_SECONDS = 0.55
_MOTES = ramp(
    "#fff3b0 #ffc23d #f5741c #a82c12  #e6f6ff #9bd4f5 #5aa9e0 #3a7fc0  #c9b088 #a88f66 #85704d #66553a"
).reshape(3, 4)
"""For each kind, its colours as it ages."""
SPARKS, SPLASH, DIRT = range(3)
_DROPS = {"none": 0, "light": 90, "heavy": 240, "downpour": 480}
_BOLT_SECONDS = 0.6
_BLAST_SECONDS = 0.8
STAGGER_SECONDS = 0.09
CHAIN_SECONDS = 1.3
"""The blasts of one tick go off one after another, but all within so long."""
_FIREBALL = "#2b2425 #4a3530 #a82c12 #f5741c #ffc23d #fff3b0 #ffffff"
_ACID = "#1d3318 #2f5a1c #4f8f1f #86c92b #c3f04f #efffb8 #ffffff"

Burst = ef.Exploded | ef.LightningStruck


def reach_cells(blast: Burst) -> float:
    """How far its fireball or its flash reaches."""
    if isinstance(blast, ef.LightningStruck):
        return 1.8
    metres = float(re.findall(r"[0-9]*\.?[0-9]+", blast.charge.rpartition("/")[2])[0])
    return (metres * 0.55 + 1.3) * math.pow(min(blast.charges, 30), 0.2)


@functools.lru_cache(maxsize=192)
def _fireball(radius: int, stage: int, colours: str, variant: int) -> pygame.Surface:
    """One of 12 stages: it swells, cools, and breaks up."""
    age = stage / 12
    ys, xs = np.mgrid[-radius:radius, -radius:radius].astype(np.float32) / radius
    spread = min(0.4 + age * 2.2, 1)
    dome = np.zeros_like(xs)
    shine = np.zeros_like(xs)
    for turn, far, girth in np.random.default_rng(3 + variant).random((18, 3)).tolist():
        across = xs - math.cos(turn * math.tau) * far**0.5 * 0.66 * spread
        down = ys - math.sin(turn * math.tau) * far**0.5 * 0.62 * spread
        size = (0.2 + 0.14 * girth) * spread * min((1.12 - age) * (2 + girth), 1)
        height = np.sqrt(np.maximum(1 - (across**2 + down**2) / size**2, 0))
        shine = np.where(height > dome, height * 0.42 - far * 0.36 + down / size * 0.1, shine)
        dome = np.maximum(dome, height)
    grain = noise(2 * radius, 2 * radius, 2, 2, stage) * 0.12
    dots = shaded(0.72 + shine + grain - age**1.3 * 0.95, ramp(colours), dome > 0)
    return to_sprite(dots.repeat(DOT, 0).repeat(DOT, 1))


class Effects:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._dice = np.random.default_rng(0)
        self._motes = np.zeros((0, 7))
        """Rows of x, y, their speeds, age, life and kind. Places are in cells and times in seconds."""
        self._bursts: list[tuple[float, Burst]] = []
        """Each with the time at which it begins, which may be yet to come."""
        self._flashes: list[tuple[float, int, int]] = []
        """When the flame that runs through a cloud of gas reaches each of some cells."""
        self._shocks: list[tuple[float, Array]] = []
        self._rain = self._dice.random((max(_DROPS.values()), 3))
        self._seconds = 0.0

    def _born(self, places: Array, speed: float, life: float, kind: int) -> Array:
        count = len(places)
        dice = self._dice
        speeds = dice.normal(0, speed, (count, 2))
        lives = life * dice.uniform(0.5, 1.3, count)
        places = places + dice.uniform(-0.5, 0.5, (count, 2))
        return np.column_stack([places, speeds, np.zeros(count), lives, np.full(count, kind)])

    def spray(self, cells: Iterable[tuple[int, int]], kind: int, each: int = 4, speed: float = 2) -> None:
        places = np.array([self._camera.place(*cell) for cell in cells]).reshape(-1, 2)[:MOST_MOTES].repeat(each, 0)
        self._motes = np.vstack([self._motes, self._born(places, speed, 0.55, kind)])[-MOST_MOTES:]

    def _flash(self, cloud: ef.GasIgnited) -> None:
        cells = np.array(cloud.cells).reshape(-1, 2)
        cells = cells[self._dice.permutation(len(cells))[: min(len(cells) // 2 + 1, MOST_FLASHES)]]
        distances = np.hypot(*(cells - (cloud.x, cloud.y)).T)
        times = self._seconds + distances * min(0.05, 0.7 / distances.max(initial=1))
        self._flashes = [*self._flashes, *zip(times.tolist(), *cells.T.tolist(), strict=True)][-MOST_FLASHES:]

    def notice(self, events: list[ef.Event]) -> None:
        recent = events[-2000:]
        blasts = [event for event in recent if isinstance(event, ef.Exploded)][-MOST_BURSTS:]
        gap = min(STAGGER_SECONDS, CHAIN_SECONDS / max(len(blasts), 1))
        self._bursts += [(self._seconds + gap * index, blast) for index, blast in enumerate(blasts)]
        for event in recent:
            if isinstance(event, ef.LightningStruck):
                self._bursts.append((self._seconds, event))
            elif isinstance(event, ef.SparkFlew | ef.TorchLit):
                self.spray([(event.x, event.y)], SPARKS, 10)
            elif isinstance(event, ef.GasIgnited):
                self._flash(event)
            elif isinstance(event, ef.Shocked):
                self._shocks = [*self._shocks[-3:], (self._seconds, np.array(event.cells[:MOST_MOTES]))]
            elif isinstance(event, ef.GroundTurned | ef.RoofFell):
                self.spray(event.cells, SPLASH if getattr(event, "how", "") in ("frozen", "melted") else SPARKS, 6, 2.5)
            elif isinstance(event, ef.CellsPutOut | ef.CellsCleared):
                self.spray(event.cells, DIRT)

        del self._bursts[:-MOST_BURSTS]

    @property
    def waiting(self) -> list[ef.Exploded]:
        """The blasts that have happened, and are still to be shown."""
        return [each for began, each in self._bursts if began > self._seconds and isinstance(each, ef.Exploded)]

    def update(self, seconds: float, sources: Array, wind: ef.Wind) -> None:
        for began, event in self._bursts:
            if self._seconds <= began < self._seconds + seconds:
                self.spray([(event.x, event.y)], SPARKS, 50, 7)
        self._seconds += seconds
        self._bursts = [burst for burst in self._bursts if self._seconds - burst[0] < _BLAST_SECONDS]
        self._flashes = [flash for flash in self._flashes if self._seconds - flash[0] < _FLASH_SECONDS]
        motes = self._motes
        most = MOST_MOTES // 4
        if count := min(self._dice.poisson(min(len(sources) * 1.5, most) * seconds), most):
            places = sources[self._dice.integers(len(sources), size=count)] - (0, 0.9)
            motes = np.vstack([motes, self._born(places, 0.9, 1.1, SPARKS)])
        carried = np.array(heading(wind)) * 0.3 - (0, 3)
        motes[:, :2] += (motes[:, 2:4] + carried * (motes[:, 6:] == SPARKS)) * seconds
        motes[:, 4] += seconds
        self._motes = motes[motes[:, 4] < motes[:, 5]]

    @property
    def shake(self) -> tuple[int, int]:
        """By how many dots a blast has jolted the picture."""
        ages = [self._seconds - began for began, event in self._bursts if isinstance(event, ef.Exploded)]
        force = max(0.3 - min((age for age in ages if age >= 0), default=1), 0) * 9
        return round(force * math.sin(self._seconds * 90)), round(force * math.cos(self._seconds * 70))

    def draw(self, canvas: pygame.Surface, sky: Colour, weather: ef.WeatherReport, dry: Array | None) -> None:
        """No rain falls on the dots that are `dry`."""
        camera = self._camera
        xs, ys = camera.dot(self._motes[:, 0], self._motes[:, 1])
        stages = (self._motes[:, 4] / self._motes[:, 5] * 4).astype(int)
        self._plot(canvas, xs, ys, _MOTES[self._motes[:, 6].astype(int), stages])
        self._draw_rain(canvas, sky, weather, dry)
        for began, cells in self._shocks:
            if self._seconds - began < _BOLT_SECONDS and len(cells):
                self._draw_current(canvas, cells)
        ages = [((self._seconds - began) / _BOLT_SECONDS, event) for began, event in self._bursts]
        bolts = [(age, event) for age, event in ages if isinstance(event, ef.LightningStruck) and age < 1]
        if bolts:
            flash = blank(canvas.get_size())
            flash.fill(mix((70, 76, 100), (0, 0, 0), min(bolts[-1][0] * 1.6, 1)))
            canvas.blit(flash, (0, 0), special_flags=pygame.BLEND_RGB_ADD)
        for age, strike in bolts:
            self._draw_bolt(canvas, strike, age)

    def draw_blasts(self, screen: pygame.Surface) -> None:
        """These go over creatures and things, and so straight on the screen."""
        camera = self._camera
        for began, x, y in sorted(self._flashes, reverse=True):
            if began <= self._seconds:
                stage = 2 + int((self._seconds - began) / _FLASH_SECONDS * 8)
                ball = _fireball(int(max(camera.zoom * 1.4, 3)), stage, _FIREBALL, (x + 3 * y) % 4)
                screen.blit(ball, ball.get_rect(center=camera.pixel_of((x, y))))
        for began, blast in self._bursts:
            if isinstance(blast, ef.Exploded) and began <= self._seconds:
                age = (self._seconds - began) / _BLAST_SECONDS
                x, y = camera.pixel_of((blast.x, blast.y))
                variant = (blast.x + 3 * blast.y) % 4
                radius = int(min(max(reach_cells(blast) * camera.zoom * (0.8 + 0.08 * variant), 8), 110))
                if age < 0.2:
                    pygame.draw.circle(screen, (255, 240, 210), (x, y), radius * DOT * (0.5 + age * 6), DOT)
                ball = _fireball(radius, int(age * 12), _ACID if blast.kind == "acid" else _FIREBALL, variant)
                screen.blit(ball, ball.get_rect(center=(x, y - int(radius * 0.4 * age) * DOT)))

    def _plot(self, canvas: pygame.Surface, xs: Array, ys: Array, colours: Array | int) -> None:
        sheet = self._camera.sheet
        seen = (xs >= sheet.left) & (xs < sheet.right) & (ys >= sheet.top) & (ys < sheet.bottom)
        pixels(canvas)[ys[seen].astype(int), xs[seen].astype(int)] = np.broadcast_to(colours, seen.shape)[seen]

    def _draw_rain(self, canvas: pygame.Surface, sky: Colour, weather: ef.WeatherReport, dry: Array | None) -> None:
        if not (count := _DROPS.get(weather.rain, _DROPS["heavy"])):
            return
        width, height = canvas.get_size()
        drops = self._rain[:count]
        slant = min(max(heading(weather.wind)[0] / 25, -1), 1) + 0.1
        tail = np.arange(5)[:, None]
        ys = (drops[:, 1] + self._seconds * (0.8 + 0.5 * drops[:, 2])) % 1 * height + tail
        colour = int.from_bytes(bytes(mix(sky, (170, 200, 235), 0.6)))
        xs = (drops[:, 0] * width + ys * slant) % width
        if dry is not None:
            falls = ~dry[ys.astype(int).clip(max=height - 1), xs.astype(int).clip(max=width - 1)]
            xs, ys = xs[falls], ys[falls]
        self._plot(canvas, xs, ys, colour)

    def _draw_current(self, canvas: pygame.Surface, cells: Array) -> None:
        dice = np.random.default_rng(int(self._seconds * 14))
        for cell in cells[dice.integers(len(cells), size=min(len(cells) // 2 + 1, 60))].tolist():
            kinks = dice.normal(0, self._camera.zoom / 3, (5, 2)).cumsum(0)
            points = (kinks - kinks.mean(0) + self._camera.dot(*self._camera.place(*cell))).tolist()
            pygame.draw.lines(canvas, (110, 150, 255), False, points, 3)
            pygame.draw.lines(canvas, (255, 255, 255), False, points)

    def _draw_bolt(self, canvas: pygame.Surface, strike: ef.LightningStruck, age: float) -> None:
        x, y = self._camera.dot(*self._camera.place(strike.x, strike.y))
        dice = np.random.default_rng((strike.tick, strike.x, strike.y))
        trunk = np.vstack([(x, y), dice.normal((0, -11), (6, 3), (40, 2))]).cumsum(0)
        forks = [np.vstack([trunk[at], dice.normal((side, 6), 3, (5, 2))]).cumsum(0) for at, side in ((5, 5), (9, -6))]
        for points, width in ((trunk, 2), *((fork, 1) for fork in forks)):
            if age < 0.6:
                pygame.draw.lines(canvas, (130, 150, 255), False, points.tolist(), width + 2)
            pygame.draw.lines(canvas, (255, 255, 255), False, points.tolist(), width)
        pygame.draw.circle(canvas, (235, 240, 255), (x, y), (1 - age) * max(self._camera.zoom, 4))
