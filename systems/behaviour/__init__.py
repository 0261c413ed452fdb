"""What creatures do: move, roll out flames, panic and flee."""

from ..core.subject import Phase, Phrase, Subject
from .burning_gear import BurningGear
from .flight import Fleeing
from .panic import PanicRunning

BEHAVIOUR = Subject(
    systems={Phase.REACTIONS: (BurningGear, PanicRunning, Fleeing)},
    phrases={
        "Damaged gear": Phrase("{whose} burning gear does {amount} damage", 3, "{who} are burning"),
        "Damaged burning": Phrase("{who} [burns/burn] for {amount}", 3, "{who} are burning"),
        "Damaged panic": Phrase("{whose} panic fans the flames for {amount}", 1, "{who} fan the flames"),
        "Panicked": Phrase("{who} [panics/panic]", 7),
        "Calmed": Phrase("{who} [calms/calm] down", 1),
        "Extinguished rolled": Phrase("{who} [rolls/roll] on the ground and [puts/put] out the flames", 4),
        "Trapped": Phrase("{who} [is/are] trapped", 4),
    },
    story_phrases={
        "KeptBurning": Phrase("{who} [goes/go] on burning", 0),
    },
)
