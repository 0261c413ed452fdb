"""Who is to blame for each cell of a gas: a list of blames, and a place in it for each cell."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .air import Airways
from .volume import Volume

MOST_CULPRITS = 1 << 16
"""Beyond this many at a time, more gas is nobody's."""


class Culprits:
    """One culprit takes no room in the cells, and up to 256 take a byte. Only the cells that have gas mean anything."""

    def __init__(self, airways: Airways, volume: Volume) -> None:
        self._airways = airways
        self._air = airways.air
        self._volume = volume
        self.blames: list[int] = []
        self._owners: dict[int, int] = {}

    def _plane(self, byte: int) -> NDArray[np.uint8]:
        return self._volume.arrays["owner"][byte * self._air.places + self._air.origin :]

    def _owners_of(self, cells: NDArray[Any]) -> NDArray[np.int64]:
        owners = np.zeros(len(cells), np.int64)
        for byte in range(self._volume.owner_bytes):
            owners |= self._plane(byte)[cells].astype(np.int64) << (8 * byte)
        return owners

    def at(self, cell: int) -> int:
        v = self._volume
        place = self._air.origin + cell
        owner = v.owner[place] if v.owner_bytes else 0
        return self.blames[owner | (v.owner[self._air.places + place] << 8) if v.owner_bytes > 1 else owner]

    def of(self, cells: NDArray[Any]) -> NDArray[np.int64]:
        blames: NDArray[np.int64] = np.array(self.blames, np.int64)[self._owners_of(cells)]
        return blames

    def have_room_for(self, blames: Collection[int]) -> bool:
        new = sum(blame not in self._owners for blame in blames)
        return len(self.blames) + new <= (1 << (8 * self._volume.owner_bytes))

    def keep_only(self, cells: NDArray[Any], coming: Collection[int]) -> None:
        """Forget all but the culprits of some cells, and make room for more."""
        kept, owners = np.unique(self.of(cells), return_inverse=True)
        self.blames = kept.tolist()
        self._owners = {blame: owner for owner, blame in enumerate(self.blames)}
        count = len(self._owners.keys() | set(coming))
        v = self._volume
        if (needed := 0 if count < 2 else 1 if count < 224 else 2) > v.owner_bytes:
            v.owner_bytes = needed
            v.allocate("owner", needed * self._air.places)
            self._airways.make_room_for_owners()
        for byte in range(v.owner_bytes):
            self._plane(byte)[cells] = (owners >> (8 * byte)) & 255

    def owner(self, blame: int) -> int:
        """There must be room for it."""
        if blame not in self._owners:
            if blame and len(self.blames) >= MOST_CULPRITS - 1:
                return self.owner(0)
            self._owners[blame] = len(self.blames)
            self.blames.append(blame)
        return self._owners[blame]
