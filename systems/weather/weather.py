"""The air and the clock; rain that soaks open fuel, which then dries; and gusts."""

from typing import Any, Self

from msgspec.structs import replace

from ...components.base import Component
from ...components.fire import Wind
from ...components.weather import Air, Clock, Dampness, Gusts, MoistureChanged, Rain, RainStopped, Soaking, WindShifted
from ...rules.errors import EmberfieldError
from ...rules.region import Cells
from ...rules.spread import MOISTURES
from ...rules.weather import DAY_SECONDS, HOUR_SECONDS, Daylight
from ..cells.ground_changes import RAIN_CHANGED
from ..core.system import System
from ..core.world import WEATHER, World
from .drying import Drying

_KINDS: frozenset[type[Component]] = frozenset((Air, Clock, Dampness, Gusts, Rain, Soaking))
_WET = len(MOISTURES) - 1


class Weather(System):
    """Rain changes the kernel's tables, and never a cell. Other systems read `fahrenheit` and `daylight` here."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.rules = world.rules.weather
        self.drying = Drying(world)
        self.fahrenheit = self.rules.fahrenheit
        self._rain = world.timers(Rain)
        self._soaking = world.timers(Soaking)
        self._gusts = world.timers(Gusts)
        world.watch(Air, self._warm)
        world.watch(Rain, self._rerate)
        world.watch(Soaking, self._rerate)

    def begin(self) -> None:
        self.world.put(WEATHER, Air(self.rules.fahrenheit))
        self.set_hour(self.rules.hour, True)

    def _warm(self, entity: int, old: Air | None, new: Air | None) -> None:
        self.fahrenheit = new.fahrenheit if new else self.rules.fahrenheit

    def _rerate(self, entity: int, old: object, new: object) -> None:
        rain = self.world.get(WEATHER, Rain)
        soaking = self.world.get(WEATHER, Soaking)
        percent = self.rules.rains[rain.kind].burning_percent if rain else 100
        self.world.ground.rerate(rain=(MOISTURES.index(soaking.moisture) if soaking else 0, percent))

    def _elapsed(self, running: bool) -> int:
        return self.world.tick * self.world.rules.scale.tick_seconds * running

    def set_hour(self, hour: float, running: bool) -> None:
        self.world.put(WEATHER, Clock((round(hour * HOUR_SECONDS) - self._elapsed(running)) % DAY_SECONDS, running))

    def hour(self) -> float:
        clock = self.world.need(WEATHER, Clock)
        return (clock.second + self._elapsed(clock.running)) % DAY_SECONDS / HOUR_SECONDS

    def daylight(self) -> Daylight:
        return self.rules.daylight(self.hour())

    def _soak(self, level: int, ticks: int | None = None) -> None:
        """Set the moisture of open fuel, with its next step in `ticks`: by default, a whole step's."""
        world = self.world
        if rain := world.get(WEATHER, Rain):
            due = world.tick + (ticks or self.rules.rains[rain.kind].soaking_ticks)
            world.put(WEATHER, Soaking(MOISTURES[level], None if level == _WET and not ticks else due))
        elif level:
            world.put(WEATHER, Soaking(MOISTURES[level], world.tick + (ticks or self.rules.drying_ticks)))
        else:
            world.take(WEATHER, Soaking)

    def _announce(self, percent: int) -> None:
        self.world.signals.send(RAIN_CHANGED, percent, self.world.ground.rates.rain[1])

    def _water(self) -> int:
        """All that rain has left in open fuel, as the ticks that it would take to dry."""
        world = self.world
        step = self.rules.drying_ticks
        level = world.ground.rates.rain[0]
        soaking = world.get(WEATHER, Soaking)
        left = soaking.due - world.tick if soaking and soaking.due else 0
        if rain := world.get(WEATHER, Rain):
            return min(level + 1, _WET) * step - left * step // self.rules.rains[rain.kind].soaking_ticks
        dampness = world.get(WEATHER, Dampness)
        return max((level - 1) * step + left, dampness.until - world.tick if dampness else 0, 0)

    def set_rain(self, rain: Rain | None) -> None:
        """No break in the rain, and no shower, undoes more soaking or drying than it lasts for."""
        world = self.world
        rains = self.rules.rains
        step = self.rules.drying_ticks
        before = world.get(WEATHER, Rain)
        soaking = world.get(WEATHER, Soaking)
        (level, percent) = world.ground.rates.rain
        water = self._water()
        if rain:
            world.put(WEATHER, rain)
        else:
            world.take(WEATHER, Rain)
        if (before and before.kind) == (rain and rain.kind):
            return
        if not rain:
            world.put(WEATHER, Dampness(world.tick + water))
            left = min(max(water - (level - 1) * step, 1), step)
        elif not before:
            world.take(WEATHER, Dampness)
            left = -((water - min(level + 1, _WET) * step) * rains[rain.kind].soaking_ticks // step)
        elif soaking and soaking.due:  # the share of the step still to go runs at the new rate
            left = (soaking.due - world.tick) * rains[rain.kind].soaking_ticks // rains[before.kind].soaking_ticks or 1
        else:
            left = 0
        self._soak(level, max(left, 0))
        self._announce(percent)

    def prevailing(self) -> tuple[float, float]:
        """The wind without its gusts."""
        wind = self.world.need(WEATHER, Wind)
        gusts = self.world.get(WEATHER, Gusts)
        return gusts.about(wind) if gusts else (wind.mph, wind.towards)

    def set_wind(self, mph: float, towards: float | None) -> None:
        """Without `towards`, the wind and the prevailing wind each keep their bearing."""
        world = self.world
        prevailing = mph, self.prevailing()[1] if towards is None else towards
        wind = Wind(mph, world.need(WEATHER, Wind).towards if towards is None else towards)
        gusts = world.get(WEATHER, Gusts)
        if gusts and gusts.about(wind) != prevailing:  # it would be taken for the latest gust
            world.put(WEATHER, replace(gusts, prevailing=prevailing, latest=(wind.mph, wind.towards)))
        world.put(WEATHER, wind)

    def _gust(self, gusts: Gusts) -> None:
        world = self.world
        (mph, towards) = self.prevailing()
        stronger = world.die(2 * gusts.mph + 1, WEATHER, "gust") - 1 - gusts.mph
        turned = world.die(2 * gusts.degrees + 1, WEATHER, "shift") - 1 - gusts.degrees
        latest = min(max(mph + stronger, 0.0), 500.0), (towards + turned) % 360
        due = world.tick + gusts.every_ticks
        world.put(WEATHER, Gusts(gusts.mph, gusts.degrees, gusts.every_ticks, (mph, towards), latest, due))
        if world.need(WEATHER, Wind) != Wind(*latest):
            world.put(WEATHER, Wind(*latest))
            world.emit(WindShifted(world.now, *latest))

    def process(self) -> None:
        self.drying.process()
        if not (self._soaking.due or self._gusts.due or self._rain.due):
            return
        world = self.world
        if self._soaking.ripe(world.tick):
            before, percent = world.ground.rates.rain
            level = min(before + 1, _WET) if world.get(WEATHER, Rain) else max(before - 1, 0)
            self._soak(level)
            if level != before:
                world.emit(MoistureChanged(world.now, MOISTURES[level]))
                self._announce(percent)
        if self._rain.ripe(world.tick):
            world.emit(RainStopped(world.now))
            self.set_rain(None)
        if self._gusts.ripe(world.tick):
            self._gust(world.need(WEATHER, Gusts))

    def due(self) -> int:
        return self.drying.due()

    def save(self) -> Any:
        return self.drying.save()

    def load(self, data: Any) -> None:
        self.drying.load(data)

    validates = (Wind, *_KINDS)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        if entity != WEATHER:
            if not _KINDS.isdisjoint(components):
                raise EmberfieldError(f"entity {entity} has weather, which only the weather entity can")
        elif Air not in components or Clock not in components or (Rain in components and Soaking not in components):
            raise EmberfieldError("the weather lacks its Air, its Clock or its rain's Soaking")

    certain = True
    foreseen_with = (Rain, Soaking, Dampness)

    def cells_due(self, until: int) -> list[Cells]:
        return self.drying.cells_due_by(until)

    def foresee(self, real: Self, until: int) -> None:
        self.drying.copy(real.drying, until)
