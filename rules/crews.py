"""The tables of crews."""

from .reading import Table


class CrewRules(Table, frozen=True):
    pass
