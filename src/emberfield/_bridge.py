"""Public names: the bridge."""

from .engine.bridge.bridge import Bridge
from .engine.bridge.cast import Actor
from .engine.bridge.report import GearChange, Hit, Move, Report, StateChange, TileChange
from .engine.bridge.tiles import Ground
from .engine.chronicle import Chronicle
from .engine.commands.actors import Afflictions
from .engine.commands.sights import Layers, Look
from .engine.console import Picture
from .engine.escape import EscapeRoute
from .engine.log import Line, log_lines

__all__ = [
    "Actor",
    "Afflictions",
    "Bridge",
    "Chronicle",
    "EscapeRoute",
    "GearChange",
    "Ground",
    "Hit",
    "Layers",
    "Line",
    "Look",
    "Move",
    "Picture",
    "Report",
    "StateChange",
    "TileChange",
    "log_lines",
]
