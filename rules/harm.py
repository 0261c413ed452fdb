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
    covers: Percent = 0
    """How much of the body an item of it covers, unless the item says otherwise."""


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
    wake_ticks: Interval
    """Clear of the fire for so long, one who was knocked out comes round."""
    lava_dice: Dice | None = None
    """In lava, in place of `dice` and with no check to halve it."""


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


class BurningRules(RulesTable, frozen=True):
    """A creature that is itself alight. It is hurt as by one burning item."""

    ticks: Interval
    """How long for, unless a command says."""
    from_flames: bool
    """Whether touching flames sets it alight."""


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
    burning: BurningRules


class MovementRules(RulesTable, frozen=True):
    walk: Speed
    trot: Speed
    run: Speed
    alarm_cells: Nearby
    """A creature that flees does so while flames are nearer than this many steps."""
    refuge_cells: Nearby
    """A cleared patch is safe this far from any fuel."""
