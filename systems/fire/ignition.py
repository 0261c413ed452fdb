"""Torches: a small flame fills its cell after the fuel's torch time, and only then is the cell burning."""

from collections.abc import Iterable
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import astuple

from ...components.fire import Blame, Moment, Moments, TorchFailed, TorchLit, from_blame
from ...rules.errors import EmberfieldError
from ...rules.reading import convert
from ...rules.region import Region, to_region
from ...rules.spread import FuelRules
from ..cells.facts import KINDLED, SMALL_FLAMES, SPLASH, TORCHED
from ..cells.flames import FLAME_STOOD, IGNITE, Flames
from ..cells.ground_changes import GROUND_CHANGED, RAIN_CHANGED, Change
from ..cells.tall_flames import TallFlames
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.kernel.crossing import rescale
from ..ground.moments import TICK, TICK_BITS
from .collapses import Collapses


class Flame(Struct, frozen=True, gc=False):
    fills: Moment
    lasts: Moments
    """Its whole torch time at today's moisture."""
    blame: Blame

    @property
    def due(self) -> int:
        return (self.fills + TICK - 1) >> TICK_BITS


class Ignition(System):
    """Keeps the small flames, by cell: a blast or a burning slick makes them by the hundred."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ground = world.ground
        self.field = world.ground.field
        self.collapses = world.system(Collapses)
        self.tall_flames = world.system(TallFlames)
        self.flames: dict[int, Flame] = {}
        self._filling: dict[int, set[int]] = {}
        """The cells of the flames, by the tick that they are due."""
        self._times: dict[tuple[int, int, int], int | None] = {}
        world.signals.on(GROUND_CHANGED, self._ground_changed)
        world.signals.on(RAIN_CHANGED, lambda before, after: self.retime(sorted(self.flames)))
        world.signals.on(SMALL_FLAMES, self._small_flames, self.flames)
        world.signals.on(IGNITE, lambda cells, blame, at_once: (self.kindle if at_once else self.torch)(cells, blame))
        world.signals.on(SPLASH, self.snuff)
        world.signals.on(FLAME_STOOD, self._flame_stood)

    def _small_flames(self) -> list[tuple[int, int]]:
        return [(cell, flame.blame) for cell, flame in self.flames.items() if self.ground.has_unlit_fuel(cell)]

    def _light(self, cell: int, fuel: int, blame: int, ticks: int = 0) -> None:
        if self.collapses.turning:
            self.collapses.before_lighting(cell, fuel, blame)
        self.ground.light(cell, fuel, blame, self.world.now > self.world.tick, ticks)

    def torch_time(self, fuel: FuelRules, moisture: int) -> int | None:
        """In moments; None if the flame would go out first."""
        lasts = self.ground.rates.moments(fuel, fuel.torch_ticks or 0, moisture)
        return lasts if lasts <= (fuel.burning() << TICK_BITS) else None

    def _ground_time(self, cell: int) -> int | None:
        """The torch time of a cell's ground; None if it has no fuel, or is too wet."""
        ground = self.ground
        key = ground.kind_of(cell)
        if key not in self._times:
            lasts = self.torch_time(ground.fuel_at(cell), ground.moisture_at(cell))
            if lasts and ground.is_alight(cell):
                lasts = min(lasts, int(self.world.rules.spread.covered_torch_ticks * TICK))
            self._times[key] = lasts if ground.has_fuel(cell) else None
        return self._times[key]

    def _set(self, cell: int, flame: Flame) -> None:
        """Put a flame in a cell that has none."""
        self.flames[cell] = flame
        self._filling.setdefault(flame.due, set()).add(cell)

    def _start(self, cell: int, blame: int) -> bool:
        """Leave a flame on a cell's ground, unless there is one. Returns whether the ground will catch."""
        lasts = self._ground_time(cell)
        if lasts == 0:
            self._light(cell, self.ground.fuel_id(cell), blame)
        elif lasts and cell in self.flames:
            if lasts < self.flames[cell].lasts:
                self.retime([cell])
        elif lasts:
            self._set(cell, Flame((self.world.tick << TICK_BITS) + lasts, lasts, blame))
        return lasts is not None

    def touch_off(self, cell: int, blame: int) -> bool:
        """A torch on the ground and liquid of one cell, within a change that `ground.finish` ends."""
        liquid = self.ground.has_unlit_liquid(cell)
        if liquid:
            self._light(cell, self.ground.surface_id(cell), blame)
        return self._start(cell, blame) or liquid

    def may_take(self, cells: set[int]) -> set[int]:
        """Those of some cells in which a torch might do anything."""
        heard = self.world.signals.cells_heard(TORCHED)
        if heard is None:
            return cells
        found = set(filter(self.ground.may_catch, cells))
        for things in heard:
            found |= things.keys() & cells
        return found

    def torch(self, cells: Iterable[int], blame: int, *, report: bool = False) -> None:
        """Act as a torch on cells and the objects in them. With `report`, an event says how each went."""
        world = self.world
        may_catch = self.ground.may_catch
        listeners = world.signals.of(TORCHED)
        for cell in cells:
            took = may_catch(cell) and self.touch_off(cell, blame)
            for listener in listeners:
                took |= listener(cell, blame)
            if report and (took or not self.ground.is_alight(cell)):
                place = (world.now, *world.grid.point(cell), from_blame(blame)[0])
                reason = "too wet" if self.ground.has_fuel(cell) else "no fuel"
                world.emit(TorchLit(*place) if took else TorchFailed(*place, reason))
        self.ground.finish()

    def light_ground(self, cell: int, blame: int) -> None:
        """Light a cell's ground, if it is there, and any liquid on it. End with `ground.finish`."""
        if self.ground.has_fuel(cell):
            self.snuff(cell)
            if self.ground.has_unlit_liquid(cell):
                self._light(cell, self.ground.surface_id(cell), blame)
            self._light(cell, self.ground.fuel_id(cell), blame)

    def _outlasts(self, cell: int, ticks: int) -> bool:
        """Whether a cell burns beyond some ticks anyway. A flame above would only keep water from saving its fuel."""
        burn = self.ground.burn_at(cell)
        return bool(burn and burn.out > ((self.world.tick + ticks + 1) << TICK_BITS))

    def kindle(self, cells: Iterable[int], blame: int, flame_ticks: int = 0) -> None:
        """Light at once all that a torch could light in some cells. With `flame_ticks`, add a flame without fuel."""
        ground = self.ground
        signals = self.world.signals
        for cell in cells:
            if ground.has_unlit_liquid(cell):
                self._light(cell, ground.surface_id(cell), blame)
            if self._ground_time(cell) is not None:
                self.light_ground(cell, blame)
            ticks = 1 if ground.is_water(cell) else flame_ticks
            if flame_ticks and not self._outlasts(cell, flame_ticks):
                self._light(cell, ground.rates.bare_flame, blame, ticks)
            signals.send(KINDLED, cell, blame)
            signals.send(TORCHED, cell, blame)
            if flame_ticks and (ground.surface_at(cell).flames == "low" or ground.is_lava(cell)):
                self.tall_flames.raise_until(cell, self.world.now + ticks - 1, blame)
        ground.finish()

    def snuff(self, cell: int) -> None:
        if flame := self.flames.pop(cell, None):
            self._filling[flame.due].remove(cell)
            if not self._filling[flame.due]:
                del self._filling[flame.due]

    def retime(self, cells: Iterable[int]) -> None:
        """Let the share still to go of these cells' flames run at the rate of their ground as it now is."""
        for cell in cells:
            flame = self.flames[cell]
            lasts = self._ground_time(cell)
            self.snuff(cell)
            if lasts is not None:
                fills = rescale(flame.fills, self.world.tick << TICK_BITS, flame.lasts, max(lasts, 1))
                self._set(cell, Flame(fills, max(lasts, 1), flame.blame))

    def _flame_stood(self, cell: int, blame: int) -> None:
        grid = self.world.grid
        self._light_liquids(to_region(grid, grid.around(*grid.point(cell), 1)))

    def _light_liquids(self, region: Region) -> None:
        """A bonfire reaches other fuel only by its sparks, but a liquid beside it catches."""
        for cell, blame in self.world.system(Flames).standing_beside(region):
            if self.ground.has_unlit_liquid(cell):
                self.touch_off(cell, blame)
        self.ground.finish()

    def _ground_changed(self, region: Region, what: Change) -> None:
        if what in (Change.DOUSE, Change.SNUFF):
            for cell in region.among(self.flames):
                self.snuff(cell)
            return
        self.retime(region.among(self.flames))
        if what is Change.SPILL:
            self._light_liquids(region)
        if self.field.alight and what != Change.ROOF:  # what burns on top of the ground is a torch on it
            for cells in region.chunks():
                for cell in cells[self.ground.burn_on_top(cells)].tolist():
                    self._start(cell, self.field.blame[cell])

    def process(self) -> None:
        field = self.field
        if not (self.flames or field.lit_liquids_count):
            return
        if field.lit_liquids_count:
            lit = sorted(field.lit_liquids[: field.lit_liquids_count])
            field.lit_liquids_count = 0
            for cell in lit:
                self._start(cell, field.blame[cell])
        for cell in sorted(self._filling.pop(self.world.tick, ())):
            blame = self.flames.pop(cell).blame
            self.light_ground(cell, blame)
        self.ground.finish()

    def due(self) -> int:
        return min(self._filling, default=NOT_DUE)

    def save(self) -> Any:
        return [[*self.world.grid.point(cell), *astuple(self.flames[cell])] for cell in sorted(self.flames)] or None

    def load(self, data: Any) -> None:
        now = self.world.tick << TICK_BITS
        for x, y, fills, lasts, blame in convert(data, list[tuple[int, int, Moment, Moments, Blame]], "flames"):
            if not now < fills <= now + lasts:
                raise EmberfieldError(f"the flame at ({x}, {y}) is due at an impossible time")
            self.snuff(self.world.grid.cell(x, y))
            self._set(self.world.grid.cell(x, y), Flame(fills, lasts, blame))

    certain = True

    def cells_due(self, until: int) -> list[list[int]]:
        return [list(self.flames)]

    def foresee(self, real: Self, until: int) -> None:
        self.flames.clear()
        self._filling.clear()
        for cell, flame in real.flames.items():
            self._set(cell, flame)
