"""The systems of blasts and lightning, by where they go in the schedule."""

from ..systems.blasts import Blasts
from ..systems.bolts import Bolts
from ..systems.storm import Storms
from ..systems.terrain import Terrain
from ..systems.world import System

BEFORE_CREATURES: tuple[type[System], ...] = (Terrain, Bolts, Storms, Blasts)
AFTER_CREATURES: tuple[type[System], ...] = ()
