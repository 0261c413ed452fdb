"""A shut door makes its cell solid."""

from collections import Counter

from ...components.place import Door, Position
from ..core.signals import Signal
from ..core.system import System
from ..core.world import World

DOOR_SWUNG: Signal[[int], None] = Signal()
"""A door has opened or shut a cell."""


class Doors(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._cells: dict[int, int] = {}
        self._shut: Counter[int] = Counter()
        self._doors = world.holders(Door)
        world.watch(Door, self._update)
        self._following = False

    def _moved(self, entity: int, old: object, new: object) -> None:
        if entity in self._doors:
            self._update(entity, old, new)

    def _update(self, entity: int, old: object, new: object) -> None:
        if not self._following:  # a world without doors pays nothing for each move
            self._following = True
            self.world.watch(Position, self._moved)
        door = self.world.get(entity, Door)
        if entity in self._cells:
            self._count(self._cells.pop(entity), -1)
        if door and not door.open and entity in self.world.positions.cells:
            self._cells[entity] = self.world.positions.cells[entity]
            self._count(self._cells[entity], 1)

    def _count(self, cell: int, change: int) -> None:
        self._shut[cell] += change
        self.world.ground.set_shut(cell, bool(self._shut[cell]))
        if not self._shut[cell]:
            del self._shut[cell]
        self.world.signals.send(DOOR_SWUNG, cell)

    def shut_cells(self) -> list[int]:
        """Those that opening a door would let a walker through."""
        return [cell for cell in self._shut if not self.world.ground.is_wall(cell)]
