"""One danger, for everyone who picks a way: flight, escape routes, path costs, crews and sentries."""

import functools
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import Window
from ..core.world import World
from ..ground.access import Fact, fact_flags
from ..native import entry
from .board_window import BoardWindow, boards_over
from .boards import Boards, both, clear, copy, either, grow, new_picture, paint, spare
from .doors import Doors
from .facts import BAD_AIR, SMALL_FLAMES, THREATS, Level, Threat, Walker

NEAR, HARMFUL, IMMINENT, AFLAME = (int(level) for level in Level)
NEAR_STEPS = 3
ANYONE = Walker()
TILE = 32
Levels = NDArray[np.uint8]


@entry
def paint_danger(b: Boards, flames: int) -> int:
    """Of the ground's fire: `flames` is the level of the cells that are alight."""
    beside = spare(b, 0)
    near = spare(b, 1)
    copy(b, beside, b.alight)
    grow(b, beside, b.unwalled, b.open)
    both(b, near, beside, b.fuel)
    new_picture(b, b.inside)
    paint(b, b.alight, flames)
    paint(b, near, IMMINENT)
    paint(b, beside, HARMFUL)
    either(b, near, near, b.alight)
    for _ in range(NEAR_STEPS - 1):
        grow(b, near, b.fuel, b.fuel)
    paint(b, near, NEAR)
    return 0


@entry
def paint_lava(b: Boards, flames: int) -> int:
    beside = spare(b, 0)
    copy(b, beside, b.lava)
    grow(b, beside, b.unwalled, b.open)
    new_picture(b, b.inside)
    paint(b, b.lava, flames)
    paint(b, beside, HARMFUL)
    return 0


@entry
def merge_boards(b: Boards, fears_fire: int, stated: int, barred: int) -> int:
    """Add the ground's fire to the boards that have been drawn, and fill in those that have not."""
    if not stated:
        clear(b, b.flames, 4)
    if not barred:
        copy(b, b.passable, b.open)
    if fears_fire:
        copy(b, b.fire, b.alight)
    else:
        clear(b, b.fire, 1)
    if fears_fire > 1:
        either(b, b.flames, b.flames, b.alight)
    return 0


def threats(world: World, walker: Walker = ANYONE) -> list[Threat]:
    """All that hazards state, but for what a creature is immune to."""
    return [each for answer in world.signals.send(THREATS) for each in answer if each.kind not in walker.immune]


def _barred(area: BoardWindow, flying: bool) -> NDArray[np.bool_]:
    """Ground that cannot be crossed, apart from walls."""
    if ("barred", flying) not in area.lasting:
        area.lasting["barred", flying] = area.ground.where(lambda fuel: fuel.bars(flying) > fuel.solid, area.local)
    found: NDArray[np.bool_] = area.lasting["barred", flying]
    return found


def _ground_levels(area: BoardWindow, walker: Walker) -> Levels:
    """Of lava, and of ground that cannot be crossed."""
    key = "levels", walker.flying, walker.fireproof
    if key not in area.lasting:
        levels = _barred(area, walker.flying) * np.uint8(AFLAME)
        if area.ground.rates.met["lava"] and not walker.fireproof and area.lava().any():
            paint_lava(area.boards, HARMFUL if walker.flying else AFLAME)
            np.maximum(levels, area.picture(), out=levels)
        area.lasting[key] = levels
    found: Levels = area.lasting[key]
    return found


def may_give_way(world: World, area: BoardWindow, flying: bool) -> NDArray[np.bool_]:
    """The ground that would burn into something that cannot be crossed, as a flat array of the area."""
    fuels = world.rules.fuels
    return world.ground.where(lambda fuel: bool(fuel.burns_to and fuels[fuel.burns_to].bars(flying)), area.local)


def _passing(world: World, area: BoardWindow, walker: Walker) -> list[Levels]:
    """Dangers to get away from: bad air and, for one who does not mind its flames, a bridge that is burning."""
    layers = [area.flat(rows) for rows in world.signals.send(BAD_AIR, area.window, walker) if rows is not None]
    if walker.fireproof and world.ground.field.alight and world.ground.rates.met["turning"]:
        alight = fact_flags(world.ground.field, Fact.BURNING, area.local) != 0
        layers.append((may_give_way(world, area, walker.flying) & alight) * np.uint8(AFLAME))
    return layers


def _worst(area: BoardWindow, layers: list[Levels]) -> Levels:
    """A new array."""
    if len(layers) < 2:
        return layers[0].copy() if layers else np.zeros(area.grid.size, np.uint8)
    return functools.reduce(np.maximum, layers)


def _stated_levels(
    world: World, area: BoardWindow, stated: Iterable[Threat], walker: Walker, passing: list[Levels]
) -> Levels | None:
    """All but the spread kernel's fire, as a flat array of the area; None if there is none. It may use the boards."""
    layers = [_ground_levels(area, walker)] if world.ground.rates.met["odd"] else []
    layers += passing
    if walker.flying and not walker.fireproof and world.ground.field.alight:
        layers.append(world.ground.tall_flames(area.local) * np.uint8(AFLAME))
    marks = [(area.among(list(each.cells)), each.level) for each in stated if each.cells]
    marks = [mark for mark in marks if len(mark[0])]
    if not marks and len(layers) < 2:
        return layers[0] if layers else None
    levels = _worst(area, layers)
    for cells, level in marks:
        levels[cells] = np.maximum(levels[cells], np.uint8(level))
    return levels


