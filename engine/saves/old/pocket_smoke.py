"""Format 1 kept one density of smoke for each *pocket*: the roofed cells of an 8 by 8 block that air passes between."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from ....components.place import Door, Position
from ....rules.errors import EmberfieldError
from ....rules.gases import SMOKE
from ....rules.grid import BORDER_ROWS, Grid
from ....rules.reading import convert
from ....systems.gases.saving import SAVED_ROW, rows_of
from ..state import State

_FINE_BITS = 4
_ROOFED = 4
_GROUND_FUEL = 63


def _indoors(state: State, grid: Grid) -> Any:
    """By cell: whether it is roofed, and neither a wall nor a shut door."""
    shape = (grid.height, grid.width)
    ground = state.ground
    if len(ground.surface) != 2 * len(ground.ground) or len(ground.ground) != grid.height * grid.width:
        raise EmberfieldError("ground: it is not the size of the map")
    solid = np.zeros(_GROUND_FUEL + 1, np.bool_)
    solid[: len(state.rules.fuels)] = [fuel.solid for _, fuel in sorted(state.rules.fuels.items())]
    roofed = (np.frombuffer(ground.surface, "<u2") & _ROOFED) != 0
    indoors = np.zeros(grid.size, np.bool_)
    grid.write_rows(indoors, (roofed & ~solid[np.frombuffer(ground.ground, "u1") & _GROUND_FUEL]).reshape(shape))
    for _, components in state.entities:
        if any(isinstance(each, Door) and not each.open for each in components):
            for each in components:
                if isinstance(each, Position):
                    indoors[grid.cell(each.x, each.y)] = False
    return indoors


def lift_pocket_smoke(state: State, data: Any) -> State:
    """Each row was a pocket's first cell. Now every cell has the density of the pocket that it was in."""
    data = convert(data, bytes, "smoke")
    grid = Grid(state.setup.grid, state.setup.width, state.setup.height, "xy")
    unfilled = _indoors(state, grid)
    steps = grid.edge_steps

    def block(cell: int) -> tuple[int, int]:
        x, y = grid.point(cell)
        return (x + 1) >> 3, (y + BORDER_ROWS) >> 3

    smoky = []
    for x, y, density, blame in rows_of(data).tolist():
        pocket = [grid.cell(x, y)]
        if not unfilled[pocket[0]] or len(data) % SAVED_ROW.itemsize:
            raise EmberfieldError("the smoke is not possible on this map")
        unfilled[pocket[0]] = False
        for cell in pocket:
            for beside in (cell + step for step in steps):
                if unfilled[beside] and block(beside) == block(cell):
                    unfilled[beside] = False
                    pocket.append(beside)
        if density >> _FINE_BITS:
            smoky += [(cell, density >> _FINE_BITS, blame) for cell in pocket]
    rows = np.array([(*grid.point(cell), amount, blame) for cell, amount, blame in sorted(smoky)], SAVED_ROW)
    return replace(state, systems=state.systems | {"Gases": {SMOKE: {"cells": rows.tobytes()}}}) if smoky else state
