"""The temperature, the time of day, rain and gusts."""

from typing import ClassVar, NamedTuple

from ...components.fire import Wind
from ...components.weather import Air, GustMph, Gusts, Rain, ShiftDegrees
from ...rules.errors import unknown
from ...rules.spread import MOISTURES, Moisture
from ...rules.units import Interval
from ...rules.weather import Daylight, Fahrenheit, Hour
from ...systems.core.world import WEATHER
from ...systems.weather import WEATHER_SUBJECT
from ...systems.weather.weather import Weather
from .decorators import Commands, Subjects, command


class WeatherReport(NamedTuple):
    """The weather at one moment."""

    fahrenheit: int
    hour: float
    daylight: Daylight
    wind: Wind
    rain: str
    """Its kind, or "none"."""
    moisture: Moisture
    """The least that rain has left in open fuel."""


class WeatherCommands(Commands):
    _subjects: ClassVar[Subjects] = (WEATHER_SUBJECT,)

    @command
    def set_temperature(self, fahrenheit: Fahrenheit) -> None:
        """Set the air's temperature, indoors and out."""
        self._world.put(WEATHER, Air(fahrenheit))

    @command
    def set_time(self, hour: Hour, running: bool = True) -> None:
        """Set the clock: 21.5 is half past nine at night. It runs on with the ticks unless told not to."""
        self._world.system(Weather).set_hour(hour, running)

    @command
    def set_rain(self, kind: str = "heavy", ticks: Interval | None = None) -> None:
        """Start "light", "heavy" or "downpour" rain, for some ticks or until further notice. "none" stops it."""
        world = self._world
        kinds = ["none", *self._world.rules.weather.rains]
        if kind not in kinds:
            raise unknown("rain", kind, kinds)
        world.system(Weather).set_rain(None if kind == "none" else Rain(kind, ticks and world.tick + ticks))

    @command
    def set_gusts(self, mph: GustMph, degrees: ShiftDegrees = 0, every_ticks: Interval | None = None) -> None:
        """Let the wind vary by up to `mph` and `degrees` either way, about what `set_wind` gives. 0 and 0 end that."""
        world = self._world
        prevailing = world.system(Weather).prevailing()
        every = every_ticks or world.rules.weather.gust_ticks
        if mph or degrees:
            wind = world.need(WEATHER, Wind)
            world.put(WEATHER, Gusts(mph, degrees, every, prevailing, (wind.mph, wind.towards), world.tick + every))
        else:
            world.take(WEATHER, Gusts)
            world.put(WEATHER, Wind(*prevailing))

    @property
    def weather(self) -> WeatherReport:
        """The temperature, time, wind and rain as they are now."""
        with self._world as world:
            weather = world.system(Weather)
            rain = world.get(WEATHER, Rain)
            return WeatherReport(
                weather.fahrenheit,
                weather.hour(),
                weather.daylight(),
                world.need(WEATHER, Wind),
                rain.kind if rain else "none",
                MOISTURES[world.ground.rates.rain[0]],
            )
