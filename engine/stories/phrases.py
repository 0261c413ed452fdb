"""Events in plain English."""

import functools
import re
from collections.abc import Callable, Iterable
from typing import Any, Literal

from ...components.base import Component, Event
from ...components.blasts import Explosive
from ...components.camp import Campfire
from ...components.creature import Health
from ...components.fire import Lamp
from ...components.harm import Damaged
from ...components.place import Door, Name
from ...systems.core.subject import Phrase
from ...systems.fire.remains import Remains
from ..simulation import Simulation

Namer = Callable[[int], str | None]
EXPLOSIVE = "the explosive"
_SORTS = {Health: "something", Door: "the door", Campfire: "the campfire", Explosive: EXPLOSIVE, Lamp: "the lamp"}
_ROW_NAMES = ("kind", "was", "fuel", "gas")
"""The fields that name a row of the rules, such as "swamp_gas"."""


_SUBJECTS = Simulation._all_subjects()
PHRASES: dict[str, Phrase] = {key: phrase for subject in _SUBJECTS for key, phrase in subject.phrases.items()}
ROLL_PHRASES = {key: phrase for subject in _SUBJECTS for key, phrase in subject.story_phrases.items()}


def phrase_key(event: Event) -> str:
    name = type(event).__name__
    special = f"{name} {getattr(event, 'kind', None) or getattr(event, 'how', '')}"
    return special if special in PHRASES else name


@functools.lru_cache(maxsize=1024)
def located(kind: type[Event]) -> Literal["place", "entity"] | None:
    """What must be in view for a class of event to be in the log; None if it never is."""
    if not kind.log_line and not any(key.partition(" ")[0] == kind.__name__ for key in PHRASES):
        return None
    return "place" if hasattr(kind, "x") else "entity"


def phrase_of(event: Event, table: dict[str, Phrase] = PHRASES) -> tuple[str, Phrase | None]:
    """With a key that is the same for events that can share a line."""
    if event.log_line:
        return type(event).__name__, Phrase(event.log_line, event.log_weight)
    key = phrase_key(event)
    if key == "Damaged" and isinstance(event, Damaged):
        text, weight, many = table[key]
        return f"{key} {event.kind}", Phrase(f"{text} by the {{kind}}", weight, f"{many} by the {{kind}}")
    about = getattr(event, "was", None) or getattr(event, "gas", None)
    return key if about is None else f"{key} {about}", table.get(key)


def name_of(sim: Any, entity: int | None, names: Namer | None) -> str:
    """The game's word for an entity, or its `Name`, or what sort of thing it is or was."""
    given = names(entity) if names and entity else None
    if given is not None:
        return str(given)
    if not (entity and sim.has(entity)):
        return "something"
    if known := sim.find(entity, Name):
        return str(known.text)
    was = sim._world.system(Remains).was(entity)
    return next((name for kind, name in _SORTS.items() if kind is was or sim.has(entity, kind)), "something")


def name_among(components: Iterable[Component]) -> str | None:
    """What an entity that had these components was called."""
    by_kind: dict[type, Any] = {type(each): each for each in components}
    if Name in by_kind:
        return str(by_kind[Name].text)
    return next((name for kind, name in _SORTS.items() if kind in by_kind), None)


@functools.lru_cache(maxsize=1024)
def _inflect(template: str, plural: bool) -> str:
    return re.sub(r"\[(\w+)/(\w+)\]", r"\2" if plural else r"\1", template)


def possessive(who: str, plural: bool) -> str:
    return "your" if who == "you" else f"{who}'" if plural and who.endswith("s") else f"{who}'s"


def say(template: str, who: str, plural: bool, fields: dict[str, Any]) -> str:
    """Fill in a phrase. Names go in last, so nothing in them is taken for markup."""
    whose = possessive(who, plural)
    if "{who}" in template and who != "you":
        whose = "its" if who.startswith("the ") and not plural else "their"
    words = fields | {"who": who, "whose": whose}
    for name in _ROW_NAMES:
        if name in fields and isinstance(fields[name], str):
            words[name] = fields[name].replace("_", " ")
    text = _inflect(template, plural).format_map(words)
    return text[:1].upper() + text[1:]
