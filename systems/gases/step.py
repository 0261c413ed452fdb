"""A gas's step: it evens out, is blown along, and fades.

Whatever leaves one cell enters another, and every edge is worked out from the same old amounts, so volume is conserved
and no direction is favoured. `patch.py` does it in NumPy and `step_loops.py` compiled, with the same results.
"""

from ...rules.grid import Window
from ..native import entry, kernel
from .air import BAND, GROUP, Air
from .patch import Patch
from .step_loops import step_by_loops
from .volume import Volume, take_stock

PATCH_TILES = 256
"""Bands are worked on together up to about this size, which fits a processor's cache."""


def _awake_windows(air: Air, v: Volume) -> list[Window]:
    """They fall asleep."""
    boxes: list[list[int]] = []
    first, stop = v.box_top // BAND, -(-v.box_bottom // BAND)
    for band, left, right in zip(range(first, stop), v.left[first:stop], v.right[first:stop], strict=True):
        if right and boxes and (last := boxes[-1])[3] == band and (last[2] - last[0]) * (band - last[1]) < PATCH_TILES:
            last[:] = min(left, last[0]), last[1], max(right, last[2]), band + 1
        elif right:
            boxes.append([left, band, right, band + 1])
    v.arrays["awake"][first * air.groups : stop * air.groups] = 0
    v.arrays["left"].fill(0)
    v.arrays["right"].fill(0)
    windows = []
    for left, top, right, bottom in boxes:
        x, y = max(left - 1, 0) * GROUP, top * BAND
        windows.append(Window(x, y, min((right + 1) * GROUP, air.width) - x, min(bottom * BAND, air.height) - y))
    return windows


@kernel(when_compiled=step_by_loops)
def step_awake_tiles(air: Air, v: Volume) -> None:
    last = None
    windows = _awake_windows(air, v)
    for window in windows:
        patch = Patch(air, v, window, keep_frame=len(windows) == 1)
        if last:
            last.put_back()  # not sooner: this patch's margin needed the old amounts
        patch.move()
        last = patch
    if last:
        last.put_back()


@entry
def step(air: Air, v: Volume) -> int:
    """Returns whether any of the gas must move again."""
    step_awake_tiles(air, v)
    take_stock(air, v)
    return v.moving
