"""A level as its file has it, before anyone has said what its tiles are: text, REXPaint's glyphs or a picture."""

import gzip
import importlib
import os
import unicodedata
import warnings
import zlib
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import EmberfieldError
from ...rules.grid import Grid, GridName
from ...rules.reading import read_text

PICTURES = (".png", ".bmp", ".gif")
MOST_COLOURS = 256
MOST_REXPAINT_LAYERS = 9
_EMOJI_STYLE = "\N{VARIATION SELECTOR-16}"
_CODE_PAGE_437 = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼" + bytes(range(32, 256)).decode("cp437").translate(
    {0x7F: "⌂", 0xA0: " "}
)
_REXPAINT_CELL = np.dtype([("glyph", "<u4"), ("ink", "u1", 3), ("paper", "u1", 3)])
_REXPAINT_CLEAR = (255, 0, 255)


class Tile(NamedTuple):
    """One kind of tile in one layer of a level."""

    names: tuple[str, ...]
    """The keys of a legend that can say what it is. The first that the legend has counts."""
    layer: NDArray[Any]
    """Indexed [y, x], and shared by the tiles of a layer."""
    value: int
    """What `layer` holds wherever the tile is."""
    unnamed: Literal["error", "decoration", "absent"] = "error"
    """What it is if the legend does not say. One that is absent is not among the other tiles that "..." stands for."""
    picture: tuple[str, tuple[int, int, int, int] | None] | None = None
    """The file that has its picture, and the part of that."""

    @property
    def mask(self) -> NDArray[np.bool_]:
        """True wherever the tile is, indexed [y, x]."""
        return np.asarray(self.layer == self.value)


class LevelFile(NamedTuple):
    """A level's size in cells and its kinds of tile, before any has a meaning. Get one from `read_level`."""

    width: int
    height: int
    tiles: list[Tile]
    """From the lowest layer up."""
    named_by: Literal["glyph", "colour", "class"] = "glyph"
    """What the keys of a legend for it are."""
    hex: bool = False
    """Whether its file says that it is made of hexes."""

    def grid(self, asked: GridName | None) -> GridName:
        """The grid to play it on, given the one that a scenario asks for, if any."""
        if self.hex and asked not in (None, "hex"):
            raise EmberfieldError(f"grid: the level is made of hexes, so it cannot be {asked!r}; leave grid out")
        return asked or ("hex" if self.hex else "square8")


def check_size(width: int, height: int) -> None:
    Grid("square8", width, height, "yx")


def library(name: str) -> Any:
    """One of those in the `maps` extra."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # PyTMX imports pygame, which would print a greeting
    try:
        return importlib.import_module(name)
    except ImportError:
        raise EmberfieldError("this kind of level needs the maps extra: pip install pytmx pillow") from None


def composed(text: str) -> str:
    """One spelling for an accented letter, however it was typed."""
    return unicodedata.normalize("NFC", text)


def glyphs(text: str, spaces: bool = False) -> str:
    """A character for each cell. White space is left out, unless `spaces` are cells."""
    text = composed(text).replace(_EMOJI_STYLE, "")
    return text.replace("\N{NO-BREAK SPACE}", " ") if spaces else "".join(text.split())


def spelling(key: str, named_by: str) -> str:
    """The one way that a key is written, of those that mean the same."""
    if named_by == "glyph":
        return glyphs(key) or glyphs(key, spaces=True)
    return composed(key).strip().casefold().replace(" ", "_")


def _of_glyphs(codes: NDArray[Any], unnamed_space: Literal["error", "absent"]) -> LevelFile:
    found = np.unique(codes).tolist()
    tiles = [Tile((chr(code),), codes, code, unnamed_space if chr(code) == " " else "error") for code in found]
    return LevelFile(codes.shape[1], codes.shape[0], tiles)


def read_drawing(text: str, spaces: bool) -> LevelFile:
    """Unless `spaces` are cells, rows may be indented, spaced out or staggered. If they are, short rows are padded."""
    rows = [glyphs(line, spaces) for line in text.strip("\n").splitlines()]
    rows = rows if spaces else [row for row in rows if row]
    width = max(map(len, rows), default=0)
    for y, row in enumerate(rows):
        if "\t" in row:
            raise EmberfieldError(f"row {y} has a tab, which could be any number of cells; write spaces")
        if not spaces and len(row) != len(rows[0]):
            raise EmberfieldError(
                f"row {y} has {len(row)} cells but row 0 has {len(rows[0])}; make them equal "
                '(a space is not a cell, unless the legend has " ")'
            )
    if rows:
        check_size(width, len(rows))
    codes = np.frombuffer("".join(row.ljust(width) for row in rows).encode("utf-32-le"), "<u4")
    return _of_glyphs(codes.reshape(len(rows), width), "error")


def read_text_level(path: Path, spaces: bool) -> LevelFile:
    try:
        level = read_drawing(read_text(path), spaces)
    except UnicodeDecodeError:
        raise EmberfieldError(
            f"not UTF-8 text; save it as UTF-8, or as one of .tmx, .xp, {', '.join(PICTURES)}"
        ) from None
    if not level.tiles:
        raise EmberfieldError("it is empty")
    return level


def read_rexpaint(path: Path) -> LevelFile:
    """Each cell is the topmost glyph that is not transparent, as REXPaint shows it."""
    try:
        with gzip.open(path) as file:
            _, count, width, height = np.frombuffer(file.read(16), "<i4", 4).tolist()
            if not 1 <= count <= MOST_REXPAINT_LAYERS:
                raise ValueError
            check_size(width, height)
            shown = np.zeros((width, height), np.uint32)
            for _ in range(count):
                cells = np.frombuffer(file.read(shown.size * _REXPAINT_CELL.itemsize), _REXPAINT_CELL)
                cells = cells.reshape(shown.shape)
                shown = np.where((cells["paper"] == _REXPAINT_CLEAR).all(axis=2), shown, cells["glyph"])
                file.read(8)  # the next layer's size, which is the same
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
        raise EmberfieldError("not a whole REXPaint file") from None
    if shown.max() >= 0xD800:
        raise EmberfieldError(f"glyph number {shown.max()} is not a character")
    page = np.array(list(map(ord, _CODE_PAGE_437)), np.uint32)
    return _of_glyphs(np.where(shown < len(page), page.take(shown, mode="clip"), shown).T, "absent")


def read_picture(path: Path) -> LevelFile:
    """A pixel is a cell. One that is wholly transparent is no tile."""
    image = library("PIL.Image")
    try:
        with warnings.catch_warnings(action="ignore", category=image.DecompressionBombWarning):
            opened = image.open(path)
        with opened:
            check_size(*opened.size)
            pixels = np.asarray(opened.convert("RGBA")).view(">u4")[..., 0]
    except (image.DecompressionBombError, OSError, SyntaxError, ValueError) as error:
        if getattr(error, "errno", None):
            raise
        raise EmberfieldError(f"cannot read it as a picture: {error}") from None
    colours = np.where(pixels & 0xFF, (pixels >> 8).astype(np.int32), -1)
    found = [colour for colour in np.unique(colours).tolist() if colour >= 0]
    if len(found) > MOST_COLOURS:
        raise EmberfieldError(
            f"it has {len(found):,} colours, and the limit is {MOST_COLOURS}; "
            "draw it a pixel to a cell, with no smoothing"
        )
    tiles = [Tile((f"#{colour:06x}",), colours, colour) for colour in found]
    return LevelFile(colours.shape[1], colours.shape[0], tiles, "colour")
