"""Fire on the ground and in objects."""

from ..core.subject import Phase, Phrase, Subject
from .collapses import Collapses
from .first_flames import FirstFlames
from .fronts import Fronts
from .ignition import Ignition
from .lamps import Lamps
from .lava import Lava
from .objects import ObjectBurning, ObjectHeating
from .remains import Remains
from .spread import Spread
from .turning import Turning

FIRE = Subject(
    systems={
        Phase.BEFORE_SPREAD: (ObjectHeating,),
        Phase.SPREAD: (Spread, Ignition, ObjectBurning),
        Phase.HAZARDS: (Lava,),
        Phase.AFTERMATH: (Fronts, Turning, Collapses, Lamps),
    },
    services=(FirstFlames, Remains),
    phrases={
        "ObjectIgnited": Phrase("{who} [catches/catch] fire", 4),
        "ObjectBurntOut": Phrase("{who} [burns/burn] away", 2),
        "LampLit": Phrase("{who} [flares/flare] into light", 4),
        "LampOut": Phrase("{whose} light goes out", 4, "lights go out"),
        "TorchLit": Phrase("a small flame takes hold", 2, "small flames take hold"),
        "TorchFailed": Phrase("the flame gutters out", 2, "the flames gutter out"),
    },
    story_phrases={"FlameConjured": Phrase("flames are conjured", 0)},
)
