"""The tables of lightning."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from .dice import Dice
from .reading import RulesTable
from .units import Count, Percent

CoverName = Literal["open", "ditch", "lone_tree", "grove", "overhang", "building", "earthen_building", "underground"]
COVERS: tuple[CoverName, ...] = get_args(CoverName)
OPEN, DITCH, LONE_TREE, GROVE, OVERHANG, BUILDING, EARTHEN_BUILDING, UNDERGROUND = range(len(COVERS))

HUNDREDTHS = 100
"""Exposure and intensity are worked in these."""
Intensity = Annotated[float, Meta(ge=0, le=100)]
Metres = Annotated[int, Meta(ge=0, le=255)]
Exposure = Annotated[int, Meta(ge=0, le=10_000)]
Draw = Annotated[int, Meta(ge=1, le=10_000)]


class ExposureRules(RulesTable, frozen=True):
    """The chance of being struck in each turn of a storm, out of `out_of`."""

    out_of: Annotated[int, Meta(ge=1, le=10_000_000)]
    building: Exposure
    shelter: Exposure
    leaning: Exposure
    lying_low: Exposure
    lone_tree: Exposure
    open: Exposure
    metal_factor: Annotated[int, Meta(ge=1, le=100)]
    earthen_percent: Percent
    slope_metres: Annotated[int, Meta(ge=1, le=255)]
    """The least rise to a touching cell that makes a slope."""

    def hundredths(self, cover: int, beside_wall: bool, below_slope: bool, prone: bool, metal: bool) -> int:
        if cover == UNDERGROUND:
            return 0
        share = HUNDREDTHS * (self.metal_factor if metal else 1)
        if cover in (BUILDING, EARTHEN_BUILDING):
            row = self.leaning if beside_wall else self.building
            return row * share * (self.earthen_percent if cover == EARTHEN_BUILDING else 100) // 100
        if cover in (GROVE, OVERHANG):
            return self.shelter * share
        if cover == LONE_TREE:
            return self.lone_tree * share
        return (self.lying_low if prone and (cover == DITCH or below_slope) else self.open) * share


class StrikeRules(RulesTable, frozen=True):
    """What a bolt does to the creature that it hits."""

    death_dice: Dice
    kills_up_to: Count
    tenths_dice: Dice
    tenths_of: Literal["full", "current"]
    """Which health the loss is a share of."""


class LandRules(RulesTable, frozen=True):
    strikes: Annotated[int, Meta(ge=0, le=10_000)]
    """On a million cells in a turn."""
    lone_tree: Draw
    grove: Draw
    building: Draw
    """These three are how many cells of open ground one cell is worth."""
    height_metres: Annotated[int, Meta(ge=1, le=1000)]
    """Each rise of this much adds a cell's draw once more."""
    metal_pounds: Annotated[int, Meta(ge=1, le=100_000)]
    """A heap of this weight is worth a cell of open ground; its draw goes with the square of its weight."""
    heap_limit_pounds: Annotated[int, Meta(ge=1, le=10_000)]


class CurrentRules(RulesTable, frozen=True):
    dice: Dice
    open_cells: Annotated[int, Meta(ge=0, le=32)]
    """How far it crosses ordinary ground."""
    carries_feet: Annotated[tuple[Annotated[int, Meta(ge=0, le=3000)], ...], Meta(min_length=1, max_length=100)]
    """How far it follows ditches and overhangs: one of these is rolled for each stroke."""
    water_cells: Annotated[int, Meta(ge=0, le=200)]
    """How far it runs through water."""


class DebrisRules(RulesTable, frozen=True):
    dice: Dice
    cells: Annotated[int, Meta(ge=0, le=32)]


class LightningRules(RulesTable, frozen=True):
    warning_ticks: Annotated[int, Meta(ge=0, le=1000)]
    leaves_health: Count
    """Lightning takes no creature below this."""
    exposure: ExposureRules
    no_precautions: StrikeRules
    precautions: StrikeRules
    land: LandRules
    current: CurrentRules
    debris: DebrisRules
