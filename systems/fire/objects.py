"""Flammable objects catch from their cell or a touching one, burn for a while, and are a source while they do."""

import heapq
from collections.abc import Iterable
from typing import Self

from ...components.base import Component
from ...components.fire import (
    Catching,
    Consumed,
    Extinguished,
    Fire,
    Flammable,
    Fuel,
    ObjectBurntOut,
    ObjectIgnited,
    Soaked,
    from_blame,
    to_blame,
)
from ...components.place import Door, Position
from ...rules.errors import EmberfieldError
from ...rules.spread import MAX_BURNING_TICKS, MOISTURES, Moisture
from ..cells.facts import KINDLED, PUT_OUT, TINDER, TORCHED
from ..cells.flames import beside_fire
from ..cells.ground_changes import RAIN_CHANGED
from ..core.signals import Signal
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.ground_map import Burn
from ..ground.kernel.crossing import plain_crossing, rescale
from ..ground.kernel.field import WAYS
from ..ground.kernel.sense import class_at
from ..ground.moments import NEVER, TICK, TICK_BITS
from .ignition import Ignition

OWN_CELL = WAYS
TORCH = WAYS + 1
Crossing = tuple[int, int, int, int]
BURNT_OUT: Signal[[int], None] = Signal()
"""An object has burnt away in a cell."""


class ObjectHeating(System):
    """Before the fire moves: times the crossings into objects, at the rates that hold for this tick."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ground = world.ground
        self.field = world.ground.field
        self.flammable = world.holders(Flammable)
        self.burning = world.holders(Fire)
        self.catching = world.holders(Catching)
        self.caught: list[tuple[int, int]] = []
        """The objects that catch in the tick being played, each with its blame."""

    def _moisture(self, entity: int) -> int:
        """An object's own moisture, or the rain's if that is more."""
        own = MOISTURES.index(self.world.need(entity, Flammable).moisture)
        return max(own, self.ground.rain_at(self.world.positions.cells[entity]))

    def torch_time(self, entity: int) -> int | None:
        """None if it is too wet, or out of the fire's reach. In lava anything catches at once."""
        cell = self.world.positions.cells[entity]
        if self.ground.is_sunk(cell):
            return None
        if self.ground.is_lava(cell):
            return 0
        fuel = self.world.rules.fuels[self.world.need(entity, Flammable).fuel]
        return self.world.system(Ignition).torch_time(fuel, self._moisture(entity))

    def has_a_torch(self, entity: int) -> bool:
        return entity in self.catching and any(way == TORCH for way, *_ in self.catching[entity].crossings)

    def _sources(self, entity: int) -> Iterable[tuple[int, Burn, int]]:
        """The way from each burning cell that touches an object, that cell's fire, and the length of the crossing."""
        world = self.world
        field = self.field
        rates = self.ground.rates
        cell = world.positions.cells[entity]
        fuel = world.rules.fuels[world.need(entity, Flammable).fuel]
        moisture = self._moisture(entity)
        for way, step in () if self.ground.is_sunk(cell) else (*enumerate(world.grid.steps), (OWN_CELL, 0)):
            burn = self.ground.burn_at(cell - step)
            sides = world.grid.sides[way] if step else ()
            if burn and not (sides and all(self.ground.is_wall(cell + side) for side in sides)):
                size = class_at(field, cell - step)
                lasts = rates.moments(fuel, fuel.spreading(rates.columns[size]), moisture)
                if step:
                    lasts = plain_crossing(field, lasts, field.state[cell], way, size)
                if lasts < NEVER:
                    yield way, burn, lasts

    def _heat(self, entity: int) -> None:
        world = self.world
        now = self.world.tick << TICK_BITS
        before = world.get(entity, Catching)
        under_way = {crossing[0]: crossing for crossing in before.crossings} if before else {}
        crossings: list[Crossing] = []
        arrivals = []
        for way, burn, lasts in self._sources(entity):
            if way in under_way:
                due = rescale(under_way[way][1], now, under_way[way][2], lasts)
            else:
                lit = burn.out - (burn.life << TICK_BITS)
                due = (lit if now - TICK < lit < now else now) + lasts
            crossings.append((way, due, lasts, burn.blame))
            if due <= burn.out:
                arrivals.append(crossings[-1])
        if TORCH in under_way and (torch := self.torch_time(entity)) is not None:
            _, due, length, blame = under_way[TORCH]
            crossings.append((TORCH, rescale(due, now, length, max(torch, 1)), max(torch, 1), blame))
            arrivals.append(crossings[-1])
        first = min(arrivals, key=lambda crossing: crossing[1], default=None)
        if first and first[1] <= now + TICK:
            self.caught.append((entity, first[3]))
        elif not crossings:
            world.take(entity, Catching)
        elif not before or before.crossings != tuple(crossings):
            world.put(entity, Catching(tuple(crossings)))

    def _unlit_near_fire(self) -> set[int]:
        return (self.flammable.keys() & self.world.positions.near_fire()).difference(self.burning)

    def _exposed(self) -> set[int]:
        near = list(self._unlit_near_fire().difference(self.catching))
        return {*self.catching, *(beside_fire(self.world, near) if near else ())}

    def process(self) -> None:
        if self.flammable and self.world.horizon > self.world.tick:  # not if the fire has moved already
            for entity in sorted(self._exposed()):
                self._heat(entity)

    def due(self) -> int:
        waiting = self.catching or (self.flammable and self._unlit_near_fire())
        return self.world.tick + 1 if waiting else NOT_DUE

    certain = True
    foreseen = (Flammable,)
    foreseen_with = (Fuel, Catching, Fire, Consumed, Soaked)

    def cells_due(self, until: int) -> list[list[int]]:
        return [[self.world.positions.cells[entity] for entity in (*self.catching, *self.world.holders(Soaked))]]


