"""The tables of blasts."""

from .reading import Table


class BlastRules(Table, frozen=True):
    pass
