"""The ways that a scenario can say where."""

from collections.abc import Collection, Mapping
from itertools import groupby
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, field
from numpy.typing import NDArray

from ...rules.errors import EmberfieldError, unknown
from ...rules.grid import MAX_SIDE, Grid, Point, Window
from ...rules.reading import Table, convert
from ...rules.region import Region, mask_region, to_region
from .levels import LevelFile, Tile, glyphs, spelling

Length = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
_FORMS = "[x, y], glyphs, {x, y, width, height}, {x, y, radius}, {from, to}, or a list of these"


class Rectangle(Table, frozen=True):
    x: int
    y: int
    width: Length
    height: Length


class Disc(Table, frozen=True):
    x: int
    y: int
    radius: Annotated[float, Meta(ge=0, le=MAX_SIDE)]


class Line(Table, frozen=True):
    start: tuple[int, int] = field(name="from")
    to: tuple[int, int]


def _joined(parts: list[Region]) -> Region:
    if len(parts) == 1:
        return parts[0]
    return Region.of(np.concatenate([chunk for part in parts for chunk in part.chunks()]))


class Places:
    """Turns what a file says into cells."""

    def __init__(
        self,
        grid: Grid,
        level: LevelFile,
        tiles: list[tuple[str, Tile]],
        origin: Point,
        fuels: Mapping[str, Collection[str | None]],
    ) -> None:
        """Each of the level's `tiles` is with its key in the legend. `fuels` are those that each key lays."""
        self.grid = grid
        self._named_by = level.named_by
        self._fuels = fuels
        self._window = Window(*origin, level.width, level.height)
        if grid.clip(*self._window) != self._window:
            raise EmberfieldError(
                f"a drawing of {level.width}x{level.height} at {origin} does not fit a size of "
                f"{grid.width}x{grid.height}"
            )
        self.drawn: dict[str, list[Region]] = {}
        """For each key, its cells in each layer that has any."""
        self.layered: list[tuple[str, Region]] = []
        """The same, from the lowest layer up."""
        for _, layer in groupby(tiles, lambda each: id(each[1].layer)):
            masks: dict[str, NDArray[np.bool_]] = {}
            for key, tile in layer:
                masks[key] = masks[key] | tile.mask if key in masks else tile.mask
            for key, mask in masks.items():
                cells = self._within(self._window, mask)
                self.drawn.setdefault(key, []).append(cells)
                self.layered.append((key, cells))

    def _within(self, window: Window, rows: NDArray[np.bool_]) -> Region:
        if window == self.grid.whole:
            return mask_region(self.grid, rows)
        ys, xs = np.nonzero(np.diff(rows, axis=1, prepend=False, append=False))
        return Region(self.grid.index(xs + window.x, ys + window.y))

    def _check_drawn(self, text: str) -> None:
        if strays := [glyph for glyph in glyphs(text) if glyph not in self.drawn]:
            drawn = sorted(self.drawn)
            meant = "".join(glyph for glyph in drawn if text in self._fuels[glyph])
            advice = f"give {_FORMS}" + f"; the glyphs are {' '.join(drawn)}" * bool(drawn)
            raise EmberfieldError(
                f"{text!r:.60} is read as glyphs, and there is no {strays[0]!r} on the map; "
                + (f"for {text}, write {meant!r}" if meant else advice)
            )

    def named(self, key: str) -> Region:
        return _joined(self.drawn[key])

    def _shape(self, table: dict[str, Any]) -> Region:
        grid = self.grid
        if "radius" in table:
            disc = convert(table, Disc, "")
            grid.cell(disc.x, disc.y)
            left, top, width, height = window = grid.around(disc.x, disc.y, int(disc.radius * 1.2) + 1)
            ys, xs = np.ogrid[top : top + height, left : left + width]
            return self._within(window, grid.quadrance((disc.x, disc.y), (xs, ys)) <= (2 * disc.radius) ** 2)
        if "from" in table or "to" in table:
            line = convert(table, Line, "")
            to_region(grid, [line.start, line.to])
            return to_region(grid, [line.start, *grid.line(line.start, line.to)])
        if table.keys() == {"x", "y"} and all(type(each) is int for each in table.values()):
            return self.region([table["x"], table["y"]])
        box = convert(table, Rectangle, "")
        return to_region(grid, Window(box.x, box.y, box.width, box.height))

    def region(self, where: Any) -> Region:
        if isinstance(where, Region):
            return where
        if isinstance(where, dict):
            return self._shape(where)
        if isinstance(where, str) and (key := spelling(where, self._named_by)) in self.drawn:
            return self.named(key)
        if isinstance(where, str) and self._named_by != "glyph":
            raise unknown(self._named_by, where, self.drawn)
        if isinstance(where, str) and glyphs(where):
            self._check_drawn(where)
            parts = [self.named(glyph) for glyph in glyphs(where)]
        elif isinstance(where, list) and [type(each) for each in where] == [int, int]:
            return Region.of([self.grid.cell(*where)])
        elif isinstance(where, list) and where and all(isinstance(each, list | dict | str) for each in where):
            parts = [self.region(each) for each in where]
        else:
            raise EmberfieldError(f"cannot use {where!r:.60}; give {_FORMS}")
        return _joined(parts)

    def points(self, where: Any) -> list[Point]:
        """Each (x, y), in reading order."""
        return [self.grid.point(cell) for cell in self.region(where).cells()]
