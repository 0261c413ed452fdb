"""The light and the heat of all fires, worked out for a window when they are asked for."""

import functools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules import footprint, warmth
from ...rules.grid import GridName, Window
from ..core.distances import cells_across, feet_of
from ..core.world import World
from ..ground.access import Fact, fact_flags
from ..ground.kernel.sense import blaze_sizes
from .board_window import boards_over
from .boards import spare
from .facts import HEAT, LIGHTS, SMALL_FLAMES, Light, Spots
from .flames import Flames
from .lamplight import SMALL_REACH, add_lamps, levels_at, reach_of
from .sightlines import Sightlines, in_sight
from .warmth import blaze_reach_feet

FEW_LIGHTS = 8
MOST_GLOW_CELLS = 60


def _large_light(world: World, glow: Light) -> Spots:
    grid = world.grid
    cell_feet = world.rules.scale.cell_feet
    solid = world.ground.field.arrays["solid"]
    xs, ys = grid.point(footprint.in_sight(grid, solid, glow.cell, reach_of(cell_feet, glow.feet)).cells)
    return xs, ys, levels_at(cell_feet, glow.feet, grid.quadrance(grid.point(glow.cell), (xs, ys)))


def _add_spots(rows: NDArray[Any], window: Window, sources: Iterable[Spots]) -> None:
    for xs, ys, values in sources:
        xs, ys = xs - window.x, ys - window.y
        inside = (xs >= 0) & (xs < window.width) & (ys >= 0) & (ys < window.height)
        np.maximum.at(rows.reshape(-1), (ys * window.width + xs)[inside], values[inside].astype(rows.dtype))


