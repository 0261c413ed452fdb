"""A scenario's drawn map, and the ways that its file can say where."""

import unicodedata
from collections.abc import Collection, Mapping
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, field
from numpy.typing import NDArray

from ...rules.errors import EmberfieldError
from ...rules.grid import MAX_SIDE, Grid, Point, Window
from ...rules.reading import Table, convert
from ...rules.region import Region, mask_region, to_region

Length = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
_FORMS = "[x, y], glyphs, {x, y, width, height}, {x, y, radius}, {from, to}, or a list of these"
_EMOJI_STYLE = "\N{VARIATION SELECTOR-16}"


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


def composed(text: str) -> str:
    """One spelling for an accented letter, however it was typed."""
    return unicodedata.normalize("NFC", text)


def glyphs(text: str) -> str:
    """A character for each cell. White space is never a cell, so rows may be indented, spaced out or staggered."""
    return "".join(composed(text).replace(_EMOJI_STYLE, "").split())


def read_drawing(text: str, known: Collection[str]) -> NDArray[np.uint32]:
    """The code points of a drawn map, indexed [y, x]."""
    rows = [row for row in map(glyphs, text.splitlines()) if row]
    for y, row in enumerate(rows):
        if strays := set(row).difference(known):
            x = min(map(row.index, strays))
            raise EmberfieldError(f"{row[x]!r} at ({x}, {y}) is not in the legend, which has {' '.join(known)}")
        if len(row) != len(rows[0]):
            raise EmberfieldError(
                f"row {y} has {len(row)} cells but row 0 has {len(rows[0])}; make them equal (a space is not a cell)"
            )
    return np.frombuffer("".join(rows).encode("utf-32-le"), "<u4").reshape(len(rows), len(rows[0]) if rows else 0)


class Places:
    """Turns what a file says into cells."""

    def __init__(
        self, grid: Grid, drawing: NDArray[np.uint32], origin: Point, fuels: Mapping[str, Collection[str | None]]
    ) -> None:
        """`fuels` are those that each glyph lays."""
        self.grid, self._drawing, self._fuels = grid, drawing, fuels
        self._window = Window(*origin, drawing.shape[1], drawing.shape[0])
        if grid.clip(*self._window) != self._window:
            raise EmberfieldError(
                f"a drawing of {drawing.shape[1]}x{drawing.shape[0]} at {origin} does not fit a size of "
                f"{grid.width}x{grid.height}"
            )
        self.drawn = {chr(code) for code in np.unique(drawing).tolist()}
        self._glyphs: dict[str, Region] = {}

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

    def _glyph(self, glyph: str) -> Region:
        if glyph not in self._glyphs:
            self._glyphs[glyph] = self._within(self._window, self._drawing == ord(glyph))
        return self._glyphs[glyph]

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
        if isinstance(where, str) and glyphs(where):
            self._check_drawn(where)
            parts = [self._glyph(glyph) for glyph in glyphs(where)]
        elif isinstance(where, list) and [type(each) for each in where] == [int, int]:
            return Region.of([self.grid.cell(*where)])
        elif isinstance(where, list) and where and all(isinstance(each, list | dict | str) for each in where):
            parts = [self.region(each) for each in where]
        else:
            raise EmberfieldError(f"cannot use {where!r:.60}; give {_FORMS}")
        if len(parts) == 1:
            return parts[0]
        return Region.of(np.concatenate([chunk for part in parts for chunk in part.chunks()]))

    def points(self, where: Any) -> list[Point]:
        """Each (x, y), in reading order."""
        return [self.grid.point(cell) for cell in self.region(where).cells()]
