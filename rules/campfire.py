"""The tables of campfire."""

from .reading import Table


class CampfireRules(Table, frozen=True):
    pass
