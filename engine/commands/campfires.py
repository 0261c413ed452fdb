"""Making and feeding campfires, sitting by them, and asking what they give."""

from typing import Annotated, Literal

from msgspec import Meta

from ...components.camp import Campfire, Fireside
from ...components.creature import Activity
from ...components.fire import Fire, Fuel, to_blame
from ...components.place import Position
from ...rules import seen_by
from ...rules.campfire import Feet
from ...rules.compass import heading
from ...rules.errors import EmberfieldError, look_up
from ...rules.units import Bearing, EntityId
from ...rules.weather import HOUR_SECONDS
from ...systems.camp.chores import MOST_WOOD_TICKS, Outcome
from ...systems.campfires.campfires import Campfires
from ...systems.campfires.warmth import scorching_fire, warmth_at, warmth_of
from ...systems.core.distances import clear_line, feet_between, point_of, spot
from ...systems.core.world import World
from ...systems.ground.kernel.layout import ROOFED
from ...systems.harm.close_heat import CloseHeat
from ...systems.harm.heat_and_cold import HeatAndCold
from ...systems.harm.vitals import Vitals
from ...systems.weather.weather import Weather
from .decorators import Commands, command, query

Hours = Annotated[float, Meta(ge=0, le=1000)]
YARD_FEET = 3


def wood_ticks(world: World, hours: float) -> int:
    return min(round(hours * HOUR_SECONDS / world.rules.scale.tick_seconds), MOST_WOOD_TICKS)


def _lay(world: World, x: int, y: int, size: str, sheltered: bool, wood_hours: float) -> int:
    look_up("campfire size", size, world.rules.campfire.sizes)
    campfires, cell = world.system(Campfires), world.grid.cell(x, y)
    campfires.check_site(cell)
    if any(world.need(other, Campfire).state != "out" for other in campfires.hearths.at(cell)):
        raise EmberfieldError(f"there is already a campfire at ({x}, {y}); feed it with refuel, or remove it")
    world.check_room()
    return world.spawn(Position(x, y), Fuel(wood_ticks(world, wood_hours)), Campfire(size, size, "unlit", sheltered))


def _seat(world: World, entity: int, fire: int, feet: int, bearing: float | None, activity: Activity | None) -> None:
    world.system(Vitals).need_living(entity)
    world.need(fire, Campfire)
    hearth, (x, y) = point_of(world, fire), world.system(Campfires).hearths.seat(entity, fire)[1]
    nearest_first = sorted(range(0, 360, 15), key=lambda each: -x * heading(each)[0] - y * heading(each)[1])
    for each in nearest_first if bearing is None else [bearing]:
        point = spot(world, hearth, feet, each)
        is_open = world.grid.contains(*point) and not world.ground.field.solid[world.grid.index(*point)]
        if is_open and (bearing is not None or clear_line(world, hearth, point)):
            break
    else:
        way = "on any bearing" if bearing is None else f"on bearing {bearing:g}"
        raise EmberfieldError(f"{feet} ft from campfire {fire} {way} is in or behind a wall, or off the map")
    before = world.components(entity)
    world.put(entity, Position(*point))
    if activity:
        world.put(entity, activity)
    world.announce(entity, before)
    world.put(entity, Fireside(fire, feet, each % 360 + 0.0, (hearth, point)))


class CampfireCommands(Commands):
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
        fire = _lay(self._world, x, y, size, sheltered, wood_hours)
        self._world.system(Campfires).light(fire, to_blame(by))
        return fire

    @command
    def lay_campfire(self, x: int, y: int, size: str = "medium", sheltered: bool = False, wood_hours: Hours = 0) -> int:
        """Make a campfire that is not lit yet, and return its entity."""
        return _lay(self._world, x, y, size, sheltered, wood_hours)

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
        _seat(self._world, entity, fire, feet, bearing, Activity() if activity and activity.level == "asleep" else None)

    @command
    def bed_down(self, entity: EntityId, fire: EntityId, feet: Feet = 10, bearing: Bearing | None = None) -> None:
        """Like `stand_by`, and put the creature to sleep."""
        _seat(self._world, entity, fire, feet, bearing, Activity("asleep"))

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
        world, campfires = self._world, self._world.system(Campfires)
        world.grid.cell(x, y)
        feet, hearth = campfires.row(fire).light_feet, point_of(world, fire)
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
        size, hearth = world.need(fire, Campfire).size, point_of(world, fire)
        if fire not in world.system(Campfires).burning:
            return None
        yards, hidden = (
            feet_between(world, hearth, (x, y)) / YARD_FEET,
            behind_hill or not clear_line(world, hearth, (x, y)),
        )
        seen = seen_by(size, yards, world.system(Weather).daylight(), hidden=hidden, rules=world.rules)
        return None if seen == "smoke" and world.ground.field.state[world.positions.cells[fire]] & ROOFED else seen
