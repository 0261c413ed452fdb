"""How much a walker should mind each cell, in four levels."""

import numpy as np
from numpy.typing import NDArray

from ..components.blasts import Primed
from ..rules.grid import Window
from .blasts import Blasts
from .campfires import Campfires
from .field.layout import READY
from .patch import Patch
from .radiance import small_flames
from .smoke import Smoke
from .world import World

NEAR, HOT, CATCHING, AFLAME = 1, 2, 3, 4
NEAR_STEPS = 3


def danger(world: World, window: Window) -> NDArray[np.uint8]:
    """Indexed [y, x]."""
    patch, blasts, smoke = Patch(world.ground, window, NEAR_STEPS), world.system(Blasts), world.system(Smoke)
    fuel, campfires = patch.having(READY), patch.board([glow.cell for glow in world.system(Campfires).glows()])
    beside = patch.grow(patch.alight, patch.open) & patch.open
    near = sum(patch.rings(patch.alight | beside & fuel, fuel, NEAR_STEPS - 1))
    fuses = [blasts.reach(blasts.blast_of(entity, 0)).cells for entity in world.holders(Primed)]
    threatened = patch.board([*small_flames(world), *(cell for cells in fuses for cell in cells)])
    layers = [(AFLAME, patch.alight | campfires), (CATCHING, beside & fuel | threatened), (HOT, beside), (NEAR, near)]
    rows: NDArray[np.uint8] = patch.rows(patch.levels(patch.topmost(layers)))
    if smoke.active:
        np.maximum(rows, HOT, out=rows, where=smoke.trapped(window) >= world.rules.smoke.choking)
    return rows
