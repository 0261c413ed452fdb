"""Campfires, their warmth and their sparks."""

from ..core.subject import Phase, Phrase, Subject
from .campfires import Campfires
from .sparks import Sparks
from .tending import Tending
from .warmth import CampfireWarmth

CAMPFIRES = Subject(
    systems={Phase.HAZARDS: (Campfires, Tending, Sparks)},
    services=(CampfireWarmth,),
    phrases={
        "CampfireLit": Phrase("the campfire catches", 2, "the campfires catch"),
        "CampfireSank": Phrase("the campfire burns lower", 2, "the campfires burn lower"),
        "CampfireOut": Phrase("the campfire goes out", 3, "the campfires go out"),
        "CampfireFlared": Phrase("the campfire flares up", 4, "the campfires flare up"),
        "CampfireEscaped": Phrase("the campfire creeps into the fuel round it", 5, "the campfires spread"),
    },
    story_phrases={
        "SparkFlew": Phrase("a spark from the campfire takes hold", 0),
    },
)
