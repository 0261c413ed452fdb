"""A `State` as the bytes of a snapshot, and back."""

import functools
import hashlib
import zlib

from msgspec import Raw
from msgspec.structs import astuple, replace

from ...rules import Rules
from ...rules.errors import EmberfieldError
from ...rules.grid import Grid
from ...rules.reading import Table
from ...systems.ground_state import array_limits
from ..state import Contents, State
from .packing import MAX_BYTES, deflate, heading, inflate, kind_of, pack, too_large, unpack

MAX_RULES_BYTES = 1 << 20
_CHECKSUM_KEY = pack("crc32") + b"\xce"


class _Snapshot(Table, frozen=True):
    emberfield: str
    format: int
    rules: Raw
    state: Raw
    crc32: int


def digest(state: State) -> str:
    """Of the facts alone: before any compression, and whatever the order of the game's arrays."""
    return hashlib.sha256(pack(replace(state, setup=replace(state.setup, order="xy")))).hexdigest()


def pack_state(state: State) -> bytes:
    arrays = {name: deflate(getattr(state.ground, name)) for name in array_limits(0)}
    return pack(replace(Contents(*astuple(state)[:-1]), ground=replace(state.ground, **arrays)))


def unpack_state(data: bytes | Raw, rules: Rules) -> State:
    state = unpack(data, Contents, "state")
    setup, ground = state.setup, state.ground
    Grid(setup.grid, setup.width, setup.height, setup.order)  # refuses a size past the limit
    limits = array_limits(setup.width * setup.height)
    arrays = {name: inflate(getattr(ground, name), most, f"ground.{name}") for name, most in limits.items()}
    if len(arrays["ground"]) != limits["ground"]:  # before a world of that size is made
        raise EmberfieldError(f"ground: it does not cover a {setup.width}x{setup.height} map")
    return replace(State(*astuple(state), rules), ground=replace(ground, **arrays))  # type: ignore[call-arg]


@functools.lru_cache(maxsize=8)
def _known_rules(data: bytes) -> Rules:
    return unpack(data, Rules, "rules")


def unpack_rules(data: Raw) -> Rules:
    if len(data) > MAX_RULES_BYTES:
        raise EmberfieldError("rules: they take at most 1 MiB")
    return _known_rules(bytes(data))


def pack_snapshot(state: State) -> bytes:
    entries = (pack("rules"), pack(state.rules), pack("state"), pack_state(state), _CHECKSUM_KEY)
    data = b"".join((heading("snapshot"), *entries))
    if len(data) + 4 > MAX_BYTES:
        raise too_large()
    return data + zlib.crc32(data).to_bytes(4)


def unpack_snapshot(data: bytes) -> State:
    if kind_of(data) != "snapshot":
        raise EmberfieldError("it is a recording, not a snapshot: open it with replay or Recording.load")
    if not data[:-4].endswith(_CHECKSUM_KEY):
        raise EmberfieldError("the snapshot does not end with its checksum: it was cut short, added to or damaged")
    if zlib.crc32(memoryview(data)[:-4]) != int.from_bytes(data[-4:]):
        raise EmberfieldError("the snapshot is damaged: its checksum does not match")
    snapshot = unpack(data, _Snapshot, "snapshot")
    return unpack_state(snapshot.state, unpack_rules(snapshot.rules))
