"""Three calendars of cells (arrivals, burn-outs, checks), each a wheel of slots that hold chains of chunks.

An entry is only a reminder to look at a cell. Nothing is ever cancelled: whoever takes an entry checks the cell, and
puts it back if it is due on a later turn of the wheel.
"""

from ...native import kernel, prefetch, reserve
from .field import WHEEL, Field

CHUNK = 128
"""A chunk's first word links to the chunk before; 0 ends the chain. A link or head points past the last entry."""
AHEAD = 6
"""How far down a list cells are fetched. On a large map each row is a page of its own, and slow to come by."""


@kernel(inline=True)
def fetch_around(f: Field, cell: int) -> None:
    for row in range(-1, 2):
        prefetch(f.state, cell + row * (f.pitch >> 1) - 1)
        prefetch(f.state, cell + row * (f.pitch >> 1) + 1)


@kernel()
def new_chunk(f: Field, link: int) -> int:
    chunk = f.pool_free
    if chunk:
        f.pool_free = f.pool[chunk]
    else:
        chunk = f.pool_used
        f.pool_used = chunk + CHUNK
        reserve(f, f.pool, chunk + CHUNK)
    f.pool[chunk] = link
    return chunk + 1


@kernel(inline=True)
def push(f: Field, slot: int, cell: int, wanted: bool = True) -> None:
    """`wanted` spares the caller a branch that cannot be predicted."""
    end = f.heads[slot]
    if not (end & (CHUNK - 1)):
        end = new_chunk(f, end)
    f.pool[end] = cell
    f.heads[slot] = end + wanted


@kernel(inline=True)
def entries(end: int) -> range:
    """Where in the pool the entries are, of the chunk whose entries stop at `end`."""
    return range(((end - 1) & -CHUNK) + 1, end)


@kernel(inline=True)
def upcoming(f: Field, end: int, index: int) -> int:
    """A cell to fetch: the one at an index or, past the chunk's end, its last."""
    return f.pool[min(index, end - 1)]


@kernel(inline=True)
def earlier(f: Field, end: int) -> int:
    """The end of the chunk before."""
    return f.pool[(end - 1) & -CHUNK]


@kernel(inline=True)
def take(f: Field, slot: int) -> int:
    """Empty a slot, and return the end of its last chunk."""
    end = f.heads[slot]
    f.heads[slot] = 0
    return end


@kernel(inline=True)
def release(f: Field, end: int) -> int:
    """Free a chunk that has been read, and return the end of the one before."""
    chunk = (end - 1) & -CHUNK
    link = f.pool[chunk]
    f.pool[chunk] = f.pool_free
    f.pool_free = chunk
    return link


@kernel()
def empty(f: Field, calendar: int) -> None:
    for slot in range(calendar, calendar + WHEEL):
        end = take(f, slot) if f.heads[slot] else 0
        while end:
            end = release(f, end)
