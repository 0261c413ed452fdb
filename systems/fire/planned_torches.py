"""For forecasts: the torches that campfires and sparks will be, with no more dice, if nobody steps in."""

from ...components.camp import Errand, TinyFlame
from ..camp.tending import Tending
from ..core.timers import NOT_DUE
from ..core.world import System, World
from .ignition import Ignition


def foreseen_torches(world: World) -> list[tuple[int, int]]:
    """The tick and the cell of each. A tiny flame that a sentry is going to is left out."""
    dues, flames = world.system(Tending).escapes(), world.holders(TinyFlame)
    if flames and not world.rules.campfire.sparks.tiny_flame_is_torch:
        spoken_for = {errand.flame for errand in world.holders(Errand).values()}
        dues |= {flame: flames[flame].due for flame in flames.keys() - spoken_for}
    return [(due, world.positions.cells[entity]) for entity, due in dues.items()]


class PlannedTorches(System):
    """Stands in for the camp's systems in a forecast's world."""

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