def passing_and_stated(world: World, area: BoardWindow, stated: Iterable[Threat], walker: Walker) -> Levels | None:
    """`_stated_levels`, with the dangers that pass."""
    return _stated_levels(world, area, stated, walker, _passing(world, area, walker))


def threats_and_sparks(world: World, walker: Walker) -> list[Threat]:
    """With the small flames, which nobody flees but all go round."""
    stated = threats(world, walker)
    if not walker.fireproof:
        small = [cell for answer in world.signals.send(SMALL_FLAMES) for cell, _ in answer]
        stated.append(Threat(small, Level.IMMINENT, "fire"))
    return stated


def danger(world: World, window: Window, walker: Walker = ANYONE, stated: list[Threat] | None = None) -> Levels:
    """A `Level` or 0 for each cell, indexed [y, x]."""
    area = boards_over(world, window, NEAR_STEPS)
    stated = threats_and_sparks(world, walker) if stated is None else stated
    levels = passing_and_stated(world, area, stated, walker)
    if world.ground.field.alight and not walker.fireproof:
        area.find_fuel()
        paint_danger(area.boards, HARMFUL if walker.flying else AFLAME)
        levels = area.picture() if levels is None else np.maximum(levels, area.picture())
    rows: Levels = np.zeros(window[:1:-1], np.uint8) if levels is None else area.rows(levels, window)
    return rows


def barred(world: World, window: Window, walker: Walker = ANYONE) -> NDArray[np.bool_] | None:
    """Where a creature cannot go though nothing solid is there, indexed [y, x]; None if there is no such ground."""
    if not world.ground.rates.met["odd"]:
        return None
    area = boards_over(world, window, 0)
    rows: NDArray[np.bool_] = area.rows(_barred(area, walker.flying), window)
    return rows


def lay_boards(
    world: World, area: BoardWindow, walker: Walker, stated: list[Threat], with_passing: bool = True
) -> None:
    """Make an area's boards of danger for one kind of creature.

    `passable` is where it can go, and `flames` where it must not. `fire` is the ground's fire, unless it is immune.
    Apart from that, `harmful` is what would harm it, `imminent` what would at once, and `warned` what it should leave.
    """
    boards = area.boards
    passing = _passing(world, area, walker) if with_passing else []
    levels = _stated_levels(world, area, stated, walker, passing)
    if levels is not None:
        area.draw(boards.flames, levels >= AFLAME)
        area.draw(boards.harmful, levels >= HARMFUL)
        area.draw(boards.imminent, levels >= IMMINENT)
        area.draw(boards.warned, _warnings(area, stated, passing))
    doors = world.system(Doors).shut if walker.opens_doors else ()
    unusual = bool(doors or world.ground.rates.met["odd"])
    if unusual:
        area.draw(boards.passable, _passable(world, area, walker.flying, bool(doors)))
    fears_fire = 0 if walker.fireproof else 1 if walker.flying else 2
    merge_boards(boards, fears_fire, int(levels is not None), int(unusual))


def _passable(world: World, area: BoardWindow, flying: bool, opens_doors: bool) -> NDArray[np.bool_]:
    key = "passable", flying, opens_doors
    if key not in area.lasting:
        passable = (area.local(world.ground.field.arrays["solid"]) == 0) & area.inside
        if opens_doors:
            passable[area.among(world.system(Doors).openable())] = True
        area.lasting[key] = passable & ~_barred(area, flying)
    found: NDArray[np.bool_] = area.lasting[key]
    return found


def _warnings(area: BoardWindow, stated: list[Threat], passing: list[Levels]) -> Levels:
    warned = _worst(area, passing)
    for threat in stated:
        if threat.cells and not threat.steady:
            warned[area.among(list(threat.cells))] = 1
    return warned


def is_perilous(world: World, walker: Walker, cell: int) -> bool:
    """Whether the air of a cell does harm, or a hazard other than flames is about to: no work is worth going there."""
    if any(each.level >= IMMINENT and not each.steady and cell in each.cells for each in threats(world, walker)):
        return True
    airs = world.signals.send(BAD_AIR, Window(*world.grid.point(cell), 1, 1), walker)
    return any(air is not None and air.item() >= HARMFUL for air in airs)


def is_calm(world: World) -> bool:
    """Whether there is neither fire on the ground nor bad air, which change by the tick."""
    return not (world.ground.field.alight or world.signals.of(BAD_AIR))


class DangerMap:
    """The levels of single cells, worked out a tile at a time. It holds until anything changes."""

    def __init__(self, world: World, walker: Walker, stated: list[Threat]) -> None:
        self.world = world
        self.walker = walker
        self.stated = stated
        self.calm = True
        """Whether the world has been whenever a tile was worked out."""
        self._tiles: dict[tuple[int, int], list[list[int]]] = {}

    def at(self, x: int, y: int) -> int:
        key = x // TILE, y // TILE
        if key not in self._tiles:
            window = self.world.grid.clip(key[0] * TILE, key[1] * TILE, TILE, TILE)
            self.calm = self.calm and is_calm(self.world)
            self._tiles[key] = danger(self.world, window, self.walker, self.stated).tolist()
        return self._tiles[key][y % TILE][x % TILE]
