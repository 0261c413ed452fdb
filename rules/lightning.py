"""The tables of lightning."""

from .reading import Table


class LightningRules(Table, frozen=True):
    pass
