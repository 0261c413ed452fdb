"""The light and the heat of all fires, worked out for a window when they are asked for."""

import functools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules import warmth
from ...rules.footprint import footprint
from ...rules.grid import GridName, Window
from ..core.distances import cells_across, feet_of
from ..core.world import World
from ..ground.access import Fact, fact_flags
from ..ground.kernel.sense import blaze_sizes
from .board_window import boards_over
from .boards import spare
from .facts import HEAT, LIGHTS, SMALL_FLAMES, Light, Spots
from .sightlines import Sightlines, in_sight
from .warmth import blaze_reach_feet

_MM_A_FOOT = 305


def small_flames(world: World) -> list[int]:
    return [cell for cells in world.signals.send(SMALL_FLAMES) for cell in cells]


def _brightness(quadrance: Any, radius: int) -> Any:
    """From 255 at the source, falling evenly to nothing a cell beyond the radius."""
    return 255 - 255 * np.sqrt(quadrance) / (2 * radius + 2)


def _point_light(world: World, glow: Light) -> Spots:
    grid, feet = world.grid, world.rules.scale.cell_feet
    solid = world.ground.field.arrays["solid"]
    cells, _, _ = footprint(grid, solid, glow.cell, (glow.feet + 1) * _MM_A_FOOT // 2, feet)
    xs, ys = grid.point(cells)
    levels = _brightness(grid.quadrance(grid.point(glow.cell), (xs, ys)), glow.feet // feet + 1)
    return xs, ys, levels.astype(np.uint8)


def _add_spots(rows: NDArray[Any], window: Window, sources: Iterable[Spots]) -> None:
    for xs, ys, values in sources:
        xs, ys = xs - window.x, ys - window.y
        inside = (xs >= 0) & (xs < window.width) & (ys >= 0) & (ys < window.height)
        rows[ys[inside], xs[inside]] = np.maximum(rows[ys[inside], xs[inside]], values[inside])


class PointLights:
    """What each light last lit, which holds until something is built."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._rebuilt = -1
        self._spots: dict[Light, Spots] = {}

    def add_to(self, rows: NDArray[np.uint8], window: Window) -> None:
        world = self.world
        lights = [each for answer in world.signals.send(LIGHTS) for each in answer]
        known = self._spots if self._rebuilt == world.ground.rebuilt else {}
        near = [each for each in lights if reaches(world, each.cell, each.feet, window)]
        self._rebuilt = world.ground.rebuilt
        self._spots = {each: known[each] for each in lights if each in known}
        self._spots.update((each, _point_light(world, each)) for each in near if each not in known)
        _add_spots(rows, window, map(self._spots.__getitem__, near))


def reaches(world: World, cell: int, feet: int, window: Window) -> bool:
    """Whether something that carries so many feet from a cell may fall in a window."""
    x, y = world.grid.point(cell)
    reach = cells_across(world, feet) + 1
    return bool(-reach <= x - window.x < window.width + reach and -reach <= y - window.y < window.height + reach)


@functools.lru_cache(maxsize=16)
def _light_lines(grid: GridName, *radii: int) -> Sightlines:
    def fading(radius: int, quadrance: int) -> int:
        return 255 - 255 * math.isqrt(quadrance << 16) // (2 * radius + 2 << 8)

    return Sightlines(grid, *[(radius, functools.partial(fading, radius)) for radius in radii])


def light(world: World, window: Window) -> NDArray[np.uint8]:
    """From 0 to 255, indexed [y, x]: the brightest fire that shines on each cell."""
    radii = world.rules.display.flame_light_cells, world.rules.display.spark_light_cells
    lines = _light_lines(world.grid.name, *radii)
    area = boards_over(world, window, max(radii) + 1, lines.spares)
    if sparks := [cell for cell in small_flames(world) if not world.ground.is_alight(cell)]:
        area.mark(spare(area.boards, 1), area.among(sparks))
    rows: NDArray[np.uint8] = area.rows(
        in_sight(area, lines, area.boards.alight, spare(area.boards, 1) if sparks else -1), window
    )
    world.service(PointLights).add_to(rows, window)
    return rows


@functools.lru_cache(maxsize=16)
def _ranked_lines(grid: GridName, radius: int, added: tuple[int, ...]) -> tuple[NDArray[np.int16], Sightlines]:
    """The different figures `added` by quadrance, and lines that show the place of each in that list."""
    ranks = sorted({0, *added})
    return np.array(ranks, np.int16), Sightlines(grid, (radius, lambda quadrance: ranks.index(added[quadrance])))


def _heat_lines(world: World) -> tuple[int, NDArray[np.int16], Sightlines]:
    """How many cells a blaze warms, and by how many °F."""
    rules, radius = world.rules, cells_across(world, blaze_reach_feet(world))
    at_feet = functools.cache(lambda feet: warmth(rules.campfire.blaze_warms_as, feet, rules=rules))
    added = tuple([at_feet(feet_of(world, quadrance)) for quadrance in range(4 * radius * (radius + 1) + 1)])
    return radius, *_ranked_lines(world.grid.name, radius, added)


def heat(world: World, window: Window) -> NDArray[np.int16]:
    """Indexed [y, x]: the °F that the warmest blaze or campfire adds in each cell, or the flames' own."""
    rules, field, (radius, ranks, lines) = world.rules, world.ground.field, world.service(_heat_lines)
    area = boards_over(world, window, radius + 1, lines.spares)
    alight = fact_flags(field, Fact.BURNING, area.local) != 0
    cells = np.flatnonzero(alight)
    field.fill("batch_cell", world.grid.index(*area.point(cells)))
    blaze_sizes(field, len(cells))
    large = np.zeros_like(alight)
    large[cells] = field.arrays["batch_value"][: len(cells)] >= rules.harm.close_heat.blaze_cells
    area.draw(spare(area.boards, 0), large)
    rows: NDArray[np.int16] = ranks.take(area.rows(in_sight(area, lines, spare(area.boards, 0)), window))
    rows[area.rows(alight, window)] = rules.display.flame_fahrenheit
    for sources in world.signals.send(HEAT, window):
        _add_spots(rows, window, sources)
    return rows
