"""Reading the ground and its fire, as arrays and cell by cell."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...components.fire import Wind, from_blame
from ...rules.grid import Window
from ...rules.region import to_region
from ...rules.spread import MOISTURES, Moisture
from ...systems.core.world import WEATHER
from ...systems.fire.ignition import Ignition
from ...systems.ground.kernel import layout as bits
from ...systems.ground.kernel.sense import label_blazes
from ...systems.ground.moments import TICK, TICK_BITS
from .decorators import Commands, query


class Blaze(NamedTuple):
    """Cells that are alight and touch each other."""

    size: int
    cells: NDArray[np.int32]
    """A row of (x, y) for each, in reading order."""
    by: int | None
    """Whoever is to blame for the most of them; of equals, the earliest entity."""
    culprits: dict[int | None, int]
    """How many cells each is to blame for."""


class Cell(NamedTuple):
    """All that the ground knows about one cell."""

    fuel: str
    liquid: str | None
    moisture: Moisture
    """With the rain counted in."""
    roofed: bool
    solid: bool
    """A wall or a shut door."""
    burning: bool
    burnt: bool
    small_flame: bool
    flames: str | None
    """"low" or "tall"."""
    ticks_left: int
    by: int | None
    magical: bool


class GroundLayers:
    """The arrays that are read straight off the ground."""

    def __init__(self, subject: Commands, window: Window) -> None:
        self._subject, self._window = subject, window
        self._ground = subject._world.ground

    def _rows(self, name: str) -> NDArray[Any]:
        return self._ground.grid.rows(self._ground.field.arrays[name], self._window)

    def _out(self, rows: NDArray[Any]) -> NDArray[Any]:
        rows.flags.writeable = False
        return self._ground.grid.ordered(rows)

    @property
    def burning(self) -> NDArray[np.bool_]:
        return self._out(self._rows("state") & bits.ALIGHT != 0)

    @property
    def burnt(self) -> NDArray[np.bool_]:
        """Where fire has been and gone, leaving nothing to burn."""
        return self._out(self._ground.burnt(self._rows("state"), self._rows("ground")))

    @property
    def fuel(self) -> NDArray[np.uint8]:
        """The ground of each cell, burnt or not, as an index into `sim.fuel_names`."""
        return self._out(self._rows("ground") & np.uint8(bits.GROUND_FUEL))

    @property
    def surface(self) -> NDArray[np.uint8]:
        """Like `fuel`, but showing a liquid or a burning object where there is one."""
        return self._out(((self._rows("state") & bits.FUEL) >> bits.FUEL_SHIFT).astype(np.uint8))

    @property
    def moisture(self) -> NDArray[np.uint8]:
        """0 dry, 1 damp, 2 wet, with the rain counted in."""
        levels = np.array([self._ground.rates.moisture(state) for state in range(1 << bits.FUEL_SHIFT)], np.uint8)
        return self._out(levels[self._rows("state") & (bits.MOISTURE | bits.ROOFED)])

    @property
    def roofed(self) -> NDArray[np.bool_]:
        return self._out(self._rows("state") & bits.ROOFED != 0)

    @property
    def solid(self) -> NDArray[np.bool_]:
        """Walls and shut doors."""
        return self._out(self._rows("solid") != 0)

    @property
    def flame(self) -> NDArray[np.uint8]:
        """0 none, 1 a torch's small flame, 2 low flames, 3 tall ones."""
        state = self._rows("state")
        heights = np.where(self._ground.field.arrays["material"] & bits.TALL, 3, 2).astype(np.uint8)
        rows = heights[(state & bits.FUEL) >> bits.FUEL_SHIFT] * (state & bits.ALIGHT != 0)
        if flames := self._subject._world.system(Ignition).flames:
            grid, (left, top, _, _) = self._ground.grid, self._window
            cells = np.array(to_region(grid, self._window).among(flames), np.int64)
            x, y = grid.point(cells[self._ground.have_fuel(cells)])
            rows[y - top, x - left] = np.maximum(rows[y - top, x - left], 1)
        return self._out(rows)

    @property
    def burnt_share(self) -> NDArray[np.uint8]:
        """How far through its burning time each alight cell is, from 0 to 255; 0 where nothing is alight."""
        alight, rows = self._rows("state") & bits.ALIGHT != 0, np.zeros(self._window[:1:-1], np.uint8)
        when = self._rows("when")[alight]
        left = (when >> bits.DETAIL_BITS) - (self._ground.field.tick << TICK_BITS)
        rows[alight] = 255 - left * 255 // ((when & bits.DETAIL) << TICK_BITS)
        return self._out(rows)


