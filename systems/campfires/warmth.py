"""The warmth of campfires and blazes, worked out when it is asked for."""

import functools
from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from ...components.camp import Campfire
from ...rules import safe_distance_feet, sleepers, warmth
from ...rules.grid import Point
from ..core.distances import cells_across, clear_line, feet_between, point_of, side_of, vector
from ..core.world import World
from ..ground.kernel.layout import ALIGHT
from ..ground.kernel.sense import class_at
from ..harm.vitals import Vitals
from .campfires import Campfires

Warmth = tuple[int, int]
"""The °F added, and the blame of the fire that adds them. Of several fires the greatest counts."""
NONE: Warmth = (0, 0)


def flames_near(world: World, point: Point, cells: int) -> Iterator[Point]:
    """The alight cells within some columns and rows, nearest first; of equals, in reading order."""
    grid = world.grid
    window = grid.around(*point, cells)
    ys, xs = np.nonzero(grid.rows(world.ground.field.arrays["state"], window) & ALIGHT)
    if len(xs):
        xs, ys = xs + window.x, ys + window.y
        for index in np.argsort(grid.quadrance(point, (xs, ys)), kind="stable"):
            yield int(xs[index]), int(ys[index])


def _from_campfire(world: World, fire: int, feet: int, way: tuple[int, int]) -> Warmth:
    campfires = world.system(Campfires)
    wind, size = campfires.wind_at(fire), world.need(fire, Campfire).size
    added = warmth(size, feet, wind_mph=wind.mph, side=side_of(way, wind.towards), rules=world.rules)
    return (added, campfires.blame(fire)) if added else NONE


def round_campfire(world: World, fire: int) -> dict[int, Warmth]:
    """What a burning campfire gives each creature near it. Sleepers take the places in order of distance, then id."""
    campfires, vitals, distances = world.system(Campfires), world.system(Vitals), world.rules.campfire.distances_feet
    size, taken, given = world.need(fire, Campfire).size, [0] * len(distances), {}
    hearth, room = point_of(world, fire), functools.cache(lambda feet: sleepers(size, feet, rules=world.rules))
    company = campfires.hearths.company(fire, distances[-1])
    for feet, entity in sorted(zip(company.values(), company, strict=True)):
        if not clear_line(world, hearth, point_of(world, entity)):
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


def blaze_reach_feet(world: World, least: int = 1) -> int:
    """How far from a blaze it adds at least so many °F."""
    rules = world.rules.campfire
    row = zip(rules.distances_feet, rules.sizes[rules.blaze_warms_as].warmth, strict=True)
    return max((feet for feet, added in row if isinstance(added, str) or added >= least), default=0)


def from_blaze(world: World, point: Point) -> Warmth:
    """A large enough blaze warms like a campfire at its nearest cell in sight, whatever the wind."""
    field, rules, reach = world.ground.field, world.rules, blaze_reach_feet(world)
    for flame in flames_near(world, point, cells_across(world, reach)) if field.alight else ():
        feet, cell = feet_between(world, point, flame), world.grid.index(*flame)
        if feet > reach:
            break
        if field.least[class_at(field, cell)] >= rules.harm.close_heat.blaze_cells and clear_line(world, flame, point):
            return warmth(rules.campfire.blaze_warms_as, feet, rules=rules), field.blame[cell]
    return NONE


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
    campfires, point = world.system(Campfires), point_of(world, entity)
    for fire in _burning_near(world, point):
        (feet, way), wind, size = (
            campfires.hearths.seat(entity, fire),
            campfires.wind_at(fire),
            world.need(fire, Campfire).size,
        )
        safe = safe_distance_feet(size, wind_mph=wind.mph, side=side_of(way, wind.towards), rules=world.rules)
        if feet < safe and clear_line(world, point_of(world, fire), point):
            return fire
    return None
