"""Where the campfires are, and who is how far from each."""

from collections import defaultdict
from collections.abc import Iterator

from ...components.camp import Campfire, Fireside
from ...rules.compass import heading
from ...rules.grid import Point
from ...rules.region import Region
from ..core.cell_index import CellIndex
from ..core.distances import cells_across, feet_between, living_in, point_of, vector, window_round
from ..core.world import World


class Hearths:
    def __init__(self, world: World) -> None:
        self.world = world
        rules = world.rules.campfire
        self.index = CellIndex(world, Campfire)
        self._firesides = world.holders(Fireside)
        self.cells = self.index.cells
        self.reach_feet = max(rules.site.left_feet, rules.site.tended_feet, rules.distances_feet[-1])
        """Nobody farther off than this is warmed by a campfire, tends it or keeps it from being left."""
        self._block = cells_across(world, self.reach_feet) + 1
        self._near: defaultdict[Point, set[int]] = defaultdict(set)
        world.signals.on(self.index.moved, self._moved)

    def _blocks(self, cell: int) -> Iterator[Point]:
        x, y = self.world.grid.point(cell)
        return ((x // self._block + dx, y // self._block + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1))

    def _moved(self, fire: int, before: int | None, after: int | None) -> None:
        for block in self._blocks(before) if before is not None else ():
            self._near[block].discard(fire)
        for block in self._blocks(after) if after is not None else ():
            self._near[block].add(fire)

    def near(self, x: int, y: int) -> set[int]:
        """Every campfire within `reach_feet` of a point, and some others."""
        return self._near.get((x // self._block, y // self._block)) or set()

    def at(self, cell: int) -> list[int]:
        return sorted(self.index.at.get(cell, ()))

    def among(self, region: Region) -> list[int]:
        """The cells of a region that have a campfire, in order."""
        return region.among(self.index.at)

    def _fireside(self, entity: int, fire: int, cells: tuple[Point, Point]) -> Fireside | None:
        exact = self.world.need(entity, Fireside) if entity in self._firesides else None
        return exact if exact and exact.fire == fire and exact.cells == cells else None

    def exact_feet(self, entity: int, fire: int) -> int | None:
        """The distance that a creature has been placed at, if it has."""
        if entity not in self._firesides:
            return None
        exact = self._fireside(entity, fire, (point_of(self.world, fire), point_of(self.world, entity)))
        return exact.feet if exact else None

    def _feet(self, entity: int, fire: int, hearth: Point) -> int:
        cells = hearth, point_of(self.world, entity)
        return exact.feet if (exact := self._fireside(entity, fire, cells)) else feet_between(self.world, *cells)

    def seat(self, entity: int, fire: int) -> tuple[int, tuple[int, int]]:
        """How many feet a creature is from a campfire, and a vector that points from the fire to it."""
        world = self.world
        cells = point_of(world, fire), point_of(world, entity)
        if exact := self._fireside(entity, fire, cells):
            return exact.feet, heading(exact.bearing)
        return feet_between(world, *cells), vector(world, *cells)

    def company(self, fire: int, feet: int) -> dict[int, int]:
        """The living creatures within some feet of a campfire, in order, each with its distance."""
        world = self.world
        hearth = point_of(self.world, fire)
        window = window_round(world, hearth, feet + world.rules.scale.cell_feet)
        distances = {each: self._feet(each, fire, hearth) for each in living_in(world, window)}
        return {each: distance for each, distance in distances.items() if distance <= feet}
