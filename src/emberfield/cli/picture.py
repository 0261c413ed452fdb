"""A simulation's map as coloured text."""

from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len
from rich.text import Text

import emberfield as ef

Look = tuple[str, str, str]
"""A name, a glyph and a style."""

MAX_ROWS = 60
_BURNT: Look = ("burnt", ",", "#57504b")
_FLAMES: list[Look] = [
    ("embers", ":", "#e0531a on #2b0d05"),
    ("alight", "^", "bold #ff9c2a on #571706"),
    ("alight", "^", "bold #ffe27a on #9c2f08"),
]
_THINGS: dict[str, Look] = {
    "Dead": ("dead", "x", "bold #b0b0b0"),
    "Fallen": ("fallen", "v", "#808080"),
    "Health": ("creature", "@", "bold #ffffff"),
    "Campfire": ("campfire", "*", "bold #ffb347"),
    "Crew": ("crew", "C", "bold #7fd4ff"),
    "Explosive": ("explosive", "!", "bold #ff6b6b"),
    "Door": ("door", "+", "#c9a066"),
    "Lamp": ("lamp", "i", "bold #ffd27a"),
    "Flammable": ("object", "&", "#c9a066"),
}
"""By component; the first that an entity has."""


def _blocks(rows: NDArray[np.uint8], across: int, down: int) -> NDArray[np.uint8]:
    """The greatest value in each block of cells."""
    rows = np.maximum.reduceat(rows, np.arange(0, rows.shape[0], down), axis=0)
    return np.maximum.reduceat(rows, np.arange(0, rows.shape[1], across), axis=1)


def _one_column(glyph: str) -> str:
    return glyph if glyph.isprintable() and cell_len(glyph) == 1 else "?"


def picture(sim: ef.Simulation, columns: int, coloured: bool) -> Text:
    """The map and its key. One too big for the terminal is shrunk, keeping every flame in view."""
    layers = sim.layers()
    fuels = sim.rules.fuels
    staggered = sim.grid == "hex" and 2 * sim.width < columns and sim.height <= MAX_ROWS
    across = down = max(-(-sim.width // columns), 1)
    if across > 1 or sim.height > MAX_ROWS:  # a character is twice as tall as it is wide
        across = max(across, -(-sim.height // (2 * MAX_ROWS)))
        down = 2 * across

    def rows(layer: NDArray[np.generic]) -> NDArray[np.uint8]:
        return (layer.T if sim.order == "xy" else layer).astype(np.uint8, copy=False)

    looks = [(name, _one_column(fuels[name].glyph), fuels[name].colour) for name in sim.fuel_names]
    shown = rows(layers.surface)[::down, ::across].copy()
    shown[rows(layers.burnt)[::down, ::across] > 0] = len(looks)
    molten = np.array([fuels[name].always_alight for name in sim.fuel_names])[rows(layers.fuel)]
    heat = _blocks(((rows(layers.flame) > 0) & ~molten) * (3 - rows(layers.burnt_share) // 86), across, down)
    shown[heat > 0] = len(looks) + heat[heat > 0]
    looks += [_BURNT, *_FLAMES]
    for name in layers.gases:
        gas = sim.rules.every_gas[name]
        thick = rows((layers.gas(name) >= gas.noticed) & (layers.roofed | (name != "smoke")))
        shown[(_blocks(thick, across, down) > 0) & (heat == 0)] = len(looks)
        looks.append((name, "°" if name == "smoke" else "§", gas.colour))
    things = len(looks)
    looks += _THINGS.values()
    looks += [("on fire", glyph if coloured else "F", "bold reverse #ff8c1a") for _, glyph, _ in _THINGS.values()]
    for entity, position in sim.each(ef.Position).items():
        kinds = {type(component).__name__ for component in sim.components(entity)}
        if found := [index for index, kind in enumerate(_THINGS) if kind in kinds]:
            alight = "Fire" in kinds and "Campfire" not in kinds
            shown[position.y // down, position.x // across] = things + found[0] + alight * len(_THINGS)

    text = Text()
    for y, row in enumerate(shown.tolist()):
        text.append(" " * (staggered and y % 2))
        for index, run in groupby(row):
            text.append((looks[index][1] + " " * staggered) * len(list(run)), looks[index][2])
        text.append("\n")
    used = [looks[index] for index in np.unique(shown).tolist()]
    for name, glyph, style in {look[:2]: look for look in used}.values():
        text.append(glyph, style).append(f" {''.join(map(_one_column, name))}  ", "dim")
    if down > 1:
        text.append(f"(a character is {across}x{down} cells)", "dim")
    return text
