"""The tables of campfires. The functions that read them are in `camp_lookups`."""

from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta

from .dice import Dice, bounds
from .reading import RulesTable
from .units import Count, Modifier, Mph

Feet = Annotated[int, Meta(ge=0, le=1000)]
Turns = Annotated[int, Meta(ge=1, le=200)]
OneIn = Annotated[int, Meta(ge=1, le=1_000_000)]
Share = tuple[Annotated[int, Meta(ge=0, le=1000)], Annotated[int, Meta(ge=1, le=1000)]]
"""A numerator and a denominator."""
Side = Literal["upwind", "across", "downwind"]


class CampfireSize(RulesTable, frozen=True):
    gathering_turns: Turns
    lighting_bonus_rounds: Annotated[int, Meta(ge=0, le=1000)]
    refuel_turns: Turns
    stands_mph: Mph
    sleepers: Count
    seen_yards: Count
    light_feet: Feet
    sparks_feet: Feet
    clearing_turns: Turns
    putting_out_rounds: Turns
    water_gallons: Count
    warmth: tuple[Annotated[int, Meta(ge=0, le=1000)] | Literal["burns"], ...]
    """The °F added at each of `distances_feet`."""
    sinks_to: str | None = None
    """What it becomes when it is not fed; by default, embers."""
    smoke_percent: Annotated[int, Meta(ge=0, le=1000)] = 10
    """Of the smoke of a burning cell."""

    @property
    def safe_column(self) -> int:
        return self.warmth.count("burns")


class LightingRules(RulesTable, frozen=True):
    dice: Dice
    hard_dice: Dice
    """In rounds: as a rule, and in a wind or with wet fuel."""
    hard_over_mph: Mph
    magic_over_mph: Mph
    skilled_share: Share
    no_tools_modifier: Modifier
    no_tools_fails_from: Annotated[int, Meta(ge=1, le=21)]


class DraughtRules(RulesTable, frozen=True):
    """What wind does to warmth: one step for each `step_mph`, or part of it, over `over_mph`."""

    over_mph: Mph
    step_mph: Annotated[float, Meta(ge=1, le=500)]
    upwind_cooling: Annotated[int, Meta(ge=0, le=1000)]


class SparkRules(RulesTable, frozen=True):
    every_turns: Dice
    blown_every_turns: Turns
    """In more wind than the fire stands."""
    feet_per_mph: Feet
    most_feet: Feet
    catch_one_in: OneIn
    tiny_flame_turns: Turns
    """How long before a spark's flame acts as a torch."""
    tiny_flame_is_torch: bool
    """Whether it is one from the start."""
    sentry_feet: Feet


class SiteRules(RulesTable, frozen=True):
    windy_over_mph: Mph
    windy_clearing_turns: Turns
    tended_feet: Feet
    left_feet: Feet
    untended_turns: Turns
    flare_turns: Dice


class PuttingOutRules(RulesTable, frozen=True):
    helped_share: Share
    uncleared_share: Share
    survives_one_in: OneIn


class FindingRules(RulesTable, frozen=True):
    """Percentages: one for the season, plus one for the climate."""

    seasons: dict[str, Modifier]
    climates: dict[str, Modifier]


class CampfireRules(RulesTable, frozen=True):
    sizes: Annotated[dict[str, CampfireSize], Meta(min_length=1)]
    distances_feet: Annotated[tuple[Feet, ...], Meta(min_length=1)]
    sleeper_shares: tuple[Share, ...]
    """Of a size's `sleepers`, at each distance."""
    seen_shares: dict[Literal["night", "twilight", "day"], Share]
    blaze_warms_as: str
    gathered_hours: Annotated[int, Meta(ge=1, le=1000)]
    """How long the wood of `gathering_turns` lasts."""
    search_turns: Turns
    lighting: LightingRules
    draught: DraughtRules
    sparks: SparkRules
    site: SiteRules
    putting_out: PuttingOutRules
    terrains: dict[str, FindingRules]
    embers_hours: Annotated[int, Meta(ge=1, le=1000)]
    """Unfed for so long, embers die."""

    def __post_init__(self) -> None:
        columns = len(self.distances_feet)
        if any(near >= far for near, far in pairwise(self.distances_feet)):
            raise ValueError("distances_feet must rise")
        if len(self.sleeper_shares) != columns:
            raise ValueError(f"sleeper_shares needs {columns} pairs: one for each of distances_feet")
        for name, size in self.sizes.items():
            if len(size.warmth) != columns or size.safe_column == columns or "burns" in size.warmth[size.safe_column :]:
                raise ValueError(f'sizes.{name}.warmth needs {columns} entries, with figures after any "burns"')
        for named in (self.blaze_warms_as, *(size.sinks_to for size in self.sizes.values())):
            if named is not None and named not in self.sizes:
                raise ValueError(f"there is no size {named!r}; choose from {', '.join(sorted(self.sizes))}")
        for dice in (self.sparks.every_turns, self.site.flare_turns, self.lighting.dice, self.lighting.hard_dice):
            if not 1 <= bounds(dice)[0] <= bounds(dice)[1] <= 200:
                raise ValueError(f"dice for a time must come to between 1 and 200, and {dice!r} may not")
