"""A dungeon's spells, and the shapes that they take."""

from typing import Annotated

from msgspec import Meta

from ...components.fire import to_blame
from ...rules import shapes
from ...rules.dice import Dice
from ...rules.errors import EmberfieldError
from ...rules.grid import MAX_SIDE, Point
from ...rules.reading import convert
from ...rules.region import Where
from ...rules.spread import BurningTicks
from ...rules.units import Bearing, EntityId
from ...systems.fire import spells
from ...systems.lightning.bolts import Bolts
from .decorators import Commands, aimed, command, query

Length = Annotated[float, Meta(ge=0, le=200)]
"""In cells."""
Target = Annotated[int, Meta(ge=-MAX_SIDE, le=2 * MAX_SIDE)]


class SpellCommands(Commands):
    """A shape is a list of (x, y), which any command takes as its `where`. It stops at walls and shut doors."""

    @query
    def disc(self, x: int, y: int, radius: Length) -> list[Point]:
        """The cells within a straight distance of one, and in sight of it."""
        return shapes.disc(self._world.grid, self._world.ground.field.arrays["solid"], (x, y), radius)

    @query
    def ray(self, x: int, y: int, to_x: Target, to_y: Target) -> list[Point]:
        """The cells of a straight line, in order and without its start. It may be aimed off the map."""
        return shapes.ray(self._world.grid, self._world.ground.field.arrays["solid"], (x, y), (to_x, to_y))

    @query
    def cone(
        self,
        x: int,
        y: int,
        towards: float | tuple[Target, Target],  # msgspec crashes on a union of a bounded number and a pair
        length: Length,
        degrees: Annotated[float, Meta(gt=0, le=360)] = 90,
    ) -> list[Point]:
        """The cells of a wedge, without its tip. `towards` is in compass degrees (0 is -y, 90 is +x), or an (x, y)."""
        if not isinstance(towards, tuple):
            convert(towards, Bearing, "cone: towards")
        elif towards == (x, y):
            raise EmberfieldError(f"cone: it cannot be aimed at its own tip, {towards}")
        return shapes.cone(self._world.grid, self._world.ground.field.arrays["solid"], (x, y), towards, length, degrees)

    @aimed
    @command
    def flame(self, where: Where, ticks: BurningTicks = 1, by: EntityId | None = None, magical: bool = False) -> None:
        """Fill cells with tall flames that need no fuel, for so many ticks. Whatever is there catches at once."""
        self._world.check_culprit(by)
        spells.flame(self._world, self._region(where), ticks, to_blame(by, magical))

    @aimed
    @command
    def freeze(self, where: Where, by: EntityId | None = None) -> None:
        """Put out the ground and everything on it, and turn water to ice."""
        self._world.check_culprit(by)
        spells.freeze(self._world, self._region(where), to_blame(by))

    @command
    def shock(self, where: Where, dice: Dice, by: EntityId | None = None) -> None:
        """Shock whoever is in some cells and, less with distance, whoever wades in the water that those are in."""
        self._world.check_culprit(by)
        self._world.system(Bolts).shock(self._region(where).cells(), dice, to_blame(by))
