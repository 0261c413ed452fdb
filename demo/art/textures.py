"""What the ground looks like from above."""

import functools

import numpy as np
import pygame

import emberfield as ef

from .paint import Array, clouds, mix, noise, ramp, rgb, shaded, to_surface

SIDE = 128
EXTRAS = ("ash", "floor", "hay", "snow", "ditch", "bridge_north", "void")
"""Grounds that are not fuels. They are numbered after the fuels."""
BACKDROP = (14, 15, 20)

_LOOKS = {
    "grass": ("blades", "#5c8436 #6b943c #79a143 #87ab49 #9db957"),
    "light_brush": ("blades", "#62772f #728738 #82933f #919f48 #a8ad58"),
    "heavy_brush": ("blades", "#3b5c2c #466a31 #507636 #5b813a #698e41"),
    "forest": ("blades", "#243d26 #2b482a #33532e #3b5e32 #476a37"),
    "hardwood": ("grit", "#35401f #404b24 #4c5529 #5a5e2e #70672f"),
    "lumber": ("planks", "#4a3120 #8a6238 #9a7042 #a87d4b #b88c57"),
    "bare": ("grit", "#77623f #917950 #9d855a #a89064 #bba67c"),
    "water": ("ripples", "#33739f #377ba8 #3b83b0 #448fba #6db1d1"),
    "wall": ("grit", "#55565f #6d6e78 #7c7d87 #8a8b94 #a0a1a8"),
    "wood": ("planks", "#3d2a1a #74522f #815c36 #8d673d #9a7345"),
    "wood_wall": ("planks", "#2f2014 #5c3f24 #68482a #745231 #815c38"),
    "bridge": ("slats", "#120e10 #8a6238 #9a7042 #a87d4b #b88c57"),
    "bridge_north": ("rungs", "#120e10 #8a6238 #9a7042 #a87d4b #b88c57"),
    "chasm": ("grit", "#030307 #050509 #07070d #090911 #11111c"),
    "web": ("threads", "#45434a #4d4b52 #55535a #a9adb8 #e8ecf4"),
    "ice": ("ripples", "#8fc0dc #a3cfe6 #b2daee #c4e5f4 #f2fbff"),
    "lava": ("crust", "#4a1208 #7a1c0a #b0300c #e05a10 #ffa030"),
    "oil": ("ripples", "#17131f #231b33 #302545 #4c3a6c #5f8f96"),
    "ash": ("grit", "#1c1a1b #282526 #312d2d #3c3736 #5c5652"),
    "floor": ("flags", "#48433f #655e57 #6e675f #777067 #817a70"),
    "hay": ("blades", "#a8832f #c29c3c #d4b04a #e2c25e #f2dc8a"),
    "snow": ("grit", "#b7c6dc #cfdbea #dbe5f0 #e6edf5 #ffffff"),
    "ditch": ("grit", "#3d3020 #4d3d28 #58462e #625034 #74603f"),
    "void": ("grit", "#0e0f14"),
}


