"""The systems of the camp, the weather and the crews, by where they go in the schedule."""

from ..systems.world import System

BEFORE_CREATURES: tuple[type[System], ...] = ()
AFTER_CREATURES: tuple[type[System], ...] = ()
