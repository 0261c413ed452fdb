"""Looking ahead: when the fire will get where, and how to get away from it."""

import weakref
from collections.abc import Iterable
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from ...rules.harm import Speed
from ...rules.region import check_window
from ...systems.field.layout import ALIGHT
from ..escape import EscapeRoute, find_escape
from ..shadow import Shadow, caught_in
from .door import Subject, query

Horizon = Annotated[int, Meta(ge=0, le=1_000_000)]
_SHADOWS: "weakref.WeakKeyDictionary[Subject, Shadow]" = weakref.WeakKeyDictionary()


class Foresight(Subject):
    """None of these rolls a die or changes anything. They see spread, torches and objects, not what dice decide."""

    def _shadow(self) -> Shadow:
        if self not in _SHADOWS:
            _SHADOWS[self] = Shadow(self._world)
            weakref.finalize(self, _SHADOWS[self].world.close).atexit = False
        return _SHADOWS[self]

    def _arrivals(self, ticks: int, window: Iterable[int] | None, torch: int | None) -> NDArray[np.int32]:
        grid, checked = self._world.grid, check_window(self._world.grid, window)
        alight = grid.rows(self._world.ground.field.arrays["state"], checked) & ALIGHT
        rows = (alight >> 1).astype(np.int32) - 1
        news = self._shadow().play(ticks, torch)[::-1]  # of several catchings the first is written last
        if news:
            cells, counts = caught_in(news)
            times = np.repeat(np.array([event.tick for event in news], np.int32) - self._world.tick, counts)
            if checked != grid.whole:
                top, bottom = grid.index(0, checked.y), grid.index(0, checked.y + checked.height)
                cells, times = cells[in_rows := (cells >= top) & (cells < bottom)], times[in_rows]
            xs, ys = grid.point(cells)
            inside = (xs >= checked.x) & (xs < checked.x + checked.width)
            rows.put(((ys - checked.y) * checked.width + xs - checked.x)[inside], times[inside])
            rows[alight != 0] = 0
        rows.flags.writeable = False
        return grid.ordered(rows)

    @query
    def forecast(self, ticks: Horizon, window: tuple[int, ...] | None = None) -> NDArray[np.int32]:
        """For each cell, the ticks until it catches: 0 if it is alight, -1 if not within `ticks`.

        It is exact as long as nothing changes.
        """
        return self._arrivals(ticks, window, None)

    @query
    def preview_torch(self, x: int, y: int, ticks: Horizon, window: tuple[int, ...] | None = None) -> NDArray[np.int32]:
        """The forecast as it would be after `ignite(x, y)`."""
        return self._arrivals(ticks, window, self._world.grid.cell(x, y))

    @query
    def escape_route(
        self,
        x: int,
        y: int,
        speed: Speed = 1,
        ticks: Annotated[int, Meta(ge=1, le=1000)] = 30,
        through_doors: bool = False,
    ) -> EscapeRoute:
        """A way from a cell, at `speed` cells a tick, that is out of the flames at every step for the next `ticks`."""
        self._world.grid.cell(x, y)
        return find_escape(self._shadow(), (x, y), speed, ticks, through_doors)
