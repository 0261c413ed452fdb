"""A level in JSON's types, for games that do not pickle."""

import base64
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from ...components.base import to_component
from ...components.creature import Gear, Item
from ...rules.errors import EmberfieldError
from ...rules.reading import Table, convert, to_plain
from ...rules.units import Count
from ..saves.origin import Origin
from ..saves.packing import deflate, inflate
from ..saves.snapshot import unpack_snapshot
from ..simulation import Simulation
from .cast import Cast, Role
from .stage import Stage
from .tiles import Ground, to_ground


class _SavedRole(Table, frozen=True):
    key: int | str
    entity: int
    present: bool
    culprit: bool
    looks: tuple[str | None, tuple[Item, ...], tuple[Any, ...]] | None
    kinds: list[str]
    item_keys: tuple[tuple[str, int | str], ...] = ()
    left_from: tuple[int, int] | None = None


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
    floor: tuple[_SavedRole, ...] = ()
    time: tuple[Annotated[int, Meta(ge=1)], Count] = (100, 0)
    """The game's units in a tick, and those that have passed since the last."""
    told: tuple[Count, Count] = (0, 0)
    runners: tuple[int, ...] = ()


def _dump_roles(cast: Cast, key_id: Callable[[Any], Any]) -> list[_SavedRole]:
    def saved(key: Any) -> int | str:
        saved_as = key_id(key)
        if not isinstance(saved_as, int | str | np.integer):
            raise EmberfieldError(f"to_json: give a key_id that turns {key!r:.60} into a string or an integer")
        return saved_as if isinstance(saved_as, int | str) else int(saved_as)

    roles = []
    for role in cast.by_entity.values():
        items = tuple([(stand_in, saved(key)) for stand_in, key in role.item_keys.items()])
        standing = role.entity, role.present, role.culprit
        roles.append(_SavedRole(saved(role.key), *standing, role.looks, role.kinds, items, role.left_from))
    if len({role.key for role in roles}) < len(roles):
        raise EmberfieldError("to_json: key_id gives two actors, or two things, the same id")
    return roles


def dump_level(level: Stage, key_id: Callable[[Any], Any]) -> dict[str, Any]:
    roles = _dump_roles(level._cast, key_id)
    floor = _dump_roles(level._floor, key_id)
    blobs = level.sim.to_bytes(), deflate(level._laid.astype("<i4").tobytes())
    snapshot, laid = (base64.b64encode(blob).decode() for blob in blobs)
    saved = _SavedLevel(
        format=1,
        snapshot=snapshot,
        laid=laid,
        roofed=level._roofed,
        grounds=to_plain(level._grounds),
        things=[(*point, entity) for point, entity in level._things.items()],
        roles=roles,
        stories=level._chronicle.dump(),
        floor=tuple(floor),
        time=(level._time_per_tick, level._spare_time),
        told=level._told,
        runners=level._runners,
    )
    plain: dict[str, Any] = to_plain(saved)
    return plain


def load_level(level: Stage, data: Mapping[str, Any]) -> None:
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
    level._chronicle.restore(saved.stories)
    level._time_per_tick, level._spare_time = saved.time
    level._told = saved.told
    level._runners = saved.runners
    level._cast = _load_roles(saved.roles, sim, origin)
    level._floor = _load_roles(saved.floor, sim, origin)


def _load_roles(saved: Iterable[_SavedRole], sim: Simulation, origin: Origin) -> Cast:
    roles = []
    for each in saved:
        if not sim.has(each.entity, Gear if each.present else None) or each.present != bool(each.looks):
            raise EmberfieldError(f"from_json: the actor {each.key!r:.60} has no entity")
        roles.append(role := Role(each.key, each.entity))
        role.present = each.present
        role.culprit = each.culprit
        role.left_from = each.left_from
        role.kinds = list(map(origin.lift_name, each.kinds))
        role.item_keys = dict(each.item_keys)
        if each.looks:
            traits = [to_component(origin.lift_component(trait), sim.rules) for trait in each.looks[2]]
            role.looks = *each.looks[:2], tuple(traits)
    cast = Cast(roles)
    cast.rekey([role.key for role in cast.by_entity.values()])
    return cast
