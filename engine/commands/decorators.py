"""Every change is a command that is checked in full, then applied, then recorded."""

import functools
import inspect
import re
from collections.abc import Callable
from types import UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Concatenate,
    ParamSpec,
    Protocol,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

import msgspec

from ...components.base import Component, Event, to_component
from ...rules.errors import EmberfieldError, look_up
from ...rules.reading import convert, to_plain
from ...rules.region import Region, Where, to_region
from ...rules.shapes import with_what_it_struck
from ...systems.core.subject import Subject
from ...systems.core.world import World
from ..game_events import to_game_event

Subjects = tuple[Subject, ...]
Coordinate = Annotated[int, msgspec.Meta(ge=-(1 << 62), le=1 << 62)]
"""Any integer that fits a machine word, with room to spare."""
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")
P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])
S = TypeVar("S", bound="Commands")


class Observer(Protocol):
    """Hears of everything that changes a simulation, just after it has."""

    def commanded(self, name: str, arguments: dict[str, Any]) -> None:
        """`arguments` are built-in types, which `Simulation.run_command` takes back."""

    def played(self, events: list[Event]) -> None:
        """One or more ticks have been played."""

    def due(self) -> int:
        """The next tick after which it must be called."""


class Commands:
    """Base of the classes that `Simulation` is made of."""

    _world: World
    _observers: list[Observer]

    _subjects: ClassVar[Subjects] = ()
    """The subjects that this class brings into the engine."""

    @classmethod
    @functools.cache
    def _all_subjects(cls) -> Subjects:
        return tuple(subject for base in cls.__mro__ for subject in vars(base).get("_subjects", ()))

    def _region(self, where: Where) -> Region:
        return to_region(self._world.grid, where)


def _bounded(hint: Any) -> Any:
    """A type whose integers all have bounds."""
    origin = get_origin(hint)
    parts = get_args(hint)
    if origin in (Union, UnionType):
        return Union[tuple(map(_bounded, parts))]  # noqa: UP007
    if origin in (list, tuple):
        return origin[tuple(map(_bounded, parts))]
    return Coordinate if hint is int else hint


