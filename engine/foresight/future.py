"""A second world in which the fire alone runs ahead, for forecasts. It rolls no dice and leaves the real one as it is.

It copies only the tiles that the fire comes near, so a forecast costs what the fire costs and not what the map does.
"""

from collections.abc import Callable, Collection, Iterator, Sequence

from ...components.base import Component
from ...components.ground import GroundChanged
from ...components.place import Position
from ...rules.grid import BORDER_ROWS, Window
from ...rules.region import Cells
from ...systems.cells.facts import LOOKING_AT, SWEPT
from ...systems.core.world import WEATHER, World
from ...systems.fire.lava import Lava
from ...systems.fire.planned_torches import PlannedTorches, foreseen_torches
from ...systems.ground.kernel.mirror import TILE_BITS, Tiles, copied_round, copy_wanted, want_calendars, want_cells
from ...systems.ground.moments import TICK
from ..schedule import Schedule, has_process

STRIDE_CELLS = 44
"""How far the fire may go before the tiles are looked at again."""
MARGIN = 4
"""For the neighbours of the farthest cell, and theirs."""
_SCALARS = ("tick", "alight", "slot_bits", "pool_used", "pool_free", "pins_used", "pins_free")


class Future:
    def __init__(self, real: World) -> None:
        self.real = real
        grid = real.grid
        self.world = World(real.rules, grid, real.seed, blank=True)
        with self.world as world:
            certain = [kind for kind in real.systems if kind.certain]
            for kind in certain:
                world.system(kind)
            acting = [kind for kind in certain if has_process(kind)]
            acting.insert(acting.index(Lava) + 1, PlannedTorches)
            self.schedule = Schedule(world, acting)
            world.create([(WEATHER, ())])
        self._things = [real.holders(kind) for system in certain for kind in system.foreseen]
        parts = [kind for system in certain for kind in (*system.foreseen, *system.foreseen_with)]
        self._parts: list[type[Component]] = list(dict.fromkeys([Position, *parts]))
        self._held = [each.holders(kind) for each in (real, world) for kind in self._parts]
        self._pairs = [(world.system(kind), real.system(kind)) for kind in certain]
        self._lights_ahead = max(system.lights_ahead for system, _ in self._pairs)
        world.signals.on(LOOKING_AT, self.copy_window)
        self.on_swept: Callable[[Collection[int], str], None] | None = None
        world.signals.on(SWEPT, self._swept)
        self._tiles = tiles = Tiles()
        tiles.across, tiles.down = (grid.pitch >> (TILE_BITS + 1)) + 1, ((2 * grid.size // grid.pitch) >> TILE_BITS) + 1
        tiles.cells = grid.size
        tiles.allocate("flags", tiles.across * tiles.down)
        self._objects: list[int] = []
        self._on_rim: set[int] = set()
        """Objects that wait for the cells beside them to be copied."""

    def _swept(self, cells: Collection[int], kind: str) -> None:
        if self.on_swept:
            self.on_swept(cells, kind)

    def _start_entities(self) -> None:
        with self.world as world:
            while self._objects:
                entity = self._objects.pop()
                world.take(entity, *self._parts)
                world.discard(entity)
            for kind in self._parts:
                if weather := self.real.holders(kind).get(WEATHER):
                    world.put(WEATHER, weather)
                else:
                    world.take(WEATHER, kind)

    def _start(self) -> None:
        """Go back to the real world's present, with no cells yet."""
        world = self.world
        real = self.real
        tiles = self._tiles
        mine, theirs = world.ground.field, real.ground.field
        mine.alight = 0  # so that the weather changes nothing but the rates
        if self._objects or any(WEATHER in holders for holders in self._held):
            self._start_entities()
        world.ground.rates.follow(real.ground.rates)
        for name in _SCALARS:
            setattr(mine, name, getattr(theirs, name))
        for table, rows in (("heads", len(theirs.heads)), ("pool", theirs.pool_used), ("pins", theirs.pins_used)):
            mine.make_room(table, rows)
            mine.copy_rows(theirs, table, 0, rows)
        mine.watching = mine.caught_count = mine.went_out_count = mine.log_count = 0
        mine.lit_liquids_count = 0
        world.tick = real.tick
        world.now = real.now
        world.disturbed = False
        self.schedule.forget()
        world.events.clear()
        world.dice_used.clear()
        world.ground.held = dict(real.ground.held)
        tiles.arrays["flags"].fill(0)
        self._on_rim.clear()
        tiles.top = tiles.down
        tiles.bottom = 0
        tiles.missing = len(tiles.flags)

    def _want(self, cells: Sequence[int] | Cells) -> None:
        if len(cells):
            self.world.ground.field.fill("batch_cell", cells)
            want_cells(self.world.ground.field, self._tiles, len(cells), 0)

    def _copy_wanted(self) -> None:
        """Copy the tiles, and then the objects in them: placing one looks at the whole fire."""
        real = self.real
        tiles = self._tiles
        things = [holders for holders in self._things if holders]
        runs = copy_wanted(self.world.ground.field, real.ground.field, tiles)
        self.world.ground.rebuilt += runs
        for run in range(runs):
            if things:
                top, left, right = (edges[run] << TILE_BITS for edges in (tiles.row, tiles.first, tiles.stop))
                window = real.grid.clip(left - 1, top - BORDER_ROWS, right - left, 1 << TILE_BITS)
                inside = real.positions.within(window)
                self._on_rim.update(entity for holders in things for entity in inside if entity in holders)
        objects = [each for each in self._on_rim if copied_round(real.ground.field, tiles, real.positions.cells[each])]
        if objects:
            self._on_rim.difference_update(objects)
            holders = list(map(real.holders, self._parts))
            with self.world as world:
                world.create([(each, [kind[each] for kind in holders if each in kind]) for each in objects])
            self._objects += objects
            world.disturbed = True

    def copy_window(self, window: Window) -> None:
        """Have the cells of a window now, though no fire has come near."""
        if self._tiles.missing:
            left, top, width, height = window
            xs = [*range(left, left + width, 1 << TILE_BITS), left + width - 1]
            ys = [*range(top, top + height, 1 << TILE_BITS), top + height - 1]
            self._want([self.world.grid.index(x, y) for y in ys for x in xs])
            self._copy_wanted()

    def play(
        self,
        ticks: int,
        cells: Sequence[int] = (),
        change: Callable[[World], object] | None = None,
        each_tick: bool = False,
    ) -> Iterator[list[GroundChanged]]:
        """What the ground would do in the next ticks, after a `change` to some cells if there is one.

        Each list of news is that of one stretch of ticks, which is still in the lists of the future's field. With
        `each_tick`, a stretch is one tick, and one in which the world does anything is given even with no news.
        """
        self._start()
        world = self.world
        real = self.real
        tiles = self._tiles
        end = self.real.tick + ticks
        field = world.ground.field
        speed = TICK >> field.slot_bits  # the most cells that fire can cross in a tick
        stride = max(STRIDE_CELLS // speed, 1)
        tiles.reach = ((speed * min(stride, ticks) + self._lights_ahead + MARGIN - 2) >> TILE_BITS) + 1
        want_calendars(field, tiles)
        torches = foreseen_torches(real, end)
        world.system(PlannedTorches).plan(torches)
        self._want([*cells, *(torch.cell for torch in torches)])
        for _, system in self._pairs:
            for some in system.cells_due(end):
                self._want(some)
        self._copy_wanted()
        for mine, system in self._pairs:
            mine.foresee(system, end)
        if change:
            with world:
                change(world)
            world.disturbed = True
        while True:
            with world:
                wakes = world.tick if field.alight or world.disturbed else self.schedule.next_due() - 1
            if wakes >= end:
                return
            stop = min(end, wakes + stride) if tiles.missing else end
            while world.tick < stop:
                until = world.tick + 1 if each_tick else stop
                with world:
                    news = [event for event in self.schedule.play(until) if type(event) is GroundChanged]
                if news and stop < end:
                    want_cells(field, tiles, 0, news[-1]._caught_to)
                if news or each_tick:
                    yield news
            if stop == end:
                return
            self._copy_wanted()
