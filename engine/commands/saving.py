"""Snapshots, digests, copies and recordings."""

import copy
from typing import Any, Self

from ...rules.reading import FilePath
from ...systems.core.esper_world import lock
from ...systems.core.interrupts import uninterrupted
from ..core import Core
from ..saves.files import named, read_file, write_file
from ..saves.packing import as_bytes
from ..saves.recording import Recording
from ..saves.snapshot import digest, pack_snapshot, unpack_snapshot

_REBUILT = ("_world", "_schedule", "_observers")
"""The attributes that a copy makes for itself."""


class Saving(Core):
    def to_bytes(self) -> bytes:
        """A snapshot: everything that the rest of the run depends on, its rules included."""
        return pack_snapshot(self._capture())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The simulation in a snapshot. Nothing in it is run, and anything wrong with it is an `EmberfieldError`."""
        return cls._from_state(unpack_snapshot(as_bytes(data))[0])

    def save(self, path: FilePath) -> None:
        """Write a snapshot. Whatever goes wrong, the file is either the old one or the new one, whole."""
        write_file(path, self.to_bytes())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """The simulation in a snapshot's file."""
        data = read_file(path)
        with named(path):
            return cls.from_bytes(data)

    def digest(self) -> str:
        """A checksum of the whole state. Simulations with the same digest go on in the same way."""
        return digest(self._capture())

    def record(
        self, path: FilePath | None = None, *, keyframe_ticks: int | None = None, trace: bool = False
    ) -> Recording:
        """Record from now until the result is closed, or its `with` block ends: to a file, or in memory.

        Seeking plays at most `keyframe_ticks`. `trace` is slow, and lets a divergence name the system and the field.
        """
        with lock:
            return uninterrupted(Recording._begin, self, path, keyframe_ticks, trace)

    def __getstate__(self) -> dict[str, Any]:
        """The game's systems and a subclass's attributes."""
        state = {name: value for name, value in vars(self).items() if name not in _REBUILT}
        return state | {"_game_systems": list(self._game_systems), "_unreported": list(self._unreported)}

    def __reduce__(self) -> tuple[Any, ...]:
        """The simulation is whole before the game's objects are made, so those can refer to it and use it."""
        return type(self).from_bytes, (self.to_bytes(),), self.__getstate__()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = self._from_state(self._capture())
        vars(twin).update(copy.deepcopy(self.__getstate__(), memo))
        return twin
