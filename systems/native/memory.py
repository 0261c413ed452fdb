"""The memory that a kernel works on: integer scalars and columns, behind one pointer.

Interpreted, a column is a memoryview, which checks every index and value. Compiled, it is a bare pointer: no
reference counts, no wrap-around and no checks. Both read as Python-sized integers, so they give the same results.
"""

import ctypes
import mmap
import sys
import weakref
from _tracemalloc import is_tracing  # `tracemalloc` itself is slow to import
from typing import Any, ClassVar, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray


class Column(NamedTuple):
    dtype: np.dtype[Any]
    table: str
    offset: int
    grows: bool


_SCALAR = object()
_NO_BYTES = np.zeros(0, np.uint8)


def scalar() -> int:
    """Declare a 64-bit integer."""
    return cast(int, _SCALAR)


def column(dtype: str, *, table: str = "", offset: int = 0, grows: bool = False) -> memoryview:
    """Declare an integer array. Columns of one `table` are interleaved, each at its byte `offset` in the row.

    Only a column that `grows` may be passed to `reserve`; a kernel must not keep one in a variable across that call.
    """
    return cast(memoryview, Column(np.dtype(dtype), table, offset, grows))


def _in_small_pages(size: int) -> NDArray[np.uint8]:
    """Zeroes, untouched as yet, without the huge pages that NumPy asks Linux for from 4 MiB on.

    A front touches a little of every row, and in a virtual machine that is far slower in huge pages. `malloc` will not
    do, as it hands out again what NumPy has freed.
    """
    if sys.platform != "linux":
        return np.zeros(size, np.uint8)
    block = np.frombuffer(mmap.mmap(-1, size, mmap.MAP_PRIVATE), np.uint8)
    if is_tracing():  # so that memory profilers count it, as they do NumPy's own
        place = np.lib.tracemalloc_domain, ctypes.c_size_t(block.ctypes.data)
        ctypes.pythonapi.PyTraceMalloc_Track(*place, ctypes.c_size_t(size))
        weakref.finalize(block, ctypes.pythonapi.PyTraceMalloc_Untrack, *place)
    return block


class Memory(ctypes.Structure):
    """Base of a `@layout` class. Every table starts empty; `allocate` gives it rows."""

    columns: ClassVar[dict[str, Column]]
    row_bytes: ClassVar[dict[str, int]]
    _members: ClassVar[dict[str, list[tuple[str, Column]]]]
    _empty: ClassVar[dict[str, NDArray[Any]]]
    _words: ClassVar[dict[str, tuple[str, str]]]
    _no_rows: ClassVar[list[tuple[str, memoryview]]]
    most_rows = 0
    """The most that any table has had."""

    def __init__(self) -> None:
        super().__init__()
        self._owner = id(self)
        self._tables: dict[str, NDArray[np.uint8]] = {}
        self.arrays = self._empty.copy()
        """Each column as a NumPy view."""
        for name, view in self._no_rows:
            setattr(self, name, view)

    def allocate(self, table: str, rows: int) -> None:
        """Give a table this many rows, keeping those it has and zeroing the rest."""
        size = (rows or 1) * self.row_bytes[table]
        a_list = self._members[table][0][1].grows
        block = np.zeros(size, np.uint8) if a_list or size < (1 << 22) else _in_small_pages(size)
        if (old := self._tables.get(table)) is not None:
            block[: len(old)] = old[: len(block)]
        self._tables[table] = block
        (address, length) = self._words[table]
        width = self.row_bytes[table]
        setattr(self, address, ctypes.addressof(ctypes.c_char.from_buffer(block.data)))
        setattr(self, length, rows)
        self.most_rows = max(self.most_rows, rows)
        for name, spec in self._members[table]:
            view = self.arrays[name] = np.ndarray(rows, spec.dtype, block, spec.offset, width)
            setattr(self, name, view.data)

    def share(self, other: "Memory", *tables: str) -> None:
        """Use the very tables of memory of the same layout. This one must not write to them; neither may grow them."""
        for table in tables:
            self._tables[table] = other._tables[table]
            for word in self._words[table]:
                setattr(self, word, getattr(other, word))
            for name, _ in self._members[table]:
                self.arrays[name] = other.arrays[name]
                setattr(self, name, getattr(other, name))

    def make_room(self, table: str, rows: int) -> None:
        """Make sure that a table has at least this many rows."""
        if rows > len(self.arrays[self._members[table][0][0]]):
            self.allocate(table, rows + rows // 2 + 64)

    def whole_rows(self, table: str) -> NDArray[Any]:
        """A table as an array of whole rows."""
        return self._tables.get(table, _NO_BYTES).view(f"V{self.row_bytes[table]}")

    def copy_rows(self, other: "Memory", table: str, start: int, stop: int) -> None:
        """Copy rows of a table, as many of them as there are, from memory of the same layout."""
        if table in other._tables:
            first = start * self.row_bytes[table]
            source = other._tables[table][first : stop * self.row_bytes[table]]
            self._tables[table][first : first + len(source)] = source

    def fill(self, name: str, values: Any) -> None:
        """Write values to the start of a column, which grows to hold them."""
        if (count := len(values)) > len(self.arrays[name]):
            self.make_room(self.columns[name].table, count)
        self.arrays[name][:count] = values


M = TypeVar("M", bound=Memory)


def layout(cls: type[M]) -> type[M]:
    """Turn the `scalar` and `column` declarations of a class into a C structure."""
    declared = {name: value for name, value in vars(cls).items() if value is _SCALAR or isinstance(value, Column)}
    cls.columns = {}
    cls.row_bytes = {}
    cls._members = {}
    cls._empty = {}
    words = ["_owner"]
    for name, value in declared.items():
        delattr(cls, name)
        if isinstance(value, Column):
            spec = cls.columns[name] = value._replace(table=value.table or name)
            cls.row_bytes[spec.table] = max(cls.row_bytes.get(spec.table, 0), spec.offset + spec.dtype.itemsize)
            cls._members.setdefault(spec.table, []).append((name, spec))
            cls._empty[name] = np.zeros(0, spec.dtype)
        else:
            words.append(name)
    cls._no_rows = [(name, empty.data) for name, empty in cls._empty.items()]
    cls._words = {table: (f"_{table}_address", f"_{table}_rows") for table in cls.row_bytes}
    words += [word for pair in cls._words.values() for word in pair]
    cls._fields_ = [(word, ctypes.c_int64) for word in words]
    return cls


def reserve(memory: Memory, growing: memoryview, rows: int) -> None:
    """Inside a kernel: make sure that a column has this many rows."""
    if rows > len(growing):
        table = next(spec.table for name, spec in memory.columns.items() if getattr(memory, name) is growing)
        memory.make_room(table, rows)


def prefetch(soon_needed: memoryview, row: int) -> None:
    """Inside a kernel: start fetching a row from memory. Any row will do, and only compiled code gains by it."""


def compiled() -> bool:
    """Inside a kernel: whether it is compiled. Only for work that changes no result, such as `prefetch`."""
    return False
