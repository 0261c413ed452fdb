"""How fire looks to a game: its light, and how much a walker should mind it."""

from typing import Annotated

from msgspec import Meta

from .campfire import Feet
from .harm import Nearby
from .reading import RulesTable
from .units import Count


class DisplayRules(RulesTable, frozen=True):
    flame_light_cells: Nearby
    """How far flames light brightly, with sharp shadows."""
    spark_light_cells: Nearby
    """How far a small flame or a burning creature does."""
    flame_fahrenheit: Annotated[int, Meta(ge=0, le=10_000)]
    """What the map of heat shows in flames."""
    danger_costs: tuple[Count, Count, Count, Count]
    """What each level of danger adds to the cost of a step, in a game's dearest steps."""
    blaze_light_feet: tuple[Feet, Feet]
    """How far a lone burning cell glows, and how far two or more that touch do."""
    lamp_light_feet: Feet
