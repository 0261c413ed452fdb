"""A move is traced cell by cell: flames hurt, water puts out, and whatever is alight lights what it crosses."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from ...components.condition import Dead, Panic
from ...components.creature import Posture, Steered
from ...components.fire import Fire, to_blame
from ...components.harm import Moved, MoveSuggested
from ...components.place import Position
from ...rules.grid import Point
from ...rules.region import Region
from ...rules.spread import FuelRules
from ..cells.doors import Doors
from ..cells.facts import BAD_AIR, PASSED
from ..cells.flames import Flames
from ..cells.ground_changes import GROUND_LAID
from ..core.system import TICK_ENDED, System
from ..core.world import World
from ..fire.ignition import Ignition
from ..harm.footing import Footing
from ..harm.gear_saves import GearSaves
from ..harm.heat_damage import HeatDamage
from ..harm.vitals import Vitals


class Movement(System):
    """The game's moves and the engine's go the same way, so they are harmed alike."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ground = world.ground
        self._field = world.ground.field
        self.vitals = world.system(Vitals)
        self.heat = world.system(HeatDamage)
        self.gear = world.system(GearSaves)
        self.footing = world.system(Footing)
        self.doors = world.system(Doors)
        self._standing = world.system(Flames).standing
        self.ignition = world.system(Ignition)
        self._bodies = world.positions.bodies
        self._panics = world.holders(Panic)
        self._alight = self.gear.alight
        self._in_flames = self.heat.in_flames
        self._fallen = self.vitals.fallen
        self._steered = world.holders(Steered)
        self._rows = world.positions.row_starts
        self._dead = world.holders(Dead)
        self._caught: tuple[tuple[int, int], set[int]] = (0, 0), set()
        """The cells that commands have lit since a tick, after that tick and their number."""
        self._planned: dict[int, tuple[tuple[Point, ...], str]] = {}
        world.signals.on(TICK_ENDED, lambda: self.process(), self._planned)  # a tracer replaces `process`
        world.signals.on(GROUND_LAID, self._stop_short)

    def stride(self, entity: int, cells: Sequence[int], x: int, y: int) -> bool:
        """Move an entity over some cells to a point, unless anything could befall it there. Most moves are such."""
        if entity in self._in_flames or entity in self._fallen or not self.ground.are_plain(cells):
            return False
        if self._field.caught_count and self._is_overtaken(entity):
            return False
        if entity in self._bodies or (self._standing and not self._standing.keys().isdisjoint(cells)):
            return False
        self.world.put(entity, Position(x, y))
        if entity in self._alight:
            self.ignition.torch(cells, self.gear.blames[entity])
        return True

    def _is_overtaken(self, entity: int) -> bool:
        """Whether a command has just lit the ground under an entity, which has yet to feel it."""
        field = self._field
        if entity in self._in_flames:
            return False
        burning = list(filter(self.ground.is_alight, self.world.positions.filled(entity)))
        if burning and self._caught[0] != (now := (field.tick, field.caught_count)):
            self._caught = now, set(field.caught[: field.caught_count].tolist())
        return not self._caught[1].isdisjoint(burning)

    def trace(self, entity: int, path: Sequence[Point]) -> int:
        """Move an entity along checked points. Returns how many it reached: one that dies on the way falls there."""
        if path and self._field.caught_count and self._is_overtaken(entity):
            alive = entity in self.vitals.living
            self.heat.touch(entity, self.world.positions.cells[entity])
            if alive and entity not in self.vitals.living:
                return 0
        reached = self._trace(entity, path, on_foot=False) if path else 0
        if reached > 1:
            self._pass(entity, path[:reached])
        return reached

    def drag(self, entity: int, path: Sequence[Point]) -> None:
        """Move a `Flammable` object along checked points. It keeps a cell alight, so it is placed only once."""
        world = self.world
        for x, y in path:
            self.footing.wet(entity, self._rows[y] + x)
            if (fire := world.get(entity, Fire)) and (x, y) != path[-1]:
                self.ignition.torch([self._rows[y] + x], to_blame(fire.by, fire.magical))
        if path:
            world.put(entity, Position(*path[-1]))
            self._pass(entity, path)

    def _pass(self, entity: int, path: Sequence[Point]) -> None:
        for listener in self.world.signals.of(PASSED):
            listener(entity, [self._rows[y] + x for x, y in path])

    def _trace(self, entity: int, path: Sequence[Point], on_foot: bool) -> int:
        """One who is `on_foot` also falls where it is knocked out."""
        world = self.world
        ground = self.ground
        vitals = self.vitals
        alive = entity in vitals.living
        alight = entity in self._alight  # one who catches on the way has its Wisdom check first
        blame = self.gear.blames[entity] if alight else 0
        trail = []
        reached = passed = 0
        for x, y in path:
            cell = self._rows[y] + x
            reached += 1
            treacherous = ground.is_treacherous(cell) or entity in self._bodies  # who knows what is under the rest
            notable = treacherous or ground.is_alight(cell) or cell in self._standing
            if notable or entity in self._in_flames:
                world.put(entity, Position(x, y))
                if treacherous:
                    self._pass(entity, path[passed : reached - 1])  # before water can put its lamp out
                    passed = reached
                    self.footing.wet(entity, cell)
                    if entity not in world.positions.cells:  # a tiny flame, which has gone out
                        return reached
                self.heat.touch(entity, cell)
                alight = alight and entity in self._alight
            if alight:
                trail += world.positions.filled(entity, cell)
            if notable and alive and (entity not in vitals.living or (on_foot and entity in vitals.unconscious)):
                break
        if not notable:
            world.put(entity, Position(x, y))
        if trail:
            self.ignition.torch(trail, blame)
        if treacherous or entity in self._fallen:
            self.footing.settle(entity)
        return reached

    def walk(self, entity: int, path: tuple[Point, ...], why: str) -> None:
        """The engine moves one who is able to, as the tick ends; or suggests the move if the game steers it."""
        if not path:
            return
        if entity in self._steered:
            self.world.emit(MoveSuggested(self.world.now, entity, self._as_far_as_a_door(entity, path), why))
        else:
            self._planned.setdefault(entity, (path, why))  # one move a tick: the first is the most pressing

    def _stop_short(self, region: Region, fuel: FuelRules, blame: int) -> None:
        """Ground has given way since this tick's moves were chosen. Those that led on to it end at its edge."""
        if not fuel.bars(False):
            return
        events = self.world.events

        def shortened(entity: int, path: tuple[Point, ...]) -> tuple[Point, ...]:
            flying = self.vitals.is_flying(entity)
            return tuple(takewhile(lambda to: not self.ground.fuel_at(self._rows[to[1]] + to[0]).bars(flying), path))

        for entity, (path, why) in list(self._planned.items()):
            if path := shortened(entity, path):
                self._planned[entity] = path, why
            else:
                del self._planned[entity]
        for place, event in reversed(list(enumerate(events))) if self.world.now == self.world.tick else ():
            if type(event) is MoveSuggested:
                path = shortened(event.entity, event.path)
                events[place : place + 1] = [replace(event, path=path)] if path else []

    def process(self) -> None:
        """Between ticks, which is when a game makes the moves that are suggested to it."""
        world = self.world
        vitals = self.vitals
        rows = self._rows
        planned = self._planned.copy()
        self._planned.clear()
        for entity, (path, why) in planned.items():
            if entity in vitals.unconscious or entity in self._fallen or entity in self._dead:
                continue
            if why == "panic" and entity not in self._panics:  # the ice has melted under it, say
                continue
            if self.doors.shut:
                path = self._as_far_as_a_door(entity, path)
            if entity in vitals.down and (posture := world.get(entity, Posture)) and posture.stance == "prone":
                world.put(entity, Posture())  # nobody runs lying down
            before = len(world.events)
            strode = self.stride(entity, [rows[y] + x for x, y in path], *path[-1])
            if not strode:
                path = path[: self._trace(entity, path, on_foot=True)]
            world.events.insert(before, Moved(world.tick, entity, path, why))
            self._pass(entity, path)
            if not strode or entity in self._alight or world.signals.of(BAD_AIR):
                world.disturbed = True

    def save(self) -> Any:
        """There is none between ticks, so this is never in a snapshot. A trace sees by it who planned a move."""
        return [[entity, *path[-1]] for entity, (path, _) in self._planned.items()] or None

    def _as_far_as_a_door(self, entity: int, path: tuple[Point, ...]) -> tuple[Point, ...]:
        """Opening a door ends a move, in the doorway. A game opens its own doors."""
        for step, (x, y) in enumerate(path):
            if self._rows[y] + x in self.doors.shut:
                if entity not in self._steered:
                    self.doors.open_for(entity, self._rows[y] + x)
                return path[: step + 1]
        return path
