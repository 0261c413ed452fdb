"""Where the rules say so, the fire that a torch starts in a wind is several cells long, along the wind."""

from ...rules.compass import cosine
from ..cells.facts import TORCHED
from ..core.system import System
from ..core.world import World
from ..ground.moments import TICK_BITS
from .ignition import Ignition


class FirstFlames(System):
    certain = True

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.front = world.rules.spread.wind.front
        long = [band for band in self.front.bands if band.starts_cells > 1] if self.front else []
        self.lights_ahead = max([band.starts_cells for band in long], default=1)
        world.signals.on(TORCHED, self._stretch, long)

    def _stretch(self, cell: int, blame: int) -> bool:
        """Only fuel that a torch lights at once starts long."""
        world = self.world
        ground = self.world.ground
        grid = self.world.grid
        (mph, towards) = ground.rates.prevailing
        burn = ground.burn_at(cell)
        band = self.front.band(mph) if self.front else None
        if not (band and burn) or (burn.out >> TICK_BITS) != world.tick + burn.life:
            return False
        way = max(range(len(grid.steps)), key=lambda way: cosine(grid.bearings[way] - round(towards)))
        for _ in range(band.starts_cells - 1):
            target = cell + grid.steps[way]
            if any(ground.is_roofed(each) or ground.fuel_at(each).torch_ticks != 0 for each in (cell, target)):
                break
            sides = [target + side for side in grid.sides[way]]
            if sides and not any(ground.has_fuel(side) or ground.is_alight(side) for side in sides):
                break
            if not world.system(Ignition).touch_off(cell := target, blame):
                break
        return False
