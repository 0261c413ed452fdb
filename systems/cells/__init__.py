"""Where hazards meet: they state facts about cells here, and everything else reads them."""

from ..core.subject import Subject
from .doors import Doors
from .terrain import Terrain

CELLS = Subject(
    services=(Doors, Terrain),
)
