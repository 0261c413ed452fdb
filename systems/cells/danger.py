"""How much a walker should mind each cell, in four levels."""

import numpy as np
from numpy.typing import NDArray

from ...components.blasts import Primed
from ...rules.grid import Window
from ..blasts.blasts import Blasts
from ..campfires.campfires import Campfires
from ..core.world import World
from ..gases.smoke import Smoke
from ..native import entry
from .board_window import boards_over
from .boards import Boards, both, copy, either, grow, new_picture, paint, spare
from .radiance import small_flames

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
    area, blasts, smoke = boards_over(world, window, NEAR_STEPS), world.system(Blasts), world.system(Smoke)
    area.find_fuel()
    paint_danger(area.boards)
    levels, threatened = area.picture(), small_flames(world)
    for entity in world.holders(Primed):
        threatened.extend(blasts.reach(blasts.blast_of(entity, 0)).cells)
    for level, cells in ((CATCHING, threatened), (AFLAME, [glow.cell for glow in world.system(Campfires).glows()])):
        if cells:
            np.maximum.at(levels, area.among(cells), np.uint8(level))
    rows: NDArray[np.uint8] = area.rows(levels, window)
    if smoke.reaches(choking := world.rules.smoke.choking):
        np.maximum(rows, (smoke.trapped(window) >= choking).view(np.uint8) * HOT, out=rows)
    return rows
