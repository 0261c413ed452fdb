"""Who is in which gas, and what that does to them."""

from typing import NamedTuple

from ...components.fire import from_blame
from ...components.gases import GasEntered, GasLeft, InGas
from ...rules.gases import SMOKE, GasRules
from ..cells.facts import Walker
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


_CLEAR = InGas(())


def is_proof(walker: Walker, gas: str, rules: GasRules) -> bool:
    return (rules.breathed and walker.breathless) or (rules.hot and walker.fireproof) or gas in walker.immune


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

    def in_gas(self, only: str | None) -> list[GasContact]:
        crowd, cells = self.world.positions.crowd(), self.world.positions.cells
        return sorted(
            GasContact(entity, gas, amount, from_blame(cloud.culprits.at(cells[entity]))[0])
            for gas, cloud in self.clouds.items()
            if only in (None, gas)
            for entity, amount in in_cloud(cloud, crowd, cloud.rules.noticed).items()
            if entity not in self.vitals.fallen
        )

    def _found(self) -> dict[int, dict[str, int]]:
        """By creature: the amount of each gas that it may notice or suffer. Those who were in any are there too."""
        crowd = self.world.positions.crowd()
        found: dict[int, dict[str, int]] = {entity: {} for entity in self._inside}
        for gas in sorted(self.clouds) if crowd.count else ():
            rules = self.clouds[gas].rules
            if gas != SMOKE or rules.harmful:
                least = min(rules.noticed, rules.harmful or rules.noticed)
                for entity, amount in in_cloud(self.clouds[gas], crowd, least).items():
                    if entity not in self.vitals.fallen:
                        found.setdefault(entity, {})[gas] = amount
        return found

    def _judge(self, entity: int, amounts: dict[str, int]) -> tuple[tuple[str, ...], list[str]]:
        """The gases that a creature is in, and those that harm it."""
        gases, harming = [], []
        for gas, amount in amounts.items():
            rules = self.clouds[gas].rules
            if amount >= rules.noticed and gas != SMOKE:
                gases.append(gas)
            if 0 < rules.harmful <= amount and not is_proof(self.vitals.walker(entity), gas, rules):
                harming.append(gas)
        return tuple(gases), harming

    def _expose(self, entity: int, amounts: dict[str, int]) -> None:
        world, before = self.world, self._inside.get(entity, _CLEAR)
        gases, harming = self._judge(entity, amounts)
        cell = world.positions.cells[entity]
        if not (gases or harming):
            world.take(entity, InGas)
        elif gases != before.gases or before.harmed != bool(harming):
            world.put(entity, InGas(gases, bool(harming)))
        if gases != before.gases:
            for gas in before.gases:
                if gas not in gases:
                    world.emit(GasLeft(world.now, entity, gas))
            for gas in gases:
                if gas not in before.gases:
                    by = from_blame(self.clouds[gas].culprits.at(cell))[0]
                    world.emit(GasEntered(world.now, entity, gas, amounts[gas], by))
        for gas in harming:
            cloud = self.clouds[gas]
            roll = world.roll(cloud.rules.dice, entity, gas)
            self.vitals.hurt(entity, roll.total, gas, cloud.culprits.at(cell), (roll,), fire=cloud.rules.hot)

    def process(self) -> None:
        if (self.clouds or self._inside) and self.vitals.living:
            for entity, amounts in sorted(self._found().items()):
                self._expose(entity, amounts)

    def _has_news(self) -> bool:
        """Whether a command has put someone into a gas, or out of one."""
        judged = ((entity, *self._judge(entity, amounts)) for entity, amounts in self._found().items())
        return any(harming or gases != self._inside.get(entity, _CLEAR).gases for entity, gases, harming in judged)

    def due(self) -> int:
        if not (self.clouds or self._inside):
            return NOT_DUE
        harmed = any(each.harmed for each in self._inside.values())
        return self.world.tick + 1 if harmed or (self.world.disturbed and self._has_news()) else NOT_DUE
