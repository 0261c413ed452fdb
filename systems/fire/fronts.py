"""A fire that grows as a rectangle along the wind, by steps. No speeds from neighbour to neighbour make that shape."""

import math
from collections import deque
from typing import Annotated, Any, NamedTuple, Self

from msgspec import Meta

from ...rules.compass import ONE, cosine, heading
from ...rules.reading import convert
from ...rules.units import Tick
from ...rules.wind import WindBand
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.moments import TICK_BITS
from .ignition import Ignition

HEX_WIDTH = 61_000
"""In 65,536ths. A hex is smaller than a square as wide, so this much width keeps both the area and the cells near."""
HALF = ONE // 2
SLACK = ONE * 7 // 8
"""How much farther than a step's gain a cell may be from its source: the middles of cells lag behind a front's edge."""
LULL = -1
"""In place of a bearing, while fronts wait for the wind to get up again."""
Extent = Annotated[int, Meta(ge=-(1 << 48), le=1 << 48)]


class Front(NamedTuple):
    """Its edges along the wind and across it, in 65,536ths of a cell."""

    due: Tick
    back: Extent
    head: Extent
    left: Extent
    right: Extent

    def holds(self, along: int, across: int) -> bool:
        return self.back <= along <= self.head and self.left <= across <= self.right


