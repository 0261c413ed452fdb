"""A Tiled map's XML, made whole and plain before PyTMX sees it."""

import os
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...rules.errors import EmberfieldError
from .levels import check_size

TILE_NUMBER = (1 << 28) - 1
"""The bits above are for flips, and for the turns of a hex, which PyTMX leaves in."""
_IN_PROPERTIES = "in Tiled's Map > Map Properties"


def _check_supported(root: Element) -> None:
    if root.tag != "map":
        raise EmberfieldError("not a Tiled map")
    if root.get("infinite") == "1":
        raise EmberfieldError(f"it is an infinite map; {_IN_PROPERTIES}, turn Infinite off")
    if root.get("orientation") == "staggered":
        raise EmberfieldError("a staggered isometric map has no rows and columns; use an isometric or a hexagonal one")
    if any(data.get("compression") == "zstd" or not data.get("encoding") for data in root.findall(".//layer/data")):
        raise EmberfieldError(f"its layers are in a format that cannot be read; {_IN_PROPERTIES}, choose CSV")
    check_size(int(root.attrib["width"]), int(root.attrib["height"]))


def _part(folder: Path, source: str, what: str, suffix: str) -> Element:
    try:
        return ElementTree.parse(folder / source).getroot()
    except OSError as error:
        raise EmberfieldError(f"cannot read its {what} {source}: {error.strerror}") from None
    except ElementTree.ParseError as error:
        raise EmberfieldError(f"its {what} {source} is not a {suffix} file: {error}") from None


def _take_in(tileset: Element, folder: Path) -> None:
    """Put a tileset's own file in the place of the map's reference to it."""
    source = tileset.attrib.pop("source")
    own = _part(folder, source, "tileset", ".tsx")
    for image in own.iter("image"):
        image.set("source", os.path.join(os.path.dirname(source), image.get("source", "")))
    tileset.attrib.update(own.attrib)
    tileset.extend(own)


def _template(source: str, root: Element, folder: Path) -> Element:
    """The object in a template's file, with its tile numbered as in the map."""
    template = _part(folder, source, "template", ".tx")
    if (model := template.find("object")) is None:
        raise EmberfieldError(f"its template {source} has no object")
    if (own := template.find("tileset")) is not None and "gid" in model.attrib:
        wanted = ((folder / source).parent / own.attrib["source"]).resolve()
        tilesets = root.findall("tileset[@source]")
        shared = [each for each in tilesets if (folder / each.attrib["source"]).resolve() == wanted]
        if not shared:
            raise EmberfieldError(f"its template {source} uses a tileset that the map does not have")
        number = (int(model.attrib["gid"]) & TILE_NUMBER) - int(own.attrib["firstgid"])
        model.set("gid", str(int(shared[0].attrib["firstgid"]) + number))
    return model


def _fill_in_templates(root: Element, folder: Path) -> None:
    instances = root.findall(".//object[@template]")
    models = {source: _template(source, root, folder) for source in {each.attrib["template"] for each in instances}}
    for each in instances:
        model = models[each.attrib.pop("template")]
        each.attrib = model.attrib | each.attrib
        each.extend(model)


def _pass_down_offsets(parent: Element, above: complex = 0) -> None:
    """Give each layer of objects a `shift`: its offset with its groups'. PyTMX allows only whole offsets."""
    for layer in (*parent.findall("group"), *parent.findall("objectgroup")):
        shift = above + complex(float(layer.attrib.pop("offsetx", 0)), float(layer.attrib.pop("offsety", 0)))
        layer.set("shift", str(shift))
        _pass_down_offsets(layer, shift)


def whole_map(path: Path) -> Element:
    """Custom properties are dropped: none is used, and PyTMX refuses those of some names and types."""
    root = ElementTree.parse(path).getroot()
    _check_supported(root)
    _fill_in_templates(root, path.parent)
    for tileset in root.findall("tileset[@source]"):
        _take_in(tileset, path.parent)
    for owner in [*root.findall(".//properties/.."), *root.findall(".//imagelayer/..")]:
        owner[:] = [child for child in owner if child.tag not in ("properties", "imagelayer")]
    for tile in root.findall("tileset/tile"):  # PyTMX would take a tile's collision shapes for objects on the map
        tile[:] = tile.findall("image")
    for layer in root.iter("layer"):  # a tile is in its cell, wherever it is drawn
        layer.attrib.update(offsetx="0", offsety="0")
    for hidden in root.findall(".//group[@visible='0']//*"):
        hidden.set("visible", "0")
    for ellipse in root.findall(".//object[ellipse]"):
        ellipse.set("shape", "ellipse")
    _pass_down_offsets(root)
    return root


def files_named_in(path: Path) -> list[Path]:
    """A map's tilesets, templates and pictures; none if it cannot be read."""
    try:
        elements = [*ElementTree.parse(path).iter(), *whole_map(path).iter("image")]
    except (OSError, ValueError, KeyError, EmberfieldError, ElementTree.ParseError):
        return []
    return [path.parent / name for each in elements for key in ("source", "template") if (name := each.get(key))]
