"""The class that games hold."""

from .commands.actors import ActorCommands
from .commands.blasts import BlastCommands
from .commands.campfires import CampfireCommands
from .commands.chores import ChoreCommands
from .commands.creatures import CreatureCommands
from .commands.crews import CrewCommands
from .commands.entities import EntityCommands
from .commands.foresight import Foresight
from .commands.ground import GroundCommands
from .commands.layers import GroundQueries
from .commands.lightning import LightningCommands
from .commands.odds import OddsQueries
from .commands.saving import Saving
from .commands.sights import SightQueries
from .commands.weather import WeatherCommands


class Simulation(
    GroundCommands,
    EntityCommands,
    CreatureCommands,
    ActorCommands,
    WeatherCommands,
    CampfireCommands,
    ChoreCommands,
    CrewCommands,
    BlastCommands,
    LightningCommands,
    GroundQueries,
    SightQueries,
    OddsQueries,
    Foresight,
    Saving,
):
    """A map, the things on it, and the fire. Each subject's methods are in its own file under `commands`."""
