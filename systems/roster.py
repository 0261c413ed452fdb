"""Who stands where, and who is near a fire."""

import functools
from collections.abc import Iterable, Iterator

from ..components.place import Position
from ..rules.grid import BORDER_ROWS, Window
from ..rules.region import Region
from .field import edit
from .field.layout import BLOCK_BITS
from .ground import Ground


class Roster:
    """An index of `Position`, by blocks of cells. The kernel says when fire comes near a block with anyone in it."""

    def __init__(self, ground: Ground) -> None:
        self.ground, self.grid, self.field = ground, ground.grid, ground.field
        self.cells: dict[int, int] = {}
        """The cell of each entity that has a position."""
        self._blocks: dict[int, int] = {}
        self._residents: dict[int, set[int]] = {}
        self._warm: set[int] = set()
        self._near: set[int] = set()
        self._near_at = -1
        """`near_fire`, as of a tick; -1 once that is out of date."""
        self._across = self.field.blocks_across = (self.grid.width + 2 >> BLOCK_BITS) + 3
        for name in ("burns_until", "warm_until", "occupied"):
            self.field.allocate(name, self._across * ((self.grid.height + BORDER_ROWS >> BLOCK_BITS) + 3))

    @functools.cached_property
    def _row_starts(self) -> list[int]:
        return [self.grid.index(0, y) for y in range(self.grid.height)]

    @functools.cached_property
    def _row_blocks(self) -> list[int]:
        return [self._block(-1, y) for y in range(self.grid.height)]

    def _block(self, x: int, y: int) -> int:
        return ((y + BORDER_ROWS >> BLOCK_BITS) + 1) * self._across + (x + 1 >> BLOCK_BITS) + 1

    def place(self, entity: int, old: Position | None, new: Position | None) -> None:
        before = self._blocks.get(entity)
        if new:
            x, y = new.x, new.y
            self.cells[entity] = self._row_starts[y] + x
            block = self._blocks[entity] = self._row_blocks[y] + (x + 1 >> BLOCK_BITS)
            if block == before:
                return
            if block not in self._residents:
                self._occupy(block)
            self._residents[block].add(entity)
        else:
            del self.cells[entity], self._blocks[entity]
        if (before in self._warm) != (new is not None and block in self._warm):
            self._near_at = -1
        if before is not None:
            self._residents[before].remove(entity)
            if not self._residents[before]:
                del self._residents[before]
                self.field.occupied[before] = 0
                self._warm.discard(before)

    def _occupy(self, block: int) -> None:
        field = self.field
        if not field.watching:
            field.watching = 1
            if field.alight:
                field.fill("batch_cell", self.ground.alight_cells())
                edit.warm_all(field, field.alight)
        self._residents[block] = set()
        field.occupied[block] = 1
        if field.warm_until[block] > field.tick:
            self._warm.add(block)

    def hear_alarms(self) -> None:
        field = self.field
        if field.alarms_count:
            self._warm.update(block for block in field.alarms[: field.alarms_count] if field.occupied[block])
            field.alarms_count, self._near_at = 0, -1

    def near_fire(self) -> set[int]:
        """Every entity within 8 columns and rows of an alight cell, and some that are farther. Do not change it."""
        field = self.field
        if field.alarms_count:
            self.hear_alarms()
        if not self._warm or not field.alight:
            return set()
        if self._near_at != field.tick:
            tick, until = field.tick, field.warm_until
            self._warm = {block for block in self._warm if until[block] > tick}
            self._near, self._near_at = self.in_blocks(self._warm), tick
        return self._near

    def in_blocks(self, blocks: Iterable[int]) -> set[int]:
        """Everyone in some occupied blocks."""
        return set().union(*map(self._residents.__getitem__, blocks))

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
        placed = ((entity, *self.grid.point(self.cells[entity])) for entity in self._around(window))
        return sorted(entity for entity, x, y in placed if 0 <= x - left < width and 0 <= y - top < height)

    def at(self, cell: int) -> list[int]:
        """The entities in a cell, in order."""
        residents = self._residents.get(self._block(*self.grid.point(cell)), ())
        return sorted(entity for entity in residents if self.cells[entity] == cell)

    def inside(self, region: Region) -> list[int]:
        """The entities in a region, in order."""
        if not self.cells:
            return []
        if len(region) * 8 < len(self.cells):
            return sorted(entity for cell in region.cells() for entity in self.at(cell))
        occupied = set(region.among(set(self.cells.values())))
        return sorted(entity for entity, cell in self.cells.items() if cell in occupied)
