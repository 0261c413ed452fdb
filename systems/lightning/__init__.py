"""Storms and their bolts."""

from ..core.subject import Phase, Phrase, Subject
from .bolts import Bolts
from .storms import Storms

LIGHTNING = Subject(
    systems={Phase.HAZARDS: (Bolts, Storms)},
    phrases={
        "Damaged lightning": Phrase(
            "{who} [is/are] struck by lightning for {amount}", 6, "{who} are struck by lightning"
        ),
        "LightningWarned": Phrase("the air crackles", 9, "the air crackles"),
        "LightningStruck": Phrase("lightning strikes", 8, "lightning strikes again and again"),
    },
)
