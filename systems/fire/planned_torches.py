"""For forecasts: the torches that hazards which do not play there have said are certain."""

from ..cells.facts import FORESEEN_TORCHES, TORCHED, Torch
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from .ignition import Ignition


def foreseen_torches(world: World, until: int) -> list[Torch]:
    return [torch for answer in world.signals.send(FORESEEN_TORCHES, until) for torch in answer if torch.tick <= until]


def apply_torch(world: World, torch: Torch, blame: int) -> None:
    if torch.things_only:
        world.signals.send(TORCHED, torch.cell, blame)
        world.ground.finish()
    else:
        world.system(Ignition).torch([torch.cell], blame)


class PlannedTorches(System):
    """It is only ever in a forecast's world, where it acts when campfires and bolts do."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.left: list[Torch] = []

    def plan(self, torches: list[Torch]) -> None:
        self.left = sorted(torches, reverse=True)

    def process(self) -> None:
        while self.due() <= self.world.tick:
            apply_torch(self.world, self.left.pop(), 0)

    def due(self) -> int:
        return self.left[-1].tick if self.left else NOT_DUE
