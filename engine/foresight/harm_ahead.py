"""The one danger, tick by tick: what would harm a walker in each cell of a window, as bitboards."""

import functools
from collections.abc import Collection
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ...components.fire import Flammable
from ...rules.gases import SMOKE
from ...rules.grid import Window
from ...systems.cells.board_window import BoardWindow, widened
from ...systems.cells.boards import grow, spare
from ...systems.cells.danger import lay_boards, may_give_way, threats
from ...systems.cells.facts import BAD_AIR, FORESEE_AIR, MAY_FLARE, MAY_STRIKE, SMALL_FLAMES, Level, Walker
from ...systems.cells.large_bodies import Footprint
from ...systems.core.world import World
from ...systems.harm.heat_damage import hurting_blaze
from .future import Future

SMOKE_STEPS = 32
"""Smoke is taken to choke nobody who is farther than this from its fire."""


class Area(BoardWindow):
    """An area whose boards are plain integers, since a search keeps one for every step of every tick."""

    def __init__(self, world: World, window: Window) -> None:
        super().__init__(world)
        self.lay(window, 0, compiled=False)

    def board(self, cells: Any) -> int:
        """Of those of the map's cells that are in the area."""
        return self.flagged_cells(self.among(cells)) if len(cells) else 0

    def flagged_cells(self, cells: NDArray[Any]) -> int:
        self.mark(self.boards.spare, cells)
        return self.boards.word[self.boards.spare]

    def flagged(self, flags: NDArray[Any]) -> int:
        self.draw(self.boards.spare, flags)
        return self.boards.word[self.boards.spare]

    def grow(self, board: int, corners: int) -> int:
        """A board and its neighbours. A diagonal step needs one of the two cells that it passes to be in `corners`."""
        boards = self.boards
        first = spare(boards, 0)
        second = spare(boards, 1)
        boards.word[first] = board
        boards.word[second] = corners
        grow(boards, first, boards.inside, second)
        return boards.word[first]


class Harm(NamedTuple):
    """At the end of one tick."""

    closed: int
    """Cells that cannot be entered."""
    struck: int
    """Those that harm whoever is in them then."""
    hot: int
    """Those that harm whoever stays for long."""


