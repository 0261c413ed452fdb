"""The tables of what fire does to creatures and their gear."""

from typing import Annotated, Literal

from msgspec import Meta

from .dice import Dice
from .reading import RulesTable
from .units import Count, Interval, Modifier, Percent, Ticks

Hazard = Literal["normal_fire", "magical_fire", "lightning"]
Speed = Annotated[int, Meta(ge=1, le=32)]
"""In cells a tick."""
Nearby = Annotated[int, Meta(ge=1, le=8)]
"""In cells. The engine watches this far around a creature."""
BlazeSize = Annotated[int, Meta(ge=1, le=1000)]
"""A blaze is known by its size class, so it counts as having the fewest cells of that class."""


class Material(RulesTable, frozen=True):
    """What d20 + an item's bonus must reach to save it."""

    normal_fire: Modifier
    magical_fire: Modifier
    lightning: Modifier
    burns_rounds: Annotated[int, Meta(ge=1, le=1000)] | None = None
    """Until it is destroyed. Without this it cannot burn, and a failed save costs a point of quality."""
    metal: bool = False


class ContactRules(RulesTable, frozen=True):
    dice: Dice
    every_ticks: Interval


class EngulfedRules(RulesTable, frozen=True):
    dice: Dice
    every_ticks: Interval
    after_ticks: Ticks
    """More than this in tall flames engulfs."""
    check_modifier: Modifier
    knocks_out: bool
    knock_out_share: tuple[Count, Interval]
    """Of full health, as a numerator and a denominator."""
    covering_percent: Percent
    """Burning items that cover more of the body than this engulf it."""


class PhysicalRules(RulesTable, frozen=True):
    """Physical damage (PD) each tick."""

    legs: Count
    body: Count
    near: Count
    near_blaze_cells: BlazeSize
    near_steps: Literal[1, 2]
    armour_percent: Percent
    armour_ticks: Ticks
    armour_cools_ticks: Ticks


class CloseHeatRules(RulesTable, frozen=True):
    blaze_cells: BlazeSize
    fahrenheit: Modifier
    grace_ticks: Ticks
    every_ticks: Interval


class GearRules(RulesTable, frozen=True):
    dice: Dice
    """For each item alight."""
    round_ticks: Interval
    """How often that hurts, and the unit of a material's `burns_rounds`."""


class PanicRules(RulesTable, frozen=True):
    dice: Dice
    limit_ticks: Ticks
    """After this long the runner beats out the flames alone; 0 for never."""


class HarmRules(RulesTable, frozen=True):
    model: Literal["hit_points", "physical"]
    health_per_hit_point: Annotated[int, Meta(ge=1, le=1000)]
    gear_loss: bool
    panics: bool
    outright_death: bool
    contact: ContactRules
    engulfed: EngulfedRules
    physical: PhysicalRules
    close_heat: CloseHeatRules
    gear: GearRules
    panic: PanicRules


class MovementRules(RulesTable, frozen=True):
    walk: Speed
    trot: Speed
    run: Speed
    alarm_cells: Nearby
    """A creature that flees does so while flames are nearer than this many steps."""
    refuge_cells: Nearby
    """A cleared patch is safe this far from any fuel."""


class SmokeRules(RulesTable, frozen=True):
    """Smoke is measured from 0 to 255; indoors it can pile up beyond that."""

    sight_cells: tuple[Count, Count]
    """In the thinnest smoke, and in the densest."""
    spotting_ticks: Ticks
    noticed: Annotated[int, Meta(ge=1, le=255)]
    """From this density a creature is in smoke."""
    choking: Annotated[int, Meta(ge=1, le=255)]
    opaque: Annotated[int, Meta(ge=1, le=256)]
    """From this density a cell blocks a game's field of view."""
    knock_out_ticks: Interval
    death_ticks: Interval
    """After the knock-out."""
    choking_dice: Dice
    """Each tick in place of that death, where `harm.outright_death` is off."""
    wake_ticks: Interval
    """In air that can be breathed."""
    output: Annotated[int, Meta(ge=0, le=4000)]
    """What a burning cell adds under a roof each tick."""
    step_ticks: Annotated[int, Meta(ge=1, le=100)]
    """Trapped smoke moves once in this many ticks."""
    settling_ticks: Annotated[int, Meta(ge=1, le=10_000)]
    """Trapped smoke loses one part in this many each tick, and a little more."""
    calm_cells: Nearby
    plume_cells: Nearby
    plume_mph: Annotated[int, Meta(ge=1, le=500)]
    """Outdoors it hangs `calm_cells` around a fire, and trails out to `plume_cells` downwind at `plume_mph`."""
