"""A game's own events: what the engine reads in them, and their form in files."""

import string
from typing import Any

from ..components.base import BUILT_IN_EVENTS, EVENTS, Event, savable, to_event
from ..rules.dice import Roll
from ..rules.errors import EmberfieldError, shown
from ..rules.reading import convert, to_plain
from ..rules.units import EntityId

_MEANINGS: dict[str, Any] = {
    "entity": EntityId | None,
    "by": EntityId | None,
    "x": int,
    "y": int,
    "rolls": tuple[Roll, ...],
}
"""The fields that logs, stories and reports read."""


def check_event_class(kind: type[Event]) -> None:
    fields = kind.__struct_fields__
    if ("x" in fields) != ("y" in fields):
        raise EmberfieldError(f"{kind.__name__}: x and y are where it happened, so give it both or neither")
    if not isinstance(kind.log_line, str) or type(kind.log_weight) is not int:
        raise EmberfieldError(f"{kind.__name__}: log_line is text and log_weight an integer; write them with no type")
    try:
        named = [part[1] for part in string.Formatter().parse(kind.log_line) if part[1] is not None]
    except ValueError as error:
        raise EmberfieldError(f"{kind.__name__}.log_line: {error}") from None
    if strays := [name for name in named if name not in ("who", "whose", *fields)]:
        raise EmberfieldError(f"{kind.__name__}.log_line: {{{strays[0]}}} is not who, whose or one of its fields")


def checked_fields(event: Event) -> Event:
    for field, meaning in _MEANINGS.items():
        if hasattr(event, field):
            convert(to_plain(getattr(event, field)), meaning, f"{type(event).__name__}.{field}")
    return savable(event)


def to_game_event(given: Any) -> Event:
    """A checked event, from one that a game made or from its built-in form. Its tick is left for `emit` to set."""
    name = type(given).__name__
    if isinstance(given, Event) and EVENTS.get(name) is not type(given):
        raise EmberfieldError(f"{name} is not a registered event: put @emberfield.register above its class")
    plain = {"type": name} if BUILT_IN_EVENTS.get(name) is type(given) else to_plain(given, "emit")
    if not isinstance(plain, dict):
        raise EmberfieldError(f"emit: expected an event, got {shown(given)}")
    if isinstance(plain.get("type"), str) and plain["type"] in BUILT_IN_EVENTS:
        raise EmberfieldError(f"only the engine emits {plain['type']}; use the command that causes it")
    return checked_fields(to_event(plain | {"tick": 0}))
