"""A shut door makes its cell solid."""

from collections import Counter
from collections.abc import Callable

from ...components.place import Door, Position
from ..core.world import System, World
from ..ground.kernel.layout import SHUT, WALL


class Doors(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.listeners: list[Callable[[int], None]] = []
        """Told each cell that a door opens or shuts."""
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
        solid = self.world.ground.field.solid
        solid[cell] = solid[cell] & WALL | SHUT * bool(self._shut[cell])
        if not self._shut[cell]:
            del self._shut[cell]
        self.world.ground.rebuilt += 1
        for listener in self.listeners:
            listener(cell)
