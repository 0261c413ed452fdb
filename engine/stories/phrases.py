"""Events in plain English."""

import functools
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ...components.base import Event
from ...components.place import Door, Name

Namer = Callable[[int], str | None]


class Phrase(NamedTuple):
    """In `text`, [is/are] is the form for one and for many, or for "you". The fields are the event's."""

    text: str
    weight: int
    """When there are too many lines, the lightest go first."""
    many: str = ""
    """What to say of a crowd, where `text` will not do."""


PHRASES: dict[str, Phrase] = {
    "Damaged": Phrase("{who} [is/are] hurt for {amount}", 4, "{who} are hurt"),
    "Damaged contact": Phrase("{who} [is/are] burned for {amount}", 4, "{who} are burned"),
    "Damaged engulfed": Phrase("{who} [is/are] engulfed in flames for {amount}", 5, "{who} are engulfed in flames"),
    "Damaged gear": Phrase("{whose} burning gear does {amount} damage", 3, "{who} are burning"),
    "Damaged panic": Phrase("{who} [fans/fan] the flames by running, for {amount}", 1, "{who} fan the flames"),
    "Damaged heat": Phrase("{who} [suffers/suffer] {amount} from the heat", 3, "{who} suffer from the heat"),
    "Damaged cold": Phrase("{who} [suffers/suffer] {amount} from the cold", 3, "{who} suffer from the cold"),
    "Damaged smoke": Phrase("{who} [chokes/choke] on the smoke for {amount}", 4, "{who} choke on the smoke"),
    "Damaged blast": Phrase("{who} [is/are] blasted for {amount}", 5, "{who} are caught in the blast"),
    "Damaged acid": Phrase("{who} [is/are] splashed with acid for {amount}", 5, "{who} are splashed with acid"),
    "Damaged lightning": Phrase("{who} [is/are] struck by lightning for {amount}", 6, "{who} are struck by lightning"),
    "Died": Phrase("{who} [dies/die]", 8),
    "KnockedOut": Phrase("{who} [collapses/collapse], overcome by the {cause}", 6, "{who} collapse"),
    "CameRound": Phrase("{who} [comes/come] round", 3),
    "GearIgnited": Phrase("{whose} {item} catches fire", 6, "{who} catch fire"),
    "GearDamaged": Phrase("{whose} {item} is damaged", 1, "{whose} gear is damaged"),
    "GearDestroyed": Phrase("{whose} {item} is destroyed", 3, "{who} lose gear"),
    "GearDropped": Phrase("{who} [drops/drop] the {item}", 1, "{who} drop things"),
    "Panicked": Phrase("{who} [panics/panic] and [bolts/bolt]", 7),
    "Calmed": Phrase("{who} [calms/calm] down", 1),
    "Extinguished": Phrase("{who} [is/are] no longer alight", 4),
    "Extinguished rolled": Phrase("{who} [rolls/roll] on the ground and [puts/put] out the flames", 4),
    "Extinguished burnt out": Phrase("", 0),
    "Trapped": Phrase("{who} [is/are] trapped by the fire", 4),
    "SmokeEntered": Phrase("smoke stings {whose} eyes", 0),
    "Dodged": Phrase("{who} [dodges/dodge] the worst of the blast", 2),
    "ObjectIgnited": Phrase("{who} [catches/catch] fire", 4),
    "ObjectBurntOut": Phrase("{who} [burns/burn] away", 2),
    "FuseLit": Phrase("{who} [starts/start] to hiss", 8),
    "Exploded": Phrase("{who} [explodes/explode]", 8),
    "Exploded burst": Phrase("{who} [bursts/burst] into a ball of fire", 8),
    "Exploded acid": Phrase("{who} [sprays/spray] acid", 8),
    "LightningWarned": Phrase("the air crackles", 9, "the air crackles"),
    "LightningStruck": Phrase("lightning strikes", 8, "lightning strikes again and again"),
    "TorchLit": Phrase("a small flame takes hold", 2, "small flames take hold"),
    "TorchFailed": Phrase("the flame gutters out", 2, "the flames gutter out"),
    "CampfireLit": Phrase("the campfire catches", 2, "the campfires catch"),
    "CampfireSank": Phrase("the campfire burns lower", 2, "the campfires burn lower"),
    "CampfireOut": Phrase("the campfire goes out", 3, "the campfires go out"),
    "CampfireFlared": Phrase("the embers flare up", 4, "embers flare up"),
    "CampfireEscaped": Phrase("the campfire creeps into the fuel round it", 5, "the campfires spread"),
}
"""By the event's class, or by that and its `kind` or `how`."""

ROLL_PHRASES: dict[str, Phrase] = {
    "GearSaved": Phrase("{whose} {item} is unharmed", 0),
    "Unharmed": Phrase("{who} [is/are] unharmed by the {kind}", 0),
    "KeptBurning": Phrase("{who} [goes/go] on burning", 0),
    "SparkFlew": Phrase("a spark from the campfire takes hold", 0),
}
"""What a story tells, and a log does not."""


def phrase_key(event: Event) -> str:
    name = type(event).__name__
    special = f"{name} {getattr(event, 'kind', None) or getattr(event, 'how', '')}"
    return special if special in PHRASES else name


def name_of(sim: Any, entity: int | None, names: Namer | None) -> str:
    """The game's word for an entity, or its `Name`, or what sort of thing it is."""
    given = names(entity) if names and entity else None
    if given is not None:
        return str(given)
    if not (entity and sim.has(entity)):
        return "something"
    if known := sim.find(entity, Name):
        return str(known.text)
    return "the door" if sim.has(entity, Door) else "something"


@functools.cache
def _inflect(template: str, plural: bool) -> str:
    return re.sub(r"\[(\w+)/(\w+)\]", r"\2" if plural else r"\1", template)


def say(template: str, who: str, plural: bool, fields: dict[str, Any]) -> str:
    """Fill in a phrase. Names go in last, so nothing in them is taken for markup."""
    text = _inflect(template, plural)
    whose = "your" if who == "you" else f"{who}'" if plural and who.endswith("s") else f"{who}'s"
    text = text.format_map(fields | {"who": who, "whose": whose})
    return text[:1].upper() + text[1:]
