"""Saved rules keep every figure that they have. What they lack comes from the preset that they name."""

import functools
from typing import Any

from msgspec import inspect as types

from ....rules import Rules, load_rules, presets
from ....rules.reading import to_plain
from ....rules.spread import MAX_FUELS
from .format1_names import ROWS

Plain = dict[str, Any]

MOVED_FIGURES: dict[str, str] = {}
"""From a figure's or a table's path in format 1 to today's, such as "smoke.opaque": "gases.smoke.opaque"."""
BY_FUEL = ("fuels", "crews.digging_ticks")
"""The tables whose rows are named after fuels."""

shape_of = functools.cache(types.type_info)


def _option(shape: types.Type, *wanted: type) -> Any:
    options = shape.types if isinstance(shape, types.UnionType) else (shape,)
    return next((option for option in options if isinstance(option, wanted)), None)


def completed(saved: Any, shape: types.Type, preset: Any, *, older: bool) -> Any:
    """Plain data of some `shape`, with what it lacks. If it is `older`, it gains new rows and loses dropped figures."""
    if isinstance(saved, list | tuple) and (items := _option(shape, types.VarTupleType, types.ListType)):
        alike = preset if isinstance(preset, list | tuple) and len(preset) == len(saved) else [None] * len(saved)
        return [completed(each, items.item_type, like, older=older) for each, like in zip(saved, alike, strict=True)]
    if not isinstance(saved, dict):
        return saved
    preset = preset if isinstance(preset, dict) else {}
    if table := _option(shape, types.DictType):
        rows = {name: completed(row, table.value_type, preset.get(name), older=older) for name, row in saved.items()}
        return preset | rows if older and preset.keys() - rows.keys() else rows
    if struct := _option(shape, types.StructType):
        fields = {field.encode_name: field.type for field in struct.fields}
        known = {key: completed(saved[key], fields[key], preset.get(key), older=older) for key in saved.keys() & fields}
        return preset | ({} if older else saved) | known
    return saved


def _preset_of(saved: Plain) -> Plain:
    base = saved.get("base")
    preset: Plain = to_plain(load_rules(base) if base in presets() else load_rules())
    return preset


def completed_rules(saved: Plain) -> Plain:
    """Of today's format. Their rows stay as they are, since the ground refers to fuels by number."""
    rules: Plain = completed(saved, shape_of(Rules), _preset_of(saved), older=False)
    return rules


def _table_at(rules: Plain, path: str) -> Plain:
    """It is made if it is not there. One that is not a table is left for the check of the rules to refuse."""
    for key in filter(None, path.split(".")):
        rules = inner if isinstance(inner := rules.setdefault(key, {}), dict) else {}
    return rules


def _make_way(preset: Plain, saved: Plain) -> None:
    """Take out of a preset whatever a game's own rows stand in for, or leave no room for."""
    fuels = _table_at(saved, "fuels")
    new = preset["fuels"].keys() - fuels.keys()
    spellings = {str(name).casefold() for name in fuels}
    left_out = {name for name in new if name.casefold() in spellings}
    if len(fuels) + len(new - left_out) > MAX_FUELS:
        left_out = new  # all, as one may burn into another
    own = {table: _table_at(saved, table).keys() - set(names.split()) for table, names in ROWS.items()}
    for path, names in (own | dict.fromkeys(BY_FUEL, own["fuels"] | left_out)).items():
        for name in names:
            _table_at(preset, path).pop(name, None)
    for name, row in preset["fuels"].items():
        preset["fuels"][name] = {key: each for key, each in row.items() if each not in list(left_out)}


def lifted_rules(saved: Plain) -> Plain:
    """From format 1. `saved` is changed."""
    preset = _preset_of(saved)
    _make_way(preset, saved)
    for old, new in MOVED_FIGURES.items():
        source, _, old_key = old.rpartition(".")
        target, _, new_key = new.rpartition(".")
        if old_key in _table_at(saved, source):
            _table_at(saved, target)[new_key] = _table_at(saved, source).pop(old_key)
    rules: Plain = completed(saved, shape_of(Rules), preset, older=True)
    return rules
