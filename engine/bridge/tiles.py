"""From a game's own tiles to the engine's ground."""

import re
import reprlib
import textwrap
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...components.base import Component, to_component
from ...components.place import Position
from ...rules import Rules
from ...rules.errors import EmberfieldError, look_up, unknown
from ...rules.grid import Order
from ...rules.spread import MOISTURES


class Ground(NamedTuple):
    """What one kind of tile is. A fuel's name alone will do for dry ground in the open."""

    fuel: str = "bare"
    moisture: str = "dry"
    roofed: bool | None = None
    """None follows the level."""
    liquid: str | None = None
    thing: tuple[Component, ...] = ()
    """The components of an entity to stand on each such tile, such as a door or a keg."""


TileTable = Mapping[Any, str | Ground] | Iterable[tuple[Any, str | Ground]] | Callable[[Any], str | Ground]
"""From tile to ground: a dict, a list of pairs (for tiles that cannot be keys), or a function.

The key `...` stands for every other tile.
"""


_NOT_FUELS = {
    **dict.fromkeys(("floor", "stone", "dirt", "stairs"), "'bare' for any ground that does not burn"),
    "door": "ef.Ground(thing=(ef.Door(open=False), ef.Flammable('wood')))",
    "keg": "ef.Ground(thing=(ef.Explosive('15x2//3'), ef.Name('the keg')))",
}
"""What a first table is likely to say, and what it should."""


def to_ground(given: object, rules: Rules, roofed: bool) -> Ground:
    """Checked, and with its roof settled."""
    if isinstance(given, str):
        if given not in rules.fuels and given in _NOT_FUELS:
            raise EmberfieldError(f"unknown fuel {given!r}; use {_NOT_FUELS[given]}")
        given = Ground(liquid=given) if look_up("fuel", given, rules.fuels).liquid else Ground(given)
    if not isinstance(given, Ground):
        raise EmberfieldError(f"expected a fuel's name or a Ground, got {reprlib.repr(given)}")
    look_up("fuel", given.fuel, {name: fuel for name, fuel in rules.fuels.items() if not fuel.liquid})
    if given.liquid is not None:
        look_up("liquid", given.liquid, {name: fuel for name, fuel in rules.fuels.items() if fuel.liquid})
    if given.moisture not in MOISTURES:
        raise unknown("moisture", given.moisture, MOISTURES)
    parts = (given.thing,) if isinstance(given.thing, Component) else given.thing
    thing = tuple(to_component(each, rules) for each in parts)
    if any(each.engine_owned or isinstance(each, Position) for each in thing):
        raise EmberfieldError("a Ground's thing cannot have a Position, nor a component that only the engine sets")
    return given._replace(roofed=roofed if given.roofed is None else bool(given.roofed), thing=thing)


def _lines(tiles: Any, order: Order, indented: bool) -> tuple[list[Any], bool]:
    """The tiles as a list of lines, and whether each line is a row. Text is always in rows."""
    if isinstance(tiles, str):
        text = tiles.removeprefix("\ufeff").replace("\r\n", "\n")
        tiles = (textwrap.dedent(text) if indented else text).strip("\n").split("\n")
    try:
        lines = [line if isinstance(line, str) else list(line) for line in tiles]
    except TypeError:
        raise EmberfieldError("tiles must be a 2D array, nested lists or text") from None
    for number, line in enumerate(lines):
        if len(line) != len(lines[0]):
            raise EmberfieldError(f"tiles: line {number} has {len(line)} tiles, but line 0 has {len(lines[0])}")
    return lines, order == "yx" or all(isinstance(line, str) for line in lines)


def _packed(pixels: NDArray[Any]) -> NDArray[np.uint32]:
    """One number for each colour."""
    if pixels.dtype.kind not in "iu" or pixels.min(initial=0) < 0 or pixels.max(initial=0) > 255:
        raise EmberfieldError(f"tiles: colours must be whole numbers from 0 to 255, and these {pixels.dtype} are not")
    packed = np.zeros(pixels.shape[:2], np.uint32)
    for channel in np.moveaxis(pixels, 2, 0):
        packed = (packed << 8) | channel.astype(np.uint32)
    return packed


def _distinct(tiles: Any, order: Order, indented: bool) -> tuple[list[Any], NDArray[Any]]:
    """The different tiles, and an array indexed [y, x] of places in that list."""
    if isinstance(tiles, np.ndarray) and tiles.shape[2:] in ((3,), (4,)):
        colours, places = _distinct(_packed(tiles), order, indented)
        return [tuple(colour.to_bytes(tiles.shape[2])) for colour in colours], places
    if isinstance(tiles, np.ndarray) and tiles.ndim != 2:
        raise EmberfieldError(f"tiles must have two dimensions, or three for RGB or RGBA, not shape {tiles.shape}")
    if isinstance(tiles, np.ndarray) and not tiles.dtype.hasobject:
        flat = np.ascontiguousarray(tiles.T if order == "xy" else tiles).ravel()
        values = flat.view(f"V{flat.itemsize}") if flat.dtype.names else flat
        runs = np.flatnonzero(np.append(True, values[1:] != values[:-1])[: flat.size])  # sorting records is slow
        _, firsts, places = np.unique(values[runs], True, True)
        kinds = list(flat[runs[firsts]]) if flat.dtype.names else flat[runs[firsts]].tolist()
        places = np.repeat(places, np.diff(runs, append=flat.size))
        return kinds, places.reshape(tiles.shape[::-1] if order == "xy" else tiles.shape)
    lines, in_rows = _lines(tiles, order, indented)
    kinds = []
    known = dict[Any, int]()
    places = np.empty((len(lines), len(lines[0]) if lines else 0), np.int32)
    for number, line in enumerate(lines):
        keys = [tile if isinstance(tile, str | int) else (id(tile),) for tile in line]
        for key, tile in zip(keys, line, strict=True):
            if key not in known:
                known[key] = len(kinds)
                kinds.append(tile)
        places[number] = [known[key] for key in keys]
    return kinds, places if in_rows else places.T


