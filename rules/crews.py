"""The tables of fighting fire."""

from typing import Annotated

from msgspec import Meta

from .reading import RulesTable
from .units import Interval

People = Annotated[int, Meta(ge=1, le=10_000)]
Reach = Annotated[int, Meta(ge=1, le=100)]


class ToolRules(RulesTable, frozen=True):
    factor: Annotated[int, Meta(ge=1, le=1000)]
    """N people put out factor * N * N * ST / BT cells every BT ticks."""
    digs: bool
    """Whether it leaves bare ground, and can dig a firebreak. Other tools leave wet fuel."""


class CrewRules(RulesTable, frozen=True):
    tools: dict[str, ToolRules]
    least_reach_cells: Reach
    most_reach_cells: Reach
    people_per_reach_cell: People
    """A crew spreads out along its line: each so many people add a cell to its reach."""
    pace_percent: Annotated[int, Meta(ge=1, le=100)]
    """The share of ticks in which crews and sentries take a step."""
    look_again_ticks: Interval
    """How long a crew that has found no way waits before it looks for another."""
    digging_ticks: dict[str, Interval]
    """For one person to clear one cell, by fuel."""
    other_digging_ticks: Interval
    gallons_per_cell: Annotated[int, Meta(ge=1, le=10_000)]

    def reach(self, people: int) -> int:
        return min(self.least_reach_cells + people // self.people_per_reach_cell, self.most_reach_cells)

    def people_to_reach(self, cells: int) -> int:
        """The reverse of `reach`: so many cells, or as far as any crew can."""
        return max(min(cells, self.most_reach_cells) - self.least_reach_cells, 0) * self.people_per_reach_cell
