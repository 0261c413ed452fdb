"""How much a walker should mind each cell, in four levels."""

import numpy as np
from numpy.typing import NDArray

from ...rules.grid import Window
from ..core.world import World
from ..native import entry
from .board_window import boards_over
from .boards import Boards, both, copy, either, grow, new_picture, paint, spare
from .facts import HARMFUL_AIR, THREATS, Level, Threat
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
    area = boards_over(world, window, NEAR_STEPS)
    area.find_fuel()
    paint_danger(area.boards)
    levels = area.picture()
    for threats in ([Threat(small_flames(world), Level.IMMINENT)], *world.signals.send(THREATS)):
        for threat in threats:
            if threat.cells:
                np.maximum.at(levels, area.among(list(threat.cells)), np.uint8(threat.level))
    rows: NDArray[np.uint8] = area.rows(levels, window)
    for harmful in world.signals.send(HARMFUL_AIR, window):
        if harmful is not None:
            np.maximum(rows, harmful.view(np.uint8) * HOT, out=rows)
    return rows
