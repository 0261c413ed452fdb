"""A game's own components and events: registering them, and standing in for those that this program does not know.

A stand-in has the saved component's name and fields, so it is saved again unchanged and gives the same digests.
"""

import keyword
import weakref
from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import esper
import msgspec
from msgspec import inspect as types

from ..components.base import (
    BUILT_IN,
    BUILT_IN_EVENTS,
    COMPONENTS,
    EVENTS,
    Component,
    Event,
    to_component,
    to_event,
)
from ..rules import Rules
from ..rules.errors import EmberfieldError
from ..rules.reading import convert, to_plain
from ..systems.core.world import World
from .game_events import check_event_class, checked_fields
from .saves.old import format1_names

C = TypeVar("C", bound=Component | Event)

MAX_KINDS = 1000
"""Of a game's own components, and of fields in one."""
WORLDS: "weakref.WeakSet[World]" = weakref.WeakSet()
_stand_ins: "weakref.WeakValueDictionary[tuple[Any, ...], Any]" = weakref.WeakValueDictionary()
_SCALARS = (
    *(types.NoneType, types.BoolType, types.IntType, types.FloatType),
    *(types.StrType, types.BytesType, types.LiteralType, types.EnumType),
)


def _check_names(name: Any, fields: tuple[Any, ...], base: type) -> None:
    if base is Event and (name in BUILT_IN or name in BUILT_IN_EVENTS):
        raise EmberfieldError(f"a game's event cannot be called {name!r}, which is built in: choose another name")
    if isinstance(name, str) and name in BUILT_IN:
        raise EmberfieldError(f"a game's component cannot be called {name!r}, which is built in: choose another name")
    if not (isinstance(name, str) and name.isidentifier()):
        raise EmberfieldError(f"a game's component cannot be called {name!r:.60}: choose another name")
    if len(fields) > MAX_KINDS:
        raise EmberfieldError(f"{name}: a component has at most {MAX_KINDS:,} fields")
    for field in fields:
        plain = isinstance(field, str) and field.isidentifier() and not keyword.iskeyword(field)
        if not plain or field.startswith("__") or (field != "tick" and field in vars(base)):
            raise EmberfieldError(f"{name}: a field cannot be called {field!r:.60}")


def _check_frozen(kind: types.Type, path: str, seen: set[type]) -> None:
    """A value that could change in place would get past the commands, and so past recordings."""
    inner: list[tuple[types.Type, str]]
    if isinstance(kind, types.Metadata):
        inner = [(kind.type, path)]
    elif isinstance(kind, types.VarTupleType):
        inner = [(kind.item_type, path)]
    elif isinstance(kind, types.TupleType | types.UnionType):
        inner = [(each, path) for each in (kind.types if isinstance(kind, types.UnionType) else kind.item_types)]
    elif isinstance(kind, types.NamedTupleType) or (
        isinstance(kind, types.StructType) and kind.cls.__struct_config__.frozen
    ):
        inner = [] if kind.cls in seen else [(field.type, f"{path}.{field.name}") for field in kind.fields]
        seen.add(kind.cls)
    elif isinstance(kind, _SCALARS):
        inner = []
    else:
        raise EmberfieldError(
            f"{path} cannot be saved safely: use numbers, strings, bytes, None, enums, tuples and frozen structs"
        )
    for each, where in inner:
        _check_frozen(each, where, seen)


def register(kind: type[C]) -> type[C]:
    """Let a game's own `Component` or `Event` class be given to commands and saved. Use it as a decorator.

    Simulations that were loaded before it was registered get the class too.
    """
    if not (isinstance(kind, type) and issubclass(kind, Component | Event)):
        raise EmberfieldError(f"register takes a subclass of emberfield.Component or Event, not {kind!r:.60}")
    name = kind.__name__
    config = kind.__struct_config__
    base = Event if issubclass(kind, Event) else Component
    known: dict[str, Any] = EVENTS if base is Event else COMPONENTS
    old = known.get(name)
    always_built_in = kind.__qualname__ in format1_names.COMPONENTS
    _check_names(kind.__qualname__ if always_built_in else name, kind.__struct_encode_fields__, base)
    if old and (old.__module__, old.__qualname__) != (kind.__module__, kind.__qualname__):
        raise EmberfieldError(f"another {base.__name__.lower()} called {name} is registered, from {old.__module__}")
    if (config.tag, config.tag_field) != (name, "type") or config.array_like or config.omit_defaults:
        raise EmberfieldError(f"{name} must be defined outside any class, with no tag, array_like or omit_defaults")
    if not old and len(known) >= len(BUILT_IN_EVENTS if base is Event else BUILT_IN) + MAX_KINDS:
        raise EmberfieldError(f"a game registers at most {MAX_KINDS:,} {base.__name__.lower()}s")
    if not config.frozen:
        raise EmberfieldError(f"{name} must be frozen")
    try:
        _check_frozen(types.type_info(kind), name, set())
    except (TypeError, NameError) as error:
        raise EmberfieldError(f"{name}: {error}") from None
    if issubclass(kind, Event):
        check_event_class(kind)
        _adopt_event(kind)
    else:
        _adopt(cast(type[Component], kind))
    known[name] = kind
    return kind


