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


def flame_size(size: int, zoom: int) -> tuple[int, int]:
    """The sprite's width and height. Its foot is in the middle of its lowest row."""
    return 3 * zoom, max(round(HEIGHTS[size] * zoom), 3)


@functools.lru_cache(maxsize=4096)
def flame(size: int, hue: str, frame: int, lean: int, zoom: int) -> pygame.Surface:
    """`lean` is from -2 to 2, with the wind."""
    width, height = flame_size(size, zoom)
    rows, columns = np.mgrid[:height, :width]
    rise = 1 - (rows + 0.5) / height
    phase = 2 * np.pi * frame / FRAMES
    girth = 0.26 + 0.15 * HEIGHTS[size]
    sway = np.sin(rise * 5.5 - phase) * 0.42 * girth * rise + lean * 0.15 * HEIGHTS[size] * rise**1.6
    across = ((columns + 0.5 - width / 2) / zoom - sway) / girth
    eddies = noise(width, FRAMES * 4, max(zoom / 3, 1.5), 6, size)
    licks = eddies[(rows * 20 // height + 4 * frame) % (FRAMES * 4), columns] - 0.5
    outline = np.sqrt(np.minimum(rise * 5, 1)) * (1.02 - rise) ** 0.75 * 1.2
    heat = (1 - abs(across) / outline) * (1.15 - 0.7 * rise) + licks * rise * 0.9
    return to_sprite(shaded(heat * 1.05, ramp(_COLOURS[hue]), heat > 0.04))
