"""Every few turns, each creature checks on the table of heat and cold, with the warmth of any fire counted in."""

from ...components.condition import InFlames, Scorched, TooClose
from ...components.creature import Activity
from ...rules import felt_fahrenheit
from ..cells.warmth import NONE, SCORCHES, WARMED, Warmth, blaze_reach_feet, from_blaze
from ..core.distances import cells_across, point_of
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.kernel.field import BLOCK_BITS
from ..weather.weather import Weather
from .temperature_check import check_temperature
from .vitals import Vitals


class HeatAndCold(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.rules = world.rules.temperature
        self.every = world.rules.temperature.every_ticks
        self.vitals = world.system(Vitals)
        self.weather = world.system(Weather)
        self._cold = max((row.fahrenheit for row in self.rules.cold), default=-NOT_DUE)
        self._hot = min((row.fahrenheit for row in self.rules.heat), default=NOT_DUE)

    def _is_mild(self) -> bool:
        return self._cold < self.weather.fahrenheit < self._hot

    def felt(self, added: int, scorched: bool) -> int:
        """The temperature that a creature checks on. It is `scorched` in the close heat of a fire."""
        return felt_fahrenheit(self.weather.fahrenheit, added, too_close=scorched, rules=self.world.rules)

    def _warmed(self) -> dict[int, Warmth]:
        """Those for whom a fire may make a difference, and what it gives them."""
        world = self.world
        living = self.vitals.living
        warmed: dict[int, Warmth] = {}
        lava = world.ground.rates.met["lava"]
        if (world.ground.field.alight or lava) and not self._is_mild():
            watched = not lava and cells_across(world, blaze_reach_feet(world)) <= (1 << BLOCK_BITS)
            for entity in sorted(world.positions.near_fire() & living if watched else living):
                warmed[entity] = from_blaze(world, point_of(world, entity))
        for answer in world.signals.send(WARMED):
            for entity, given in answer.items():
                warmed[entity] = max(given, warmed.get(entity, NONE))
        return warmed

    def _strain(self, entity: int) -> int:
        activity = self.world.get(entity, Activity)
        level = "resting" if not self.vitals.is_awake(entity) else activity.level if activity else "normal"
        return {"resting": -self.rules.resting_relief, "straining": self.rules.straining_cost}.get(level, 0)

    def _suffers_worse(self, entity: int) -> bool:
        world = self.world
        scorched = self.world.get(entity, Scorched)
        return bool(
            world.get(entity, TooClose) or world.get(entity, InFlames) or (scorched and scorched.last == world.now)
        )

    def process(self) -> None:
        if self.world.tick % self.every or not self.vitals.living:
            return
        world = self.world
        warmed = self._warmed()
        air = self.weather.fahrenheit
        physical = world.rules.harm.model == "physical"  # otherwise close heat deals with the scorched
        for entity in sorted(warmed if self._is_mild() else self.vitals.living):
            added, blame = warmed.get(entity, NONE)
            felt = self.felt(added, physical and any(world.signals.send(SCORCHES, entity))) if entity in warmed else air
            if not self._cold < felt < self._hot and not self._suffers_worse(entity):
                check_temperature(
                    world, entity, felt, blame if felt > max(air, self._cold) else 0, self._strain(entity)
                )

    def due(self) -> int:
        world = self.world
        if self.vitals.living and (not self._is_mild() or world.signals.of(WARMED)):
            return (self.world.tick // self.every + 1) * self.every
        return NOT_DUE
