"""Everything that a run depends on, as plain data in one canonical order."""

from typing import Annotated, Any

import esper
from msgspec import Meta

from ..components.base import BUILT_IN, to_event
from ..components.fire import Wind
from ..components.ground import Map
from ..rules import Rules
from ..rules.errors import EmberfieldError, look_up
from ..rules.grid import GridName, Order
from ..rules.reading import Table, to_plain
from ..rules.units import LAST_TICK, Count, EntityId
from ..systems.ground_state import GroundState, load_ground, save_ground
from ..systems.world import MAP, MAX_ENTITIES, WEATHER, World
from .commands.entities import vet
from .game_components import WORLDS, saved_component

Seed = Annotated[int, Meta(ge=-(1 << 63), le=(1 << 63) - 1)]


class Setup(Table, frozen=True):
    """What a simulation is made with."""

    width: int
    height: int
    seed: Seed
    grid: GridName
    order: Order


class Contents(Table, frozen=True):
    """The part of a `State` that a recording repeats in each keyframe."""

    setup: Setup
    tick: Annotated[int, Meta(ge=0, le=LAST_TICK)]
    next_entity: EntityId
    entities: Annotated[list[tuple[EntityId, list[dict[str, Any]]]], Meta(max_length=MAX_ENTITIES)]
    """Each with its components, by name."""
    game_components: list[str]
    """Those of the names that are a game's own."""
    ground: GroundState
    systems: dict[str, Any]
    events: list[Any]
    dice_used: list[tuple[int, str, Count]]
    """These two are what commands have caused and rolled since the last tick."""


class State(Contents, frozen=True):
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
    by_name = [
        (entity, sorted(world.components(entity).values(), key=lambda each: type(each).__name__))
        for entity in sorted(esper.get_entities())
    ]
    saved = {kind.__name__: system.save() for kind, system in world.systems.items()}
    return State(
        Setup(grid.width, grid.height, world.seed, grid.name, grid.order),
        world.tick,
        world.next_entity,
        to_plain(by_name),
        sorted({type(each).__name__ for _, components in by_name for each in components} - BUILT_IN.keys()),
        save_ground(world.ground),
        {name: data for name, data in sorted(saved.items()) if data is not None},
        [event.to_dict() for event in world.events],
        sorted((*key, count) for key, count in world.dice_used.items()),
        world.rules,
    )


def restore(world: World, state: State) -> None:
    """Fill a world that has its systems and nothing else."""
    WORLDS.add(world)
    world.tick = world.ground.field.tick = state.tick
    world.now, world.next_entity = state.tick + 1, state.next_entity
    ids = [entity for entity, _ in state.entities]
    if ids[:2] != [MAP, WEATHER] or ids != sorted(set(ids)) or ids[-1] >= state.next_entity:
        raise EmberfieldError("the entities' ids are out of order")
    games_own = frozenset(state.game_components)
    for entity, data in state.entities:
        components = {type(each): each for each in [saved_component(each, world.rules, games_own) for each in data]}
        if (Map in components) != (entity == MAP) or (Wind in components) != (entity == WEATHER):
            raise EmberfieldError(f"entity {entity}: the map and the weather are not as they must be")
        vet(world, entity, components)
        world.create(entity)
        for component in components.values():
            world.put(entity, component)
    load_ground(world.ground, state.ground)
    systems = {kind.__name__: system for kind, system in world.systems.items()}
    for name, data in state.systems.items():
        look_up("system", name, systems).load(data)
    world.events.extend(map(to_event, state.events))
    world.dice_used.update(((subject, purpose), count) for subject, purpose, count in state.dice_used)
