"""One command of a scenario: from its table in the file to calls on a simulation.

Nothing here names a hazard. What a key means comes from the annotations of the command or component that it is for.
"""

import functools
import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import msgspec

from ...components.base import COMPONENTS, Component, component_called
from ...components.place import Name
from ...rules.errors import EmberfieldError, look_up, unknown
from ...rules.grid import Point
from ...rules.reading import convert
from ...rules.region import Region, Where
from ...rules.units import EntityId, Tick
from ...systems.core.world import MAX_ENTITIES
from ..commands.decorators import COMMANDS
from ..simulation import Simulation
from .levels import composed
from .places import Places

Names = dict[str, list[int]]
"""The entities that go by each name. A glyph that is drawn many times gives its name to many."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a place before the message of any refusal."""
    try:
        yield
    except EmberfieldError as error:
        raise EmberfieldError(f"{place}: {error}") from None


class Gone(EmberfieldError):
    """A command needs an entity that has been removed."""

    def __init__(self, message: str, name: str) -> None:
        super().__init__(message)
        self.name = name


class Named(NamedTuple):
    """Stands in a command's arguments for entities that do not exist yet."""

    names: tuple[str, ...]
    many: bool

    def among(self, known: Names) -> list[int]:
        return [entity for name in self.names for entity in look_up("entity", name, known)]


def mentions(hint: Any, wanted: Any) -> bool:
    return bool(hint == wanted) or any(mentions(each, wanted) for each in get_args(hint))


def _is_many(hint: Any) -> bool:
    return get_origin(hint) in (tuple, list) or any(map(_is_many, get_args(hint)))


def _with_names(value: Any, hint: Any) -> Any:
    """A value, with a `Named` wherever it has text and its type has an entity."""
    if mentions(hint, EntityId):
        names = value if isinstance(value, list) and _is_many(hint) else [value]
        if all(isinstance(name, str) for name in names):
            return Named(tuple(map(composed, names)), _is_many(hint))
    return value


def _filled(value: Any, known: Names) -> Any:
    if isinstance(value, Named):
        entities = value.among(known)
        if not value.many and len(entities) != 1:
            raise EmberfieldError(f"{value.names[0]!r} names {len(entities)} entities, and one is needed here")
        return entities if value.many else entities[0]
    if isinstance(value, dict):
        return {key: _filled(each, known) for key, each in value.items()}
    return [_filled(each, known) for each in value] if isinstance(value, list) else value


def _component(kind: str, value: Any) -> dict[str, Any]:
    """`true` takes every default, and anything else but a table is the first field."""
    called = component_called(kind)
    fields = {each.encode_name: each.type for each in msgspec.structs.fields(called)}
    if value is False or not (fields or value is True or isinstance(value, dict)):
        raise EmberfieldError(f"{kind}: give true or a table, or leave it out")
    is_list = len(fields) == 1 and _is_many(*fields.values())
    if is_list and value and isinstance(value, dict) and all(isinstance(each, str | int) for each in value.values()):
        value = value if value.keys() == fields.keys() else dict.fromkeys(fields, value)  # one item, not the fields
    table = {} if value is True else value if isinstance(value, dict) else {next(iter(fields)): value}
    return {key: _with_names(each, fields.get(key)) for key, each in table.items()} | {"type": called.__name__}


class Shape(NamedTuple):
    """What a scenario needs to know of a command."""

    hints: dict[str, Any]
    """By argument, in order, but for the one that takes components."""
    components: str | None
    makes_entities: bool


@functools.cache
def shape_of(command: str) -> Shape:
    method = COMMANDS[command].method
    hints = get_type_hints(method, include_extras=True)
    returned = hints.pop("return")
    arguments = {}
    components = None
    for name, parameter in list(inspect.signature(method).parameters.items())[1:]:
        if parameter.kind is not parameter.VAR_POSITIONAL:
            arguments[name] = hints[name]
        elif hints[name] is Component:
            components = name
        else:
            arguments[name] = tuple[hints[name], ...]  # type: ignore[valid-type]
    return Shape(arguments, components, mentions(returned, int))


