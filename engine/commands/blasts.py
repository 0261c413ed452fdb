"""The commands of blasts."""

from .door import Subject


class BlastsCommands(Subject):
    pass
