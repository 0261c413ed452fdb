"""Who is in which gas, and what that does to them."""

from typing import NamedTuple

from ...components.creature import Breathless
from ...components.fire import from_blame
from ...components.gases import GasEntered, GasLeft, InGas
from ...rules.gases import SMOKE, GasRules
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.crowd import Crowd, pick
from ..harm.vitals import DIED, Vitals
from ..native import entry
from .air import OUTDOORS, Air
from .cloud import Cloud
from .gases import Gases
from .volume import Volume


class GasContact(NamedTuple):
    """A creature in a gas: how much is in its cell, and who is to blame for that."""

    entity: int
    gas: str
    amount: int
    by: int | None


_CLEAR = InGas(())


@entry
def pick_in_gas(air: Air, v: Volume, crowd: Crowd, least: int, indoors: int) -> int:
    count = 0
    origin = air.origin
    amount = v.amount
    cells = crowd.cell
    for row in range(crowd.count):
        place = origin + cells[row]
        if amount[place] >= least and not (indoors and air.links[place] & OUTDOORS):
            count = pick(crowd, row, count)
    return count


class GasContacts(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals = world.system(Vitals)
        self.clouds = world.system(Gases).clouds
        self._cells = world.positions.cells
        self._inside = world.holders(InGas)
        self._breathless = world.holders(Breathless)
        world.signals.on(DIED, lambda entity: world.take(entity, InGas), self._inside)

    def worst_cell(self, cloud: Cloud, entity: int) -> int:
        """Of those that a creature fills."""
        positions = self.world.positions
        return max(positions.filled(entity), key=cloud.amounts.item) if positions.bodies else self._cells[entity]

    def blame(self, cloud: Cloud, entity: int) -> int:
        return cloud.culprits.at(self.worst_cell(cloud, entity))

    def in_cloud(self, cloud: Cloud, crowd: Crowd, least: int, indoors: bool = False) -> list[int]:
        """The creatures that are in so much or more, in no order."""
        world = self.world
        found = crowd.picks(pick_in_gas(cloud.air, cloud.volume, crowd, least, indoors))
        for entity in world.positions.large():
            thick = [cell for cell in world.positions.filled(entity) if cloud.amounts.item(cell) >= least]
            if (any(map(world.ground.is_roofed, thick)) if indoors else thick) and entity not in found:
                found.append(entity)
        return found

    def _contact(self, entity: int, gas: str) -> GasContact:
        cloud = self.clouds[gas]
        cell = self.worst_cell(cloud, entity)
        return GasContact(entity, gas, cloud.amounts.item(cell), from_blame(cloud.culprits.at(cell))[0])

    def in_gas(self, only: str | None) -> list[GasContact]:
        crowd = self.world.positions.crowd()
        return sorted(
            self._contact(entity, gas)
            for gas, cloud in self.clouds.items()
            if only in (None, gas)
            for entity in self.in_cloud(cloud, crowd, cloud.rules.noticed)
            if entity not in self.vitals.fallen
        )

    def suffers(self, entity: int, gas: str, rules: GasRules) -> bool:
        """Whether a gas that harms could harm a creature."""
        if (rules.breathed and entity in self._breathless) or entity in self.vitals.fallen:
            return False
        return self.vitals.resistance(entity, gas, rules.hot) < 100

    def _survey(self) -> tuple[dict[int, tuple[str, ...]], dict[int, list[str]]]:
        """By creature: the gases that it is in, and those that harm it."""
        crowd = self.world.positions.crowd()
        fallen = self.vitals.fallen
        inside: dict[int, tuple[str, ...]] = {}
        harmed: dict[int, list[str]] = {}
        for gas in sorted(self.clouds):
            cloud = self.clouds[gas]
            for entity in self.in_cloud(cloud, crowd, cloud.rules.noticed) if gas != SMOKE else ():
                if entity not in fallen:
                    inside[entity] = (*inside.get(entity, ()), gas)
            for entity in self.in_cloud(cloud, crowd, cloud.rules.harmful) if cloud.rules.harmful else ():
                if self.suffers(entity, gas, cloud.rules):
                    harmed.setdefault(entity, []).append(gas)
        return inside, harmed

    def _tell(self, entity: int, before: InGas, now: InGas) -> None:
        world = self.world
        if now == _CLEAR:
            world.take(entity, InGas)
        else:
            world.put(entity, now)
        for gas in before.gases:
            if gas not in now.gases:
                world.emit(GasLeft(world.now, entity, gas))
        for gas in now.gases:
            if gas not in before.gases:
                world.emit(GasEntered(world.now, *self._contact(entity, gas)))

    def process(self) -> None:
        if not ((self.clouds or self._inside) and self.vitals.living):
            return
        inside, harmed = self._survey()
        for entity in sorted({*inside, *harmed, *self._inside}):
            before = self._inside.get(entity, _CLEAR)
            gases = inside.get(entity, ())
            if before.gases != gases or before.harmed != (entity in harmed):
                self._tell(entity, before, InGas(gases, entity in harmed))
            for gas in harmed.get(entity, ()):
                cloud = self.clouds[gas]
                roll = self.world.roll(cloud.rules.dice, entity, gas)
                self.vitals.hurt(entity, roll.total, gas, self.blame(cloud, entity), (roll,), fire=cloud.rules.hot)

    def _has_news(self) -> bool:
        """Whether a command has put someone into a gas, or out of one."""
        inside, harmed = self._survey()
        return bool(harmed) or inside != {entity: each.gases for entity, each in self._inside.items()}

    def due(self) -> int:
        if not (self.clouds or self._inside):
            return NOT_DUE
        harmed = any(each.harmed for each in self._inside.values())
        return self.world.tick + 1 if harmed or (self.world.disturbed and self._has_news()) else NOT_DUE
