"""Smoke under a roof. It is kept by *pocket*: the cells of one 8 by 8 block that air can pass between.

A pocket has one density, which it evens out with the pockets that it touches and loses through openings. Pockets are
found when smoke first needs them, and only the smoky ones cost anything.
"""

from ..ground.access import is_alight
from ..ground.crowd import Crowd, pick
from ..ground.kernel.burn import block_of, confined, warm_block
from ..ground.kernel.field import BLOCK_BITS, WARM_BITS, Field
from ..native import Memory, column, entry, kernel, layout, reserve, scalar

FINE_BITS = 4
"""A density is in 16ths of the 0 to 255 that games see."""
DENSEST = 1023 << FINE_BITS
SIDE = 1 << BLOCK_BITS
LINKS = 16
DRAUGHT = 2
"""Smoke goes out by an opening this many times as readily as it goes on indoors."""
BLAME = (1 << 31) - 1
SMOKY, BURNING, LINKED = 1, 2, 4
UNSORTED = -1


@layout
class Pockets(Memory):
    output = scalar()
    settling = scalar()
    mixing = scalar()
    """These three are for one call of `drift`."""
    cells = scalar()

    pocket = column("i4")
    """By cell: its row below, or 0."""
    rows = scalar()
    free = scalar()
    density = column("i4", table="pockets", offset=0, grows=True)
    blame = column("i4", table="pockets", offset=4, grows=True)
    block = column("i4", table="pockets", offset=8, grows=True)
    """In a free row: the next free row."""
    size = column("u1", table="pockets", offset=12, grows=True)
    flags = column("u1", table="pockets", offset=13, grows=True)
    openings = column("u1", table="pockets", offset=14, grows=True)
    links = column("u1", table="pockets", offset=15, grows=True)
    link = column("i4", grows=True)
    """LINKS for each pocket: a pocket that it touches, above 6 bits that say along how many cells."""

    densest = scalar()
    """No pocket is denser."""
    smoky_count = scalar()
    smoky = column("i4", table="active", offset=0, grows=True)
    """The pockets marked SMOKY. One that has been dissolved stays, with a size of 0, until the next `drift`."""
    next_density = column("i4", table="active", offset=4, grows=True)
    next_blame = column("i4", table="active", offset=8, grows=True)
    scratch = column("i8", grows=True)


