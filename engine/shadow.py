"""A second world in which the fire alone runs ahead, for forecasts. It rolls no dice and leaves the real one as it is.

It copies only the tiles that the fire comes near, so a forecast costs what the fire costs and not what the map does.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..components.base import Component
from ..components.fire import Catching, Consumed, Fire, Flammable, Fuel
from ..components.ground import GroundChanged
from ..components.place import Position
from ..rules.grid import BORDER_ROWS, Window
from ..systems.field.layout import TICK
from ..systems.first_flames import FirstFlames
from ..systems.ignition import Ignition
from ..systems.objects import ObjectBurning, ObjectHeating
from ..systems.spread import Spread
from ..systems.world import World
from .schedule import Schedule

TILE_BITS = 4
SMALL_MAP = 128 * 128
"""Up to this many cells it is quickest to copy them all."""
STRIDE_CELLS = 80
"""How far the fire may go before the tiles are looked at again."""
MARGIN = 8
"""For the neighbours of the farthest cell, and the first flames of a torch."""
_LAYERS = ("cells", "ground", "marks", "solid")
_SCALARS = ("tick", "alight", "slot_bits", "pool_used", "pool_free", "pins_used", "pins_free")
_OF_OBJECTS: tuple[type[Component], ...] = (Position, Flammable, Fuel, Catching, Fire, Consumed)


class Shadow:
    def __init__(self, real: World) -> None:
        self.real, grid = real, real.grid
        self.world = World(real.rules, grid, real.seed, blank=True)
        with self.world:
            self.schedule = Schedule(self.world, (ObjectHeating, Spread, Ignition, ObjectBurning, FirstFlames))
        self._copied = np.zeros(((grid.height - 1 >> TILE_BITS) + 1, (grid.width - 1 >> TILE_BITS) + 1), np.bool_)
        self._whole = False
        self._objects: list[int] = []

    def _start(self) -> None:
        """Go back to the real world's present, with no cells yet."""
        world, real = self.world, self.real
        mine, theirs = world.ground.field, real.ground.field
        if self._objects:
            with world:
                while self._objects:
                    entity = self._objects.pop()
                    world.take(entity, *_OF_OBJECTS)
                    world.discard(entity)
        for name in _SCALARS:
            setattr(mine, name, getattr(theirs, name))
        mine.share(theirs, "spreading", "burning", "stretch")
        mine.copy_table(theirs, "heads")
        mine.copy_table(theirs, "pool", theirs.pool_used)
        mine.copy_table(theirs, "pins", theirs.pins_used)
        mine.watching = mine.usual_state = mine.caught_count = mine.went_out_count = mine.log_count = 0
        world.tick, world.now, world.disturbed = real.tick, real.now, True
        world.ground.held = dict(real.ground.held)
        world.ground.rates.wind, world.ground.rates.rain = real.ground.rates.wind, real.ground.rates.rain
        world.system(Ignition).copy(real.system(Ignition))
        self._copied[:] = self._whole = False

    def _sources(self, torch: int | None) -> NDArray[Any]:
        """The cells that are alight, or about to be."""
        real = self.real
        waiting = [real.roster.cells[entity] for entity in real.system(ObjectHeating).catching]
        others = [*real.system(Ignition).flames, *waiting, *([] if torch is None else [torch])]
        return np.concatenate([real.ground.alight_cells(), np.array(others, np.int32)])

    def _copy_all(self) -> None:
        for table in _LAYERS:
            self.world.ground.field.copy_table(self.real.ground.field, table)
        self._whole = True
        self._bring(sorted(self.real.system(ObjectHeating).flammable))

    def _copy_round(self, cells: NDArray[Any], reach: int) -> None:
        """Make sure of having every tile within some columns and rows of these cells."""
        xs, ys = self.world.grid.point(cells)
        wanted, tiles = np.zeros_like(self._copied), (reach + MARGIN - 1 >> TILE_BITS) + 1
        wanted[ys >> TILE_BITS, xs >> TILE_BITS] = True
        for row, first, stop in _runs(wanted):
            wanted[max(row - tiles, 0) : row + tiles + 1, max(first - tiles, 0) : stop + tiles] = True
        boxes: dict[tuple[int, int, int], int] = {}
        for row, first, stop in _runs(wanted & ~self._copied):  # runs that line up make one box
            boxes[row + 1, first, stop] = boxes.pop((row, first, stop), row)
        self._copied |= wanted
        self._bring(
            [each for (bottom, first, stop), top in boxes.items() for each in self._copy(first, top, stop, bottom)]
        )

    def _copy(self, *tiles: int) -> list[int]:
        """Copy a box of tiles, with the border of wall where it meets that. Returns the objects in it."""
        real, grid = self.real, self.world.grid
        left, top, right, bottom = (edge << TILE_BITS for edge in tiles)
        inner = grid.clip(left, top, right - left, bottom - top)
        left, right = left or -1, right if right < grid.width else grid.width + 1
        top, bottom = top or -BORDER_ROWS, bottom if bottom < grid.height else grid.height + BORDER_ROWS
        for table in _LAYERS:
            source, target = real.ground.field.whole_rows(table), self.world.ground.field.whole_rows(table)
            grid.copy(source, target, Window(left, top, right - left, bottom - top))
        flammable = real.system(ObjectHeating).flammable
        return [entity for entity in real.roster.within(inner) if entity in flammable] if flammable else []

    def _bring(self, objects: list[int]) -> None:
        """Copy objects. Their cells and the whole fire's must be there, for placing one looks at the fire."""
        if objects:
            with self.real as real:
                found = [(each, [part for kind in _OF_OBJECTS if (part := real.get(each, kind))]) for each in objects]
            with self.world as world:
                world.create(found)
            self._objects += objects

    def play(self, ticks: int, torch: int | None = None) -> list[GroundChanged]:
        """What the ground would do in the next ticks, with one more torch if a cell is given."""
        self._start()
        world, end = self.world, self.real.tick + ticks
        speed = TICK >> world.ground.field.slot_bits  # the most cells that fire can cross in a tick
        stride = max(STRIDE_CELLS // speed, 1)
        if world.grid.size <= SMALL_MAP:
            self._copy_all()
        else:
            self._copy_round(self._sources(torch), speed * min(stride, ticks))
        if torch is not None:
            with world:
                world.system(Ignition).torch([torch], 0)
        news: list[GroundChanged] = []
        while True:
            stop, known = end if self._whole else min(end, world.tick + stride), len(news)
            with world:
                while world.tick < stop:
                    news += [event for event in self.schedule.play(stop) if isinstance(event, GroundChanged)]
                if stop == end or self.schedule.idle:
                    return news
            if len(news) > known:
                self._copy_round(caught_in(news[known:])[0], speed * stride)


def _runs(flags: NDArray[np.bool_]) -> list[tuple[int, int, int]]:
    """The row, first column and end of each run of true values."""
    width = flags.shape[1] + 1
    padded = np.zeros((len(flags), width), np.bool_)
    padded[:, 1:] = flags
    flat = np.append(padded, False)
    edges = np.flatnonzero(flat[1:] != flat[:-1]).reshape(-1, 2).tolist()
    return [(first // width, first % width, first % width + stop - first) for first, stop in edges]


def caught_in(news: list[GroundChanged]) -> tuple[NDArray[np.int32], list[int]]:
    """The cells that some events say caught, and how many each has."""
    cells = [event.cells()[0] for event in news]
    return np.concatenate(cells), list(map(len, cells))
