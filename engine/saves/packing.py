"""What both kinds of file share: the heading, the limit on size, and safe unpacking."""

import sys
from typing import Any, Literal, TypeVar

import msgpack
import msgspec

from ...rules.errors import EmberfieldError, shown
from ...rules.reading import convert

try:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
except ImportError:  # Python 3.14 can be built without it, and can still play
    zstd = None  # type: ignore[assignment]

T = TypeVar("T")
Kind = Literal["snapshot", "recording"]

FORMAT = 2
MAX_BYTES = (1 << 31) - 1
HEADING_BYTES = 40
BARELY = -1 << 16
"""A level of compression that leaves data about as long as it was."""
_WINDOW_BITS = 23
"""Data that needs a window of more than 8 MiB to decompress is refused."""
_KINDS: tuple[Kind, ...] = ("snapshot", "recording")

pack = msgspec.msgpack.Encoder().encode


def heading(kind: Kind, entries: int) -> bytes:
    """The start of a map whose first two entries say what the file is."""
    start: bytes = msgpack.Packer().pack_map_header(entries)
    return start + b"".join(map(pack, ("emberfield", kind, "format", FORMAT)))


RECORDING_HEADING = heading("recording", 2)


def too_large() -> EmberfieldError:
    return EmberfieldError("a snapshot or a recording is at most 2 GiB")


def as_bytes(data: Any) -> bytes:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise EmberfieldError(f"expected bytes, got {shown(data)}; to open a file, use load(path)")
    if len(data) > MAX_BYTES:
        raise too_large()
    return bytes(data)


def read_heading(data: bytes) -> tuple[Kind, int]:
    """What a file is and its format, if this version can read it."""
    if any(len(data) < len(start) and start.startswith(data[1:], 1) for start in (heading(k, 2) for k in _KINDS)):
        raise EmberfieldError(f"cut short after {len(data)} bytes" if data else "it is empty")
    reader = msgpack.Unpacker(max_buffer_size=HEADING_BYTES)
    reader.feed(data[:HEADING_BYTES])
    try:
        entries = reader.read_map_header()
        name, kind, key, version = (reader.unpack() for _ in range(4))
    except (ValueError, msgpack.UnpackException):
        raise EmberfieldError("not an Emberfield snapshot or recording") from None
    if (name, key) != ("emberfield", "format"):
        raise EmberfieldError("not an Emberfield snapshot or recording")
    if type(version) is int and version > FORMAT:
        raise EmberfieldError(f"it has format {version}, and this Emberfield reads up to {FORMAT}: upgrade Emberfield")
    if kind not in _KINDS or type(version) is not int or version < 1 or (kind == "recording" and entries != 2):
        raise EmberfieldError("its heading is damaged")
    return kind, version


def kind_of(data: bytes) -> Kind:
    return read_heading(data)[0]


def unpack(data: Any, kind: type[T], place: str) -> T:
    """Decode and check. A first pass that builds nothing refuses any length that the data does not bear out."""
    try:
        msgspec.msgpack.decode(data, type=msgspec.Raw)
        try:
            return msgspec.msgpack.decode(data, type=kind)
        except msgspec.ValidationError:
            return convert(msgspec.msgpack.decode(data), kind, place)  # fails again, with a better message
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise EmberfieldError(f"{place}: not valid msgpack: {error}") from None


def _need_zstd() -> None:
    if zstd is None:
        raise EmberfieldError("saves and recordings need compression.zstd, and this Python was built without it")


def deflate(data: bytes, level: int = 1) -> bytes:
    _need_zstd()
    return zstd.compress(data, level)


def inflate(data: bytes, most: int, place: str) -> bytes:
    """Undo `deflate`, without ever making more than `most` bytes."""
    _need_zstd()
    stream = zstd.ZstdDecompressor(options={zstd.DecompressionParameter.window_log_max: _WINDOW_BITS})
    try:
        whole = stream.decompress(data, most + 1)
    except zstd.ZstdError:
        raise EmberfieldError(f"{place}: not Zstandard data") from None
    if len(whole) > most or not stream.eof or stream.unused_data:
        raise EmberfieldError(f"{place}: the data has the wrong length")
    return whole
