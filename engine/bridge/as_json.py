"""A level in JSON's types, for games that do not pickle."""

import base64
from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np

from ...components.base import to_component
from ...components.creature import Gear, Item
from ...rules.errors import EmberfieldError
from ...rules.reading import Table, convert, to_plain
from ..saves.packing import deflate, inflate
from ..saves.snapshot import unpack_snapshot
from ..simulation import Simulation
from ..stories.chronicle import Chronicle
from .cast import Cast, Role
from .level import Level
from .tiles import Ground, to_ground


class _SavedRole(Table, frozen=True):
    key: int | str
    entity: int
    present: bool
    culprit: bool
    looks: tuple[str | None, tuple[Item, ...], tuple[Any, ...]] | None
    kinds: list[str]


class _SavedLevel(Table, frozen=True):
    format: Literal[1]
    snapshot: str
    laid: str
    """Each tile's place in `grounds`, as 32-bit integers in reading order, compressed. Both of these are base 64."""
    roofed: bool
    grounds: list[tuple[str, str, bool, str | None, list[Any]]]
    things: list[tuple[int, int, int]]
    roles: list[_SavedRole]
    stories: list[tuple[int, list[dict[str, Any]]]]


def dump_level(level: Level, cast: Cast, chronicle: Chronicle, key_id: Callable[[Any], Any]) -> dict[str, Any]:
    roles = []
    for role in cast.by_entity.values():
        saved_as = key_id(role.key)
        saved_as = int(saved_as) if isinstance(saved_as, np.integer) else saved_as
        if not isinstance(saved_as, int | str):
            raise EmberfieldError(f"to_json: give a key_id that turns {role.key!r:.60} into a string or an integer")
        roles.append(_SavedRole(saved_as, role.entity, role.present, role.culprit, role.looks, role.kinds))
    if len({role.key for role in roles}) < len(roles):
        raise EmberfieldError("to_json: key_id gives two actors the same id")
    blobs = level.sim.to_bytes(), deflate(level._laid.astype("<i4").tobytes())
    snapshot, laid = (base64.b64encode(blob).decode() for blob in blobs)
    things = [(*point, entity) for point, entity in level._things.items()]
    saved = _SavedLevel(1, snapshot, laid, level._roofed, to_plain(level._grounds), things, roles, chronicle.dump())
    plain: dict[str, Any] = to_plain(saved)
    return plain


def load_level(level: Level, chronicle: Chronicle, data: Mapping[str, Any]) -> Cast:
    saved = convert(to_plain(data, "from_json"), _SavedLevel, "from_json")
    try:
        state, origin = unpack_snapshot(base64.b64decode(saved.snapshot))
        sim = level.sim = Simulation._from_state(state)
        laid = inflate(base64.b64decode(saved.laid), 4 * sim.width * sim.height, "from_json: laid")
        level._laid = np.frombuffer(laid, "<i4").reshape(sim.height, sim.width).astype(np.int32)
    except ValueError as error:
        raise EmberfieldError(f"from_json: the level is damaged: {error}") from None
    level._roofed = saved.roofed
    level._things = {(x, y): entity for x, y, entity in saved.things}
    level._grounds = [
        to_ground(Ground(*ground[:4], tuple(map(origin.lift_component, ground[4]))), sim.rules, saved.roofed)
        for ground in saved.grounds
    ]
    with_things = np.isin(level._laid, [number for number, ground in enumerate(level._grounds) if ground.thing])
    in_place = level._things.keys() == {(x, y) for y, x in np.argwhere(with_things).tolist()}
    if not (in_place and 0 <= level._laid.min() <= level._laid.max() < len(level._grounds)):
        raise EmberfieldError("from_json: the level's tiles do not fit its map")
    chronicle.restore(saved.stories)
    roles = []
    for each in saved.roles:
        if not sim.has(each.entity, Gear if each.present else None) or each.present != bool(each.looks):
            raise EmberfieldError(f"from_json: the actor {each.key!r:.60} has no entity")
        roles.append(role := Role(each.key, each.entity))
        role.present = each.present
        role.culprit = each.culprit
        role.kinds = list(map(origin.lift_name, each.kinds))
        if each.looks:
            traits = [to_component(origin.lift_component(trait), sim.rules) for trait in each.looks[2]]
            role.looks = *each.looks[:2], tuple(traits)
    cast = Cast(roles)
    cast.rekey([role.key for role in cast.by_entity.values()])
    return cast
