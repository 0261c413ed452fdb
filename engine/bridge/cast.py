"""A game's actors and things, and which entity stands for each."""

import functools
import itertools
import operator
import reprlib
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

import msgspec
from msgspec.structs import replace

from ...components.base import Component
from ...components.creature import Item, ItemKey
from ...rules.errors import EmberfieldError
from ..stories.items import ITSELF


class Actor(msgspec.Struct):
    """Where one of the game's actors is this turn, and how it is. `key` is the game's own object, or any id for it."""

    key: Any
    x: int
    y: int
    hp: int
    max_hp: int
    name: str | None = None
    """For the log and stories, with its article: "the orc"."""
    gear: Sequence[Item] = ()
    """What it wears and carries. An item that is listed unchanged keeps its damage."""
    traits: Sequence[Component] = ()
    """Other components, such as `Abilities`, `Resistance` or `Flight`."""
    path: Sequence[tuple[int, int]] | None = None
    """The cells crossed since the last turn; by default a straight line. Give () for a teleport."""

    cells: Sequence[tuple[int, int]] = ()
    """All the cells that it fills, if it is larger than one. It is harmed once, by the worst of them."""
    conscious: bool | None = None
    """The game's word on it. None leaves it to the engine."""

    def __str__(self) -> str:
        return f"actor {reprlib.repr(self.key)}" + f" ({self.name})" * isinstance(self.name, str)


class Thing(msgspec.Struct):
    """Something of the game's that lies or stands on the floor. `key` is the game's own object, or any id for it."""

    key: Any
    x: int
    y: int
    name: str | None = None
    """For the log, with its article: "the scroll"."""
    material: str | None = None
    """For a small thing, which saves against fire as an `Item` of this material does."""
    traits: Sequence[Component] = ()
    """Components such as `Flammable`, `Explosive`, `Door`, `Lamp` or `Vent`."""
    gear: Sequence[Item] = ()
    """What it holds, as a chest or a corpse does."""
    bonus: int = 0
    """Added to the saves of its `material`."""

    def __str__(self) -> str:
        return f"thing {reprlib.repr(self.key)}" + f" ({self.name})" * isinstance(self.name, str)


Looks = tuple[str | None, tuple[Item, ...], tuple[Component, ...]]
"""A name, gear and traits."""
ItemKeys = Mapping[str, Any]
"""The game's keys for items, where the engine could not save them, by the stand-ins that it has instead."""
STAND_IN = "\0"
"""How a stand-in starts."""
_key_of = operator.attrgetter("key")


class Role:
    """The entity of an actor or a thing, and how the game last said that it looks."""

    item_keys: ItemKeys = MappingProxyType({})
    left_from: tuple[int, int] | None = None
    """Where it last was, if it has gone and the next report has news of it."""
    listed: tuple[Looks | None, ItemKeys, Looks] | None = None
    """Its `looks` and `item_keys`, and looks with the game's own keys in them that were found to come to those."""

    def __init__(self, key: Any, entity: int) -> None:
        self.key = key
        self.entity = entity
        self.present = self.culprit = False
        self.looks: Looks | None = None
        self.kinds: list[str] = []
        """The names of the components that its looks gave it."""

    def is_listed_as(self, looks: Looks) -> bool:
        """Keys that are equal may still be different objects, which only their identity tells apart."""
        if not (self.listed and self.listed[0] is self.looks and self.listed[1] is self.item_keys):
            return False
        before = self.listed[2]
        return looks == before and all(map(operator.is_, map(_key_of, looks[1]), map(_key_of, before[1])))

    def lose(self, item: str, key: ItemKey) -> None:
        """Note that an item has gone, so that if the game lists it again it is a new one."""
        if self.looks:
            name, gear, traits = self.looks
            place = next((place for place, each in enumerate(gear) if (each.name, each.key) == (item, key)), len(gear))
            self.looks = name, gear[:place] + gear[place + 1 :], traits

    def note(self, trait: Component) -> None:
        """Note a trait that the engine has set, so that whatever the game next lists takes its place."""
        if self.looks:
            name, gear, traits = self.looks
            kind = type(trait)
            if kind.__name__ not in self.kinds:
                self.kinds = [*self.kinds, kind.__name__]
                traits += (trait,)
            self.looks = name, gear, tuple([trait if type(each) is kind else each for each in traits])


def _is_savable(key: Any) -> bool:
    if type(key) is str:
        return key.isascii() and not key.startswith(STAND_IN)
    return key is None or (type(key) is int and abs(key) < (1 << 63))


def with_stand_ins(gear: tuple[Item, ...], known: ItemKeys) -> tuple[tuple[Item, ...], ItemKeys]:
    """Gear as the engine can hold it, and its stand-ins. A key that is `known` keeps the one that it has."""
    if not all(isinstance(item, Item) for item in gear):
        raise EmberfieldError(f"gear must be Items, such as Item('cloak', 'cloth'), not {gear!r:.60}")
    stand_ins = {identity(key): stand_in for stand_in, key in known.items()}
    unused = (each for each in (f"{STAND_IN}{number}" for number in itertools.count()) if each not in known)
    keys = {}
    items = []
    for item in gear:
        if item.key is not ITSELF and not _is_savable(item.key):
            stand_in = stand_ins.get(identity(item.key)) or stand_ins.setdefault(identity(item.key), next(unused))
            keys[stand_in] = item.key
            item = replace(item, key=stand_in)
        items.append(item)
    return tuple(items), keys


def as_worn(wanted: Sequence[Item], said: Sequence[Item], worn: Sequence[Item]) -> tuple[Item, ...]:
    """The gear that a game now wants. Items that it also `said` last time keep the damage that they have as `worn`.

    One that it said and that is not worn has been destroyed, and the game has yet to hear of it. What an item
    covers does not make it another: that is how format 1 has each, with a default that has since changed.
    """
    left: dict[Item, list[Item]] = {}
    for item in reversed(worn):
        left.setdefault(replace(item, quality=1, covers=None), []).append(item)
    known = Counter(replace(item, covers=None) for item in said)
    destroyed = ITSELF in set(map(_key_of, said)).difference(map(_key_of, worn))
    items = []
    for item in wanted:
        same = replace(item, covers=None)
        if destroyed and item.key == ITSELF:
            continue
        if not known[same]:
            items.append(item)
            continue
        known[same] -= 1
        if alike := left.get(replace(same, quality=1)):
            items.append(replace(item, quality=alike.pop().quality))
    return tuple(items)


def label(key: Any) -> str:
    """What tells apart keys whose owners are otherwise alike, where it is the same in every run."""
    if isinstance(key, tuple):
        return repr(list(map(label, key)))
    return repr(key) if isinstance(key, str | int) else ""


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
        role.item_keys = {}
        role.listed = None

    def add(self, key: Any, entity: int) -> Role:
        role = self.by_key[identity(key)] = self.by_entity[entity] = Role(key, entity)
        return role

    def forget(self, role: Role) -> None:
        self.leave(role)
        del self.by_key[identity(role.key)], self.by_entity[role.entity]

    def key_of(self, entity: int | None) -> Any:
        role = self.by_entity.get(entity or 0)
        return role.key if role else None

    def check_distinct(self, keys: list[Any]) -> None:
        if len(set(map(identity, keys))) < len(keys):
            raise EmberfieldError("two actors, or two things, would have the same key")

    def rekey(self, keys: list[Any]) -> None:
        self.check_distinct(keys)
        for role, key in zip(self.by_entity.values(), keys, strict=True):
            role.key = key
        self._by_key = None
        vars(self).pop("present", None)
