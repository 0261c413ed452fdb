"""A gas's step over one window, in NumPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.gases import MOST_GAS
from ...rules.grid import Window
from .air import OUTDOORS, RUN, Air, place_of, run_of
from .volume import HEX_SHARE, LEAD_BITS, SQUARE_SHARE, STEEPEST, WHOLE, Volume, margin_of, part_of, wake_box

Array = NDArray[Any]
FRAMES_KEPT = 4
_SIGN_BIT, _FIFTEEN, _FOUR = (np.array(each, np.int16) for each in (15, 15, 4))


def _in_pairs(flat: Array, first: int, pitch: int, pairs: int, width: int) -> Array:
    """A view of rows two by two, as hex rows are not all the same distance apart."""
    size = flat.itemsize
    return np.ndarray((pairs, 2, width), flat.dtype, flat, first * size, (pitch * size, (pitch + 1) // 2 * size, size))


class Frame:
    """A window with margins, laid out flat, and the ways by which air passes in it."""

    def __init__(self, air: Air, window: Window, margin: int) -> None:
        width = window.width + 2 * margin
        pairs = (window.height + 1) // 2
        pitch = 2 * width + air.hex
        self.window = window
        self.hex = air.hex
        self.whole_on_map = place_of(air, window.x - margin, window.y - margin), air.pitch, pairs + margin, width
        self.inside_on_map = place_of(air, window.x, window.y), air.pitch, pairs, window.width
        self.inside = margin // 2 * pitch + margin, pitch, pairs, window.width
        self.axes = (1, width, width + 1)[: 2 + air.hex]
        self.links = self.copied(air.arrays["links"])
        self.outdoors = self.links >= OUTDOORS if self.links.max() >= OUTDOORS else None
        self._edges: dict[int, list[tuple[int, Array]]] = {}

    def copied(self, plane: Array) -> Array:
        source = _in_pairs(plane, *self.whole_on_map)
        if not self.hex:
            return source.flatten()
        pairs, _, width = source.shape
        copy = np.zeros(pairs * (2 * width + 1), plane.dtype)
        _in_pairs(copy, 0, 2 * width + 1, pairs, width)[...] = source
        return copy

    def edges(self, stride: int) -> list[tuple[int, Array]]:
        """For each axis: how far on the cell is that is a stride away, and the 16ths that cross to it, if any do."""
        if stride not in self._edges:
            share = np.int8(HEX_SHARE if self.hex else SQUARE_SHARE)
            edges = []
            for axis, step in enumerate(self.axes):
                linked = (self.links[: -step * stride] & (RUN << (2 * axis))) >= (run_of(stride) << (2 * axis))
                edges.append((step * stride, linked.view(np.int8) * share))
            self._edges[stride] = edges
        return self._edges[stride]


def frame_for(air: Air, window: Window, margin: int, keep: bool) -> Frame:
    """A small cloud has the same frame step after step, so that is worth keeping."""
    frame: Frame = air.frames.get((window, margin)) or Frame(air, window, margin)
    if keep:
        air.frames[window, margin] = frame
        if len(air.frames) > FRAMES_KEPT:
            del air.frames[next(iter(air.frames))]
    return frame


class Patch:
    """A copy of the gas in a frame."""

    def __init__(self, air: Air, v: Volume, window: Window, keep_frame: bool) -> None:
        self.air = air
        self.v = v
        self.frame = frame = frame_for(air, window, margin_of(v), keep_frame)
        self.amount = frame.copied(v.arrays["amount"])
        self.owner = frame.copied(v.arrays["owner"]) if v.owner_bytes else None
        if self.owner is not None and v.owner_bytes > 1:
            self.owner = (frame.copied(v.arrays["owner"][air.places :]).astype(np.uint16) << 8) | self.owner

    def _pass_blame(self, stride: int, only: Array | None = None) -> None:
        amount = self.amount
        owner = self.owner
        if owner is None:
            return
        most = amount + (amount >> LEAD_BITS)
        heir = owner.copy()
        for step, shares in self.frame.edges(stride):
            linked = shares != 0
            for here, there in ((np.s_[:-step], np.s_[step:]), (np.s_[step:], np.s_[:-step])):
                theirs = amount[there] * linked
                heir[here] += (owner[there] - heir[here]) * (theirs > most[here]).view(np.uint8)
                np.maximum(most[here], theirs, out=most[here])
        self.owner = heir if only is None else np.where(only, heir, owner)

    def _exchange(self, flows: list[tuple[int, Array]]) -> None:
        for step, flow in flows:
            gainers = self.amount[:-step]
            losers = self.amount[step:]
            gainers += flow
            losers -= flow

    def _even_out(self, stride: int) -> None:
        amount = self.amount
        flows = []
        for step, shares in self.frame.edges(stride):
            flow = amount[step:] - amount[:-step]
            if stride > 1:
                flow.clip(-STEEPEST, STEEPEST, out=flow)
            flow *= shares
            below_zero = flow >> _SIGN_BIT
            below_zero &= _FIFTEEN
            flow += below_zero  # so that the shift rounds towards 0
            flow >>= _FOUR
            flows.append((step, flow))
        self._exchange(flows)

    def _blow(self, outdoors: Array) -> None:
        v = self.v
        amount = self.amount
        flows = []
        for (step, shares), gust in zip(self.frame.edges(1), (v.gust_across, v.gust_down, v.gust_slant), strict=False):
            if gust:
                giver, taker = (amount[:-step], amount[step:])[:: 1 if gust > 0 else -1]
                moved = part_of(np.minimum(giver, MOST_GAS - taker), abs(gust), 0)
                moved *= (shares != 0) & outdoors[:-step] & outdoors[step:]
                flows.append((step, -moved if gust > 0 else moved))
        self._exchange(flows)

    def move(self) -> None:
        v = self.v
        amount = self.amount
        outdoors = self.frame.outdoors
        strides = self.v.strides
        while strides:
            self._pass_blame(strides & 7)
            self._even_out(strides & 7)
            strides >>= 3
        if outdoors is not None:
            for _ in range(v.gusts):
                self._pass_blame(1, outdoors)
                self._blow(outdoors)
        if v.fades:
            loss = amount + v.settling_bias
            loss >>= v.settling_bits
            amount -= np.minimum(loss, amount, out=loss)
            if v.densest < MOST_GAS:
                np.minimum(amount, np.full_like(amount, v.densest), out=amount)  # NumPy is slow with one number here
        if outdoors is not None:
            amount -= part_of(amount, v.thinning, WHOLE - 1) * outdoors

    def put_back(self) -> None:
        air = self.air
        v = self.v
        frame = self.frame
        new, old = _in_pairs(self.amount, *frame.inside), _in_pairs(v.arrays["amount"], *frame.inside_on_map)
        if self.owner is not None:
            changed = (new != old).view(np.uint8)
            owner = _in_pairs(self.owner, *frame.inside)
            for byte in range(v.owner_bytes):
                kept = _in_pairs(v.arrays["owner"][byte * air.places :], *frame.inside_on_map)
                kept += ((owner >> 8 if byte else owner).astype(np.uint8) - kept) * changed
        stirred = _in_pairs(self.amount.astype(np.bool_), *frame.inside) if v.fades else new != old
        old[...] = new
        x, y, width, _ = frame.window
        cells = stirred.tobytes()
        if (first := cells.find(1)) >= 0:
            columns = np.bitwise_or.reduce(np.frombuffer(cells, np.uint8).reshape(-1, width)).tobytes()
            wake_box(air, v, x + columns.find(1), y + first // width, x + columns.rfind(1), y + cells.rfind(1) // width)
