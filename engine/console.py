"""The map as glyphs and colours."""

from collections.abc import Iterator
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
ASH_GLYPH, ASH, SOOT = ord(","), (105, 98, 92), (22, 20, 19)
SMOKE_SHOWS = 64


class Picture(NamedTuple):
    """In the simulation's order. The colours have a last axis of red, green and blue."""

    glyphs: NDArray[np.int32]
    foreground: NDArray[np.uint8]
    background: NDArray[np.uint8]
    touched: NDArray[np.bool_]
    """Where there is flame, ash, a liquid or a gas, and not just the ground as it was laid."""


def _hazes(world: World, window: Window, smoke: NDArray[np.uint8]) -> Iterator[tuple[NDArray[Any], str]]:
    """How thick each gas looks, as smoke's density, and its colour. It shows as soon as it can be noticed."""
    yield smoke, world.rules.smoke.colour
    for gas, rules, amounts in stored(world, window):
        if gas != SMOKE:
            yield world.grid.ordered(np.minimum(amounts + SMOKE_SHOWS, 255) * (amounts >= rules.noticed)), rules.colour


def picture(
    layers: GroundLayers,
    flame: NDArray[np.uint8],
    smoke: NDArray[np.uint8],
    fuels: list[FuelRules],
    window: Window,
    world: World,
) -> Picture:
    surface = layers.surface
    colours = np.array([tuple(bytes.fromhex(fuel.colour[1:])) for fuel in fuels], np.uint8)
    glyphs = np.array([ord("~" if fuel.liquid else fuel.glyph) for fuel in fuels], np.int32)[surface]  # o is an orc
    foreground, background = colours[surface], (colours // 5)[surface]
    ash = (
        layers.burnt
        & ~np.array([fuel.water or not fuel.is_plain or fuel.solid or bool(fuel.melts_to) for fuel in fuels])[surface]
    )
    glyphs[ash], foreground[ash], background[ash] = ASH_GLYPH, ASH, SOOT
    hazy = np.zeros(flame.shape, np.bool_)
    for thickness, tint in _hazes(world, window, smoke):
        shown = (thickness >= SMOKE_SHOWS) & (flame == 0)
        share, rgb = thickness[shown][:, None].astype(np.int32), np.array(list(bytes.fromhex(tint[1:])))
        for colour in (foreground, background):
            colour[shown] = (colour[shown] * (400 - share) + rgb * share) // 400
        hazy |= shown
    alight = flame != 0
    first, second = np.nonzero(alight)
    xs, ys = (first, second) if world.grid.order == "xy" else (second, first)
    beat = (xs.astype(np.int64) + window.x) * 7 + (ys + window.y) * 13 + world.tick * 5  # indices may be 32 bits
    flicker: NDArray[Any] = ((beat * 2654435761) >> 13) & 63
    age = (layers.burnt_share[alight].astype(np.int64) * 3 + flicker * 7) // 256
    glyphs[alight], foreground[alight] = FLAME_GLYPHS[flame[alight]], FLAME_COLOURS[age]
    background[flame > 1] = FLAME_BEDS[age[flame[alight] > 1]]
    return Picture(glyphs, foreground, background, ash | hazy | alight | (surface != layers.fuel))
