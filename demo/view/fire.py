"""Flames, and the bed of embers under and after them."""

import functools
import math

import numpy as np
import pygame

import emberfield as ef

from ..art.flames import FRAMES, HEIGHTS, HUES, flame, flame_size
from ..art.paint import Array, Colour, noise, pixels
from .air import heading
from .lens import Lens, Survey, blurred

FRAMES_A_SECOND = 12
COOLING_TICKS = 24
_PHASES = 16
_HOTTEST = 14
_GLINT = 15
"""A dot of the bed is a heat and a phase. Turning the palette makes all of it shimmer at no cost."""


@functools.cache
def _speckle(grain: float, seed: int) -> Array:
    return np.asarray(noise(128, 128, grain, grain * 0.8, seed).clip(0, 0.999) * _PHASES, np.uint8)


@functools.cache
def _palette(turn: int) -> list[Colour]:
    heats, phases = np.divmod(np.arange(256), _PHASES)
    wave = np.sin(2 * np.pi * (phases / _PHASES + turn / 24))
    warmth = heats / _HOTTEST * (0.92 + 0.08 * wave)
    stops = ((0, 34, 110, 205, 235), (0, 4, 22, 90, 190), (0, 0, 0, 0, 60))
    colours = np.stack([np.interp(warmth, (0, 0.22, 0.5, 0.78, 1), channel) for channel in stops], 1)
    colours[heats == _GLINT] = np.maximum(wave[heats == _GLINT], 0)[:, None] ** 3 * (46, 52, 56)
    return [(red, green, blue) for red, green, blue in colours.astype(int).tolist()]


@functools.cache
def _coals() -> Array:
    """How hot each dot is, in 16ths of its cell's heat: an even glow, with a few bright coals in it."""
    coals = noise(128, 128, 2.2, 1.7, 9) * 0.8 + noise(128, 128, 12, 9, 8) * 0.3
    bed = 5 + 4 * noise(128, 128, 10, 7, 7)
    return np.asarray(np.maximum(bed, (coals - 0.8) * 130 + 6).clip(0, 16), np.uint8)


def lean(wind: ef.Wind) -> int:
    return min(max(round(heading(wind)[0] / 6), -2), 2)


class Fire:
    def __init__(self, sim: ef.Simulation, lens: Lens, survey: Survey, cooling: Array, exposed: Array) -> None:
        """`cooling` is the ticks for which each cell will still glow, and `exposed` the dots that can."""
        heat = np.where(survey.alight, _HOTTEST - survey.age // 40, survey.burnt * cooling * 8 // COOLING_TICKS)
        heat = np.where(survey.flame == 1, _HOTTEST * (not lens.detailed), heat).astype(np.uint8)
        heat[survey.molten] = _HOTTEST
        dots = lens.spread_raggedly(heat)
        dots = (dots * (lens.tile(_coals()) if lens.detailed else (lens.tile(_coals()) >> 2) + np.uint8(12))) >> 4
        if lens.detailed:
            glints = lens.spread(survey.water) & (lens.tile(_speckle(1.6, 5)) > 13)
            dots[glints & (dots == 0)] = _GLINT
        self._bed = pygame.Surface(lens.size, 0, 8)
        pixels(self._bed)[:] = dots * exposed * _PHASES + lens.tile(_speckle(6, 4))
        self._zoom = int(lens.zoom)
        self._lean = lean(survey.weather.wind)
        self._codes: list[int] = []
        self._corners: list[tuple[int, int]] = []
        if lens.detailed:
            self._raise_flames(sim, lens, survey)
        self.sources = np.stack(
            lens.places((survey.alight & (survey.age < 170)) | (survey.molten & (lens.luck < 40))), 1
        )
        """The places that give off sparks."""

    def _raise_flames(self, sim: ef.Simulation, lens: Lens, survey: Survey) -> None:
        """Flames are thickest, tallest and yellowest along the front. Behind it they thin out as their cells age."""
        fresh = survey.having("burns").take(survey.surface) & ~survey.burnt & ~survey.alight
        front = ((blurred(fresh * np.uint8(255), 2) > 12) & (survey.age < 110)) | (survey.flame == 1) | survey.liquid
        lonely = blurred(survey.alight * np.uint8(255)) < 150
        chosen = (survey.flame > 0) & (front | lonely | (lens.luck < 90 - survey.age // 3))
        age, luck, height = (each[chosen].astype(np.int32) for each in (survey.age, lens.luck, survey.flame))
        sizes = np.where(height == 3, 4 - luck % 3, 2 - luck % 2) + front[chosen] - age // 90
        sizes = sizes.clip(0)
        sizes[height == 1] = 1
        liquids = [HUES.index("spirit" if name == "alcohol" else "oil") for name in sim.fuel_names]
        old = ~front[chosen] & (age + luck % 7 * 12 > 30)
        hues = np.where(survey.liquid[chosen], np.take(liquids, survey.surface[chosen]), old)
        self._codes = (((sizes * len(HUES) + hues) * FRAMES) + luck // 3 % FRAMES).tolist()
        xs, ys = lens.camera.dot(*lens.places(chosen))
        heights = np.array([flame_size(size, self._zoom)[1] for size in range(len(HEIGHTS))])
        xs = xs + self._zoom * ((luck % 5 - 2) / 9 - 1.5)
        ys = ys + self._zoom * ((luck // 5 % 5 - 2) / 9 + 0.35) - heights[sizes]
        self._corners = list(zip(xs.astype(int).tolist(), ys.astype(int).tolist(), strict=True))

    def draw_embers(self, canvas: pygame.Surface, scratch: pygame.Surface, seconds: float) -> None:
        self._bed.set_palette(_palette(math.floor(seconds * FRAMES_A_SECOND * 1.5) % 24))
        scratch.blit(self._bed, (0, 0))
        canvas.blit(scratch, (0, 0), special_flags=pygame.BLEND_RGB_ADD)

    def draw_flames(self, canvas: pygame.Surface, seconds: float) -> None:
        frame = int(seconds * FRAMES_A_SECOND)
        sprites = {}
        for code in set(self._codes):
            size, hue = divmod(code // FRAMES, len(HUES))
            sprites[code] = flame(size, HUES[hue], (code + frame) % FRAMES, self._lean, self._zoom)
        canvas.blits(list(zip(map(sprites.__getitem__, self._codes), self._corners, strict=True)), False)
