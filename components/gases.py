"""Vents, being in a gas, and gas that burns."""

from typing import ClassVar, Literal

from ..rules import Rules
from ..rules.errors import look_up
from ..rules.gases import Amount
from ..rules.units import Count, EntityId
from .base import Component, Event


class Vent(Component, frozen=True):
    """Adds an `amount` of a gas to its cell in each tick, until the cell holds `up_to`. `by` is to blame for it."""

    gas: str
    amount: Amount = 60
    up_to: Amount = 255
    by: EntityId | None = None

    def check(self, rules: Rules) -> None:
        look_up("gas", self.gas, rules.every_gas)


class InGas(Component, frozen=True):
    """On a creature in enough of some gases to notice, smoke apart; and whether any is harming it."""

    engine_owned: ClassVar[bool] = True
    gases: tuple[str, ...]
    harmed: bool = False

    def check(self, rules: Rules) -> None:
        for gas in self.gases:
            look_up("gas", gas, rules.every_gas)


class GasEntered(Event, frozen=True):
    """A creature has come into a gas, or the gas has come to it. Smoke has `SmokeEntered` instead."""

    entity: EntityId
    gas: str
    amount: Count
    by: EntityId | None


class GasLeft(Event, frozen=True):
    """A creature is out of a gas."""

    entity: EntityId
    gas: str


class GasIgnited(Event, frozen=True):
    """A whole cloud has burnt, from x, y. An "explosion" is followed by its `Exploded`."""

    x: int
    y: int
    cells: tuple[tuple[int, int], ...]
    gas: str
    how: Literal["flash", "explosion"]
    by: EntityId | None
