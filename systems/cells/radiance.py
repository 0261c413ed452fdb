"""The light and the heat of all fires, worked out for a window when they are asked for."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components.camp import TinyFlame
from ...components.condition import GearAlight
from ...rules import warmth
from ...rules.footprint import footprint
from ...rules.grid import GridName, Window
from ..campfires.campfires import Campfires, Glow
from ..campfires.warmth import blaze_reach_feet
from ..core.distances import cells_across, clear_line, feet_between, feet_of, side_of, vector
from ..core.world import World
from ..fire.ignition import Ignition
from ..ground.kernel.layout import ALIGHT, READY
from ..ground.kernel.sense import blaze_sizes
from .board_window import boards_over
from .boards import spare
from .sightlines import Sightlines, in_sight

Spots = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]
"""The x, the y and the value of some cells."""
_MM_A_FOOT = 305


def small_flames(world: World) -> list[int]:
    """The cells with a torch's flame, a spark's, or a burning creature."""
    cells, ground = world.positions.cells, world.ground
    carried = [cells[entity] for kind in (TinyFlame, GearAlight) for entity in world.holders(kind)]
    return carried + [cell for cell in world.system(Ignition).flames if ground.field.state[cell] & READY]


def _brightness(quadrance: Any, radius: int) -> Any:
    """From 255 at the source, falling evenly to nothing a cell beyond the radius."""
    return 255 - 255 * np.sqrt(quadrance) / (2 * radius + 2)


def _campfire_light(world: World, glow: Glow) -> Spots:
    grid, feet = world.grid, world.rules.scale.cell_feet
    solid = world.ground.field.arrays["solid"]
    cells, _, _ = footprint(grid, solid, glow.cell, (glow.light_feet + 1) * _MM_A_FOOT // 2, feet)
    xs, ys = grid.point(cells)
    levels = _brightness(grid.quadrance(grid.point(glow.cell), (xs, ys)), glow.light_feet // feet + 1)
    return xs, ys, levels.astype(np.uint8)


def _campfire_heat(world: World, glow: Glow) -> Spots:
    hearth, spots = world.grid.point(glow.cell), []
    left, top, width, height = world.grid.around(*hearth, cells_across(world, world.rules.campfire.distances_feet[-1]))
    for point in ((x, y) for y in range(top, top + height) for x in range(left, left + width)):
        side, feet = side_of(vector(world, hearth, point), glow.wind.towards), feet_between(world, hearth, point)
        added = warmth(glow.size, feet, wind_mph=glow.wind.mph, side=side, rules=world.rules)
        if added and clear_line(world, hearth, point):
            spots.append((*point, added))
    xs, ys, values = np.array(spots, np.int64).reshape(-1, 3).T
    return xs, ys, values.astype(np.int16)


def _last_cast(world: World) -> dict[Any, dict[int, tuple[object, Spots]]]:
    """For light and for heat, by burning campfire: what it last gave, after what that depends on."""
    return {_campfire_light: {}, _campfire_heat: {}}


def _add_campfires(world: World, window: Window, rows: NDArray[Any], cast: Any) -> NDArray[Any]:
    campfires, kept = world.system(Campfires), world.service(_last_cast)[cast]
    for fire in kept.keys() - campfires.burning:
        del kept[fire]
    for glow in campfires.glows():
        x, y = world.grid.point(glow.cell)
        reach = cells_across(world, max(glow.light_feet, world.rules.campfire.distances_feet[-1])) + 1
        if -reach <= x - window.x < window.width + reach and -reach <= y - window.y < window.height + reach:
            causes = (world.ground.rebuilt, glow.cell, glow.size, glow.wind if cast is _campfire_heat else None)
            if glow.entity not in kept or kept[glow.entity][0] != causes:
                kept[glow.entity] = causes, cast(world, glow)
            xs, ys, values = kept[glow.entity][1]
            xs, ys = xs - window.x, ys - window.y
            inside = (xs >= 0) & (xs < window.width) & (ys >= 0) & (ys < window.height)
            rows[ys[inside], xs[inside]] = np.maximum(rows[ys[inside], xs[inside]], values[inside])
    return rows


@functools.lru_cache(maxsize=16)
def _light_lines(grid: GridName, *radii: int) -> Sightlines:
    def fading(radius: int, quadrance: int) -> int:
        return 255 - 255 * math.isqrt(quadrance << 16) // (2 * radius + 2 << 8)

    return Sightlines(grid, *[(radius, functools.partial(fading, radius)) for radius in radii])


def light(world: World, window: Window) -> NDArray[np.uint8]:
    """From 0 to 255, indexed [y, x]: the brightest fire that shines on each cell."""
    radii = world.rules.display.flame_light_cells, world.rules.display.spark_light_cells
    lines, state = _light_lines(world.grid.name, *radii), world.ground.field.state
    area = boards_over(world, window, max(radii) + 1, lines.spares)
    if sparks := [cell for cell in small_flames(world) if not state[cell] & ALIGHT]:
        area.mark(spare(area.boards, 1), area.among(sparks))
    rows = area.rows(in_sight(area, lines, area.boards.alight, spare(area.boards, 1) if sparks else -1), window)
    return _add_campfires(world, window, rows, _campfire_light)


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
    alight = area.local(field.arrays["state"]) & ALIGHT != 0
    cells = np.flatnonzero(alight)
    field.fill("batch_cell", world.grid.index(*area.point(cells)))
    blaze_sizes(field, len(cells))
    large = np.zeros_like(alight)
    large[cells] = field.arrays["batch_value"][: len(cells)] >= rules.harm.close_heat.blaze_cells
    area.draw(spare(area.boards, 0), large)
    rows = ranks.take(area.rows(in_sight(area, lines, spare(area.boards, 0)), window))
    rows[area.rows(alight, window)] = rules.display.flame_fahrenheit
    return _add_campfires(world, window, rows, _campfire_heat)
