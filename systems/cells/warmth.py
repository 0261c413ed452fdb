"""The warmth of blazes, and the questions that any other source of warmth answers."""

from collections.abc import Iterator

import numpy as np

from ...rules import warmth
from ...rules.grid import Point
from ..core.distances import cells_across, clear_line, feet_between
from ..core.signals import Signal
from ..core.world import World
from ..ground.kernel.sense import class_at

Warmth = tuple[int, int]
"""The °F added, and the blame of the fire that adds them. Of several fires the greatest counts."""
NONE: Warmth = (0, 0)
WARMED: Signal[[], dict[int, Warmth]] = Signal()
"""The creatures that a source warms."""
SCORCHES: Signal[[int], bool] = Signal()
"""Whether a creature is inside a source's safe distance."""


def flames_near(world: World, point: Point, cells: int, lava_too: bool = False) -> Iterator[Point]:
    """The alight cells within some columns and rows, nearest first; of equals, in reading order."""
    grid = world.grid
    window = grid.around(*point, cells)
    rows = world.ground.alight_rows(window)
    if lava_too:
        rows |= world.ground.where(lambda fuel: fuel.always_alight, lambda flat: grid.rows(flat, window))
    ys, xs = np.nonzero(rows)
    if len(xs):
        xs, ys = xs + window.x, ys + window.y
        for index in np.argsort(grid.quadrance(point, (xs, ys)), kind="stable"):
            yield int(xs[index]), int(ys[index])


def blaze_reach_feet(world: World) -> int:
    """How far a blaze warms."""
    rules = world.rules.campfire
    row = zip(rules.distances_feet, rules.sizes[rules.blaze_warms_as].warmth, strict=True)
    return max((feet for feet, added in row if isinstance(added, str) or added), default=0)


def from_blaze(world: World, point: Point) -> Warmth:
    """Lava or a large enough blaze warms like a campfire at its nearest cell in sight, whatever the wind."""
    field = world.ground.field
    rules = world.rules
    reach = blaze_reach_feet(world)
    lava = bool(world.ground.rates.met["lava"])
    for flame in flames_near(world, point, cells_across(world, reach), lava) if field.alight or lava else ():
        feet = feet_between(world, point, flame)
        cell = world.grid.index(*flame)
        if feet > reach:
            break
        molten = world.ground.is_lava(cell)
        large = molten or field.least[class_at(field, cell)] >= rules.harm.close_heat.blaze_cells
        if large and clear_line(world, flame, point):
            return warmth(rules.campfire.blaze_warms_as, feet, rules=rules), 0 if molten else field.blame[cell]
    return NONE
