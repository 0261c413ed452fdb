"""The systems of blasts and lightning, by where they go in the schedule."""

from ..systems.world import System

BEFORE_CREATURES: tuple[type[System], ...] = ()
AFTER_CREATURES: tuple[type[System], ...] = ()
