"""Explosions, bursts of fire and acid."""

from ..core.subject import Phase, Phrase, Subject
from .blasts import Blasts

BLASTS = Subject(
    systems={Phase.HAZARDS: (Blasts,)},
    phrases={
        "Damaged blast": Phrase("{who} [is/are] blasted for {amount}", 5, "{who} are caught in the blast"),
        "Damaged acid": Phrase("{who} [is/are] splashed with acid for {amount}", 5, "{who} are splashed with acid"),
        "Dodged": Phrase("{who} [dodges/dodge] the worst of the blast", 2),
        "Broken": Phrase("{who} [is/are] blown apart", 5),
        "Damaged burst": Phrase("{who} [is/are] seared for {amount}", 5, "{who} are caught in the fireball"),
        "FuseLit": Phrase("{who} [starts/start] to hiss", 8),
        "Exploded": Phrase("{who} [explodes/explode]", 8),
        "Exploded burst": Phrase("{who} [bursts/burst] into a ball of fire", 8),
        "Exploded acid": Phrase("{who} [sprays/spray] acid", 8),
    },
)
