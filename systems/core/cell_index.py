"""Some entities, by cell."""

from ...components.base import Component
from ...components.place import Position
from .signals import ByCell, Signal
from .world import World


class CellIndex:
    """Follows moves only once there is something to follow, so that games without the component pay nothing."""

    def __init__(self, world: World, members: type[Component] | set[int]) -> None:
        """Of those that have a kind of component; or of a set, whose owner calls `update` after each change to it."""
        self.world = world
        self.at = ByCell()
        self.cells: dict[int, int] = {}
        self.changes = 0
        """Rises whenever one of the entities is changed or moved."""
        self.moved: Signal[[int, int | None, int | None], None] = Signal()
        """Each entity that comes, goes or moves, with its cell before and after."""
        self._holders = members if isinstance(members, set) else world.holders(members)
        self._following = False
        if not isinstance(members, set):
            world.watch(members, self.update)

    def _moved(self, entity: int, old: object, new: object) -> None:
        if entity in self._holders:
            self.update(entity)

    def update(self, entity: int, old: object = None, new: object = None) -> None:
        if not self._following:
            self._following = True
            self.world.watch(Position, self._moved)
        self.changes += 1
        before = self.cells.get(entity)
        cell = self.world.positions.cells.get(entity) if entity in self._holders else None
        if cell == before:
            return
        if before is not None:
            del self.cells[entity]
            self.at[before].remove(entity)
            if not self.at[before]:
                del self.at[before]
        if cell is not None:
            self.cells[entity] = cell
            self.at.setdefault(cell, set()).add(entity)
        self.world.signals.send(self.moved, entity, before, cell)
