"""Trees, bushes, walls and timber, at any zoom. Each sprite is 2 cells wide and 3 high, and stands in the lowest."""

import functools

import numpy as np
import pygame

from .paint import CLEAR, Array, noise, ramp, shaded, to_sprite

KINDS = ("pine", "oak", "bush", "tuft", "wall", "wall_face", "wood_wall", "wood_wall_face", "logs")
STATES = ("green", "alight", "burnt", "snowy")
VARIANTS = 4

_LEAVES = {
    "pine": ("#12291f #1a3d29 #245232 #33693a #4f8644", "#142d24 #1c4430 #275a39 #3a7442 #5e9550"),
    "oak": ("#1f3a1e #2f5526 #44722d #5f8f37 #86ad48", "#43351a #6b4f1e #916c23 #b58d2e #d4b04a"),
    "bush": ("#223f21 #30562a #417031 #578a3a #7aa64b", "#2a4220 #3c5b28 #527530 #6d8f3a #93ad4e"),
    "tuft": ("#4a5c28 #5c7030 #75873a #9aa54d #c2c06a", "#55602a #6d7634 #8a8f42 #aeaa58 #d3c97c"),
    "logs": ("#3a2617 #6b4728 #916538 #b3854d #d1a869",) * 2,
}
_SCORCHED = "#170d0c #2e1410 #571d10 #8f3010 #d0601a"
_CHARRED = "#0f0e0f #171516 #211e1e #2d2928 #47413e"
_STONE = "#33343d #4b4c57 #686a75 #8b8d96 #a9abb1"
_TIMBER = "#2f1e12 #573a1f #7a5430 #9c7040 #b88c57"


def _crown(kind: str, xs: Array, ys: Array, rough: Array, variant: int) -> tuple[Array, Array]:
    """Where the foliage is, and how the light falls on it. x is from the stem and y up from the ground, in cells."""
    if kind == "pine":
        rise = (ys - 0.3) / (1.75 + 0.17 * variant)
        tier = rise * 3 % 1
        half = (1 - rise) * 0.66 + (0.5 - tier) * 0.26 + 0.04
        return (abs(xs) < half) & (rise > 0) & (rise < 1), 0.24 - xs * 0.55 + tier * 0.36 + rise * 0.2 + rough * 0.4
    if kind == "tuft":
        fan = np.arctan2(xs, ys + 0.25)
        inside = (np.hypot(xs * 1.3, ys) < 0.55 + 0.25 * np.sin(fan * 11 + variant * 2)) & (abs(fan) < 0.75) & (ys > 0)
        return inside, ys * 1.3 + rough * 0.4
    if kind == "logs":
        return (abs(xs) <= 0.52) & (ys > -0.3) & (ys < 0.95), (ys + 0.3) * 2.4 % 1 * 0.8 + 0.1 + rough * 0.25
    radius, middle = (0.82, 1.25) if kind == "oak" else (0.52 + 0.04 * variant, 0.42)
    across = xs / radius
    up = (ys - middle) / (radius * 0.88)
    distance = np.hypot(across, up) + rough * 0.4
    return distance < 1, 0.58 - across * 0.2 + up * 0.33 + rough * 0.7 - 0.25 * (distance > 0.85)


def _wall(xs: Array, ys: Array, rough: Array, zoom: int, face: bool) -> Array:
    top = 1.15
    inside = (abs(xs) <= 0.5) & (ys < top) & (ys > (-0.3 if face else 0.1))
    course = np.floor(ys * zoom / max(zoom // 4, 2))
    joints = ((course != np.roll(course, 1, 0)) & (zoom >= 8)) | (np.floor((xs + course / 2) % 1 * zoom) == 0)
    front = np.where(joints, 0.1, 0.35 + rough * 0.4)
    cap = 0.68 + rough * 0.25 - 0.22 * (ys > top - 1 / zoom) - 0.15 * (xs < 1 / zoom - 0.5)
    return shaded(np.where(ys < 0.3, front, cap) if face else cap, ramp(_STONE), inside)


def _wood_wall(xs: Array, ys: Array, rough: Array, zoom: int, face: bool, state: str) -> Array:
    """Upright logs: their sides, below their sawn ends."""
    top = {"alight": 0.95, "burnt": 0.4}.get(state, 1.15)
    inside = (abs(xs) <= 0.5) & (ys < top + 0.3 * rough * (top < 1)) & (ys > (-0.3 if face else 0.1))
    girth = 3 if zoom >= 8 else 2
    across = (xs + 0.5) * girth % 1
    side = 0.55 - 0.5 * across + rough * 0.25
    ends = 0.95 - 1.1 * np.hypot(across - 0.5, ys * girth % 1 - 0.5) ** 1.5 + rough * 0.2
    colours = {"alight": _SCORCHED, "burnt": _CHARRED}.get(state, _TIMBER)
    return shaded(np.where(ys < 0.4, side, ends) if face else ends, ramp(colours), inside)


@functools.lru_cache(maxsize=1024)
def scenery(kind: str, state: str, variant: int, zoom: int) -> pygame.Surface:
    rows, columns = np.mgrid[: 3 * zoom, : 2 * zoom]
    xs = (columns + 0.5 - zoom // 2 - (zoom + 1) // 2 + zoom % 2 / 2) / zoom
    ys = 2.7 - (rows + 0.5) / zoom
    lump = max(zoom / 6, 1.2)
    rough = noise(2 * zoom, 3 * zoom, lump, lump, variant + 7 * KINDS.index(kind)) - 0.5
    if kind.startswith("wall"):
        return to_sprite(_wall(xs, ys, rough, zoom, kind == "wall_face"))
    if kind.startswith("wood_wall"):
        return to_sprite(_wood_wall(xs, ys, rough, zoom, kind == "wood_wall_face", state))
    picture = np.full(xs.shape, CLEAR, np.uint32)
    tree = kind in ("pine", "oak")
    stem = max(0.1, 0.6 / zoom)
    if state == "burnt":
        height = (0.8 + 0.3 * variant) if tree else 0.3
        boughs = (abs((ys - abs(xs) * 0.9 + 0.2 * (xs > 0)) % 0.55 - 0.1) < stem * 0.8) & (abs(xs) < 0.38) & (ys > 0.35)
        wood = ((abs(xs - 0.02) < stem * (1.4 - ys / height)) | boughs) & (ys > 0) & (ys < height)
        return to_sprite(shaded(0.2 + 0.7 * (xs < 0) * (rough > -0.1), ramp(_CHARRED), wood))
    if tree:
        picture[(abs(xs) < stem) & (ys > -0.05) & (ys < 1)] = 0x3B2A1C
    inside, light = _crown(kind, xs, ys, rough, variant)
    colours = _SCORCHED if state == "alight" else _LEAVES[kind][variant == 3]
    if state == "snowy":
        colours = " ".join([*colours.split()[1:3], "#8fa6bd", "#dbe6f2", "#f7faff"])
    return to_sprite(np.where(inside, shaded(light, ramp(colours)), picture))
