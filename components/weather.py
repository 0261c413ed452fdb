"""The air, the clock and the rain. All of these are on the weather entity, beside `Wind`."""

from typing import Annotated, ClassVar

from msgspec import Meta

from ..rules import Rules
from ..rules.errors import look_up
from ..rules.spread import Moisture
from ..rules.units import Bearing, Interval, Mph, Tick
from ..rules.weather import DAY_SECONDS, Fahrenheit
from .base import Component, Event
from .fire import Wind

GustMph = Annotated[int, Meta(ge=0, le=500)]
ShiftDegrees = Annotated[int, Meta(ge=0, le=180)]


class Air(Component, frozen=True):
    """The air's temperature, on the weather entity."""

    engine_owned: ClassVar[bool] = True
    fahrenheit: Fahrenheit


class Clock(Component, frozen=True):
    """The second of the day at tick 0 or, if the clock is stopped, at every tick."""

    engine_owned: ClassVar[bool] = True
    second: Annotated[int, Meta(ge=0, lt=DAY_SECONDS)]
    running: bool = True


class Rain(Component, frozen=True):
    """There while it rains: until `due`, if that is set."""

    engine_owned: ClassVar[bool] = True
    kind: str
    due: Tick | None = None

    def check(self, rules: Rules) -> None:
        look_up("rain", self.kind, rules.weather.rains)


class Soaking(Component, frozen=True):
    """The least moisture of all open fuel, and when it takes its next step: up in rain, and otherwise down."""

    engine_owned: ClassVar[bool] = True
    moisture: Moisture
    due: Tick | None


class Dampness(Component, frozen=True):
    """Since rain last stopped: the tick by which all that it left will have dried, even what made no step."""

    engine_owned: ClassVar[bool] = True
    until: Tick


class Gusts(Component, frozen=True):
    """The wind varies about a prevailing one. Both winds are (mph, towards); `latest` is the last that blew."""

    engine_owned: ClassVar[bool] = True
    mph: GustMph
    degrees: ShiftDegrees
    every_ticks: Interval
    prevailing: tuple[Mph, Bearing]
    latest: tuple[Mph, Bearing]
    due: Tick

    def about(self, wind: Wind) -> tuple[float, float]:
        """The prevailing wind while one blows. If that is not the latest gust, the game has set it since."""
        if wind == Wind(*self.latest):
            return self.prevailing
        return wind.mph, self.prevailing[1] if wind.towards == self.latest[1] else wind.towards


class WindShifted(Event, frozen=True):
    """A gust has changed the wind."""

    mph: float
    towards: float


class RainStopped(Event, frozen=True):
    """Rain that was set for a time has ended."""


class MoistureChanged(Event, frozen=True):
    """Rain has soaked open fuel a step more, or it has dried a step."""

    moisture: Moisture
