"""Daylight, firelight and smoke."""

import functools
import math

import numpy as np
import pygame

import emberfield as ef

from ..art.paint import Array, Colour, blank, clouds, mix, noise, pixels, tiled
from .lens import Lens, Survey, blurred

EXACT_CELLS = 20_000
"""With more cells than this in view, shadows are too small to see, and light and smoke are a blur of the flames."""
_NIGHT, _TWILIGHT, _DAY = (72, 84, 150), (228, 168, 172), (255, 253, 245)
_FIRELIGHT = (255, 198, 140)
_GLOW_STEPS = 16


def heading(wind: ef.Wind) -> tuple[float, float]:
    """The wind across and down the screen, in mph."""
    return wind.mph * math.sin(math.radians(wind.towards)), -wind.mph * math.cos(math.radians(wind.towards))


def sky(sim: ef.Simulation) -> Colour:
    """The colour of the light in the open."""
    weather, times = sim.weather, sim.rules.weather
    hours = (times.dawn - 0.5, times.sunrise, times.sunrise + 1.5, times.sunset - 1.5, times.sunset, times.dusk + 0.5)
    colours = np.array((_NIGHT, _TWILIGHT, _DAY, _DAY, _TWILIGHT, _NIGHT))
    light = [float(np.interp(weather.hour, hours, channel)) for channel in colours.T]
    gloom = min(0.5 * (weather.rain != "none") + 0.4 * (sim.storm is not None), 0.75)
    return mix(light, [each * share for each, share in zip(light, (0.5, 0.56, 0.7), strict=True)], gloom)


@functools.cache
def _billows() -> Array:
    thickness = (clouds(256, 256, 30, 11) - 0.3) * 560 + noise(256, 256, 1, 1, 3) * 14
    return np.asarray(thickness.clip(0, 255), np.uint16)


@functools.cache
def _dither() -> Array:
    return np.array([[0, 8], [12, 4]], np.uint16)


def _sketch(survey: Survey) -> tuple[Array, Array]:
    glow = blurred((survey.flame > 0) * np.uint8(255), 2)
    across, down = (round(each / 5) for each in heading(survey.weather.wind))
    height, width = glow.shape
    reach = max(abs(across), abs(down))
    drifted = np.pad(glow, reach)[reach - down : reach - down + height, reach - across : reach - across + width]
    return glow, drifted


class Air:
    def __init__(self, sim: ef.Simulation, lens: Lens, survey: Survey) -> None:
        self.sky, self._lens, self._survey = sky(sim), lens, survey
        self.darkness = 1 - sum(self.sky) / sum(_DAY)
        if lens.window.width * lens.window.height <= EXACT_CELLS:
            self.firelight, smoke = lens.cells(survey.layers.light), lens.cells(survey.layers.smoke)
            smoke = np.where(survey.roofed, smoke, blurred(smoke) * 0.72).astype(np.uint8)
        else:
            self.firelight, smoke = _sketch(survey)
        self._glow: pygame.Surface | None = None
        self._smoke: Array | None = None
        if self.firelight.any() or smoke.any():
            both = pixels(lens.blend(self.firelight, smoke, smoke)) * lens.on_map
            self._glow = pygame.Surface(lens.size, 0, 8)
            pixels(self._glow)[:] = np.minimum((both >> 16 & 255) + lens.tile(_dither()) >> 4, _GLOW_STEPS - 1)
            self._smoke = (both & 255).astype(np.uint16) if smoke.any() else None
        self._veil, self._drift = blank(lens.size, alpha=True), (0, -1 << 30)

    def light(self, land: pygame.Surface) -> None:
        """Shade the land by the sky, the fires, its wetness, its roofs, its slopes and the depth of its water."""
        survey = self._survey
        wet = survey.moisture * ~(survey.water | survey.freezing) + survey.roofed
        deep = blurred(survey.water * np.uint8(255), 2) >> 6 if self._lens.detailed else 0
        kinds = (wet + 4 * deep * survey.water).astype(np.uint16) << 8 | self.firelight
        shine = (np.arange(256) / 255) ** 1.3
        wetness, depth = np.arange(16)[:, None] % 4, np.arange(16)[:, None] // 4
        channels = []
        for day, fire, soak, sink in zip(self.sky, _FIRELIGHT, (0.13, 0.08, 0.03), (0.13, 0.1, 0.05), strict=True):
            table = (day + max(fire - day, 0) * shine) * (1 - soak * wetness) * (1 - sink * depth)
            channels.append(table.astype(np.uint8).take(kinds) * survey.relief >> 8)
        land.blit(self._lens.blend(*channels), (0, 0), special_flags=pygame.BLEND_RGB_MULT)

    def draw_smoke(self, canvas: pygame.Surface, drift: tuple[float, float]) -> None:
        """`drift` is how far the wind has carried it, in dots."""
        if self._smoke is None:
            return
        left, top = self._lens.camera.corner
        if (moved := (left - round(drift[0]), top - round(drift[1]))) != self._drift:
            self._drift = moved
            thickness = tiled(_billows(), *moved, *self._lens.size) * self._smoke >> 13
            grey = int.from_bytes(bytes(mix((0, 0, 0), self.sky, 0.3)))
            pixels(self._veil)[:] = thickness.astype(np.uint32) * (31 << 24) | grey
        canvas.blit(self._veil, (0, 0))

    def draw_glow(self, canvas: pygame.Surface, scratch: pygame.Surface, seconds: float) -> None:
        if self._glow is None:
            return
        flicker = 1 + 0.07 * math.sin(seconds * 11) + 0.05 * math.sin(seconds * 17.3)
        strength = (0.3 + 0.3 * self.darkness) * flicker
        shares = [strength * (step / _GLOW_STEPS) ** 2.4 for step in range(_GLOW_STEPS)]
        self._glow.set_palette([mix((0, 0, 0), (96, 34, 4), share) for share in shares])
        scratch.blit(self._glow, (0, 0))
        canvas.blit(scratch, (0, 0), special_flags=pygame.BLEND_RGB_ADD)
