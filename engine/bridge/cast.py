"""A game's actors, and which entity stands for each."""

import functools
import reprlib
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from ...components.base import Component
from ...components.creature import Item
from ...rules.errors import EmberfieldError


class Actor(msgspec.Struct):
    """Where one of the game's actors is this turn, and how it is. `key` is the game's own object, or any id for it."""

    key: Any
    x: int
    y: int
    hp: int
    max_hp: int
    name: str | None = None
    gear: Sequence[Item] = ()
    traits: Sequence[Component] = ()
    """Other components, such as `Abilities`, `Resistance` or `Flight`."""
    path: Sequence[tuple[int, int]] | None = None
    """The cells crossed since the last turn; by default a straight line. Give () for a teleport."""

    def __str__(self) -> str:
        return f"actor {reprlib.repr(self.key)}" + f" ({self.name})" * isinstance(self.name, str)


Looks = tuple[str | None, tuple[Item, ...], tuple[Component, ...]]
"""An actor's name, gear and traits."""


class Role:
    """An actor's entity, and how the game last said that it looks."""

    def __init__(self, key: Any, entity: int) -> None:
        self.key = key
        self.entity = entity
        self.present = self.culprit = False
        self.looks: Looks | None = None
        self.kinds: list[str] = []
        """The names of the components that its looks gave it."""

    def lose(self, item: str) -> None:
        """Note that an item has gone, so that if the game lists it again it is a new one."""
        if self.looks:
            name, gear, traits = self.looks
            place = next((place for place, each in enumerate(gear) if each.name == item), len(gear))
            self.looks = name, gear[:place] + gear[place + 1 :], traits


def as_worn(wanted: Sequence[Item], said: Sequence[Item], worn: Sequence[Item]) -> tuple[Item, ...]:
    """The gear that a game now wants. Items that it also `said` last time keep the damage that they have as `worn`."""
    left: dict[Item, list[Item]] = {}
    for item in reversed(worn):
        left.setdefault(replace(item, quality=1), []).append(item)
    known = set(said)
    return tuple(
        alike.pop() if item in known and (alike := left.get(replace(item, quality=1))) else item for item in wanted
    )


STABLE_KINDS: set[type] = set()
"""Classes of key that are known to be their own `identity`."""


def identity(key: Any) -> Hashable:
    """Keys are told apart by equality, or by identity if they cannot be hashed or their hash can change."""
    kind: type = type(key)
    if kind not in STABLE_KINDS:
        if kind.__hash__ is None or (
            (dataclass := getattr(kind, "__dataclass_params__", None)) and not dataclass.frozen
        ):
            return identity, id(key)
        if len(STABLE_KINDS) >= 256:  # a game may make classes as it goes
            STABLE_KINDS.clear()
        STABLE_KINDS.add(kind)
    stable: Hashable = key
    return stable


class Cast:
    def __init__(self, roles: Iterable[Role] = ()) -> None:
        self.by_entity = {role.entity: role for role in roles}
        self._by_key: dict[Hashable, Role] | None = None
        self.wardrobe: dict[Looks, tuple[Component, ...]] = {}
        """Looks that have been checked lately, as components."""

    def __getstate__(self) -> dict[str, Any]:
        """The indexes by key are left out: after a load the ids are new, and during one the keys may be half made."""
        return {"by_entity": self.by_entity, "_by_key": None, "wardrobe": {}}

    @property
    def by_key(self) -> dict[Hashable, Role]:
        if self._by_key is None:
            self._by_key = {identity(role.key): role for role in self.by_entity.values()}
        return self._by_key

    @functools.cached_property
    def present(self) -> dict[Hashable, Role]:
        """Those who are on the level. The rest are kept for blame, and must cost a turn nothing."""
        return {key: role for key, role in self.by_key.items() if role.present}

    def enter(self, role: Role) -> None:
        role.present = True
        self.present[identity(role.key)] = role

    def leave(self, role: Role) -> None:
        self.present.pop(identity(role.key), None)
        role.present = False
        role.looks = None
        role.kinds = []

    def add(self, key: Any, entity: int) -> Role:
        role = self.by_key[identity(key)] = self.by_entity[entity] = Role(key, entity)
        return role

    def forget(self, role: Role) -> None:
        self.leave(role)
        del self.by_key[identity(role.key)], self.by_entity[role.entity]

    def need(self, key: Any) -> Role:
        role = self.by_key.get(identity(key))
        if role is None:
            raise EmberfieldError(f"{reprlib.repr(key)} is not an actor on this level; list it in an update first")
        return role

    def key_of(self, entity: int | None) -> Any:
        role = self.by_entity.get(entity or 0)
        return role.key if role else None

    def rekey(self, keys: list[Any]) -> None:
        if len(set(map(identity, keys))) < len(keys):
            raise EmberfieldError("two actors would have the same key")
        for role, key in zip(self.by_entity.values(), keys, strict=True):
            role.key = key
        self._by_key = None
        vars(self).pop("present", None)
