"""A sentry who is awake walks over to a tiny flame, stamps it out, and walks back."""

from ...components.base import Component
from ...components.camp import Errand, Sentry
from ...components.creature import Steered
from ...components.crews import Route
from ...components.place import Position
from ..behaviour.routes import escapes_peril, has_arrived, head_for, retreat
from ..campfires.sparks import Sparks
from ..cells.facts import Level
from ..core.distances import clear_line, feet_between, point_of, window_round
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..harm.fitness import stands_in_flames, unfit


class Sentries(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.sparks = world.system(Sparks)
        self.feet = world.rules.campfire.sparks.sentry_feet
        self.sentries = world.holders(Sentry)
        self.away = world.holders(Errand)

    def _calls(self) -> dict[int, int]:
        """For each flame that nobody is going to, the nearest free sentry who sees it: flames, by sentry."""
        world = self.world
        calls = {}
        going = {each: world.need(each, Errand).flame for each in self.away}
        for flame in sorted(self.sparks.flames.keys() - going.values()):
            there = point_of(world, flame)
            free = [
                (feet_between(world, point_of(world, each), there), each)
                for each in world.positions.within(window_round(world, there, self.feet))
                if each in self.sentries and each not in calls and not going.get(each) and not unfit(world, each)
            ]
            for feet, sentry in sorted(free):
                if feet <= self.feet and clear_line(world, point_of(world, sentry), there):
                    calls[sentry] = flame
                    break
        return calls

    def _go(self, sentry: int, errand: Errand) -> bool:
        """Carry on with an errand. Returns False once it is over."""
        world = self.world
        here = point_of(self.world, sentry)
        flame = errand.flame
        if stands_in_flames(world, sentry):
            retreat(world, sentry, Level.AFLAME)
            return True
        if escapes_peril(world, sentry):
            return True
        if flame is None:
            return not has_arrived(world, sentry, errand.post) and head_for(world, sentry, errand.post)
        if flame in self.sparks.flames:
            there = point_of(world, flame)
            if world.grid.walk(here, there) > 1 or not clear_line(world, here, there):
                head_for(world, sentry, there)
                return True
            self.sparks.put_out(flame, "stamped", sentry)
        world.put(sentry, Errand(errand.post, None))
        world.take(sentry, Route)
        return not world.get(sentry, Steered)

    def process(self) -> None:
        if not (self.away or (self.sentries and self.sparks.flames)):
            return
        world = self.world
        for sentry, flame in self._calls().items():
            before = world.get(sentry, Errand)
            world.put(sentry, Errand(before.post if before else point_of(world, sentry), flame))
            world.take(sentry, Route)
        for sentry in sorted(self.away):
            if sentry not in self.sentries or unfit(world, sentry) or not self._go(sentry, world.need(sentry, Errand)):
                world.take(sentry, Errand, Route)

    def due(self) -> int:
        return self.world.tick + 1 if self.away or (self.sentries and self.sparks.flames and self._calls()) else NOT_DUE

    validates = (Errand,)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        if isinstance(errand := components.get(Errand), Errand):
            self.world.grid.cell(*errand.post)

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        """A sentry that the game moves has a new post, unless the game is steering it to a flame."""
        if Errand in before and Steered not in before and before.get(Position) != self.world.get(entity, Position):
            self.world.take(entity, Errand, Route)
