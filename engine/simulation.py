"""The class that games hold."""

from .commands.actors import ActorCommands
from .commands.blasts import BlastsCommands
from .commands.camp import CampCommands
from .commands.creatures import CreatureCommands
from .commands.entities import EntityCommands
from .commands.foresight import Foresight
from .commands.ground import GroundCommands
from .commands.layers import GroundQueries
from .commands.saving import Saving
from .commands.sights import SightQueries


class Simulation(
    GroundCommands,
    GroundQueries,
    SightQueries,
    Foresight,
    ActorCommands,
    EntityCommands,
    CreatureCommands,
    CampCommands,
    BlastsCommands,
    Saving,
):
    """A map, the things on it, and the fire. Each subject's methods are in its own file under `commands`."""
