"""What holds of every state that the engine makes, and so must hold of one from a file.

A system's `validate` judges what a game may ask for, before the systems have reacted. These checks are for files alone.
"""

import functools
from collections import defaultdict
from typing import Any

import numpy as np

from ...components.base import BUILT_IN, Component
from ...components.condition import (
    Burns,
    Choking,
    Cornered,
    Dead,
    Panic,
    Scorched,
    SmokeBlind,
    TooClose,
    Unconscious,
)
from ...components.creature import Health
from ...components.fire import Catching, Consumed, Fire, Flammable, Fuel, Wind, to_blame
from ...components.gases import InGas
from ...components.ground import Map
from ...rules.errors import EmberfieldError
from ...rules.spread import MAX_BURNING_TICKS
from ...systems.core.world import MAP, WEATHER, World
from ...systems.fire.ignition import Ignition
from ...systems.ground.moments import TICK_BITS
from ...systems.ground.saving import ALIGHT_ROW, GroundState
from ..commands.entities import validate
from ..game_components import MAX_KINDS

Kind = type[Component]

_CONDITIONS = (Burns, Choking, Cornered, Dead, Panic, Scorched, SmokeBlind, TooClose, Unconscious)
NEEDS: dict[Kind, tuple[Kind, ...]] = {
    Flammable: (Fuel,),
    Catching: (Flammable,),
    InGas: (Health,),
    Consumed: (Flammable, Fire),
    **dict.fromkeys(_CONDITIONS, (Health,)),
}
"""Components that are never found without certain others."""
ONLY_ON: dict[Kind, int] = {Map: MAP, Wind: WEATHER}
"""Components that belong to one of the engine's own entities."""


@functools.lru_cache(maxsize=256)
def _check_kinds(entity: int, kinds: tuple[Kind, ...]) -> tuple[tuple[Kind, str], ...]:
    """Refuse components that cannot be together, or on this entity. Returns their fields that are past ticks."""
    names = [kind.__name__ for kind in kinds]
    for kind in kinds:
        if names.count(kind.__name__) > 1:
            raise EmberfieldError(f"it has {kind.__name__} twice")
        if ONLY_ON.get(kind, entity) != entity or (entity <= WEATHER and (kind is Fire or not kind.engine_owned)):
            raise EmberfieldError(f"it cannot have {kind.__name__}")
        for other in NEEDS.get(kind, ()):
            if other not in kinds:
                raise EmberfieldError(f"it has {kind.__name__} without {other.__name__}")
    if entity <= WEATHER and (Map, Wind)[entity - MAP] not in kinds:
        raise EmberfieldError("the map or the weather is missing")
    engines = [kind for kind in kinds if kind.engine_owned]
    return tuple((kind, name) for kind in engines for name in kind.__struct_fields__ if name.endswith("since"))


def _check_alike(world: World, kinds: tuple[Kind, ...], entities: list[tuple[int, list[Component]]]) -> None:
    """Of entities that have the same kinds of component."""
    entity = entities[0][0]
    try:
        if len(kinds) > len(BUILT_IN) + MAX_KINDS:
            raise EmberfieldError("it has too many components")
        times = _check_kinds(min(entity, WEATHER + 1), kinds)
        validators = world.validators(kinds)
        checked = [place for place, kind in enumerate(kinds) if kind.check is not Component.check]
        for entity, components in entities:
            by_kind = {type(each): each for each in components}
            for kind, name in times:
                if (since := getattr(by_kind[kind], name)) is not None and since > world.now:
                    raise EmberfieldError(f"{kind.__name__}.{name} cannot be {since} at tick {world.tick}")
            for place in checked:
                components[place].check(world.rules)
            validate(world, entity, by_kind, validators)
    except EmberfieldError as error:
        raise EmberfieldError(f"entity {entity}: {error}") from None


def check_entities(world: World, entities: list[tuple[int, list[Component]]]) -> None:
    """Refuse any that the engine could not have made. The map and the weather come first."""
    alike: defaultdict[tuple[Any, ...], list[tuple[int, list[Component]]]] = defaultdict(list)
    for each in entities:
        alike[each[0] <= WEATHER and each[0], *map(type, each[1])].append(each)
    for key, members in alike.items():
        _check_alike(world, key[1:], members)


def _greatest_blame(world: World) -> int:
    """Of those that fire can pass on, apart from the ground's."""
    blames = [flame.blame for flame in world.system(Ignition).flames.values()]
    blames += [burn.blame for burns in world.ground.held.values() for burn in burns if burn]
    blames += [to_blame(fire.by) for fire in world.holders(Fire).values()]
    blames += [row[-1] for catching in world.holders(Catching).values() for row in catching.crossings]
    blames += [row[-1] for close in world.holders(TooClose).values() for row in close.sources]
    return max(blames, default=0)


def check_world(world: World, saved: GroundState) -> None:
    """Refuse parts that do not agree with each other, once all are in place."""
    grid = world.grid
    if world.get(MAP, Map) != Map(grid.width, grid.height, grid.name):
        raise EmberfieldError("the map's entity does not match its setup")
    if any(event.tick != world.now for event in world.events):
        raise EmberfieldError("events: those that are waiting belong to the next tick")
    burning = int(np.frombuffer(saved.alight, ALIGHT_ROW)["blame"].max(initial=0))
    if (culprit := max(burning, _greatest_blame(world)) >> 1) >= world.next_entity:
        raise EmberfieldError(f"a fire is blamed on entity {culprit}, which has never existed")
    held: dict[int, int] = {}
    for entity, due in world.timers(Consumed).due.items():
        if not 0 < due - world.need(entity, Fire).since <= MAX_BURNING_TICKS:
            raise EmberfieldError(f"entity {entity}: it burns for an impossible time")
        cell = world.positions.cells[entity]
        held[cell] = max(held.get(cell, 0), due << TICK_BITS)
    if held != {cell: objects.out for cell, (objects, _) in world.ground.held.items()}:
        raise EmberfieldError("ground: the cells that objects keep alight are not where the burning objects are")
