"""Paints the ground and what stands on it."""

import functools

import numpy as np
import pygame

import emberfield as ef

from ..art.paint import Array, noise, pixels, to_surface
from ..art.scenery import KINDS, STATES, VARIANTS, scenery
from ..art.textures import EXTRAS, SIDE, textures
from .effects import Burst, reach_cells
from .lens import Lens, Survey, grown

_STANDING = {
    "forest": ("pine", 200),
    "hardwood": ("oak", 170),
    "heavy_brush": ("bush", 215),
    "light_brush": ("tuft", 150),
    "lumber": ("logs", 256),
}
"""What stands on a fuel, and on how many cells in 256."""
_FOAM = 0xA9D8E6
_BANK = 0x6B5A3A
_CLIFF = (0x4B4640, 0x3A3632, 0x2A2726, 0x1B191B, 0x100F13)
_BUILT = ("lumber", "wood", "bridge", "bridge_north", "web", "floor", "hay", "void")
"""Grounds whose edges are straight, as those of walls are."""
MOST_SCARS = 150


def _darkened(dots: Array) -> Array:
    darker: Array = dots - ((dots >> 3) & 0x1F1F1F)
    return darker


@functools.lru_cache(maxsize=4096)
def _sprite(code: int, zoom: int) -> pygame.Surface:
    look, variant = divmod(code, VARIANTS)
    return scenery(KINDS[look // len(STATES)], STATES[look % len(STATES)], variant, zoom)


@functools.lru_cache(maxsize=64)
def _scar(radius: int, variant: int) -> Array:
    """How much of its brightness each dot keeps, in 256ths: a pit, with soot thrown out in rays."""
    ys, xs = np.mgrid[-radius:radius, -radius:radius] / radius
    rays = noise(64, 1, 1.5, 1, variant)[0].take(((np.arctan2(ys, xs) / np.pi + 1) * 31.9).astype(int))
    distance = np.hypot(xs, ys * 1.15)
    soot = 1.25 - distance / (0.45 + 0.4 * rays) + 0.3 * noise(2 * radius, 2 * radius, 1.5, 1.5, variant) - 0.15
    kept = 256 - (soot.clip(0, 1) * 4).round() * 50
    return np.asarray(np.where((abs(distance - 0.27) < 0.04) & (ys > 0), 170, kept), np.uint32)


class Land:
    def __init__(self, sim: ef.Simulation) -> None:
        names = sim.fuel_names
        fuels = sim.rules.fuels
        self._textures = textures(sim)
        self._numbers = {name: number for number, name in enumerate((*names, *EXTRAS))}
        """Of each texture."""
        self._built = np.array([name in _BUILT or (name in fuels and fuels[name].solid) for name in (*names, *EXTRAS)])
        self._water = np.array([fuels[name].water for name in names] + [False] * len(EXTRAS))
        tall = {name: ("bush", 215) for name in names if fuels[name].flames == "tall" and name not in _BUILT}
        walls = {name: ("wood_wall" if fuel.burns else "wall", 256) for name, fuel in fuels.items() if fuel.solid}
        standing = tall | _STANDING | walls
        self._kinds = np.array([KINDS.index(standing.get(name, ("pine", 0))[0]) for name in names])
        self._crowding = np.array([standing.get(name, ("", 0))[1] for name in names])

    def _grounds(self, survey: Survey) -> Array:
        """Each cell's texture."""
        numbers = self._numbers
        ground = np.where(survey.liquid, survey.surface, survey.ground)
        bare = ground == numbers["bare"]
        ground[bare & survey.roofed] = numbers["floor"]
        ground[(ground == numbers["grass"]) & survey.roofed] = numbers["hay"]
        ground[bare & survey.ditches] = numbers["ditch"]
        if (bridges := ground == numbers.get("bridge", -1)).any():  # its planks lie across the way over it
            gaps = survey.water | (ground == numbers.get("chasm", -1))
            beside = grown(gaps, 2, axes=(1,)) & ~grown(gaps, 1, axes=(0,))
            ground[bridges & beside] = numbers["bridge_north"]
        if survey.freezing:
            land = bare | survey.having("burns").take(survey.ground)
            ground[land & ~survey.roofed & ~survey.liquid] = numbers["snow"]
        charred = survey.consumed & ~(self._built.take(ground) & (survey.age < 110))  # planks last a while
        ground[(survey.burnt | charred) & ~survey.liquid & ~survey.water] = numbers["ash"]
        return ground

    def paint(self, lens: Lens, survey: Survey, blasts: list[Burst]) -> tuple[pygame.Surface, Array]:
        """The picture, and which of its dots show the ground and not something that stands on it."""
        ground = self._grounds(survey)
        shown = lens.spread(ground, self._numbers["void"])
        if lens.ragged is not lens.exact:
            ragged = lens.spread_raggedly(ground)
            shown = np.where(self._built.take(shown) | self._built.take(ragged), shown, ragged)
        dots = self._textures.take(shown.astype(np.int32) * (SIDE * SIDE) + lens.texels)
        if lens.detailed:
            self._outline(lens, dots, self._water.take(shown))
            self._cliffs(lens, dots, shown)
        for blast in blasts[-MOST_SCARS:]:
            self._scorch(lens, dots, shown, blast)
        picture = to_surface(dots)
        if lens.detailed:
            self._plant(picture, lens, survey)
        return picture, (pixels(picture) == dots) & lens.on_map

    def _scorch(self, lens: Lens, dots: Array, shown: Array, blast: Burst) -> None:
        radius = int(min(reach_cells(blast) * 0.6 * lens.zoom, 80))
        x, y = map(int, lens.camera.dot(*lens.camera.place(blast.x, blast.y)))
        whole = pygame.Rect(x - radius, y - radius, 2 * radius, 2 * radius)
        if radius < 2 or not (part := whole.clip(lens.camera.sheet)):
            return
        area = np.s_[part.top : part.bottom, part.left : part.right]
        kept = _scar(radius, (blast.x + 3 * blast.y) % 4)[part.y - whole.y :, part.x - whole.x :][: part.h, : part.w]
        kept = np.where(self._water.take(shown[area]), np.uint32(256), kept)
        red_and_blue = (((dots[area] & 0xFF00FF) * kept) >> 8) & 0xFF00FF
        dots[area] = red_and_blue | ((((dots[area] & 0xFF00) * kept) >> 8) & 0xFF00)

    def _cliffs(self, lens: Lens, dots: Array, shown: Array) -> None:
        """The far side of a chasm fades down into the dark."""
        if not (chasm := shown == self._numbers.get("chasm", -1)).any():
            return
        step = max(round(lens.zoom / 6), 1)
        for depth, colour in reversed(list(enumerate(_CLIFF, 1))):
            drop = depth * step
            dots[drop:][chasm[drop:] & ~chasm[:-drop] & lens.on_map[:-drop]] = colour

    @staticmethod
    def _outline(lens: Lens, dots: Array, water: Array) -> None:
        """Shores, and the borders of hexes."""
        land = ~water & lens.on_map
        dots[:, 1:][water[:, 1:] & land[:, :-1]] = dots[:, :-1][water[:, :-1] & land[:, 1:]] = _FOAM
        dots[:-1][water[:-1] & land[1:]] = dots[2:][water[2:] & land[:-2]] = _FOAM
        dots[1:][water[1:] & land[:-1]] = _BANK
        if lens.camera.hex:
            cells = lens.exact
            inner = dots[1:, 1:]
            border = (cells[1:, 1:] != cells[:-1, 1:]) | (cells[1:, 1:] != cells[1:, :-1])
            inner[border] = _darkened(inner[border])

    def _plant(self, picture: pygame.Surface, lens: Lens, survey: Survey) -> None:
        kinds = self._kinds.take(survey.ground)
        zoom = int(lens.zoom)
        kinds[survey.lone_trees] = KINDS.index("oak")
        stone = kinds == KINDS.index("wall")
        walls = stone | (kinds == KINDS.index("wood_wall"))
        kinds[:-1] += walls[:-1] & ~walls[1:]
        alight = survey.consumed
        burnt = survey.burnt | (alight & (survey.age > np.where(walls, 220, 150)))
        states = np.where(burnt, 2, np.where(alight, 1, 3 * survey.freezing)) * ~stone
        chosen = lens.luck < self._crowding.take(survey.ground)
        chosen &= ~(burnt & ~walls & ((kinds == KINDS.index("tuft")) | ((lens.luck & 16) > 0)))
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
