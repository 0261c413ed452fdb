"""Events in plain English."""

import functools
import re
from collections.abc import Callable
from typing import Any

from ...components.base import Event
from ...components.harm import Damaged
from ...components.place import Door, Name
from ...systems.core.subject import Phrase
from ..simulation import Simulation

Namer = Callable[[int], str | None]


_SUBJECTS = Simulation._all_subjects()
PHRASES: dict[str, Phrase] = {key: phrase for subject in _SUBJECTS for key, phrase in subject.phrases.items()}
ROLL_PHRASES = {key: phrase for subject in _SUBJECTS for key, phrase in subject.story_phrases.items()}


def phrase_key(event: Event) -> str:
    name = type(event).__name__
    special = f"{name} {getattr(event, 'kind', None) or getattr(event, 'how', '')}"
    return special if special in PHRASES else name


def phrase_of(event: Event, table: dict[str, Phrase] = PHRASES) -> tuple[str, Phrase | None]:
    """With a key that is the same for events that can share a line."""
    if event.log_line:
        return type(event).__name__, Phrase(event.log_line, event.log_weight)
    key = phrase_key(event)
    if key == "Damaged" and isinstance(event, Damaged):
        text, weight, many = table[key]
        return f"{key} {event.kind}", Phrase(f"{text} by the {{kind}}", weight, f"{many} by the {{kind}}")
    return key, table.get(key)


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


@functools.lru_cache(maxsize=1024)
def _inflect(template: str, plural: bool) -> str:
    return re.sub(r"\[(\w+)/(\w+)\]", r"\2" if plural else r"\1", template)


def say(template: str, who: str, plural: bool, fields: dict[str, Any]) -> str:
    """Fill in a phrase. Names go in last, so nothing in them is taken for markup."""
    text = _inflect(template, plural)
    if "{kind}" in text and isinstance(fields["kind"], str):
        fields = fields | {"kind": fields["kind"].replace("_", " ")}
    whose = "your" if who == "you" else f"{who}'" if plural and who.endswith("s") else f"{who}'s"
    rows = {key: fields[key].replace("_", " ") for key in ("was", "gas") if isinstance(fields.get(key), str)}
    text = text.format_map(fields | rows | {"who": who, "whose": whose})
    return text[:1].upper() + text[1:]
