"""What every component and every event has in common."""

import math
import re
from typing import Any, ClassVar, TypeVar

import msgspec

from ..rules import Rules
from ..rules.errors import EmberfieldError, look_up, shown
from ..rules.reading import Table, convert, to_plain
from ..rules.units import Tick

BUILT_IN: dict[str, type["Component"]] = {}
COMPONENTS: dict[str, type["Component"]] = {}
"""The built-in components, and those that the game has registered."""
BUILT_IN_EVENTS: dict[str, type["Event"]] = {}
EVENTS: dict[str, type["Event"]] = {}
"""The built-in events, and those that the game has registered."""
OWN_PREFIX = "My"
"""A game's component is known with this before its name, if a built-in one has since taken that."""
_shared_names: set[str] = set()
_PACKAGE = f"{__name__.partition('.')[0]}."
_pack = msgspec.msgpack.Encoder().encode
_MAYBE_NAN = re.compile(rb"\xcb[\x7f\xff][\xf0-\xff]")
T = TypeVar("T")


def _tag(name: str) -> str:
    """msgspec asks for it after `__init_subclass__`."""
    return OWN_PREFIX + name if name in _shared_names else name


class Component(Table, frozen=True, tag=_tag):
    """Plain, frozen data on an entity. A field named `due` is a timer: the tick in which its system must look at it."""

    engine_owned: ClassVar[bool] = False
    """Whether only the engine may set it."""

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith(_PACKAGE):
            BUILT_IN[cls.__name__] = COMPONENTS[cls.__name__] = cls
        elif cls.__name__ in BUILT_IN:  # `__qualname__` stays, as pickles find the class by it
            _shared_names.add(cls.__name__)
            cls.__name__ = OWN_PREFIX + cls.__name__

    def check(self, rules: Rules) -> None:
        """Raise `EmberfieldError` if it names something that these rules lack."""


class Event(Table, frozen=True, tag=True):
    """Something that happened."""

    tick: Tick

    log_line: ClassVar[str] = ""
    """For a game's own: what logs and stories say, such as "{who} [steps/step] on {spikes} spikes"."""
    log_weight: ClassVar[int] = 4
    """When there are too many lines, the lightest go first. From 6, it is urgent."""

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith(_PACKAGE):
            BUILT_IN_EVENTS[cls.__name__] = EVENTS[cls.__name__] = cls

    def to_dict(self) -> dict[str, Any]:
        """The event in built-in types, fit for JSON, with its class's name as "type"."""
        plain: dict[str, Any] = to_plain(self)
        return plain


def component_called(name: str) -> type[Component]:
    """As a game writes it, so its own wins over a built-in one of the same name."""
    own = COMPONENTS.get(OWN_PREFIX + name)
    return own if own and own.__qualname__ == name else look_up("component", name, COMPONENTS)


def _named(what: str, data: Any, classes: dict[str, Any]) -> Any:
    if not isinstance(data, dict) or "type" not in data:
        raise EmberfieldError(f"expected {what}, got {shown(data)}")
    kind = look_up(what.partition(" ")[2], data["type"], classes)
    return convert(data, kind, kind.__name__)


def _with_one_nan(plain: Any) -> Any:
    if isinstance(plain, dict):
        return {key: _with_one_nan(each) for key, each in plain.items()}
    if isinstance(plain, list | tuple):
        return tuple(map(_with_one_nan, plain))
    return math.nan if plain != plain else plain


def savable(value: T) -> T:
    """Every NaN is made the same one: its sign depends on the processor, and would show in digests."""
    name = type(value).__name__
    try:
        packed = _pack(value)
    except (OverflowError, UnicodeError) as error:
        raise EmberfieldError(f"{name} could not be saved: {error}") from None
    return convert(_with_one_nan(to_plain(value)), type(value), name) if _MAYBE_NAN.search(packed) else value


def to_component(data: Any, rules: Rules) -> Component:
    """A checked component, from one that a game made or from its built-in form."""
    name = type(data).__name__
    if isinstance(data, Component) and COMPONENTS.get(name) is not type(data):
        written = type(data).__qualname__
        raise EmberfieldError(f"{written} is not a registered component: put @emberfield.register above its class")
    component: Component = _named("a component", to_plain(data, name), COMPONENTS)
    component = savable(component)
    component.check(rules)
    return component


def to_event(data: Any) -> Event:
    event: Event = _named("an event", data, EVENTS)
    return event