class Step(NamedTuple):
    """A command, ready to give."""

    tick: int
    place: str
    command: str
    arguments: dict[str, Any]
    points: list[Point] | None
    """It is given once for each."""
    name: str | None
    """For whatever entities it makes."""

    def calls(self, known: Names) -> Iterator[dict[str, Any]]:
        """The arguments of each call. A command whose first argument names many entities is given to each."""
        shape = shape_of(self.command)
        first = next(iter(shape.hints), "")
        subject = self.arguments.get(first)
        subjects = subject.among(known) if isinstance(subject, Named) and not subject.many else []
        for chosen in [{first: entity} for entity in subjects] or [{}]:
            arguments = _filled(self.arguments | chosen, known)
            if self.points is None:
                yield arguments
            for x, y in self.points or ():
                if shape.components and "x" not in shape.hints:
                    position = {"type": "Position", "x": x, "y": y}
                    yield arguments | {shape.components: [position, *arguments[shape.components]]}
                else:
                    yield arguments | {"x": x, "y": y}

    @property
    def names(self) -> list[str]:
        return [name for each in self.arguments.values() if isinstance(each, Named) for name in each.names]

    def forget_removed(self, sim: Simulation, known: Names) -> None:
        """Those of a name that have been removed are left out, unless that leaves none."""
        for name in self.names:
            if left := [entity for entity in known.get(name, ()) if sim.has(entity)]:
                known[name] = left

    def give(self, sim: Simulation, known: Names) -> None:
        self.forget_removed(sim, known)
        for arguments in self.calls(known):
            try:
                made = sim.run_command(self.command, arguments)
            except EmberfieldError as error:
                for name in self.names:
                    if str(error) in [f"there is no entity {entity}" for entity in known[name]]:
                        raise Gone(f"{error}: {name!r} has been removed", name) from None
                raise
            if self.name is not None and made is not None:
                for entity in [made] if isinstance(made, int) else made:
                    known.setdefault(self.name, []).append(entity)
                    if not sim.has(entity, Name):
                        sim.set(entity, Name(self.name))


def read_steps(table: dict[str, Any], place: str, places: Places, cells: Region | None = None) -> list[Step]:
    """A step for each of a table's ticks. `cells` are those of the glyph that it is in the legend of."""
    with located(place):
        given = dict(table)
        if "do" not in given and not any(key[:1].isupper() or key == "name" for key in given):
            raise EmberfieldError('say which command it is, such as do = "ignite"')
        command = given.pop("do", "spawn")
        look_up("command", command, COMMANDS)
        shape = shape_of(command)
        ticks = given.pop("tick", 0)
        ticks = [convert(each, Tick, "tick") for each in (ticks if ticks and isinstance(ticks, list) else [ticks])]
        name = None
        if shape.makes_entities and "name" in given:
            name = composed(convert(given["name"] if "name" in shape.hints else given.pop("name"), str, "name"))
        points = _read_points(given, shape, places, cells)
        arguments = _read_arguments(given, shape, places)
    return [Step(tick, place, command, arguments, points, name) for tick in ticks]


def _read_points(given: dict[str, Any], shape: Shape, places: Places, cells: Region | None) -> list[Point] | None:
    """Take `at` out of a table. A glyph's cells go to `where` or to `at`, whichever the command has."""
    takes_point = "at" not in shape.hints and ("x" in shape.hints or shape.components is not None)
    if cells is not None:
        regions = [key for key, hint in shape.hints.items() if hint == Where]
        if takes_point and not given.keys() & {"at", "x", "Position"}:
            given["at"] = cells
        elif regions:
            given.setdefault(regions[0], cells)
    if takes_point and "x" in shape.hints and not given.keys() & {"at", "x", "y"}:
        raise EmberfieldError("say where, with at = [x, y]")
    if not (takes_point and "at" in given):
        return None
    with located("at"):
        if given.keys() & {"x", "y"}:
            raise EmberfieldError("give either this or x and y")
        region = places.region(given.pop("at"))
        if len(region) > MAX_ENTITIES:
            raise EmberfieldError(f"that is {len(region):,} cells, and the limit is {MAX_ENTITIES:,}")
        return places.points(region)


def _read_arguments(given: dict[str, Any], shape: Shape, places: Places) -> dict[str, Any]:
    arguments: dict[str, Any] = {shape.components: []} if shape.components else {}
    for key, value in given.items():
        if shape.hints.get(key) == Where:
            with located(key):
                arguments[key] = places.region(value)
        elif key in shape.hints:
            arguments[key] = _with_names(value, shape.hints[key])
        elif shape.components and (key[:1].isupper() or key.title() in COMPONENTS):
            arguments[shape.components].append(_component(key, value))
        else:
            own = ["tick", *["name"] * shape.makes_entities, *["at"] * ("x" in shape.hints or bool(shape.components))]
            raise unknown("key", key, {*shape.hints, *own})
    return arguments
