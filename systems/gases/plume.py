"""Fresh smoke is not stored: it hangs round whatever is alight and, in the open, trails downwind of it."""

import functools

from ...rules.compass import heading
from ...rules.gases import SmokeRules
from ...rules.grid import BEARINGS, GridName
from ..cells.board_window import BoardWindow
from ..cells.boards import Boards, both, clear, copy, grow, new_picture, paint, shift, spare, without
from ..ground.roofs import smoky_flames
from ..native import Memory, column, entry, layout, scalar

PLUME_MARGIN = 8
"""The most that rules may give for how far smoke hangs or trails."""
WIDENS_EVERY = 3


@layout
class Plume(Memory):
    """The steps by which smoke gets away from a fire, densest first."""

    count = scalar()
    density = column("u1")
    ways = column("u1")
    """A bit for each way that the trail takes; 0 for a step of the smoke that hangs all round."""


def _drift(grid: GridName, towards: int, length: int) -> list[list[int]]:
    """For each step of a plume, the way that keeps it nearest the wind's line, and at times the two beside that."""
    bearings = BEARINGS[grid]
    (wind_x, wind_y) = heading(towards)
    downwind = [
        way for way, bearing in enumerate(bearings) if abs((bearing - towards + 180) % 360 - 180) < 360 // len(bearings)
    ]
    aside = {
        way: (x * wind_y - y * wind_x) * (10 if grid == "hex" or way < 4 else 14)
        for way in downwind
        for x, y in [heading(bearings[way])]
    }
    steps = []
    off_line = 0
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


def _thinning(steps: int) -> list[int]:
    return [255 * left // (steps + 1) for left in range(steps, 0, -1)]


@functools.lru_cache(maxsize=256)
def _plume(grid: GridName, wind: tuple[float, float], mph: int, cells: int, calm_cells: int, least: int) -> Plume:
    """It trails for so many `cells` at `mph`."""
    length = min(int(wind[0] * cells // mph), cells)
    trail = [sum(1 << way for way in ways) for ways in _drift(grid, round(wind[1]), length)]
    steps = [(density, 0) for density in _thinning(calm_cells)] + list(zip(_thinning(length), trail, strict=True))
    plume = Plume()
    steps = sorted((step for step in steps if step[0] >= least), reverse=True)
    plume.count = len(steps)
    plume.fill("density", [density for density, _ in steps])
    plume.fill("ways", [ways for _, ways in steps])
    return plume


@entry
def paint_plumes(b: Boards, plume: Plume, least: int, fires: int) -> int:
    hanging = spare(b, 0)
    outdoors = spare(b, 1)
    front = spare(b, 2)
    next_front = spare(b, 3)
    new_picture(b, b.inside)
    if least > 255 or not paint(b, fires, 1 if least else 255):
        return 0
    copy(b, hanging, fires)
    without(b, outdoors, b.open, b.roofed)
    both(b, front, fires, outdoors)
    for step in range(plume.count):
        ways = plume.ways[step]
        reached = hanging
        if ways:
            clear(b, next_front, 1)
            for way in range(b.ways):
                if (ways >> way) & 1:
                    shift(b, next_front, front, way, outdoors)
            reached, front, next_front = next_front, next_front, front
        else:
            grow(b, hanging, b.open, b.open)
        paint(b, reached, 1 if least else plume.density[step])
    return 0


def paint_smoke(area: BoardWindow, rules: SmokeRules, least: int = 0) -> None:
    """Paint the density or, given the `least` that counts, 1 for enough. The area needs PLUME_MARGIN."""
    wind = area.ground.rates.wind
    plume = _plume(area.grid.name, wind, rules.plume_mph, rules.plume_cells, rules.calm_cells, least)
    if "smoky" not in area.passing:
        area.passing["smoky"] = smoky_flames(area.ground, area.local)
    fires = area.boards.alight
    if (smoky := area.passing["smoky"]) is not None:
        area.draw(fires := spare(area.boards, 4), smoky)
    paint_plumes(area.boards, plume, least, fires)
