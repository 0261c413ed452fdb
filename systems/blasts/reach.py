"""Where a blast falls, and what it breaks on the way."""

from math import inf
from typing import NamedTuple

from ...components.blasts import Explosive, Toughness
from ...components.condition import Fallen
from ...components.fire import Flammable
from ...components.place import Door
from ...rules.footprint import footprint, radius_cells
from ..cells.facts import LOOKING_AT
from ..core.world import World
from .victims import Blast


class Reach(NamedTuple):
    cells: dict[int, bool]
    """In reading order, each with whether it is within the range. Walls that stand are left out."""
    creatures: list[int]
    """The living in those cells, in order."""
    walls: list[int]
    """The walls that it breaks."""
    floors: list[int]
    """The bridges and the ice that it breaks."""
    things: list[int]
    """The doors and objects that it breaks."""
    scorched: list[int]
    """The walls within the range that stand, and can burn."""


class Wreckage(NamedTuple):
    """What the earlier blasts of a chain have broken."""

    cells: set[int]
    things: set[int]
    floors: set[int]


def faces(world: World, cell: int, culprit: int | None) -> tuple[int, ...]:
    """Where a blast that is aimed into a wall goes off: on the culprit's side, or else on every open side."""
    grid = world.grid
    is_wall = world.ground.is_wall
    if not is_wall(cell):
        return ()
    beside = [(bool(sides), cell + step) for step, sides in zip(grid.steps, grid.sides, strict=True)]
    straight = [each for corner, each in beside if not (corner or is_wall(each))]
    open_sides = straight or [each for _, each in beside if not is_wall(each)]
    there = world.positions.cells.get(culprit or 0)
    if there is None or there == cell:
        return tuple(open_sides)
    point = grid.point(there)
    distance, nearest = min([(grid.quadrance(grid.point(each), point), each) for each in open_sides] or [(0, 0)])
    if nearest and distance < grid.quadrance(grid.point(cell), point):
        return (nearest,)
    line = (grid.index(*each) for each in grid.line(grid.point(cell), point))
    return next(((each,) for each in line if not is_wall(each)), ())


def toughness(world: World, entity: int) -> int | None:
    """None for what no blast breaks. An explosive goes off instead."""
    if world.get(entity, Explosive):
        return None
    if own := world.get(entity, Toughness):
        return own.points
    flammable = world.get(entity, Flammable)
    door = world.get(entity, Door)
    points = world.rules.fuels[flammable.fuel].toughness if flammable else None
    return (0 if flammable else world.rules.blasts.door_toughness) if door and points is None else points


def _fall(world: World, blast: Blast, range_mm: int, broken: set[int]) -> dict[int, bool]:
    ground = world.ground
    cells = dict[int, bool]()
    origins = blast.origins or (blast.cell,)
    for origin in origins:
        if ground.is_wall(origin) and origin not in broken:
            cells[origin] = True
            continue
        disc, in_range, _ = footprint(
            world.grid, ground.field.arrays["solid"], origin, range_mm, world.rules.scale.cell_feet, broken
        )
        reached = dict(zip(disc.tolist(), in_range.tolist(), strict=True))
        if len(origins) == 1:
            return reached
        cells.update({cell: near for cell, near in reached.items() if near or cell not in cells})
    return dict(sorted(cells.items()))


def _floors(world: World, cells: dict[int, bool], forces: dict[bool, int]) -> list[int]:
    """The ground underfoot that gives way. A wooden floor has nothing under it to give way to."""
    ground = world.ground
    rates = ground.rates
    brittle = {
        number: points
        for number in (*rates.met["turning"], *rates.met["melting"])
        if (points := rates.fuels[number].toughness) is not None and not rates.fuels[number].solid
    }
    if not brittle:
        return []
    return [cell for cell, near in cells.items() if brittle.get(ground.fuel_id(cell), inf) <= forces[near]]


def reach(world: World, blast: Blast, wreckage: Wreckage) -> Reach:
    """A blast passes on through what it breaks, and adds that to the wreckage. It changes nothing else."""
    grid = world.grid
    ground = world.ground
    positions = world.positions
    charge = blast.charge.stacked(blast.charges)
    band = world.rules.blasts.outer_band
    radius = radius_cells(charge.range_mm, world.rules.scale.cell_feet)
    xs, ys = zip(*map(grid.point, blast.origins or (blast.cell,)), strict=True)
    window = grid.clip(
        min(xs) - radius, min(ys) - radius, max(xs) - min(xs) + 2 * radius + 1, max(ys) - min(ys) + 2 * radius + 1
    )
    world.signals.send(LOOKING_AT, window)
    near = positions.within(window) if positions.cells else []
    if fallen := world.holders(Fallen):
        near = [each for each in near if each not in fallen]
    force = charge.strength * charge.efficiency if blast.kind == "blast" else -1
    forces = {True: force, False: force >> (band.halves_hit + band.halves_efficiency)}
    breakable = {each: points for each in near if (points := toughness(world, each)) is not None and points <= force}
    doors = world.holders(Door)
    walls: list[int] = []
    things: list[int] = []
    while True:
        cells = _fall(world, blast, charge.range_mm, wreckage.cells)
        solid = ground.field.solid
        standing = [cell for cell in cells if solid[cell] and cell not in wreckage.cells]
        for entity, points in breakable.items():
            cell = positions.cells[entity]
            if cell in cells and points <= forces[cells[cell]] and entity not in wreckage.things:
                things.append(entity)
                wreckage.things.add(entity)
        opened = []
        for cell in standing:
            if ground.is_wall(cell):
                points = ground.fuel_at(cell).toughness
                if points is None or points > forces[cells[cell]]:
                    continue
                walls.append(cell)
            if all(each in wreckage.things or each not in doors or doors[each].open for each in positions.at(cell)):
                opened.append(cell)
        wreckage.cells.update(opened)
        if not opened:
            break
    kept = [cell for cell in standing if ground.is_wall(cell) and cell not in walls]
    scorched = [cell for cell in kept if cells[cell] and ground.has_fuel(cell)]
    for cell in kept:
        if blast.origins or cell != blast.cell:
            del cells[cell]
    creatures = [each for each in near if each in positions.living and positions.cells[each] in cells]
    if large := [each for each in positions.large() if not cells.keys().isdisjoint(positions.filled(each))]:
        creatures = sorted({*creatures, *large})
    floors = [cell for cell in _floors(world, cells, forces) if cell not in wreckage.floors]
    wreckage.floors.update(floors)
    return Reach(cells, creatures, sorted(set(walls)), floors, things, scorched)
