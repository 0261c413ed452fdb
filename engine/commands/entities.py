"""Making, changing, reading and removing entities."""

import functools
import operator
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from ...components.base import COMPONENTS, Component
from ...components.creature import Health
from ...components.harm import Died
from ...components.place import Position
from ...rules.errors import EmberfieldError, look_up, shown
from ...rules.units import EntityId
from ...systems.core.esper_world import lock
from ...systems.core.system import System
from ...systems.core.world import WEATHER, World
from .decorators import Commands, command, query

C = TypeVar("C", bound=Component)


def validate(world: World, entity: int, components: dict[type[Component], Component], validators: list[System]) -> None:
    """Refuse a set of components that cannot be on one entity. The world knows their `validators`."""
    if isinstance(position := components.get(Position), Position):
        world.grid.cell(position.x, position.y)
    for system in validators:
        system.validate(entity, components)


def check_games_own(entity: int | None, kinds: list[type[Component]]) -> None:
    if entity is not None and entity <= WEATHER:
        raise EmberfieldError(f"entity {entity} is the engine's own: the map or the weather")
    for kind in kinds:
        if kind.engine_owned:
            raise EmberfieldError(f"only the engine sets or removes {kind.__name__}; use the command that causes it")
    if len(set(kinds)) < len(kinds):
        raise EmberfieldError(f"{max(kinds, key=kinds.count).__name__} is given twice")


def edit(world: World, entity: int | None, components: tuple[Component, ...], without: list[type[Component]]) -> int:
    """Spawn (None) or change an entity as a game asks: check all, apply, then let the systems react."""
    if entity is None:
        world.check_room()
    else:
        world.check_exists(entity)
    check_games_own(entity, [*map(type, components), *without])
    before = {} if entity is None else world.components(entity)
    after = {kind: each for kind, each in before.items() if kind not in without} | {
        type(each): each for each in components
    }
    validate(world, entity or world.next_entity, after, world.validators(tuple(after)))
    entity = entity or world.spawn()
    for component in components:
        world.put(entity, component)
    world.take(entity, *without)
    was = before.get(Health)
    now = after.get(Health)
    if isinstance(was, Health) and isinstance(now, Health) and was.hp and not now.hp:
        world.emit(Died(world.now, entity, "other", None))
    world.announce(entity, before)
    return entity


class EntityCommands(Commands):
    @command
    def spawn(self, *components: Component) -> int:
        """Make an entity. Its id is never used again, and survives save and load."""
        return edit(self._world, None, components, [])

    @command
    def set(self, entity: EntityId, *components: Component) -> None:
        """Add or replace components. A new `Position` places the entity without crossing what lies between.

        A `Health` of 0 kills a creature, with a `Died` that blames nobody.
        """
        edit(self._world, entity, components, [])

    def unset(self, entity: int, *kinds: type[Component]) -> None:
        """Take components away."""
        self.unset_named(entity, *[getattr(kind, "__name__", kind) for kind in kinds])  # type: ignore[arg-type]

    @command
    def unset_named(self, entity: EntityId, *kinds: str) -> None:
        """`unset`, by the components' names."""
        edit(self._world, entity, (), [look_up("component", kind, COMPONENTS) for kind in kinds])

    @command
    def remove(self, entity: EntityId) -> None:
        """Remove an entity. It keeps the blame for what it started."""
        self._world.check_exists(entity)
        check_games_own(entity, [])
        self._world.destroy(entity)

    def get(self, entity: int, kind: type[C]) -> C:
        """A component that an entity has."""
        if (component := self.find(entity, kind)) is None:
            raise EmberfieldError(f"entity {entity} has no {kind.__name__}")
        return component

    def find(self, entity: int, kind: type[C]) -> C | None:
        """A component, or None if the entity lacks it."""
        with lock:
            if (entity := _checked(entity)) not in self._world.ids:
                raise EmberfieldError(f"there is no entity {shown(entity)}")
            return self._holders(kind).get(entity)

    def has(self, entity: int, kind: type[Component] | None = None) -> bool:
        """Whether an entity exists and, if a kind is given, has that component."""
        with lock:
            return _checked(entity) in (self._world.ids if kind is None else self._holders(kind))

    def _holders(self, kind: type[C]) -> Mapping[int, C]:
        if not (isinstance(kind, type) and issubclass(kind, Component)):
            raise EmberfieldError(f"expected a component class such as Health, got {shown(kind)}")
        return self._world.holders(kind)

    @query
    def components(self, entity: EntityId) -> list[Component]:
        """All of an entity's components, by name."""
        self._world.check_exists(entity)
        return sorted(self._world.components(entity).values(), key=lambda component: type(component).__name__)

    def entities(self, *kinds: type[Component]) -> list[int]:
        """The entities that have all of these components, in order, apart from the map and the weather."""
        with lock:
            holders: list[Any] = sorted((self._holders(kind).keys() for kind in kinds), key=len)
            found = sorted(functools.reduce(operator.and_, holders) if kinds else self._world.ids)
            return found[bisect_right(found, WEATHER) :]

    def each(self, kind: type[C]) -> dict[int, C]:
        """Every component of one kind, by entity, in order."""
        with lock:
            return dict(sorted(self._holders(kind).items()))

    @query
    def entities_at(self, x: int, y: int) -> list[int]:
        """The entities in a cell, in order."""
        return self._world.positions.at(self._world.grid.cell(x, y))

    @contextmanager
    def world(self) -> Iterator[None]:
        """Make this esper's current world, to read it with plain esper queries. Only commands can change it."""
        with self._world.viewed():
            yield


def _checked(entity: Any) -> int:
    try:
        return operator.index(entity)
    except TypeError:
        raise EmberfieldError(f"an entity is an integer, not {shown(entity)}") from None
