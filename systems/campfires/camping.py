"""Laying a campfire, and taking a place by it."""

from ...components.camp import Campfire, Fireside
from ...components.creature import Activity
from ...components.fire import Fuel
from ...components.place import Position
from ...rules.compass import heading
from ...rules.errors import EmberfieldError, look_up
from ...rules.grid import Point
from ...rules.weather import HOUR_SECONDS
from ..core.distances import clear_line, point_of, spot
from ..core.world import World
from ..harm.vitals import Vitals
from .campfires import Campfires

MOST_WOOD_TICKS = 10_000_000


def wood_ticks(world: World, hours: float) -> int:
    return min(round(hours * HOUR_SECONDS / world.rules.scale.tick_seconds), MOST_WOOD_TICKS)


def lay_campfire(world: World, x: int, y: int, size: str, sheltered: bool, wood_hours: float) -> int:
    look_up("campfire size", size, world.rules.campfire.sizes)
    campfires = world.system(Campfires)
    cell = world.grid.cell(x, y)
    campfires.check_site(cell)
    if any(world.need(other, Campfire).state != "out" for other in campfires.hearths.at(cell)):
        raise EmberfieldError(f"there is already a campfire at ({x}, {y}); feed it with refuel, or remove it")
    world.check_room()
    return world.spawn(Position(x, y), Fuel(wood_ticks(world, wood_hours)), Campfire(size, size, "unlit", sheltered))


def _is_a_seat(world: World, hearth: Point, point: Point) -> bool:
    """Whether anyone would choose it: dry land that is not alight, in sight of the fire."""
    return world.ground.are_plain([world.grid.index(*point)]) and clear_line(world, hearth, point)


def seat(world: World, entity: int, fire: int, feet: int, bearing: float | None, activity: Activity | None) -> None:
    world.system(Vitals).need_living(entity)
    world.need(fire, Campfire)
    hearth = point_of(world, fire)
    (x, y) = world.system(Campfires).hearths.seat(entity, fire)[1]
    nearest_first = sorted(range(0, 360, 15), key=lambda each: -x * heading(each)[0] - y * heading(each)[1])
    for each in nearest_first if bearing is None else [bearing]:
        point = spot(world, hearth, feet, each)
        is_open = world.grid.contains(*point) and not world.ground.field.solid[world.grid.index(*point)]
        if is_open and (bearing is not None or _is_a_seat(world, hearth, point)):
            break
    else:
        way = "on any bearing" if bearing is None else f"on bearing {bearing:g}"
        unsafe = ", or is water, flames or a drop" * (bearing is None)
        raise EmberfieldError(f"{feet} ft from campfire {fire} {way} is in or behind a wall, or off the map{unsafe}")
    before = world.components(entity)
    world.put(entity, Position(*point))
    if activity:
        world.put(entity, activity)
    world.announce(entity, before)
    world.put(entity, Fireside(fire, feet, each % 360 + 0.0, (hearth, point)))
