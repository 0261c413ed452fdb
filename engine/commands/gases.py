"""Releasing gas, and asking who is in it."""

from typing import ClassVar

from ...components.fire import to_blame
from ...rules.errors import look_up
from ...rules.gases import Amount
from ...rules.region import Where
from ...rules.units import EntityId
from ...systems.gases import GASES
from ...systems.gases.contact import GasContact, GasContacts
from ...systems.gases.gases import Gases
from .decorators import Commands, Subjects, command, query


class GasCommands(Commands):
    _subjects: ClassVar[Subjects] = (GASES,)

    @command
    def release(self, gas: str, where: Where, amount: Amount, by: EntityId | None = None) -> None:
        """Add an `amount` of a gas to each cell that is not solid. 255 is thick, and a cell holds at most 10,000."""
        self._world.check_culprit(by)
        self._world.system(Gases).release(gas, self._region(where).chunks(), amount, to_blame(by))

    @query
    def in_gas(self, gas: str | None = None) -> list[GasContact]:
        """Each creature that is in enough of a gas, or of any, to notice it: how much, and who is to blame."""
        if gas is not None:
            look_up("gas", gas, self._world.rules.every_gas)
        return self._world.system(GasContacts).in_gas(gas)
