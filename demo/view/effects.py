"""What passes in a moment: sparks, puffs, splashes, rain, bolts and blasts."""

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

MOST_MOTES, MOST_PUFFS, MOST_BURSTS = 900, 110, 24
_MOTES = ramp(
    "#fff3b0 #ffc23d #f5741c #a82c12  #e6f6ff #9bd4f5 #5aa9e0 #3a7fc0  #c9b088 #a88f66 #85704d #66553a"
).reshape(3, 4)
"""For each kind, its colours as it ages."""
SPARKS, SPLASH, DIRT = range(3)
_DROPS = {"none": 0, "light": 90, "heavy": 240, "downpour": 480}
_BOLT_SECONDS, _BLAST_SECONDS = 0.45, 0.9
_FIREBALL = "#2b2425 #4a3530 #a82c12 #f5741c #ffc23d #fff3b0 #ffffff"
_ACID = "#1d3318 #2f5a1c #4f8f1f #86c92b #c3f04f #efffb8 #ffffff"


@functools.lru_cache(maxsize=256)
def _puff(radius: int, fade: int, colour: Colour) -> pygame.Surface:
    puff = blank((3 * radius, 3 * radius), alpha=True)
    for x, y, size, tone in ((1.5, 1.7, 1, 0.3), (0.9, 1.5, 0.7, 0.15), (2, 1.3, 0.75, 0.15), (1.4, 1.1, 0.7, 0)):
        pygame.draw.circle(puff, (*mix(colour, (0, 0, 0), tone), 16 * fade), (x * radius, y * radius), size * radius)
    return puff


