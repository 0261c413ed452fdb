"""A whole set of rules, and how one is made from a preset and a game's changes."""

import functools
import os
from collections.abc import Iterator, Mapping
from importlib import resources
from typing import Any

from msgspec.structs import force_setattr

from .blasts import BlastRules
from .campfire import CampfireRules
from .crews import CrewRules
from .display import DisplayRules
from .errors import EmberfieldError, likeliest, shown, unknown
from .game import checked_game_table
from .gases import SMOKE, GasRules, SmokeRules, check_gases
from .harm import HarmRules, Material, MovementRules
from .lightning import LightningRules
from .own_fuels import make_way
from .reading import FilePath, RulesTable, convert, freeze, read_toml, to_plain, top_level
from .spread import FuelRules, SpreadRules, check_fuels
from .temperature import TemperatureRules
from .units import Scale
from .weather import WeatherRules

_PRESETS = resources.files(__package__) / "presets"
_DEFAULT = "tabletop"


class Rules(RulesTable, frozen=True):
    """Every figure that the engine plays by. Make one with `load_rules`."""

    base: str
    """The preset that these started from."""
    scale: Scale
    spread: SpreadRules
    fuels: dict[str, FuelRules]
    harm: HarmRules
    materials: dict[str, Material]
    movement: MovementRules
    smoke: SmokeRules
    temperature: TemperatureRules
    campfire: CampfireRules
    weather: WeatherRules
    crews: CrewRules
    blasts: BlastRules
    lightning: LightningRules
    display: DisplayRules
    gases: dict[str, GasRules]
    game: dict[str, Any] = {}  # noqa: RUF012
    """The game's own figures, which the engine only keeps."""

    def __post_init__(self) -> None:
        check_fuels(self.fuels, self.spread)
        check_gases(self.gases)
        force_setattr(self, "game", checked_game_table(self.game))
        freeze(self)

    @property
    def every_gas(self) -> dict[str, GasRules]:
        """Smoke's row, and those of `gases`."""
        return {SMOKE: self.smoke, **self.gases}


RulesSource = Rules | FilePath | Mapping[str, Any]


def presets() -> list[str]:
    """The names of the built-in rules."""
    return sorted(folder.name for folder in _PRESETS.iterdir() if folder.is_dir())


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}


@functools.cache
def _preset(name: str) -> dict[str, Any]:
    """A preset is a folder of files, each with its changes to the default."""
    if name not in presets():
        raise unknown("rules preset", name, presets())
    files = sorted((_PRESETS / name).iterdir(), key=lambda file: file.name)
    tables = [read_toml(file) for file in files if file.name.endswith(".toml")]
    return dict(functools.reduce(_merged, [*tables, {"base": name}], {} if name == _DEFAULT else _preset(_DEFAULT)))


def _misspellings(base: Any, changes: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """The path of each new row whose name is like that of one in the preset, with that name."""
    if isinstance(base, dict) and isinstance(changes, dict):
        for key, value in changes.items():
            if key in base:
                yield from _misspellings(base[key], value, f"{path}{key}.")
            elif isinstance(value, dict) and (meant := likeliest(key, base)):
                yield f"{path}{key}", meant


def _changed(base: dict[str, Any], changes: dict[str, Any], place: str) -> Rules:
    """A misspelt name makes a new row, so it shows only as a row that is incomplete or has no effect."""
    base = base | {"fuels": make_way(base["fuels"], changes.get("fuels"))} if "fuels" in changes else base
    try:
        rules = convert(_merged(base, changes), Rules, place)
    except EmberfieldError as error:
        for path, meant in _misspellings(base, changes):
            if str(error).startswith(f"{place}: {path}: ") and "unknown key" not in str(error):
                raise EmberfieldError(f"{error}; did you mean {meant!r}?") from None
        raise
    usual = [name for name, row in base["fuels"].items() if not row.get("replaceable")]
    for name, fuel in rules.fuels.items():
        like_bare = not (name in base["fuels"] or fuel.burns or fuel.solid or fuel.water)
        if like_bare and "glyph" not in changes["fuels"][name] and (like := likeliest(name, usual, 0.8)):
            raise EmberfieldError(f"{place}: fuels.{name}: did you mean {like!r}? If it is new, give it a glyph")
    for name in rules.gases.keys() - base["gases"].keys():
        if "colour" not in changes["gases"][name] and (like := likeliest(name, [SMOKE, *base["gases"]], 0.8)):
            raise EmberfieldError(f"{place}: gases.{name}: did you mean {like!r}? If it is new, give it a colour")
    for name in rules.crews.digging_ticks:
        if name not in rules.fuels:
            raise EmberfieldError(f"{place}: crews.digging_ticks: {unknown('fuel', name, rules.fuels)}")
    return rules


def load_rules(source: RulesSource = _DEFAULT, *, place: str = "rules") -> Rules:
    """Rules from a preset's name, a TOML file or a dict. The last two hold changes to the preset named by `base`."""
    if isinstance(source, Rules):
        return convert(to_plain(source, place), Rules, place)
    if isinstance(source, Mapping):
        changes = to_plain(source, place)
    elif not isinstance(source, str | os.PathLike):
        raise EmberfieldError(f"{place}: give a preset's name, a TOML file or a dict, not {shown(source)}")
    elif isinstance(source, str) and source.isidentifier():
        changes = {"base": source}
    else:
        changes = read_toml(source)
        place = str(source)
    try:
        base = _preset(str(changes.get("base", _DEFAULT)))
    except EmberfieldError as error:
        raise EmberfieldError(f"{place}: {error}") from None
    if isinstance(source, Mapping):
        return _changed(base, changes, place)
    with top_level(["base"]):
        return _changed(base, changes, place)
