"""Storms and bolts, and the cover and height that decide where they fall."""

from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...components.creature import Health
from ...components.fire import to_blame
from ...components.lightning import Storm
from ...rules.errors import EmberfieldError
from ...rules.lightning import COVERS, HUNDREDTHS, CoverName, Intensity, Metres
from ...rules.region import Where, check_window, map_rows
from ...rules.units import EntityId, Interval
from ...systems.cells.terrain import Terrain
from ...systems.core.world import WEATHER
from ...systems.lightning import LIGHTNING
from ...systems.lightning.bolts import Bolt, Bolts
from ...systems.lightning.storms import Storms
from .decorators import Commands, Subjects, command, query


class LightningCommands(Commands):
    _subjects: ClassVar[Subjects] = (LIGHTNING,)

    @command
    def set_storm(self, intensity: Intensity = 1.0, ticks: Interval | None = None) -> None:
        """Start lightning, for some ticks or until `set_storm(0)`. `intensity` multiplies every chance of a strike."""
        world = self._world
        if 0 < intensity < 1 / HUNDREDTHS:
            raise EmberfieldError(f"set_storm: intensity is 0 for no storm, or from 0.01 to 100, not {intensity}")
        if intensity:
            world.put(WEATHER, Storm(round(intensity * HUNDREDTHS) / HUNDREDTHS, ticks and world.tick + ticks))
        else:
            world.system(Storms).end()

    @command
    def strike(self, x: int, y: int, by: EntityId | None = None, magical: bool = False) -> None:
        """Call down a bolt on a cell and everyone in it, storm or no storm. It does not reach underground."""
        self._world.check_culprit(by)
        self._world.system(Bolts).call(Bolt(self._world.grid.cell(x, y), called=True, blame=to_blame(by, magical)))

    @command
    def set_cover(self, cover: CoverName, where: Where = None) -> None:
        """Say what shelter some cells give. Their fuel and their roof stay as they are."""
        self._world.system(Terrain).fill("cover", self._region(where), COVERS.index(cover))

    @command
    def set_height(self, metres: Metres, where: Where = None) -> None:
        """Set how far some cells stand above the map's low ground."""
        self._world.system(Terrain).fill("height", self._region(where), metres)

    def set_heights(self, metres: ArrayLike) -> None:
        """Set every cell's height from an array in the simulation's order, to the nearest metre."""
        try:
            rows = np.rint(map_rows(self._world.grid, np.asarray(metres, np.float32), "set_heights: the array"))
        except (TypeError, ValueError, OverflowError):
            raise EmberfieldError(f"set_heights: expected an array of numbers, got {metres!r:.60}") from None
        if not 0 <= rows.min() <= rows.max() <= 255:
            raise EmberfieldError(f"set_heights: heights are 0 to 255 metres, not {rows.min():g} to {rows.max():g}")
        self.set_height_bytes(rows.astype(np.uint8).tobytes())

    @command
    def set_height_bytes(self, metres: bytes) -> None:
        """`set_heights`, from a byte for each cell in reading order."""
        grid = self._world.grid
        if len(metres) != grid.width * grid.height:
            raise EmberfieldError(f"set_height_bytes: give {grid.width * grid.height:,} bytes, not {len(metres):,}")
        self._world.system(Terrain).replace("height", np.frombuffer(metres, np.uint8))

    def _read_only(self, rows: NDArray[Any]) -> NDArray[Any]:
        rows.flags.writeable = False
        return self._world.grid.ordered(rows)

    @property
    def storm(self) -> Storm | None:
        """The storm, while there is one."""
        with self._world as world:
            return world.get(WEATHER, Storm)

    @property
    def cover_names(self) -> tuple[str, ...]:
        """The kinds of cover, in the order in which `cover_map` counts them."""
        return COVERS

    def cover_map(self, window: Iterable[int] | None = None) -> NDArray[np.uint8]:
        """Each cell's cover, as an index into `cover_names`. Open ground under a roof shows as a building."""
        return self._read_only(self._world.system(Terrain).cover_rows(check_window(self._world.grid, window)))

    def height_map(self, window: Iterable[int] | None = None) -> NDArray[np.uint8]:
        """Each cell's height in metres."""
        return self._read_only(self._world.system(Terrain).rows("height", check_window(self._world.grid, window)))

    @query
    def exposure(self, entity: EntityId) -> float:
        """A creature's chance in 10,000 of being struck in each turn of a storm of intensity 1."""
        self._world.need(entity, Health)
        return self._world.system(Bolts).exposure.of(entity) / HUNDREDTHS

    @query
    def exposure_map(
        self,
        window: tuple[int, int, int, int] | None = None,
        *,
        entity: EntityId | None = None,
        prone: bool | None = None,
        metal: bool | None = None,
    ) -> NDArray[np.float32]:
        """The exposure in each cell of `entity`, or of someone standing without metal. `prone` and `metal` override."""
        world = self._world
        exposure = self._world.system(Bolts).exposure
        if entity is not None:
            world.need(entity, Health)
            prone = exposure.vitals.is_prone(entity) if prone is None else prone
            metal = exposure.carries_metal(entity) if metal is None else metal
        return self._read_only(exposure.rows(check_window(world.grid, window), bool(prone), bool(metal)))
