"""The gases in a window, as arrays indexed [y, x]."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import look_up
from ...rules.gases import SMOKE, GasRules
from ...rules.grid import Window
from ..cells.board_window import boards_over
from ..core.world import World
from .gases import Gases
from .plume import PLUME_MARGIN, paint_smoke


def stored(world: World, window: Window) -> Iterator[tuple[str, GasRules, NDArray[np.int16]]]:
    """Each gas that the window may have, by name. Plumes are not stored."""
    for gas, cloud in sorted(world.system(Gases).clouds.items()):
        if cloud.meets(window):
            yield gas, cloud.rules, world.grid.rows(cloud.amounts, window)


def _plumes(world: World, window: Window, least: int = 0) -> NDArray[np.uint8]:
    area = boards_over(world, window, PLUME_MARGIN)
    paint_smoke(area, world.rules.smoke, least)
    rows: NDArray[np.uint8] = area.rows(area.picture(), window)
    return rows


def amounts(world: World, gas: str, window: Window) -> NDArray[np.int32]:
    gases = world.system(Gases)
    look_up("gas", gas, gases.rules)
    shape = window.height, window.width
    rows = _plumes(world, window).astype(np.int32) if gas == SMOKE else np.zeros(shape, np.int32)
    if gas in gases.clouds:
        np.maximum(rows, world.grid.rows(gases.clouds[gas].amounts, window), out=rows)
    return rows


def present(world: World, window: Window) -> list[str]:
    names = {gas for gas, _, rows in stored(world, window) if rows.any()}
    if SMOKE not in names and world.ground.field.alight and _plumes(world, window).any():
        names.add(SMOKE)
    return sorted(names)


def smoke(world: World, window: Window) -> NDArray[np.uint8]:
    """Up to 255."""
    rows = _plumes(world, window)
    cloud = world.system(Gases).clouds.get(SMOKE)
    if cloud and cloud.meets(window):
        np.maximum(rows, np.minimum(world.grid.rows(cloud.amounts, window), 255).astype(np.uint8), out=rows)
    return rows


def opaque(world: World, window: Window) -> NDArray[np.bool_]:
    rows = _plumes(world, window, world.rules.smoke.opaque or 256).view(np.bool_)
    for cloud in world.system(Gases).clouds.values():
        if cloud.rules.opaque and cloud.meets(window):
            rows |= world.grid.rows(cloud.amounts, window) >= cloud.rules.opaque
    return rows
