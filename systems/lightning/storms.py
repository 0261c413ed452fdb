"""A storm chooses whom and where to strike.

In each turn every creature has one lot and one moment, both a hash of the seed, the turn and its id. It is struck at
that moment if the lot is within its exposure then. Only the lots that the greatest exposure could reach are kept, so
a turn visits a hundredth of the crowd. None of this is saved: it can all be worked out again.
"""

import heapq
from collections.abc import Collection

import numpy as np

from ...components.base import Component
from ...components.creature import Health
from ...components.lightning import CourtingLightning, Metal, Storm, StormEnded
from ...components.place import Position
from ...rules.dice import Roll, die
from ...rules.errors import EmberfieldError
from ...rules.lightning import HUNDREDTHS, UNDERGROUND
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import WEATHER, World
from .bolts import Bolt, Bolts
from .land_strikes import LandStrikes

_MILLION = 1_000_000
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIXING = ((np.uint64(30), np.uint64(0xBF58476D1CE4E5B9)), (np.uint64(27), np.uint64(0x94D049BB133111EB)))
"""The constants of SplitMix64."""


class Storms(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.bolts = world.system(Bolts)
        self.land = LandStrikes(world)
        self.living = self.bolts.vitals.living
        self.courting = world.holders(CourtingLightning)
        self._turn_ticks = world.rules.scale.turn_ticks
        self._sides = world.rules.lightning.exposure.out_of * HUNDREDTHS * HUNDREDTHS
        self._storm: Storm | None = None
        self._intensity = self._within_reach = 0
        self._next = NOT_DUE
        """No tick before this has anything to do. Anything that could change that sets it to 0."""
        self._turn = -1
        """The turn whose lots are in `_moments`."""
        self._moments: list[tuple[int, int, int]] = []
        """A heap of (tick, creature, lot)."""
        self._crowd: np.ndarray | None = None
        """The ids of all the living, and perhaps of some who have since died."""
        self._newcomers: set[int] = set()
        self._land_slot = self._land_tick = 0
        world.watch(Storm, self._weather_changed)
        world.watch(Health, self._health_changed)

    def _weather_changed(self, entity: int, old: Storm | None, new: Storm | None) -> None:
        self._storm = new
        self._next = 0 if new else NOT_DUE
        self._turn = -1
        self._crowd = None
        if new:
            self._intensity = round(new.intensity * HUNDREDTHS)
            self._within_reach = self.bolts.exposure.greatest() * self._intensity
            self._plan_land(None)

    def _health_changed(self, entity: int, old: Health | None, new: Health | None) -> None:
        if self._storm and new and new.hp and not (old and old.hp):
            self._newcomers.add(entity)
            self._next = 0
            self._crowd = None

    def _plan_land(self, slot: int | None) -> None:
        """Time is cut into equal slots, with a strike somewhere in each. Find the first still to come from a slot."""
        world = self.world
        strikes = world.grid.width * world.grid.height * world.rules.lightning.land.strikes * self._intensity
        ticks = _MILLION * HUNDREDTHS * self._turn_ticks
        slot = (world.now - 1) * strikes // ticks if slot is None else slot
        self._land_slot = slot - 1
        self._land_tick = -1 if strikes else NOT_DUE
        while self._land_tick < world.now:
            self._land_slot += 1
            within = die(ticks, world.seed, self._land_slot, WEATHER, "land_time", self._intensity) - 1
            self._land_tick = (self._land_slot * ticks + within) // strikes + 1

    def _draw_lots(self, ids: np.ndarray) -> None:
        """Add the moments still to come in this turn."""
        world = self.world
        mixed = ids * _GOLDEN + np.uint64(die(1 << 63, world.seed, self._turn, WEATHER, "storm", 0))
        for shift, factor in _MIXING:
            mixed = (mixed ^ (mixed >> shift)) * factor
        mixed ^= mixed >> np.uint64(31)
        chosen = np.flatnonzero(mixed <= np.uint64(min((self._within_reach << 64) // self._sides, (1 << 64) - 1)))
        for entity, drawn in zip(ids[chosen].tolist(), mixed[chosen].tolist(), strict=True):
            tick = self._turn * self._turn_ticks + drawn % self._turn_ticks + 1
            if tick >= world.tick:
                heapq.heappush(self._moments, (tick, entity, ((drawn * self._sides) >> 64) + 1))

    def _plan_creatures(self) -> None:
        if (turn := (self.world.tick - 1) // self._turn_ticks) != self._turn:
            self._turn = turn
            self._moments = []
            self._crowd = _ids(self.living) if self._crowd is None else self._crowd
            self._draw_lots(self._crowd)
        elif self._newcomers:
            self._draw_lots(_ids(self._newcomers))
        self._newcomers.clear()

    def _courting(self) -> list[int]:
        cells = self.world.positions.cells
        terrain = self.bolts.terrain
        return sorted(
            each for each in self.courting.keys() & self.living if terrain.cover_at(cells[each]) != UNDERGROUND
        )

    def _strike_creatures(self) -> None:
        world = self.world
        moments = self._moments
        last = None
        for entity in self._courting() if self.courting else ():
            if entity in self.living:
                world.take(entity, CourtingLightning)
                self.bolts.call(Bolt(world.positions.cells[entity], entity, courted=True))
        while moments and moments[0][0] <= world.tick:
            _, entity, lot = heapq.heappop(moments)
            repeat, last = entity == last, entity  # one that died and was raised in this turn is listed twice
            if entity in self.living and not repeat:
                chance = self.bolts.exposure.of(entity) * self._intensity
                if lot <= chance:
                    roll = Roll("escaping_lightning", f"1d{self._sides}", (lot,), lot, chance + 1, False)
                    self.bolts.call(Bolt(world.positions.cells[entity], entity), (roll,))

    def process(self) -> None:
        world = self.world
        if (world.tick < self._next and not self.courting) or not self._storm:
            return
        self._plan_creatures()
        self._strike_creatures()
        while self._land_tick <= world.tick:
            cell, roll = self.land.pick()
            self.bolts.call(Bolt(cell), (roll,))
            self._plan_land(self._land_slot + 1)
        ends = self._storm.due or NOT_DUE
        next_turn = (self._turn + 1) * self._turn_ticks + 1
        self._next = min(self._moments[0][0] if self._moments else next_turn, self._land_tick, ends)
        if ends <= world.tick:
            self.end()

    def end(self) -> None:
        if self._storm:
            self.world.take(WEATHER, Storm)
            self.world.emit(StormEnded(self.world.now))

    def due(self) -> int:
        return 0 if self.courting and self._storm and self._courting() else self._next

    validates = (Storm, Metal)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        storm = components.get(Storm)
        if isinstance(storm, Storm) and (entity != WEATHER or (storm.due is not None and storm.due <= self.world.tick)):
            raise EmberfieldError(f"entity {entity} has a storm that cannot be blowing")
        if Metal in components and Position not in components:
            raise EmberfieldError("an entity with Metal needs a Position")


def _ids(entities: Collection[int]) -> np.ndarray:
    return np.fromiter(entities, np.uint64, len(entities))
