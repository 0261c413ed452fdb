"""Smoke under a roof: it spreads from cell to cell, leaves by openings, and settles. Only smoky cells cost anything."""

from .field.burn import block_of, confined
from .field.layout import ALIGHT, Field
from .native import Memory, column, entry, kernel, layout, reserve, scalar

MOST = 16_383
BLAME = (1 << 31) - 1


@layout
class Haze(Memory):
    output = scalar()
    settling = scalar()
    noticed = scalar()

    slot = column("i4")
    """By cell: its row below, or 0. Row 0 stays empty."""
    rows = scalar()
    cell = column("i4", table="smoky", offset=0, grows=True)
    amount = column("i4", table="smoky", offset=4, grows=True)
    blame = column("i4", table="smoky", offset=8, grows=True)
    gathered = column("i4", table="smoky", offset=12, grows=True)
    strongest = column("i8", table="smoky", offset=16, grows=True)
    """The largest share that the cell has gathered this tick, above that share's blame."""

    blocks = column("i4", grows=True)
    """Occupied blocks with noticeable smoke."""


@kernel(inline=True)
def add_row(h: Haze, cell: int) -> int:
    row = h.slot[cell] = h.rows
    h.rows = row + 1
    reserve(h, h.cell, row + 1)
    h.cell[row] = cell
    h.amount[row] = h.blame[row] = h.gathered[row] = h.strongest[row] = 0
    return row


@entry
def add_sources(f: Field, h: Haze, count: int) -> int:
    """Start the smoke of the confined cells in the batch that are alight."""
    for index in range(count):
        cell = f.batch_cell[index]
        if f.state[cell] & ALIGHT and not h.slot[cell] and confined(f, cell):
            add_row(h, cell)
    return 0


@kernel()
def share_out(f: Field, h: Haze) -> None:
    """Each cell passes an equal share to each open side. What goes out from under the roof is lost."""
    ways, solid, slot = min(f.ways, f.diagonals), f.solid, h.slot
    steps = f.step
    for row in range(1, h.rows):
        cell, kept = h.cell[row], h.amount[row]
        share = kept // (ways + 1)
        claim = share << 31 | h.blame[row]
        if share:
            for way in range(ways):
                other = cell + steps[way]
                if solid[other]:
                    continue
                kept -= share
                target = slot[other] or (add_row(h, other) if confined(f, other) else 0)
                if target:
                    h.gathered[target] += share
                    if claim > h.strongest[target]:
                        h.strongest[target] = claim
        h.gathered[row] += kept
        if claim > h.strongest[row] and kept:
            h.strongest[row] = claim


@entry
def drift(f: Field, h: Haze, recheck: int) -> int:
    """Play one tick. `recheck` says that roofs or walls have changed. Returns the length of `blocks`."""
    share_out(f, h)
    rows, blocks, settling, noticed = 1, 0, h.settling, h.noticed
    for row in range(1, h.rows):
        cell, amount, blame = h.cell[row], h.gathered[row], h.strongest[row] & BLAME
        alight = f.state[cell] & ALIGHT
        if alight:
            amount, blame = min(amount + h.output, MOST), f.blame[cell]
        amount -= amount // settling + 1
        if (not alight and (amount <= 0 or f.solid[cell])) or (recheck and not confined(f, cell)):
            h.slot[cell] = 0
            continue
        h.slot[cell], h.cell[rows], h.amount[rows], h.blame[rows] = rows, cell, max(amount, 0), blame
        h.gathered[rows] = h.strongest[rows] = 0
        rows += 1
        if amount >= noticed and f.watching:
            block = block_of(f, cell)
            if f.occupied[block] == 1:
                f.occupied[block] = 2
                reserve(h, h.blocks, blocks + 1)
                h.blocks[blocks] = block
                blocks += 1
    for index in range(blocks):
        f.occupied[h.blocks[index]] = 1
    h.rows = rows
    return blocks
