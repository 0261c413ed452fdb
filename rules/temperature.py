"""The table of harm from heat and cold."""

from typing import Annotated, NamedTuple

from msgspec import Meta

from .reading import RulesTable
from .units import Count, Interval, Modifier

Risk = tuple[Modifier, Annotated[int, Meta(ge=0, le=1000)]]
"""The modifier of the Constitution check, and the most damage on a failure; 0 damage means no check."""


class TemperatureRow(RulesTable, frozen=True):
    fahrenheit: Modifier
    unprotected: Risk
    protected: Risk = (0, 0)


class TemperatureRules(RulesTable, frozen=True):
    heat: tuple[TemperatureRow, ...]
    """Each row holds from its temperature up."""
    cold: tuple[TemperatureRow, ...]
    """Each row holds from its temperature down."""
    every_ticks: Interval
    resting_relief: Count
    straining_cost: Count


class TemperatureRisk(NamedTuple):
    kind: str
    """Either "heat" or "cold"."""
    modifier: int
    most_damage: int


def temperature_risk(
    rules: TemperatureRules, fahrenheit: int, *, light_clothing: bool = True, warm_clothing: bool = False
) -> TemperatureRisk | None:
    """The check that a temperature calls for, if any. Metal armour is not `light_clothing`."""
    hot = [row for row in rules.heat if fahrenheit >= row.fahrenheit]
    rows = hot or [row for row in rules.cold if fahrenheit <= row.fahrenheit]
    if not rows:
        return None
    row = min(rows, key=lambda row: abs(row.fahrenheit - fahrenheit))
    modifier, most = row.protected if (light_clothing if hot else warm_clothing) else row.unprotected
    return TemperatureRisk("heat" if hot else "cold", modifier, most) if most else None
