"""Adding gas to the cells in the field's batch, which all differ: `batch_value` to each, owned by `batch_blame`."""

import numpy as np

from ...rules.arrays import distinct
from ...rules.gases import MOST_GAS
from ...rules.grid import BORDER_ROWS
from ..ground.kernel.field import Field
from ..native import compiled, entry, kernel, prefetch
from .air import BAND, GROUP, MOST_REACH, Air
from .volume import Volume, take_stock, wake

AHEAD = 16
FEW = 12
"""Up to this many cells, a loop is quicker than NumPy."""


def _pour_by_loop(air: Air, v: Volume, f: Field, count: int, limited: int, insists: int) -> None:
    for index in range(count):
        cell = f.batch_cell[index]
        if compiled():
            prefetch(v.amount, air.origin + f.batch_cell[min(index + AHEAD, count - 1)])
        place = air.origin + cell
        dose = f.batch_value[index]
        before = v.amount[place]
        after = min(before + dose, f.batch_when[index] if limited else MOST_GAS)
        if after > before and (before or not f.solid[cell]):
            v.amount[place] = after
            for byte in range(v.owner_bytes if insists or dose >= before else 0):
                v.owner[byte * air.places + place] = (f.batch_blame[index] >> (8 * byte)) & 255
            if not (before and v.fades):  # or it is awake already
                row = 2 * cell // air.pitch
                group = (cell - ((row * air.pitch + 1) >> 1) - 1) // GROUP
                wake(air, v, (row - BORDER_ROWS - MOST_REACH) // BAND, group)
                wake(air, v, (row - BORDER_ROWS + MOST_REACH) // BAND, group)


@kernel(when_compiled=_pour_by_loop)
def _pour(air: Air, v: Volume, f: Field, count: int, limited: int, insists: int) -> None:
    if count <= FEW:
        return _pour_by_loop(air, v, f, count, limited, insists)
    cells, doses, limits, owners = (f.arrays[f"batch_{name}"][:count] for name in ("cell", "value", "when", "blame"))
    amounts = v.arrays["amount"][air.origin :]
    before = amounts[cells]
    after = np.minimum(before + doses, limits if limited else MOST_GAS)
    rises = (after > before) & (f.arrays["solid"][cells] == 0)
    amounts[cells[rises]] = after[rises]
    for byte in range(v.owner_bytes):
        taken = rises if insists else rises & (doses >= before)
        v.arrays["owner"][byte * air.places + air.origin :][cells[taken]] = (owners[taken] >> (8 * byte)) & 255
    stirred = cells[rises & (before == 0) if v.fades else rises]
    if len(stirred):
        rows = 2 * stirred // air.pitch
        groups = (stirred - ((rows * air.pitch + 1) >> 1) - 1) // GROUP
        bands = (rows - BORDER_ROWS + np.array([[-MOST_REACH], [MOST_REACH]])) // BAND
        for tile in distinct(bands * air.groups + groups).tolist():
            wake(air, v, *divmod(tile, air.groups))
    return None


@entry
def pour(air: Air, v: Volume, f: Field, count: int, limited: int, insists: int) -> int:
    """If `limited`, a dose fills its cell only to `batch_when`. It takes the blame if it is the most, or `insists`."""
    _pour(air, v, f, count, limited, insists)
    take_stock(air, v)
    return 0
