"""The two forms that a window's boards take: runs of words for machine code, and big integers for the interpreter."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import Grid
from ..ground.access import Fact, fact_flags
from ..ground.kernel.field import WAYS, Field
from .boards import MOST_RAYS, PLANES, Boards, develop, gather

_SINGLE = (
    "inside",
    "open",
    "unwalled",
    "roofed",
    "alight",
    "fuel",
    "lava",
    "fire",
    "passable",
    "flames",
    "harmful",
    "warned",
    "imminent",
    "sideways",
    "across",
    "upright",
    "blank",
)
_BOARDS = dict.fromkeys(_SINGLE, 1) | {"entries": WAYS, "clear_rays": MOST_RAYS, "planes": PLANES, "spare": 0}
_WEIGHTS = np.array([1 << bit for bit in range(PLANES)], np.uint64)

Cut = Callable[[NDArray[Any]], NDArray[Any]]
"""Takes the window's part of one of the map's flat arrays."""


class BoardForm(ABC):
    """Boards keep the form that they were made in, and the kernels that are given them run to suit it."""

    def __init__(self) -> None:
        self.boards = Boards()
        self.boards.allocate("stride", MOST_RAYS)

    def reshape(self, grid: Grid, spares: int) -> None:
        """Make empty boards for a window's own grid, with so many to spare."""
        self._bytes = ((grid.size + 63) >> 6) * 8
        self._make_room(grid, sum(_BOARDS.values()) + spares)

    def _place(self, words: int, gap: int) -> None:
        boards = self.boards
        boards.words = words
        boards.span = words + gap
        start = gap
        for name, several in _BOARDS.items():
            setattr(boards, name, start)
            start += several * boards.span

    def draw(self, board: int, flags: NDArray[Any]) -> None:
        """Make a board of a flat array's non-zero cells."""
        self._store(board, np.packbits(flags, bitorder="little").tobytes())

    def read(self, board: int) -> NDArray[np.bool_]:
        """The reverse of `draw`, perhaps with a few more cells at the end."""
        return np.unpackbits(np.frombuffer(self._fetch(board), np.uint8), bitorder="little").view(np.bool_)

    @abstractmethod
    def _fetch(self, board: int) -> bytes: ...

    @abstractmethod
    def _make_room(self, grid: Grid, count: int) -> None: ...

    @abstractmethod
    def _store(self, board: int, packed: bytes) -> None: ...

    @abstractmethod
    def find(self, board: int, field: Field, fact: Fact, origin: int, cut: Cut) -> None:
        """Make a board of the cells of which a fact is true."""

    @abstractmethod
    def develop(self) -> None:
        """Turn the picture's planes into `boards.level`."""


class Words(BoardForm):
    def __init__(self) -> None:
        super().__init__()
        self.boards.for_machine_code = 1

    def _make_room(self, grid: Grid, count: int) -> None:
        boards = self.boards
        gap = (grid.pitch >> 7) + 2
        self._place(self._bytes >> 3, gap)
        words = gap + count * boards.span
        boards.make_room("word", words)
        boards.make_room("level", 8 * self._bytes)
        boards.arrays["word"][:words] = 0

    def _fetch(self, board: int) -> bytes:
        return self.boards.arrays["word"][board : board + self.boards.words].astype("<i8").tobytes()

    def _store(self, board: int, packed: bytes) -> None:
        words = np.frombuffer(packed.ljust(self._bytes, b"\0"), "<i8")
        self.boards.arrays["word"][board : board + len(words)] = words

    def find(self, board: int, field: Field, fact: Fact, origin: int, cut: Cut) -> None:
        gather(self.boards, field, board, origin, fact.value)

    def develop(self) -> None:
        develop(self.boards)


class BigIntegers(BoardForm):
    def _make_room(self, grid: Grid, count: int) -> None:
        self._place(1, 0)
        vars(self.boards)["word"] = [0] * count

    def _fetch(self, board: int) -> bytes:
        return self.boards.word[board].to_bytes(self._bytes, "little")

    def _store(self, board: int, packed: bytes) -> None:
        self.boards.word[board] = int.from_bytes(packed, "little")

    def find(self, board: int, field: Field, fact: Fact, origin: int, cut: Cut) -> None:
        self.draw(board, fact_flags(field, fact, cut))

    def develop(self) -> None:
        boards = self.boards
        planes = boards.painted.bit_length() or 1
        packed = np.frombuffer(b"".join(map(self._fetch, range(boards.planes, boards.planes + planes))), np.uint8)
        spread = np.unpackbits(packed, bitorder="little").view(np.uint64).reshape(planes, -1)
        boards.fill("level", _WEIGHTS[:planes].dot(spread).view(np.uint8))
