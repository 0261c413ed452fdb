"""The light of small lamps, many at once, with the same shadows as a blast's."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...rules import footprint
from ...rules.grid import Window
from ..core.world import World
from ..ground.kernel.burn import point_of
from ..ground.kernel.field import Field
from ..native import Memory, column, entry, layout, scalar

SMALL_REACH = 400
"""A quadrance: ten cells. A lamp keeps a table of every pair of the places that it reaches."""
WORD_PLACES = 60
_MM_A_FOOT = 305


def reach_of(cell_feet: int, feet: int) -> int:
    """Of a light, as a quadrance."""
    return footprint.reach_of((feet + 1) * _MM_A_FOOT // 2, cell_feet)


def levels_at(cell_feet: int, feet: int, quadrance: NDArray[np.int64]) -> NDArray[np.uint8]:
    """From 255 at the source, falling evenly to nothing two cells beyond its reach."""
    radius = feet // cell_feet + 1
    levels: NDArray[np.uint8] = (255 - 255 * np.sqrt(quadrance) / (2 * radius + 2)).astype(np.uint8)
    return levels


@layout
class Halo(Memory):
    """The places round one kind of lamp."""

    hexes = scalar()
    places = scalar()
    across = column("i4")
    """In half cells."""
    down = column("i4")
    level = column("u1")
    words = scalar()
    """In a set of places."""
    hides = column("i8")
    """For each place, two sets: those whose lines a wall there blocks on one side, and on the other."""


@layout
class Lit(Memory):
    """Some lamps, and the window that they light."""

    map_width = scalar()
    map_height = scalar()
    left = scalar()
    top = scalar()
    width = scalar()
    height = scalar()
    level = column("u1")
    cell = column("i4")
    hidden = column("i8")


@functools.lru_cache(maxsize=32)
def _halo(hexes: bool, cell_feet: int, feet: int) -> Halo:
    disc = footprint.whole_disc(hexes, reach_of(cell_feet, feet))
    halo = Halo()
    halo.hexes = hexes
    places = halo.places = len(disc.down)
    halo.words = -(-places // WORD_PLACES)
    halo.fill("across", disc.across)
    halo.fill("down", disc.down)
    halo.fill("level", levels_at(cell_feet, feet, disc.quadrance))
    hides = np.zeros((places, 2, halo.words * WORD_PLACES), np.int64)
    hides[:, :, :places] = disc.hides()
    halo.fill("hides", (hides.reshape(-1, WORD_PLACES) << np.arange(WORD_PLACES)).sum(axis=1))
    return halo


@entry
def shine_lamps(lit: Lit, halo: Halo, f: Field, count: int) -> int:
    words = halo.words
    hides = halo.hides
    hidden = lit.hidden
    solid = f.solid
    pitch = f.pitch
    across, down = halo.across, halo.down
    width, height = lit.width, lit.height
    for lamp in range(count):
        cell = lit.cell[lamp]
        x, y = point_of(f, cell)
        half = y & halo.hexes
        first_x, end_x = -x, lit.map_width - x
        first_y, end_y = -y, lit.map_height - y
        for word in range(2 * words):
            hidden[word] = 0
        for place in range(halo.places):
            on_map = first_y <= down[place] < end_y and first_x <= ((across[place] + half) >> 1) < end_x
            if on_map and solid[cell + ((down[place] * pitch + across[place]) >> 1)]:
                for word in range(2 * words):
                    hidden[word] |= hides[2 * words * place + word]
        x -= lit.left
        y -= lit.top
        for word in range(words):
            dark = hidden[word] & hidden[words + word]
            for place in range(word * WORD_PLACES, min((word + 1) * WORD_PLACES, halo.places)):
                if not dark & 1:
                    column_, row = x + ((across[place] + half) >> 1), y + down[place]
                    if 0 <= column_ < width and 0 <= row < height:
                        at = row * width + column_
                        if lit.level[at] < halo.level[place]:
                            lit.level[at] = halo.level[place]
                dark >>= 1
    return 0


def _lit(world: World) -> Lit:
    lit = Lit()
    lit.map_width, lit.map_height = world.grid.width, world.grid.height
    return lit


def add_lamps(world: World, rows: NDArray[np.uint8], window: Window, cells: Sequence[int], feet: int) -> None:
    """Raise a window's rows to the light of some lamps, whose reach is at most SMALL_REACH."""
    halo = _halo(world.grid.hex, world.rules.scale.cell_feet, feet)
    lit = world.service(_lit)
    lit.left, lit.top, lit.width, lit.height = window
    lit.fill("cell", cells)
    lit.fill("level", rows.reshape(-1))
    lit.make_room("hidden", 2 * halo.words)
    shine_lamps(lit, halo, world.ground.field, len(cells))
    rows.reshape(-1)[:] = lit.arrays["level"][: rows.size]
