"""What the ground looks like from above."""

import functools

import numpy as np

import emberfield as ef

from .paint import Array, clouds, mix, noise, ramp, rgb, shaded

SIDE = 128
EXTRAS = ("ash", "floor", "hay", "snow", "void")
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
    "oil": ("ripples", "#17131f #1e1829 #272036 #3d2f55 #4a6a72"),
    "ash": ("grit", "#1c1a1b #282526 #312d2d #3c3736 #5c5652"),
    "floor": ("planks", "#4d3a2a #5e4733 #68503a #725941 #7c6248"),
    "hay": ("blades", "#a8832f #c29c3c #d4b04a #e2c25e #f2dc8a"),
    "snow": ("grit", "#b7c6dc #cfdbea #dbe5f0 #e6edf5 #ffffff"),
    "void": ("grit", "#0e0f14"),
}


@functools.cache
def _pattern(name: str) -> Array:
    grain, patches = noise(SIDE, SIDE, 1, 1, 1), clouds(SIDE, SIDE, 16, 2)
    levels: Array = 0.12 + 0.55 * patches
    if name == "blades":
        tips = grain > 0.955
        levels += 0.22 * noise(SIDE, SIDE, 1, 2, 3) + 0.3 * tips - 0.25 * np.roll(tips, 1, 0)
    elif name == "ripples":
        levels += 0.5 * (noise(SIDE, SIDE, 5, 1, 4) > 0.93)
    elif name == "planks":
        ys, xs = np.mgrid[:SIDE, :SIDE]
        seams = (ys % 4 == 0) | ((xs + ys // 4 * 7) % 16 == 0)
        levels = np.where(seams, 0.1, 0.25 + 0.7 * noise(SIDE, SIDE, 12, 2, 5))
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


def textures(sim: ef.Simulation) -> Array:
    """A tile for each fuel and then each of `EXTRAS`. A game's own fuel gets one from its colour."""
    looks = []
    for name in sim.fuel_names:
        fuel = sim.rules.fuels[name]
        pattern = "ripples" if fuel.liquid or fuel.water else "blades" if fuel.burns else "grit"
        looks.append(_LOOKS[name] if name in _LOOKS and name not in EXTRAS else (pattern, _tones(fuel.colour)))
    return np.stack([_texture(*look) for look in (*looks, *map(_LOOKS.__getitem__, EXTRAS))])
