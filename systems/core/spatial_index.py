"""Who stands where, and who is near a fire."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ...components.creature import Body, Health
from ...components.place import Position
from ...rules.grid import BORDER_ROWS, Window
from ...rules.region import Region
from ..ground.crowd import Crowd
from ..ground.ground_map import GroundMap
from ..ground.kernel import edit
from ..ground.kernel.field import BLOCK_BITS, WARM_BITS


class SpatialIndex:
    """An index of `Position`, by blocks of cells. Kernels say when fire or smoke nears one with anyone in it."""

    def __init__(self, ground: GroundMap) -> None:
        self.ground = ground
        self.grid = ground.grid
        self.field = ground.field
        self.cells: dict[int, int] = {}
        """The cell of each entity that has a position."""
        self.living: set[int] = set()
        """The creatures: entities with a position and some health."""
        self.rows: dict[int, int] = {}
        """The row of each creature in the crowd."""
        self.bodies: dict[int, Body] = {}
        """Of those that fill more than one cell."""
        self.widest = 0
        """No body reaches more columns or rows than this from its head."""
        self._crowd = Crowd()
        self._blocks: dict[int, int] = {}
        self._residents: dict[int, set[int]] = {}
        self._near: set[int] = set()
        self._cools = 0
        """The tick at which to look for those whose block has cooled."""
        self._across = self.field.blocks_across = ((self.grid.width + 2) >> BLOCK_BITS) + 3
        rows = np.arange(self.grid.height)
        self.row_starts: list[int] = self.grid.index(0, rows).tolist()
        self._row_blocks: list[int] = self._block(-1, rows).tolist()
        for name in ("burns_until", "warm_until", "occupied"):
            self.field.allocate(name, self._across * (((self.grid.height + BORDER_ROWS) >> BLOCK_BITS) + 3))

    def _block(self, x: int, y: Any) -> Any:
        return (((y + BORDER_ROWS) >> BLOCK_BITS) + 1) * self._across + ((x + 1) >> BLOCK_BITS) + 1

    def place(self, entity: int, old: Position | None, new: Position | None) -> None:
        if new is None:
            self._leave(entity, self._blocks.pop(entity))
            self._let_go(entity)
            del self.cells[entity]
            return
        cell = self.cells[entity] = self.row_starts[new.y] + new.x
        if entity in self.rows:
            self._crowd.cell[self.rows[entity]] = cell
        block = self._row_blocks[new.y] + ((new.x + 1) >> BLOCK_BITS)
        before = self._blocks.get(entity)
        if block == before:
            return
        if before is not None:
            self._leave(entity, before)
        if block not in self._residents:
            self._occupy(block)
        self._blocks[entity] = block
        self._residents[block].add(entity)
        if entity not in self._near and self.field.warm_until[block] > self.field.tick:
            self.watch(entity)

    def count(self, entity: int, old: Health | None, new: Health | None) -> None:
        if not (new and new.hp):
            self.living.discard(entity)
            self._strike_off(entity)
        elif entity not in self.living:
            self.living.add(entity)
            if entity in self._near:
                self.watch(entity)

    def shape(self, entity: int, old: Body | None, new: Body | None) -> None:
        if new:
            self.bodies[entity] = new
            self.widest = max([self.widest, *[abs(each) for part in new.others for each in part]])
        else:
            del self.bodies[entity]

    def filled(self, entity: int, cell: int = 0) -> list[int]:
        """The cells that an entity fills, its own first; or that it would fill if it were in `cell`."""
        cell = cell or self.cells[entity]
        if entity not in self.bodies:
            return [cell]
        x, y = self.grid.point(cell)
        points = [(x + across, y + down) for across, down in self.bodies[entity].others]
        return [cell, *[self.grid.index(*point) for point in points if self.grid.contains(*point)]]

    def large(self) -> list[int]:
        """The living creatures that fill more than one cell, in order."""
        return sorted(self.bodies.keys() & self.living) if self.bodies else []

    def most(self, entity: int, values: Mapping[int, int]) -> int:
        """The greatest value of the cells that an entity fills, or 0."""
        return max([values.get(cell, 0) for cell in self.filled(entity)])

    def _leave(self, entity: int, block: int) -> None:
        self._residents[block].remove(entity)
        if not self._residents[block]:
            del self._residents[block]
            self.field.occupied[block] = 0

    def _occupy(self, block: int) -> None:
        field = self.field
        if not field.watching:
            field.watching = 1
            if field.alight:
                edit.warm_all(field)
        self._residents[block] = set()
        field.occupied[block] = 1

    def watch(self, entity: int) -> None:
        """Count an entity as near fire, at least until the next tick."""
        self._near.add(entity)
        if entity in self.living and entity not in self.rows:
            crowd = self._crowd
            row = self.rows[entity] = len(self.rows)
            crowd.seat(row + 1)
            crowd.entity[row], crowd.cell[row] = entity, self.cells[entity]

    def _let_go(self, entity: int) -> None:
        self._near.discard(entity)
        self._strike_off(entity)

    def _strike_off(self, entity: int) -> None:
        """The crowd's last row takes the place of this creature's, if it has one."""
        if entity in self.rows:
            crowd = self._crowd
            row = self.rows[entity]
            last = crowd.count = len(self.rows) - 1
            crowd.entity[row], crowd.cell[row] = crowd.entity[last], crowd.cell[last]
            self.rows[crowd.entity[last]] = row
            del self.rows[entity]

    def catch_up(self) -> None:
        """Hear the kernels' alarms, and stop watching those whom fire and smoke have left behind."""
        field = self.field
        if field.alarms_count:
            for block in field.alarms[: field.alarms_count]:
                for entity in self._residents.get(block, ()):
                    self.watch(entity)
            field.alarms_count = 0
        if field.tick >= self._cools:
            tick = field.tick
            until = field.warm_until
            blocks = self._blocks
            self._cools = (tick + 1) | WARM_BITS
            for entity in [entity for entity in self._near if until[blocks[entity]] <= tick]:
                self._let_go(entity)

    def near_fire(self) -> set[int]:
        """Every entity within 8 columns and rows of an alight cell, and some that are farther. Do not change it."""
        if not self.field.alight:
            return set()
        self.catch_up()
        return self._near

    def crowd(self) -> Crowd:
        """Every creature that is near fire or in trapped smoke, and some that are not, in no order."""
        self.catch_up()
        return self._crowd

    def _around(self, window: Window) -> Iterator[int]:
        first = self._block(window.x, window.y)
        rows, columns = divmod(
            self._block(window.x + window.width - 1, window.y + window.height - 1) - first, self._across
        )
        if (rows + 1) * (columns + 1) > len(self.cells):
            yield from self.cells
            return
        for row in range(first, first + rows * self._across + 1, self._across):
            for block in range(row, row + columns + 1):
                yield from self._residents.get(block, ())

    def within(self, window: Window) -> list[int]:
        """The entities in a rectangle of the map, in order."""
        left, top, width, height = window
        point = self.grid.point
        found = []
        for entity in self._around(window):
            x, y = point(self.cells[entity])
            if 0 <= x - left < width and 0 <= y - top < height:
                found.append(entity)
        return sorted(found)

    def at(self, cell: int) -> list[int]:
        """The entities in a cell, in order."""
        residents = self._residents.get(self._block(*self.grid.point(cell)), ())
        return sorted([entity for entity in residents if self.cells[entity] == cell])

    def inside(self, region: Region) -> list[int]:
        """The entities that have any part in a region, in order."""
        found = self._placed_inside(region)
        if reaching := [entity for entity in self.large() if region.among(set(self.filled(entity)))]:
            return sorted({*found, *reaching})
        return found

    def _placed_inside(self, region: Region) -> list[int]:
        if not self.cells:
            return []
        if len(region) * 8 < len(self.cells):
            return sorted(entity for cell in region.cells() for entity in self.at(cell))
        occupied = set(region.among(set(self.cells.values())))
        return sorted(entity for entity, cell in self.cells.items() if cell in occupied)
