"""Paints the ground and what stands on it."""

import functools

import numpy as np
import pygame

import emberfield as ef

from ..art.paint import Array, pixels, to_surface
from ..art.scenery import KINDS, STATES, VARIANTS, scenery
from ..art.textures import EXTRAS, SIDE, textures
from .lens import Lens, Survey

_STANDING = {
    "forest": ("pine", 200),
    "hardwood": ("oak", 170),
    "heavy_brush": ("bush", 215),
    "light_brush": ("tuft", 150),
    "lumber": ("logs", 256),
}
"""What stands on a fuel, and on how many cells in 256."""
_FOAM, _BANK = 0xA9D8E6, 0x6B5A3A


def _darkened(dots: Array) -> Array:
    darker: Array = dots - (dots >> 3 & 0x1F1F1F)
    return darker


@functools.lru_cache(maxsize=4096)
def _sprite(code: int, zoom: int) -> pygame.Surface:
    look, variant = divmod(code, VARIANTS)
    return scenery(KINDS[look // len(STATES)], STATES[look % len(STATES)], variant, zoom)


class Land:
    def __init__(self, sim: ef.Simulation) -> None:
        names, fuels = sim.fuel_names, sim.rules.fuels
        self._textures, self._bare, self._grass = textures(sim), names.index("bare"), names.index("grass")
        self._ash, self._floor, self._hay, self._snow, self._void = range(len(names), len(names) + len(EXTRAS))
        built = [fuels[name].solid or name == "lumber" for name in names]
        self._built = np.array(built + [name in ("floor", "void") for name in EXTRAS])
        self._water = np.array([fuels[name].water for name in names] + [False] * len(EXTRAS))
        tall = {name: ("bush", 215) for name in names if fuels[name].flames == "tall"}
        standing = tall | _STANDING | {name: ("wall", 256) for name in names if fuels[name].solid}
        self._kinds = np.array([KINDS.index(standing.get(name, ("pine", 0))[0]) for name in names])
        self._crowding = np.array([standing.get(name, ("", 0))[1] for name in names])

    def paint(self, lens: Lens, survey: Survey) -> tuple[pygame.Surface, Array]:
        """The picture, and which of its dots show the ground and not something that stands on it."""
        ground = np.where(survey.liquid, survey.surface, survey.ground)
        bare = ground == self._bare
        ground[bare & survey.roofed] = self._floor
        ground[(ground == self._grass) & survey.roofed] = self._hay
        if survey.freezing:
            ground[(bare | survey.having("burns").take(survey.ground)) & ~survey.roofed & ~survey.liquid] = self._snow
        ground[(survey.burnt | survey.alight) & ~survey.liquid & ~survey.water] = self._ash
        shown = lens.spread(ground, self._void)
        if lens.ragged is not lens.exact:
            ragged = lens.spread_raggedly(ground)
            shown = np.where(self._built.take(shown) | self._built.take(ragged), shown, ragged)
        dots = self._textures.take(shown.astype(np.int32) * (SIDE * SIDE) + lens.texels)
        if lens.detailed:
            self._outline(lens, dots, self._water.take(shown))
        picture = to_surface(dots)
        if lens.detailed:
            self._plant(picture, lens, survey)
        return picture, (pixels(picture) == dots) & lens.on_map

    @staticmethod
    def _outline(lens: Lens, dots: Array, water: Array) -> None:
        """Shores, and the borders of hexes."""
        land = ~water & lens.on_map
        dots[:, 1:][water[:, 1:] & land[:, :-1]] = dots[:, :-1][water[:, :-1] & land[:, 1:]] = _FOAM
        dots[:-1][water[:-1] & land[1:]] = dots[2:][water[2:] & land[:-2]] = _FOAM
        dots[1:][water[1:] & land[:-1]] = _BANK
        if lens.camera.hex:
            cells, inner = lens.exact, dots[1:, 1:]
            border = (cells[1:, 1:] != cells[:-1, 1:]) | (cells[1:, 1:] != cells[1:, :-1])
            inner[border] = _darkened(inner[border])

    def _plant(self, picture: pygame.Surface, lens: Lens, survey: Survey) -> None:
        kinds, zoom = self._kinds.take(survey.ground), int(lens.zoom)
        kinds[survey.lone_trees] = KINDS.index("oak")
        walls = kinds == KINDS.index("wall")
        kinds[:-1] += walls[:-1] & ~walls[1:]
        alight = survey.alight & ~survey.liquid
        burnt = survey.burnt | alight & (survey.age > 150)
        states = np.where(burnt, 2, np.where(alight, 1, 3 * survey.freezing)) * ~walls
        chosen = lens.luck < self._crowding.take(survey.ground)
        chosen &= ~(burnt & ~walls & ((kinds == KINDS.index("tuft")) | (lens.luck & 16 > 0)))
        chosen |= survey.lone_trees
        luck = lens.luck[chosen].astype(np.int32)
        codes = ((kinds * len(STATES) + states)[chosen] * VARIANTS + luck % VARIANTS).tolist()
        xs, ys = lens.camera.dot(*lens.places(chosen))
        stray = (kinds[chosen] < KINDS.index("wall")) * zoom / 14
        xs = np.floor(xs - zoom + stray * (luck // 4 % 7 - 3) + 0.25).astype(np.int32)
        ys = np.floor(ys - 2.5 * zoom + stray * (luck % 5 - 2) + 0.25).astype(np.int32)
        sprites = {code: _sprite(code, zoom) for code in set(codes)}
        corners = zip(xs.tolist(), ys.tolist(), strict=True)
        picture.blits(list(zip(map(sprites.__getitem__, codes), corners, strict=True)), False)
