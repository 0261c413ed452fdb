"""Somebody's own level, and what they say that each kind of its tiles is."""

import colorsys
import functools
import os
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pygame

import emberfield as ef

from .art.paint import Array, Colour, rgb
from .catalogue import EVERYTHING

NOTHING = "nothing"
"""The meaning of a tile that leaves whatever is under it."""
_USUAL = {" ": "bare", "+": "door", "@": "villager", "█": "wall", "≈": "water", "♣": "forest", "♠": "forest"}
_THING = (255, 210, 63)
_HUES = {
    "wall": ((0, 0, 0), (90, 90, 90)),
    "bare": ((255, 255, 255), (200, 175, 120), (150, 125, 90)),
    "water": ((0, 0, 255), (60, 130, 210), (110, 200, 230)),
    "grass": ((0, 255, 0), (110, 175, 60)),
    "forest": ((0, 100, 0), (35, 90, 45)),
    "wood": ((130, 75, 25),),
    "lava": ((255, 0, 0), (255, 100, 0)),
}


@dataclass
class Kind:
    """The tiles that one key of the legend names."""

    key: str
    tiles: list[ef.Tile] = field(default_factory=list)
    meaning: str = NOTHING
    picture: pygame.Surface | None = None
    colour: Colour = (0, 0, 0)
    cells: int = 0


@functools.lru_cache(maxsize=32)
def _sheet(path: str) -> pygame.Surface | None:
    with suppress(OSError, pygame.error):
        return pygame.image.load(path)
    return None


def _picture(tile: ef.Tile) -> pygame.Surface | None:
    if not (tile.picture and (sheet := _sheet(tile.picture[0]))):
        return None
    part = sheet.get_rect().clip(tile.picture[1] or sheet.get_rect())
    if not part:
        return None
    picture = pygame.Surface(part.size, pygame.SRCALPHA)
    picture.blit(sheet, (0, 0), part)
    return picture


def _words(tile: ef.Tile) -> list[str]:
    words = [name.lower().replace(" ", "_") for name in tile.names]
    return [each for word in words for each in (word, word.removesuffix("s"))]


def _by_colour(colour: Colour) -> str:
    return min(_HUES, key=lambda name: ((np.array(_HUES[name]) - colour) ** 2).sum(axis=1).min())


class Legend:
    def __init__(self, path: Path, rules: str | None = None, seed: int = 0) -> None:
        """Each kind starts as a guess."""
        self.path = path
        self.level = ef.read_level(path)
        self.rules_source = rules or "roguelike"
        self.rules = ef.load_rules(self.rules_source)
        self.seed = seed
        self.indoors = False
        self.meanings = [NOTHING, *self.rules.fuels, *EVERYTHING]
        kinds: dict[str, Kind] = {}
        for tile in self.level.tiles:
            has_class = tile.unnamed == "error" and self.level.named_by == "class"
            key = tile.names[has_class]
            kinds.setdefault(key.casefold() if self.level.named_by == "class" else key, Kind(key)).tiles.append(tile)
        self.kinds = list(kinds.values())
        if not self.kinds:
            raise ef.EmberfieldError(f"{path}: it has no tiles")
        self.topmost = np.full((self.level.height, self.level.width), -1, np.int32)
        """For each cell, the place in `kinds` of what is seen there."""
        for index, kind in enumerate(self.kinds):
            for tile in kind.tiles:
                mask = tile.mask
                self.topmost[mask & ((self.topmost < 0) | (tile.unnamed != "absent"))] = index
                kind.cells += int(mask.sum())
            self._guess(kind)

    def _guess(self, kind: Kind) -> None:
        fuels = self.rules.fuels
        tile = kind.tiles[0]
        red, green, blue = colorsys.hsv_to_rgb(zlib.crc32(kind.key.encode()) % 97 / 97, 0.3, 0.55)
        kind.colour = int(red * 255), int(green * 255), int(blue * 255)
        kind.picture = _picture(tile)
        if self.level.named_by == "glyph":
            kind.meaning = ({fuel.glyph: name for name, fuel in fuels.items()} | _USUAL).get(kind.key, NOTHING)
        elif self.level.named_by == "colour":
            kind.colour = rgb(kind.key)
            kind.meaning = _by_colour(kind.colour)
        elif named := [word for word in _words(tile) if word in self.meanings]:
            kind.meaning = named[0]
        elif kind.picture and pygame.surfarray.array_alpha(kind.picture).mean() > 128:
            average = pygame.transform.average_color(kind.picture, consider_alpha=True)
            kind.meaning = _by_colour((average[0], average[1], average[2]))

    def _entry(self, meaning: str) -> str | dict[str, Any]:
        entry: dict[str, Any] = {}
        if meaning in self.rules.fuels:
            if not self.indoors:
                return meaning
            entry["liquid" if self.rules.fuels[meaning].liquid else "ground"] = meaning
        elif meaning != NOTHING:
            for fields in msgspec.json.decode(msgspec.json.encode(EVERYTHING[meaning])):
                entry[fields.pop("type")] = {key: each for key, each in fields.items() if each is not None} or True
            entry = {"name": entry.pop("Name")["text"]} | entry
        return entry | ({"roof": True} if self.indoors else {})

    def file(self, folder: Path) -> dict[str, Any]:
        """A scenario's file, for a folder."""
        source = self.path.absolute()
        with suppress(ValueError):  # on another drive
            source = Path(os.path.relpath(self.path, folder))
        rules = self.rules_source if self.rules_source in ef.presets() else os.path.abspath(self.rules_source)
        legend: dict[str, Any] = {" ": {}} if self.level.named_by == "glyph" else {}  # as the level was read
        legend |= {kind.key: self._entry(kind.meaning) for kind in self.kinds}
        return {
            "title": self.path.stem,
            "watch": "Your own level. Take the torch to it.",
            "ticks": 0,
            "seed": self.seed,
            "rules": rules,
            "map_file": source.as_posix(),
            "legend": legend,
        }

    def scenario(self) -> ef.Scenario:
        return ef.load_scenario(self.file(Path()))

    def colours(self) -> Array:
        """The level as it would now be, indexed [y, x, channel]. What has no meaning yet keeps a colour of its own."""
        rows = np.zeros((*self.topmost.shape, 3), np.uint8)
        own = np.array([*(kind.colour for kind in self.kinds), (0, 0, 0)], np.uint8)
        rows[:] = own[self.topmost]
        meanings = {id(tile): kind.meaning for kind in self.kinds for tile in kind.tiles}
        for tile in self.level.tiles:
            if fuel := self.rules.fuels.get(meanings[id(tile)]):
                rows[tile.mask] = np.array(rgb(fuel.colour)) // (1 + fuel.solid)
            elif meanings[id(tile)] != NOTHING:
                rows[tile.mask] = _THING
        return rows

    # What was said of a level is remembered for the next time that it is opened.

    def _memory(self, folder: Path) -> Path:
        return folder / f"legend-{zlib.crc32(os.fsencode(self.path.resolve())):08x}.json"

    def remember(self, folder: Path) -> None:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            said = (self.indoors, {kind.key: kind.meaning for kind in self.kinds})
            self._memory(folder).write_bytes(msgspec.json.encode(said))

    def recall(self, folder: Path) -> None:
        with suppress(OSError, msgspec.DecodeError):
            self.indoors, said = msgspec.json.decode(
                self._memory(folder).read_bytes(), type=tuple[bool, dict[str, str]]
            )
            for kind in self.kinds:
                if said.get(kind.key) in self.meanings:
                    kind.meaning = said[kind.key]
