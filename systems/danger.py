"""How much a walker should mind each cell, in four levels."""

import numpy as np
from numpy.typing import NDArray

from ..components.blasts import Primed
from ..rules.grid import Window
from .blasts import Blasts
from .boards import Boards, both, copy, either, grow, new_picture, paint, spare
from .campfires import Campfires
from .native import entry
from .patch import patch_over
from .radiance import small_flames
from .smoke import Smoke
from .world import World

NEAR, HOT, CATCHING, AFLAME = 1, 2, 3, 4
NEAR_STEPS = 3


@entry
def paint_danger(b: Boards) -> int:
    beside, near = spare(b, 0), spare(b, 1)
    copy(b, beside, b.alight)
    grow(b, beside, b.open, b.open)
    both(b, near, beside, b.fuel)
    new_picture(b, b.inside)
    paint(b, b.alight, AFLAME)
    paint(b, near, CATCHING)
    paint(b, beside, HOT)
    either(b, near, near, b.alight)
    for _ in range(NEAR_STEPS - 1):
        grow(b, near, b.fuel, b.fuel)
    paint(b, near, NEAR)
    return 0


def danger(world: World, window: Window) -> NDArray[np.uint8]:
    """Indexed [y, x]."""
    patch, blasts, smoke = patch_over(world, window, NEAR_STEPS), world.system(Blasts), world.system(Smoke)
    patch.find_fuel()
    paint_danger(patch.boards)
    levels, threatened = patch.picture(), small_flames(world)
    for entity in world.holders(Primed):
        threatened.extend(blasts.reach(blasts.blast_of(entity, 0)).cells)
    for level, cells in ((CATCHING, threatened), (AFLAME, [glow.cell for glow in world.system(Campfires).glows()])):
        if cells:
            np.maximum.at(levels, patch.among(cells), np.uint8(level))
    rows: NDArray[np.uint8] = patch.rows(levels, window)
    if smoke.reaches(choking := world.rules.smoke.choking):
        np.maximum(rows, (smoke.trapped(window) >= choking).view(np.uint8) * HOT, out=rows)
    return rows
