"""Making and feeding campfires, sitting by them, and asking what they give."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from ...components.camp import Campfire
from ...components.creature import Activity
from ...components.fire import Fire, to_blame
from ...rules import seen_by
from ...rules.campfire import Feet
from ...rules.units import Bearing, EntityId
from ...systems.behaviour.work import Outcome
from ...systems.campfires import CAMPFIRES
from ...systems.campfires.campfires import Campfires
from ...systems.campfires.camping import lay_campfire, seat
from ...systems.campfires.warmth import scorching_fire, warmth_at, warmth_of
from ...systems.core.distances import clear_line, feet_between, point_of
from ...systems.harm.close_heat import CloseHeat
from ...systems.harm.heat_and_cold import HeatAndCold
from ...systems.harm.vitals import Vitals
from ...systems.weather.weather import Weather
from .decorators import Commands, Subjects, command, query

Hours = Annotated[float, Meta(ge=0, le=1000)]
YARD_FEET = 3


class CampfireCommands(Commands):
    _subjects: ClassVar[Subjects] = (CAMPFIRES,)

    @command
    def campfire(
        self,
        x: int,
        y: int,
        size: str = "medium",
        by: EntityId | None = None,
        sheltered: bool = False,
        wood_hours: Hours = 0,
    ) -> int:
        """Make a campfire that is already alight, and return its entity. `by` is blamed for all that follows.

        One that is `sheltered`, or under a roof, feels no wind or rain. `wood_hours` is spare wood for a `Keeper`.
        """
        self._world.check_culprit(by)
        fire = lay_campfire(self._world, x, y, size, sheltered, wood_hours)
        self._world.system(Campfires).light(fire, to_blame(by))
        return fire

    @command
    def lay_campfire(self, x: int, y: int, size: str = "medium", sheltered: bool = False, wood_hours: Hours = 0) -> int:
        """Make a campfire that is not lit yet, and return its entity."""
        return lay_campfire(self._world, x, y, size, sheltered, wood_hours)

    @command
    def refuel(self, fire: EntityId) -> Outcome:
        """Feed a campfire or its embers with the game's own wood: it is back at full size, for a whole interval."""
        self._world.need(fire, Campfire)
        if not self._world.get(fire, Fire):
            return Outcome(False, "not alight")
        self._world.system(Campfires).feed(fire)
        return Outcome(True, None, 0)

    @command
    def stand_by(self, entity: EntityId, fire: EntityId, feet: Feet, bearing: Bearing | None = None) -> None:
        """Place a creature, awake, so many feet from a campfire: on a bearing from it, or else on its present side."""
        activity = self._world.get(entity, Activity)
        seat(self._world, entity, fire, feet, bearing, Activity() if activity and activity.level == "asleep" else None)

    @command
    def bed_down(self, entity: EntityId, fire: EntityId, feet: Feet = 10, bearing: Bearing | None = None) -> None:
        """Like `stand_by`, and put the creature to sleep."""
        seat(self._world, entity, fire, feet, bearing, Activity("asleep"))

    @query
    def warmth_at(self, x: int, y: int) -> int:
        """The °F that the warmest campfire or blaze adds in a cell."""
        self._world.grid.cell(x, y)
        return warmth_at(self._world, (x, y))

    @query
    def warmth_of(self, entity: EntityId) -> int:
        """The °F that fires add for a creature, counting its exact distance and, if it sleeps, the room there is."""
        self._world.system(Vitals).need_living(entity)
        return warmth_of(self._world, entity)

    @query
    def felt_temperature(self, entity: EntityId) -> int:
        """The °F at which a creature would check on the table of heat and cold now."""
        self._world.system(Vitals).need_living(entity)
        world = self._world
        scorched = scorching_fire(world, entity) or entity in world.system(CloseHeat).by_blaze
        return world.system(HeatAndCold).felt(warmth_of(world, entity), bool(scorched))

    @query
    def can_cook(self, fire: EntityId) -> bool:
        """Whether a campfire gives warmth, and so can cook."""
        self._world.need(fire, Campfire)
        campfires = self._world.system(Campfires)
        return fire in campfires.burning and not campfires.is_blown(fire)

    @query
    def campfire_lights(self, fire: EntityId, x: int, y: int) -> bool:
        """Whether a campfire's light falls on a cell."""
        world = self._world
        campfires = self._world.system(Campfires)
        world.grid.cell(x, y)
        feet = campfires.row(fire).light_feet
        hearth = point_of(world, fire)
        return (
            fire in campfires.burning
            and feet_between(world, hearth, (x, y)) <= feet
            and clear_line(world, hearth, (x, y))
        )

    @query
    def campfire_seen(
        self, fire: EntityId, x: int, y: int, behind_hill: bool = False
    ) -> Literal["glow", "smoke"] | None:
        """What gives a campfire away to someone in a cell, in the present daylight. A wall hides it as a hill does."""
        world = self._world
        world.grid.cell(x, y)
        size = world.need(fire, Campfire).size
        hearth = point_of(world, fire)
        if fire not in world.system(Campfires).burning:
            return None
        yards = feet_between(world, hearth, (x, y)) / YARD_FEET
        hidden = behind_hill or not clear_line(world, hearth, (x, y))
        seen = seen_by(size, yards, world.system(Weather).daylight(), hidden=hidden, rules=world.rules)
        return None if seen == "smoke" and world.ground.is_roofed(world.positions.cells[fire]) else seen
