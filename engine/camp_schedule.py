"""The systems of the camp, the weather and the crews, by where they go in the schedule."""

from ..systems.campfires import Campfires
from ..systems.chores import Chores
from ..systems.crews import Crews
from ..systems.first_flames import FirstFlames
from ..systems.heat_and_cold import HeatAndCold
from ..systems.sentries import Sentries
from ..systems.sparks import Sparks
from ..systems.tending import Tending
from ..systems.weather import Weather
from ..systems.world import System

BEFORE_CREATURES: tuple[type[System], ...] = (FirstFlames, Weather, Campfires, Tending, Sparks)
AFTER_CREATURES: tuple[type[System], ...] = (HeatAndCold, Chores, Sentries, Crews)
