"""Where the campfires are, and who is how far from each."""

import functools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ...components.camp import Campfire, Fireside
from ...components.creature import Flying
from ...rules.compass import heading
from ...rules.grid import Point
from ...rules.region import Region
from ..core.cell_index import CellIndex
from ..core.distances import cells_across, feet_between, living_in, point_of, vector, window_round
from ..core.world import World
from ..ground.kernel.sense import can_step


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
        self._approaches: dict[tuple[int, bool], tuple[int, bytes, set[int]]] = {}
        """By campfire, for walkers and flyers: with `GroundMap.rebuilt` and the open ground when last looked at."""
        world.signals.on(self.index.moved, self._moved)

    def _blocks(self, cell: int) -> Iterator[Point]:
        x, y = self.world.grid.point(cell)
        return ((x // self._block + dx, y // self._block + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1))

    def _moved(self, fire: int, before: int | None, after: int | None) -> None:
        for flying in (False, True):
            self._approaches.pop((fire, flying), None)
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
        if exact := self._fireside(entity, fire, (hearth, point_of(self.world, entity))):
            return exact.feet
        return feet_between(self.world, hearth, self.nearest_part(entity, hearth))

    def nearest_part(self, entity: int, hearth: Point) -> Point:
        """Where a creature is or, of a large one, the cell that is nearest a hearth."""
        grid = self.world.grid
        if entity not in self.world.positions.bodies:
            return point_of(self.world, entity)
        return min(map(grid.point, self.world.positions.filled(entity)), key=lambda part: grid.quadrance(hearth, part))

    def approaches(self, fire: int, entity: int) -> set[int]:
        """The cells round a campfire from which a creature can walk or fly to it, short of a long way round."""
        world = self.world
        ground = world.ground
        flying = entity in world.holders(Flying)
        surveyed, plan, cells = self._approaches.get((fire, flying), (-1, b"", set()))
        if surveyed != ground.rebuilt:
            feet = world.rules.campfire.site.tended_feet + world.rules.scale.cell_feet
            window = window_round(world, point_of(world, fire), feet)
            cut = functools.partial(world.grid.rows, window=window)
            barred = ground.where(lambda fuel: fuel.bars(flying) or (fuel.always_alight and not flying), cut)
            clear = (cut(ground.field.arrays["solid"]) == 0) & ~barred
            if plan != clear.tobytes():
                ys, xs = np.nonzero(clear)
                cells = self._joined(self.cells[fire], set(world.grid.index(xs + window.x, ys + window.y).tolist()))
            self._approaches[fire, flying] = ground.rebuilt, clear.tobytes(), cells
        return cells

    def _joined(self, start: int, unreached: set[int]) -> set[int]:
        cells = [start]
        for cell in cells:
            for way, step in enumerate(self.world.grid.steps):
                if cell + step in unreached and can_step(self.world.ground.field, cell, way):
                    unreached.remove(cell + step)
                    cells.append(cell + step)
        return set(cells)

    def is_at_hand(self, entity: int, fire: int) -> bool:
        """Whether a creature is near enough to tend a campfire, and can get to it."""
        near = self._feet(entity, fire, point_of(self.world, fire)) <= self.world.rules.campfire.site.tended_feet
        return near and not self.approaches(fire, entity).isdisjoint(self.world.positions.filled(entity))

    def seat(self, entity: int, fire: int) -> tuple[int, tuple[int, int]]:
        """How many feet a creature is from a campfire, and a vector that points from the fire to it."""
        world = self.world
        cells = point_of(world, fire), point_of(world, entity)
        if exact := self._fireside(entity, fire, cells):
            return exact.feet, heading(exact.bearing)
        part = self.nearest_part(entity, cells[0])
        return feet_between(world, cells[0], part), vector(world, cells[0], part)

    def company(self, fire: int, feet: int) -> dict[int, int]:
        """The living creatures within some feet of a campfire, in order, each with its distance."""
        world = self.world
        hearth = point_of(self.world, fire)
        window = window_round(world, hearth, feet + (1 + world.positions.widest) * world.rules.scale.cell_feet)
        distances = {each: self._feet(each, fire, hearth) for each in living_in(world, window)}
        return {each: distance for each, distance in distances.items() if distance <= feet}
