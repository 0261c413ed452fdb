"""The map as glyphs and colours."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..rules.gases import SMOKE
from ..rules.grid import Window
from ..rules.spread import FuelRules
from ..systems.core.world import World
from ..systems.gases.views import stored
from ..systems.ground.layers import GroundLayers

# From a young flame to a dying one. All the glyphs are ASCII, which every tileset has.
FLAME_COLOURS = np.array([(255, 244, 150), (255, 205, 70), (255, 150, 30), (235, 90, 20), (170, 50, 20)], np.uint8)
FLAME_BEDS = np.array([(225, 110, 15), (200, 75, 10), (160, 50, 10), (115, 30, 8), (70, 20, 8)], np.uint8)
FLAME_GLYPHS = np.array([ord(glyph) for glyph in " '^&"], np.int32)
ASH_GLYPH = ord(",")
ASH = (105, 98, 92)
SOOT = (22, 20, 19)
LAVA_COLOURS = np.array([(255, 190, 60), (255, 150, 35), (245, 110, 20), (200, 70, 15)], np.uint8)
LAVA_BEDS = np.array([(215, 65, 8), (195, 48, 6), (170, 36, 6), (140, 26, 6)], np.uint8)
LAVA_FRAMES = 6
"""Lava changes only once in so many frames."""
FIRELIGHT, LIT_SMOKE = np.array((105, 48, 6)), np.array((165, 88, 38))
"""What the brightest firelight adds to a colour, and the colour of smoke in it."""
SMOKE_SHOWS = 64


class Picture(NamedTuple):
    """In the simulation's order. The colours have a last axis of red, green and blue."""

    glyphs: NDArray[np.int32]
    foreground: NDArray[np.uint8]
    background: NDArray[np.uint8]
    touched: NDArray[np.bool_]
    """Where there is flame, ash, a liquid or a gas, and not just the ground as it was laid."""


def _rgb(colour: str) -> NDArray[Any]:
    return np.array(list(bytes.fromhex(colour[1:])))


def _haze(drawn: Picture, thickness: NDArray[Any], tint: NDArray[Any]) -> None:
    """`thickness` is as smoke's density. The `tint` is one colour, or one for each cell."""
    shown = thickness >= SMOKE_SHOWS
    share = thickness[shown][:, None].astype(np.int32)
    added = (tint if tint.ndim == 1 else tint[shown]) * share
    for colours in (drawn.foreground, drawn.background):
        colours[shown] = (colours[shown] * (400 - share) + added) // 400
    drawn.touched[shown] = True


def _noise(where: NDArray[np.bool_], window: Window, world: World, frame: int, every: int = 1) -> NDArray[Any]:
    """From 0 to 63 for some cells. Each changes at its own moment, once in `every` frames or ticks."""
    first, second = np.nonzero(where)
    xs, ys = (first, second) if world.grid.order == "xy" else (second, first)
    place = (xs.astype(np.uint32) + window.x) * 40_503 + (ys.astype(np.uint32) + window.y) * 9_973
    mixed = (place + ((place >> 3) + np.uint32((world.tick + frame) & 0xFFFFFF)) // every * 7_919) * np.uint32(
        2654435761
    )
    mixed = (mixed ^ (mixed >> 15)) * np.uint32(2246822519)
    noise: NDArray[np.int32] = (mixed >> 26).astype(np.int32)
    return noise


def _ground(layers: GroundLayers, fuels: list[FuelRules]) -> Picture:
    """Touched where there is ash or a liquid."""
    surface = layers.surface
    colours = np.array([_rgb(fuel.colour) for fuel in fuels], np.uint8)
    glyphs = np.array([ord("~" if fuel.liquid else fuel.glyph) for fuel in fuels], np.int32)[surface]  # o is an orc
    foreground = colours[surface]
    background = (colours // 5)[surface]
    ash = (
        layers.burnt
        & ~np.array([fuel.water or not fuel.is_plain or fuel.solid or bool(fuel.melts_to) for fuel in fuels])[surface]
    )
    glyphs[ash] = ASH_GLYPH
    foreground[ash] = ASH
    background[ash] = SOOT
    return Picture(glyphs, foreground, background, ash | (surface != layers.fuel))


def picture(
    layers: GroundLayers,
    flame: NDArray[np.uint8],
    smoke: NDArray[np.uint8],
    window: Window,
    world: World,
    under: NDArray[Any] | None = None,
    light: NDArray[np.uint8] | None = None,
    frame: int = 0,
) -> Picture:
    """`under` is a game's own tiles, which take the place of the ground's wherever that is as it was laid."""
    fuels = world.ground.rates.fuels
    glyphs, foreground, background, touched = _ground(layers, fuels)
    if under is not None:
        np.copyto(glyphs, under["ch"], "unsafe", ~touched)
        for ours, theirs in ((foreground, under["fg"]), (background, under["bg"])):
            np.copyto(ours, theirs[..., :3], "unsafe", ~touched[..., None])
    alight = flame != 0
    drawn = Picture(glyphs, foreground, background, touched)
    tint = _rgb(world.rules.smoke.colour)
    _haze(
        drawn, smoke * ~alight, tint if light is None else tint // 2 + (LIT_SMOKE - tint // 2) * light[..., None] // 255
    )
    if light is not None:
        lit = light != 0
        glow = light[lit].astype(np.int32) ** 2 // 255 * (480 + _noise(lit, window, world, frame, 2)) // 543
        glow[np.array([fuel.pit for fuel in fuels])[layers.fuel[lit]]] //= 8  # there is no floor there to light
        for colours in (foreground, background):
            colours[lit] = np.minimum(colours[lit] + glow[:, None] * FIRELIGHT // 255, 255)
        touched |= lit
    for gas, rules, amounts in stored(world, window):
        if gas != SMOKE:  # it shows as soon as it can be noticed
            thickness = world.grid.ordered(np.minimum(amounts + SMOKE_SHOWS, 255) * (amounts >= rules.noticed))
            _haze(drawn, thickness * ~alight, _rgb(rules.colour))
    age = (layers.burnt_share[alight].astype(np.int32) * 3 + _noise(alight, window, world, frame) * 7) // 256
    glyphs[alight] = FLAME_GLYPHS[flame[alight]]
    foreground[alight] = FLAME_COLOURS[age]
    background[flame > 1] = FLAME_BEDS[age[flame[alight] > 1]]
    lava = np.array([fuel.always_alight for fuel in fuels])[layers.fuel]
    crust = _noise(lava, window, world, frame, LAVA_FRAMES) >> 4
    glyphs[lava] = ord("~")
    foreground[lava] = LAVA_COLOURS[crust]
    background[lava] = LAVA_BEDS[crust]
    return Picture(glyphs, foreground, background, touched | alight)
