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
        "Damaged current": Phrase("{who} [is/are] shocked for {amount}", 5, "{who} are shocked"),
        "Damaged debris": Phrase(
            "{who} [is/are] hit by falling branches for {amount}", 4, "{who} are hit by falling branches"
        ),
        "Shocked": Phrase("current crackles", 3, "current crackles"),
        "LightningWarned": Phrase("the air crackles", 9, "the air crackles"),
        "LightningStruck": Phrase("lightning strikes", 8, "lightning strikes again and again"),
    },
)
