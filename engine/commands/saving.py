"""Snapshots and digests."""

import hashlib
from typing import Self

import msgpack

from ...rules.reading import convert, to_plain
from ..core import Core
from ..state import State


class Saving(Core):
    def to_bytes(self) -> bytes:
        return msgpack.packb(to_plain(self._capture()))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls.__new__(cls)._restore(convert(msgpack.unpackb(data), State, "snapshot"))

    def digest(self) -> str:
        """A checksum of the whole state."""
        return hashlib.sha256(self.to_bytes()).hexdigest()