def _spellings(tile: Any) -> list[Any]:
    """The other ways that a table may name a tile: a character and its code, or a colour with or without its alpha."""
    if isinstance(tile, np.void) and "ch" in (tile.dtype.names or ()):  # a cell of a tcod console
        return [int(tile["ch"]), *_spellings(int(tile["ch"]))]
    if isinstance(tile, int | np.integer) and not isinstance(tile, bool):
        return [chr(tile)] if 0 <= tile <= 0x10FFFF else []
    if isinstance(tile, str | bytes) and len(tile) == 1:
        return [ord(tile), chr(ord(tile))]
    if isinstance(tile, tuple | list) and len(tile) in (3, 4) and all(type(each) is int for each in tile):
        return [tuple(tile), list(tile), tuple(tile[:3]), "#" + "".join(f"{each:02x}" for each in tile[:3])]
    return []


def _sort(value: Any) -> str:
    """A key can match a tile only if they are of a sort."""
    value = value.value if isinstance(value, Enum) else value
    if isinstance(value, str):
        return "colours" if re.fullmatch("#[0-9a-fA-F]{6}", value) else "characters" if len(value) == 1 else "words"
    if isinstance(value, int | float | np.number | np.bool_):
        return "numbers"
    return "records" if isinstance(value, np.void | np.ndarray | tuple | list) else "objects"


def _is_small(value: Any) -> bool:
    """Whether it is a number too small to be the code of a character that is drawn."""
    return isinstance(value, int) and value < ord(" ")


def _check_can_match(keys: list[Any], tiles: list[Any]) -> None:
    """Otherwise every tile would silently be the table's `...`. A level may still just lack the tiles that it names."""
    sorts = {_sort(each) for tile in tiles for each in (tile, *_spellings(tile))}
    if all(map(_is_small, tiles)):
        sorts.discard("characters")
    if all(map(_is_small, keys)) and all(isinstance(tile, str) for tile in tiles):
        sorts.discard("numbers")
    if any(isinstance(tile, str) and len(tile) > 1 for tile in tiles):
        sorts |= {"characters", "words"}
    if keys and tiles and "objects" not in sorts and sorts.isdisjoint(map(_sort, keys)):
        raise EmberfieldError(
            f"no tile can match the table: it names {_sort(keys[0])} such as {keys[0]!r:.60}, "
            f"and the tiles are {_sort(tiles[0])} such as {tiles[0]!r:.60}"
        )


def _matches(key: Any, tile: Any) -> bool:
    """An array holds an enum's values, and a record compares only with its own kind."""
    if isinstance(tile, np.void | np.ndarray) or isinstance(key, np.void | np.ndarray):
        return np.asarray(key).dtype.names == np.asarray(tile).dtype.names and np.array_equal(key, tile)
    return bool(key is tile or key == tile or (isinstance(key, Enum) and key.value == tile))


def _finder(table: TileTable, tiles: list[Any]) -> Callable[[Any], Any]:
    """A function from a tile to its ground, or to None."""
    try:
        pairs = [] if callable(table) else [(a, b) for a, b in (table.items() if isinstance(table, Mapping) else table)]
    except (TypeError, ValueError):
        raise EmberfieldError("the table must be a dict, a list of (tile, ground) pairs, or a function") from None

    others = next((ground for key, ground in pairs if key is ...), None)
    named = [(key, ground) for key, ground in pairs if key is not ...]
    named += [(key.lower(), ground) for key, ground in named if isinstance(key, str) and _sort(key) == "colours"]
    if others is not None:
        _check_can_match([key for key, _ in named], tiles)

    def find(tile: Any) -> Any:
        try:
            if callable(table):
                return table(tile)
            if isinstance(table, Mapping) and isinstance(tile, str | int):
                return table[tile]
        except LookupError:
            pass
        spellings = (tile, *_spellings(tile))
        return next((ground for each in spellings for key, ground in named if _matches(key, each)), others)

    return find


def read_tiles(
    tiles: Any, table: TileTable, order: Order, rules: Rules, roofed: bool
) -> tuple[list[Ground], NDArray[Any]]:
    """The different grounds, and an array indexed [y, x] of places in that list."""
    kinds, places = _distinct(tiles, order, indented=not (isinstance(table, Mapping) and " " in table))
    find = _finder(table, kinds)
    given: dict[Any, int] = {}
    grounds = []
    numbers = []
    for place, tile in enumerate(kinds):
        try:
            found = find(tile)
            if found is None:
                raise EmberfieldError("it is not in the table")
            key = found if isinstance(found, str) else repr(found)
            if key not in given:
                grounds.append(to_ground(found, rules, roofed))
                given[key] = len(grounds) - 1
        except EmberfieldError as error:
            y, x = np.argwhere(places == place)[0]
            raise EmberfieldError(f"the tile {tile!r:.80} at ({x}, {y}): {error}") from None
        numbers.append(given[key])
    return grounds, np.array(numbers, np.int32)[places]
