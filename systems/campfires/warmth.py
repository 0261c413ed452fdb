"""The warmth of campfires, worked out when it is asked for."""

import functools
from bisect import bisect_left
from itertools import product
from typing import get_args

import numpy as np

from ...components.camp import Campfire
from ...rules import safe_distance_feet, sleepers, warmth
from ...rules.campfire import Side
from ...rules.grid import Point, Window
from ..cells.facts import HEAT, THREATS, Level, Spots, Threat
from ..cells.radiance import reaches
from ..cells.warmth import NONE, SCORCHES, WARMED, Warmth, from_blaze
from ..core.distances import cells_across, clear_line, feet_between, point_of, side_of, vector
from ..core.system import System
from ..core.world import World
from ..harm.vitals import Vitals
from .campfires import Campfires, Glow

SIDES: tuple[Side, ...] = get_args(Side)


def _from_campfire(world: World, fire: int, feet: int, way: tuple[int, int]) -> Warmth:
    campfires = world.system(Campfires)
    wind = campfires.wind_at(fire)
    size = world.need(fire, Campfire).size
    added = warmth(size, feet, wind_mph=wind.mph, side=side_of(way, wind.towards), rules=world.rules)
    return (added, campfires.blame(fire)) if added else NONE


def round_campfire(world: World, fire: int) -> dict[int, Warmth]:
    """What a burning campfire gives each creature near it. Sleepers take the places in order of distance, then id."""
    campfires = world.system(Campfires)
    vitals = world.system(Vitals)
    distances = world.rules.campfire.distances_feet
    size = world.need(fire, Campfire).size
    taken = [0] * len(distances)
    given = {}
    hearth = point_of(world, fire)
    room = functools.cache(lambda feet: sleepers(size, feet, rules=world.rules))
    company = campfires.hearths.company(fire, distances[-1])
    for feet, entity in sorted(zip(company.values(), company, strict=True)):
        if not clear_line(world, hearth, campfires.hearths.nearest_part(entity, hearth)):
            continue
        if not vitals.is_awake(entity):
            column = bisect_left(distances, feet)
            while column < len(distances) and taken[column] >= room(distances[column]):
                column += 1
            if column == len(distances):
                continue
            taken[column] += 1
            feet = distances[column]
        given[entity] = _from_campfire(world, fire, feet, campfires.hearths.seat(entity, fire)[1])
    return given


def _burning_near(world: World, point: Point) -> list[int]:
    campfires = world.system(Campfires)
    return sorted(campfires.hearths.near(*point) & campfires.burning)


def warmth_at(world: World, point: Point) -> int:
    """The °F that fires add in the middle of a cell."""
    given = [from_blaze(world, point)]
    for fire in _burning_near(world, point):
        hearth = point_of(world, fire)
        if clear_line(world, hearth, point):
            given.append(_from_campfire(world, fire, feet_between(world, hearth, point), vector(world, hearth, point)))
    return max(given)[0]


def warmth_of(world: World, entity: int) -> int:
    """The °F that fires add for a living creature, where exactly it is and with whom it shares them."""
    point = point_of(world, entity)
    given = [round_campfire(world, fire).get(entity, NONE) for fire in _burning_near(world, point)]
    return max([from_blaze(world, point), *given])[0]


def scorching_fire(world: World, entity: int) -> int | None:
    """The first campfire that a creature is inside the safe distance of."""
    campfires = world.system(Campfires)
    point = point_of(world, entity)
    for fire in () if entity in world.system(Vitals).fallen else _burning_near(world, point):
        (feet, way) = campfires.hearths.seat(entity, fire)
        wind = campfires.wind_at(fire)
        size = world.need(fire, Campfire).size
        safe = safe_distance_feet(size, wind_mph=wind.mph, side=side_of(way, wind.towards), rules=world.rules)
        hearth = point_of(world, fire)
        if feet < safe and clear_line(world, hearth, campfires.hearths.nearest_part(entity, hearth)):
            return fire
    return None


def _campfire_heat(world: World, glow: Glow) -> Spots:
    hearth = world.grid.point(glow.cell)
    spots = []
    left, top, width, height = world.grid.around(*hearth, cells_across(world, world.rules.campfire.distances_feet[-1]))
    for point in ((x, y) for y in range(top, top + height) for x in range(left, left + width)):
        side = side_of(vector(world, hearth, point), glow.wind.towards)
        feet = feet_between(world, hearth, point)
        added = warmth(glow.size, feet, wind_mph=glow.wind.mph, side=side, rules=world.rules)
        if added and clear_line(world, hearth, point):
            spots.append((*point, added))
    xs, ys, values = np.array(spots, np.int64).reshape(-1, 3).T
    return xs, ys, values.astype(np.int16)


class CampfireWarmth(System):
    """Answers for the campfires that are burning."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.campfires = world.system(Campfires)
        self._heat: dict[tuple[Glow, int], Spots] = {}
        world.signals.on(WARMED, self._warmed, self.campfires.burning)
        world.signals.on(SCORCHES, lambda entity: bool(scorching_fire(world, entity)), self.campfires.burning)
        world.signals.on(HEAT, self._heat_near, self.campfires.burning)
        world.signals.on(THREATS, self._threats, self.campfires.burning)
        self._close: dict[tuple[Glow, int], list[int]] = {}

    def _too_close(self, glow: Glow) -> list[int]:
        """The cells whose middles are inside a campfire's safe distance."""
        world = self.world
        wind = glow.wind
        hearth = world.grid.point(glow.cell)
        safe = {side: safe_distance_feet(glow.size, wind_mph=wind.mph, side=side, rules=world.rules) for side in SIDES}
        left, top, width, height = world.grid.around(*hearth, cells_across(world, max(safe.values())))
        return [
            world.grid.index(*point)
            for point in product(range(left, left + width), range(top, top + height))
            if feet_between(world, hearth, point) < safe[side_of(vector(world, hearth, point), wind.towards)]
            and clear_line(world, hearth, point)
        ]

    def _threats(self) -> list[Threat]:
        keys = [(glow, self.world.ground.rebuilt) for glow in self.campfires.glows()]
        self._close = {key: self._close.get(key) or self._too_close(key[0]) for key in keys}
        close = [cell for cells in self._close.values() for cell in cells]
        hearths = [glow.cell for glow, _ in keys]
        return [Threat(close, Level.HARMFUL, "fire", steady=True), Threat(hearths, Level.AFLAME, "fire", steady=True)]

    def _warmed(self) -> dict[int, Warmth]:
        warmed: dict[int, Warmth] = {}
        for fire in sorted(self.campfires.burning):
            for entity, given in round_campfire(self.world, fire).items():
                warmed[entity] = max(given, warmed.get(entity, NONE))
        return warmed

    def _heat_near(self, window: Window) -> list[Spots]:
        world = self.world
        feet = self.world.rules.campfire.distances_feet[-1]
        keys = [(glow, world.ground.rebuilt) for glow in self.campfires.glows()]
        self._heat = {key: self._heat[key] for key in keys if key in self._heat}
        near = [key for key in keys if reaches(world, key[0].cell, feet, window)]
        self._heat.update({key: _campfire_heat(world, key[0]) for key in near if key not in self._heat})
        return [self._heat[key] for key in near]
