"""A second world in which the fire alone runs ahead, for forecasts. It rolls no dice and leaves the real one as it is.

It copies only the tiles that the fire comes near, so a forecast costs what the fire costs and not what the map does.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..components.base import Component
from ..components.fire import Catching, Consumed, Fire, Flammable, Fuel
from ..components.ground import GroundChanged
from ..components.place import Position
from ..rules.grid import BORDER_ROWS
from ..systems.field.layout import TICK
from ..systems.first_flames import FirstFlames
from ..systems.ignition import Ignition
from ..systems.objects import ObjectBurning, ObjectHeating
from ..systems.spread import Spread
from ..systems.world import World
from .schedule import Schedule

TILE_BITS = 6
TILE = 1 << TILE_BITS
MARGIN = 8
"""For the neighbours of the farthest cell, and the first flames of a torch."""
_LAYERS = ("cells", "ground", "marks", "solid")
_TABLES = ("spreading", "burning", "stretch", "heads")
_SCALARS = ("tick", "alight", "slot_bits", "pool_used", "pool_free", "pins_used", "pins_free")
_OF_OBJECTS: tuple[type[Component], ...] = (Position, Flammable, Fuel, Catching, Fire, Consumed)


class Shadow:
    def __init__(self, real: World) -> None:
        self.real, grid = real, real.grid
        self.world = World(real.rules, grid, real.seed, blank=True)
        with self.world:
            self.schedule = Schedule(self.world, (ObjectHeating, Spread, Ignition, ObjectBurning, FirstFlames))
        self._across, self._down = (grid.width - 1 >> TILE_BITS) + 1, (grid.height - 1 >> TILE_BITS) + 1
        self._copied: set[tuple[int, int]] = set()
        self._objects: list[int] = []

    def start(self, torch: int | None = None) -> None:
        """Go back to the real world's present, with one more torch if a cell is given."""
        world, real = self.world, self.real
        mine, theirs = world.ground.field, real.ground.field
        with world:
            while self._objects:
                entity = self._objects.pop()
                world.take(entity, *_OF_OBJECTS)
                world.discard(entity)
        for name in _SCALARS:
            setattr(mine, name, getattr(theirs, name))
        for table, rows in (
            *((name, None) for name in _TABLES),
            ("pool", theirs.pool_used),
            ("pins", theirs.pins_used),
        ):
            mine.copy_table(theirs, table, rows)
        mine.watching = mine.usual_state = mine.caught_count = mine.went_out_count = mine.log_count = 0
        world.tick, world.now, world.disturbed = real.tick, real.now, True
        world.ground.held = dict(real.ground.held)
        world.ground.rates.wind, world.ground.rates.rain = real.ground.rates.wind, real.ground.rates.rain
        world.ground.surveys.clear()
        world.system(Ignition).copy(real.system(Ignition))
        self._copied.clear()
        waiting = [real.roster.cells[entity] for entity in real.system(ObjectHeating).catching]
        self.cover(np.concatenate([self._fire(real), np.array([*waiting, *[torch] * (torch is not None)], np.int64)]))
        if torch is not None:
            with world:
                world.system(Ignition).torch([torch], 0)

    @property
    def _speed(self) -> int:
        """The most cells that fire can cross in a tick."""
        return TICK >> self.world.ground.field.slot_bits

    def _fire(self, world: World) -> NDArray[np.int64]:
        """The cells that fire can spread from; for a map small enough to copy whole, any one cell."""
        if self._across * self._down <= 4:
            return np.array([world.grid.cell(0, 0)])
        return np.concatenate([world.ground.alight_cells(), np.fromiter(world.system(Ignition).flames, np.int64)])

    def cover(self, cells: NDArray[np.int64]) -> None:
        """Make sure of having the tiles of some cells, and those around them."""
        grid = self.world.grid
        reach = max((self._speed + MARGIN) // TILE + 1, 4 * (self._across * self._down <= 4))
        xs, ys = grid.point(cells)
        centres = [
            divmod(tile, self._across) for tile in set(((ys >> TILE_BITS) * self._across + (xs >> TILE_BITS)).tolist())
        ]
        wanted = {
            (row, column)
            for top, left in centres
            for row in range(max(top - reach, 0), min(top + reach + 1, self._down))
            for column in range(max(left - reach, 0), min(left + reach + 1, self._across))
        }
        objects = []
        for row, column in sorted(wanted - self._copied):
            if (row, column) not in self._copied:
                last = column
                while (row, last + 1) in wanted and (row, last + 1) not in self._copied:
                    last += 1
                objects += self._copy(row, column, last)
        if objects:  # last, for placing the first of them looks at every alight cell
            with self.real as real:
                found = [(entity, [real.get(entity, kind) for kind in _OF_OBJECTS]) for entity in objects]
            with self.world as world:
                for entity, components in found:
                    world.create(entity)
                    self._objects.append(entity)
                    for component in filter(None, components):
                        world.put(entity, component)

    def _copy(self, row: int, first: int, last: int) -> list[int]:
        """Copy a run of tiles, with the border of wall where they meet it. Returns the objects in them."""
        world, real, grid = self.world, self.real, self.world.grid
        self._copied.update((row, column) for column in range(first, last + 1))
        window = grid.clip(first * TILE, row * TILE, (last - first + 1) * TILE, TILE)
        top = window.y - BORDER_ROWS * (row == 0)
        bottom = window.y + window.height + BORDER_ROWS * (row == self._down - 1)
        left, right = window.x - (first == 0), window.x + window.width + (last == self._across - 1)
        for table in _LAYERS:
            source, target = real.ground.field.whole_rows(table), world.ground.field.whole_rows(table)
            grid.copy(source, target, window._replace(x=left, y=top, width=right - left, height=bottom - top))
        flammable = real.system(ObjectHeating).flammable
        return [entity for entity in real.roster.within(window) if entity in flammable] if flammable else []

    def play(self, ticks: int) -> Iterator[GroundChanged]:
        """Run the fire on, in stretches too short for it to leave the tiles that have been copied."""
        world, end = self.world, self.world.tick + ticks
        stretch = max((TILE - MARGIN) // self._speed, 1)
        whole = len(self._copied) == self._across * self._down
        while world.tick < end:
            with world:
                stop = end if whole else min(end, world.tick + stretch)
                events = []
                while world.tick < stop:
                    events += self.schedule.play(stop)
                idle = self.schedule.idle
            news = [event for event in events if isinstance(event, GroundChanged)]
            yield from news
            if idle:
                return
            if news and not whole:
                self.cover(np.concatenate([event.cells()[0] for event in news]))
                whole = len(self._copied) == self._across * self._down
