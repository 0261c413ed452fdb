"""Noise, colour ramps, and surfaces from arrays. Arrays here are indexed [y, x]."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

Array = NDArray[Any]
Colour = tuple[int, int, int]
CLEAR = 0xFF00FF
"""The colour of a sprite's see-through pixels."""


def rgb(text: str) -> Colour:
    return int(text[1:3], 16), int(text[3:5], 16), int(text[5:7], 16)


def mix(first: Sequence[float], second: Sequence[float], share: float) -> Colour:
    red, green, blue = (int(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def ramp(colours: str) -> Array:
    """Pixels, from colours such as "#102030 #405060"."""
    return np.array([int(colour[1:], 16) for colour in colours.split()], np.uint32)


def noise(width: int, height: int, across: float, down: float, seed: int) -> Array:
    """Smooth values from 0 to 1 that tile, with features about `across` by `down` in size."""
    knots = np.random.default_rng(seed).random((max(round(height / down), 1), max(round(width / across), 1)))
    field: Array = knots.astype(np.float32)
    for axis, length in enumerate((height, width)):
        count = field.shape[axis]
        places = np.arange(length, dtype=np.float32) * (count / length)
        share = np.expand_dims(places % 1, 1 - axis)
        share = share * share * (3 - 2 * share)
        below = places.astype(np.intp)
        field = field.take(below, axis) * (1 - share) + field.take(below + 1, axis, mode="wrap") * share
    return field


def clouds(width: int, height: int, size: float, seed: int) -> Array:
    """Noise with finer noise in it."""
    layers = [noise(width, height, size / 2**octave, size / 2**octave, seed + octave) for octave in range(3)]
    return np.average(layers, 0, np.array((4, 2, 1), np.float32))


def scatter(xs: Array, ys: Array) -> Array:
    """A byte for each cell that looks random and never changes."""
    mixed = (xs.astype(np.uint32) * np.uint32(374761393)) ^ (ys.astype(np.uint32) * np.uint32(668265263))
    return np.asarray(((mixed ^ (mixed >> 13)) * np.uint32(1274126177)) >> 24, np.uint8)


def tiled(tile: Array, left: int, top: int, width: int, height: int) -> Array:
    """A rectangle of a plane that is covered with a tile."""
    band = np.tile(np.roll(tile, (-top, -left), (0, 1))[:height], (1, -(-width // tile.shape[1])))[:, :width]
    return np.tile(band, (-(-height // len(tile)), 1))[:height]


def blank(size: tuple[int, int], alpha: bool = False) -> pygame.Surface:
    """A surface whose pixels are 0xAARRGGBB on any display, or none."""
    return pygame.Surface(size, pygame.SRCALPHA * alpha, 32, (0xFF0000, 0xFF00, 0xFF, 0xFF000000 * alpha))


def pixels(surface: pygame.Surface) -> Array:
    """A view that locks the surface for as long as it is held."""
    return pygame.surfarray.pixels2d(surface).T


def to_surface(rows: Array) -> pygame.Surface:
    surface = blank((rows.shape[1], rows.shape[0]))
    pixels(surface)[:] = rows
    return surface


def to_sprite(rows: Array) -> pygame.Surface:
    sprite = to_surface(rows)
    sprite.set_colorkey((255, 0, 255), pygame.RLEACCEL)
    return sprite


def png(surface: pygame.Surface) -> bytes:
    file = io.BytesIO()
    pygame.image.save(surface, file, "picture.png")
    return file.getvalue()


def shaded(levels: Array, colours: Array, inside: Array | None = None) -> Array:
    """Levels from 0 to 1 as the colours of a ramp."""
    rows: Array = colours.take((levels * len(colours)).astype(np.intp), mode="clip")
    return rows if inside is None else np.where(inside, rows, np.uint32(CLEAR))
