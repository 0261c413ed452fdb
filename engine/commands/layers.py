"""Reading the ground and its fire, as arrays and cell by cell."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...components.fire import Wind, from_blame
from ...rules.spread import MOISTURES, Moisture
from ...systems.cells.flames import Flames
from ...systems.core.world import WEATHER
from ...systems.fire.ignition import Ignition
from ...systems.ground.kernel.sense import label_blazes
from ...systems.ground.layers import GroundLayers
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


class GroundQueries(Commands):
    @property
    def burning(self) -> NDArray[np.bool_]:
        """Which cells are alight."""
        return GroundLayers(self._world.ground, self._world.grid.whole).burning

    @property
    def burnt(self) -> NDArray[np.bool_]:
        """Where fire has been and gone, leaving nothing to burn."""
        return GroundLayers(self._world.ground, self._world.grid.whole).burnt

    @property
    def fuel(self) -> NDArray[np.uint8]:
        """The ground of each cell, as an index into `fuel_names`."""
        return GroundLayers(self._world.ground, self._world.grid.whole).fuel

    @property
    def fuel_names(self) -> tuple[str, ...]:
        """The kinds of ground and liquid, in the order in which `fuel` counts them."""
        return tuple(self._world.ground.rates.names)

    @property
    def cells_alight(self) -> int:
        """How many cells are alight."""
        return self._world.ground.field.alight

    @property
    def wind(self) -> Wind:
        """The wind as it blows now, gusts included."""
        with self._world as world:
            return world.need(WEATHER, Wind)

    @query
    def cell(self, x: int, y: int) -> Cell:
        """One cell's ground and its fire."""
        ground = self._world.ground
        cell = self._world.grid.cell(x, y)
        field = ground.field
        names = ground.rates.names
        burn = ground.burn_at(cell)
        surface = ground.surface_at(cell)
        by, magical = from_blame(burn.blame if burn else 0)
        return Cell(
            fuel=names[ground.fuel_id(cell)],
            liquid=names[ground.surface_id(cell)] if surface.liquid else None,
            moisture=MOISTURES[ground.moisture_at(cell)],
            roofed=ground.is_roofed(cell),
            solid=bool(field.solid[cell]),
            burning=bool(burn),
            burnt=ground.is_burnt(cell),
            small_flame=cell in self._world.system(Ignition).flames and ground.has_fuel(cell),
            flames=("tall" if flame.tall else "low") if (flame := self._world.system(Flames).at(cell)) else None,
            ticks_left=max(((burn.out + TICK - 2) >> TICK_BITS) - field.tick, 1) if burn else 0,
            by=by,
            magical=magical,
        )

    def blazes(self) -> list[Blaze]:
        """The separate fires, largest first; of equals, in reading order."""
        ground = self._world.ground
        field = self._world.ground.field
        if not field.alight:
            return []
        field.fill("batch_when", ground.alight_cells())
        count = label_blazes(field, field.alight)
        sizes = field.arrays["batch_value"][:count]
        numbers = np.repeat(np.arange(count, dtype=np.int64) << 32, sizes)  # above a cell or an entity, to sort by both
        cells = field.arrays["batch_cell"][: field.alight]
        culprits: list[dict[int | None, int]] = [{} for _ in range(count)]
        keys, shares = np.unique(numbers | (field.arrays["blame"][cells] >> 1), return_counts=True)
        for key, share in zip(keys.tolist(), shares.tolist(), strict=True):
            culprits[key >> 32][key & 0xFFFFFFFF or None] = share
        points = ground.grid.points(np.sort(numbers | cells).astype(np.int32))
        blazes = [
            Blaze(size, points[end - size : end], max(blamed, key=blamed.__getitem__), blamed)
            for size, end, blamed in zip(sizes.tolist(), np.cumsum(sizes).tolist(), culprits, strict=True)
        ]
        return sorted(blazes, key=lambda blaze: -blaze.size)
