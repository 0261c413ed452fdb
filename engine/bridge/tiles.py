"""From a game's own tiles to the engine's ground."""

import reprlib
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...components.base import Component, to_component
from ...components.place import Position
from ...rules import Rules
from ...rules.errors import EmberfieldError, look_up, unknown
from ...rules.grid import Order
from ...rules.spread import MOISTURES
from ..simulation import Simulation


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
"""From tile to ground: a dict, a list of pairs (for tiles that cannot be keys), or a function."""


def to_ground(given: object, rules: Rules, roofed: bool) -> Ground:
    """Checked, and with its roof settled."""
    if isinstance(given, str):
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


def _lines(tiles: Any, order: Order) -> tuple[list[Any], bool]:
    """The tiles as a list of lines, and whether each line is a row. Text is always in rows."""
    if isinstance(tiles, str):
        tiles = textwrap.dedent(tiles.removeprefix("\ufeff").replace("\r\n", "\n")).strip("\n").split("\n")
    try:
        lines = [line if isinstance(line, str) else list(line) for line in tiles]
    except TypeError:
        raise EmberfieldError("tiles must be a 2D array, nested lists or text") from None
    for number, line in enumerate(lines):
        if len(line) != len(lines[0]):
            raise EmberfieldError(f"tiles: line {number} has {len(line)} tiles, but line 0 has {len(lines[0])}")
    return lines, order == "yx" or all(isinstance(line, str) for line in lines)


def _distinct(tiles: Any, order: Order) -> tuple[list[Any], NDArray[Any]]:
    """The different tiles, and an array indexed [y, x] of places in that list."""
    if isinstance(tiles, np.ndarray) and tiles.ndim != 2:
        raise EmberfieldError(f"tiles must have two dimensions, not shape {tiles.shape}")
    if isinstance(tiles, np.ndarray) and not tiles.dtype.hasobject:
        flat = np.ascontiguousarray(tiles.T if order == "xy" else tiles).ravel()
        _, firsts, places = np.unique(flat.view(f"V{flat.itemsize}") if flat.dtype.names else flat, True, True)
        kinds = list(flat[firsts]) if flat.dtype.names else flat[firsts].tolist()
        return kinds, places.reshape(tiles.shape[::-1] if order == "xy" else tiles.shape)
    lines, in_rows = _lines(tiles, order)
    kinds, known = [], dict[Any, int]()
    places = np.empty((len(lines), len(lines[0]) if lines else 0), np.int32)
    for number, line in enumerate(lines):
        keys = [tile if isinstance(tile, str | int) else (id(tile),) for tile in line]
        for key, tile in zip(keys, line, strict=True):
            if key not in known:
                known[key] = len(kinds)
                kinds.append(tile)
        places[number] = [known[key] for key in keys]
    return kinds, places if in_rows else places.T


def read_tiles(
    tiles: Any, table: TileTable, order: Order, rules: Rules, roofed: bool
) -> tuple[list[Ground], NDArray[Any]]:
    """The different grounds, and an array indexed [y, x] of places in that list."""
    kinds, places = _distinct(tiles, order)
    pairs = [] if callable(table) else list(table.items() if isinstance(table, Mapping) else table)
    given: dict[Any, int] = {}
    grounds, numbers = [], []
    for place, tile in enumerate(kinds):
        try:
            found = (
                table(tile)
                if callable(table)
                else next((ground for key, ground in pairs if key is tile or key == tile), None)
            )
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


def lay(sim: Simulation, ground: Ground, rows: NDArray[np.bool_], over: bool) -> dict[tuple[int, int], int]:
    """Lay ground where an array indexed [y, x] is true, perhaps `over` other ground. Returns its things, by point."""
    where = rows.T if sim.order == "xy" else rows
    sim.set_fuel(ground.fuel, where)
    if over or ground.moisture != "dry":
        sim.set_moisture(ground.moisture, where)  # type: ignore[arg-type]
    if over or ground.roofed:
        sim.set_roof(bool(ground.roofed), where)
    if ground.liquid:
        sim.spill(ground.liquid, where)
    points = np.argwhere(rows).tolist() if ground.thing else []
    return {(x, y): sim.spawn(Position(x, y), *ground.thing) for y, x in points}
