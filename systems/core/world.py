"""One simulation's state: its esper world, its ground, its indexes and its dice."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

import esper

from ...components.base import Component, Event
from ...components.creature import Body, Health
from ...components.place import Position
from ...rules import Rules
from ...rules.dice import Roll, die, parse
from ...rules.errors import EmberfieldError
from ...rules.grid import Grid
from ..ground.ground_map import GroundMap
from .esper_world import EsperWorld, create_entity
from .signals import Listeners
from .spatial_index import SpatialIndex
from .system import System
from .timers import NOT_DUE, Timers

C = TypeVar("C", bound=Component)
S = TypeVar("S", bound="System")
T = TypeVar("T")

MAP, WEATHER = 1, 2
"""The entities that every world has."""
MAX_ENTITIES = 1_000_000


@functools.lru_cache(maxsize=1024)
def _validating(systems: tuple[Any, ...], kinds: tuple[type[Component], ...]) -> list[type["System"]]:
    return [system for system in systems if not set(system.validates).isdisjoint(kinds)]


class World(EsperWorld):
    """Use it inside `with world:`, which makes it esper's current world and restores the caller's afterwards.

    Components change only through `put`, `take`, `spawn` and `destroy`, which keep every index right.
    """

    def __init__(self, rules: Rules, grid: Grid, seed: int, *, blank: bool = False) -> None:
        """A `blank` world's cells are all zero, to be filled before use."""
        super().__init__()
        self.rules = rules
        self.grid = grid
        self.seed = seed
        self.tick = 0
        """The time: how many ticks have ended. Fire spreads first, so the other systems act at the tick's end."""
        self.now = 1
        """The tick that events and dice belong to: the one being played or, between ticks, the next."""
        self.horizon = 1
        """The last tick that the spread may reach before another system is due."""
        self.disturbed = True
        """Whether a command has been given since the last tick, so that every system must see the next."""
        self.commands = 0
        """How many have been given since it was made or loaded. With `tick`, it says whether anything has changed."""
        self.events: list[Event] = []
        self.emit = self.events.append
        self.dice_used: dict[tuple[int, str], int] = {}
        self.next_entity = WEATHER + 1
        self.population = 0
        self.blamed: set[int] | None = None
        """While somebody wants to know: the culprits that commands have named."""
        self.ground = GroundMap(rules, grid, seed, blank)
        self.signals = Listeners()
        self.positions = SpatialIndex(self.ground)
        self.systems: dict[type[System], System] = {}
        self.reacting: list[System] = []
        self._watchers: defaultdict[type[Component], list[Callable[[int, Any, Any], None]]] = defaultdict(list)
        self._timers: dict[type[Component], Timers] = {}
        self._holders: defaultdict[type[Component], dict[int, Any]] = defaultdict(dict)
        self._services: dict[Callable[[World], Any], Any] = {}
        self.watch(Position, self.positions.place)
        self.watch(Health, self.positions.count)
        self.watch(Body, self.positions.shape)

    def close(self) -> None:
        """Give back the esper world, and break the cycles that would keep the arrays alive."""
        super().close()
        for system in self.systems.values():
            vars(system).clear()
        vars(self).clear()

    def system(self, kind: type[S]) -> S:
        """This world's system or service of a kind, which is made when it is first wanted."""
        try:
            return self.systems[kind]  # type: ignore[return-value]
        except KeyError:
            self.systems[kind] = system = kind(self)
            if kind.changed is not System.changed:
                self.reacting.append(system)
            return system

    def schedule(self, kinds: Sequence[type[System]]) -> None:
        """Make these systems esper's processors, in order."""
        for kind in kinds:
            system = self.system(kind)
            self.systems[kind] = self.systems.pop(kind)  # so that `systems` is in the same order
            esper.add_processor(system)

    def validators(self, kinds: tuple[type[Component], ...]) -> list["System"]:
        """The systems that have a say in whether an entity may have these components."""
        systems: tuple[Any, ...] = tuple(self.systems)
        return [self.systems[each] for each in _validating(systems, kinds)]

    def service(self, make: Callable[["World"], T]) -> T:
        """What `make` returns, which is worked out once, when it is first wanted."""
        if make not in self._services:
            self._services[make] = make(self)
        made: T = self._services[make]
        return made

    # Entities

    if TYPE_CHECKING:

        @staticmethod
        def get(entity: int, kind: type[C]) -> C | None: ...

    else:
        get = staticmethod(esper.try_component)  # the hottest call of all, so it is not wrapped

    @staticmethod
    def need(entity: int, kind: type[C]) -> C:
        """A component that must be there."""
        component = esper.try_component(entity, kind)
        if component is None:
            World.check_exists(entity)
            raise EmberfieldError(f"entity {entity} has no {kind.__name__}")
        return component

    @staticmethod
    def check_exists(entity: int) -> None:
        if not esper.entity_exists(entity):
            raise EmberfieldError(f"there is no entity {entity!r}")

    def check_culprit(self, by: int | None) -> None:
        """Whoever is blamed must exist, or have existed."""
        if by is not None and not WEATHER < by < self.next_entity:
            raise EmberfieldError(f"by: there is no entity {by}")
        if by is not None and self.blamed is not None:
            self.blamed.add(by)

    def check_room(self, entities: int = 1) -> None:
        if self.population + entities > MAX_ENTITIES or self.next_entity + entities >= (1 << 30):
            raise EmberfieldError(f"a simulation holds at most {MAX_ENTITIES:,} entities")

    def _make(self, entity: int, components: Sequence[Component]) -> None:
        create_entity(entity, components)
        self.population += 1

    def create(self, entities: Sequence[tuple[int, Sequence[Component]]]) -> None:
        """Make entities with given ids, so that esper's ids are ours, after a load too."""
        columns: defaultdict[type[Component], dict[int, Component]] = defaultdict(dict)
        for entity, components in entities:
            self._make(entity, components)
            for component in components:
                columns[type(component)][entity] = component
        for kind in sorted(columns, key=attrgetter("__name__")):
            self._holders[kind].update(columns[kind])
            for watcher in self._watchers[kind]:
                for entity, component in columns[kind].items():
                    watcher(entity, None, component)

    def spawn(self, *components: Component) -> int:
        entity = self.next_entity
        self.next_entity += 1
        self._make(entity, ())
        for component in components:
            self.put(entity, component)
        return entity

    def put(self, entity: int, component: Component) -> None:
        kind = type(component)
        holders = self._holders[kind]
        old = holders.get(entity)
        holders[entity] = component
        if old is None:
            esper.add_component(entity, component)
        else:
            self.ids[entity][kind] = component  # no query of esper's is cached in this world, so none goes stale
        for watcher in self._watchers[kind]:
            watcher(entity, old, component)

    def take(self, entity: int, *kinds: type[Component]) -> None:
        """Remove whichever of these components an entity has."""
        for kind in kinds:
            if (old := self._holders[kind].pop(entity, None)) is not None:
                esper.remove_component(entity, kind)
                for watcher in self._watchers[kind]:
                    watcher(entity, old, None)

    def destroy(self, entity: int) -> None:
        """Remove an entity, letting each system tidy up after it."""
        before = self.components(entity)
        self.take(entity, *sorted(before, key=lambda kind: kind.__name__))
        self.announce(entity, before)
        self.discard(entity)

    def discard(self, entity: int) -> None:
        """Delete an entity that has no components."""
        esper.delete_entity(entity, immediate=True)
        self.population -= 1

    def announce(self, entity: int, before: dict[type[Component], Component]) -> None:
        """Let the systems react to an entity that has been made, edited or removed from outside them."""
        for system in self.reacting:
            system.changed(entity, before)

    @staticmethod
    def components(entity: int) -> dict[type[Component], Component]:
        found: tuple[Component, ...] = esper.components_for_entity(entity)
        return {type(component): component for component in found}

    # Indexes

    def watch(self, kind: type[C], watcher: Callable[[int, C | None, C | None], None]) -> None:
        """Call `watcher(entity, old, new)` on each change of a component, loads included: for indexes only."""
        self._watchers[kind].append(watcher)

    def holders(self, kind: type[C]) -> Mapping[int, C]:
        """A live view of the components of one kind, by entity. It is in no order, so sort what you use."""
        return self._holders[kind]

    def kinds(self) -> list[type[Component]]:
        """Those that some entity has, by name."""
        return sorted(itertools.compress(self._holders, self._holders.values()), key=attrgetter("__name__"))

    def timers(self, kind: type[Component]) -> Timers:
        """The timers of a component with a `due` field. Ask for them when the system is made."""
        if kind not in self._timers:
            self._timers[kind] = Timers()
            self.watch(kind, self._timers[kind].changed)
        return self._timers[kind]

    def first_timer(self) -> int:
        return min([timers.first() for timers in self._timers.values() if timers.due], default=NOT_DUE)

    # Dice

    def die(self, sides: int, subject: int, purpose: str) -> int:
        """One face. `subject` is an entity or, for the ground, minus a cell."""
        key = subject, purpose
        count = self.dice_used.get(key, 0)
        self.dice_used[key] = count + 1
        return die(sides, self.seed, self.now, subject, purpose, count)

    def roll(self, dice: str, subject: int, rule: str, modifier: int = 0) -> Roll:
        count, sides, bonus = parse(dice)
        faces: tuple[int, ...] = ()
        for _ in range(count):
            faces += (self.die(sides, subject, rule),)
        return Roll(rule, dice, faces, sum(faces) + bonus + modifier)

    def check(self, subject: int, rule: str, score: int, modifier: int = 0) -> Roll:
        """An ability check: d20 + modifier <= score passes."""
        face = self.die(20, subject, rule)
        return Roll(rule, "1d20", (face,), face + modifier, score, face + modifier <= score)
