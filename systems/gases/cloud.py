"""All that there is of one gas on the map."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules.gases import MOST_GAS, GasRules
from ...rules.grid import Window
from ...rules.region import Cells
from ..ground.ground_map import GroundMap
from .air import LONGEST_STRIDE, OUTDOORS, Airways
from .culprits import Culprits
from .drift import CYCLE, set_drift, settling_cycle
from .flooding import as_bits, as_flags, flooded
from .pouring import pour
from .step import step
from .volume import Volume, take_stock, wake_box

STEADY_BITS = 20
"""Gas is steady when a cycle changes its volume by under one part in 2 ** this for each step since it was stirred."""


class Feed(NamedTuple):
    """What is added to a cell in each tick, up to a limit, for as long as nothing changes."""

    cell: int
    amount: int
    limit: int
    blame: int


class Cloud:
    def __init__(self, rules: GasRules, ground: GroundMap, airways: Airways) -> None:
        self.rules = rules
        self.airways = airways
        self.air = airways.air
        self.grid = ground.grid
        self.field = ground.field
        self.volume = v = Volume()
        air = self.air
        v.allocate("amount", air.places)
        v.allocate("awake", air.bands * air.groups)
        v.allocate("bands", air.bands)
        v.box_left, v.box_top = air.width, air.height
        self.amounts: NDArray[np.int16] = v.arrays["amount"][air.origin : air.origin + self.grid.size]
        """By cell."""
        self.culprits = Culprits(airways, v)
        self.feeds: Sequence[Feed] = ()
        self.steady = False
        """Whether its feeds only make up for its losses, so that it is left as it is until it is stirred."""
        self.calm_steps = 0
        self.last_total = 0
        """While it is fed: the steps since it was stirred, and its volume at the end of the last cycle."""
        self._burnable: Cells | None = None
        self._settling = settling_cycle(rules.settling_ticks, rules.step_ticks)
        set_drift(v, rules, self.grid.hex, *ground.rates.wind)

    # Where it is

    @property
    def box(self) -> Window:
        """It holds all of the gas, and may be larger."""
        v = self.volume
        return Window(v.box_left, v.box_top, max(v.box_right - v.box_left, 0), max(v.box_bottom - v.box_top, 0))

    def meets(self, window: Window) -> bool:
        v = self.volume
        (x, y, width, height) = window
        return x < v.box_right and v.box_left < x + width and y < v.box_bottom and v.box_top < y + height

    @property
    def span(self) -> slice:
        """The cells of the box's rows."""
        return slice(self.grid.index(0, self.volume.box_top), self.grid.index(0, self.volume.box_bottom))

    def cells(self, least: int = 1) -> Cells:
        """Those with so much or more, in order."""
        cells: Cells = np.flatnonzero(self.amounts[self.span] >= least) + self.span.start
        return cells

    def burnable(self) -> Cells:
        if self._burnable is None:
            self._burnable = self.cells(self.rules.flammable)
        return self._burnable

    def burnable_bits(self, span: slice) -> int:
        return as_bits(self.amounts[span] >= self.rules.flammable)

    def may_soon_burn(self) -> NDArray[np.bool_]:
        """By cell: where it is thick enough to burn, and as far round that as it can spread in a step."""
        span = self.span
        near = self.burnable_bits(span)
        if steps := self.rules.spread_cells if self.active else 0:
            clear = as_bits(self.field.arrays["solid"][span] == 0)
            near = flooded(near, clear, self.airways.axes, steps) & clear
        found = np.zeros(self.grid.size, np.bool_)
        found[span] = as_flags(near, span)
        return found

    @property
    def active(self) -> bool:
        return not self.steady and bool(self.volume.moving or self.feeds)

    @property
    def may_be_gone(self) -> bool:
        """After a step. A gas that fades moves for as long as there is any."""
        return not (self.volume.fades and self.volume.moving)

    @property
    def gone(self) -> bool:
        return not self.feeds and not np.count_nonzero(self.amounts[self.span])

    # Changing it

    def _owners(self, blames: Sequence[int]) -> list[int]:
        if not self.culprits.have_room_for(blames):
            self.culprits.keep_only(self.cells(), blames)
        return [self.culprits.owner(blame) for blame in blames]

    def pour_batch(self, count: int, blame: int, insists: bool) -> None:
        """Add the doses in the field's batch. If `blame` is -1 each has its own."""
        owners = self.field.arrays["batch_blame"][:count]
        if blame < 0:
            blames, which = np.unique(owners, return_inverse=True)
            owners[:] = np.array(self._owners(blames.tolist()))[which]
        else:
            (owner,) = self._owners([blame])
            if self.volume.owner_bytes:
                owners.fill(owner)
        pour(self.air, self.volume, self.field, count, False, insists)

    def add(self, cells: NDArray[Any], amounts: Any, blames: Any) -> None:
        """To cells that all differ: one amount and one blame, or one for each."""
        self.stir()
        self.field.fill("batch_cell", cells)
        self.field.arrays["batch_value"][: len(cells)] = amounts
        self.field.arrays["batch_blame"][: len(cells)] = blames
        self.pour_batch(len(cells), -1 if np.ndim(blames) else blames, insists=False)

    def remove(self, cells: NDArray[Any]) -> None:
        self.amounts[cells] = 0
        xs, ys = self.grid.point(cells)
        self.stir(Window(int(xs.min()), int(ys.min()), int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1))

    def take_after(self, other: "Cloud") -> None:
        """Become a copy of a cloud on a like map, but blamed on nobody."""
        self.amounts[other.span] = other.amounts[other.span]
        for table in ("awake", "bands"):
            self.volume.copy_rows(other.volume, table, 0, len(other.volume.awake))
        for name in ("moving", "box_left", "box_top", "box_right", "box_bottom"):
            setattr(self.volume, name, getattr(other.volume, name))
        self.culprits.owner(0)
        self.feeds = other.feeds
        self.steady = other.steady
        self.calm_steps = other.calm_steps
        self.last_total = other.last_total

    def set_feeds(self, feeds: Sequence[Feed]) -> None:
        if feeds != self.feeds:
            self.feeds = feeds
            self.stir()

    def stir(self, window: Window | None = None) -> None:
        """Something has changed, and the gas may have to move: in a window, if one is given."""
        if self.steady:
            self.steady = False
            self.stir(self.box)
        self.calm_steps = self.last_total = 0
        self._burnable = None
        if window and window.width and window.height:
            x, y, width, height = window
            wake_box(self.air, self.volume, x, y, x + width - 1, y + height - 1)
            take_stock(self.air, self.volume)

    def blow(self, mph: float, towards: float) -> None:
        set_drift(self.volume, self.rules, self.grid.hex, mph, towards)
        if (self.amounts[self.span] * (self.airways.links[self.span] >= OUTDOORS)).any():
            self.stir(self.box)

    def rebuilt(self, window: Window) -> None:
        """Walls, doors or roofs have changed in a window. Gas in a cell that is now solid is pushed out of it."""
        x, y, width, height = window
        near = self.grid.clip(
            x - LONGEST_STRIDE, y - LONGEST_STRIDE, width + 2 * LONGEST_STRIDE, height + 2 * LONGEST_STRIDE
        )
        if not (self.meets(near) and self.grid.rows(self.amounts, near).any()):
            return
        self.stir(near)
        solid = self.field.arrays["solid"]
        ys, xs = np.nonzero((self.grid.rows(self.amounts, window) > 0) & (self.grid.rows(solid, window) > 0))
        if not len(xs):
            return
        cells = self.grid.index(xs + x, ys + y)
        left = self.amounts[cells].astype(np.int64)
        blames = self.culprits.of(cells)
        self.amounts[cells] = 0
        steps = self.airways.steps
        exits = np.sum([solid[cells + step] == 0 for step in steps], axis=0)
        for way in steps:
            free = solid[cells + way] == 0
            share = left * free // np.maximum(exits, 1)
            left = left - share
            exits = exits - free
            if free.any():
                self.add(cells[free] + way, share[free], blames[free])

    def advance(self, tick: int) -> None:
        """Play the step that ends at a tick."""
        v = self.volume
        ticks = self.rules.step_ticks
        if self.feeds:
            field = self.field
            blames = {feed.blame for feed in self.feeds}
            field.make_room("batch", len(self.feeds))
            owners = dict(zip(blames, self._owners(list(blames)), strict=True))
            for row, (cell, amount, limit, blame) in enumerate(self.feeds):
                field.batch_cell[row], field.batch_value[row] = cell, min(amount * ticks, MOST_GAS)
                field.batch_when[row], field.batch_blame[row] = limit, owners[blame]
            pour(self.air, v, field, len(self.feeds), True, True)
        self.airways.cover(v.box_top, v.box_bottom)
        v.settling_bits, v.settling_bias = self._settling[tick // ticks % CYCLE]
        step(self.air, v)
        self._burnable = None
        if self.feeds:
            self.calm_steps += 1
            if self.calm_steps % CYCLE == 0:
                total = int(self.amounts[self.span].sum(dtype=np.int64))
                self.steady = abs(total - self.last_total) <= ((total * self.calm_steps) >> STEADY_BITS)
                self.last_total = total
