"""Maps from the Tiled editor, read with PyTMX."""

import cmath
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import EmberfieldError
from .levels import LevelFile, Tile, library
from .tiled_xml import TILE_NUMBER, whole_map


def _parse(path: Path) -> Any:
    tiled = library("pytmx").TiledMap(load_all=False, invert_y=False)
    tiled.filename = str(path)
    return tiled.parse_xml(whole_map(path))


def _near(centres: NDArray[Any], middle: float, size: float) -> slice:
    """The rows or columns that an object may cover or be nearest to, with two to spare for staggered ones."""
    first, last = np.searchsorted(centres, (middle - abs(size) / 2, middle + abs(size) / 2)).tolist()
    return slice(max(first - 2, 0), last + 2)


class _Reader:
    def __init__(self, path: Path) -> None:
        self.map = _parse(path)
        self._folder = path.parent
        self.hex = self.map.orientation == "hexagonal"
        self._numbers = np.array([self.map.tiledgidmap.get(gid, 0) for gid in range(self.map.maxgid)]) & TILE_NUMBER
        """For each of PyTMX's own ids, the tile's number in the file."""
        self._described = {int(self._numbers[gid]): fields for gid, fields in self.map.tile_properties.items()}

    def upright(self, rows: NDArray[Any]) -> NDArray[Any]:
        """Our hexes lie in rows, of which the odd ones are shifted."""
        if self.hex and self.map.staggeraxis == "x":
            rows = rows.T
        return np.pad(rows, ((1, 0), (0, 0))) if self.hex and self.map.staggerindex == "even" else rows

    def _class(self, number: int) -> str:
        fields = self._described.get(number, {})
        return str(fields.get("class") or fields.get("type") or "")

    def _tileset(self, number: int) -> Any:
        return max((each for each in self.map.tilesets if each.firstgid <= number), key=lambda each: each.firstgid)

    def _picture(self, tileset: Any, number: int) -> tuple[str, tuple[int, int, int, int] | None] | None:
        if own := self._described.get(number, {}).get("source"):
            return str(self._folder / own), None
        if not tileset.source:
            return None
        width = tileset.tilewidth + tileset.spacing
        height = tileset.tileheight + tileset.spacing
        columns = tileset.columns or max((tileset.width - tileset.margin + tileset.spacing) // width, 1)
        row, column = divmod(number - tileset.firstgid, columns)
        part = (tileset.margin + column * width, tileset.margin + row * height, tileset.tilewidth, tileset.tileheight)
        return str(self._folder / tileset.source), part

    def tiles(self, layer: Any) -> Iterator[Tile]:
        numbers = self.upright(self._numbers[np.array(layer.data).reshape(self.map.height, self.map.width)])
        if not layer.visible:
            if layer.name and numbers.any():
                yield Tile((layer.name,), numbers > 0, True, "absent")
            return
        for number in np.unique(numbers[numbers > 0]).tolist():
            tileset = self._tileset(number)
            kind = self._class(number)
            names = tuple(filter(None, (f"{tileset.name}:{number - tileset.firstgid}", kind, layer.name)))
            yield Tile(names, numbers, number, "error" if kind else "decoration", self._picture(tileset, number))

    def _centres(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """Of every cell, in the pixels that objects are placed by."""
        tiled = self.map
        rows, columns = np.indices((tiled.height, tiled.width))
        width = tiled.tileheight if tiled.orientation == "isometric" else tiled.tilewidth
        height = tiled.tileheight
        shifted = tiled.staggerindex == "odd"
        if self.hex and tiled.staggeraxis == "x":
            across = columns * (width + tiled.hexsidelength) / 2 + width / 2
            return across, (rows + 0.5 + (columns % 2 == shifted) / 2) * height
        if self.hex:
            down = rows * (height + tiled.hexsidelength) / 2 + height / 2
            return (columns + 0.5 + (rows % 2 == shifted) / 2) * width, down
        return (columns + 0.5) * width, (rows + 0.5) * height

    def _from_screen(self, offset: complex) -> complex:
        """To the pixels that objects are placed by, which on an isometric map run along its axes."""
        if self.map.orientation != "isometric":
            return offset
        across = offset.real * self.map.tileheight / self.map.tilewidth
        return complex(offset.imag + across, offset.imag - across)

    def _middle(self, thing: Any, turn: complex) -> complex:
        """Of an object, from its x and y, about which it is turned."""
        if points := vars(thing).get("points"):
            xs, ys = zip(*points, strict=True)
            return turn * complex((min(xs) + max(xs)) / 2 - thing.x, (min(ys) + max(ys)) / 2 - thing.y)
        if not thing.gid:
            return turn * complex(thing.width, thing.height) / 2
        anchor = vars(self._tileset(int(self._numbers[thing.gid]))).get("objectalignment", "unspecified")
        if anchor == "unspecified":
            anchor = "bottom" if self.map.orientation == "isometric" else "bottomleft"
        across = ("left" in anchor) - ("right" in anchor)
        down = ("top" in anchor) - ("bottom" in anchor)
        return self._from_screen(turn * complex(across * thing.width, down * thing.height) / 2)

    def objects(self, layer: Any) -> Iterator[Tile]:
        """A rectangle or an ellipse is the cells whose middles it covers, and any other object the nearest cell."""
        xs, ys = self._centres()
        columns = xs[0]
        rows = ys[:, 0].copy()
        offset = self._from_screen(complex(layer.shift))
        kinds: dict[tuple[str, ...], NDArray[np.bool_]] = {}
        for each in layer:
            own = vars(each)
            kind = own.get("class") or own.get("type") or self._class(int(self._numbers[each.gid]))
            if not (names := tuple(filter(None, (each.name, kind, layer.name) if layer.visible else (layer.name,)))):
                continue
            if names not in kinds:
                kinds[names] = np.zeros(xs.shape, np.bool_)
            turn = cmath.rect(1, math.radians(each.rotation))
            middle = complex(each.x, each.y) + offset + self._middle(each, turn)
            width, height = (math.hypot(each.width, each.height),) * 2 if each.rotation else (each.width, each.height)
            near = _near(rows, middle.imag, height), _near(columns, middle.real, width)
            mask = kinds[names][near]
            away = np.round((xs[near] + 1j * ys[near] - middle) / turn, 6)
            covered = (abs(away.real) < each.width / 2) & (abs(away.imag) < each.height / 2)
            if own.get("shape") == "ellipse":
                covered &= np.hypot(away.real * each.height, away.imag * each.width) < each.width * each.height / 2
            if each.gid or "points" in own or not covered.any():
                mask.flat[np.argmin(abs(away))] = True
            else:
                mask |= covered
        yield from (Tile(names, self.upright(mask), True, "absent") for names, mask in kinds.items())


def read_tiled(path: Path) -> LevelFile:
    pytmx = library("pytmx")
    try:
        reader = _Reader(path)
        layers = reader.map.layers
        tiles = [tile for layer in layers if isinstance(layer, pytmx.TiledTileLayer) for tile in reader.tiles(layer)]
        tiles += [tile for layer in reader.map.objectgroups for tile in reader.objects(layer)]
    except (EmberfieldError, OSError):
        raise
    except Exception as error:  # PyTMX has no error of its own
        raise EmberfieldError(f"not a whole Tiled map: {error}") from None
    height, width = reader.upright(np.zeros((reader.map.height, reader.map.width), np.bool_)).shape
    return LevelFile(width, height, tiles, "class", reader.hex)
