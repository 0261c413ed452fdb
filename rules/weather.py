"""The tables of weather: the air, the day, rain and gusts."""

from typing import Annotated, Literal

from msgspec import Meta

from .reading import RulesTable
from .units import Interval

Fahrenheit = Annotated[int, Meta(ge=-500, le=1000)]
Hour = Annotated[float, Meta(ge=0, le=24)]
Daylight = Literal["night", "twilight", "day"]
HOUR_SECONDS = 3600
DAY_SECONDS = 86_400


class RainRules(RulesTable, frozen=True):
    soaking_ticks: Interval
    """For open fuel to turn damp, and as long again to turn wet."""
    burning_percent: Annotated[int, Meta(ge=1, le=100)]
    """What is left of the burning time of whatever is in the open."""
    puts_out_gear: bool = False
    """Whether what burns on a creature goes out, unspoilt, after that share of its time."""


class WeatherRules(RulesTable, frozen=True):
    fahrenheit: Fahrenheit
    hour: Hour
    """With `fahrenheit`, how a simulation starts."""
    dawn: Hour
    sunrise: Hour
    sunset: Hour
    dusk: Hour
    rains: dict[str, RainRules]
    drying_ticks: Interval
    """After rain or dousing, for fuel to go from wet to damp, and as long again to dry."""
    gust_ticks: Interval

    def __post_init__(self) -> None:
        if not self.dawn <= self.sunrise <= self.sunset <= self.dusk:
            raise ValueError("dawn, sunrise, sunset and dusk must come in that order")
        if "none" in self.rains:
            raise ValueError('"none" means no rain, and cannot name one')

    def daylight(self, hour: float) -> Daylight:
        return "day" if self.sunrise <= hour < self.sunset else "twilight" if self.dawn <= hour < self.dusk else "night"
