"""The commands of camp."""

from .door import Subject


class CampCommands(Subject):
    pass