@functools.lru_cache(maxsize=64)
def _fireball(radius: int, stage: int, colours: str) -> pygame.Surface:
    """One of 12 stages: it swells, cools, and breaks up."""
    age, (ys, xs) = stage / 12, np.mgrid[-radius:radius, -radius:radius].astype(np.float32) / radius
    spread, dome, shine = min(0.45 + age * 2, 1), np.zeros_like(xs), np.zeros_like(xs)
    for turn, far, girth in np.random.default_rng(3).random((22, 3)).tolist():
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
        self._camera, self._dice = camera, np.random.default_rng(0)
        self._motes = np.zeros((0, 7))
        self._puffs = np.zeros((0, 7))
        """Rows of x, y, their speeds, age, life and kind. Places are in cells and times in seconds."""
        self._bursts: list[tuple[float, ef.Exploded | ef.LightningStruck]] = []
        self._rain = self._dice.random((max(_DROPS.values()), 3))
        self._seconds = 0.0

    def _born(self, places: Array, speed: float, life: float, kind: int) -> Array:
        count, dice = len(places), self._dice
        speeds = dice.normal(0, speed, (count, 2))
        lives = life * dice.uniform(0.5, 1.3, count)
        places = places + dice.uniform(-0.5, 0.5, (count, 2))
        return np.column_stack([places, speeds, np.zeros(count), lives, np.full(count, kind)])

    def spray(self, cells: Iterable[tuple[int, int]], kind: int, each: int = 4, speed: float = 2) -> None:
        places = np.array([self._camera.place(*cell) for cell in cells]).reshape(-1, 2)[:MOST_MOTES].repeat(each, 0)
        self._motes = np.vstack([self._motes, self._born(places, speed, 0.55, kind)])[-MOST_MOTES:]

    def notice(self, events: list[ef.Event]) -> None:
        for event in events[-2000:]:
            if isinstance(event, ef.Exploded | ef.LightningStruck):
                self._bursts = [*self._bursts[-MOST_BURSTS:], (self._seconds, event)]
                self.spray([(event.x, event.y)], SPARKS, 50, 7)
            elif isinstance(event, ef.SparkFlew | ef.TorchLit):
                self.spray([(event.x, event.y)], SPARKS, 10)
            elif isinstance(event, ef.CellsPutOut | ef.CellsCleared):
                self.spray(event.cells, DIRT)

    def update(self, seconds: float, sources: Array, wind: ef.Wind) -> None:
        self._seconds += seconds
        self._bursts = [burst for burst in self._bursts if self._seconds - burst[0] < _BLAST_SECONDS]
        carried = np.array(heading(wind)) * 0.3

        def moved(rows: Array, rate: float, most: int, speed: float, life: float, rise: float) -> Array:
            count = min(self._dice.poisson(min(len(sources) * rate, most / life) * seconds), most)
            if count:
                places = sources[self._dice.integers(len(sources), size=count)] - (0, 0.9)
                rows = np.vstack([rows, self._born(places, speed, life, SPARKS)])
            rows[:, :2] += (rows[:, 2:4] + (carried - (0, rise)) * (rows[:, 6:] == SPARKS)) * seconds
            rows[:, 4] += seconds
            return rows[rows[:, 4] < rows[:, 5]]

        self._motes = moved(self._motes, 1.5, MOST_MOTES // 4, 0.9, 1.1, 3)
        self._puffs = moved(self._puffs, 0.9, MOST_PUFFS, 0.25, 3.5, 1.5)

    @property
    def shake(self) -> tuple[int, int]:
        """By how many dots a blast has jolted the picture."""
        ages = [self._seconds - began for began, event in self._bursts if isinstance(event, ef.Exploded)]
        force = max(0.3 - min(ages, default=1), 0) * 9
        return round(force * math.sin(self._seconds * 90)), round(force * math.cos(self._seconds * 70))

    def draw(self, canvas: pygame.Surface, sky: Colour, weather: ef.WeatherReport) -> None:
        camera = self._camera
        grey = mix((26, 20, 18), (sky[0] & 0xF0, sky[1] & 0xF0, sky[2] & 0xF0), 0.6)
        for x, y, _, _, age, life, _ in self._puffs.tolist():
            share = age / life
            radius = int(max(camera.zoom, 2) * (0.35 + 1.3 * share)) + 1
            across, down = camera.dot(x, y)
            puff = _puff(radius, round(min(share * 30, 8 * (1 - share))), grey)
            canvas.blit(puff, (across - 1.5 * radius, down - 1.5 * radius))
        xs, ys = camera.dot(self._motes[:, 0], self._motes[:, 1])
        stages = (self._motes[:, 4] / self._motes[:, 5] * 4).astype(int)
        self._plot(canvas, xs, ys, _MOTES[self._motes[:, 6].astype(int), stages])
        self._draw_rain(canvas, sky, weather)
        for began, event in self._bursts:
            if isinstance(event, ef.LightningStruck) and self._seconds - began < _BOLT_SECONDS:
                self._draw_bolt(canvas, event, (self._seconds - began) / _BOLT_SECONDS)

    def draw_blasts(self, screen: pygame.Surface) -> None:
        """These go over creatures and things, and so straight on the screen."""
        camera, ringed = self._camera, set()
        for began, blast in self._bursts:
            if isinstance(blast, ef.Exploded):
                age, (x, y) = (self._seconds - began) / _BLAST_SECONDS, camera.pixel_of((blast.x, blast.y))
                metres = float(re.findall(r"[0-9]*\.?[0-9]+", blast.charge.rpartition("/")[2])[0])
                radius = int(min(max((metres * 0.7 + 1.6) * camera.zoom, 8), 110))
                if age < 0.35 and blast.tick not in ringed:
                    ringed.add(blast.tick)
                    pygame.draw.circle(screen, (255, 240, 210), (x, y), radius * DOT * (0.5 + age * 6), DOT)
                ball = _fireball(radius, int(age * 12), _ACID if blast.kind == "acid" else _FIREBALL)
                screen.blit(ball, ball.get_rect(center=(x, y - int(radius * 0.4 * age) * DOT)))

    @staticmethod
    def _plot(canvas: pygame.Surface, xs: Array, ys: Array, colours: Array | int) -> None:
        seen = (xs >= 0) & (xs < canvas.get_width()) & (ys >= 0) & (ys < canvas.get_height())
        pixels(canvas)[ys[seen].astype(int), xs[seen].astype(int)] = np.broadcast_to(colours, seen.shape)[seen]

    def _draw_rain(self, canvas: pygame.Surface, sky: Colour, weather: ef.WeatherReport) -> None:
        if not (count := _DROPS.get(weather.rain, _DROPS["heavy"])):
            return
        (width, height), drops = canvas.get_size(), self._rain[:count]
        slant, tail = min(max(heading(weather.wind)[0] / 25, -1), 1) + 0.1, np.arange(5)[:, None]
        ys = (drops[:, 1] + self._seconds * (0.8 + 0.5 * drops[:, 2])) % 1 * height + tail
        colour = int.from_bytes(bytes(mix(sky, (170, 200, 235), 0.6)))
        self._plot(canvas, (drops[:, 0] * width + ys * slant) % width, ys, colour)

    def _draw_bolt(self, canvas: pygame.Surface, strike: ef.LightningStruck, age: float) -> None:
        x, y = self._camera.dot(*self._camera.place(strike.x, strike.y))
        flash = blank(canvas.get_size())
        flash.fill(mix((70, 76, 100), (0, 0, 0), min(age * 1.6, 1)))
        canvas.blit(flash, (0, 0), special_flags=pygame.BLEND_RGB_ADD)
        dice = np.random.default_rng((strike.tick, strike.x, strike.y))
        trunk = np.vstack([(x, y), dice.normal((0, -11), (6, 3), (40, 2))]).cumsum(0)
        forks = [np.vstack([trunk[at], dice.normal((side, 6), 3, (5, 2))]).cumsum(0) for at, side in ((5, 5), (9, -6))]
        for points, width in ((trunk, 2), *((fork, 1) for fork in forks)):
            if age < 0.6:
                pygame.draw.lines(canvas, (130, 150, 255), False, points.tolist(), width + 2)
            pygame.draw.lines(canvas, (255, 255, 255), False, points.tolist(), width)
        pygame.draw.circle(canvas, (235, 240, 255), (x, y), (1 - age) * max(self._camera.zoom, 4))
