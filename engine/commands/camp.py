"""The commands of the camp, the weather and the crews, each in its own file."""

from .campfires import CampfireCommands
from .chores import ChoreCommands
from .crews import CrewCommands
from .odds import OddsQueries
from .weather import WeatherCommands


class CampCommands(WeatherCommands, CampfireCommands, ChoreCommands, CrewCommands, OddsQueries):
    pass
