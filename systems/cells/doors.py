"""A shut door makes its cell solid."""

from collections import Counter

from ...components.condition import Fallen
from ...components.harm import DoorOpened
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
        self.shut: Counter[int] = Counter()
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
            self.world.watch(Fallen, self._moved)
        door = self.world.get(entity, Door)
        if entity in self._cells:
            self._count(self._cells.pop(entity), -1)
        if door and not door.open and entity in self.world.positions.cells and not self.world.get(entity, Fallen):
            self._cells[entity] = self.world.positions.cells[entity]
            self._count(self._cells[entity], 1)

    def _count(self, cell: int, change: int) -> None:
        self.shut[cell] += change
        self.world.ground.set_shut(cell, bool(self.shut[cell]))
        if not self.shut[cell]:
            del self.shut[cell]
        self.world.signals.send(DOOR_SWUNG, cell)

    def openable(self) -> list[int]:
        """The cells that one who opens doors could pass through, and others could not."""
        locked = {cell for entity, cell in self._cells.items() if self._doors[entity].locked}
        return [cell for cell in self.shut if cell not in locked and not self.world.ground.is_wall(cell)]

    def can_open(self, cell: int) -> bool:
        """Whether a cell is one of those."""
        if cell not in self.shut or self.world.ground.is_wall(cell):
            return False
        return not any(self._doors[each].locked for each in self.world.positions.at(cell) if each in self._cells)

    def open_for(self, entity: int, cell: int) -> None:
        """Have a creature open whatever is shut in a cell."""
        world = self.world
        for door in [each for each in world.positions.at(cell) if each in self._cells]:
            before = world.components(door)
            world.put(door, Door(open=True))
            world.emit(DoorOpened(world.now, entity, door))
            world.announce(door, before)

    certain = True
    foreseen = (Door,)
    foreseen_with = (Fallen,)
