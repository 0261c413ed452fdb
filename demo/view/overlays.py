"""Maps of what cannot be seen: the forecast, heat, moisture, exposure to lightning and ways out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pygame

import emberfield as ef

from ..art.paint import Array, blank, pixels, ramp
from .lens import Lens

FORECAST_TICKS = 60
MOST_ROUTES = 12


class Overlay(NamedTuple):
    label: str
    caption: str
    bands: dict[str, str]
    """Each band's label and colour."""
    read: Callable[[ef.Simulation, ef.Window], Array]
    """Each cell's band, counting from 1; 0 for none."""


def _forecast(sim: ef.Simulation, window: ef.Window) -> Array:
    return np.asarray(np.digitize(sim.forecast(FORECAST_TICKS, window), (1, 4, 11, 21, 41)))


def _shelter(sim: ef.Simulation, window: ef.Window) -> Array:
    """Open ground is most of any map, and is left as it is."""
    figures = sim.rules.lightning.exposure
    steps = sorted((figures.shelter, figures.leaning, figures.lone_tree, figures.open))
    return np.asarray((np.digitize(sim.exposure_map(window, prone=True), steps) + 1) % 5)


def lightning_odds(sim: ef.Simulation, entity: int) -> str:
    """Of being struck in a turn of an ordinary storm."""
    exposure = sim.exposure(entity)
    return f"1 in {sim.rules.lightning.exposure.out_of / exposure:,.0f}" if exposure else "safe"


OVERLAYS = {
    "forecast": Overlay(
        "Forecast",
        "Catches within (ticks)",
        {"3": "#ff3b30", "10": "#ff9500", "20": "#ffe14d", "40": "#5ad1c8", "60": "#5a7dff"},
        _forecast,
    ),
    "heat": Overlay(
        "Heat",
        "°F added by fire",
        {"1+": "#5b3a9e", "20+": "#b5368c", "40+": "#f0563c", "60+": "#ffa630", "flames": "#fff3b0"},
        lambda sim, window: np.digitize(sim.layers(window).heat, (1, 20, 40, 60, 200)),
    ),
    "moisture": Overlay(
        "Moisture",
        "Ground",
        {"dry": "#e8b95a", "damp": "#4fc7b4", "wet": "#2f62e0"},
        lambda sim, window: sim.layers(window).moisture + 1,
    ),
    "exposure": Overlay(
        "Lightning",
        "Shelter if one lies down, and odds of a strike in a turn",
        {"safest": "#2fe07a", "good": "#38c8e8", "fair": "#8f8cff", "poor": "#ff9500"},
        _shelter,
    ),
    "escape": Overlay(
        "Escape",
        "Ways out (red if trapped), and danger",
        {"near": "#ffe14d", "close": "#ff9500", "next": "#ff3b30", "alight": "#8e1230"},
        lambda sim, window: sim.layers(window).danger,
    ),
}


def tint(overlay: Overlay, sim: ef.Simulation, lens: Lens) -> pygame.Surface:
    """Translucent bands, with a firmer line where they meet."""
    bands = lens.spread(lens.cells(overlay.read(sim, lens.window)).astype(np.uint8))
    colours = np.append(np.uint32(0), ramp(" ".join(overlay.bands.values())) | np.uint32(0x78 << 24))
    dots = colours.take(bands)
    edge = (bands[1:, 1:] != bands[:-1, 1:]) | (bands[1:, 1:] != bands[1:, :-1])
    dots[1:, 1:][edge & (bands[1:, 1:] > 0)] |= np.uint32(0xE0 << 24)
    surface = blank(lens.size, alpha=True)
    pixels(surface)[:] = dots
    return surface


def routes(sim: ef.Simulation, lens: Lens, pointer: tuple[int, int] | None) -> list[tuple[list[tuple[int, int]], bool]]:
    """The path and whether it is a trap: from the pointer, and from those in view whom the fire will reach first."""
    soon = lens.cells(sim.forecast(30, lens.window))
    left, top, width, height = lens.window
    places = sim.each(ef.Position)
    dead = sim.each(ef.Dead)
    threatened = []
    for entity in sim.entities(ef.Health, ef.Position):
        x, y = places[entity].x, places[entity].y
        if entity not in dead and 0 <= x - left < width and 0 <= y - top < height:
            threatened.append((soon[(y - top) // lens.stride, (x - left) // lens.stride], (x, y)))
    starts = [start for ticks, start in sorted(threatened) if ticks >= 0][:MOST_ROUTES]
    if pointer and not sim.cell(*pointer).solid:
        starts.append(pointer)
    found = [(start, sim.escape_route(*start, speed=sim.rules.movement.trot)) for start in starts]
    return [([start, *route.path], route.trapped) for start, route in found]
