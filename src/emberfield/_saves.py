"""Public names: saves."""

from .engine.game_components import register
from .engine.saves.comparing import diff
from .engine.saves.differences import Difference
from .engine.saves.divergence import Divergence
from .engine.saves.recording import Player, Recording, RecordingWarning, replay

__all__ = ["Difference", "Divergence", "Player", "Recording", "RecordingWarning", "diff", "register", "replay"]
