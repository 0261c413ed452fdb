"""The scales of time and space, and the bounds on figures."""

from typing import Annotated

from msgspec import Meta

from .reading import RulesTable

LAST_TICK = 1_000_000_000
"""No simulation runs past this tick."""

Tick = Annotated[int, Meta(ge=0, le=2 * LAST_TICK)]
Ticks = Annotated[int, Meta(ge=0, le=10_000_000)]
Interval = Annotated[int, Meta(ge=1, le=10_000_000)]
Count = Annotated[int, Meta(ge=0, le=1_000_000_000)]
Modifier = Annotated[int, Meta(ge=-1000, le=1000)]
Percent = Annotated[int, Meta(ge=0, le=100)]
Mph = Annotated[float, Meta(ge=0, le=500)]
Bearing = Annotated[float, Meta(ge=-3600, le=3600)]
EntityId = Annotated[int, Meta(ge=1, lt=1 << 30)]


class Scale(RulesTable, frozen=True):
    tick_seconds: Annotated[int, Meta(ge=1, le=3600)]
    cell_feet: Annotated[int, Meta(ge=1, le=1000)]
    round_ticks: Interval
    turn_ticks: Interval
