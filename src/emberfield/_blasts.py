"""Public names: blasts and lightning."""

from .components.blasts import BlastDefence, Dodged, Exploded, Explosive, Facing, FuseLit, Primed, Size
from .components.lightning import CourtingLightning, LightningStruck, LightningWarned, Metal, Storm, StormEnded
from .systems.blast_harm import Prospect
from .systems.blasts import BlastPreview

__all__ = [
    "BlastDefence",
    "BlastPreview",
    "CourtingLightning",
    "Dodged",
    "Exploded",
    "Explosive",
    "Facing",
    "FuseLit",
    "LightningStruck",
    "LightningWarned",
    "Metal",
    "Primed",
    "Prospect",
    "Size",
    "Storm",
    "StormEnded",
]