class SteadyLight:
    """The light of lava, campfires and lamps. It seldom changes, so the last picture is kept."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._view: tuple[Window, int] | None = None
        self._rebuilt = -1
        self._spots: dict[Light, Spots] = {}
        self._lights: list[Light] = []
        self._still: set[Light] = set()
        """Those that are in `_background`. One that is carried about is added to that afresh."""
        self._background = self._rows = np.zeros((0, 0), np.uint8)

    def _add(self, rows: NDArray[np.uint8], window: Window, lights: set[Light]) -> NDArray[np.uint8]:
        world = self.world
        by_feet: dict[int, list[Light]] = {}
        for each in lights:
            if window is world.grid.whole or reaches(world, each.cell, each.feet, window):
                by_feet.setdefault(each.feet, []).append(each)
        for feet, alike in by_feet.items():
            if reach_of(world.rules.scale.cell_feet, feet) <= SMALL_REACH:
                add_lamps(world, rows, window, [each.cell for each in alike], feet)
            else:
                self._spots.update({each: _large_light(world, each) for each in alike if each not in self._spots})
                _add_spots(rows, window, map(self._spots.__getitem__, alike))
        return rows

    def _lava(self, window: Window) -> NDArray[np.uint8]:
        if not self.world.ground.rates.met["lava"]:
            return np.zeros((window.height, window.width), np.uint8)
        reach, lines = self.world.service(_light_lines)
        area = boards_over(self.world, window, reach, lines.spares)
        area.lava()
        rows: NDArray[np.uint8] = area.rows(in_sight(area, lines, area.boards.lava, glows=True), window)
        return rows

    def rows(self, window: Window) -> NDArray[np.uint8] | None:
        """Do not change it."""
        world = self.world
        lights = [each for answer in world.signals.send(LIGHTS) for each in answer]
        if not (lights or world.ground.rates.met["lava"]):
            return None
        view = window, world.ground.rebuilt
        if view == self._view and lights == self._lights:
            return self._rows
        now = set(lights)
        stayed = now.intersection(self._lights) or now
        self._spots = {each: self._spots[each] for each in now & self._spots.keys() if self._rebuilt == view[1]}
        if view != self._view or not self._still <= now or len(stayed - self._still) > FEW_LIGHTS:
            self._still = stayed
            self._background = self._add(self._lava(window), window, stayed)
        self._view = view
        self._rebuilt = view[1]
        self._lights = lights
        self._rows = self._add(self._background.copy(), window, now - self._still)
        return self._rows


def reaches(world: World, cell: int, feet: int, window: Window) -> bool:
    """Whether something that carries so many feet from a cell may fall in a window."""
    x, y = world.grid.point(cell)
    reach = cells_across(world, feet) + 1
    return bool(-reach <= x - window.x < window.width + reach and -reach <= y - window.y < window.height + reach)


@functools.lru_cache(maxsize=16)
def _lines_of_light(grid: GridName, flame: int, spark: int, lone: int, blaze: int) -> Sightlines:
    def fading(radius: int, quadrance: int) -> int:
        return 255 - 255 * math.isqrt(quadrance << 16) // ((2 * radius + 2) << 8)

    near = functools.partial(fading, max(flame, lone))
    dimmest = near(4 * flame * flame)
    glows = [(radius, lambda far, radius=radius: min(fading(radius, far), dimmest)) for radius in (lone, blaze)]
    return Sightlines(grid, (flame, near), (spark, functools.partial(fading, spark)), glows=glows)


def _light_lines(world: World) -> tuple[int, Sightlines]:
    """How many cells the light of flames may cross, and its lines."""
    display = world.rules.display
    glows = [min(-(-feet // world.rules.scale.cell_feet), MOST_GLOW_CELLS) for feet in display.blaze_light_feet]
    radii = display.flame_light_cells, display.spark_light_cells, *glows
    lines = _lines_of_light(world.grid.name, *radii)
    return lines.reach + 1, lines


def light(world: World, window: Window) -> NDArray[np.uint8]:
    """From 0 to 255, indexed [y, x]: the brightest fire that shines on each cell."""
    steady = world.service(SteadyLight).rows(window)
    sparks = [cell for answer in world.signals.send(SMALL_FLAMES) for cell, _ in answer]
    flashes = world.system(Flames).flashes
    if not (world.ground.field.alight or sparks or flashes):
        return np.zeros((window.height, window.width), np.uint8) if steady is None else steady.copy()
    reach, lines = world.service(_light_lines)
    area = boards_over(world, window, reach, lines.spares)
    flames = area.boards.alight
    if flashes:
        burning = fact_flags(world.ground.field, Fact.BURNING, area.local)
        burning[area.among(list(flashes))] = 1
        area.draw(flames := spare(area.boards, 0), burning)
    if sparks:
        area.mark(spare(area.boards, 1), area.among(sparks))
    picture = in_sight(area, lines, flames, spare(area.boards, 1) if sparks else -1, glows=True)
    rows: NDArray[np.uint8] = area.rows(picture, window)
    return rows if steady is None else np.maximum(rows, steady, out=rows)


@functools.lru_cache(maxsize=16)
def _ranked_lines(grid: GridName, radius: int, added: tuple[int, ...]) -> tuple[NDArray[np.int16], Sightlines]:
    """The different figures `added` by quadrance, and lines that show the place of each in that list."""
    ranks = sorted({0, *added})
    return np.array(ranks, np.int16), Sightlines(grid, (radius, lambda quadrance: ranks.index(added[quadrance])))


def _heat_lines(world: World) -> tuple[int, NDArray[np.int16], Sightlines]:
    """How many cells a blaze warms, and by how many °F."""
    rules = world.rules
    radius = cells_across(world, blaze_reach_feet(world))
    at_feet = functools.cache(lambda feet: warmth(rules.campfire.blaze_warms_as, feet, rules=rules))
    added = tuple([at_feet(feet_of(world, quadrance)) for quadrance in range(4 * radius * (radius + 1) + 1)])
    return radius, *_ranked_lines(world.grid.name, radius, added)


def heat(world: World, window: Window) -> NDArray[np.int16]:
    """Indexed [y, x]: the °F that the warmest blaze or campfire adds in each cell, or the flames' own."""
    rules = world.rules
    field = world.ground.field
    (radius, ranks, lines) = world.service(_heat_lines)
    area = boards_over(world, window, radius + 1, lines.spares)
    alight = fact_flags(field, Fact.BURNING, area.local) != 0
    cells = np.flatnonzero(alight)
    field.fill("batch_cell", world.grid.index(*area.point(cells)))
    blaze_sizes(field, len(cells))
    large = np.zeros_like(alight)
    large[cells] = field.arrays["batch_value"][: len(cells)] >= rules.harm.close_heat.blaze_cells
    if world.ground.rates.met["lava"]:
        large |= area.lava()
        alight |= area.lava()
    area.draw(spare(area.boards, 0), large)
    rows: NDArray[np.int16] = ranks.take(area.rows(in_sight(area, lines, spare(area.boards, 0)), window))
    rows[area.rows(alight, window)] = rules.display.flame_fahrenheit
    filled = [cell for cell, each in world.system(Flames).standing.items() if each.fills]
    xs, ys = world.grid.point(np.array(filled, np.int64))
    _add_spots(rows, window, [(xs, ys, np.full(len(filled), rules.display.flame_fahrenheit, np.int16))])
    for sources in world.signals.send(HEAT, window):
        _add_spots(rows, window, sources)
    return rows


def with_screens(world: World, window: Window, opaque: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Add the ground that is not solid and cannot be seen through, until it has burnt."""
    if not world.ground.rates.met["opaque"]:
        return opaque
    cut = functools.partial(world.grid.rows, window=window)
    screens = world.ground.where(lambda fuel: not (fuel.seen_through or fuel.solid), cut)
    found: NDArray[np.bool_] = opaque | (screens & ~world.ground.have_burnt(cut))
    return found
