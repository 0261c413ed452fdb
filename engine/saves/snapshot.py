"""A `State` as the bytes of a snapshot, and back."""

import functools
import hashlib
import zlib
from contextlib import suppress
from typing import Any, Union

import msgpack
import msgspec
import numpy as np
from msgspec import Raw
from msgspec.structs import astuple, fields, replace

from ...components.base import COMPONENTS, Component
from ...rules import Rules
from ...rules.errors import EmberfieldError
from ...rules.grid import Grid
from ...rules.reading import Table
from ...rules.units import EntityId
from ...systems.core.world import MAX_ENTITIES, WEATHER
from ...systems.ground.saving import ARRAYS
from ..game_components import saved_component
from .files import named
from .old.origins import origin_of
from .origin import RELEASE, Origin, Release
from .packing import MAX_BYTES, deflate, heading, inflate, kind_of, pack, too_large, unpack
from .state import Entities, State

MAX_RULES_BYTES = 1 << 20
_CHECKSUM_KEY = pack("crc32") + b"\xce"


class _Snapshot(Table, frozen=True):
    emberfield: str
    format: int
    rules: Raw
    state: Raw
    crc32: int
    release: Release | None = None


_Contents: Any = msgspec.defstruct(
    "Contents",
    [(field.name, Raw if field.name == "entities" else field.type) for field in fields(State)[:-1]],
    bases=(Table,),
)
"""A `State` without its last field, the rules, which a recording holds only once."""


def digest(state: State) -> str:
    """Of the facts alone: before any compression, and whatever the order of the game's arrays."""
    return hashlib.sha256(pack(replace(state, setup=replace(state.setup, order="xy")))).hexdigest()


def _pack_array(data: bytes, row: int) -> bytes:
    """The first byte of every row, then the second, and so on: like bytes together compress far better."""
    return deflate(np.frombuffer(data, np.uint8).reshape(-1, row).T.tobytes()) if data else b""


def _unpack_array(data: bytes, row: int, most_rows: int, place: str) -> bytes:
    planes = inflate(data, row * most_rows, place) if data else b""
    count, spare = divmod(len(planes), row)
    if spare:
        raise EmberfieldError(f"{place}: the data has the wrong length")
    if row == 1 or not count:
        return planes
    rows, columns = np.empty((count, row), np.uint8), np.frombuffer(planes, np.uint8).reshape(row, count)
    for byte in range(row):
        rows[:, byte] = columns[byte]
    return rows.tobytes()


def pack_state(state: State) -> bytes:
    """All but the rules."""
    arrays = {name: _pack_array(getattr(state.ground, name), row) for name, (row, _) in ARRAYS.items()}
    return pack(replace(_Contents(*astuple(state)[:-1]), ground=replace(state.ground, **arrays)))


def unpack_state(data: bytes | Raw, origin: Origin) -> State:
    contents = unpack(data, _Contents, "state")
    setup = contents.setup
    ground = contents.ground
    Grid(setup.grid, setup.width, setup.height, setup.order)  # refuses a size past the limit
    cells = setup.width * setup.height
    arrays = {
        name: _unpack_array(getattr(ground, name), row, rows * cells, f"ground.{name}")
        for name, (row, rows) in ARRAYS.items()
    }
    if len(arrays["ground"]) != cells:  # before a world of that size is made
        raise EmberfieldError(f"ground: it does not cover a {setup.width}x{setup.height} map")
    games_own = sorted(map(origin.lift_name, contents.game_components))
    packed = origin.lift_entities(contents.entities, contents.game_components)
    entities = _unpack_entities(packed, origin.rules, games_own)
    contents = replace(contents, ground=replace(ground, **arrays), entities=entities, game_components=games_own)
    return origin.lift_state(State(*astuple(contents), origin.rules))  # type: ignore[call-arg]


@functools.lru_cache(maxsize=4)
def _entities_of(kinds: tuple[type[Component], ...]) -> msgspec.msgpack.Decoder[Entities]:
    component: Any = Union[kinds]  # noqa: UP007
    return msgspec.msgpack.Decoder(list[tuple[EntityId, list[component]]])


def _unpack_entities(data: Raw, rules: Rules, games_own: list[str]) -> Entities:
    """They are counted first. Then they are built in one call if all is well and every component is registered."""
    reader = msgpack.Unpacker(read_size=5)
    reader.feed(bytes(memoryview(data)[:5]))
    with suppress(ValueError):  # not an array at all, which `unpack` explains
        if reader.read_array_header() > MAX_ENTITIES + WEATHER:
            raise EmberfieldError(f"a simulation holds at most {MAX_ENTITIES:,} entities")
    with suppress(ValueError, TypeError, OverflowError, RecursionError, EmberfieldError):
        return _entities_of(tuple(COMPONENTS.values())).decode(data)
    entities = []
    names = frozenset(games_own)
    for entity, saved in unpack(data, list[tuple[EntityId, list[dict[str, Any]]]], "entities"):
        with named(f"entity {entity}"):
            entities.append((entity, [saved_component(each, rules, names) for each in saved]))
    return entities


def _within_limit(rules: bytes | Raw) -> bytes:
    if len(rules) > MAX_RULES_BYTES:
        raise EmberfieldError("rules: saved rules take at most 1 MiB")
    return bytes(rules)


def pack_rules(rules: Rules) -> bytes:
    return _within_limit(pack(rules))


def read_origin(format: int, release: str | None, rules: Raw) -> Origin:
    return origin_of(format, release, _within_limit(rules))


def pack_snapshot(state: State) -> bytes:
    entries = (pack("release"), pack(RELEASE), pack("rules"), pack_rules(state.rules), pack("state"), pack_state(state))
    data = b"".join((heading("snapshot", len(_Snapshot.__struct_fields__)), *entries, _CHECKSUM_KEY))
    if len(data) + 4 > MAX_BYTES:
        raise too_large()
    return data + zlib.crc32(data).to_bytes(4)


def unpack_snapshot(data: bytes) -> tuple[State, Origin]:
    if kind_of(data) != "snapshot":
        raise EmberfieldError("it is a recording, not a snapshot: open it with replay or Recording.load")
    if not data[:-4].endswith(_CHECKSUM_KEY):
        raise EmberfieldError("the snapshot does not end with its checksum: it was cut short, added to or damaged")
    if zlib.crc32(memoryview(data)[:-4]) != int.from_bytes(data[-4:]):
        raise EmberfieldError("the snapshot is damaged: its checksum does not match")
    snapshot = unpack(data, _Snapshot, "snapshot")
    origin = read_origin(snapshot.format, snapshot.release, snapshot.rules)
    return unpack_state(snapshot.state, origin), origin
