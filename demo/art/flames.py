"""Tongues of flame, as loops of frames."""

import functools

import numpy as np
import pygame

from .paint import noise, ramp, shaded, to_sprite

FRAMES = 8
HEIGHTS = (0.6, 0.95, 1.35, 1.8, 2.3, 2.9)
"""Of each size of flame, in cells."""
HUES = ("young", "old", "oil", "spirit")
_COLOURS = {
    "young": "#d9401a #f5741c #ffa62b #ffd24d #fff3b0",
    "old": "#9c2412 #cf4116 #ee6c1b #fb9a29 #ffc64a",
    "oil": "#5c1712 #c22f14 #f2601a #ff9c2a #ffe27a",
    "spirit": "#2b3fb8 #3672e8 #4fa8ff #9bdcff #eafaff",
}
_TONGUES = ((0, 1, 0), (-0.8, 0.62, 2.1), (0.8, 0.7, 4.4))
"""How far aside each tongue of a flame is, its share of the height, and how far it lags."""


def flame_size(size: int, zoom: int) -> tuple[int, int]:
    """The sprite's width and height. Its foot is in the middle of its lowest row."""
    return 3 * zoom, max(round(HEIGHTS[size] * zoom), 3)


@functools.lru_cache(maxsize=4096)
def flame(size: int, hue: str, frame: int, lean: int, zoom: int) -> pygame.Surface:
    """`lean` is from -2 to 2, with the wind."""
    width, height = flame_size(size, zoom)
    rows, columns = np.mgrid[:height, :width]
    tall = HEIGHTS[size]
    phase = 2 * np.pi * frame / FRAMES
    girth = 0.26 + 0.15 * tall
    eddies = noise(width, FRAMES * 4, max(zoom / 4, 1.5), 6, size)
    licks = eddies[(rows * 20 // height + 4 * frame) % (FRAMES * 4), columns] - 0.5
    lift = 1 - (rows + 0.5) / height
    heat = np.zeros(rows.shape)
    for aside, share, lag in _TONGUES:
        rise = lift / (share * (0.88 + 0.12 * np.sin(phase + lag)))
        sway = np.sin(rise * 5.5 - phase + lag) * 0.36 * girth * rise + lean * 0.15 * tall * lift**1.6
        across = ((columns + 0.5 - width / 2) / zoom - sway) / girth - aside * (0.55 + 0.7 * rise)
        outline = np.sqrt(np.minimum(rise * 4 + 0.15, 1)) * np.maximum(1.02 - rise, 1e-6) ** 0.75 * (0.35 + 0.7 * share)
        tongue = (1 - abs(across) / outline) * (0.55 + 0.6 * share - 0.7 * rise).clip(0.2)
        heat = np.maximum(heat, tongue + licks * rise.clip(0, 1) * 0.9)
    return to_sprite(shaded(heat * 1.05, ramp(_COLOURS[hue]), heat > 0.04))
