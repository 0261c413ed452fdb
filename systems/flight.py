"""Creatures that a game hands to the engine flee: animals run ahead, the clever go round or find a cleared patch."""

import functools
import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..components.base import Component
from ..components.condition import Cornered, InFlames, Panic
from ..components.creature import Activity, Flight, Health, Resistance, Steered
from ..components.harm import Moved, Trapped
from ..components.place import Position
from ..rules.compass import ONE
from ..rules.errors import EmberfieldError
from .agenda import NOT_DUE
from .field.layout import ALIGHT, READY
from .flight_paths import CALM, FLAME_DEPTH, FREE, SHELTERED, Chart, flee
from .gear_saves import GearSaves
from .movement import walk
from .patch import Patch, patches
from .vitals import Vitals
from .world import System, World

SEARCH_CELLS = 32
"""How far beyond its own tile of the map a creature looks for a way out."""
SEARCH_STEPS = 63
LEAD_TICKS = 2
"""The clever keep this far ahead of the flames while they go round."""


def _union(boards: list[int]) -> int:
    return functools.reduce(operator.or_, boards, 0)


class Fleeing(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals, self.rules = world.system(Vitals), world.rules.movement
        self.speeds: dict[int, int] = {}
        """Of each creature with `Flight`; negative for the clever."""
        self.fleers, self.cornered = world.holders(Flight), world.holders(Cornered)
        self._special = [world.holders(kind) for kind in (Activity, Resistance, Panic)]
        self._traced = [world.holders(Steered), world.holders(InFlames), world.system(GearSaves).alight]
        world.watch(Flight, self._enrol)
        self.vitals.death_listeners.append(lambda entity: world.take(entity, Cornered))

    def _enrol(self, entity: int, old: Flight | None, new: Flight | None) -> None:
        if new:
            self.speeds[entity] = (new.speed or self.rules.run) * (-1 if new.mind == "clever" else 1)
        else:
            del self.speeds[entity]

    @functools.cached_property
    def chart(self) -> Chart:
        chart, field = Chart(), self.world.ground.field
        chart.ways, chart.clear = field.ways, FLAME_DEPTH + self.rules.alarm_cells
        return chart

    def _able(self) -> set[int]:
        world, vitals = self.world, self.vitals
        near = (self.cornered | self.fleers & world.roster.near_fire() & vitals.living) - vitals.unconscious
        doubtful = set().union(*[near & holders for holders in self._special])
        return near - {e for e in doubtful if world.get(e, Panic) or not vitals.is_awake(e) or vitals.is_immune(e)}

    def _refuges(self, patch: Patch, around: list[int], fuel: int) -> list[int]:
        """Rings from the cleared patches, by ground that the flames will not reach at once."""
        field, near_fuel = self.world.ground.field, fuel | patch.alight
        for _ in range(self.rules.refuge_cells):
            near_fuel = patch.grow(near_fuel, patch.open) & patch.open
        threatened = _union(around[:2])
        front = threatened = threatened | patch.grow(threatened, patch.open) & fuel
        stretch, way = min((field.stretch[way] or ONE, way) for way in range(field.ways))
        for _ in range(min(LEAD_TICKS * ONE // stretch - LEAD_TICKS, self.rules.alarm_cells - 4)):
            front = patch.shift(front, way) & fuel
            threatened |= front
        smoky = patch.roofed & _union(around[: self.rules.alarm_cells])
        return patch.rings(patch.open & ~(near_fuel | smoky), patch.open & ~threatened, SEARCH_STEPS - 1)

    def _draw(self, patch: Patch, around: list[int], anyone_clever: bool, anyone_in_flames: bool) -> None:
        """Fill the chart. `around` holds the rings of steps from the flames, to a run beyond where they alarm."""
        chart, cool = self.chart, patch.open & ~patch.alight
        beyond = cool & ~_union(around)
        room = [*enumerate(around[1:], FLAME_DEPTH + 1), (max(chart.clear, FLAME_DEPTH + len(around)), beyond)]
        flames = patch.alight & patch.open
        if anyone_in_flames:
            for depth, ring in enumerate(patch.rings(cool, patch.open, FLAME_DEPTH - 1)[1:]):
                room.append((FLAME_DEPTH - depth, ring))
                flames ^= ring
        out = patch.rings(beyond | _union(around[self.rules.alarm_cells :]), cool, SEARCH_STEPS - 1)
        chart.fill("room", patch.levels([*room, (1, flames)]))
        chart.fill("way_out", patch.levels(zip(range(len(out), 0, -1), out, strict=True)))
        if anyone_clever:
            refuges = self._refuges(patch, around, patch.having(READY))
            chart.fill("refuge", patch.levels(zip(range(len(refuges), 0, -1), refuges, strict=True)))
        chart.fill("step", patch.grid.steps)
        chart.fill("side", [side for sides in patch.grid.sides for side in sides or (0, 0)])

    def _plan(self, patch: Patch, entities: list[int], cells: NDArray[Any]) -> list[tuple[int, Any, int]]:
        """The path and outlook of each creature in a patch that is alarmed."""
        around = patch.rings(patch.alight, patch.open, self.rules.alarm_cells + self.rules.run - 2)
        if not patch.holds(_union(around[: self.rules.alarm_cells]), cells).any():
            return []
        chart, speeds = self.chart, list(map(self.speeds.__getitem__, entities))
        self._draw(patch, around, min(speeds) < 0, bool(patch.holds(patch.alight, cells).any()))
        chart.fill("start", cells)
        chart.fill("speed", speeds)
        total = flee(chart, len(entities))
        xs, ys = patch.point(chart.arrays["steps"][:total].astype(np.int64))
        points, ends = tuple(zip(xs.tolist(), ys.tolist(), strict=True)), chart.end[: len(entities)].tolist()
        plans = zip(entities, [0, *ends], ends, chart.outlook[: len(entities)].tolist(), strict=False)
        return [(entity, points[start:end], outlook) for entity, start, end, outlook in plans if outlook != CALM]

    def process(self) -> None:
        if not (self.speeds and (self.cornered or self.world.roster.near_fire())):
            return
        world, trapped = self.world, set()
        plans = [plan for group in patches(world, self._able(), SEARCH_CELLS) for plan in self._plan(*group)]
        traced, put, emit, now = set().union(*self._traced), world.put, world.emit, world.now
        state, cells = world.ground.field.state, world.roster.cells
        for entity, path, outlook in plans:
            if entity in traced or (path and state[cells[entity]] & ALIGHT):
                walk(world, entity, path, "flight")
            elif path:  # it starts out of the flames and so stays out of them: there is nothing to trace
                put(entity, Position(*path[-1]))
                emit(Moved(now, entity, path, "flight"))
            if outlook != FREE and entity in self.vitals.living:
                trapped.add(entity)
                if entity not in self.cornered:
                    put(entity, Cornered())
                    emit(Trapped(now, entity, outlook == SHELTERED))
        for entity in self.cornered - trapped:
            world.take(entity, Cornered)

    def due(self) -> int:
        busy = self.speeds and (self.cornered or self.fleers & self.world.roster.near_fire() & self.vitals.living)
        return self.world.tick + 1 if busy else NOT_DUE

    def vet(self, entity: int, components: dict[type[Component], Component]) -> None:
        if Flight in components and Health not in components:
            raise EmberfieldError("a creature with Flight needs Health")
        if Cornered in components and Flight not in components and entity not in self.cornered:
            raise EmberfieldError(f"entity {entity} is cornered but does not flee")

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        if entity in self.cornered and entity not in self.speeds:
            self.world.take(entity, Cornered)
