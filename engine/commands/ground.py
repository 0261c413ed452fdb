"""Laying the ground, lighting it and putting it out."""

from typing import ClassVar

from ...components.fire import to_blame
from ...rules.errors import EmberfieldError, look_up
from ...rules.region import Where
from ...rules.spread import Moisture
from ...rules.units import Bearing, EntityId, Mph
from ...systems.cells import CELLS, ground_changes
from ...systems.cells.terrain import Terrain
from ...systems.fire import FIRE
from ...systems.fire.ignition import Ignition
from ...systems.fire.spells import splashed
from ...systems.weather.weather import Weather
from .decorators import Commands, Subjects, aimed, command


class GroundCommands(Commands):
    """`where` is everywhere (None), one (x, y), a list of them, a `Window`, or a boolean array."""

    _subjects: ClassVar[Subjects] = (CELLS, FIRE)

    @command
    def set_fuel(self, fuel: str, where: Where = None) -> None:
        """Lay fresh ground. A fire on other fuel goes out; a liquid stays on top of anything but a wall."""
        if look_up("fuel", fuel, self._world.rules.fuels).liquid:
            raise EmberfieldError(f"{fuel!r} is a liquid, which lies on top of the ground: use spill({fuel!r}, where)")
        ground_changes.set_fuel(self._world, self._region(where), fuel)

    @command
    def set_moisture(self, moisture: Moisture, where: Where = None) -> None:
        """Make ground "dry", "damp" or "wet", for good. That slows fire into it, but puts nothing out."""
        ground_changes.set_moisture(self._world, self._region(where), moisture)

    @command
    def set_roof(self, roofed: bool = True, where: Where = None, thatched: bool = False) -> None:
        """A roof keeps out wind, rain and lightning, and keeps in smoke. Thatch falls where its floor burns out."""
        region = self._region(where)
        self._world.system(Terrain).fill("thatch", region, roofed and thatched)
        ground_changes.set_roof(self._world, region, roofed)

    @command
    def set_wind(self, mph: Mph, towards: Bearing | None = None) -> None:
        """`towards` is in compass degrees: 0 is -y, 90 is +x. Without it, the wind keeps its bearing."""
        self._world.system(Weather).set_wind(mph + 0.0, None if towards is None else towards % 360)

    @command
    def spill(self, liquid: str, where: Where = None) -> None:
        """Cover ground or water with a liquid such as "oil". Where it lands in flames it catches at once."""
        liquids = {name: fuel for name, fuel in self._world.rules.fuels.items() if fuel.liquid}
        look_up("liquid", liquid, liquids)
        ground_changes.spill(self._world, self._region(where), liquid)

    @aimed
    @command
    def douse(self, where: Where = None) -> None:
        """Put out the ground and everything on it, and any door or wall beside it, and leave them wet for a time."""
        self._world.system(Weather).drying.douse(splashed(self._world, self._region(where)))

    @command
    def mop_up(self, where: Where = None) -> None:
        """Take away spilt liquid that is not alight, and leave the ground under it as it was."""
        ground_changes.mop_up(self._world, self._region(where))

    @command
    def ignite(self, x: int, y: int, by: EntityId | None = None, magical: bool = False) -> None:
        """Put a torch to a cell and the objects in it. `by` is blamed for all that follows."""
        self._world.check_culprit(by)
        self._world.system(Ignition).torch([self._world.grid.cell(x, y)], to_blame(by, magical), report=True)

    @command
    def ignite_area(self, where: Where, by: EntityId | None = None, magical: bool = False) -> None:
        """Put a torch to each of many cells, with no event for each."""
        self._world.check_culprit(by)
        self._world.system(Ignition).torch(self._region(where).cells(), to_blame(by, magical))
