"""Reading and checking the actors and things that a game lists."""

import functools
import reprlib
from collections.abc import Hashable, Iterable
from operator import attrgetter
from typing import Annotated, Any, NamedTuple

from msgspec import Meta
from msgspec.structs import astuple

from ...components.base import Component, to_component
from ...components.creature import Body, Gear, Health, Item, Steered
from ...components.harm import Damaged, Died
from ...components.place import Name, Position
from ...rules.errors import EmberfieldError, shown
from ...rules.grid import Point
from ...rules.reading import Table, convert, to_plain
from ..commands.actors import MOST_HP, Whereabouts
from ..commands.decorators import Coordinate, run_checked
from ..stories.chronicle import Chronicle
from ..stories.items import ITSELF
from .cast import STABLE_KINDS, Actor, Cast, ItemKeys, Looks, Role, Thing, identity, with_stand_ins
from .level import Level

MOST_LOOKS = 256
_POINTS = list[tuple[Coordinate, Coordinate]]
_NO_CELLS = ()
_entity_of = attrgetter("entity")


class _Said(Table, frozen=True):
    x: Coordinate
    y: Coordinate
    hp: Annotated[int, Meta(le=MOST_HP)]
    max_hp: Annotated[int, Meta(ge=1, le=MOST_HP)]


class Outfit(NamedTuple):
    """Looks that have been checked."""

    looks: Looks
    components: tuple[Component, ...]
    """`Gear` is the first."""
    item_keys: ItemKeys


class Recast:
    """What a list of actors or of things changes, other than where those who stay are."""

    def __init__(self, cast: Cast) -> None:
        self.cast = cast
        self.seen: set[Hashable] = set()
        self.new: list[tuple[tuple[int, ...], Any, Outfit]] = []
        """The x and y and any hp and max_hp of each newcomer, with its key."""
        self.dressed: list[tuple[int, Role, Outfit]] = []

    @functools.cached_property
    def gone(self) -> list[Role]:
        """Those who were present and are not listed."""
        present = self.cast.present
        return sorted([present[key] for key in present.keys() - self.seen], key=_entity_of)

    def changing(self) -> list[Role]:
        """Before the change: those who may lose an item."""
        return self.gone + [role for _, role, _ in self.dressed]

    def receiving(self) -> list[Role]:
        """After it: those who may have gained one."""
        return [self.cast.present[identity(key)] for _, key, _ in self.new] + [role for _, role, _ in self.dressed]

    def __bool__(self) -> bool:
        return bool(self.new or self.dressed or len(self.seen) < len(self.cast.present))


def _repeated(key: Any) -> EmberfieldError:
    return EmberfieldError("None cannot be a key" if key is None else "it is listed twice")


def _refusal(listed: Actor | Thing, error: Exception) -> EmberfieldError:
    lone = next((field for field in ("gear", "traits") if not isinstance(getattr(listed, field), Iterable)), None)
    return EmberfieldError(f"{listed}: {f'{lone} must be a list, even of one or none' if lone else error}")


