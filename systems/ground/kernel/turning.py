"""Finding, among the cells that have just caught or gone out, those that make other ground change."""

from ...native import entry, reserve
from .field import Field
from .layout import ALIGHT, GROUND_FUEL, MELTS, READY, ROOFED, TURNS
from .sense import shielded


@entry
def list_burnt_out(f: Field, under_roofs_too: int) -> int:
    """Put in the batch the cells that have gone out with nothing left, and turn when they do. Returns how many."""
    count = 0
    reserve(f, f.batch_cell, f.went_out_count)
    for index in range(f.went_out_count):
        cell = f.went_out[index]
        turns = f.material[f.ground[cell] & GROUND_FUEL] & TURNS or (under_roofs_too and f.state[cell] & ROOFED)
        if turns and not (f.state[cell] & (READY | ALIGHT)):
            f.batch_cell[count] = cell
            count += 1
    return count


@entry
def list_melting(f: Field) -> int:
    """Put in the batch the cells that melt under or beside those that have caught, each with the blame."""
    count = 0
    for index in range(f.caught_count):
        source = f.caught[index]
        reserve(f, f.batch_cell, count + f.ways + 1)
        for way in range(f.ways + 1):
            cell = source + f.step[way] if way < f.ways else source
            if f.material[f.ground[cell] & GROUND_FUEL] & MELTS and not (cell != source and shielded(f, source, way)):
                f.batch_cell[count] = cell
                f.batch_blame[count] = f.blame[source] if f.state[source] & ALIGHT else 0
                count += 1
    return count
