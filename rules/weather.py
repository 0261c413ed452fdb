"""The tables of weather."""

from .reading import Table


class WeatherRules(Table, frozen=True):
    pass
