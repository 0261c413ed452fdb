"""Who is in which gas, and what that does to them."""

from typing import NamedTuple

from ...components.fire import from_blame
from ...components.gases import GasEntered, GasLeft, InGas
from ...rules.gases import SMOKE, GasRules
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.crowd import Crowd
from ..harm.vitals import DIED, Vitals
from .cloud import Cloud
from .gases import Gases


class GasContact(NamedTuple):
    """A creature in a gas."""

    entity: int
    gas: str
    amount: int
    by: int | None


def in_cloud(cloud: Cloud, crowd: Crowd, least: int) -> dict[int, int]:
    """The amount in the cell of each creature that is in so much or more."""
    amounts = cloud.amounts.take(crowd.arrays["cell"][: crowd.count]).tolist()
    return {entity: amount for entity, amount in zip(crowd.entity, amounts, strict=False) if amount >= least}


class GasContacts(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals, self.clouds = world.system(Vitals), world.system(Gases).clouds
        self._inside = world.holders(InGas)
        world.signals.on(DIED, lambda entity: world.take(entity, InGas), self._inside)

    def list(self, only: str | None) -> list[GasContact]:
        crowd, cells = self.world.positions.crowd(), self.world.positions.cells
        return sorted(
            GasContact(entity, gas, amount, from_blame(cloud.culprits.at(cells[entity]))[0])
            for gas, cloud in self.clouds.items()
            if only in (None, gas)
            for entity, amount in in_cloud(cloud, crowd, cloud.rules.noticed).items()
        )

    def _is_harmed(self, entity: int, rules: GasRules, amount: int) -> bool:
        return 0 < rules.harmful <= amount and not (rules.hot and entity in self.vitals.immune)

    def _expose(self, entity: int, amounts: dict[str, int]) -> None:
        world, before = self.world, self._inside.get(entity)
        cell, had = world.positions.cells[entity], before.gases if before else ()
        gases = tuple(
            [gas for gas, amount in amounts.items() if gas != SMOKE and amount >= self.clouds[gas].rules.noticed]
        )
        harming = [gas for gas, amount in amounts.items() if self._is_harmed(entity, self.clouds[gas].rules, amount)]
        if not (gases or harming):
            world.take(entity, InGas)
        elif not before or gases != had or before.harmed != bool(harming):
            world.put(entity, InGas(gases, bool(harming)))
        if gases != had:
            for gas in had:
                if gas not in gases:
                    world.emit(GasLeft(world.now, entity, gas))
            for gas in gases:
                if gas not in had:
                    by = from_blame(self.clouds[gas].culprits.at(cell))[0]
                    world.emit(GasEntered(world.now, entity, gas, amounts[gas], by))
        for gas in harming:
            cloud = self.clouds[gas]
            roll = world.roll(cloud.rules.dice, entity, gas)
            self.vitals.hurt(entity, roll.total, gas, cloud.culprits.at(cell), (roll,), fire=cloud.rules.hot)

    def process(self) -> None:
        if not ((self.clouds or self._inside) and self.vitals.living):
            return
        crowd = self.world.positions.crowd()
        found: dict[int, dict[str, int]] = {entity: {} for entity in self._inside}
        for gas in sorted(self.clouds) if crowd.count else ():
            rules = self.clouds[gas].rules
            if gas != SMOKE or rules.harmful:
                least = min(rules.noticed, rules.harmful or rules.noticed)
                for entity, amount in in_cloud(self.clouds[gas], crowd, least).items():
                    found.setdefault(entity, {})[gas] = amount
        for entity in sorted(found):
            self._expose(entity, found[entity])

    def due(self) -> int:
        return self.world.tick + 1 if any(each.harmed for each in self._inside.values()) else NOT_DUE
