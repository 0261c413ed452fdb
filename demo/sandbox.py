"""Maps to start from: a bare one, and land with lakes, a river, woods, meadows, a road and a few cottages."""

import numpy as np

import emberfield as ef

from .art.paint import Array, clouds
from .catalogue import CREATURES, DOORS, THINGS

SIZE = (80, 49)
EMPTY_SIZE = (48, 29)
_FEATURE_CELLS = 20


def _cottage(sim: ef.Simulation, x: int, y: int) -> None:
    sim.set_fuel("bare", ef.Window(x - 1, y - 1, 9, 8))
    sim.set_moisture("dry", ef.Window(x, y, 7, 6))
    sim.set_fuel("wall", ef.Window(x, y, 7, 6))
    for inside in (ef.Window(x + 1, y + 1, 5, 4), ef.Window(x + 3, y + 5, 1, 1)):
        sim.set_fuel("bare", inside)
        sim.set_roof(True, inside)
    sim.spawn(ef.Position(x + 3, y + 5), *DOORS["door"])
    sim.spawn(ef.Position(x + 1, y + 1), *THINGS["crate"])
    sim.spawn(ef.Position(x + 5, y + 1), *THINGS["keg"])


def _evened(field: Array, share: float, level: float) -> Array:
    """Shifted so that a share of it is below a level, whatever the seed."""
    return field + np.float32(level - np.quantile(field, share))


def _some(allowed: Array, count: int, dice: np.random.Generator) -> list[tuple[int, int]]:
    cells = np.flatnonzero(allowed)
    ys, xs = np.divmod(dice.choice(cells, min(count, len(cells)), replace=False), allowed.shape[1])
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def opening(name: str, size: tuple[int, int] | None, seed: int, rules: str | None = None) -> ef.Recording:
    """The making of one of the sandboxes, whose `sim` is ready to play."""
    empty = name.startswith("empty")
    sim = ef.Simulation(
        *(size or (EMPTY_SIZE if empty else SIZE)),
        seed=seed,
        rules=rules or ("roguelike" if empty else {"spread": {"roughness": 0.4}}),
        grid="hex" if name.endswith("_hex") else "square8",
        order="yx",
    )
    with sim.record() as recording:
        if not empty:
            grow(sim)
    return recording


def grow(sim: ef.Simulation, creatures: int = 14) -> None:
    """Fill a bare map, whose order is "yx", as its seed decides."""
    width, height = sim.width, sim.height
    dice = np.random.default_rng(sim.seed % (1 << 64))
    relief, growth, course, route = (
        clouds(width, height, _FEATURE_CELLS * scale, int(dice.integers(1 << 30))) for scale in (1.2, 0.8, 2.5, 3)
    )
    relief = _evened(relief, 0.07, 0.3)
    growth = _evened(growth, 0.52, 0.5)
    ys, xs = np.ogrid[:height, :width]
    from_river = abs((xs + 34 * course[:, :1] + 5 * growth) % 130 - 78)
    relief = np.minimum(relief, 0.22 + from_river * 0.055)
    for fuel, share in (("grass", 0), ("light_brush", 0.5), ("heavy_brush", 0.56), ("forest", 0.61)):
        sim.set_fuel(fuel, growth >= share)
    sim.set_fuel("hardwood", (growth >= 0.61) & (relief < 0.52))
    sim.set_moisture("damp", relief < 0.335)
    sim.set_fuel("bare", (abs((ys + 26 * route[:1]) % 90 - 48) < 0.9) & (xs % 130 < 112))
    sim.set_fuel("water", relief < 0.3)
    sim.set_heights((relief - 0.3).clip(0) * 36)
    meadow = (growth < 0.5) & (relief > 0.45)
    sites = meadow & (xs % 12 == 6) & (ys % 11 == 5) & (xs < width - 6) & (ys < height - 5) & (from_river > 9)
    for x, y in _some(sites, min(width * height // 2000, 40), dice):
        _cottage(sim, x - 3, y - 3)
    for index, place in enumerate(_some(sim.fuel == sim.fuel_names.index("grass"), creatures, dice)):
        sim.spawn(ef.Position(*place), *CREATURES[("deer", "villager")[index % 2]])
    sim.set_wind(6, 80)
