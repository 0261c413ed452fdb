"""Spreads arrays of cells over the dots of the area, for one position of the camera."""

import functools
from typing import Any

import numpy as np
import pygame

import emberfield as ef

from ..art.paint import Array, blank, noise, scatter, tiled, to_surface
from ..art.textures import SIDE
from .camera import DETAILED, Camera

BEDROCK = 90
"""How much light a wall gets that is deep among others, in 256ths."""


@functools.lru_cache(maxsize=8)
def _wobble(zoom: float, seed: int) -> Array:
    """By how many dots to miss, so that borders between grounds are ragged."""
    return (noise(256, 256, zoom * 0.8, zoom * 0.8, seed) - 0.5) * zoom * 0.8 + (
        noise(256, 256, 1, 1, seed) - 0.5
    ) * 1.6


@functools.cache
def _texels() -> Array:
    return np.arange(SIDE * SIDE, dtype=np.int32).reshape(SIDE, SIDE)


class Lens:
    def __init__(self, camera: Camera, order: str) -> None:
        self.camera = camera
        self._order = order
        self.window = camera.window()
        self.stride = camera.stride
        self.size = camera.size
        self.zoom = camera.zoom
        self.detailed = camera.zoom >= DETAILED
        x, y, width, height = self.window
        self.ys = np.arange(y, y + height, self.stride)[:, None]
        self.xs = np.arange(x, x + width, self.stride)[None]
        self.luck = scatter(self.xs, self.ys)
        left, top = camera.corner
        across = np.arange(left, left + self.size[0], dtype=np.float32)[None] + 0.5
        down = np.arange(top, top + self.size[1], dtype=np.float32)[:, None] + 0.5
        self.exact = self.ragged = self._index(across, down)
        """For each dot, its cell's place in a flattened array that has a border round it."""
        self.on_map = self.spread(np.ones(self.luck.shape, np.bool_))
        if self.zoom >= 3 and not camera.hex:
            wobbled = self._index(across + self.tile(_wobble(self.zoom, 1)), down + self.tile(_wobble(self.zoom, 2)))
            self.ragged = np.where(self.on_map, wobbled, self.exact)
        self.texels = self.tile(_texels())

    def _index(self, across: Array, down: Array) -> Array:
        columns, rows = self.camera.cells_of(across, down)
        height, width = self.luck.shape
        columns = np.clip((columns - self.window.x) / self.stride + 1, 0, width + 1).astype(np.intp)
        rows = np.clip((rows - self.window.y) / self.stride + 1, 0, height + 1).astype(np.intp)
        index: Array = rows * (width + 2) + columns
        return index

    def tile(self, tile: Array) -> Array:
        """A tile repeated over the area, fixed to the map."""
        return tiled(tile, *self.camera.corner, *self.size)

    def cells(self, layer: Array) -> Array:
        """One of the simulation's arrays for `window`, indexed [y, x] and thinned by the stride."""
        return np.ascontiguousarray((layer.T if self._order == "xy" else layer)[:: self.stride, :: self.stride])

    def spread(self, cells: Array, outside: Any = 0) -> Array:
        """Each dot gets its own cell's value."""
        return np.pad(cells, 1, constant_values=outside).take(self.exact)

    def spread_raggedly(self, cells: Array) -> Array:
        return np.pad(cells, 1, mode="edge").take(self.ragged)

    def blend(self, red: Array, green: Array, blue: Array) -> pygame.Surface:
        """Three arrays of bytes as the channels of a picture of the area, shading smoothly from cell to cell."""
        packed = (red.astype(np.uint32) << 16) | (green.astype(np.uint32) << 8) | blue.astype(np.uint32)
        if self.zoom <= 1:
            return to_surface(self.spread(packed))
        camera = self.camera
        height, width = packed.shape
        size = round((width + 1) * self.zoom), round((height + 1) * camera.pitch)
        smooth = pygame.transform.smoothscale(to_surface(np.pad(packed, 1, mode="edge")), size)
        picture = blank(self.size)
        picture.blit(smooth, camera.dot(self.window.x - 0.5 + camera.hex / 4, self.window.y - 0.5))
        return picture

    def places(self, chosen: Array) -> tuple[Array, Array]:
        """The middles of some cells, in reading order."""
        rows, columns = np.nonzero(chosen)
        return self.camera.place(self.xs[0, columns], self.ys[rows, 0])


class Survey:
    """The ground and its fire in a lens's window, at one moment."""

    def __init__(self, sim: ef.Simulation, lens: Lens) -> None:
        self.layers = layers = sim.layers(lens.window)
        self.fuels = [sim.rules.fuels[name] for name in sim.fuel_names]
        self.weather = sim.weather
        self.ground = lens.cells(layers.fuel)
        self.surface = lens.cells(layers.surface)
        self.burnt = lens.cells(layers.burnt)
        self.roofed = lens.cells(layers.roofed)
        self.solid = lens.cells(layers.solid)
        self.molten = self.having("always_alight").take(self.ground)
        self.flame = lens.cells(layers.flame) * ~self.molten
        self.moisture = lens.cells(layers.moisture)
        self.alight = self.flame > 1
        self.age = lens.cells(layers.burnt_share) if sim.cells_alight else np.zeros_like(self.flame)
        self.liquid = self.having("liquid").take(self.surface)
        self.consumed = self.alight & self.having("burns").take(self.ground) & ~self.liquid
        """Where it is the ground that is burning, and not a spill, a thing or a spell."""
        self.water = self.having("water").take(self.ground) & ~self.liquid
        self.freezing = self.weather.fahrenheit <= 25
        self.relief = np.full(self.ground.shape, 256, np.uint16)
        """How much of the light each cell gets, in 256ths: less on slopes that face away from it, and in ditches."""
        self.lone_trees = self.ditches = np.zeros_like(self.burnt)
        if lens.detailed:
            cover = lens.cells(sim.cover_map(lens.window))
            heights = np.pad(blurred(lens.cells(sim.height_map(lens.window)).clip(0, 31) * 8), 1, "edge").astype(int)
            slope = (heights[2:, 2:] - heights[:-2, :-2]) * ~self.water
            self.ditches = cover == sim.cover_names.index("ditch")
            self.relief = ((244 + slope * 0.7).clip(195, 256) - 30 * self.ditches).astype(np.uint16)
            self.relief[~grown(~self.solid)] = BEDROCK
            self.lone_trees = cover == sim.cover_names.index("lone_tree")

    def having(self, quality: str) -> Array:
        """For each fuel, whether its row in the rules says so."""
        return np.array([getattr(fuel, quality) for fuel in self.fuels])


def grown(cells: Array, reach: int = 1, axes: tuple[int, ...] = (0, 1)) -> Array:
    """Each takes the greatest value within a reach of it."""
    for axis in axes:
        lines = cells.swapaxes(0, axis)
        wider = lines.copy("K")
        for step in range(1, reach + 1):
            np.maximum(wider[step:], lines[:-step], out=wider[step:])
            np.maximum(wider[:-step], lines[step:], out=wider[:-step])
        cells = wider.swapaxes(0, axis)
    return cells


def blurred(cells: Array, times: int = 1) -> Array:
    """Bytes, each mixed with its neighbours."""
    wide = cells.astype(np.uint16)
    for _ in range(times):
        edged = np.pad(wide, 1, mode="edge")
        edged = edged[:-2] + edged[1:-1] + edged[2:]
        wide = (edged[:, :-2] + edged[:, 1:-1] + edged[:, 2:]) // 9
    return wide.astype(np.uint8)
