"""Where hazards meet: they state facts about cells here, and everything else reads them."""

from ..core.subject import Phase, Phrase, Subject
from .doors import Doors
from .flames import Flames
from .marked_dangers import MarkedDangers
from .tall_flames import TallFlames
from .terrain import Terrain

CELLS = Subject(
    systems={Phase.WAKING: (Flames, TallFlames), Phase.AFTERMATH: (MarkedDangers,)},
    services=(Doors, Terrain),
    phrases={
        "GroundTurned burnt": Phrase("the {was} burns through", 3, "the {was} burns through"),
        "GroundTurned broken": Phrase("the {was} is blown apart", 5, "the {was} is blown apart"),
        "GroundTurned melted": Phrase("the {was} melts", 3, "the {was} melts"),
        "GroundTurned frozen": Phrase("the {was} freezes", 3, "the {was} freezes"),
        "RoofFell": Phrase("part of the roof falls in", 3, "part of the roof falls in"),
        "DoorOpened": Phrase("{who} [flings/fling] open a door", 1),
    },
)
