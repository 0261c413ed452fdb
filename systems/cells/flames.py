"""A flame is a flame: the one place that knows what fills a cell with fire, whatever that is.

Burning ground, liquids, objects and spells are in the spread kernel. Lava is a kind of ground. Any other hazard says
where its flames `stand`, or that they `flash`.
"""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ...components.place import Position
from ...rules.arrays import distinct
from ...rules.errors import EmberfieldError
from ...rules.grid import Grid, Window
from ...rules.reading import convert
from ...rules.region import Cells, Region, to_region
from ...rules.units import Tick
from ..core.signals import Signal
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.crowd import spare_crowd
from ..ground.kernel.sense import pick_near_blaze, shielded
from .facts import SWEPT
from .ground_changes import REBUILT

FLAME_STOOD: Signal[[int, int], None] = Signal()
"""A standing flame, with its blame, now fills a cell."""
FLASHED: Signal[[Sequence[int], int], None] = Signal()
"""A flame has filled these cells for a moment."""
CONJURED: Signal[[Region, int], None] = Signal()
"""A command has just filled these cells with flames, before anyone in them can move."""
IGNITE: Signal[[Sequence[int], int, bool], None] = Signal()
"""Put a torch to these cells or, if the last is true, light them at once."""


class Flame(Struct, frozen=True, gc=False):
    tall: bool
    blame: int
    deep: bool = False
    """Whoever stands in it is wholly in it."""


class Standing(NamedTuple):
    flame: Flame
    fills: bool
    """Whether it takes up its whole cell."""
    burns: Callable[[int], bool]
    """Whether an entity in its cell is in it."""


