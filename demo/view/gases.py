"""Every gas as one continuous veil, which is as thick as the gas is."""

import functools

import numpy as np
import pygame

import emberfield as ef

from ..art.paint import Array, Colour, blank, clouds, pixels, rgb, tiled
from .lens import Lens, Survey, blurred, grown

MOST_OPAQUE = 0.88
OPEN_AIR_SMOKE = 0.5
"""Out of doors smoke rises, and one sees the ground through most of it."""
BRIGHTER = 1.18
"""Than the rules' colours, which are for a terminal's background."""
SOOT = 0.62
"""How much darker it is right over the fire."""
_OPACITY = (MOST_OPAQUE * (np.arange(256) / 255) ** 0.6).astype(np.float32)


def densities(sim: ef.Simulation, lens: Lens, survey: Survey, smoke: Array | None = None) -> dict[str, Array]:
    """Of each gas that is in view, from 0 to 255. A sketch of the `smoke` may stand in for the engine's."""
    others = [name for name in survey.layers.gases if name != "smoke"]
    found = {name: lens.cells(survey.layers.gas(name)).clip(0, 255).astype(np.uint8) for name in others}
    found["smoke"] = lens.cells(survey.layers.smoke) if smoke is None else smoke
    return {name: cells for name, cells in found.items() if cells.any()}


@functools.cache
def _billows(seed: int) -> Array:
    """From 0 to 127."""
    return np.asarray(((clouds(256, 256, 26, seed) - 0.25) * 256).clip(0, 127), np.uint8)


class Veil:
    def __init__(
        self, rules: ef.Rules, lens: Lens, survey: Survey, gases: dict[str, Array], sky: Colour, firelight: Array
    ) -> None:
        self._lens = lens
        clear = np.ones(survey.ground.shape, np.float32)
        weights = np.full(clear.shape, 1e-6, np.float32)
        colours = np.zeros((3, *clear.shape), np.float32)
        for name, cells in gases.items():
            opacity = _OPACITY.take(cells)
            colour = np.array(rgb(rules.every_gas[name].colour), np.float32)[:, None, None] * np.float32(BRIGHTER)
            if name == "smoke":
                colour = colour * np.where(survey.roofed, np.float32(1), 1 - firelight * np.float32(SOOT / 255))
                opacity = np.where(survey.roofed, opacity, _OPACITY.take(blurred(cells)) * np.float32(OPEN_AIR_SMOKE))
            clear *= 1 - opacity
            weight = blurred(cells) + np.float32(0.01)
            weights += weight
            colours += colour * weight
        opacity = ((1 - clear).clip(0, MOST_OPAQUE) * 255).astype(np.uint8)
        # A wall takes the gas beside it, or the veil would thin towards it; and none is drawn in or behind a wall.
        reached = grown(opacity > 0) & ~survey.solid
        opacity = np.where(survey.solid, grown(opacity), opacity)
        daylight = 0.42 + 0.58 * np.array(sky, np.float32)[:, None, None] / 255
        glow = np.array((0.75, 0.4, 0.08), np.float32)[:, None, None] * (firelight / np.float32(255)) ** 2
        red, green, blue = (colours / weights * (daylight + glow * (1.3 - daylight))).clip(34, 255).astype(np.uint8)
        self._colours = pixels(lens.blend(red, green, blue)) & np.uint32(0xFFFFFF)
        self._colours[~lens.on_map] = 0x808080
        smooth = pixels(lens.blend(opacity, opacity, opacity)).astype(np.uint8)
        self._opacity = (smooth * lens.spread(reached)).astype(np.uint16)
        self._picture = blank(lens.size, alpha=True)
        self._drift: tuple[int, ...] = ()

    def draw(self, canvas: pygame.Surface, drift: tuple[float, float]) -> None:
        """`drift` is how far the wind has carried its billows, in dots. A second set, moving otherwise, churns them."""
        left, top = self._lens.camera.corner
        moved = (left - round(drift[0]), top - round(drift[1]), left - round(drift[1] / 2), top - round(drift[0] / 2))
        if moved != self._drift:
            self._drift = moved
            size = self._lens.size
            billows = tiled(_billows(11), moved[0], moved[1], *size) + tiled(_billows(21), moved[2], moved[3], *size)
            opacity = np.minimum((self._opacity * ((billows >> 1) + np.uint8(64))) >> 7, 240).astype(np.uint32)
            shade = ((255 - billows) >> 3).astype(np.uint32) * np.uint32(0x010101)
            pixels(self._picture)[:] = (opacity << 24) | (self._colours - shade)
        canvas.blit(self._picture, (0, 0))
