"""What is due when: an index of the components that have a `due` tick."""

import heapq
from typing import Any

NOT_DUE = 1 << 62


class Timers:
    """The timers of one component type."""

    def __init__(self) -> None:
        self.due: dict[int, int] = {}
        self._heap: list[tuple[int, int]] = []

    def changed(self, entity: int, old: Any, new: Any) -> None:
        if new is None or new.due is None:
            self.due.pop(entity, None)
        elif self.due.get(entity) != new.due:
            self.due[entity] = new.due
            heapq.heappush(self._heap, (new.due, entity))
            if len(self._heap) > 2 * len(self.due) + 64:
                self._heap = sorted((due, each) for each, due in self.due.items())

    def first(self) -> int:
        """The earliest tick that is due."""
        heap = self._heap
        while heap and self.due.get(heap[0][1]) != heap[0][0]:
            heapq.heappop(heap)
        return heap[0][0] if heap else NOT_DUE

    def ripe(self, tick: int) -> list[int]:
        """The entities due by a tick, in order. They stay due until their component says otherwise."""
        if not self._heap or self._heap[0][0] > tick:
            return []
        taken = set()
        while self.first() <= tick:
            taken.add(heapq.heappop(self._heap))
        for timer in taken:
            heapq.heappush(self._heap, timer)
        return sorted(entity for _, entity in taken)
