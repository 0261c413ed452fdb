"""Laying a campfire, and taking a place by it."""

from ...components.camp import Campfire, Fireside
from ...components.creature import Activity
from ...components.fire import Fuel
from ...components.place import Position
from ...rules.compass import heading
from ...rules.errors import EmberfieldError, look_up
from ...rules.grid import Point
from ...rules.weather import HOUR_SECONDS
from ..cells.danger import DangerMap, threats
from ..cells.facts import Level
from ..cells.large_bodies import fits
from ..core.distances import clear_line, feet_between, point_of, spot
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


def _is_open(world: World, point: Point) -> bool:
    return world.grid.contains(*point) and not world.ground.field.solid[world.grid.index(*point)]


def _best_bearing(world: World, entity: int, fire: int, feet: int) -> int | None:
    """To dry land in sight of the fire: the safest from all but that fire, and of those the nearest."""
    campfires = world.system(Campfires)
    hearth = point_of(world, fire)
    walker = world.system(Vitals).walker(entity)._replace(flying=False)
    danger = DangerMap(world, walker, threats(world, walker))
    own_feet = campfires.scorches_within(fire)
    (x, y) = campfires.hearths.seat(entity, fire)[1]
    best = None
    least = int(Level.AFLAME)
    for bearing in sorted(range(0, 360, 15), key=lambda each: -x * heading(each)[0] - y * heading(each)[1]):
        point = spot(world, hearth, feet, bearing)
        if _is_open(world, point) and world.ground.are_plain([world.grid.index(*point)]):
            parts = map(world.grid.point, world.positions.filled(entity, world.grid.index(*point)))
            level = max([0, *(danger.at(*part) for part in parts if feet_between(world, hearth, part) >= own_feet)])
            if level < least and clear_line(world, hearth, point) and fits(world, walker.body, point):
                best = bearing
                least = level
    return best


def seat(world: World, entity: int, fire: int, feet: int, bearing: float | None, activity: Activity | None) -> None:
    world.system(Vitals).need_living(entity)
    world.need(fire, Campfire)
    hearth = point_of(world, fire)
    chosen = _best_bearing(world, entity, fire, feet) if bearing is None else bearing
    if chosen is None or not _is_open(world, point := spot(world, hearth, feet, chosen)):
        way = "on any bearing" if bearing is None else f"on bearing {bearing:g}"
        unsafe = ", or is water, flames or a drop" * (bearing is None)
        raise EmberfieldError(f"{feet} ft from campfire {fire} {way} is in or behind a wall, or off the map{unsafe}")
    before = world.components(entity)
    world.put(entity, Position(*point))
    if activity:
        world.put(entity, activity)
    world.announce(entity, before)
    world.put(entity, Fireside(fire, feet, chosen % 360 + 0.0, (hearth, point)))
