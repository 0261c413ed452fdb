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
    """What the game last said of an actor."""

    def __init__(self, key: Any, entity: int) -> None:
        self.key, self.entity = key, entity
        self.present = self.culprit = False
        self.said: tuple[int, int, int, int] | None = None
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
    left, items = list(worn), []
    for item in wanted:
        same = next((each for each in left if item in said and replace(each, quality=item.quality) == item), None)
        items.append(left.pop(left.index(same)) if same else item)
    return tuple(items)


@functools.lru_cache(maxsize=256)
def _is_stable(kind: type) -> bool:
    dataclass = getattr(kind, "__dataclass_params__", None)
    return kind.__hash__ is not None and not (dataclass and not dataclass.frozen)


def identity(key: Any) -> Hashable:
    """Keys are told apart by equality, or by identity if they cannot be hashed or their hash can change."""
    kind: type = type(key)
    return key if _is_stable(kind) else (identity, id(key))


class Cast:
    def __init__(self, roles: Iterable[Role] = ()) -> None:
        self.by_entity = {role.entity: role for role in roles}
        self._by_key: dict[Hashable, Role] | None = None
        self.wardrobe: dict[Looks, tuple[Component, ...]] = {}
        """Looks that have been checked lately, as components."""

    def __getstate__(self) -> dict[str, Any]:
        """The index by key is left out: after a load the ids are new, and during one the keys may be half made."""
        return {"by_entity": self.by_entity, "_by_key": None, "wardrobe": {}}

    @property
    def by_key(self) -> dict[Hashable, Role]:
        if self._by_key is None:
            self._by_key = {identity(role.key): role for role in self.by_entity.values()}
        return self._by_key

    def add(self, key: Any, entity: int) -> Role:
        role = self.by_key[identity(key)] = self.by_entity[entity] = Role(key, entity)
        return role

    def forget(self, role: Role) -> None:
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
