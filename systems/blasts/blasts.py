"""Blasts, and the explosives that fire or another blast sets off."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...components.base import Component
from ...components.blasts import Exploded, Explosive, FuseLit, Primed
from ...components.fire import Extinguished, Fire, from_blame, to_blame
from ...components.place import Position
from ...rules.charge import parse_charge
from ...rules.errors import EmberfieldError
from ...rules.footprint import footprint
from ...rules.region import Region
from ..cells.facts import PUT_OUT, SPLASH, THREATS, TORCHED, Level, Threat
from ..cells.ground_changes import GROUND_CHANGED, Change
from ..core.cell_index import CellIndex
from ..core.distances import living_in
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..fire.ignition import Ignition
from ..harm.vitals import Vitals
from .victims import Blast, BlastHarm, Prospect


class Reach(NamedTuple):
    """Where a blast falls."""

    cells: dict[int, bool]
    """In reading order, each with whether it is within the range."""
    creatures: list[int]
    """In order."""


class BlastPreview(NamedTuple):
    """What a blast would do."""

    entity: int | None
    """The `Explosive`, for a blast in a chain."""
    cells: NDArray[np.int32]
    """A row of (x, y) for each cell that it reaches, in reading order."""
    in_range: NDArray[np.bool_]
    """For each of those: whether it acts in full there."""
    victims: dict[int, Prospect]
    chain: tuple["BlastPreview", ...] = ()
    """The blasts that would follow, in order, each against the creatures as they are now."""


class Blasts(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.field, self.living = world.ground.field, world.system(Vitals).living
        self.explosives, self.fuses = CellIndex(world, Explosive), world.timers(Primed)
        self._armed, self._alight = world.holders(Explosive), world.holders(Fire)
        self._primed = world.holders(Primed)
        world.signals.on(TORCHED, self._torch, self._armed)
        world.signals.on(GROUND_CHANGED, self._ground_changed)
        world.signals.on(PUT_OUT, self.put_out, self._primed)
        world.signals.on(SPLASH, self._splash, self._primed)
        world.signals.on(THREATS, self._threats, self._primed)

    def _threats(self) -> list[Threat]:
        return [Threat(self.reach(self.blast_of(entity, 0)).cells, Level.IMMINENT) for entity in self._primed]

    # One blast, and the chain that follows from it

    def reach(self, blast: Blast) -> Reach:
        """A blast inside a wall stays there; one in a shut door reaches both sides."""
        world, solid = self.world, self.field.arrays["solid"]
        cells, radius = {blast.cell: True}, 0
        if not world.ground.is_wall(blast.cell):
            range_mm = blast.charge.stacked(blast.charges).range_mm
            disc, in_range, radius = footprint(world.grid, solid, blast.cell, range_mm, world.rules.scale.cell_feet)
            kept = ~world.ground.are_walls(disc)
            cells = dict(zip(disc[kept].tolist(), in_range[kept].tolist(), strict=True))
        near = living_in(world, world.grid.around(*world.grid.point(blast.cell), radius)) if self.living else ()
        return Reach(cells, [each for each in near if world.positions.cells[each] in cells])

    def blast_of(self, entity: int, blame: int) -> Blast:
        made, cell = self.world.need(entity, Explosive), self.explosives.cells[entity]
        return Blast(cell, parse_charge(made.charge), made.kind, made.charges, blame, made.gear_dice, entity)

    def _chain(self, first: list[Blast]) -> Iterator[tuple[Blast, Reach]]:
        """Some blasts, then those that they set off: breadth first, by cell in reading order, and then by entity."""
        queue, sources, swept = deque(first), {blast.source for blast in first}, set()
        everywhere, stores = self.world.rules.blasts.outer_band.sets_off_explosives, self.explosives.at
        here: dict[tuple[object, ...], Reach] = {}  # kegs in one cell come together, and share the work
        cell = None
        while queue:
            blast = queue.popleft()
            if blast.cell != cell:
                cell, here = blast.cell, {}
            if (key := (blast.charge, blast.charges)) not in here:
                here[key] = self.reach(blast)
            reach = here[key]
            for each, in_range in reach.cells.items() if stores and blast.kind != "acid" else ():
                if each in stores and each not in swept and (in_range or everywhere):
                    swept.add(each)
                    queue.extend(self.blast_of(keg, blast.blame) for keg in sorted(stores[each] - sources))
            yield blast, reach

    def set_off(self, first: list[Blast]) -> None:
        world, cells = self.world, self.world.positions.cells
        torches: dict[int, int] = {}
        for blast, reach in self._chain(first):
            harm = BlastHarm(world, blast)
            hit = world.roll(world.rules.blasts.hit.dice, -blast.cell, "blast_hit", harm.charge.strength)
            (x, y), by = world.grid.point(blast.cell), from_blame(blast.blame)[0]
            world.emit(
                Exploded(world.now, blast.source, x, y, str(blast.charge), blast.kind, blast.charges, by, (hit,))
            )
            if blast.source:
                world.take(blast.source, Explosive, Primed)
            for entity in reach.creatures:
                if entity in self.living:
                    harm.suffer(entity, reach.cells[cells[entity]], hit)
            for cell, in_range in reach.cells.items() if blast.kind != "acid" else ():
                if in_range and cell not in torches:
                    torches[cell] = blast.blame
        for blame, group in groupby(torches, torches.__getitem__):  # last, when all that they could prime has gone off
            world.system(Ignition).torch(group, blame)

    def preview(self, first: Blast) -> BlastPreview:
        world, previews = self.world, []
        for blast, (cells, creatures) in self._chain([first]):
            harm, points = BlastHarm(world, blast), world.grid.points(np.fromiter(cells, np.int64, len(cells)))
            victims = {entity: harm.prospect(entity, cells[world.positions.cells[entity]]) for entity in creatures}
            previews.append(BlastPreview(blast.source, points, np.fromiter(cells.values(), np.bool_), victims))
        return previews[0]._replace(chain=tuple(previews[1:]))

    # Fire reaches an explosive

    def _prime(self, entities: Iterable[int], blame: int) -> None:
        world, (by, magical) = self.world, from_blame(blame)
        for entity in entities:
            fuse = world.need(entity, Explosive).fuse_ticks
            world.put(entity, Primed(world.now + fuse, by, magical))
            if fuse:
                world.emit(FuseLit(world.now, entity, world.now + fuse, by))

    def _torch(self, cell: int, blame: int) -> bool:
        if cell not in self.explosives.at:
            return False
        self._prime(sorted(self.explosives.at[cell].difference(self._primed)), blame)
        return True

    def _ground_changed(self, region: Region, what: Change) -> None:
        for cell in region.among(self.explosives.at) if what == Change.DOUSE and self._primed else ():
            self._splash(cell)

    def _splash(self, cell: int) -> None:
        for entity in sorted(self.explosives.at.get(cell, ())):
            self.put_out(entity, "doused")

    def put_out(self, entity: int, how: str) -> None:
        """Put out a fuse, if it is lit."""
        if entity in self._primed:
            self.world.take(entity, Primed)
            self.world.emit(Extinguished(self.world.now, entity, how))

    def _threatened(self) -> set[int]:
        armed = self._armed.keys()
        return (armed & self.world.positions.near_fire() | armed & self._alight.keys()).difference(self._primed)

    def process(self) -> None:
        if not self._armed:
            return
        world, cells = self.world, self.explosives.cells
        for entity in sorted(
            each for each in self._threatened() if world.ground.is_alight(cells[each]) or each in self._alight
        ):
            fire = world.get(entity, Fire)
            self._prime([entity], to_blame(fire.by, fire.magical) if fire else self.field.blame[cells[entity]])
        if ripe := self.fuses.ripe(world.tick):
            fuses = ((entity, world.need(entity, Primed)) for entity in sorted(ripe, key=cells.__getitem__))
            self.set_off([self.blast_of(entity, to_blame(fuse.by, fuse.magical)) for entity, fuse in fuses])

    def due(self) -> int:
        return self.world.tick + 1 if self._armed and self._threatened() else NOT_DUE

    validates = (Explosive, Primed)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        if Explosive in components and Position not in components:
            raise EmberfieldError("an entity with Explosive needs a Position")
        if isinstance(fuse := components.get(Primed), Primed) and entity not in self._primed:  # from a file
            if Explosive not in components or fuse.due < self.world.tick:
                raise EmberfieldError(f"entity {entity} has a fuse that cannot be burning")
            self.world.check_culprit(fuse.by)

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        if entity in self._primed and entity not in self._armed:
            self.world.take(entity, Primed)