@kernel(inline=True)
def corner_of(f: Field, block: int) -> int:
    return (block // f.blocks_across - 1) * f.pitch * (SIDE >> 1) + (block % f.blocks_across - 1 << BLOCK_BITS)


@kernel(inline=True)
def top_line(f: Field, block: int) -> tuple[int, int]:
    """Where a block's first line starts and stops. The last block of a row may be narrow."""
    corner = corner_of(f, block)
    return corner, corner + min(SIDE, (f.pitch >> 1) - (block % f.blocks_across - 1 << BLOCK_BITS))


@kernel(inline=True)
def along(f: Field, h: Pockets, top: tuple[int, int], line: int) -> range:
    """The cells in one line of a block, as far as the field goes."""
    down = line * f.pitch + 1 >> 1
    return range(top[0] + down, min(top[1] + down, h.cells))


@kernel()
def new_pocket(f: Field, h: Pockets, block: int, seed: int) -> None:
    """Make a pocket of the UNSORTED cells that air can reach from one of them."""
    row = h.free
    if row:
        h.free = h.block[row]
    else:
        row = h.rows
        h.rows = row + 1
        reserve(h, h.size, row + 1)
        reserve(h, h.link, (row + 1) * LINKS)
    pocket, found, step, ways = h.pocket, h.scratch, f.step, min(f.ways, f.diagonals)
    found[0], pocket[seed], count, done = seed, row, 1, 0
    while done < count:
        for way in range(ways):
            cell = found[done] + step[way]
            if pocket[cell] == UNSORTED:
                found[count], pocket[cell] = cell, row
                count += 1
        done += 1
    h.density[row] = h.blame[row] = h.flags[row] = 0
    h.block[row], h.size[row] = block, count


@kernel()
def divide(f: Field, h: Pockets, block: int) -> None:
    """Find the pockets of a block."""
    pocket, solid, top = h.pocket, f.solid, top_line(f, block)
    for line in range(SIDE):
        for cell in along(f, h, top, line):
            if not pocket[cell] and not solid[cell] and confined(f, cell):
                pocket[cell] = UNSORTED
    for line in range(SIDE):
        for cell in along(f, h, top, line):
            if pocket[cell] == UNSORTED:
                new_pocket(f, h, block, cell)


@kernel(inline=True)
def pocket_of(f: Field, h: Pockets, cell: int) -> int:
    """The pocket of a cell, found now if need be; 0 if it is solid or not confined."""
    if not h.pocket[cell] and not f.solid[cell] and confined(f, cell):
        divide(f, h, block_of(f, cell))
    return h.pocket[cell]


@kernel()
def add_link(f: Field, h: Pockets, row: int, beyond: int) -> None:
    """Count one side along which a pocket touches a cell that is not solid."""
    other, link, end = pocket_of(f, h, beyond), row * LINKS, row * LINKS + h.links[row]
    while link < end and h.link[link] >> 6 != other:
        link += 1
    if not other:
        h.openings[row] = min(h.openings[row] + 1, 255)
    elif link < end:
        h.link[link] += 1
    elif h.links[row] < LINKS:
        h.link[link] = other << 6 | 1
        h.links[row] += 1


@kernel()
def find_links(f: Field, h: Pockets, row: int) -> None:
    pocket, step, ways, top = h.pocket, f.step, min(f.ways, f.diagonals), top_line(f, h.block[row])
    h.openings[row] = h.links[row] = 0
    for line in range(SIDE):
        for cell in along(f, h, top, line):
            for way in range(ways if pocket[cell] == row else 0):
                if pocket[cell + step[way]] != row and not f.solid[cell + step[way]]:
                    add_link(f, h, row, cell + step[way])
    h.flags[row] |= LINKED


@kernel(inline=True)
def mark_smoky(h: Pockets, row: int) -> None:
    if not h.flags[row] & SMOKY:
        h.flags[row] |= SMOKY
        reserve(h, h.smoky, h.smoky_count + 1)
        h.smoky[h.smoky_count] = row
        h.smoky_count += 1


@kernel(inline=True)
def add_source(f: Field, h: Pockets, cell: int) -> None:
    row = pocket_of(f, h, cell) if is_alight(f, cell) else 0
    if row and not h.flags[row] & BURNING:
        h.flags[row] |= BURNING
        mark_smoky(h, row)


@entry
def add_sources(f: Field, h: Pockets, count: int) -> int:
    """Start the smoke of the confined cells in the batch that are alight."""
    for index in range(count):
        add_source(f, h, f.batch_cell[index])
    return 0


@kernel()
def smoulder(f: Field, h: Pockets, row: int) -> None:
    """Add the smoke of a pocket's burning cells. The last of them in reading order takes the blame."""
    alight = last = 0
    pocket = h.pocket
    top = top_line(f, h.block[row])
    for line in range(SIDE):
        for cell in along(f, h, top, line):
            if pocket[cell] == row and is_alight(f, cell):
                alight, last = alight + 1, cell
    h.density[row] = min(h.density[row] + alight * h.output // h.size[row], DENSEST)
    if alight:
        h.blame[row] = f.blame[last]
    else:
        h.flags[row] &= ~BURNING


@kernel(inline=True)
def mix(f: Field, h: Pockets, index: int) -> None:
    """A pocket's next density is a mean of its own, its neighbours' and the clear air beyond its openings."""
    row = h.smoky[index]
    if not h.flags[row] & LINKED:
        find_links(f, h, row)
    density, mixing = h.density[row], h.mixing
    total, weight = density * h.size[row], h.size[row] + DRAUGHT * mixing * h.openings[row]
    densest = density << 31 | h.blame[row]
    for link in range(row * LINKS, row * LINKS + h.links[row]):
        other, share = h.link[link] >> 6, mixing * (h.link[link] & 63)
        theirs = h.density[other]
        total, weight = total + share * theirs, weight + share
        if theirs >= densest >> 31:
            densest = max(densest, theirs << 31 | h.blame[other])
        if density and not h.flags[other] & SMOKY:
            mark_smoky(h, other)
    density = total // weight
    h.next_density[index] = max(density - (density * h.settling >> 16) - (1 << FINE_BITS), 0)
    h.next_blame[index] = densest & BLAME


@kernel()
def watch_smoke(f: Field, h: Pockets, first: int) -> None:
    """Have the blocks of the smoky pockets, from one on, watched until after the next step."""
    until = f.tick + h.mixing + 1 | WARM_BITS
    for index in range(first, h.smoky_count):
        if h.size[h.smoky[index]]:
            warm_block(f, h.block[h.smoky[index]], until)
            h.densest = max(h.densest, h.density[h.smoky[index]])


@entry
def pick_in_pockets(h: Pockets, crowd: Crowd, least: int) -> int:
    count, density, pocket, cells = 0, h.density, h.pocket, crowd.cell
    for row in range(crowd.count):
        if density[pocket[cells[row]]] >> FINE_BITS >= least:
            count = pick(crowd, row, count)
    return count


@entry
def drift(f: Field, h: Pockets) -> int:
    """Play one step of the smoke. Returns how many pockets are still smoky."""
    for index in range(h.smoky_count):
        if h.flags[h.smoky[index]] & BURNING:
            smoulder(f, h, h.smoky[index])
    done = 0
    while done < h.smoky_count:
        if h.size[h.smoky[done]]:
            mix(f, h, done)
        done += 1
    h.smoky_count = 0
    for index in range(done):
        row = h.smoky[index]
        if not h.size[row]:
            h.block[row], h.free = h.free, row
        elif h.next_density[index] or h.flags[row] & BURNING:
            h.density[row], h.blame[row] = h.next_density[index], h.next_blame[index] if h.next_density[index] else 0
            h.smoky[h.smoky_count] = row
            h.smoky_count += 1
        else:
            h.density[row] = h.blame[row] = 0
            h.flags[row] &= ~SMOKY
    h.densest = 0
    watch_smoke(f, h, 0)
    return h.smoky_count


@kernel(inline=True)
def dissolve(h: Pockets, row: int) -> None:
    h.size[row] = 0
    h.flags[row] &= SMOKY
    mark_smoky(h, row)


@kernel()
def unlink_round(f: Field, h: Pockets, block: int) -> None:
    """Have the pockets that touch a block look for their links again."""
    corner = corner_of(f, block)
    for line in range(-1, SIDE + 1):
        first = corner + (line * f.pitch + 1 >> 1)
        for cell in range(first - 1, first + SIDE + 1, SIDE + 1 if 0 <= line < SIDE else 1):
            if cell >= 0:
                h.flags[h.pocket[cell]] &= ~LINKED


@kernel()
def redivide_block(f: Field, h: Pockets, block: int) -> None:
    top, was = top_line(f, block), SIDE * SIDE  # `new_pocket` has the scratch below
    for line in range(SIDE):
        for cell in along(f, h, top, line):
            row, h.pocket[cell] = h.pocket[cell], 0
            h.scratch[was] = h.density[row] << 31 | h.blame[row] if row else 0
            was += 1
            if row and h.size[row]:
                dissolve(h, row)
    fresh, was = h.smoky_count, SIDE * SIDE
    for line in range(SIDE):
        for cell in along(f, h, top, line):
            smoke = h.scratch[was]
            was += 1
            if is_alight(f, cell):
                add_source(f, h, cell)
            row = pocket_of(f, h, cell) if smoke else 0
            if row:
                h.density[row] += smoke >> 31
                h.blame[row] = smoke & BLAME
                mark_smoky(h, row)
    for index in range(fresh, h.smoky_count):
        row = h.smoky[index]
        h.density[row] //= h.size[row]
        if not h.density[row]:
            h.blame[row] = 0
    watch_smoke(f, h, fresh)


@entry
def redivide(f: Field, h: Pockets, count: int) -> int:
    """Find again the pockets of the blocks in the batch, whose walls, doors or roofs have changed. Smoke stays put."""
    for index in range(count):
        redivide_block(f, h, f.batch_cell[index])
    for index in range(count):
        unlink_round(f, h, f.batch_cell[index])
    return 0


@kernel()
def first_cell(f: Field, h: Pockets, row: int) -> int:
    """Of a pocket, in reading order; 0 if it has none."""
    top = top_line(f, h.block[row])
    for line in range(SIDE):
        for cell in along(f, h, top, line):
            if h.pocket[cell] == row:
                return cell
    return 0


@entry
def list_smoke(f: Field, h: Pockets) -> int:
    """Put in the batch each smoky pocket's first cell, density and blame. Returns how many there are."""
    count = 0
    reserve(f, f.batch_cell, h.smoky_count)
    for index in range(h.smoky_count):
        row = h.smoky[index]
        if h.size[row] and h.density[row]:
            f.batch_cell[count] = first_cell(f, h, row)
            f.batch_value[count], f.batch_blame[count] = h.density[row], h.blame[row]
            count += 1
    return count


@entry
def restore_smoke(f: Field, h: Pockets, count: int) -> int:
    """The reverse of `list_smoke`. Returns how many of the cells were in no pocket, or shared one."""
    misplaced = 0
    for index in range(count):
        row = pocket_of(f, h, f.batch_cell[index])
        if row and not h.density[row]:
            h.density[row], h.blame[row] = f.batch_value[index], f.batch_blame[index]
            mark_smoky(h, row)
        else:
            misplaced += 1
    watch_smoke(f, h, 0)
    return misplaced
