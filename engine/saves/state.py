"""Everything that a run depends on, as plain data in one canonical order."""

from typing import Annotated, Any

import esper
from msgspec import Meta

from ...components.base import BUILT_IN, BUILT_IN_EVENTS, Component
from ...components.fire import Wind
from ...components.ground import Map
from ...rules import Rules
from ...rules.errors import EmberfieldError, look_up
from ...rules.grid import GridName, Order
from ...rules.reading import Table
from ...rules.units import LAST_TICK, Count, EntityId
from ...systems.core.system import System
from ...systems.core.world import MAP, WEATHER, World
from ...systems.ground.saving import GroundState, load_ground, save_ground
from ..game_components import WORLDS, saved_event
from .plausibility import check_entities, check_world

Seed = Annotated[int, Meta(ge=-(1 << 63), le=(1 << 63) - 1)]
Entities = list[tuple[int, list[Component]]]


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
    """Those of the names, and of the waiting events', that are a game's own."""
    ground: GroundState
    systems: dict[str, Any]
    events: list[Any]
    dice_used: list[tuple[int, str, Count]]
    """These two are what commands have caused and rolled since the last tick."""
    rules: Rules


def populate(world: World) -> None:
    """Give a new world its map and its weather."""
    WORLDS.add(world)
    world.create([(MAP, [Map(world.grid.width, world.grid.height, world.grid.name)]), (WEATHER, [Wind()])])
    for system in world.systems.values():
        system.begin()


def capture(world: World) -> State:
    grid = world.grid
    kinds = world.kinds()
    entities: dict[int, list[Component]] = {entity: [] for entity in sorted(esper.get_entities())}
    for kind in kinds:
        for entity, component in world.holders(kind).items():
            entities[entity].append(component)
    saved = {kind.__name__: each.save() for kind, each in world.systems.items() if kind.save is not System.save}
    games_own = {kind.__name__ for kind in kinds} - BUILT_IN.keys()
    games_own |= {type(event).__name__ for event in world.events} - BUILT_IN_EVENTS.keys()
    return State(
        Setup(grid.width, grid.height, world.seed, grid.name, grid.order),
        world.tick,
        world.next_entity,
        list(entities.items()),
        sorted(games_own),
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
    world.now = state.tick + 1
    world.next_entity = state.next_entity
    ids = [entity for entity, _ in state.entities]
    if ids[:2] != [MAP, WEATHER] or ids != sorted(set(ids)) or ids[-1] >= state.next_entity:
        raise EmberfieldError("the entities' ids are out of order")
    check_entities(world, state.entities)
    world.create(state.entities)
    load_ground(world.ground, state.ground)
    for system in world.systems.values():
        system.loaded()
    systems = {kind.__name__: system for kind, system in world.systems.items() if kind.load is not System.load}
    for name, data in state.systems.items():
        look_up("system", name, systems).load(data)
    world.events.extend(saved_event(event, state.game_components) for event in state.events)
    world.dice_used.update(((subject, purpose), count) for subject, purpose, count in state.dice_used)
    check_world(world, state.ground)
