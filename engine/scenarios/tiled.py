"""Maps from the Tiled editor, read with PyTMX."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import EmberfieldError
from .levels import LevelFile, Tile, check_size, library

_TILE_NUMBER = (1 << 28) - 1
"""The bits above are for flips, and for the turns of a hex, which PyTMX leaves in."""
_IN_PROPERTIES = "in Tiled's Map > Map Properties"


def _check_supported(root: ElementTree.Element) -> None:
    if root.tag != "map":
        raise EmberfieldError("not a Tiled map")
    if root.get("infinite") == "1":
        raise EmberfieldError(f"it is an infinite map; {_IN_PROPERTIES}, turn Infinite off")
    if root.get("orientation") == "staggered":
        raise EmberfieldError("a staggered isometric map has no rows and columns; use an isometric or a hexagonal one")
    if any(data.get("compression") == "zstd" or not data.get("encoding") for data in root.findall(".//layer/data")):
        raise EmberfieldError(f"its layers are in a format that cannot be read; {_IN_PROPERTIES}, choose CSV")
    check_size(int(root.attrib["width"]), int(root.attrib["height"]))


def _take_in(tileset: ElementTree.Element, folder: Path) -> None:
    """Put a tileset's own file in the place of the map's reference to it."""
    source = tileset.attrib.pop("source")
    try:
        own = ElementTree.parse(folder / source).getroot()
    except OSError as error:
        raise EmberfieldError(f"cannot read its tileset {source}: {error.strerror}") from None
    except ElementTree.ParseError as error:
        raise EmberfieldError(f"its tileset {source} is not a .tsx file: {error}") from None
    for image in own.iter("image"):
        image.set("source", os.path.join(os.path.dirname(source), image.get("source", "")))
    tileset.attrib.update(own.attrib)
    tileset.extend(own)


def _parse(path: Path) -> Any:
    """Custom properties are dropped first: none is used, and PyTMX refuses those of some names and types."""
    root = ElementTree.parse(path).getroot()
    _check_supported(root)
    for tileset in root.findall("tileset[@source]"):
        _take_in(tileset, path.parent)
    for owner in root.findall(".//properties/.."):
        owner[:] = [child for child in owner if child.tag != "properties"]
    for tile in root.findall("tileset/tile"):  # PyTMX would take a tile's collision shapes for objects on the map
        tile[:] = tile.findall("image")
    for hidden in root.findall(".//group[@visible='0']//*"):
        hidden.set("visible", "0")
    tiled = library("pytmx").TiledMap(load_all=False, invert_y=False)
    tiled.filename = str(path)
    return tiled.parse_xml(root)


def _near(centres: NDArray[Any], middle: float, size: float) -> slice:
    """The rows or columns that an object may cover or be nearest to, with two to spare for staggered ones."""
    first, last = np.searchsorted(centres, (middle - abs(size) / 2, middle + abs(size) / 2)).tolist()
    return slice(max(first - 2, 0), last + 2)


class _Reader:
    def __init__(self, path: Path) -> None:
        self.map = _parse(path)
        self._folder = path.parent
        self.hex = self.map.orientation == "hexagonal"
        self._numbers = np.array([self.map.tiledgidmap.get(gid, 0) for gid in range(self.map.maxgid)]) & _TILE_NUMBER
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
            tileset = max((each for each in self.map.tilesets if each.firstgid <= number), key=lambda s: s.firstgid)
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

    def objects(self, layer: Any) -> Iterator[Tile]:
        """A rectangle is the cells whose middles it covers, and any other object the cell nearest its own."""
        xs, ys = self._centres()
        columns = xs[0]
        rows = ys[:, 0].copy()
        kinds: dict[tuple[str, ...], NDArray[np.bool_]] = {}
        for each in layer:
            own = vars(each)
            kind = own.get("class") or own.get("type") or self._class(int(self._numbers[each.gid]))
            if not (names := tuple(filter(None, (each.name, kind, layer.name)))):
                continue
            if names not in kinds:
                kinds[names] = np.zeros(xs.shape, np.bool_)
            x = each.x + each.width / 2
            y = each.y + each.height / (-2 if each.gid else 2)  # a tile's y is that of its foot
            near = _near(rows, y, each.height), _near(columns, x, each.width)
            mask = kinds[names][near]
            across = abs(xs[near] - x)
            down = abs(ys[near] - y)
            covered = (across < each.width / 2) & (down < each.height / 2)
            if each.gid or "points" in own or not covered.any():
                mask.flat[np.argmin(across**2 + down**2)] = True
            else:
                mask |= covered
        yield from (Tile(names, self.upright(mask), True, "absent") for names, mask in kinds.items())


def read_tiled(path: Path) -> LevelFile:
    pytmx = library("pytmx")
    try:
        reader = _Reader(path)
        layers = reader.map.layers
        tiles = [tile for layer in layers if isinstance(layer, pytmx.TiledTileLayer) for tile in reader.tiles(layer)]
        tiles += [tile for layer in reader.map.objectgroups if layer.visible for tile in reader.objects(layer)]
    except (EmberfieldError, OSError):
        raise
    except Exception as error:  # PyTMX has no error of its own
        raise EmberfieldError(f"not a whole Tiled map: {error}") from None
    height, width = reader.upright(np.zeros((reader.map.height, reader.map.width), np.bool_)).shape
    return LevelFile(width, height, tiles, "class", reader.hex)
