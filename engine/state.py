"""Everything that a run depends on, as plain data in one canonical order."""

import functools
from contextlib import suppress
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Annotated, Any, Union

import esper
import msgspec
from msgspec import Meta

from ..components.base import BUILT_IN, COMPONENTS, Component, to_event
from ..components.fire import Wind
from ..components.ground import Map
from ..rules import Rules
from ..rules.errors import EmberfieldError, look_up
from ..rules.grid import GridName, Order
from ..rules.reading import Table, to_plain
from ..rules.units import LAST_TICK, Count, EntityId
from ..systems.ground_state import GroundState, load_ground, save_ground
from ..systems.world import MAP, WEATHER, System, World
from .game_components import WORLDS, saved_component
from .plausibility import check_entity, check_world

Seed = Annotated[int, Meta(ge=-(1 << 63), le=(1 << 63) - 1)]
Entities = list[tuple[EntityId, list[dict[str, Any]]]]
_name = attrgetter("__class__.__name__")


class Setup(Table, frozen=True):
    """What a simulation is made with."""

    width: int
    height: int
    seed: Seed
    grid: GridName
    order: Order


class State(Table, frozen=True):
    setup: Setup
    tick: Annotated[int, Meta(ge=0, le=LAST_TICK)]
    next_entity: EntityId
    entities: Entities
    """Each with its components, by name."""
    game_components: list[str]
    """Those of the names that are a game's own."""
    ground: GroundState
    systems: dict[str, Any]
    events: list[Any]
    dice_used: list[tuple[int, str, Count]]
    """These two are what commands have caused and rolled since the last tick."""
    rules: Rules


def populate(world: World) -> None:
    """Give a new world its map and its weather."""
    WORLDS.add(world)
    for entity, component in ((MAP, Map(world.grid.width, world.grid.height, world.grid.name)), (WEATHER, Wind())):
        world.create(entity)
        world.put(entity, component)
    for system in world.systems.values():
        system.begin()


def capture(world: World) -> State:
    grid = world.grid
    entities: list[tuple[int, list[Component]]] = [
        (entity, sorted(esper.components_for_entity(entity), key=_name)) for entity in sorted(esper.get_entities())
    ]
    kinds = set(map(type, chain.from_iterable(map(itemgetter(1), entities))))
    saved = {kind.__name__: system.save() for kind, system in world.systems.items()}
    return State(
        Setup(grid.width, grid.height, world.seed, grid.name, grid.order),
        world.tick,
        world.next_entity,
        to_plain(entities),
        sorted({kind.__name__ for kind in kinds} - BUILT_IN.keys()),
        save_ground(world.ground),
        {name: data for name, data in sorted(saved.items()) if data is not None},
        [event.to_dict() for event in world.events],
        sorted((*key, count) for key, count in world.dice_used.items()),
        world.rules,
    )


@functools.lru_cache(maxsize=4)
def _entities_of(kinds: tuple[type[Component], ...]) -> Any:
    component: Any = Union[kinds]  # noqa: UP007
    return list[tuple[int, list[component]]]


def _built(state: State) -> list[tuple[int, list[Component]]]:
    """In one call if all is well and every component is registered; one at a time otherwise."""
    built: list[tuple[int, list[Component]]] = []
    with suppress(ValueError, EmberfieldError):
        built = msgspec.convert(state.entities, _entities_of(tuple(COMPONENTS.values())), builtin_types=(bytes,))
    games_own = frozenset(state.game_components)
    for entity, saved in state.entities[len(built) :]:
        try:
            built.append((entity, [saved_component(each, state.rules, games_own) for each in saved]))
        except EmberfieldError as error:
            raise EmberfieldError(f"entity {entity}: {error}") from None
    return built


def restore(world: World, state: State) -> None:
    """Fill a world that has its systems and nothing else."""
    WORLDS.add(world)
    world.tick = world.ground.field.tick = state.tick
    world.now, world.next_entity = state.tick + 1, state.next_entity
    ids = [entity for entity, _ in state.entities]
    if ids[:2] != [MAP, WEATHER] or ids != sorted(set(ids)) or ids[-1] >= state.next_entity:
        raise EmberfieldError("the entities' ids are out of order")
    for entity, given in _built(state):
        try:
            check_entity(world, entity, given)
        except EmberfieldError as error:
            raise EmberfieldError(f"entity {entity}: {error}") from None
        world.create(entity)
        for component in given:
            world.put(entity, component)
    load_ground(world.ground, state.ground)
    for system in world.systems.values():
        system.ground_loaded()
    systems = {kind.__name__: system for kind, system in world.systems.items() if kind.load is not System.load}
    for name, data in state.systems.items():
        look_up("system", name, systems).load(data)
    world.events.extend(map(to_event, state.events))
    world.dice_used.update(((subject, purpose), count) for subject, purpose, count in state.dice_used)
    check_world(world, state.ground)
