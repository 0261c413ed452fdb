"""Between cells, dots and the screen's pixels. The map is painted in dots, each 2 pixels square."""

import math
from typing import Any

import numpy as np
import pygame

import emberfield as ef

DOT = 2
ZOOMS = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 18, 20, 24)
"""Dots to a cell."""
DETAILED = 4
"""The least zoom at which trees and flames stand up."""

Point = tuple[int, int]


class Camera:
    def __init__(self, sim: ef.Simulation, area: pygame.Rect) -> None:
        self.columns, self.rows = sim.width, sim.height
        self.hex = sim.grid == "hex"
        self.area = area
        self.zoom: float = 1
        self.left = self.top = 0.0
        """The dot of the map that is in the area's corner."""
        self.fit()

    @property
    def size(self) -> Point:
        """Of the area, in dots."""
        return -(-self.area.width // DOT), -(-self.area.height // DOT)

    @property
    def corner(self) -> Point:
        return round(self.left), round(self.top)

    @property
    def pitch(self) -> float:
        """Dots from one row to the next."""
        return self.zoom * (math.sqrt(3) / 2 if self.hex else 1)

    def _widest(self) -> float:
        width, height = self.size
        most = min(width / (self.columns + self.hex / 2), height / (self.rows * self.pitch / self.zoom))
        return max([zoom for zoom in ZOOMS if zoom <= most], default=ZOOMS[0])

    @property
    def zoomed_in(self) -> bool:
        return self.zoom > self._widest()

    def fit(self) -> None:
        self.zoom = self._widest()
        self.centre_on(self.columns / 2 + self.hex / 4, self.rows / 2)

    def centre_on(self, x: float, y: float) -> None:
        self.left, self.top = x * self.zoom - self.size[0] / 2, y * self.pitch - self.size[1] / 2

    def resize(self, area: pygame.Rect) -> None:
        whole = self.zoom == self._widest()
        across, down = area.width - self.area.width, area.height - self.area.height
        self.area = area
        self.pan(-across / 2, -down / 2)
        if whole:
            self.fit()

    def pan(self, across: float, down: float) -> None:
        """By pixels. The middle of the area stays over the map."""
        width, height = self.size
        self.left = min(max(self.left + across / DOT, -width / 2), self.columns * self.zoom - width / 2)
        self.top = min(max(self.top + down / DOT, -height / 2), self.rows * self.pitch - height / 2)

    def zoom_by(self, steps: int, about: Point) -> None:
        """Keep whatever is under a pixel where it is."""
        least = max(ZOOMS.index(self._widest()) - 1, 0)
        zoom = ZOOMS[min(max(ZOOMS.index(self.zoom) + steps, least), len(ZOOMS) - 1)]
        x, y = (about[0] - self.area.x) / DOT, (about[1] - self.area.y) / DOT
        self.left, self.top = (self.left + x) * zoom / self.zoom - x, (self.top + y) * zoom / self.zoom - y
        self.zoom = zoom
        self.pan(0, 0)

    def cells_of(self, across: Any, down: Any) -> tuple[Any, Any]:
        """The columns and rows under dots of the map, as whole floats."""
        x, y = across / self.zoom, down / self.pitch
        if not self.hex or self.zoom < 2:
            return np.floor(x), np.floor(y)
        upper = np.floor(y - 0.5)
        shift = (upper.astype(np.int32) & 1).astype(np.float32) / 2
        above, below = np.floor(x - shift), np.floor(x + shift - 0.5)
        to_above = (x - shift - above - 0.5) ** 2 + 0.75 * (y - upper - 0.5) ** 2
        to_below = (x + shift - below - 1) ** 2 + 0.75 * (y - upper - 1.5) ** 2
        return np.where(to_below < to_above, below, above), upper + (to_below < to_above)

    def cell_at(self, pixel: Point) -> Point:
        """It may be off the map."""
        across = self.corner[0] + (pixel[0] - self.area.x + 0.5) / DOT
        down = self.corner[1] + (pixel[1] - self.area.y + 0.5) / DOT
        x, y = self.cells_of(np.float64(across), np.float64(down))
        return int(x), int(y)

    def holds(self, cell: Point) -> bool:
        return 0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows

    def nearest(self, cell: Point) -> Point:
        """That is on the map."""
        return min(max(cell[0], 0), self.columns - 1), min(max(cell[1], 0), self.rows - 1)

    @property
    def middle(self) -> tuple[float, float]:
        """What `centre_on` would take to leave it where it is."""
        return (self.left + self.size[0] / 2) / self.zoom, (self.top + self.size[1] / 2) / self.pitch

    @property
    def sheet(self) -> pygame.Rect:
        """The dots of the area that show the map."""
        whole = pygame.Rect(self.dot(0, 0), ((self.columns + self.hex / 2) * self.zoom, self.rows * self.pitch))
        return whole.clip((0, 0), self.size)

    def place(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The middle of a cell, or of arrays of them, in cells from the map's corner."""
        return x + 0.5 + (y & 1) * (self.hex / 2), y + 0.5

    def dot(self, across: Any, down: Any) -> tuple[Any, Any]:
        """Where a place is in the area, in dots."""
        left, top = self.corner
        return across * self.zoom - left, down * self.pitch - top

    def pixel(self, across: float, down: float) -> Point:
        x, y = self.dot(across, down)
        return int(self.area.x + x * DOT), int(self.area.y + y * DOT)

    def pixel_of(self, cell: Point) -> Point:
        return self.pixel(*self.place(*cell))

    @property
    def stride(self) -> int:
        """Zoomed far out, only every so many cells are looked at."""
        return max(round(1 / self.zoom), 1)

    def window(self) -> ef.Window:
        """The cells in view, and those near enough to lean into it."""
        width, height = self.size
        left, top = self.corner
        stride = self.stride
        x = min(max(int(left / self.zoom) - 2, 0), self.columns - 1) // stride * stride
        y = min(max(int(top / self.pitch) - 2, 0), self.rows - 1) // stride * stride
        right = min(int((left + width) / self.zoom) + 3, self.columns)
        bottom = min(int((top + height) / self.pitch) + 4, self.rows)
        return ef.Window(x, y, max(right - x, 1), max(bottom - y, 1))
