"""Blasts, and the explosives that fire or another blast sets off."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import compress, filterfalse, groupby
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ...components.base import Component
from ...components.blasts import Broken, Exploded, Explosive, FuseLit, Primed, Toughness
from ...components.condition import Fallen
from ...components.creature import Gear
from ...components.fire import Extinguished, Fire, Flammable, Fuel, from_blame, to_blame
from ...components.place import Door, Position
from ...rules.charge import parse_charge
from ...rules.errors import EmberfieldError
from ...rules.grid import Window
from ...rules.region import Region
from ..cells import ground_changes
from ..cells.facts import (
    CARRIED_FLAME,
    EXPLODE,
    MAY_STRIKE,
    PASSED,
    PILOT_FLAMES,
    PUT_OUT,
    SPLASH,
    SWEPT,
    THREATS,
    TINDER,
    TORCHED,
    Level,
    Threat,
)
from ..cells.flames import Flames, beside_fire
from ..core.cell_index import CellIndex
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..fire.ignition import Ignition
from ..harm.gear_saves import GearSaves
from ..harm.vitals import Vitals
from .reach import Reach, Wreckage, faces, reach
from .victims import Blast, BlastHarm, Prospect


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
        self.vitals = world.system(Vitals)
        self.flames = world.system(Flames)
        self.explosives = CellIndex(world, Explosive)
        self.fuses = world.timers(Primed)
        self._armed = world.holders(Explosive)
        self._alight = world.holders(Fire)
        self._primed = world.holders(Primed)
        self._reaches: dict[tuple[object, ...], frozenset[int]] = {}
        """By `_likeness`: all that an explosive and its chain would reach, while nothing is built and none changes."""
        self._reaches_of: tuple[int, int] | None = None
        world.signals.on(TORCHED, self._torch, self.explosives.at)
        world.signals.on(TINDER, self._unlit, self._armed)
        world.signals.on(MAY_STRIKE, self._may_strike, self._armed)
        world.signals.on(PUT_OUT, self.put_out, self._primed)
        world.signals.on(SPLASH, self._splash, self._primed)
        world.signals.on(THREATS, self._threats, self._primed)
        world.signals.on(PILOT_FLAMES, self._lit_fuses, self._primed)
        world.signals.on(CARRIED_FLAME, self._carried_fuse, self._primed)
        world.signals.on(PASSED, self._passed, self._armed)
        world.signals.on(EXPLODE, self._explode)
        for kind in (Toughness, Flammable, Fallen):
            world.watch(kind, self._way_changed)

    # One blast, and the chain that follows from it

    def aim(self, blast: Blast) -> Blast:
        """A blast that may be in a wall, as it goes off."""
        origins = faces(self.world, blast.cell, from_blame(blast.blame)[0])
        return replace(blast, cell=origins[0]) if len(origins) == 1 else replace(blast, origins=origins)

    def blast_of(self, entity: int, blame: int) -> Blast:
        made = self.world.need(entity, Explosive)
        cell = self.explosives.cells[entity]
        origins = faces(self.world, cell, None)
        return Blast(
            cell, parse_charge(made.charge), made.kind, made.charges, blame, made.gear_dice, entity, origins=origins
        )

    def chain(self, first: list[Blast]) -> Iterator[tuple[Blast, Reach]]:
        """Some blasts, then those that they set off: breadth first, by cell in reading order, and then by entity."""
        queue = deque(first)
        sources = {blast.source for blast in first}
        swept = set()
        wreckage = Wreckage(set(), set(), set())
        everywhere = self.world.rules.blasts.outer_band.sets_off_explosives
        stores = self.explosives.at
        here: dict[tuple[object, ...], Reach] = {}  # kegs in one cell come together, and share the work
        cell = None
        while queue:
            blast = queue.popleft()
            if blast.cell != cell:
                cell = blast.cell
                here = {}
            key = blast.charge, blast.charges, blast.kind
            reached = here.get(key) or reach(self.world, blast, wreckage)
            if reached.walls or reached.floors or reached.things:
                here.clear()
            else:
                here[key] = reached
            for each, in_range in reached.cells.items() if stores and blast.kind != "acid" else ():
                if each in stores and each not in swept and (in_range or everywhere):
                    swept.add(each)
                    kegs = sorted(filterfalse(self.vitals.fallen.__contains__, stores[each] - sources))
                    queue.extend(self.blast_of(keg, blast.blame) for keg in kegs)
            yield blast, reached

    def _break(self, reached: Reach, blame: int) -> None:
        world = self.world
        for entity in reached.things:
            before = world.components(entity)
            world.take(entity, Door, Flammable, Fuel, Toughness)
            world.emit(Broken(world.now, entity, from_blame(blame)[0]))
            world.announce(entity, before)
        if reached.walls:
            ground_changes.turn(world, dict.fromkeys(reached.walls, blame), "broken")

    def _spend(self, entity: int) -> None:
        """A keg that has gone off leaves nothing to catch fire."""
        world = self.world
        world.take(entity, Explosive, Primed)
        if world.get(entity, Flammable):
            before = world.components(entity)
            world.take(entity, Flammable, Fuel)
            world.announce(entity, before)

    def _lying_in(self, reached: Reach) -> list[int]:
        """The corpses and heaps of gear."""
        lying = self.world.system(GearSaves).lying if self.world.holders(Gear) else set()  # a forecast has no gear
        inside = self.world.positions.inside(Region.of(reached.cells)) if lying else []
        return [each for each in inside if each in lying and each not in self.vitals.fallen]

    def set_off(self, first: list[Blast]) -> set[int]:
        """Returns the creatures that were hurt."""
        world = self.world
        living = self.vitals.living
        lit: dict[int, tuple[int, bool]] = {}
        floors: dict[int, int] = {}
        victims = set()
        for blast, reached in self.chain(first):
            harm = BlastHarm(world, blast)
            hit = world.roll(world.rules.blasts.hit.dice, -blast.cell, "blast_hit", harm.charge.strength)
            (x, y) = world.grid.point(blast.cell)
            by = from_blame(blast.blame)[0]
            world.emit(
                Exploded(world.now, blast.source, x, y, str(blast.charge), blast.kind, blast.charges, by, (hit,))
            )
            world.signals.send(SWEPT, reached.cells, "fire" if blast.kind == "burst" else blast.kind)
            if blast.source:
                self._spend(blast.source)
            reached.creatures[:] = filter(living.__contains__, reached.creatures)  # for the next keg of a heap too
            for entity in self._lying_in(reached) if world.rules.blasts.gear.tested else ():
                harm.test_gear(entity)
            for entity in reached.creatures:
                if harm.suffer(entity, bool(world.positions.most(entity, reached.cells)), hit):
                    victims.add(entity)
            self._break(reached, blast.blame)
            floors.update(dict.fromkeys(reached.floors, blast.blame))
            if blast.kind != "acid":
                cause = blast.blame, blast.kind == "burst"
                for cell in [*compress(reached.cells, reached.cells.values()), *reached.scorched]:
                    lit.setdefault(cell, cause)
        if floors:  # the whole chain is over before anything can fall
            ground_changes.turn(world, floors, "broken")
        for (blame, burst), group in groupby(lit, lit.__getitem__):  # last, when all that they could prime has gone off
            if burst:
                self.flames.flash(list(group), blame, world.rules.blasts.bursts_light_at_once)
            else:
                world.system(Ignition).torch(group, blame)
        return victims

    def _explode(self, cells: Sequence[int], charge: str, blame: int) -> set[int]:
        return self.set_off(
            [Blast(cells[len(cells) // 2], parse_charge(charge), "blast", 1, blame, origins=tuple(cells))]
        )

    def preview(self, first: Blast) -> BlastPreview:
        world = self.world
        previews = []
        for blast, reached in self.chain([first]):
            cells = reached.cells
            harm = BlastHarm(world, blast)
            points = world.grid.points(np.fromiter(cells, np.int64, len(cells)))
            victims = {each: harm.prospect(each, bool(world.positions.most(each, cells))) for each in reached.creatures}
            previews.append(BlastPreview(blast.source, points, np.fromiter(cells.values(), np.bool_), victims))
        return previews[0]._replace(chain=tuple(previews[1:]))

    # What others need to know

    def _way_changed(self, entity: int, old: object, new: object) -> None:
        """A door may now stand or break, and an explosive be in a chain or out of it."""
        if self._reaches and (entity in self._armed or self.world.get(entity, Door)):
            self._reaches = {}

    def _likeness(self, entity: int) -> tuple[object, ...]:
        """The same for explosives that make the same blast. Their cell comes first."""
        made = self._armed[entity]
        return self.explosives.cells[entity], made.charge, made.charges, made.kind

    def _all_reached_by(self, entity: int) -> frozenset[int]:
        world = self.world
        if self._reaches_of != (now := (world.ground.rebuilt, self.explosives.changes)):
            self._reaches_of = now
            self._reaches = {}
        key = self._likeness(entity)
        if key not in self._reaches:
            heap = self.explosives.at[self.explosives.cells[entity]]
            first = min(each for each in heap if self._likeness(each) == key)  # whichever of them is asked about
            links = list(self.chain([self.blast_of(first, 0)]))
            cells = self._reaches[key] = frozenset(cell for _, reached in links for cell in reached.cells)
            kinds = {self._likeness(blast.source or 0) for blast, _ in links}
            breaks = any(reached.walls or reached.things for _, reached in links)
            if not breaks and all(each[1:] == key[1:] for each in kinds):
                self._reaches.update(dict.fromkeys(kinds, cells))  # like kegs reach each other, so have the one chain
        return self._reaches[key]

    def _threats(self) -> list[Threat]:
        stated = {(self._all_reached_by(entity), fuse.due) for entity, fuse in self._primed.items()}
        stores = self.explosives.at
        chains = {cells: stores.keys() & cells for cells in {cells for cells, _ in stated}}
        harms = {
            cells: "fire" if all(self._armed[each].kind == "burst" for at in kegs for each in stores[at]) else "blast"
            for cells, kegs in chains.items()
        }
        return [Threat(cells, Level.IMMINENT, harms[cells], due, due, sources=chains[cells]) for cells, due in stated]

    def _may_strike(self, window: Window) -> set[int]:
        ground = self.world.ground
        around = (0, *self.world.grid.steps)
        struck: set[int] = set()
        for entity, cell in sorted(self.explosives.cells.items()):
            if entity in self._primed or any(
                ground.has_unlit_fuel(cell + step) or ground.is_alight(cell + step) for step in around
            ):
                struck |= self._all_reached_by(entity)
        return struck

    def _carried_fuse(self, entity: int) -> int | None:
        fuse = self._primed.get(entity)
        return to_blame(fuse.by, fuse.magical) if fuse else None

    def _lit_fuses(self) -> list[tuple[int, int]]:
        return [
            (self.explosives.cells[each], to_blame(fuse.by, fuse.magical))
            for each, fuse in sorted(self._primed.items())
        ]

    # Fire reaches an explosive

    def _can_be_lit(self, entity: int) -> bool:
        drowned = self.vitals.in_water(entity, self.explosives.cells[entity]) or entity in self.vitals.fallen
        return entity not in self._primed and not drowned

    def _unlit(self, cell: int) -> list[int]:
        return sorted(filter(self._can_be_lit, self.explosives.at.get(cell, ())))

    def prime(self, entity: int, blame: int, ticks: int | None = None) -> None:
        """Light a fuse, with all of it left or so many ticks."""
        world = self.world
        (by, magical) = from_blame(blame)
        due = world.now + (self._armed[entity].fuse_ticks if ticks is None else ticks)
        world.put(entity, Primed(due, by, magical))
        if due > world.now and ticks is None:
            world.emit(FuseLit(world.now, entity, due, by))

    def _torch(self, cell: int, blame: int) -> bool:
        if cell not in self.explosives.at:
            return False
        for entity in self._unlit(cell):
            self.prime(entity, blame)
        return not self.explosives.at[cell].isdisjoint(self._primed)

    def _passed(self, entity: int, cells: Sequence[int]) -> None:
        """Flames on the way light a fuse, unless water comes after them."""
        for cell in reversed(cells) if entity in self._armed and self._can_be_lit(entity) else ():
            if self.vitals.in_water(entity, cell):
                return
            flame = self.flames.at(cell, entity)
            if flame := self.flames.aloft(cell, flame) if flame and self.vitals.is_flying(entity) else flame:
                self.prime(entity, flame.blame)
                return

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
        return ((armed & self.world.positions.near_fire()) | (armed & self._alight.keys())).difference(self._primed)

    def _lit_by(self, entity: int) -> int | None:
        """The blame of what lights an explosive now: its own fire, or a flame in its cell or beside it."""
        fire = self._alight.get(entity)
        flame = None if fire else self.flames.touching(self.explosives.cells[entity])
        blame = to_blame(fire.by, fire.magical) if fire else flame.blame if flame else None
        return blame if blame is not None and self._can_be_lit(entity) else None

    def process(self) -> None:
        if not self._armed:
            return
        world = self.world
        cells = self.explosives.cells
        for entity in sorted(self._beside_ground_fire() | (self._armed.keys() & {*self.flames.near, *self._alight})):
            if (blame := self._lit_by(entity)) is not None:
                self.prime(entity, blame)
        if ripe := self.fuses.ripe(world.tick):
            fuses = ((entity, world.need(entity, Primed)) for entity in sorted(ripe, key=cells.__getitem__))
            self.set_off([self.blast_of(entity, to_blame(fuse.by, fuse.magical)) for entity, fuse in fuses])

    def _beside_ground_fire(self) -> set[int]:
        near = list(self._armed.keys() & self.world.positions.near_fire())
        return beside_fire(self.world, near) if near else set()

    def due(self) -> int:
        steady = self._armed.keys() & self.flames.near
        waiting = self._armed and (self._threatened() or any(self._lit_by(each) is not None for each in steady))
        return self.world.tick + 1 if waiting else NOT_DUE

    certain = True
    foreseen = (Explosive, Toughness)
    foreseen_with = (Primed, Fire, Fallen)

    def cells_due(self, until: int) -> list[list[int]]:
        lit = self._primed.keys() | (self._armed.keys() & {*self.flames.near, *self._alight})
        return [[self.explosives.cells[entity] for entity in lit]]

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
