"""Will this strip hold, and how many people does this fire need?"""

import functools
import math
from typing import NamedTuple, cast

import numpy as np

from ...rules.errors import EmberfieldError, look_up
from ...rules.region import Where
from ...rules.units import LAST_TICK, Interval
from ...systems.cells.ground_changes import clear_ground
from ...systems.crews.crews import EDGE_STEPS
from ...systems.fire.ignition import Ignition
from ...systems.fire.odds import far_side
from ...systems.fire.planned_torches import foreseen_torches
from ...systems.ground.workload import workload
from .decorators import query
from .foresight import Foresight
from .layers import GroundQueries


class StripVerdict(NamedTuple):
    """True if the strip holds."""

    holds: bool
    breached_at: tuple[int, int] | None = None
    """The first cell beyond it to catch, whether the fire came over the strip or round it."""
    ticks: int | None = None
    """How long from now that is."""

    def __bool__(self) -> bool:
        return self.holds


class OddsQueries(Foresight):
    @query
    def strip_holds(
        self, where: Where, cleared: bool = False, protect: Where = None, ticks: Interval = 100_000
    ) -> StripVerdict:
        """Whether a strip keeps the fire from its far side, or from `protect`, for some ticks of today's wind.

        The strip is taken as it is, or as if it were `cleared` now. The answer is exact for spread, as a
        forecast is. New sparks, gusts, runners and crews are left out.
        """
        world = self._world
        strip = self._region(where)
        small_flames = np.array(sorted(world.system(Ignition).flames), np.int32)
        flames = np.concatenate([world.ground.alight_cells(), small_flames])
        if not len(flames):
            flames = np.array(sorted(each.cell for each in foreseen_torches(world, world.tick + ticks)), np.int32)
        if not len(flames):
            return StripVerdict(True)
        guarded = np.zeros(world.grid.size, np.bool_)
        guarded[far_side(world, strip.cells(), flames) if protect is None else self._region(protect).cells()] = True
        if not guarded.any():
            raise EmberfieldError("strip_holds: there is nothing beyond this strip; say what to `protect`")
        if guarded[flames].any():
            return StripVerdict(False, world.grid.point(int(flames[guarded[flames]][0])), 0)
        ticks = min(ticks, LAST_TICK - world.tick)
        change = functools.partial(clear_ground, region=strip)
        for news in self._future().play(ticks, strip.cells(), change) if cleared else self._future().play(ticks):
            for event in news:
                if guarded[caught := event.cells()[0]].any():
                    first = world.grid.point(int(caught[guarded[caught]].min()))
                    return StripVerdict(False, first, event.tick - world.tick)
        return StripVerdict(True)

    @query
    def people_needed(self, tool: str = "shovels", at: tuple[int, int] | None = None) -> int:
        """The crew that, set to work now, reaches across a blaze, outpaces it and has it out within one burning time.

        The blaze is the one nearest `at`, or else the largest. It is an estimate from today's rates; 0 with no fire.
        """
        world = self._world
        blazes = cast(GroundQueries, self).blazes()
        factor = look_up("tool", tool, world.rules.crews.tools).factor
        if at:
            world.grid.cell(*at)
            blazes.sort(key=lambda blaze: world.grid.quadrance(at, tuple(blaze.cells.T.astype(np.int64))).min())
        if not blazes:
            return 0
        cells = blazes[0].cells.astype(np.int64)
        work, growing = workload(world.ground, world.grid.index(*cells.T))
        across = int(np.ptp(cells, axis=0).max()) + 1 + EDGE_STEPS  # or its far side outruns them
        return max(math.ceil(math.sqrt(work / factor)), world.rules.crews.people_to_reach(across) if growing else 0)
