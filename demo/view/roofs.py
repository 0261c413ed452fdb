"""Roofs. One is whole until there is something to see under it, and is then cut away to its eaves."""

import numpy as np
import pygame

import emberfield as ef

from ..art.paint import CLEAR, Array, to_surface
from ..art.textures import shingles
from ..shapes import patches
from .lens import Lens, Survey, grown

MARGIN = 16
"""How many cells beyond the view a building is followed."""
LARGEST_WHOLE = 150
"""A building of more cells is always cut away."""


class Roofs:
    def __init__(self) -> None:
        self._plan: object = None
        self._numbers: Array = np.zeros((1, 1), np.int32)
        """Each cell's building, for the lens's cells."""
        self._ridges = np.zeros(1)
        self._small = self._whole = np.zeros(1, np.bool_)
        """For each building: the row of its ridge, whether it is small, and whether its roof is whole."""
        self._picture: tuple[object, pygame.Surface | None] = (None, None)
        self._corner = (0, 0)

    def _find(self, sim: ef.Simulation, lens: Lens) -> None:
        x, y, width, height = lens.window
        left = max(x - MARGIN, 0)
        top = max(y - MARGIN, 0)
        right = min(x + width + MARGIN, sim.width)
        bottom = min(y + height + MARGIN, sim.height)
        layers = sim.layers((left, top, right - left, bottom - top))
        roofed = lens.cells(layers.roofed)
        covered = roofed | (grown(roofed) & lens.cells(layers.solid))
        thatch = grown(lens.cells(layers.thatched))
        if (plan := (lens.window, covered.tobytes(), thatch.tobytes())) == self._plan:
            return
        self._plan = plan
        numbers = patches(covered)
        sizes = np.bincount(numbers.ravel())
        numbers[sizes[numbers] > 0.9 * numbers.size] = 0  # underground, with no outside to see a roof from
        rows = np.bincount(numbers.ravel(), np.indices(numbers.shape)[0].ravel(), len(sizes))
        self._ridges = top + rows / sizes.clip(1)
        self._small = sizes <= LARGEST_WHOLE
        self._small[0] = False
        self._thatch = thatch[y - top :, x - left :][:height, :width]
        self._numbers = numbers[y - top :, x - left :][:height, :width]

    def survey(
        self, sim: ef.Simulation, lens: Lens, survey: Survey, busy: Array, pointer: tuple[int, int] | None
    ) -> None:
        """`busy` are the cells that have something to see."""
        self._corner = lens.window[:2]
        if not (lens.detailed and survey.roofed.any()):
            self._plan = None
            self._numbers = np.zeros(busy.shape, np.int32)
            self._small = np.zeros(1, np.bool_)
        else:
            self._find(sim, lens)
        self._whole = self._small.copy()
        self._whole[self._numbers[busy]] = False
        self._whole[self.building_at(pointer)] = False

    def building_at(self, cell: tuple[int, int] | None) -> int:
        """0 for none, or for one whose roof is never whole."""
        x, y = (cell[0] - self._corner[0], cell[1] - self._corner[1]) if cell else (-1, -1)
        height, width = self._numbers.shape
        number = int(self._numbers[y, x]) if 0 <= x < width and 0 <= y < height else 0
        return number if self._small[number] else 0

    def hides(self, x: int, y: int) -> bool:
        """A door in the front wall is not hidden."""
        number = self.building_at((x, y))
        return bool(self._whole[number]) and self.building_at((x, y + 1)) == number

    def paint(self, lens: Lens, land: pygame.Surface) -> None:
        if (state := (lens, self._plan, self._whole.tobytes())) != self._picture[0]:
            self._picture = state, self._painted(lens) if self._numbers.any() else None
        if self._picture[1]:
            land.blit(self._picture[1], (0, 0))

    def _painted(self, lens: Lens) -> pygame.Surface:
        lift = round(lens.zoom * 0.6)
        eaves = max(round(lens.zoom * 0.4), 2)
        cells = np.zeros_like(lens.exact)
        cells[:-lift] = lens.exact[lift:]
        numbers = np.pad(self._numbers, 1).take(cells)
        roof = numbers > 0
        shown = roof & (self._whole.take(numbers) | grown(~roof, eaves))
        places = np.flatnonzero(shown)
        ridges = ((self._ridges + 0.3) * lens.camera.pitch).astype(np.int32).take(numbers.take(places))
        past_ridge = places // lens.size[0] + lens.camera.corner[1] + lift - ridges
        parts = np.where(abs(past_ridge + 0.5) < 1, 2, past_ridge >= 0)
        parts[grown(~shown).take(places)] = 3
        parts += 4 * np.pad(self._thatch, 1).take(cells.take(places))
        dots = np.full(shown.shape, CLEAR, np.uint32)
        dots.put(places, shingles().reshape(8, -1)[parts, lens.texels.take(places)])
        picture = to_surface(dots)
        picture.set_colorkey((255, 0, 255))
        return picture
