"""Fire on the ground and in objects."""

from ..core.subject import Phase, Phrase, Subject
from .first_flames import FirstFlames
from .ignition import Ignition
from .objects import ObjectBurning, ObjectHeating
from .spread import Spread

FIRE = Subject(
    systems={Phase.BEFORE_SPREAD: (ObjectHeating,), Phase.SPREAD: (Spread, Ignition, ObjectBurning)},
    services=(FirstFlames,),
    phrases={
        "ObjectIgnited": Phrase("{who} [catches/catch] fire", 4),
        "ObjectBurntOut": Phrase("{who} [burns/burn] away", 2),
        "TorchLit": Phrase("a small flame takes hold", 2, "small flames take hold"),
        "TorchFailed": Phrase("the flame gutters out", 2, "the flames gutter out"),
    },
)
