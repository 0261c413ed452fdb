"""Water puts out whatever is in it, and whatever is on a chasm falls, however they met."""

from ...components.base import Component
from ...components.condition import Fallen
from ...components.creature import Flying
from ...components.fire import Fire, from_blame, to_blame
from ...components.harm import Fell
from ...rules.region import Region
from ...rules.spread import FuelRules
from ..cells.facts import BOILED, PUT_OUT
from ..cells.ground_changes import GROUND_LAID
from ..core.system import System
from ..core.world import World
from .vitals import Vitals


class Footing(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ground = world.ground
        self.vitals = world.system(Vitals)
        self._fires = world.holders(Fire)
        self._winged = world.holders(Flying)
        world.signals.on(GROUND_LAID, self._laid)

    def wet(self, entity: int, cell: int) -> None:
        """Put out an entity that is in a cell, if that is water."""
        if self.vitals.in_water(entity, cell):
            if fire := self._fires.get(entity):
                water = next(filter(self.ground.is_water, self.world.positions.filled(entity, cell)))
                self.world.signals.send(BOILED, [water], to_blame(fire.by))
            self.world.signals.send(PUT_OUT, entity, "water")
            self.ground.finish()

    def settle(self, entity: int, blame: int = 0) -> None:
        """Let the ground have its way with an entity that has come to rest on it."""
        world = self.world
        cell = world.positions.cells.get(entity)
        if cell is None or not self._over_a_pit(entity, cell):
            if entity in self.vitals.fallen:
                world.take(entity, Fallen)
            if cell is not None:
                self.wet(entity, cell)
        elif entity not in self.vitals.fallen and not self.vitals.is_flying(entity):
            world.put(entity, Fallen())
            world.emit(Fell(world.now, entity, from_blame(blame)[0]))
            world.signals.send(PUT_OUT, entity, "fell")
            self.ground.finish()

    def _over_a_pit(self, entity: int, cell: int) -> bool:
        fuel_at = self.ground.fuel_at
        return fuel_at(cell).pit and all(fuel_at(each).pit for each in self.world.positions.filled(entity))

    def _laid(self, region: Region, fuel: FuelRules, blame: int) -> None:
        for entity in self.world.positions.inside(region) if fuel.water or fuel.pit or self.vitals.fallen else ():
            self.settle(entity, blame)

    def process(self) -> None:
        """A flyer that has been brought down lands."""
        if self._winged and (self.ground.rates.met["water"] or self.ground.rates.met["odd"]):
            for entity in sorted(filter(self._has_landed, self._winged)):
                self.settle(entity)

    def _has_landed(self, entity: int) -> bool:
        return not self.vitals.is_flying(entity)

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        if entity in self._winged and Flying not in before:
            self.vitals.rise(entity)
        self.settle(entity)

    certain = True
