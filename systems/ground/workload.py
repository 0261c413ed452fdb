"""How much work a blaze takes to put out."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .ground_map import GroundMap
from .kernel.field import WAYS
from .kernel.layout import FUEL, FUEL_SHIFT, READY, ROOFED, SURFACE
from .kernel.sense import class_at
from .moments import TICK


def workload(ground: GroundMap, blaze: NDArray[Any]) -> tuple[float, bool]:
    """The work each tick, in the units of BT * BT / ST, that outpaces a blaze's growth and ends it within one BT.

    A round fire gains cells faster as it widens. Whoever is to catch up with it must work at twice today's growth.
    With it comes whether the blaze is growing.
    """
    field = ground.field
    rates = ground.rates
    arrays = field.arrays
    size = class_at(field, int(blaze[0]))
    spreading = rates.usual_spreading()[size * field.surfaces :] / TICK
    lives = np.array([fuel.burning(rates.columns[size]) for fuel in rates.fuels], np.float64)

    def times(cells: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        state = arrays["state"][cells]
        return spreading[state & SURFACE], lives[(state & FUEL) >> FUEL_SHIFT]

    own_spreading, own_life = times(blaze)
    targets = []
    demands = []
    for way, step in enumerate(ground.grid.steps):
        fuelled = (arrays["state"][blaze + step] & READY) != 0
        cells = blaze[fuelled] + step
        calm, life = times(cells)
        crossing = calm * arrays["stretch"][(2 * size + ((arrays["state"][cells] & ROOFED) != 0)) * WAYS + way] / TICK
        arrives = (crossing > 0) & (crossing <= own_life[fuelled])
        targets.append(cells[arrives])
        demands.append((life * life / calm)[arrives] / crossing[arrives])
    front, places = np.unique(np.concatenate(targets), return_inverse=True)
    growth = np.zeros(len(front))
    np.maximum.at(growth, places, np.concatenate(demands))
    return math.fsum(own_life / own_spreading) + 2 * math.fsum(growth), bool(len(front))
