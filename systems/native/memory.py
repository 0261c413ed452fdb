"""The memory that a kernel works on: integer scalars and columns, behind one pointer.

Interpreted, a column is a memoryview, which checks every index and value. Compiled, it is a bare pointer: no
reference counts, no wrap-around and no checks. Both read as Python-sized integers, so they give the same results.
"""

import ctypes
from typing import Any, ClassVar, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray


class Column(NamedTuple):
    dtype: np.dtype[Any]
    table: str
    offset: int
    grows: bool


_SCALAR = object()


def scalar() -> int:
    """Declare a 64-bit integer."""
    return cast(int, _SCALAR)


def column(dtype: str, *, table: str = "", offset: int = 0, grows: bool = False) -> memoryview:
    """Declare an integer array. Columns of one `table` are interleaved, each at its byte `offset` in the row.

    Only a column that `grows` may be passed to `reserve`; a kernel must not keep one in a variable across that call.
    """
    return cast(memoryview, Column(np.dtype(dtype), table, offset, grows))


class Memory(ctypes.Structure):
    """Base of a `@layout` class. Every table starts empty; `allocate` gives it rows."""

    columns: ClassVar[dict[str, Column]]
    row_bytes: ClassVar[dict[str, int]]

    def __init__(self) -> None:
        super().__init__()
        self._owner = id(self)
        self._tables: dict[str, NDArray[np.uint8]] = {}
        self.arrays: dict[str, NDArray[Any]] = {}
        """Each column as a NumPy view."""
        for table in self.row_bytes:
            self.allocate(table, 0)

    def allocate(self, table: str, rows: int) -> None:
        """Give a table this many rows, keeping those it has and zeroing the rest."""
        width = self.row_bytes[table]
        block = np.zeros(max(rows, 1) * width, np.uint8)
        if (old := self._tables.get(table)) is not None:
            block[: len(old)] = old[: len(block)]
        self._tables[table] = block
        setattr(self, f"_{table}_address", ctypes.addressof(ctypes.c_char.from_buffer(block.data)))
        setattr(self, f"_{table}_rows", rows)
        for name, spec in self.columns.items():
            if spec.table == table:
                view = self.arrays[name] = np.ndarray(rows, spec.dtype, block, spec.offset, (width,))
                setattr(self, name, view.data)

    def make_room(self, table: str, rows: int) -> None:
        """Make sure that a table has at least this many rows."""
        if rows > getattr(self, f"_{table}_rows"):
            self.allocate(table, rows + rows // 2 + 64)

    def whole_rows(self, table: str) -> NDArray[Any]:
        """A table as an array of whole rows."""
        return self._tables[table].view(f"V{self.row_bytes[table]}")

    def copy_table(self, other: "Memory", table: str, rows: int | None = None) -> None:
        """Copy the first rows of a table, or all of them, from memory of the same layout."""
        source = other._tables[table][: rows and rows * self.row_bytes[table]]
        self.make_room(table, len(source) // self.row_bytes[table])
        self._tables[table][: len(source)] = source

    def fill(self, name: str, values: Any) -> None:
        """Write values to the start of a column, which grows to hold them."""
        self.make_room(self.columns[name].table, len(values))
        self.arrays[name][: len(values)] = values


M = TypeVar("M", bound=Memory)


def layout(cls: type[M]) -> type[M]:
    """Turn the `scalar` and `column` declarations of a class into a C structure."""
    declared = {name: value for name, value in vars(cls).items() if value is _SCALAR or isinstance(value, Column)}
    cls.columns, cls.row_bytes = {}, {}
    words = ["_owner"]
    for name, value in declared.items():
        delattr(cls, name)
        if isinstance(value, Column):
            spec = cls.columns[name] = value._replace(table=value.table or name)
            cls.row_bytes[spec.table] = max(cls.row_bytes.get(spec.table, 0), spec.offset + spec.dtype.itemsize)
        else:
            words.append(name)
    words += [f"_{table}_{part}" for table in cls.row_bytes for part in ("address", "rows")]
    cls._fields_ = [(word, ctypes.c_int64) for word in words]
    return cls


def reserve(memory: Memory, growing: memoryview, rows: int) -> None:
    """Inside a kernel: make sure that a column has this many rows."""
    if rows > len(growing):
        table = next(spec.table for name, spec in memory.columns.items() if getattr(memory, name) is growing)
        memory.make_room(table, rows)


def prefetch(soon_needed: memoryview, row: int) -> None:
    """Inside a kernel: start fetching a row from memory. Any row will do, and only compiled code gains by it."""
