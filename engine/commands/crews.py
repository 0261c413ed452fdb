"""Fighting fire: crews, firebreaks and water."""

from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from ...components.camp import WorkStarted
from ...components.crews import MAX_FIREBREAK_CELLS, Blocked, Crew, Digging, Fighting, Firebreak, Route
from ...components.place import Position
from ...rules.crews import People
from ...rules.errors import EmberfieldError
from ...rules.region import Where
from ...rules.units import EntityId
from ...systems.behaviour.work import Outcome, refuse
from ...systems.cells.ground_changes import clear_ground
from ...systems.core.distances import point_of
from ...systems.core.world import World
from ...systems.crews import CREWS
from ...systems.crews.crews import Crews
from ...systems.crews.firebreaks import digging_order, pour
from .decorators import Commands, Subjects, command
from .entities import edit

Gallons = Annotated[int, Meta(ge=0, le=1_000_000)]


def _check_open(world: World, what: str, x: int, y: int) -> int:
    if world.ground.field.solid[cell := world.grid.cell(x, y)]:
        raise EmberfieldError(f"{what}: ({x}, {y}) is a wall or a shut door")
    return cell


class CrewCommands(Commands):
    _subjects: ClassVar[Subjects] = (CREWS,)

    @command
    def crew(self, x: int, y: int, people: People, tool: str = "shovels", hold: bool = False) -> int:
        """Make a crew with "shovels" or "buckets", and return its entity. It walks to the nearest fire, or `hold`s."""
        _check_open(self._world, "crew", x, y)
        crew = Crew(people, tool, (x, y) if hold else None)
        crew.check(self._world.rules)
        return edit(self._world, None, (Position(x, y), crew), [])

    @command
    def send_crew(self, crew: EntityId, post: tuple[int, int] | None = None) -> None:
        """Have a crew drop what it is doing and go and hold an (x, y); with None, go to the nearest fire."""
        world = self._world
        before = self._world.need(crew, Crew)
        if post:
            _check_open(world, "send_crew", *post)
        world.system(Crews).stop_digging(crew, "other work")
        edit(world, crew, (replace(before, post=post),), [])

    @command
    def dig_firebreak(self, crew: EntityId, where: Where) -> Outcome:
        """Have a crew walk along a strip and clear it by hand. It fights no flames until that is done."""
        world = self._world
        region = self._region(where)
        crews = self._world.system(Crews)
        tool = world.rules.crews.tools[world.need(crew, Crew).tool]
        if len(region) > MAX_FIREBREAK_CELLS:
            raise EmberfieldError(
                f"a firebreak dug by hand is at most {MAX_FIREBREAK_CELLS:,} cells, not {len(region):,}"
            )
        if reason := crews.hindrance(crew) or (None if tool.digs else "no shovels"):
            return refuse(world, crew, "dig", reason)
        crews.stop_digging(crew, "other work")
        world.take(crew, Fighting, Route, Blocked)
        world.put(crew, Firebreak(digging_order(world, point_of(world, crew), region)))
        world.put(crew, Digging())
        world.emit(WorkStarted(world.now, crew, "dig"))
        return Outcome(True)

    @command
    def firebreak(self, where: Where) -> None:
        """Clear ground of its fuel at once, as by magic, alight or not. Walls and water stay."""
        clear_ground(self._world, self._region(where))

    @command
    def pour_water(self, x: int, y: int, gallons: Gallons) -> int:
        """Pour or conjure water, which runs out from a cell. Returns how many cells it was enough to douse.

        Thrown at a shut door or a wooden wall, it wets that alone.
        """
        ground = self._world.ground
        cell = self._world.grid.cell(x, y)
        if ground.is_wall(cell) and not ground.fuel_at(cell).burns:
            raise EmberfieldError(f"pour_water: ({x}, {y}) is a wall")
        return pour(self._world, cell, gallons)
