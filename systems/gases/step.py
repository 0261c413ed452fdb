"""A gas's step: it evens out, is blown along, and fades.

Whatever leaves one cell enters another, and every edge is worked out from the same old amounts, so volume is conserved
and no direction is favoured. This is NumPy; `step_loops.py` gives the same results when it is compiled.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.gases import MOST_GAS
from ...rules.grid import Window
from ..native import entry, kernel
from .air import BAND, GROUP, OUTDOORS, RUN, Air, place_of, run_of
from .step_loops import step_by_loops
from .volume import HEX_SHARE, LEAD_BITS, SQUARE_SHARE, WHOLE, Volume, part_of, take_stock, wake_box

PATCH_TILES = 256
"""Bands are worked on together up to about this size, which fits a processor's cache."""
Array = NDArray[Any]


class Patch:
    """A copy of a window of a gas, with margins, as flat arrays."""

    def __init__(self, air: Air, v: Volume, window: Window) -> None:
        self.air, self.v, self.window = air, v, window
        self.margin = margin = (v.reach + 1) & ~1  # even, so that hex rows keep their parity
        self.width = width = window.width + 2 * margin
        self.pairs = (window.height + 1) // 2 + margin
        self.axes = (1, width, width + 1)[: 2 + air.hex]
        self.amount = self._copied(v.arrays["amount"])
        self.links = self._copied(air.arrays["links"])
        self.owner = self._copied(v.arrays["owner"]).astype(np.uint16) if v.owner_bytes else None
        if self.owner is not None and v.owner_bytes > 1:
            self.owner |= self._copied(v.arrays["owner"][air.places :]).astype(np.uint16) << 8
        self._linked: dict[int, list[Array]] = {}

    @staticmethod
    def _view(flat: Array, first: int, pitch: int, pairs: int, width: int) -> Array:
        """Rows in pairs, as hex rows are not all the same distance apart."""
        size = flat.itemsize
        return np.ndarray(
            (pairs, 2, width), flat.dtype, flat, first * size, (pitch * size, (pitch + 1) // 2 * size, size)
        )

    def _copied(self, plane: Array) -> Array:
        air, pairs, width = self.air, self.pairs, self.width
        first = place_of(air, self.window.x - self.margin, self.window.y - self.margin)
        source = self._view(plane, first, air.pitch, pairs, width)
        if not air.hex:
            return source.flatten()
        copy = np.zeros(pairs * (2 * width + 1), plane.dtype)
        self._view(copy, 0, 2 * width + 1, pairs, width)[...] = source
        return copy

    def _inside(self, copy: Array) -> Array:
        pitch = 2 * self.width + self.air.hex
        return self._view(
            copy, self.margin // 2 * pitch + self.margin, pitch, self.pairs - self.margin, self.window.width
        )

    def _original(self, plane: Array) -> Array:
        first = place_of(self.air, self.window.x, self.window.y)
        return self._view(plane, first, self.air.pitch, self.pairs - self.margin, self.window.width)

    def edges(self, stride: int) -> Iterator[tuple[int, Array]]:
        """For each axis: how far on the cell is that is a stride away, and which cells air can get to it from."""
        if stride not in self._linked:
            self._linked[stride] = [
                ((self.links[: -step * stride] & (RUN << (2 * axis))) >= (run_of(stride) << (2 * axis)))
                for axis, step in enumerate(self.axes)
            ]
        return zip([step * stride for step in self.axes], self._linked[stride], strict=True)

    def pass_blame(self, stride: int, only: Array | None = None) -> None:
        amount, owner = self.amount, self.owner
        if owner is None:
            return
        most, heir = amount + (amount >> LEAD_BITS), owner.copy()
        for step, linked in self.edges(stride):
            for here, there in ((np.s_[:-step], np.s_[step:]), (np.s_[step:], np.s_[:-step])):
                theirs = amount[there] * linked
                heir[here] += (owner[there] - heir[here]) * (theirs > most[here])
                np.maximum(most[here], theirs, out=most[here])
        self.owner = heir if only is None else np.where(only, heir, owner)

    def _exchange(self, flows: list[tuple[int, Array]]) -> None:
        for step, flow in flows:
            self.amount[:-step] += flow
            self.amount[step:] -= flow

    def even_out(self, stride: int) -> None:
        amount, share, flows = self.amount, HEX_SHARE if self.air.hex else SQUARE_SHARE, []
        for step, linked in self.edges(stride):
            flow = amount[step:] - amount[:-step]
            flow *= linked
            flow *= share
            below_zero = flow >> 15
            below_zero &= 15
            flow += below_zero  # so that the shift rounds towards 0
            flow >>= 4
            flows.append((step, flow))
        self._exchange(flows)

    def blow(self, outdoors: Array) -> None:
        v, amount, flows = self.v, self.amount, []
        for (step, linked), gust in zip(self.edges(1), (v.gust_across, v.gust_down, v.gust_slant), strict=False):
            if gust:
                giver, taker = (amount[:-step], amount[step:])[:: 1 if gust > 0 else -1]
                moved = part_of(np.minimum(giver, MOST_GAS - taker), abs(gust), 0)
                moved *= linked & outdoors[:-step] & outdoors[step:]
                flows.append((step, -moved if gust > 0 else moved))
        self._exchange(flows)

    def move(self) -> None:
        v, amount, strides = self.v, self.amount, self.v.strides
        while strides:
            self.pass_blame(strides & 7)
            self.even_out(strides & 7)
            strides >>= 3
        outdoors = self.links >= OUTDOORS if self.links.max() >= OUTDOORS else None
        for _ in range(v.gusts if outdoors is not None else 0):
            assert outdoors is not None
            self.pass_blame(1, outdoors)
            self.blow(outdoors)
        if v.fades:
            loss = amount + v.settling_bias
            loss >>= v.settling_bits
            amount -= np.minimum(loss, amount, out=loss)
        if outdoors is not None:
            amount -= part_of(amount, v.thinning, WHOLE - 1) * outdoors

    def put_back(self) -> None:
        air, v, window = self.air, self.v, self.window
        new, old = self._inside(self.amount), self._original(v.arrays["amount"])
        if self.owner is not None:
            changed, owner = new != old, self._inside(self.owner)
            for byte in range(v.owner_bytes):
                kept = self._original(v.arrays["owner"][byte * air.places :])
                kept += ((owner >> (8 * byte)).astype(np.uint8) - kept) * changed
        stirred = (new != 0 if v.fades else new != old).reshape(-1, window.width)
        old[...] = new
        cells = stirred.tobytes()
        if (first := cells.find(1)) >= 0:
            columns = np.bitwise_or.reduce(stirred.view(np.uint8)).tobytes()
            top, bottom = window.y + first // window.width, window.y + cells.rfind(1) // window.width
            wake_box(air, v, window.x + columns.find(1), top, window.x + columns.rfind(1), bottom)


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
    for window in _awake_windows(air, v):
        patch = Patch(air, v, window)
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
