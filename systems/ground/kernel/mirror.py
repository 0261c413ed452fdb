"""Copying a field tile by tile, ahead of a fire that is played on in the copy, and noting when cells catch there."""

from ...native import Memory, column, entry, kernel, layout, reserve, scalar
from .burn import point_of
from .field import WHEEL, Field
from .queue import earlier, entries

TILE_BITS = 4
WANTED = 1
COPIED = 2
SURROUNDED = 4


@layout
class Tiles(Memory):
    """They cover the field's own rows and columns, and so its border too."""

    across = scalar()
    down = scalar()
    cells = scalar()
    flags = column("u1")
    reach = scalar()
    """How many tiles each way are wanted round one with fire in it."""
    top = scalar()
    bottom = scalar()
    """The rows of tiles in which some may be wanted that have not been copied."""
    missing = scalar()

    row = column("i4", table="runs", offset=0, grows=True)
    first = column("i4", table="runs", offset=4, grows=True)
    stop = column("i4", table="runs", offset=8, grows=True)
    """The tiles that have just been copied."""


@kernel()
def surround(t: Tiles, row: int, column: int) -> None:
    top = max(row - t.reach, 0)
    bottom = min(row + t.reach + 1, t.down)
    for near in range(top * t.across, bottom * t.across, t.across):
        for tile in range(near + max(column - t.reach, 0), near + min(column + t.reach + 1, t.across)):
            t.flags[tile] |= WANTED
    t.flags[row * t.across + column] |= SURROUNDED
    t.top, t.bottom = min(t.top, top), max(t.bottom, bottom)


@kernel(inline=True)
def tile_of(f: Field, cell: int) -> tuple[int, int]:
    line = 2 * cell // f.pitch
    return line >> TILE_BITS, (cell - ((line * f.pitch + 1) >> 1)) >> TILE_BITS


@kernel(inline=True)
def want(f: Field, t: Tiles, cell: int) -> None:
    row, column = tile_of(f, cell)
    if not t.flags[row * t.across + column] & SURROUNDED:
        surround(t, row, column)


@entry
def copied_round(f: Field, t: Tiles, cell: int) -> int:
    """Whether all of a cell's neighbours have been copied."""
    for way in range(f.ways):
        row, column = tile_of(f, cell + f.step[way])
        if not t.flags[row * t.across + column] & COPIED:
            return 0
    return 1


@entry
def want_calendars(f: Field, t: Tiles) -> int:
    """Want the tiles round every cell that the kernel will look at: the fire's, and any that has since been put out."""
    for slot in range(3 * WHEEL):
        end = f.heads[slot]
        while end:
            for index in entries(end):
                want(f, t, f.pool[index])
            end = earlier(f, end)
    return 0


@entry
def want_cells(f: Field, t: Tiles, from_batch: int, caught: int) -> int:
    """Want the tiles round the first cells of the batch, and of those that have caught."""
    for index in range(from_batch):
        want(f, t, f.batch_cell[index])
    for index in range(caught):
        want(f, t, f.caught[index])
    return 0


def _copy_each(mine: Field, theirs: Field, start: int, stop: int) -> None:
    for cell in range(start, stop):
        mine.when[cell] = theirs.when[cell]
        mine.blame[cell] = theirs.blame[cell]
        mine.margin[cell] = theirs.margin[cell]
        mine.state[cell] = theirs.state[cell]
    for cell in range(start, stop):
        mine.ground[cell] = theirs.ground[cell]
        mine.marks[cell] = theirs.marks[cell]
        mine.solid[cell] = theirs.solid[cell]


@kernel(when_compiled=_copy_each)
def copy_cells(mine: Field, theirs: Field, start: int, stop: int) -> None:
    for table in ("cells", "ground", "marks", "solid"):
        mine.copy_rows(theirs, table, start, stop)


@kernel(inline=True)
def copy_tiles(mine: Field, theirs: Field, t: Tiles, row: int, left: int, right: int) -> None:
    for line in range(row << TILE_BITS, (row + 1) << TILE_BITS):
        start, end = (line * mine.pitch + 1) >> 1, min(((line + 1) * mine.pitch + 1) >> 1, t.cells)
        copy_cells(mine, theirs, min(start + left, end), min(start + right, end))


@entry
def copy_wanted(mine: Field, theirs: Field, t: Tiles) -> int:
    """Returns how many runs of tiles that makes."""
    runs = 0
    for row in range(t.top, t.bottom):
        first = 0
        for stop in range(t.across + 1):
            if stop < t.across and (t.flags[row * t.across + stop] & (WANTED | COPIED)) == WANTED:
                t.flags[row * t.across + stop] |= COPIED
                continue
            if first < stop:
                reserve(t, t.row, runs + 1)
                t.row[runs] = row
                t.first[runs] = first
                t.stop[runs] = stop
                runs = runs + 1
                t.missing = t.missing - (stop - first)
                copy_tiles(mine, theirs, t, row, first << TILE_BITS, stop << TILE_BITS)
            first = stop + 1
    t.top = t.down
    t.bottom = 0
    return runs


@layout
class Arrivals(Memory):
    """For a window of the map."""

    left = scalar()
    top = scalar()
    width = scalar()
    height = scalar()
    start = scalar()
    ticks = column("i4")
    """In reading order: from `start` until each cell first catches; -1 if it has not."""


@kernel(inline=True)
def note_arrival(f: Field, a: Arrivals, cell: int, ticks: int) -> None:
    x, y = point_of(f, cell)
    if 0 <= x - a.left < a.width and 0 <= y - a.top < a.height:
        place = (y - a.top) * a.width + x - a.left
        if a.ticks[place] < 0:
            a.ticks[place] = ticks


@entry
def note_alight(f: Field, a: Arrivals, count: int) -> int:
    """Of the cells in the batch."""
    for index in range(count):
        note_arrival(f, a, f.batch_cell[index], 0)
    return 0


@entry
def note_arrivals(f: Field, a: Arrivals, logged: int, all_caught: int, last_tick: int) -> int:
    """Of the ticks just played: so many that are in the log, and a last one."""
    caught = 0
    for row in range(logged + 1):
        tick, caught_to = (last_tick, all_caught) if row == logged else (f.log[3 * row], f.log[3 * row + 1])
        for index in range(caught, caught_to):
            note_arrival(f, a, f.caught[index], tick - a.start)
        caught = caught_to
    return 0