class Flames(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ground = world.ground
        self.standing: dict[int, Standing] = {}
        self.flashes: dict[int, int] = {}
        """By cell: the tick after which a flash is no longer seen."""
        self.raised: dict[int, int] = {}
        """By cell: the last tick in which a spell makes its low flames tall. `TallFlames` keeps it."""
        self.near: set[int] = set()
        """The entities in or beside lava or a standing flame."""
        self.lava = world.ground.rates.met["lava"]
        self._by_lava: NDArray[np.bool_] | None = None
        """By cell: whether lava is in it or beside it."""
        self._by_standing: dict[int, int] = {}
        self._tall = [fuel.flames == "tall" for fuel in world.ground.rates.fuels]
        self._around = (0, *world.grid.steps)
        self._following = False
        world.signals.on(REBUILT, self._find_lava, self.lava)

    # What is where

    def at(self, cell: int, entity: int = 0) -> Flame | None:
        """The flame that fills a cell or, given an entity there, that it is in."""
        ground = self.ground
        standing = self.standing.get(cell)
        if standing and entity:
            if standing.burns(entity):
                return standing.flame
            if not ground.is_alight(cell):
                return None
        if self.lava and ground.is_lava(cell):
            return Flame(self._tall[ground.fuel_id(cell)], 0, deep=True)
        if standing and standing.fills:
            return standing.flame
        if not ground.is_alight(cell):
            return None
        return Flame(self._tall[ground.surface_id(cell)] or cell in self.raised, ground.field.blame[cell])

    def aloft(self, cell: int, flame: Flame) -> Flame | None:
        """What reaches a flyer, of the flame in its cell."""
        if flame.tall:
            return flame
        return Flame(True, self.ground.field.blame[cell]) if cell in self.raised else None

    def touching(self, cell: int) -> Flame | None:
        """A flame in a cell or beside it, and not just across two solid corners."""
        if flame := self.at(cell):
            return flame
        for way, step in enumerate(self.world.grid.steps):
            if (flame := self.at(cell + step)) and not shielded(self.ground.field, cell, way):
                return flame
        return None

    def standing_beside(self, region: Region) -> list[tuple[int, int]]:
        """The cells of a region that touch a standing flame which fills its cell, each with that flame's blame."""
        return [
            (cell, standing.flame.blame)
            for cell in (region.among(self._by_standing) if self.standing else ())
            for way, step in enumerate(self.world.grid.steps)
            if (standing := self.standing.get(cell + step))
            and standing.fills
            and not shielded(self.ground.field, cell, way)
        ]

    def is_by_lava(self, cell: int) -> bool:
        if self._by_lava is None or not self._by_lava[cell]:
            return False
        ground = self.ground
        steps = self.world.grid.steps
        beside = (
            ground.is_lava(cell + step) and not shielded(ground.field, cell, way) for way, step in enumerate(steps)
        )
        return ground.is_lava(cell) or any(beside)

    def cells_by_lava(self, cells: Cells | None = None) -> Cells:
        """Those of some cells, or of all, that have lava in them or next to them."""
        if self._by_lava is None:
            return np.zeros(0, np.int64)
        return np.flatnonzero(self._by_lava) if cells is None else cells[self._by_lava[cells]]

    def add_heights(self, rows: NDArray[np.uint8], window: Window) -> None:
        """Put into `Layers.flame` those that the spread kernel does not have."""
        grid = self.world.grid
        if self.lava:
            rows[self.ground.where(lambda fuel: fuel.always_alight, lambda flat: grid.rows(flat, window))] = 2
        heights = {cell: 2 + each.flame.tall if each.fills else 1 for cell, each in self.standing.items()}
        raise_cells(rows, grid, window, heights | dict.fromkeys([*self.flashes, *self.raised], 3))

    # Saying so

    def stand(self, cell: int, standing: Standing | None) -> None:
        """Say that a flame stands in a cell, or that it does no longer."""
        change = bool(standing) - bool(self.standing.pop(cell, None))
        if standing:
            self.standing[cell] = standing
        for each in [cell + step for step in self._around] if change else ():
            self._by_standing[each] = self._by_standing.get(each, 0) + change
            if not self._by_standing[each]:
                del self._by_standing[each]
        if change:
            self._regroup(self.world.positions.within(self.world.grid.around(*self.world.grid.point(cell), 1)))

    def flash(self, cells: Sequence[int], blame: int, at_once: bool = False) -> None:
        """A flame that is over at once, and is seen for a tick. Harming the living is its maker's business."""
        signals = self.world.signals
        self.flashes.update(dict.fromkeys(cells, self.world.now))
        signals.send(SWEPT, cells, "fire")
        signals.send(FLASHED, cells, blame)
        signals.send(IGNITE, cells, blame, at_once)

    def _regroup(self, entities: Sequence[int]) -> None:
        if not self._following:  # a world with no such flames pays nothing for each move
            self._following = True
            self.world.watch(Position, self._moved)
        for entity in entities:
            self._moved(entity, None, True)

    def _moved(self, entity: int, old: object, new: object) -> None:
        cell = self.world.positions.cells[entity] if new else 0
        if cell in self._by_standing or (self._by_lava is not None and self._by_lava.item(cell)):
            self.near.add(entity)
        elif self.near:
            self.near.discard(entity)

    def _find_lava(self, region: Region) -> None:
        if self._by_lava is None:
            self._by_lava = np.zeros(self.world.grid.size, np.bool_)
        grid = self.world.grid
        around = np.array(self._around)[:, None]
        for cells in region.chunks():
            near = distinct(cells + around)
            xs, ys = grid.point(near)
            near = near[(xs >= 0) & (xs < grid.width) & (ys >= 0) & (ys < grid.height)]
            lava = self.ground.where(lambda fuel: fuel.always_alight, itemgetter(near + around))
            self._by_lava[near] = lava.any(axis=0)
            self._regroup(self.world.positions.inside(Region.of(near)))

    def process(self) -> None:
        if self.flashes:
            self.flashes = {cell: last for cell, last in self.flashes.items() if last >= self.world.tick}

    def due(self) -> int:
        return self.world.tick + 1 if self.flashes else NOT_DUE

    def loaded(self) -> None:
        if self.lava:
            self._find_lava(to_region(self.world.grid, None))

    def save(self) -> Any:
        return [[*self.world.grid.point(cell), last] for cell, last in sorted(self.flashes.items())] or None

    def load(self, data: Any) -> None:
        for x, y, last in convert(data, list[tuple[int, int, Tick]], "flashes"):
            if not self.world.tick <= last <= self.world.now:
                raise EmberfieldError(f"the flash at ({x}, {y}) is at an impossible time")
            self.flashes[self.world.grid.cell(x, y)] = last

    certain = True

    def foresee(self, real: Self, until: int) -> None:
        self.flashes = {}
        if real.standing or self.standing or real.lava:
            self.standing.clear()
            self.standing.update(real.standing)
            self._by_standing = real._by_standing.copy()
            self._by_lava = None if real._by_lava is None else real._by_lava.copy()
            self._regroup(list(self.world.positions.cells))


def raise_cells(rows: NDArray[np.uint8], grid: Grid, window: Window, values: dict[int, int]) -> None:
    """Raise those cells of a window's rows that have a greater value."""
    if cells := to_region(grid, window).among(values) if values else []:
        xs, ys = grid.point(np.array(cells, np.int64))
        place = ys - window.y, xs - window.x
        rows[place] = np.maximum(rows[place], np.array([values[cell] for cell in cells], np.uint8))


def beside_fire(world: World, entities: list[int]) -> set[int]:
    """Those of some entities that have burning ground in their cell or beside it."""
    things = world.service(spare_crowd)
    things.seat(len(entities))
    things.fill("entity", entities)
    things.fill("cell", [world.positions.cells[entity] for entity in entities])
    return set(things.picks(pick_near_blaze(world.ground.field, things, 1, 1)))
