"""Looking ahead: when the fire will get where, and how to get away from it."""

import weakref
from collections.abc import Iterable
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from ...rules.harm import Speed
from ...rules.region import check_window
from ...rules.units import EntityId
from ...systems.core.world import World
from ...systems.fire.ignition import Ignition
from ...systems.ground.kernel.edit import list_alight
from ...systems.ground.kernel.mirror import Arrivals, note_alight, note_arrivals
from ...systems.harm.vitals import walker_for
from ..foresight.escape import EscapeRoute, find_escape
from ..foresight.future import Future
from .decorators import Commands, query

Horizon = Annotated[int, Meta(ge=0, le=1_000_000)]
_FUTURES: "weakref.WeakKeyDictionary[Commands, Future]" = weakref.WeakKeyDictionary()


class Foresight(Commands):
    """None of these rolls a die or changes anything. They see all that is certain."""

    def _future(self) -> Future:
        if self not in _FUTURES:
            _FUTURES[self] = Future(self._world)
            weakref.finalize(self, _FUTURES[self].world.close).atexit = False
        return _FUTURES[self]

    def _arrivals(self, ticks: int, window: Iterable[int] | None, torches: list[int]) -> NDArray[np.int32]:
        world = self._world
        future = self._future()
        arrivals = Arrivals()
        arrivals.left, arrivals.top, arrivals.width, arrivals.height = checked = check_window(world.grid, window)
        arrivals.start = world.tick
        arrivals.allocate("ticks", checked.width * checked.height)
        rows: NDArray[np.int32] = arrivals.arrays["ticks"].reshape(checked.height, checked.width)
        rows.fill(-1)
        note_alight(world.ground.field, arrivals, list_alight(world.ground.field))

        def throw(copy: World) -> None:
            copy.system(Ignition).torch(torches, 0)
            note_arrivals(copy.ground.field, arrivals, 0, copy.ground.field.caught_count, copy.tick)

        for news in future.play(ticks, torches, throw if torches else None):
            note_arrivals(future.world.ground.field, arrivals, len(news) - 1, news[-1]._caught_to, news[-1].tick)
        rows.flags.writeable = False
        return world.grid.ordered(rows)

    @query
    def forecast(self, ticks: Horizon, window: tuple[int, ...] | None = None) -> NDArray[np.int32]:
        """For each cell, the ticks until it catches: 0 if it is alight, -1 if not within `ticks`.

        It is exact for spread, until the game or the dice change something.
        """
        return self._arrivals(ticks, window, [])

    @query
    def preview_torch(self, x: int, y: int, ticks: Horizon, window: tuple[int, ...] | None = None) -> NDArray[np.int32]:
        """The forecast as it would be after `ignite(x, y)`."""
        return self._arrivals(ticks, window, [self._world.grid.cell(x, y)])

    @query
    def escape_route(
        self,
        x: int,
        y: int,
        speed: Speed = 1,
        ticks: Annotated[int, Meta(ge=1, le=1000)] = 30,
        through_doors: bool = False,
        entity: EntityId | None = None,
    ) -> EscapeRoute:
        """A way from a cell, at `speed` cells a tick, that leaves a walker unharmed for the next `ticks`.

        With an `entity`, what that creature is immune to, flies over or need not breathe is no danger, and the time
        that it has already spent in heat or smoke counts.
        """
        self._world.grid.cell(x, y)
        walker = walker_for(self._world, entity, through_doors)
        return find_escape(self._future(), (x, y), speed, ticks, walker, entity)