class Fronts(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ground = world.ground
        self.rates = rates = world.ground.rates
        self._step_ticks = max([math.ceil(rates.fuels[fuel].spreading(0)) for fuel in rates.stepped], default=1)
        front = world.rules.spread.wind.front
        self.lights_ahead = (
            max([_most_steps(band, 100) for band in front.bands], default=0) if front and rates.stepped else 0
        )
        self._fronts: list[Front] = []
        self._towards: int | None = None
        """The bearing that the fronts are drawn to; None if there are none."""

    def _place(self, cell: int) -> tuple[int, int]:
        """How far along the wind a cell is, and how far across it."""
        grid = self.world.grid
        halves, rows = grid.offset((0, 0), grid.point(cell))
        x, y = halves * ONE // 2, rows * (cosine(30) if grid.hex else ONE)
        east, south = heading(self._towards or 0)
        return (x * east + y * south) // ONE, (y * east - x * south) // ONE

    def _is_source(self, cell: int) -> bool:
        burn = self.ground.burn_at(cell)
        return bool(burn and 2 * burn.life >= self._step_ticks)

    def _adopt(self, cells: list[int], due: int | None) -> None:
        """Give a front to each group of these that touch, are alight, and have none."""
        sources = {cell: self._place(cell) for cell in cells if self._is_source(cell)}
        left = {cell for cell, place in sources.items() if not any(each.holds(*place) for each in self._fronts)}
        for first in sorted(left):
            group = [first] if first in left else []
            left.discard(first)
            for cell in group:
                touching = left.intersection(cell + step for step in self.world.grid.steps)
                left -= touching
                group += touching
            if group and (burn := self.ground.burn_at(first)):
                along, across = zip(*map(sources.__getitem__, group), strict=True)
                lit = (burn.out >> TICK_BITS) - burn.life
                edges = min(along) - HALF, max(along) + HALF, min(across) - HALF, max(across) + HALF
                if self.rates.band and len(group) <= self.rates.band.starts_cells:  # however it lies on the grid
                    middle = (min(across) + max(across)) // 2
                    half = max(HALF, max(across) - middle)
                    edges = edges[0], max(edges[0] + len(group) * ONE, max(along)), middle - half, middle + half
                self._fronts.append(Front(due or max(lit, self.world.tick - 1) + self._step_ticks, *edges))

    def _can_enter(self, cell: int, way: int) -> bool:
        ground = self.ground
        dry = ground.has_fuel(cell) and not (ground.is_roofed(cell) or ground.moisture_at(cell))
        sides = [cell + side for side in self.world.grid.sides[way]]
        passes = not sides or any(
            ground.is_alight(side) or (ground.has_fuel(side) and not ground.moisture_at(side)) for side in sides
        )
        return dry and passes and ground.fuel_id(cell) in self.rates.stepped

    def _reached_from(self, source: int, bounds: tuple[Front, ...], most_steps: int) -> list[int]:
        """The cells that fuel leads to within some bounds."""
        found: dict[int, int] = {source: 0}
        queue = deque(found)
        while queue and found[cell := queue.popleft()] < most_steps:
            for way, step in enumerate(self.world.grid.steps):
                if cell + step not in found and self._can_enter(cell + step, way):
                    place = self._place(cell + step)
                    if all(each.holds(*place) for each in bounds):
                        found[cell + step] = found[cell] + 1
                        queue.append(cell + step)
        return list(found)[1:]

    def _grow(self, front: Front, band: WindBand, sources: dict[int, tuple[int, int]]) -> Front | None:
        """Light what the front now takes in, as far as fuel leads. It ends when nothing in it burns.

        No part gains more than a step's worth, so one that a lake or a shift of wind has left behind does not leap.
        """
        mph = self.rates.prevailing[0]
        ahead = round(ONE * max(band.downwind, band.downwind_per_mph * mph))
        aside = round((HEX_WIDTH if self.world.grid.hex else ONE) * band.sideways)
        grown = Front(
            front.due + self._step_ticks, front.back, front.head + ahead, front.left - aside, front.right + aside
        )
        inside = [cell for cell, place in sources.items() if front.holds(*place)]
        lit: dict[int, int] = {}
        for source in inside:
            along, across = sources[source]
            near = Front(0, along - SLACK, along + ahead + SLACK, across - aside - SLACK, across + aside + SLACK)
            for cell in self._reached_from(source, (grown, near), min(_most_steps(band, mph), self.lights_ahead)):
                lit.setdefault(cell, self.ground.field.blame[source])
        for cell, blame in lit.items():
            self.world.system(Ignition).light_ground(cell, blame)
        self.ground.finish()
        return grown if inside else None

    def _is_mixed(self) -> bool:
        """Whether the map has both stepped fuel and other fuel."""
        fuels = self.rates.met["burns"]
        return not (fuels.isdisjoint(self.rates.stepped) or fuels <= self.rates.stepped)

    def _catch_from_other_fuel(self) -> None:
        """Quicker fuels burn out long before a step is due, so each is a torch on the stepped fuel that it touches."""
        ground = self.ground
        field = ground.field
        ways = [(way, step) for way, step in enumerate(self.world.grid.steps) if field.stretch[way]]
        for cell in sorted(set(field.caught[: field.caught_count])):
            burn = ground.burn_at(cell)
            fuel = burn.fuel if burn and burn.fuel != self.rates.bare_flame else ground.fuel_id(cell)
            if burn and self.rates.fuels[fuel].burns and fuel not in self.rates.stepped:
                for way, step in ways:
                    if self._can_enter(cell + step, way):
                        self.world.system(Ignition).touch_off(cell + step, burn.blame)
        ground.finish()

    def process(self) -> None:
        if not self.rates.stepped:
            return
        field = self.ground.field
        band = self.rates.band
        if field.caught_count and self._is_mixed():
            self._catch_from_other_fuel()
        if not (field.alight and (band or self._fronts)):
            self._towards = None
            self._fronts = []
        elif not band:  # a lull stops the clock, while the fire spreads from cell to cell
            self._towards = LULL
            self._fronts = [each._replace(due=each.due + 1) for each in self._fronts]
        elif (towards := round(self.rates.prevailing[1])) != self._towards:
            due = min([each.due for each in self._fronts], default=None)
            self._towards = towards
            self._fronts = []
            self._adopt(self.ground.alight_cells().tolist(), due)
        elif field.caught_count:
            self._adopt(field.caught[: field.caught_count].tolist(), None)
        if band and any(each.due <= self.world.tick for each in self._fronts):
            sources = {cell: self._place(cell) for cell in self.ground.alight_cells().tolist() if self._is_source(cell)}
            grown = [self._grow(each, band, sources) if each.due <= self.world.tick else each for each in self._fronts]
            self._fronts = [each for each in grown if each]

    def due(self) -> int:
        burning = self.rates.stepped and self.ground.field.alight and (self.rates.band or self._is_mixed())
        return self.world.tick + 1 if burning or self._towards is not None else NOT_DUE

    def save(self) -> Any:
        return None if self._towards is None else [self._towards, [list(each) for each in self._fronts]]

    def load(self, data: Any) -> None:
        self._towards, self._fronts = convert(data, tuple[Annotated[int, Meta(ge=LULL, le=360)], list[Front]], "fronts")

    certain = True

    def foresee(self, real: Self, until: int) -> None:
        self._towards, self._fronts = real._towards, real._fronts.copy()


def _most_steps(band: WindBand, mph: float) -> int:
    """From a cell that burns to the far corner of what a step adds, on any grid."""
    return math.ceil(1.5 * (max(band.downwind, band.downwind_per_mph * mph) + band.sideways)) + 1
