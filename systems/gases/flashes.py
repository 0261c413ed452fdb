"""Any flame lights a flammable gas, and the whole cloud goes at once: a flash if it is thin, a blast where thick."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any, Literal, Self

import numpy as np

from ...components.creature import Health
from ...components.fire import Blame, Fire, Lamp, from_blame
from ...components.gases import GasIgnited
from ...rules.arrays import distinct
from ...rules.charge import parse_charge
from ...rules.footprint import radius_cells
from ...rules.grid import Window
from ...rules.reading import convert
from ...rules.region import Cells, Region
from ..cells.facts import (
    CARRIED_FLAME,
    EXPLODE,
    FORESEE_AIR,
    LIGHTS_GAS,
    MAY_STRIKE,
    PASSED,
    PILOT_FLAMES,
    SMALL_FLAMES,
    SWEPT,
    TORCHED,
)
from ..cells.flames import Flames
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..harm.heat_damage import HeatDamage
from .cloud import Cloud
from .gases import FLAMMABLE_RELEASED, Gases

LISTING_COST = 8
"""Of listing a cell that is alight, against looking at any cell."""


def _joined(cloud: Cloud, start: int) -> list[int]:
    """The cells, in order, that a flame can get to from one through gas that is thick enough to burn."""
    amount = cloud.volume.amount
    origin = cloud.air.origin
    least = cloud.rules.flammable
    steps = cloud.airways.steps
    cells = [start]
    found = {start}
    for cell in cells:
        for step in steps:
            if amount[origin + cell + step] >= least and cell + step not in found:
                found.add(cell + step)
                cells.append(cell + step)
    return sorted(cells)


class Flashes(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.gases = world.system(Gases)
        self.flames = world.system(Flames)
        self.clouds = self.gases.flammable
        self._sparks: dict[int, int] = {}
        """By cell: the blame of a torch that has been put to the gas there."""
        self._kept_in: list[tuple[int, int]] = []
        """In a forecast: the real world's lamps and the like, which are taken to stay where they are."""
        self._real: Flashes | None = None
        self._exploding: int | None = None
        """The blame, while a cloud's blast goes off."""
        world.signals.on(SWEPT, self._swept, self.clouds)
        world.signals.on(PASSED, self._passed, self.clouds)
        world.signals.on(LIGHTS_GAS, self._has_a_flame, self.clouds)
        world.signals.on(FLAMMABLE_RELEASED, self._released, self.clouds)
        world.signals.on(FORESEE_AIR, self._leave_out)
        world.signals.on(TORCHED, self._torch, self.clouds)
        world.signals.on(MAY_STRIKE, self._may_strike, self.clouds)

    def _would_light(self, cell: int) -> bool:
        return any(cloud.amounts.item(cell) >= cloud.rules.flammable for cloud in self.clouds.values())

    def _torch(self, cell: int, blame: int) -> bool:
        if lights := self._would_light(cell):
            self._sparks.setdefault(cell, blame)
        return lights

    def _released(self) -> None:
        """It is too late for whoever holds a flame there to step out of it."""
        for cell, blame in sorted(self._small_flames()):
            self._torch(cell, blame)

    def _has_a_flame(self, entity: int) -> bool:
        carried = self.world.signals.send(CARRIED_FLAME, entity)
        return entity in self.world.holders(Fire) or any(blame is not None for blame in carried)

    def _leave_out(self, walker: int | None) -> None:
        """The lamp of one whose way is being sought does not stay where it is."""
        if walker and self._kept_in and self._real:
            with self._real.world as real:
                cell = real.positions.cells[walker]
                for blame in real.signals.send(CARRIED_FLAME, walker):
                    if blame is not None:
                        self._kept_in = list((Counter(self._kept_in) - Counter([(cell, blame)])).elements())
                        if self._sparks.get(cell) == blame and cell not in self._real._sparks:
                            del self._sparks[cell]

    def _passed(self, entity: int, cells: Sequence[int]) -> None:
        for blame in self.world.signals.send(CARRIED_FLAME, entity):
            for cell in cells if blame is not None else ():
                self._torch(cell, blame or 0)

    def _swept(self, cells: Collection[int], kind: str) -> None:
        """A cloud's blast is all flame, so it lights the gas behind a door that it breaks."""
        if self._exploding is not None:
            for cell in cells:
                self._torch(cell, self._exploding)

    def _small_flames(self) -> list[tuple[int, int]]:
        answers = [*self.world.signals.send(PILOT_FLAMES), *self.world.signals.send(SMALL_FLAMES), self._kept_in]
        return [flame for answer in answers for flame in answer]

    def _alight_in(self, box: Window) -> Cells:
        """Those cells and maybe more, at the cost of the smaller of the box and the fire."""
        ground = self.world.ground
        if box.width * box.height > LISTING_COST * (ground.field.alight + 1000):
            return ground.alight_cells().astype(np.int64)
        ys, xs = np.nonzero(ground.alight_rows(box))
        cells: Cells = self.world.grid.index(xs + box.x, ys + box.y)
        return cells

    def _ground_flames(self, cloud: Cloud) -> Iterator[tuple[int, int]]:
        """The cells of a cloud that have flames or lava in them, or a burning wall or door beside them."""
        ground = self.world.ground
        least = cloud.rules.flammable
        if self.flames.lava:
            yield from (
                (cell, 0) for cell in self.flames.cells_by_lava(cloud.burnable()).tolist() if ground.is_lava(cell)
            )
        if ground.field.alight:
            alight = self._alight_in(cloud.box)
            walls = alight[ground.field.arrays["solid"][alight] != 0]
            for step, cells in ((0, alight), *((step, walls) for step in cloud.airways.steps if len(walls))):
                for cell in cells[cloud.amounts[cells + step] >= least].tolist():
                    yield cell + step, ground.field.blame[cell]

    def _lighters(self, by_the_ground: bool = True) -> dict[int, int]:
        """By cell: the blame of what lights the gas there now. A torch that was put to it comes first."""
        steady = [flame for flame in self._small_flames() if self._would_light(flame[0])]
        steady += [flame for cloud in self.clouds.values() if by_the_ground for flame in self._ground_flames(cloud)]
        lighters = dict(sorted(self._sparks.items()))
        for cell, blame in sorted(steady):
            lighters.setdefault(cell, blame)
        return lighters

    def _burn(self, gas: str, start: int, blame: int) -> None:
        world = self.world
        cloud = self.clouds[gas]
        lighter = from_blame(blame)[0]
        if lighter is None or (lighter in world.holders(Lamp) and lighter not in world.holders(Health)):
            blame = cloud.culprits.at(start) or blame  # nobody is behind the flame
        cells = _joined(cloud, start)
        burnt: Cells = np.array(cells, np.int64)
        thick = burnt[cloud.amounts[burnt] >= cloud.rules.explosive].tolist() if cloud.rules.explosive else []
        cloud.remove(burnt)
        self.gases.settle(gas)
        points = tuple(map(world.grid.point, cells))
        how: Literal["flash", "explosion"] = "explosion" if thick else "flash"
        world.emit(GasIgnited(world.now, *world.grid.point(start), points, gas, how, from_blame(blame)[0]))
        self._exploding = blame
        answers = world.signals.send(EXPLODE, thick, cloud.rules.charge, blame) if thick else []
        self._exploding = None
        blasted = {entity for answer in answers for entity in answer}
        for entity in world.positions.inside(Region.of(burnt)) if world.positions.living else ():
            if entity in world.positions.living:
                world.system(HeatDamage).sear(entity, blame, hurts=entity not in blasted)
        self.flames.flash(cells, blame)

    def process(self) -> None:
        lighters = self._lighters() if self.clouds else {}
        self._sparks = {}
        while lighters:
            for cell, blame in lighters.items():
                for gas in sorted(self.clouds):
                    if gas in self.clouds and self.clouds[gas].amounts.item(cell) >= self.clouds[gas].rules.flammable:
                        self._burn(gas, cell, blame)
            lighters, self._sparks = dict(sorted(self._sparks.items())), {}  # a blast may have reached another cloud

    def due(self) -> int:
        lit = self._sparks or (self.clouds and (self.world.ground.field.alight or self._lighters()))
        return self.world.tick + 1 if lit else NOT_DUE

    def any_flame(self) -> bool:
        return bool(self.world.ground.field.alight or self.flames.lava or self._sparks or self._small_flames())

    def _may_strike(self, window: Window) -> Collection[int]:
        """While there is any flame, gas that burns is no shelter, nor is the reach of its blast."""
        world = self.world
        struck = set[int]()
        if self.any_flame():
            for cloud in self.clouds.values():
                if cloud.meets(window):
                    cells = cloud.burnable()
                    struck.update(cells.tolist())
                    thick = cells[cloud.amounts[cells] >= cloud.rules.explosive] if cloud.rules.explosive else cells[:0]
                    for _ in range(
                        radius_cells(parse_charge(cloud.rules.charge).range_mm, world.rules.scale.cell_feet)
                    ):
                        thick = distinct(thick[:, None] + np.array((0, *world.grid.steps)))
                        thick = thick[world.ground.field.arrays["solid"][thick] == 0]
                    struck.update(thick.tolist())
        return struck

    def save(self) -> Any:
        return [[*self.world.grid.point(cell), blame] for cell, blame in sorted(self._sparks.items())] or None

    def load(self, data: Any) -> None:
        for x, y, blame in convert(data, list[tuple[int, int, Blame]], "sparks in gas"):
            self.world.check_culprit(from_blame(blame)[0])
            self._sparks[self.world.grid.cell(x, y)] = blame

    certain = True

    def foresee(self, real: Self, until: int) -> None:
        self._sparks = {}
        self._kept_in = []
        self._real = real
        if real.gases.has_flammable:
            with real.world as world:
                self._sparks = real._lighters(by_the_ground=False)  # which may go out first, and is played here
                pilots = Counter(flame for answer in world.signals.send(PILOT_FLAMES) for flame in answer)
            with self.world as world:  # a fuse is played here too, and comes to an end
                pilots -= Counter(flame for answer in world.signals.send(PILOT_FLAMES) for flame in answer)
            self._kept_in = list(pilots.elements())
