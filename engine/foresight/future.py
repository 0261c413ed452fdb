"""A second world in which the fire alone runs ahead, for forecasts. It rolls no dice and leaves the real one as it is.

It copies only the tiles that the fire comes near, so a forecast costs what the fire costs and not what the map does.
"""

from collections.abc import Callable, Iterator, Sequence

from ...components.base import Component
from ...components.fire import Catching, Consumed, Fire, Flammable, Fuel
from ...components.ground import GroundChanged
from ...components.place import Position
from ...components.weather import Rain, Soaking
from ...rules.grid import BORDER_ROWS
from ...rules.region import Cells
from ...systems.core.world import WEATHER, World
from ...systems.fire.first_flames import FirstFlames
from ...systems.fire.ignition import Ignition
from ...systems.fire.objects import ObjectBurning, ObjectHeating
from ...systems.fire.planned_torches import PlannedTorches, foreseen_torches
from ...systems.fire.spread import Spread
from ...systems.ground.kernel.mirror import TILE_BITS, Tiles, copied_round, copy_wanted, want_calendars, want_cells
from ...systems.ground.moments import TICK
from ...systems.weather.weather import Weather
from ..schedule import Schedule

STRIDE_CELLS = 44
"""How far the fire may go before the tiles are looked at again."""
MARGIN = 4
"""For the neighbours of the farthest cell, and theirs."""
_SCALARS = ("tick", "alight", "slot_bits", "pool_used", "pool_free", "pins_used", "pins_free")
_SYSTEMS = (ObjectHeating, Spread, Ignition, ObjectBurning, FirstFlames, Weather, PlannedTorches)
_OF_OBJECTS: tuple[type[Component], ...] = (Position, Flammable, Fuel, Catching, Fire, Consumed)


class Future:
    def __init__(self, real: World) -> None:
        self.real, grid = real, real.grid
        self.world = World(real.rules, grid, real.seed, blank=True)
        self.world.ground.field.share(real.ground.field, "solid")
        with self.world as world:
            self.schedule = Schedule(world, _SYSTEMS)
            world.create([(WEATHER, ())])
        self._tiles = tiles = Tiles()
        tiles.across, tiles.down = (grid.pitch >> TILE_BITS + 1) + 1, (2 * grid.size // grid.pitch >> TILE_BITS) + 1
        tiles.cells = grid.size
        tiles.allocate("flags", tiles.across * tiles.down)
        self._objects: list[int] = []
        self._on_rim: set[int] = set()
        """Objects that wait for the cells beside them to be copied."""

    def _start_entities(self) -> None:
        with self.world as world:
            while self._objects:
                entity = self._objects.pop()
                world.take(entity, *_OF_OBJECTS)
                world.discard(entity)
            for kind in (Rain, Soaking):
                if weather := self.real.holders(kind).get(WEATHER):
                    world.put(WEATHER, weather)
                else:
                    world.take(WEATHER, kind)

    def _start(self) -> None:
        """Go back to the real world's present, with no cells yet."""
        world, real, tiles = self.world, self.real, self._tiles
        mine, theirs = world.ground.field, real.ground.field
        mine.alight = 0  # so that the weather changes nothing but the rates
        if self._objects or world.holders(Soaking) or real.holders(Soaking):
            self._start_entities()
        world.ground.rates.follow(real.ground.rates)
        for name in _SCALARS:
            setattr(mine, name, getattr(theirs, name))
        for table, rows in (("heads", len(theirs.heads)), ("pool", theirs.pool_used), ("pins", theirs.pins_used)):
            mine.make_room(table, rows)
            mine.copy_rows(theirs, table, 0, rows)
        mine.watching = mine.caught_count = mine.went_out_count = mine.log_count = 0
        mine.lit_liquids_count = 0
        world.tick, world.now, world.disturbed = real.tick, real.now, False
        self.schedule.forget()
        world.events.clear()
        world.ground.held = dict(real.ground.held)
        world.system(Ignition).copy(real.system(Ignition))
        tiles.arrays["flags"].fill(0)
        self._on_rim.clear()
        tiles.top, tiles.bottom, tiles.missing = tiles.down, 0, len(tiles.flags)

    def _want(self, cells: Sequence[int] | Cells) -> None:
        if len(cells):
            self.world.ground.field.fill("batch_cell", cells)
            want_cells(self.world.ground.field, self._tiles, len(cells), 0)

    def _copy_wanted(self) -> None:
        """Copy the tiles, and then the objects in them: placing one looks at the whole fire."""
        real, tiles, flammable = self.real, self._tiles, self.real.holders(Flammable)
        for run in range(copy_wanted(self.world.ground.field, real.ground.field, tiles)):
            if flammable:
                top, left, right = (edges[run] << TILE_BITS for edges in (tiles.row, tiles.first, tiles.stop))
                window = real.grid.clip(left - 1, top - BORDER_ROWS, right - left, 1 << TILE_BITS)
                self._on_rim.update(entity for entity in real.positions.within(window) if entity in flammable)
        objects = [each for each in self._on_rim if copied_round(real.ground.field, tiles, real.positions.cells[each])]
        if objects:
            self._on_rim.difference_update(objects)
            holders = list(map(real.holders, _OF_OBJECTS))
            with self.world as world:
                world.create([(each, [kind[each] for kind in holders if each in kind]) for each in objects])
            self._objects += objects
            world.disturbed = True

    def play(
        self, ticks: int, cells: Sequence[int] = (), change: Callable[[World], object] | None = None
    ) -> Iterator[list[GroundChanged]]:
        """What the ground would do in the next ticks, after a `change` to some cells if there is one.

        The walls and doors are the real world's own, so a change must leave them alone.
        Each list of news is that of one stretch of ticks, which is still in the lists of the future's field.
        """
        self._start()
        world, real, tiles, end = self.world, self.real, self._tiles, self.real.tick + ticks
        field, drying = world.ground.field, real.system(Weather).drying
        speed = TICK >> field.slot_bits  # the most cells that fire can cross in a tick
        stride = max(STRIDE_CELLS // speed, 1)
        tiles.reach = (speed * min(stride, ticks) + world.system(FirstFlames).longest + MARGIN - 2 >> TILE_BITS) + 1
        want_calendars(field, tiles)
        self._want([*real.system(Ignition).flames, *map(real.positions.cells.__getitem__, real.holders(Catching))])
        planned = world.system(PlannedTorches)
        planned.plan([torch for torch in foreseen_torches(real) if torch[0] <= end])
        self._want([cell for _, cell in planned.left])
        self._want(cells)
        for some in drying.cells_due_by(end):
            self._want(some)
        self._copy_wanted()
        world.system(Weather).drying.copy(drying, end)
        if change:
            with world:
                change(world)
            world.disturbed = True
        while True:
            stop = min(end, world.tick + stride) if tiles.missing else end
            while world.tick < stop:
                with world:
                    news = [event for event in self.schedule.play(stop) if type(event) is GroundChanged]
                if news:
                    if stop < end:
                        want_cells(field, tiles, 0, news[-1]._caught_to)
                    yield news
            going = field.alight or world.system(Ignition).flames or world.holders(Catching) or planned.left
            if stop == end or not going:
                return
            self._copy_wanted()
