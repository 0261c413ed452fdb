"""The light and the heat of all fires, worked out for a window when they are asked for."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..components.camp import TinyFlame
from ..components.condition import GearAlight
from ..rules import warmth
from ..rules.footprint import footprint
from ..rules.grid import Window
from .campfires import Campfires, Glow
from .field.layout import READY
from .field.sense import blaze_sizes
from .ignition import Ignition
from .paces import cells_across, clear_line, feet_between, feet_of, side_of, vector
from .patch import Patch, to_board
from .sightlines import in_sight
from .warmth import blaze_reach_feet
from .world import World

Spots = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]
"""The x, the y and the value of some cells."""
_MM_A_FOOT = 305


def small_flames(world: World) -> list[int]:
    """The cells with a torch's flame, a spark's, or a burning creature."""
    cells, ground = world.roster.cells, world.ground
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


def _add_campfires(world: World, window: Window, rows: NDArray[Any], cast: Any) -> NDArray[Any]:
    surveys = world.ground.surveys
    for glow in world.system(Campfires).glows():
        x, y = world.grid.point(glow.cell)
        reach = cells_across(world, max(glow.light_feet, world.rules.campfire.distances_feet[-1])) + 1
        if -reach <= x - window.x < window.width + reach and -reach <= y - window.y < window.height + reach:
            key = (cast, glow.cell, glow.size, glow.wind if cast is _campfire_heat else None)
            xs, ys, values = surveys[key] if key in surveys else surveys.setdefault(key, cast(world, glow))
            xs, ys = xs - window.x, ys - window.y
            inside = (xs >= 0) & (xs < window.width) & (ys >= 0) & (ys < window.height)
            rows[ys[inside], xs[inside]] = np.maximum(rows[ys[inside], xs[inside]], values[inside])
    return rows


def _strongest(patch: Patch, layers: Iterable[tuple[int, int]]) -> NDArray[np.uint8]:
    rows: NDArray[np.uint8] = patch.rows(patch.levels(patch.topmost(layers)))
    return rows


def light(world: World, window: Window) -> NDArray[np.uint8]:
    """From 0 to 255, indexed [y, x]: the brightest fire that shines on each cell."""
    rules = world.rules.display
    patch = Patch(world.ground, window, max(rules.flame_light_cells, rules.spark_light_cells) + 1)
    sparks = patch.board(small_flames(world)) & ~patch.alight
    layers = [
        (255 - 255 * math.isqrt(quadrance << 16) // (2 * radius + 2 << 8), board)
        for sources, radius in ((patch.alight, rules.flame_light_cells), (sparks, rules.spark_light_cells))
        for quadrance, board in in_sight(patch, sources, radius)
    ]
    return _add_campfires(world, window, _strongest(patch, layers), _campfire_light)


def heat(world: World, window: Window) -> NDArray[np.int16]:
    """Indexed [y, x]: the °F that the warmest blaze or campfire adds in each cell, or the flames' own."""
    rules, field, radius = world.rules, world.ground.field, cells_across(world, blaze_reach_feet(world))
    patch = Patch(world.ground, window, radius + 1)
    alight = patch.levels([(1, patch.alight)])
    cells = np.flatnonzero(alight)
    field.fill("batch_cell", world.grid.index(*patch.point(cells)))
    blaze_sizes(field, len(cells))
    large = np.zeros_like(alight)
    large[cells] = field.arrays["batch_state"][: len(cells)] >= rules.harm.close_heat.blaze_cells
    seen = in_sight(patch, to_board(large), radius)
    feet = [feet_of(world, quadrance) for quadrance, _ in seen]
    added = [0] + [warmth(rules.campfire.blaze_warms_as, each, rules=rules) for each in feet]
    ranks = sorted(set(added))
    layers = [(ranks.index(each), board) for each, (_, board) in zip(added[1:], seen, strict=True)]
    rows = np.array(ranks, np.int16)[_strongest(patch, layers)]
    rows[patch.rows(alight) != 0] = rules.display.flame_fahrenheit
    return _add_campfires(world, window, rows, _campfire_heat)