class ObjectBurning(System):
    """After the fire has moved: lights the objects that it reached, and ends those that have burnt away."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ground = world.ground
        self.heating = world.system(ObjectHeating)
        self.ignition = world.system(Ignition)
        self.timers = world.timers(Consumed)
        self._consumed = world.holders(Consumed)
        self._heaps: dict[int, list[tuple[int, ...]]] = {}
        """By cell: the ranks of its burning objects, and of some that no longer are."""
        world.signals.on(TORCHED, self.torch, self.heating.flammable)
        world.signals.on(PUT_OUT, self.put_out, self.heating.flammable)
        world.signals.on(KINDLED, self._kindle, self.heating.flammable)
        world.signals.on(TINDER, self._unlit, self.heating.flammable)
        world.signals.on(RAIN_CHANGED, self._rained, self._consumed)
        self._drying = world.timers(Soaked)

    def _unlit(self, cell: int) -> list[int]:
        flammable = self.heating.flammable
        burning = self.heating.burning
        return [entity for entity in self.world.positions.at(cell) if entity in flammable and entity not in burning]

    def _kindle(self, cell: int, blame: int) -> None:
        for entity in self._unlit(cell):
            if self.heating.torch_time(entity) is not None:
                self.light(entity, blame)

    def _percent(self, entity: int) -> int:
        """What the rain leaves of an object's burning time."""
        return 100 if self.ground.is_roofed(self.world.positions.cells[entity]) else self.ground.rates.rain[1]

    def _rained(self, before: int, after: int) -> None:
        world = self.world
        for entity in sorted(self._consumed) if before != after else ():
            left = self._consumed[entity].due - world.tick
            cell = world.positions.cells[entity]
            if left > 0 and not self.ground.is_roofed(cell):
                whole = self.heating.burning[entity].since + world.need(entity, Fuel).ticks
                world.put(entity, Consumed(max(min(world.tick + left * after // before, whole), world.tick + 1)))
                self._hold(cell, entity)
        self.ground.finish()

    def torch(self, cell: int, blame: int) -> bool:
        world = self.world
        took = False
        for entity in self._unlit(cell):
            lasts = self.heating.torch_time(entity)
            before = world.get(entity, Catching)
            crossings = before.crossings if before else ()
            if lasts is not None and not self.heating.has_a_torch(entity):
                torch = (TORCH, (world.tick << TICK_BITS) + max(lasts, 1), max(lasts, 1), blame)
                world.put(entity, Catching((*crossings, torch)))
            took |= lasts is not None
        return took

    def _rank(self, entity: int, cell: int) -> tuple[int, ...] | None:
        """An object's fire, negated so that the greatest sorts first; None unless it is burning in this cell."""
        world = self.world
        consumed = self._consumed.get(entity)
        if not consumed or consumed.due <= world.tick or world.positions.cells.get(entity) != cell:
            return None
        fire = self.heating.burning[entity]
        fuel = self.ground.rates.ids[self.heating.flammable[entity].fuel]
        return -(consumed.due << TICK_BITS), fire.since - consumed.due, -fuel, -to_blame(fire.by, fire.magical), entity

    def _hold(self, cell: int, entity: int) -> None:
        """Tell the ground how the objects in a cell now burn, after a change to one of them."""
        known = cell in self._heaps or cell not in self.ground.held
        changed = [entity] if known else self.world.positions.at(cell)
        heap = self._heaps.setdefault(cell, [])
        for rank in filter(None, [self._rank(each, cell) for each in changed]):
            heapq.heappush(heap, rank)
        while heap and heap[0] != self._rank(heap[0][-1], cell):
            heapq.heappop(heap)
        if not heap:
            del self._heaps[cell]
        burn = Burn(*[-figure for figure in heap[0][:-1]]) if heap else None
        if burn:
            self.ignition.touch_off(cell, burn.blame)
            self.ignition.collapses.before_lighting(cell, None, burn.blame)
        if burn or cell in self.ground.held:
            self.ground.hold(cell, burn)

    def foresee(self, real: Self, until: int) -> None:
        self._heaps.clear()

    def light(self, entity: int, blame: int) -> None:
        """Set an object alight now. End with `ground.finish`."""
        self.world.emit(ObjectIgnited(self.world.now, entity, from_blame(blame)[0]))
        self._burn(entity, blame)

    def fuel_left(self, entity: int) -> int:
        """The ticks for which a burning object would go on, out of the rain."""
        left = (self._consumed[entity].due - self.world.tick) * 100 // self._percent(entity)
        return min(left, self.world.need(entity, Fuel).ticks)

    def burn_on(self, entity: int, ticks: int, blame: int) -> None:
        """Have an object that has come from elsewhere alight burn for so many ticks more, which is no news."""
        self.world.put(entity, Fuel(min(ticks, MAX_BURNING_TICKS)))
        self._burn(entity, blame)
        self.ground.finish()

    def _burn(self, entity: int, blame: int) -> None:
        world = self.world
        world.take(entity, Catching)
        world.put(entity, Fire(world.tick, *from_blame(blame)))
        world.put(entity, Consumed(world.tick + max(world.need(entity, Fuel).ticks * self._percent(entity) // 100, 1)))
        self._hold(world.positions.cells[entity], entity)

    def put_out(self, entity: int, how: str) -> None:
        """End an object's fire, and leave it the fuel that it had left. End with `ground.finish`."""
        world = self.world
        if entity not in self.heating.flammable:
            return
        world.take(entity, Catching)
        if entity in self._consumed:
            world.put(entity, Fuel(self.fuel_left(entity)))
            world.take(entity, Fire, Consumed)
            world.emit(Extinguished(world.now, entity, how))
            self._hold(world.positions.cells[entity], entity)
        if how == "doused" or (how == "water" and self.heating.flammable[entity].moisture != "wet"):
            soaked = world.get(entity, Soaked)
            self._wet(entity, "wet", soaked.driest if soaked else self.heating.flammable[entity].moisture)

    def _wet(self, entity: int, moisture: Moisture, driest: Moisture) -> None:
        world = self.world
        world.put(entity, Flammable(self.heating.flammable[entity].fuel, moisture))
        if moisture == driest:
            world.take(entity, Soaked)
        else:
            world.put(entity, Soaked(world.tick + world.rules.weather.drying_ticks, driest))

    def process(self) -> None:
        world = self.world
        for entity in self._drying.ripe(world.tick) if self._drying.due else ():
            level = MOISTURES.index(self.heating.flammable[entity].moisture)
            self._wet(entity, MOISTURES[level - 1], world.need(entity, Soaked).driest)
        spent = self.timers.ripe(world.tick)
        if not (spent or self.heating.caught):
            return
        for entity in spent:
            by = world.need(entity, Fire).by
            world.take(entity, Fire, Consumed, Fuel, Flammable, Door, Soaked)
            world.signals.send(BURNT_OUT, world.positions.cells[entity])
            world.emit(ObjectBurntOut(world.now, entity, by))
            self._hold(world.positions.cells[entity], entity)
        for entity, blame in self.heating.caught:
            if entity in self.heating.flammable and entity not in self._consumed:
                self.light(entity, blame)
        self.heating.caught.clear()
        self.ground.finish()

    certain = True
    validates = (Flammable, Door, Soaked)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        soaked = components.get(Soaked)
        flammable = components.get(Flammable)
        if isinstance(soaked, Soaked) and entity not in self._drying.due:  # from a file
            wetness = MOISTURES.index(flammable.moisture) if isinstance(flammable, Flammable) else 0
            if wetness <= MOISTURES.index(soaked.driest):
                raise EmberfieldError(f"entity {entity} cannot be drying")
        if Flammable in components or Door in components:
            if Position not in components:
                raise EmberfieldError("an entity with Flammable or Door needs a Position")
            fuel = components.get(Fuel)
            if isinstance(fuel, Fuel) and fuel.ticks > MAX_BURNING_TICKS:
                raise EmberfieldError(f"an object's Fuel is at most {MAX_BURNING_TICKS:,} ticks, not {fuel.ticks:,}")

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        world = self.world
        flammable = self.world.get(entity, Flammable)
        if not (flammable or Flammable in before):
            return
        was = before.get(Position)
        position = world.get(entity, Position)
        if flammable != before.get(Flammable):  # the game has said how wet it is
            world.take(entity, Soaked)
        if not flammable:
            world.take(entity, Catching, *((Fire, Consumed) if Consumed in before else ()))
        elif not (fuel := world.get(entity, Fuel)):
            world.put(entity, Fuel(world.rules.fuels[flammable.fuel].burning()))
        elif Consumed in before and fuel is not before[Fuel]:
            fire = world.need(entity, Fire)
            world.put(entity, Fire(world.tick, fire.by, fire.magical))
            world.put(entity, Consumed(world.tick + max(fuel.ticks, 1)))
        if was != position and (catching := world.get(entity, Catching)):
            world.put(entity, Catching(tuple(crossing for crossing in catching.crossings if crossing[0] == TORCH)))
        if Consumed in before:
            for place in dict.fromkeys((was, position)):
                if isinstance(place, Position):
                    self._hold(world.grid.cell(place.x, place.y), entity)
            self.ground.finish()
