"""Having the creatures in a part of the map counted as near fire, though there is none."""

import numpy as np

from ...rules.grid import BORDER_ROWS, Window
from .kernel.field import BLOCK_BITS, Field

FOR_EVER = (1 << 31) - 1


def _blocks(window: Window, margin: int = 0) -> tuple[slice, slice]:
    top, left = window.y + BORDER_ROWS, window.x + 1
    return (
        slice((top >> BLOCK_BITS) + 1 - margin, ((top + window.height - 1) >> BLOCK_BITS) + 2 + margin),
        slice((left >> BLOCK_BITS) + 1 - margin, ((left + window.width - 1) >> BLOCK_BITS) + 2 + margin),
    )


def start_watching(f: Field, window: Window) -> None:
    warm, occupied = (f.arrays[name].reshape(-1, f.blocks_across) for name in ("warm_until", "occupied"))
    blocks = _blocks(window)
    if f.watching:  # or there has never been anyone on the map
        rows, columns = np.nonzero((warm[blocks] <= f.tick) & (occupied[blocks] != 0))
        f.make_room("alarms", f.alarms_count + len(rows))
        alarms = (rows + blocks[0].start) * f.blocks_across + columns + blocks[1].start
        f.arrays["alarms"][f.alarms_count : f.alarms_count + len(rows)] = alarms
        f.alarms_count += len(rows)
    warm[blocks] = FOR_EVER


def stop_watching(f: Field, window: Window) -> None:
    """But for as long as any fire in or beside the window may last."""
    warm, burns = (f.arrays[name].reshape(-1, f.blocks_across) for name in ("warm_until", "burns_until"))
    warm[_blocks(window)] = burns[_blocks(window, 1)].max()
