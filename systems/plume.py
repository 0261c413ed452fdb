"""Fresh smoke is not stored: it hangs round whatever is alight and, in the open, trails downwind of it."""

import functools
import operator

from ..rules.compass import heading
from ..rules.grid import BEARINGS, GridName
from ..rules.harm import SmokeRules
from .patch import Patch

PLUME_MARGIN = 8
WIDENS_EVERY = 3


@functools.lru_cache(maxsize=64)
def _drift(grid: GridName, towards: int, length: int) -> list[list[int]]:
    """For each step of a plume, the way that keeps it nearest the wind's line, and at times the two beside that."""
    bearings, (wind_x, wind_y) = BEARINGS[grid], heading(towards)
    downwind = [
        way for way, bearing in enumerate(bearings) if abs((bearing - towards + 180) % 360 - 180) < 360 // len(bearings)
    ]
    aside = {
        way: (x * wind_y - y * wind_x) * (10 if grid == "hex" or way < 4 else 14)
        for way in downwind
        for x, y in [heading(bearings[way])]
    }
    steps, off_line = [], 0
    for step in range(1, length + 1):
        way = min((abs(off_line + aside[way]), way) for way in downwind)[1]
        off_line += aside[way]
        beside = [
            other
            for other, bearing in enumerate(bearings)
            if abs((bearing - bearings[way] + 180) % 360 - 180) == 360 // len(bearings)
        ]
        steps.append([way] if step % WIDENS_EVERY else [way, *beside])
    return steps


def plumes(patch: Patch, rules: SmokeRules) -> list[tuple[int, int]]:
    """Pairs of (density, board), which may overlap. They are right up to PLUME_MARGIN from the patch's edge."""
    sources = patch.alight
    if not sources:
        return []
    air, (mph, towards) = patch.open, patch.ground.rates.wind
    calm = patch.rings(sources, air, rules.calm_cells)
    layers = [(255 * (rules.calm_cells + 1 - far) // (rules.calm_cells + 1), ring) for far, ring in enumerate(calm)]
    length = min(int(mph * rules.plume_cells // rules.plume_mph), rules.plume_cells)
    if length:
        outdoors = air & ~patch.roofed
        front = sources & outdoors
        for far, ways in enumerate(_drift(patch.grid.name, round(towards), length), 1):
            moved = 0
            for way in ways:
                moved |= patch.shift(front, way)
            front = moved & outdoors
            layers.append((255 * (length + 1 - far) // (length + 1), front))
    return layers


def plumes_of(patch: Patch, rules: SmokeRules, least: int) -> int:
    """The board of the cells with at least some density."""
    return functools.reduce(operator.or_, [board for density, board in plumes(patch, rules) if density >= least], 0)
