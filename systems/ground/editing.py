"""Rewriting cells, in mid-fire too. Each of these begins a change that `GroundMap.finish` ends."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.region import Cells, Region
from ...rules.spread import MOISTURES, FuelRules, Moisture
from .ground_map import LASTING, GroundMap
from .kernel.layout import (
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
    TURNS,
    UNREACHED,
    WALL,
)

_WET = MOISTURES.index("wet") << MOISTURE_SHIFT
Layer = NDArray[Any]
Change = Callable[[Cells, Layer, Layer], tuple[Layer, Layer]]
"""From cells, their states and their ground, to new states and ground."""


def _edit_one(ground: GroundMap, cell: int, change: Change) -> None:
    """`_edit` in scalars, which for one cell are several times quicker than arrays."""
    field = ground.field
    state = ground.field.state
    before = state[cell] & LASTING
    scalars: Any = np.int64(cell), np.int32(before), np.int32(field.ground[cell])
    after, field.ground[cell] = map(int, change(*scalars))
    if after == before:
        return
    if field.marks[cell] or (field.alight and any(state[cell + step] & ALIGHT for step in (0, *ground.grid.steps))):
        ground.rewrite([cell], [after], [field.when[cell]], [field.blame[cell]])
    else:
        state[cell] = after
        field.when[cell] = UNREACHED
        field.pin[cell] = 0


def _edit(ground: GroundMap, region: Region, change: Change) -> None:
    """Write the cells that no flame touches straight into the arrays, and pass the others through the kernel."""
    if len(region) == 1:
        _edit_one(ground, region.cells()[0], change)
        return
    field = ground.field
    arrays = field.arrays
    around = np.array((0, *ground.grid.steps))[:, None]
    for cells in region.chunks():
        before = arrays["state"][cells].astype(np.int32) & LASTING
        after, arrays["ground"][cells] = change(cells, before, arrays["ground"][cells].astype(np.int32))
        changed = after != before
        cells = cells[changed]
        after = after[changed]
        if field.alight and len(cells):
            near = (arrays["state"][cells + around] & ALIGHT).any(axis=0)
            ground.rewrite(cells[near], after[near], arrays["when"][cells[near]], arrays["blame"][cells[near]])
            cells = cells[~near]
            after = after[~near]
        # A cell that has just lost its last burning neighbour is still on the kernel's list, pin and all.
        fresh = cells[arrays["marks"][cells] == 0]
        if len(fresh) < len(cells):
            listed = arrays["marks"][cells] != 0
            ground.rewrite(cells[listed], after[listed], after[listed] * 0, after[listed] * 0)
            after = after[~listed]
        arrays["state"][fresh] = after
        arrays["when"][fresh] = UNREACHED
        arrays["pin"][fresh] = 0


def _meet(ground: GroundMap, fuel: str) -> int:
    number = ground.rates.ids[fuel]
    ground.rates.meet(number)
    ground.rerate()
    return number


def _holds_liquid(fuel: FuelRules) -> bool:
    return not (fuel.solid or fuel.pit)


def set_fuel(ground: GroundMap, region: Region, fuel: str) -> bool:
    """Lay fresh ground. Returns whether a wall, or other ground that is not plain, may have come or gone.

    Where the same fuel is alight it burns on; a liquid stays on top of anything that can hold it.
    """
    number = _meet(ground, fuel)
    rules = ground.rates.fuels[number]
    arrays = ground.field.arrays
    rebuilt = not rules.is_plain
    if ground.rates.met["odd"] and not rebuilt:
        rebuilt = any(ground.where(lambda row: not row.is_plain, itemgetter(part)).any() for part in region.chunks())
    held = [cell for cell in region.among(ground.held) if (ground.field.ground[cell] & GROUND_FUEL) != number]
    objects = [ground.held[cell][0] for cell in held]
    for cell in held:
        ground.hold(cell, None)

    def lay(cells: Cells, state: Layer, under: Layer) -> tuple[Layer, Layer]:
        nonlocal rebuilt
        solid = (arrays["solid"][cells] & SHUT) | (WALL * rules.solid)
        if solid.tobytes() != arrays["solid"][cells].tobytes():
            rebuilt = True
            arrays["solid"][cells] = solid
        burns_on = ((state & ALIGHT) != 0) & ((under & GROUND_FUEL) == number)
        covered = ((arrays["material"][(state & FUEL) >> FUEL_SHIFT] & LIQUID) != 0) & _holds_liquid(rules)
        fresh = (state & (ROOFED | MOISTURE)) | (number << FUEL_SHIFT) | (READY * rules.burns)
        return np.where(burns_on | covered, state, fresh), np.where(burns_on, under, number)

    _edit(ground, region, lay)
    for cell, burn in zip(held, objects, strict=True):
        ground.hold(cell, burn)
    return rebuilt


def set_moisture(ground: GroundMap, region: Region, moisture: Moisture) -> None:
    level = MOISTURES.index(moisture) << MOISTURE_SHIFT
    _edit(ground, region, lambda cells, state, under: ((state & ~MOISTURE) | level, under))


def set_roof(ground: GroundMap, region: Region, roofed: bool) -> None:
    ground.field.roofs |= roofed
    _edit(ground, region, lambda cells, state, under: ((state & ~ROOFED) | (ROOFED * roofed), under))


def spill(ground: GroundMap, region: Region, liquid: str) -> None:
    """Cover all but walls and pits with a liquid. Where it lands in flames it catches at once."""
    number = _meet(ground, liquid)
    in_flames: list[int] = []
    holds = np.array([_holds_liquid(fuel) for fuel in ground.rates.fuels])

    def cover(cells: Cells, state: Layer, under: Layer) -> tuple[Layer, Layer]:
        open_ground = holds[under & GROUND_FUEL]
        alight = (state & ALIGHT) != 0
        in_flames.extend(cells[alight & open_ground].tolist())
        covered = open_ground & ~alight
        wetted = (state & (ROOFED | MOISTURE)) | (number << FUEL_SHIFT) | READY | LAYERED
        return np.where(covered, wetted, state), under | (SPENT * (covered & ground.spent(state, under)))

    _edit(ground, region, cover)
    for cell in in_flames:
        ground.light(cell, number, ground.field.blame[cell], by_command=True)


def put_out(ground: GroundMap, region: Region, wet: bool) -> None:
    """Put out some cells and take away burning liquid; with `wet`, leave the fuel so."""
    for cell in region.among(ground.held):
        del ground.held[cell]

    def soak(cells: Cells, state: Layer, under: Layer) -> tuple[Layer, Layer]:
        fuel = under & GROUND_FUEL
        material = ground.field.arrays["material"][fuel]
        # A bridge or a wall that has not yet given way stands, whatever has burnt on it.
        stands = ((material & TURNS) != 0) & ((state & ALIGHT) != 0)
        under = under & ~(SPENT * stands)
        left = ((material & BURNS) != 0) & ((under & SPENT) == 0)
        out = np.where((state & ALIGHT) != 0, (state & ROOFED) | (fuel << FUEL_SHIFT) | (READY * left), state)
        return (out & ~MOISTURE) | (_WET if wet else state & MOISTURE), under

    _edit(ground, region, soak)


def mop_up(ground: GroundMap, region: Region) -> None:
    """Take away any liquid that is not alight."""

    def dry(cells: Cells, state: Layer, under: Layer) -> tuple[Layer, Layer]:
        fuel = under & GROUND_FUEL
        left = ((ground.field.arrays["material"][fuel] & BURNS) != 0) & ((under & SPENT) == 0)
        bared = (state & (ROOFED | MOISTURE)) | (fuel << FUEL_SHIFT) | (READY * left)
        return np.where((state & (READY | LAYERED)) == (READY | LAYERED), bared, state), under

    _edit(ground, region, dry)
