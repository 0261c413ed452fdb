"""A gas in a save."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from ...components.fire import Blame
from ...rules.errors import EmberfieldError
from ...rules.gases import MOST_GAS, Amount
from ...rules.reading import Table
from ...rules.units import Count
from .cloud import Cloud, Feed

SAVED_ROW = np.dtype([("x", "<u2"), ("y", "<u2"), ("amount", "<u2"), ("blame", "<i4")])


class SavedCloud(Table, frozen=True):
    cells: bytes
    """A SAVED_ROW for each that has any, in reading order."""
    moving: bool = True
    feeds: tuple[tuple[Count, Count, Amount, Amount, Blame], ...] = ()
    """The x and y of each, and the rest of a `Feed`."""
    steady: bool = False
    calm_steps: Count = 0
    last_total: Annotated[int, Meta(ge=0, lt=1 << 48)] = 0


def rows_of(cells: bytes) -> NDArray[Any]:
    return np.frombuffer(cells, SAVED_ROW, len(cells) // SAVED_ROW.itemsize)


def save_cloud(cloud: Cloud) -> dict[str, Any]:
    cells = cloud.cells()
    grid = cloud.grid
    rows = np.empty(len(cells), SAVED_ROW)
    rows["x"], rows["y"] = grid.point(cells)
    rows["amount"], rows["blame"] = cloud.amounts[cells], cloud.culprits.of(cells)
    return {
        "cells": rows.tobytes(),
        "moving": bool(cloud.volume.moving),
        "feeds": [[*grid.point(cell), *rest] for cell, *rest in cloud.feeds],
        "steady": cloud.steady,
        "calm_steps": cloud.calm_steps,
        "last_total": cloud.last_total,
    }


def load_cloud(cloud: Cloud, saved: SavedCloud, name: str, next_entity: int) -> None:
    grid = cloud.grid
    rows = rows_of(saved.cells)
    xs, ys, amounts, blames = (rows[field].astype(np.int64) for field in ("x", "y", "amount", "blame"))
    fits = (xs < grid.width) & (ys < grid.height) & (amounts > 0) & (amounts <= MOST_GAS)
    fits &= (blames >= 0) & ((blames >> 1) < next_entity)
    cells = grid.index(xs, ys) * fits
    if len(saved.cells) != rows.nbytes or cloud.field.arrays["solid"][cells].any() or (np.diff(cells) <= 0).any():
        raise EmberfieldError(f"the {name} is not possible on this map")
    if len(cells):
        cloud.add(cells, amounts, blames)
    cloud.feeds = [Feed(grid.cell(x, y), *rest) for x, y, *rest in saved.feeds] or ()
    if not saved.moving:
        if len(cells) and cloud.volume.fades:
            raise EmberfieldError(f"the {name} fades, and so cannot be at rest")
        for column in ("awake", "right", "left"):
            cloud.volume.arrays[column].fill(0)
    cloud.volume.moving = saved.moving
    cloud.steady = saved.steady
    cloud.calm_steps = saved.calm_steps
    cloud.last_total = saved.last_total
