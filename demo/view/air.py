"""Daylight and firelight."""

import math

import numpy as np
import pygame

import emberfield as ef

from ..art.paint import Array, Colour, mix, pixels
from .gases import Veil, densities
from .lens import Lens, Survey, blurred

EXACT_CELLS = 20_000
"""With more cells than this in view, shadows are too small to see, and light and smoke are a blur of the flames."""
_NIGHT = (74, 88, 152)
_TWILIGHT = (228, 168, 172)
_DAY = (255, 253, 245)
_INDOORS = (150, 142, 170)
"""The least light under a roof, so that what is there can be made out."""
_FIRELIGHT = (255, 204, 146)
_GLOW_STEPS = 64


def heading(wind: ef.Wind) -> tuple[float, float]:
    """The wind across and down the screen, in mph."""
    return wind.mph * math.sin(math.radians(wind.towards)), -wind.mph * math.cos(math.radians(wind.towards))


def sky(sim: ef.Simulation) -> Colour:
    """The colour of the light in the open."""
    weather = sim.weather
    times = sim.rules.weather
    hours = (times.dawn - 0.5, times.sunrise, times.sunrise + 1.5, times.sunset - 1.5, times.sunset, times.dusk + 0.5)
    colours = np.array((_NIGHT, _TWILIGHT, _DAY, _DAY, _TWILIGHT, _NIGHT))
    light = [float(np.interp(weather.hour, hours, channel)) for channel in colours.T]
    gloom = min(0.5 * (weather.rain != "none") + 0.4 * (sim.storm is not None), 0.75)
    return mix(light, [each * share for each, share in zip(light, (0.5, 0.56, 0.7), strict=True)], gloom)


def _sketch(survey: Survey) -> tuple[Array, Array]:
    glow = blurred((survey.flame > 0) * np.uint8(255), 2)
    across, down = (round(each / 5) for each in heading(survey.weather.wind))
    height, width = glow.shape
    reach = max(abs(across), abs(down))
    drifted = np.pad(glow, reach)[reach - down : reach - down + height, reach - across : reach - across + width]
    return np.maximum(glow, blurred(survey.molten * np.uint8(255), 2)), drifted


class Air:
    def __init__(self, sim: ef.Simulation, lens: Lens, survey: Survey) -> None:
        self.sky = sky(sim)
        self._lens = lens
        self._survey = survey
        self.darkness = 1 - sum(self.sky) / sum(_DAY)
        if lens.window.width * lens.window.height <= EXACT_CELLS:
            self.firelight = lens.cells(survey.layers.light)
            self.gases = densities(sim, lens, survey)
        else:
            self.firelight, smoke = _sketch(survey)
            self.gases = densities(sim, lens, survey, smoke)
        self.veil = Veil(sim.rules, lens, survey, self.gases, self.sky, self.firelight) if self.gases else None
        self._glow: pygame.Surface | None = None
        if self.firelight.any():
            young = ((survey.flame > 1) | survey.molten) * (255 - np.minimum(survey.age, 110) * 2)
            bloom = np.minimum(blurred(young, 2).astype(np.uint16) * 3 // 2, self.firelight)
            levels = ((bloom * 6 + self.firelight.astype(np.uint16) * 2) >> 3).astype(np.uint8)
            self._glow = pygame.Surface(lens.size, 0, 8)
            pixels(self._glow)[:] = (pixels(lens.blend(levels, levels, levels)).astype(np.uint8) >> 2) * lens.on_map

    def light(self, land: pygame.Surface) -> None:
        """Shade the land by the sky, the fires, its wetness, its roofs, its slopes and the depth of its water."""
        survey = self._survey
        wet = survey.moisture * ~(survey.water | survey.freezing) + survey.roofed
        deep = blurred(survey.water * np.uint8(255), 2) >> 6 if self._lens.detailed else 0
        kinds = (
            (np.minimum(wet, 3) + 4 * deep * survey.water + 16 * survey.roofed).astype(np.uint16) << 8
        ) | self.firelight
        shine = (np.arange(256) / 255) ** 3.6
        depth, wetness = np.divmod(np.arange(32)[:, None] % 16, 4)
        channels = []
        ambient = np.where(np.arange(32)[:, None] < 16, self.sky, np.maximum(self.sky, _INDOORS)).T[..., None]
        for day, fire, soak, sink in zip(ambient, _FIRELIGHT, (0.13, 0.08, 0.03), (0.13, 0.1, 0.05), strict=True):
            table = (day + np.maximum(fire - day, 0) * shine) * (1 - soak * wetness) * (1 - sink * depth)
            channels.append((table.astype(np.uint8).take(kinds) * survey.relief) >> 8)
        land.blit(self._lens.blend(*channels), (0, 0), special_flags=pygame.BLEND_RGB_MULT)

    def draw_glow(self, canvas: pygame.Surface, scratch: pygame.Surface, seconds: float) -> None:
        if self._glow is None:
            return
        flicker = 1 + 0.07 * math.sin(seconds * 11) + 0.05 * math.sin(seconds * 17.3)
        strength = (0.5 + 0.7 * self.darkness) * flicker
        shares = [strength * (step / _GLOW_STEPS) ** 1.7 for step in range(_GLOW_STEPS)]
        self._glow.set_palette([mix((0, 0, 0), (120, 44, 2), share) for share in shares])
        scratch.blit(self._glow, (0, 0))
        canvas.blit(scratch, (0, 0), special_flags=pygame.BLEND_RGB_ADD)
