"""Fires under a roof make smoke."""

from typing import Self

from ...rules.gases import MOST_GAS, SMOKE
from ...rules.region import Region
from ..cells.facts import FORESEE_AIR, SMOKES
from ..cells.ground_changes import REBUILT
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.roofs import Fumes, Halls, is_confined, list_smoking
from .cloud import Feed
from .gases import Gases

HEARTH_STEPS = 3
"""A campfire's smoke comes down over the cells within so many steps of it."""
HEARTH_SHARE = 5
"""Each is offered one part in so many, and takes what it has room for."""
LEAST_FEED = 10
"""Any less would fade as fast as it came."""


class Smoke(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.field = world.ground.field
        self.rules = world.rules.smoke
        self.gases = world.system(Gases)
        self._halls = Halls(world.ground)
        self._fumes = Fumes()
        output = self.rules.output * self.rules.step_ticks
        outputs = [min(output * fuel.smoke_percent // 100, MOST_GAS) for fuel in world.ground.rates.fuels]
        self._fumes.fill("output", outputs)
        rows = enumerate(world.ground.rates.fuels[: world.ground.rates.bare_flame])  # objects may be of any of them
        world.ground.rates.met["smokeless"].update(row for row, fuel in rows if fuel.burns and not fuel.smoke_percent)
        self._hearths: tuple[list[tuple[int, int, int]], int] = [], 0
        """The campfires, and `GroundMap.rebuilt`, when the gases were last told of them."""
        self._real: Smoke | None = None
        world.signals.on(REBUILT, self._rebuilt)
        world.signals.on(FORESEE_AIR, lambda entity: self._start_foreseeing())

    def loaded(self) -> None:
        self._halls.find_all()
        self.field.smoke_is_due = self.field.roofs
        self._find_hearths()

    def _rebuilt(self, region: Region) -> None:
        if self.field.roofs and len(region.runs):
            if not self._real:
                self._halls.find_in(region)
            self.field.smoke_is_due = True

    def _hearth_feeds(self, cell: int, blame: int, percent: int) -> list[Feed]:
        """They stop short of the smoke that sends people out, so no campfire chokes anyone."""
        ground = self.world.ground
        grid = self.world.grid
        rules = self.rules
        steps = grid.edge_steps
        cells = {cell}
        for _ in range(HEARTH_STEPS):
            beside = {each + step for each in cells for step in steps}
            cells |= {each for each in beside if not self.field.solid[each] and ground.is_roofed(each)}
        amount = min(max(rules.output * percent // (100 * HEARTH_SHARE), LEAST_FEED), MOST_GAS)
        return [Feed(each, amount, max(min(rules.gathering, rules.choking) - 1, 1), blame) for each in sorted(cells)]

    def _find_hearths(self) -> None:
        world = self.world
        fires = [fire for answer in world.signals.send(SMOKES) for fire in answer] if self.field.roofs else []
        if (fires or self._hearths[0]) and (fires, world.ground.rebuilt) != self._hearths:
            self._hearths = fires, world.ground.rebuilt
            indoors = [fire for fire in fires if fire[2] and self.rules.output and is_confined(world.ground, fire[0])]
            self.gases.set_fires([feed for fire in indoors for feed in self._hearth_feeds(*fire)])

    def _list_fires(self) -> int:
        if not len(self._fumes.listed):
            self._fumes.allocate("listed", (self.world.grid.size >> 3) + 1)
        return list_smoking(self.field, self._fumes)

    def process(self) -> None:
        field = self.field
        if not field.roofs:
            return
        if not self._real:
            self._find_hearths()
        if field.smoking:
            field.smoking = False
            field.smoke_is_due = True
        if field.smoke_is_due and self.world.tick % self.rules.step_ticks == 0:
            count = self._list_fires() if field.alight else 0
            field.smoke_is_due = bool(field.alight and self._fumes.any_confined)
            if count:
                cloud = self.gases.cloud(SMOKE)
                cloud.stir()
                cloud.pour_batch(count, 0 if self._real else self._fumes.blame, insists=True)
                self.gases.settle(*[SMOKE] * (not cloud.volume.moving))

    def due(self) -> int:
        tick = self.world.tick
        ticks = self.rules.step_ticks
        return tick - tick % ticks + ticks if self.field.smoke_is_due and self.field.alight else NOT_DUE

    certain = True

    def foresee(self, real: Self, until: int) -> None:
        self._real = real
        self.field.roofs = self.field.smoking = self.field.smoke_is_due = False
        if self.rules.flammable:
            self._start_foreseeing()

    def _start_foreseeing(self) -> None:
        assert self._real
        self._halls.copy(self._real._halls)
        self.field.smoke_is_due = self.field.roofs