class HarmAhead:
    def __init__(self, future: Future, window: Window, ticks: int, walker: Walker, entity: int | None) -> None:
        self.entity = entity
        self.future = future
        self.walker = walker
        real = future.real
        self.area = area = Area(real, widened(real.grid, window, 2 + real.positions.widest * bool(walker.body)))
        self.open = area.boards.word[area.boards.open]
        self._stated = [(each, area.board(list(each.cells))) for each in threats(real, walker)]
        self._blaze_cells, self._heat_steps = hurting_blaze(real.rules)
        self._swept = 0
        flaring = [] if walker.fireproof else real.signals.send(MAY_FLARE)
        self._may_flare = area.board([cell for answer in flaring for cell in answer])
        self._flared = 0
        self._air_is_foreseen = future.world.signals.is_heard(BAD_AIR)
        self.ticks = [self._harm(real, area, real.tick)]
        """Now, and after each tick."""
        self.unsheltered = self._find_unsheltered(real, area)
        """Where a fire could ever do harm, or something else is bound to."""
        self._play(ticks)
        if walker.body:
            self._fit(Footprint(area, walker.body))

    def _fit(self, footprint: Footprint) -> None:
        area = self.area

        @functools.cache
        def any_part(board: int, beyond: bool = False) -> int:
            area.boards.word[area.boards.spare] = board
            return area.flagged(area.flat(footprint.any_part(area.read(area.boards.spare), beyond)))

        self.ticks = [
            Harm(any_part(closed, True), any_part(struck), any_part(hot)) for closed, struck, hot in self.ticks
        ]
        self.unsheltered = any_part(self.unsheltered)

    def _find_unsheltered(self, world: World, area: Area) -> int:
        cells = [cell for answer in world.signals.send(MAY_STRIKE, area.window) for cell in answer]
        found = area.board(cells) | self._may_flare
        for _, board in self._stated:
            found |= board
        area.find_fuel()
        objects = [world.positions.cells[entity] for entity in world.holders(Flammable)]
        fuel = area.boards.word[area.boards.fuel] | area.board(objects)
        alight = area.boards.word[area.boards.alight]
        if world.ground.field.alight or world.ground.rates.met["lava"] or any(world.signals.send(SMALL_FLAMES)):
            found |= self._may_fill_with_smoke(area, fuel | alight)
        if not self.walker.fireproof:
            if world is not self.future.real:  # a flame that still burns may have fuel under it
                fuel |= alight
            for _ in range(self._heat_steps):
                fuel = area.grow(fuel, self.open)
            found |= fuel
        elif world.ground.rates.met["turning"]:
            found |= area.flagged(may_give_way(world, area, self.walker.flying))
        return found

    def _may_fill_with_smoke(self, area: Area, fires: int) -> int:
        """The rooms round those of some cells that are under a roof."""
        boards = area.boards
        indoors = boards.word[boards.roofed] & boards.word[boards.open]
        spared = self.walker.breathless or SMOKE in self.walker.immune or not self.future.real.rules.smoke.output
        smoky = 0 if spared else fires & boards.word[boards.roofed]
        for _ in range(SMOKE_STEPS if smoky else 0):
            smoky = area.grow(smoky, self.open) & indoors
        return smoky

    def _ground_harm(self, world: World, area: Area) -> tuple[int, int, int]:
        boards = area.boards
        word = area.boards.word
        lay_boards(world, area, self.walker, [], with_passing=False)
        passable = word[boards.passable]
        flames = word[boards.flames]
        hot = word[boards.harmful]
        heat = word[boards.fire]
        for _ in range(self._heat_steps if world.ground.field.alight >= self._blaze_cells else 0):
            heat = area.grow(heat, word[boards.open])
            hot |= heat
        return (word[boards.inside] & ~passable) | flames, flames, hot

    def _harm(self, world: World, area: Area, tick: int) -> Harm:
        area.lay(area.window, 0, compiled=False)
        closed, struck, hot = self._ground_harm(world, area)
        struck |= self._swept
        self._flared |= struck & self._may_flare
        struck |= self._flared
        closed |= self._flared
        self._swept = 0
        for air in (world if self._air_is_foreseen else self.future.real).signals.send(
            BAD_AIR, area.window, self.walker
        ):
            if air is not None:
                levels = area.flat(air)
                hot |= area.flagged(levels >= Level.HARMFUL)
                struck |= area.flagged(levels >= Level.IMMINENT)
                closed |= area.flagged(levels >= Level.AFLAME) if self.walker.lights_gas else 0
        return self._with_stated(Harm(closed, struck, hot), tick)

    def _with_stated(self, harm: Harm, tick: int) -> Harm:
        closed, struck, hot = harm
        for threat, board in self._stated:
            if threat.due <= tick <= threat.until:
                closed |= board if threat.level == Level.AFLAME else 0
                struck |= board if threat.level >= Level.IMMINENT else 0
                hot |= board if threat.level == Level.HARMFUL else 0
        return Harm(closed, struck, hot)

    def _sweep(self, cells: Collection[int], kind: str) -> None:
        if kind not in self.walker.immune:
            self._swept |= self.area.board(list(cells))

    def _play(self, ticks: int) -> None:
        future = self.future
        start = self.future.real.tick
        window = self.area.window
        area = Area(future.world, window)
        future.on_swept = self._sweep

        def prepare(world: World) -> None:
            future.copy_window(window)
            world.signals.send(FORESEE_AIR, self.entity)

        try:
            for _ in future.play(ticks, change=prepare, each_tick=True):
                with future.world as world:
                    self.ticks.append(self._harm(world, area, world.tick))
        finally:
            future.on_swept = None
        with future.world as world:
            still = self._harm(world, area, -1)
            self.unsheltered |= self._find_unsheltered(world, area)
        self.ticks += [self._with_stated(still, start + tick) for tick in range(len(self.ticks), ticks + 1)]
