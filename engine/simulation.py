"""The class that games hold."""

from .commands.actors import ActorCommands
from .commands.blasts import BlastCommands
from .commands.campfires import CampfireCommands
from .commands.chores import ChoreCommands
from .commands.creatures import CreatureCommands
from .commands.crews import CrewCommands
from .commands.entities import EntityCommands
from .commands.foresight import Foresight
from .commands.game_hazards import GameHazardCommands
from .commands.gases import GasCommands
from .commands.ground import GroundCommands
from .commands.layers import GroundQueries
from .commands.lightning import LightningCommands
from .commands.looks import LookQueries
from .commands.odds import OddsQueries
from .commands.saving import Saving
from .commands.sights import SightQueries
from .commands.spells import SpellCommands
from .commands.weather import WeatherCommands
from .core import Core


# Its bases are the one list of the engine's subjects: each brings its commands, and the subject that they work on.
class Simulation(
    GroundCommands,
    EntityCommands,
    WeatherCommands,
    CampfireCommands,
    LightningCommands,
    GameHazardCommands,
    BlastCommands,
    SpellCommands,
    CreatureCommands,
    ActorCommands,
    ChoreCommands,
    CrewCommands,
    GasCommands,
    GroundQueries,
    SightQueries,
    LookQueries,
    OddsQueries,
    Foresight,
    Saving,
):
    """A map, the things on it, and the fire."""


Core._replayed_as = Simulation