class Signature:
    """Checks a method's arguments against its annotations."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self.method = method
        self.name = method.__name__
        self.is_aimed = False

    @functools.cached_property
    def _shape(self) -> tuple[list[str], str | None, list[str], type[msgspec.Struct]]:
        """The positional names, the name of `*components`, the names of regions, and a struct of the arguments."""
        hints = get_type_hints(self.method, include_extras=True)
        parameters = list(inspect.signature(self.method).parameters.values())[1:]
        rest = next((each.name for each in parameters if each.kind is each.VAR_POSITIONAL), None)
        regions = [each.name for each in parameters if hints[each.name] == Where]
        fields: list[Any] = []
        for each in parameters:
            hint = Any if each.name in regions or hints[each.name] in (Component, Event) else _bounded(hints[each.name])
            if each.name == rest:
                fields.append((rest, tuple[hint, ...], ()))  # type: ignore[valid-type]
            else:
                fields.append((each.name, hint) if each.default is each.empty else (each.name, hint, each.default))
        self._texts = [name for name, hint in hints.items() if get_origin(hint) is Annotated and str in get_args(hint)]
        self._takes_event = hints.get("event") is Event
        self._takes_components = rest is not None and hints[rest] is Component
        positional = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
        return positional, rest, regions, msgspec.defstruct(self.name, fields, kw_only=True, forbid_unknown_fields=True)

    def by_name(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
        positional, rest, _, _ = self._shape
        named = dict(zip(positional, args))  # noqa: B905  # naming `strict` doubles its cost
        if rest:
            named[rest] = args[len(positional) :]
        if (len(args) > len(positional) and not rest) or (keywords and not named.keys().isdisjoint(keywords)):
            inspect.signature(self.method).bind(None, *args, **keywords)  # raises Python's own TypeError
        return named | keywords if keywords else named

    def check(self, world: World, named: dict[str, Any]) -> dict[str, Any]:
        _, rest, regions, struct = self._shape
        for name in self._texts:
            if isinstance(text := named.get(name), str) and _HALF_CHARACTER.search(text):
                raise EmberfieldError(f"{self.name}: {name} has half of a Unicode character, which could not be saved")
        if not (regions or rest or self._takes_event):
            return msgspec.structs.asdict(convert(to_plain(named, self.name), struct, self.name))
        try:
            places = {name: named[name] for name in regions if name in named}
            apart = {
                name: to_region(world.grid, with_what_it_struck(where) if self.is_aimed else where)
                for name, where in places.items()
            }
        except ValueError:  # from spelling a number of thousands of digits in the refusal
            raise EmberfieldError(f"{self.name}: a coordinate is far off the map") from None
        if self._takes_components and rest and isinstance(named.get(rest), list | tuple):
            apart[rest] = tuple([to_component(each, world.rules) for each in named[rest]])  # type: ignore[assignment]
        elif self._takes_components and rest in named:
            raise EmberfieldError(f"{self.name}: {rest} must be a list")
        if self._takes_event and "event" in named:
            apart["event"] = to_game_event(named["event"])  # type: ignore[assignment]
        plain = to_plain(named | dict.fromkeys(apart, ()) if apart else named, self.name)
        return msgspec.structs.asdict(convert(plain, struct, self.name)) | apart

    def call(self, subject: Commands, checked: dict[str, Any]) -> Any:
        positional, rest, _, _ = self._shape
        if not rest:
            return self.method(subject, **checked)
        keywords = {name: value for name, value in checked.items() if name != rest and name not in positional}
        return self.method(subject, *[checked[name] for name in positional], *checked[rest], **keywords)


COMMANDS: dict[str, Signature] = {}


def run_command(subject: Commands, name: str, named: dict[str, Any]) -> Any:
    return run_checked(subject, name, look_up("command", name, COMMANDS).check(subject._world, named))


def run_checked(subject: Commands, name: str, checked: dict[str, Any]) -> Any:
    """Give a command all of its arguments, in the form in which its annotations would have let them through."""
    return subject._world.run(_apply, subject, name, checked, alone=True)


def _apply(subject: Commands, name: str, checked: dict[str, Any]) -> Any:
    result = COMMANDS[name].call(subject, checked)
    subject._world.commands += 1
    subject._world.disturbed = True
    if subject._observers:
        try:
            plain = to_plain(
                {key: each.to_bytes() if isinstance(each, Region) else each for key, each in checked.items()}
            )
            for observer in subject._observers:
                observer.commanded(name, plain)
        except BaseException as error:
            subject._world.fault = type(error)  # it is too late to refuse
            raise
    return result


def command(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    """Make a method a command. Its arguments arrive checked against their annotations, inside the world.

    It must raise, if it is going to, before it changes anything, and must not call another command.
    """
    signature = COMMANDS[method.__name__] = Signature(method)

    @functools.wraps(method)
    def checked(self: S, /, *args: P.args, **keywords: P.kwargs) -> R:
        world = self._world
        arguments = signature.check(world, signature.by_name(args, keywords))
        result: R = world.run(_apply, self, signature.name, arguments, alone=True)
        return result

    return checked


def aimed(method: F) -> F:
    """Have a command act on the door or wall that a `Shape` is against, too."""
    COMMANDS[method.__name__].is_aimed = True
    return method


def query(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    """Like `command`, for a method that changes nothing and so is not recorded."""
    signature = Signature(method)

    @functools.wraps(method)
    def checked(self: S, /, *args: P.args, **keywords: P.kwargs) -> R:
        world = self._world
        result: R = world.run(signature.call, self, signature.check(world, signature.by_name(args, keywords)))
        return result

    return checked
