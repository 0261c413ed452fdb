"""Smoke."""

from ..core.subject import Phase, Phrase, Subject
from .breathing import Breathing
from .smoke import Smoke

GASES = Subject(
    systems={Phase.AIR: (Smoke, Breathing)},
    phrases={
        "Damaged smoke": Phrase("{who} [chokes/choke] on the smoke for {amount}", 4, "{who} choke on the smoke"),
        "SmokeEntered": Phrase("smoke stings {whose} eyes", 0),
    },
)