def _adopt_event(kind: type[Event]) -> None:
    """Put a class in the place of its stand-ins, among the events that wait for the next tick."""
    place = f"{kind.__name__}, as an open simulation holds it"
    swaps = [
        (world.events, number, convert(to_plain(event), kind, place))
        for world in list(WORLDS)
        for number, event in enumerate(vars(world).get("events", ()))
        if type(event).__name__ == kind.__name__
    ]
    for events, number, event in swaps:
        events[number] = event


def _adopt(kind: type[Component]) -> None:
    """Put a class in the place of its stand-ins, or of its own earlier definition, in every simulation or in none."""
    swaps = []
    for world in [world for world in WORLDS if vars(world) and not world.fault]:
        with world:
            for entity in esper.get_entities():
                for other, component in world.components(entity).items():
                    if other.__name__ == kind.__name__ and other is not kind:
                        place = f"{kind.__name__}, as an open simulation holds it"
                        swaps.append((world, entity, other, convert(to_plain(component), kind, place)))
    for world, entity, other, component in swaps:
        world.run(world.take, entity, other)
        world.run(world.put, entity, component)


def _stand_in(data: dict[str, Any], base: type = Component) -> Any:
    name = data["type"]
    fields = tuple(key for key in data if key not in ("type", *base.__struct_fields__))  # type: ignore[attr-defined]
    _check_names(name, fields, base)
    if (kind := _stand_ins.get((base, name, *fields))) is None:
        if len(_stand_ins) >= 10 * MAX_KINDS:
            raise EmberfieldError(f"there are more than {10 * MAX_KINDS:,} kinds of unregistered component")
        made: Any = msgspec.defstruct(name, fields, bases=(base,), module="unregistered", frozen=True)
        kind = _stand_ins[base, name, *fields] = made
    return kind


def saved_component(data: dict[str, Any], rules: Rules, games_own: frozenset[str]) -> Component:
    """A checked component from a snapshot, which says what names are a game's own."""
    name = data.get("type")
    if isinstance(name, str) and name in games_own and name not in COMPONENTS:
        component: Component = convert(to_plain(data, name), _stand_in(data), name)
        return component
    return to_component(data, rules)


def saved_event(data: Any, games_own: Container[str] | None = None) -> Event:
    """A checked event from a file, which may say what names are a game's own."""
    name = data.get("type") if isinstance(data, dict) else None
    if isinstance(name, str) and name not in EVENTS and (games_own is None or name in games_own):
        return checked_fields(convert(to_plain(data, name), _stand_in(data, Event), name))
    event = to_event(data)
    return event if name in BUILT_IN_EVENTS else checked_fields(event)


@contextmanager
def standing_in(world: World, arguments: dict[str, Any]) -> Iterator[None]:
    """Let one recorded command use components or an event that this program has not registered. Hold the lock."""
    lent: dict[str, type[Component]] = {}
    given, names, entity = (arguments.get(key) for key in ("components", "kinds", "entity"))
    for data in given if isinstance(given, list) else ():
        if isinstance(data, dict) and isinstance(data.get("type"), str) and data["type"] not in COMPONENTS:
            lent[data["type"]] = _stand_in(data)
    if isinstance(names, list) and isinstance(entity, int) and entity in world.ids:
        held = {kind.__name__: kind for kind in world.run(world.components, entity)}
        for name in names:
            if isinstance(name, str) and name not in COMPONENTS:
                lent[name] = held.get(name) or _stand_in({"type": name})
    event = arguments.get("event")
    unknown = isinstance(event, dict) and isinstance(event.get("type"), str) and event["type"] not in EVENTS
    lent_events = {event["type"]: _stand_in(event, Event)} if event and unknown else {}
    COMPONENTS.update(lent)
    EVENTS.update(lent_events)
    try:
        yield
    finally:
        for name in lent:
            del COMPONENTS[name]
        for name in lent_events:
            del EVENTS[name]