class GroundQueries(Commands):
    @property
    def burning(self) -> NDArray[np.bool_]:
        return GroundLayers(self, self._world.grid.whole).burning

    @property
    def burnt(self) -> NDArray[np.bool_]:
        """Where fire has been and gone, leaving nothing to burn."""
        return GroundLayers(self, self._world.grid.whole).burnt

    @property
    def fuel(self) -> NDArray[np.uint8]:
        """The ground of each cell, as an index into `fuel_names`."""
        return GroundLayers(self, self._world.grid.whole).fuel

    @property
    def fuel_names(self) -> tuple[str, ...]:
        return tuple(self._world.ground.rates.names)

    @property
    def cells_alight(self) -> int:
        return self._world.ground.field.alight

    @property
    def wind(self) -> Wind:
        with self._world as world:
            return world.need(WEATHER, Wind)

    @query
    def cell(self, x: int, y: int) -> Cell:
        ground, cell = self._world.ground, self._world.grid.cell(x, y)
        field, names, burn = ground.field, ground.rates.names, ground.burn_at(cell)
        state, surface = field.state[cell], ground.surface_at(cell)
        by, magical = from_blame(burn.blame if burn else 0)
        spent = field.ground[cell] & bits.SPENT or ground.fuel_at(cell).burns
        return Cell(
            fuel=names[field.ground[cell] & bits.GROUND_FUEL],
            liquid=names[(state & bits.FUEL) >> bits.FUEL_SHIFT] if surface.liquid else None,
            moisture=MOISTURES[ground.rates.moisture(state)],
            roofed=bool(state & bits.ROOFED),
            solid=bool(field.solid[cell]),
            burning=bool(burn),
            burnt=bool(spent) and not state & (bits.READY | bits.ALIGHT),
            small_flame=cell in self._world.system(Ignition).flames and ground.has_fuel(cell),
            flames=surface.flames if burn else None,
            ticks_left=(burn.out + TICK - 1 >> TICK_BITS) - field.tick if burn else 0,
            by=by,
            magical=magical,
        )

    def blazes(self) -> list[Blaze]:
        """The separate fires, largest first; of equals, in reading order."""
        ground, field = self._world.ground, self._world.ground.field
        if not field.alight:
            return []
        field.fill("batch_when", ground.alight_cells())
        count = label_blazes(field, field.alight)
        sizes = field.arrays["batch_value"][:count]
        numbers = np.repeat(np.arange(count, dtype=np.int64) << 32, sizes)  # above a cell or an entity, to sort by both
        cells = field.arrays["batch_cell"][: field.alight]
        culprits: list[dict[int | None, int]] = [{} for _ in range(count)]
        keys, shares = np.unique(numbers | field.arrays["blame"][cells] >> 1, return_counts=True)
        for key, share in zip(keys.tolist(), shares.tolist(), strict=True):
            culprits[key >> 32][key & 0xFFFFFFFF or None] = share
        points = ground.grid.points(np.sort(numbers | cells).astype(np.int32))
        blazes = [
            Blaze(size, points[end - size : end], max(blamed, key=blamed.__getitem__), blamed)
            for size, end, blamed in zip(sizes.tolist(), np.cumsum(sizes).tolist(), culprits, strict=True)
        ]
        return sorted(blazes, key=lambda blaze: -blaze.size)
