"""Changing the ground, in mid-fire too: fuel, moisture, roofs, spills and dousing."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.region import Cells, Region
from ...rules.spread import MOISTURES, Moisture
from ..core.world import World
from ..ground.ground_map import LASTING
from ..ground.kernel.layout import (
    ALIGHT,
    BURNS,
    FUEL,
    FUEL_SHIFT,
    GROUND_FUEL,
    LAYERED,
    LIQUID,
    MOISTURE,
    MOISTURE_SHIFT,
    READY,
    ROOFED,
    SHUT,
    SPENT,
    UNREACHED,
    WALL,
)

Layer = NDArray[Any]
Change = Callable[[Cells, Layer, Layer], tuple[Layer, Layer]]
"""From cells, their states and their ground, to new states and ground."""


def _edit_one(world: World, cell: int, change: Change) -> None:
    """`_edit` in scalars, which for one cell are several times quicker than arrays."""
    field, state = world.ground.field, world.ground.field.state
    before = state[cell] & LASTING
    scalars: Any = np.int64(cell), np.int32(before), np.int32(field.ground[cell])
    after, field.ground[cell] = map(int, change(*scalars))
    if after == before:
        return
    if field.marks[cell] or (field.alight and any(state[cell + step] & ALIGHT for step in (0, *world.grid.steps))):
        world.ground.rewrite([cell], [after], [field.when[cell]], [field.blame[cell]])
    else:
        state[cell], field.when[cell], field.pin[cell] = after, UNREACHED, 0


def _edit(world: World, region: Region, change: Change) -> None:
    """Write the cells that no flame touches straight into the arrays, and pass the others through the kernel."""
    if len(region) == 1:
        _edit_one(world, region.cells()[0], change)
        return
    ground, field = world.ground, world.ground.field
    arrays = field.arrays
    around = np.array((0, *world.grid.steps))[:, None]
    for cells in region.chunks():
        before = arrays["state"][cells].astype(np.int32) & LASTING
        after, arrays["ground"][cells] = change(cells, before, arrays["ground"][cells].astype(np.int32))
        changed = after != before
        cells, after = cells[changed], after[changed]
        if field.alight and len(cells):
            near = (arrays["state"][cells + around] & ALIGHT).any(axis=0)
            ground.rewrite(cells[near], after[near], arrays["when"][cells[near]], arrays["blame"][cells[near]])
            cells, after = cells[~near], after[~near]
        # A cell that has just lost its last burning neighbour is still on the kernel's list, pin and all.
        fresh = cells[arrays["marks"][cells] == 0]
        if len(fresh) < len(cells):
            listed = arrays["marks"][cells] != 0
            ground.rewrite(cells[listed], after[listed], after[listed] * 0, after[listed] * 0)
            after = after[~listed]
        arrays["state"][fresh], arrays["when"][fresh], arrays["pin"][fresh] = after, UNREACHED, 0


def _announce(world: World, region: Region, what: str) -> None:
    for listener in world.ground_listeners:
        listener(region, what)
    world.ground.finish()


def _rebuild(world: World, region: Region) -> None:
    world.ground.rebuilt += 1
    for listener in world.building_listeners:
        listener(region)


def _meet(world: World, fuel: str) -> int:
    number = world.ground.rates.ids[fuel]
    world.ground.rates.meet(number)
    world.ground.rerate()
    return number


def set_fuel(world: World, region: Region, fuel: str) -> None:
    """Lay fresh ground. Where the same fuel is alight it burns on; a liquid stays on top of anything but a wall."""
    ground, number, rules = world.ground, _meet(world, fuel), world.rules.fuels[fuel]
    arrays, rebuilt = ground.field.arrays, False
    held = [cell for cell in region.among(ground.held) if ground.field.ground[cell] & GROUND_FUEL != number]
    objects = [ground.held[cell][0] for cell in held]
    for cell in held:
        ground.hold(cell, None)

    def lay(cells: Cells, state: Layer, under: Layer) -> tuple[Layer, Layer]:
        nonlocal rebuilt
        solid = arrays["solid"][cells] & SHUT | WALL * rules.solid
        if solid.tobytes() != arrays["solid"][cells].tobytes():
            rebuilt, arrays["solid"][cells] = True, solid
        burns_on = (state & ALIGHT != 0) & (under & GROUND_FUEL == number)
        covered = (arrays["material"][(state & FUEL) >> FUEL_SHIFT] & LIQUID != 0) & (not rules.solid)
        fresh = state & (ROOFED | MOISTURE) | number << FUEL_SHIFT | READY * rules.burns
        return np.where(burns_on | covered, state, fresh), np.where(burns_on, under, number)

    _edit(world, region, lay)
    for cell, burn in zip(held, objects, strict=True):
        ground.hold(cell, burn)
    if rebuilt:
        _rebuild(world, region)
    _announce(world, region, "fuel")


def set_moisture(world: World, region: Region, moisture: Moisture) -> None:
    level = MOISTURES.index(moisture) << MOISTURE_SHIFT
    _edit(world, region, lambda cells, state, under: (state & ~MOISTURE | level, under))
    _announce(world, region, "moisture")


def set_roof(world: World, region: Region, roofed: bool) -> None:
    world.ground.field.roofs |= roofed
    _edit(world, region, lambda cells, state, under: (state & ~ROOFED | ROOFED * roofed, under))
    _rebuild(world, region)
    _announce(world, region, "roof")


def spill(world: World, region: Region, liquid: str) -> None:
    """Cover all but walls with a liquid. Where it lands in flames it catches at once."""
    ground, number = world.ground, _meet(world, liquid)
    in_flames: list[int] = []

    def cover(cells: Cells, state: Layer, under: Layer) -> tuple[Layer, Layer]:
        open_ground, alight = ground.field.arrays["solid"][cells] & WALL == 0, state & ALIGHT != 0
        in_flames.extend(cells[alight & open_ground].tolist())
        covered = open_ground & ~alight
        wetted = state & (ROOFED | MOISTURE) | number << FUEL_SHIFT | READY | LAYERED
        return np.where(covered, wetted, state), under | SPENT * (covered & ground.spent(state, under))

    _edit(world, region, cover)
    for cell in in_flames:
        ground.light(cell, number, ground.field.blame[cell])
    _announce(world, region, "spill")


def douse(world: World, region: Region) -> None:
    """Put out everything in some cells, wash away burning liquid, and leave the fuel wet."""
    ground = world.ground
    for cell in region.among(ground.held):
        del ground.held[cell]

    def soak(cells: Cells, state: Layer, under: Layer) -> tuple[Layer, Layer]:
        fuel = under & GROUND_FUEL
        left = (ground.field.arrays["material"][fuel] & BURNS != 0) & (under & SPENT == 0)
        out = np.where(state & ALIGHT != 0, state & ROOFED | fuel << FUEL_SHIFT | READY * left, state)
        return out & ~MOISTURE | MOISTURES.index("wet") << MOISTURE_SHIFT, under

    _edit(world, region, soak)
    _announce(world, region, "douse")
