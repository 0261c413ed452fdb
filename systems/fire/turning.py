"""What fire leaves: a wooden wall or a bridge is gone, thatch falls in, and ice melts."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any, Literal, Self

from ...components.fire import Blame, from_blame
from ...components.ground import RoofFell
from ...rules.reading import convert
from ...rules.region import Region
from ...rules.spread import FuelRules
from ..cells import ground_changes
from ..cells.facts import LOOKING_AT
from ..cells.flames import FLAME_STOOD, FLASHED, Flames
from ..cells.ground_changes import GROUND_LAID, WALLS_FELL
from ..cells.terrain import Terrain
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.kernel.turning import list_burnt_out, list_melting
from .collapses import give_way

SPAN_CELLS = 16
"""Thatch that reaches farther than this from a fallen wall is taken to rest on something."""


class Turning(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ground = world.ground
        self.flames = world.system(Flames)
        self.terrain = world.system(Terrain)
        self._turns = world.ground.rates.met["turning"]
        self._melts = world.ground.rates.met["melting"]
        self._thawing: dict[int, int] = {}
        """The cells that will melt at the end of this tick, each with its blame."""
        world.signals.on(GROUND_LAID, self._laid, self._melts)
        world.signals.on(FLASHED, self.thaw, self._melts)
        world.signals.on(FLAME_STOOD, self._flame_stood, self._melts)
        world.signals.on(WALLS_FELL, self._walls_fell)

    def thaw(self, cells: Sequence[int], blame: int) -> None:
        for cell in cells:
            if self.ground.fuel_id(cell) in self._melts:
                self._thawing.setdefault(cell, blame)

    def _thaw_if_touched(self, cells: Iterable[int]) -> None:
        for cell in cells:
            if self.ground.fuel_id(cell) in self._melts and (flame := self.flames.touching(cell)):
                self._thawing.setdefault(cell, flame.blame)

    def _flame_stood(self, cell: int, blame: int) -> None:
        self.thaw([cell], blame)
        self._thaw_if_touched(cell + step for step in self.world.grid.steps)

    def _laid(self, region: Region, fuel: FuelRules, blame: int) -> None:
        if fuel.always_alight:
            cells = self.flames.cells_by_lava()
            self._thaw_if_touched(cells[self.ground.where(_melts, itemgetter(cells))].tolist())
        elif fuel.melts_to and (self.ground.field.alight or self.flames.lava or self.flames.standing):
            self._thaw_if_touched(region.cells())

    def _is_thatched(self, cell: int) -> bool:
        return bool(self.terrain.value("thatch", cell) and self.ground.is_roofed(cell))

    def _fall_in(self, cells: list[int], blame: int) -> None:
        points = tuple(map(self.world.grid.point, cells))
        self.world.emit(RoofFell(self.world.now, *points[0], points, from_blame(blame)[0]))
        ground_changes.set_roof(self.world, Region.of(cells), False)

    def _unsupported(self, start: int, held: set[int]) -> list[int]:
        """The thatch that is joined to a cell's, if no wall is left under it or beside it. The rest is `held`."""
        grid = self.world.grid
        origin = grid.point(start)
        self.world.signals.send(LOOKING_AT, grid.around(*origin, SPAN_CELLS + 1))
        roof = [start]
        seen = {start}
        for cell in roof:
            for beside in (cell, *[cell + step for step in grid.steps]):
                point = grid.point(beside)
                rests = beside in held or self.ground.is_wall(beside) or grid.walk(origin, point) > SPAN_CELLS
                if rests and grid.contains(*point):
                    held.update(roof)
                    return []
                if beside not in seen and self._is_thatched(beside):
                    seen.add(beside)
                    roof.append(beside)
        return sorted(roof)

    def _walls_fell(self, cells: list[int], blame: int) -> None:
        steps = (0, *self.world.grid.steps) if "thatch" in self.terrain.layers else ()
        held: set[int] = set()
        for cell in sorted({cell + step for cell in cells for step in steps}):
            if self._is_thatched(cell) and (roof := self._unsupported(cell, held)):
                self._fall_in(roof, blame)

    def _burn_out(self) -> None:
        world = self.world
        ground = self.ground
        field = self.ground.field
        count = list_burnt_out(field, int("thatch" in self.terrain.layers))
        burnt = {cell: field.blame[cell] for cell in field.batch_cell[:count].tolist() if ground.is_burnt_out(cell)}
        if turned := {cell: blame for cell, blame in burnt.items() if ground.fuel_id(cell) in self._turns}:
            ground_changes.turn(world, turned, "burnt")
        if fallen := sorted(filter(self._is_thatched, burnt)):
            self._fall_in(fallen, burnt[fallen[0]])

    def process(self) -> None:
        field = self.ground.field
        if field.went_out_count and (self._turns or "thatch" in self.terrain.layers):
            self._burn_out()
        if field.caught_count and self._melts and (count := list_melting(field)):
            for cell, blame in sorted(zip(field.batch_cell[:count], field.batch_blame[:count], strict=True)):
                if self.flames.touching(cell):  # not if frost has put it out since it caught
                    self._thawing.setdefault(cell, blame)
        if self._thawing:
            melted = {cell: blame for cell, blame in self._thawing.items() if self.ground.fuel_id(cell) in self._melts}
            self._thawing = {}
            alight = list(filter(self.ground.is_alight, melted))
            give_way(self.world, melted, "melted")
            drowned = [cell for cell in alight if not self.ground.is_alight(cell)]
            self.flames.flashes.update(dict.fromkeys(drowned, self.world.now))  # still seen in this tick

    def due(self) -> int:
        watching = self._turns or self._melts or "thatch" in self.terrain.layers
        return self.world.tick + 1 if self._thawing or (watching and self.ground.field.alight) else NOT_DUE

    def _just_spent(self) -> dict[int, int]:
        """The blame of each cell that a command has put out with nothing left, which the ground does not save."""
        field = self.ground.field
        cells = field.arrays["went_out"][: field.went_out_count]
        cells = cells[(field.arrays["blame"][cells] != 0) & ~self.ground.have_fuel(cells)]
        return {cell: field.blame[cell] for cell in cells.tolist() if self.ground.is_burnt_out(cell)}

    def save(self) -> Any:
        point = self.world.grid.point
        lists = {"thawing": self._thawing, "spent": self._just_spent() if self.world.disturbed else {}}
        rows = {name: [[*point(cell), each[cell]] for cell in sorted(each)] for name, each in lists.items() if each}
        return rows or None

    def load(self, data: Any) -> None:
        shape = dict[Literal["thawing", "spent"], list[tuple[int, int, Blame]]]
        for name, rows in convert(data, shape, "changing ground").items():
            for x, y, blame in rows:
                self.world.check_culprit(from_blame(blame)[0])
                cell = self.world.grid.cell(x, y)
                if name == "thawing":
                    self._thawing[cell] = blame
                elif self.ground.is_burnt_out(cell):
                    self.ground.field.blame[cell] = blame

    certain = True

    def cells_due(self, until: int) -> list[list[int]]:
        return [list(self._thawing)]

    def foresee(self, real: Self, until: int) -> None:
        self._thawing = real._thawing.copy()


def _melts(fuel: FuelRules) -> bool:
    return fuel.melts_to is not None