class Listing(Level):
    @functools.cached_property
    def _cast(self) -> Cast:
        return Cast()

    @functools.cached_property
    def _floor(self) -> Cast:
        """The things. Their keys are apart from the actors'."""
        return Cast()

    @functools.cached_property
    def _chronicle(self) -> Chronicle:
        return Chronicle()

    def entity(self, key: Any) -> int | None:
        """The entity that stands for an actor or a thing, for the simulation's own commands; None for None.

        From now on it is remembered even when it has gone, so that it can be blamed.
        """
        if key is None:
            return None
        role = self._find(key) or self._cast.add(key, self.sim.spawn())
        role.culprit = True
        return role.entity

    def key(self, entity: int | None) -> Any:
        """The actor or the thing that an entity stands for, or None."""
        return (self._floor if entity in self._floor.by_entity else self._cast).key_of(entity)

    def _role(self, cast: Cast, key: Any) -> Role | None:
        """One whose entity the game has removed from the simulation is forgotten."""
        role = cast.by_key.get(identity(key))
        if role and role.entity not in self.sim._world.ids:
            self._dismiss(role)
            return None
        return role

    def _find(self, key: Any) -> Role | None:
        """Of an actor and a thing with the same key, the actor, unless only the thing is on the level."""
        actor = self._role(self._cast, key)
        if actor and actor.present:
            return actor
        thing = self._role(self._floor, key)
        return thing if thing and (thing.present or not actor) else actor

    def _need(self, key: Any) -> Role:
        if (role := self._find(key)) is None:
            raise EmberfieldError(
                f"{reprlib.repr(key)} is not an actor or a thing on this level; list it in an update first"
            )
        return role

    def _dismiss(self, role: Role) -> None:
        cast = self._cast_of(role)
        self._chronicle.forget(role.entity)
        if role.entity not in self.sim._world.ids:
            cast.forget(role)
        elif role.culprit:
            self._take_off(role)
        else:
            run_checked(self.sim, "remove", {"entity": role.entity})
            cast.forget(role)

    @functools.cached_property
    def _leaving(self) -> list[Role]:
        """Those who are remembered only until what befell them has been reported."""
        return [role for cast in (self._cast, self._floor) for role in cast.by_entity.values() if role.left_from]

    def _see_off(self, roles: list[Role]) -> None:
        """Take some off the level. Those of whom the game has yet to hear something are not forgotten."""
        unheard = {getattr(event, "entity", 0) for event in self._pending()} if roles else set()
        for role in roles:
            if role.entity in unheard and (place := self.sim._world.holders(Position).get(role.entity)):
                self._leaving.append(role)
                role.left_from = place.x, place.y
                item_keys = role.item_keys
                self._take_off(role)
                role.item_keys = item_keys
            else:
                self._dismiss(role)

    def _forget_leaving(self) -> None:
        for role in sorted(set(self._leaving), key=_entity_of):
            role.left_from = None
            if not role.present and role.entity in self._cast_of(role).by_entity:
                self._dismiss(role)
        self._leaving.clear()

    def _take_off(self, role: Role) -> None:
        self.sim.unset_named(role.entity, "Position", "Health", *[kind for kind in role.kinds if kind != "Name"])
        self._cast_of(role).leave(role)

    def _cast_of(self, role: Role) -> Cast:
        return self._floor if role.entity in self._floor.by_entity else self._cast

    def _components(self, cast: Cast, looks: Looks) -> tuple[Component, ...]:
        """Apart from where it is and its health."""
        name, gear, traits = looks
        if not all(isinstance(trait, Component) for trait in traits):
            raise EmberfieldError(f"traits must be components, such as Resistance(), not {traits!r:.60}")
        wardrobe = cast.wardrobe
        if (components := wardrobe.get(looks)) is None:
            alive = cast is self._cast
            if not alive and any(isinstance(trait, Health) for trait in traits):
                raise EmberfieldError("what has Health is an Actor")
            given = (Gear(gear), *[Steered()] * alive, *([] if name is None else [Name(name)]), *traits)
            components = tuple(to_component(each, self.sim.rules) for each in given)
            self._validate((*[Health(1, 1)] * alive, *components))
            if len(wardrobe) >= MOST_LOOKS:
                wardrobe.clear()
            wardrobe[looks] = components
        return components

    def _outfit(self, cast: Cast, looks: Looks, known: ItemKeys) -> Outfit:
        gear, item_keys = with_stand_ins(looks[1], known)
        looks = looks[0], gear, looks[2]
        return Outfit(looks, self._components(cast, looks), item_keys)

    def _whereabouts(self, x: Any, y: Any, hp: Any = 1, max_hp: Any = 1) -> tuple[int, int, int, int]:
        """Checked. Hit points below 0 count as 0, and any above the maximum raise it."""
        x, y, hp, max_hp = astuple(convert(to_plain({"x": x, "y": y, "hp": hp, "max_hp": max_hp}), _Said, ""))
        grid = self.sim._world.grid
        if not grid.contains(x, y) and grid.contains(y, x):
            raise EmberfieldError(
                f"({x}, {y}) is off the {grid.width}x{grid.height} map; is order={grid.order!r} right for its tiles?"
            )
        grid.cell(x, y)
        return x, y, max(hp, 0), max(hp, max_hp)

    def _points(self, given: Any, what: str) -> list[Point]:
        points = convert(to_plain(given, what), _POINTS, what)
        for point in points:
            self.sim._world.grid.cell(*point)
        return points

    def _read_actors(self, actors: Iterable[Actor]) -> tuple[Recast, list[Whereabouts], list[tuple[Hashable, bool]]]:
        """With those who have moved or whose health has changed, and the game's word on who is conscious."""
        if not isinstance(actors, Iterable):
            raise EmberfieldError(f"expected a list of Actors, got {shown(actors)}")
        world = self.sim._world
        cast = self._cast
        recast = Recast(cast)
        seen = recast.seen
        present = cast.present
        width, height = world.grid.width, world.grid.height
        places = world.holders(Position)
        healths = world.holders(Health)
        unreported = self._unreported_damage() if world.events or self.sim._unreported else None
        moved: list[Whereabouts] = []
        minds: list[tuple[Hashable, bool]] = []
        for actor in actors:
            if not isinstance(actor, Actor):
                hint = "; list it in things=" * isinstance(actor, Thing)
                raise EmberfieldError(f"expected an Actor(key, x, y, hp, max_hp), got {shown(actor)}{hint}")
            try:
                key, x, y, hp, max_hp, name, gear, traits, path, cells, conscious = astuple(actor)
                if type(key) not in STABLE_KINDS:
                    key = identity(key)
                if key in seen or key is None:
                    raise _repeated(key)
                seen.add(key)
                if not (whole := type(x) is type(y) is type(hp) is type(max_hp) is int):  # NumPy's, perhaps
                    x, y, hp, max_hp = to_plain((x, y, hp, max_hp))
                    whole = type(x) is type(y) is type(hp) is type(max_hp) is int
                usual = whole and 0 <= x < width and 0 <= y < height and 0 <= hp <= max_hp <= MOST_HP
                if not (usual and max_hp):
                    x, y, hp, max_hp = self._whereabouts(x, y, hp, max_hp)
                if path is not None:
                    path = self._points(path, "path")
                if cells is not _NO_CELLS:
                    others = {(across - x, down - y) for across, down in self._points(cells, "cells")} - {(0, 0)}
                    traits = (*traits, Body(tuple(sorted(others)))) if others else traits
                if conscious is not None:
                    minds.append((key, conscious is True or convert(to_plain(conscious), bool, "conscious")))
                role = present.get(key)
                looks = name, tuple(gear), tuple(traits)
                if role is None or (health := healths.get(entity := role.entity)) is None:
                    if unreported and (left := cast.by_key.get(key)) and left.entity in unreported:
                        hp = max(hp - unreported[left.entity], 0)
                    recast.new.append(((x, y, hp, max_hp), actor.key, self._outfit(cast, looks, {})))
                    continue
                if unreported and entity in unreported:
                    hp = max(hp - unreported[entity], 0)
                place = places[entity]
                if place.x != x or place.y != y or path or health.hp != hp or health.max_hp != max_hp:
                    moved.append((entity, x, y, hp, max_hp, path))
                if role.item_keys or looks != role.looks:
                    self._read_looks(recast, role, looks)
            except (EmberfieldError, TypeError) as error:
                raise _refusal(actor, error) from None
        return recast, moved, minds

    def _read_looks(self, recast: Recast, role: Role, looks: Looks) -> None:
        if role.is_listed_as(looks):
            return
        outfit = self._outfit(recast.cast, looks, role.item_keys)
        if outfit.looks != role.looks or outfit.item_keys.keys() != role.item_keys.keys():
            recast.dressed.append((role.entity, role, outfit))
        else:
            role.listed = role.looks, role.item_keys, looks

    def _read_things(self, things: Iterable[Thing]) -> tuple[Recast, list[tuple[int, int, int]]]:
        """With the entity, x and y of those that have moved."""
        if not isinstance(things, Iterable):
            raise EmberfieldError(f"things: expected a list of Things, got {shown(things)}")
        world = self.sim._world
        floor = self._floor
        recast = Recast(floor)
        places = world.holders(Position)
        moved = []
        for thing in things:
            if not isinstance(thing, Thing):
                raise EmberfieldError(f"things: expected a Thing(key, x, y), got {shown(thing)}")
            try:
                key, x, y, name, material, traits, gear, bonus = astuple(thing)
                key = identity(key)
                if key in recast.seen or key is None:
                    raise _repeated(key)
                recast.seen.add(key)
                role = floor.present.get(key)
                place = places.get(role.entity) if role else None
                if not (place and type(x) is type(y) is int and place.x == x and place.y == y):
                    x, y = self._whereabouts(x, y)[:2]
                if material is not None:
                    gear = (Item(name or "something", material, bonus, key=ITSELF), *gear)
                looks = name, tuple(gear), tuple(traits)
                if not (role and place):
                    recast.new.append(((x, y), thing.key, self._outfit(floor, looks, {})))
                    continue
                if place.x != x or place.y != y:
                    moved.append((role.entity, x, y))
                if role.item_keys or looks != role.looks:
                    self._read_looks(recast, role, looks)
            except (EmberfieldError, TypeError) as error:
                raise _refusal(thing, error) from None
        return recast, moved

    def _unreported_damage(self) -> dict[int, int]:
        totals: dict[int, int] = {}
        for event in self._pending():
            if type(event) is Damaged or type(event) is Died:
                totals[event.entity] = totals.get(event.entity, 0) + getattr(event, "amount", MOST_HP)
        return totals