@functools.cache
def _pattern(name: str) -> Array:
    grain = noise(SIDE, SIDE, 1, 1, 1)
    ys, xs = np.mgrid[:SIDE, :SIDE]
    levels: Array = 0.12 + 0.55 * clouds(SIDE, SIDE, 16, 2)
    if name == "blades":
        tips = grain > 0.955
        levels += 0.22 * noise(SIDE, SIDE, 1, 2, 3) + 0.3 * tips - 0.25 * np.roll(tips, 1, 0)
    elif name == "ripples":
        levels += 0.5 * (noise(SIDE, SIDE, 5, 1, 4) > 0.93)
    elif name == "planks":
        seams = (ys % 4 == 0) | ((xs + ys // 4 * 7) % 16 == 0)
        levels = np.where(seams, 0.1, 0.25 + 0.7 * noise(SIDE, SIDE, 12, 2, 5))
    elif name == "rungs":
        levels = _pattern("slats").T
    elif name == "crust":
        levels = 1 - 3.2 * abs(noise(SIDE, SIDE, 7, 5, 8) - 0.5) + 0.1 * grain
    elif name == "slats":
        levels = np.where(xs % 4 == 0, 0.1, 0.25 + 0.7 * noise(SIDE, SIDE, 2, 12, 5))
    elif name == "flags":
        across = (xs + ys // 8 * 4) % SIDE
        stones = grain[ys // 8, across // 8]
        levels = np.where((ys % 8 == 0) | (across % 8 == 0), 0.1, 0.25 + 0.5 * stones + 0.2 * grain)
    elif name == "threads":
        across, down = xs % 16 - 8, ys % 16 - 8
        spokes = (across == 0) | (down == 0) | (abs(across) == abs(down))
        levels = np.where(spokes, 0.9, np.where(np.hypot(across, down).round() % 4 == 3, 0.7, levels * 0.7))
    else:
        levels += 0.22 * grain + 0.4 * (grain > 0.985) - 0.3 * (grain < 0.02)
    return levels


def _tones(colour: str) -> str:
    """A ramp round the colour that the rules give a fuel."""
    base = rgb(colour)
    tones = [mix(base, (0, 0, 0), 0.25), mix(base, (0, 0, 0), 0.12), base]
    tones += [mix(base, (255, 255, 220), 0.08), mix(base, (255, 255, 220), 0.2)]
    return " ".join(f"#{bytes(tone).hex()}" for tone in tones)


@functools.lru_cache(maxsize=128)
def _texture(pattern: str, colours: str) -> Array:
    return shaded(_pattern(pattern), ramp(colours))


def _look(sim: ef.Simulation, name: str) -> tuple[str, str]:
    """A game's own fuel gets one from its colour."""
    fuel = sim.rules.fuels[name]
    pattern = "ripples" if fuel.liquid or fuel.water else "blades" if fuel.burns else "grit"
    return _LOOKS[name] if name in _LOOKS and name not in EXTRAS else (pattern, _tones(fuel.colour))


def textures(sim: ef.Simulation) -> Array:
    """A tile for each fuel and then each of `EXTRAS`."""
    looks = [_look(sim, name) for name in sim.fuel_names] + [_LOOKS[name] for name in EXTRAS]
    return np.stack([_texture(*look) for look in looks])


@functools.lru_cache(maxsize=128)
def _swatch(pattern: str, colours: str) -> pygame.Surface:
    return to_surface(_texture(pattern, colours)[:16, :16])


def swatch(sim: ef.Simulation, name: str) -> pygame.Surface | None:
    """A sample of a fuel or a gas, if that is what the name is."""
    if name in sim.rules.every_gas and name not in sim.rules.fuels:
        return _swatch("grit", _tones(sim.rules.every_gas[name].colour))
    return _swatch(*_look(sim, name)) if name in sim.rules.fuels else None


@functools.cache
def shingles() -> Array:
    """A tile for each part of a roof: its far slope, its near slope, its ridge and its edge. Then those of thatch."""
    ys, xs = np.mgrid[:SIDE, :SIDE]
    across = (xs + ys // 4 * 2) % SIDE
    tiles = 0.3 * noise(SIDE, SIDE, 1, 1, 6)[ys // 4, across // 4] + 0.06 * (2 - ys % 4)
    tiles = np.where((ys % 4 == 3) | ((across % 4 == 0) & (ys % 4 == 2)), -0.12, tiles)
    straw = 0.4 * noise(SIDE, SIDE, 1, 4, 7) - 0.1 - 0.12 * ((ys + (xs // 3 % 2)) % 8 == 7)
    clay = ramp("#3a1d1a #55271f #6f3225 #883f2c #a04e34 #b6603e #c9774c #dc9566")
    reed = ramp("#43331a #5f4920 #7c6028 #987832 #b2903e #c8a850 #dcc068 #eed98c")
    parts = [(0.7, 0.62), (0.7, 0.3), (0.3, 0.87), (0, 0)]
    return np.stack([shaded(grain * a + b, tones) for grain, tones in ((tiles, clay), (straw, reed)) for a, b in parts])
