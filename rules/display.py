"""How fire looks to a game: its light, and how much a walker should mind it."""

from typing import Annotated

from msgspec import Meta

from .harm import Nearby
from .reading import RulesTable
from .units import Count


class DisplayRules(RulesTable, frozen=True):
    flame_light_cells: Nearby
    """How far burning ground gives light."""
    spark_light_cells: Nearby
    """How far a small flame or a burning creature does."""
    flame_fahrenheit: Annotated[int, Meta(ge=0, le=10_000)]
    """What the map of heat shows in flames."""
    danger_costs: tuple[Count, Count, Count, Count]
    """What each level of danger adds to the cost of a step."""
