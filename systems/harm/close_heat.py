"""Standing too close to a large fire: a little time to get away, then a check each round."""

from ...components.condition import InFlames, TooClose
from ..core.system import System
from ..core.world import World
from .temperature_check import check_temperature
from .vitals import DIED


class CloseHeat(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.exposed = world.holders(TooClose)
        self.by_blaze: set[int] = set()
        world.watch(TooClose, self._note)
        self._timers = world.timers(TooClose)
        world.signals.on(DIED, lambda entity: world.take(entity, TooClose))

    def _note(self, entity: int, old: TooClose | None, new: TooClose | None) -> None:
        (self.by_blaze.add if new and "blaze" in dict(new.sources) else self.by_blaze.discard)(entity)

    def report(self, entity: int, source: str, blame: int | None) -> None:
        """Say that a living creature is in the close heat of a "blaze" or a "campfire"; with None, that it is not."""
        world = self.world
        before = self.exposed.get(entity)
        if not before:
            if blame is not None:
                world.put(entity, TooClose(((source, blame),), world.now + world.rules.harm.close_heat.grace_ticks))
            return
        sources = dict(before.sources)
        if sources.get(source) == blame:
            return
        sources.pop(source, None)
        if blame is not None:
            sources[source] = blame
        if sources:
            world.put(entity, TooClose(tuple(sorted(sources.items())), before.due))
        else:
            world.take(entity, TooClose)

    def process(self) -> None:
        if not self.exposed:
            return
        world = self.world
        rules = self.world.rules.harm.close_heat
        for entity in self._timers.ripe(world.tick):
            sources = world.need(entity, TooClose).sources
            world.put(entity, TooClose(sources, world.tick + rules.every_ticks))
            if not world.get(entity, InFlames):  # an exposure is charged under its worst rule only
                check_temperature(world, entity, rules.fahrenheit, sources[0][1])
