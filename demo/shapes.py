"""The cells that a stroke, a rectangle or a fill covers, as arrays of (x, y)."""

from bisect import bisect_left, bisect_right

import numpy as np

import emberfield as ef

from .art.paint import Array

Point = tuple[int, int]
SHAPES = {
    "brush": "Paint by dragging",
    "rectangle": "Drag out a filled rectangle",
    "outline": "Drag out the edge of a rectangle, such as a room's walls",
    "fill": "Fill all like ground up to walls and doors",
}


def stroke(start: Point, end: Point, radius: int) -> list[Point]:
    """The cells under a round brush that moves along a line. They touch by their sides, so fire finds no gap."""
    x, y = start
    steps = abs(end[0] - x) + abs(end[1] - y)
    line = [start]
    for step in range(1, steps + 1):
        across = round(abs(end[0] - x) * step / steps)
        line.append((x + across * (1 if end[0] > x else -1), y + (step - across) * (1 if end[1] > y else -1)))
    span = range(-radius, radius + 1)
    disc = [(dx, dy) for dx in span for dy in span if dx * dx + dy * dy <= radius * (radius + 0.6)]
    return sorted({(x + dx, y + dy) for x, y in line for dx, dy in disc})


def rectangle(corner: Point, opposite: Point, filled: bool) -> Array:
    left, right = sorted((corner[0], opposite[0]))
    top, bottom = sorted((corner[1], opposite[1]))
    inside = np.ones((right - left + 1, bottom - top + 1), np.bool_)
    inside[1:-1, 1:-1] = filled
    return np.asarray(np.argwhere(inside) + np.array((left, top)))


def patches(rows: Array, hexes: bool = False) -> Array:
    """A number from 1 for each patch of true cells that touch by their sides, and 0 for the rest."""
    ys, xs = np.nonzero(np.diff(rows, axis=1, prepend=False, append=False))
    pitch = rows.shape[1] + 2
    starts, stops = (ys * pitch + xs).reshape(-1, 2).T.tolist()
    roots = list(range(len(starts)))

    def root(run: int) -> int:
        while roots[run] != run:
            roots[run] = roots[roots[run]]
            run = roots[run]
        return run

    for run, (start, stop) in enumerate(zip(starts, stops, strict=True)):
        odd = start // pitch % 2
        first = bisect_right(stops, start - pitch - (hexes and not odd))
        for above in range(first, bisect_left(starts, stop - pitch + (hexes and odd))):
            roots[root(above)] = root(run)
    numbers = np.zeros(rows.shape, np.int32)
    numbers[rows] = np.repeat([root(run) + 1 for run in range(len(roots))], xs[1::2] - xs[::2])
    return numbers


def fill(sim: ef.Simulation, x: int, y: int) -> Array:
    """The ground like a cell's that can be reached from it without passing a door."""
    like = np.array(sim.fuel.T if sim.order == "xy" else sim.fuel)
    like = like == like[y, x]
    for door in sim.entities(ef.Door, ef.Position):
        place = sim.get(door, ef.Position)
        like[place.y, place.x] = (place.x, place.y) == (x, y)
    numbers = patches(like, sim.grid == "hex")
    return np.argwhere(numbers == numbers[y, x])[:, ::-1]
