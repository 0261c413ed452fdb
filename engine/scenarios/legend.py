"""What each tile of a level stands for."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ...components.base import COMPONENTS
from ...rules import Rules
from ...rules.errors import EmberfieldError, likeliest, look_up, unknown
from ...rules.reading import FilePath, Table, convert
from ...rules.spread import Moisture
from ..saves.files import attempt
from .levels import PICTURES, LevelFile, Tile, glyphs, read_picture, read_rexpaint, read_text_level, spelling
from .steps import located
from .tiled import read_tiled

OTHERS = "..."
"""The key for every tile that has none of its own."""
READERS = {".tmx": read_tiled, ".xp": read_rexpaint} | dict.fromkeys(PICTURES, read_picture)
_NOT_READ = {
    **dict.fromkeys((".tmj", ".json", ".ldtk"), "save the level as a Tiled .tmx file"),
    **dict.fromkeys((".jpg", ".jpeg"), "a JPEG does not keep its colours exactly; save the level as a PNG"),
}

Entries = dict[str, str | dict[str, Any]]


def read_level(path: FilePath, spaces: bool = True) -> LevelFile:
    """The tiles of a Tiled map, a REXPaint file or a picture. Any other is text, where `spaces` may be cells."""
    with attempt("read", path), located(str(path)):
        suffix = Path(path).suffix.lower()
        if suffix in _NOT_READ:
            raise EmberfieldError(_NOT_READ[suffix])
        return READERS[suffix](Path(path)) if suffix in READERS else read_text_level(Path(path), spaces)


class Meaning(Table, frozen=True):
    """What a glyph stands for. Any other keys beside these are one more command."""

    ground: str | None = None
    moisture: Moisture | None = None
    roof: bool | Literal["thatch"] = False
    liquid: str | None = None
    torch: bool | str = False
    """True, or the name of whoever is to blame."""
    commands: tuple[dict[str, Any], ...] = ()

    def __post_init__(self) -> None:
        if isinstance(self.torch, str) and self.torch.lower() in ("true", "false"):
            raise ValueError(f"torch: write {self.torch.lower()} without quotes; text names whoever is to blame")

    def terrain(self) -> Iterator[dict[str, Any]]:
        if self.ground is not None:
            yield {"do": "set_fuel", "fuel": self.ground}
        if self.moisture is not None:
            yield {"do": "set_moisture", "moisture": self.moisture}
        if self.roof:
            yield {"do": "set_roof", "thatched": self.roof == "thatch"}
        if self.liquid is not None:
            yield {"do": "spill", "liquid": self.liquid}

    def torches(self) -> Iterator[dict[str, Any]]:
        if self.torch:
            yield {"do": "ignite"} if self.torch is True else {"do": "ignite", "by": self.torch}


def _meaning(entry: str | dict[str, Any], rules: Rules) -> Meaning:
    if isinstance(entry, str):
        return Meaning(liquid=entry) if look_up("fuel", entry, rules.fuels).liquid else Meaning(ground=entry)
    own = {key: value for key, value in entry.items() if key in Meaning.__struct_fields__}
    rest = {key: value for key, value in entry.items() if key not in own}
    keys = [*Meaning.__struct_fields__, "do", "name", "tick"]
    if "do" not in rest and (strays := [key for key in rest if key not in keys and not key[:1].isupper()]):
        if strays[0] == "fuel":
            raise EmberfieldError("unknown key 'fuel'; write 'ground', or 'liquid' for what is spilt on it")
        raise unknown("key", strays[0], [*keys, *COMPONENTS])
    meaning = convert(own, Meaning, "")
    if meaning.ground in rules.fuels and rules.fuels[meaning.ground].liquid:
        raise EmberfieldError(
            f'ground: {meaning.ground!r} lies on top of the ground; write liquid = "{meaning.ground}"'
        )
    return convert(own | {"commands": [rest, *meaning.commands]}, Meaning, "") if rest else meaning


def has_space(entries: Entries) -> bool:
    return any(glyphs(key, spaces=True) == " " for key in entries)


def _check_key(key: str, named_by: str) -> None:
    if key != OTHERS and named_by == "glyph" and len(key) != 1:
        raise EmberfieldError("a glyph is one character")
    if key != OTHERS and named_by == "colour" and not re.fullmatch("#[0-9a-f]{6}", key):
        raise EmberfieldError('a picture\'s tiles are named by their colours, as "#rrggbb"')


def read_legend(entries: Entries, rules: Rules, named_by: str) -> tuple[dict[str, Meaning], set[str]]:
    """The fuels' own keys, then the file's in its order; and which of them are the file's."""
    own: dict[str, Meaning] = {}
    for written, entry in entries.items():
        with located(f"legend.{written!r}"):
            key = spelling(written, named_by)
            _check_key(key, named_by)
            if key in own:
                raise EmberfieldError(f"this {named_by} is given twice")
            own[key] = _meaning(entry, rules)
    keys = {name: spelling(getattr(fuel, named_by, name), named_by) for name, fuel in rules.fuels.items()}
    firm = {key for name, key in keys.items() if not rules.fuels[name].replaceable}
    keys = {name: key for name, key in keys.items() if not (key in firm and rules.fuels[name].replaceable)}
    uses = Counter(keys.values())  # one that two fuels share needs an entry
    fuels = {key: _meaning(name, rules) for name, key in keys.items() if uses[key] == 1 and key not in own}
    return dict(sorted(fuels.items())) | own, set(own)


def _unnamed(tiles: list[Tile], named_by: str, legend: dict[str, Meaning]) -> EmberfieldError:
    """For the first of some tiles, in reading order."""
    cell, tile = min(((int(tile.mask.argmax()), tile) for tile in tiles), key=lambda each: each[0])
    y, x = np.unravel_index(cell, tile.layer.shape)
    name = tile.names[named_by == "class"]
    if named_by == "glyph":
        return EmberfieldError(f"{name!r} at ({x}, {y}) is not in the legend, which has {' '.join(legend)}")
    meant = likeliest(name, legend) if named_by == "class" else None
    advice = f"did you mean {meant!r}?" if meant else f'write "{name}" = "grass", say, or "{OTHERS}" for all others'
    return EmberfieldError(f"the {named_by} {name!r} at ({x}, {y}) is not in the legend; {advice}")


def name_tiles(level: LevelFile, legend: dict[str, Meaning], own: set[str]) -> list[tuple[str, Tile]]:
    """Each tile that stands for something, with its key. A layer's name never outweighs a tile's class."""
    named = []
    strays = []
    for tile in level.tiles:
        keys = [spelling(name, level.named_by) for name in tile.names]
        keys = [key for key in keys if key in own] if tile.unnamed == "absent" else [*keys, OTHERS]
        if key := next((key for key in keys if key in legend), None):
            named.append((key, tile))
        elif tile.unnamed == "error":
            strays.append(tile)
    if strays:
        raise _unnamed(strays, level.named_by, legend)
    if level.named_by == "class" and level.tiles and not named:
        examples = " or ".join(f'"{name}" = "grass"' for name in level.tiles[0].names)
        raise EmberfieldError(
            f"none of its tiles has a class or is in the legend; write {examples}, or open it with 'emberfield demo'"
        )
    return named
