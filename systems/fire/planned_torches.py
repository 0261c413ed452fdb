"""For forecasts: the torches that hazards which do not play there have said are certain."""

from ..cells.facts import FORESEEN_TORCHES
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from .ignition import Ignition


def foreseen_torches(world: World, until: int) -> list[tuple[int, int]]:
    """The tick and the cell of each."""
    return [torch for answer in world.signals.send(FORESEEN_TORCHES, until) for torch in answer if torch[0] <= until]


class PlannedTorches(System):
    """It is only ever in a forecast's world."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.left: list[tuple[int, int]] = []

    def plan(self, torches: list[tuple[int, int]]) -> None:
        self.left = sorted(torches, reverse=True)

    def process(self) -> None:
        while self.due() <= self.world.tick:
            self.world.system(Ignition).torch([self.left.pop()[1]], 0)

    def due(self) -> int:
        return self.left[-1][0] if self.left else NOT_DUE
