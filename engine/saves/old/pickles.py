"""A game's pickles name our classes by module and give their fields by position, so both are stored data.

New pickles name only `emberfield`, and give the rules' figures by name. Those of format 1 name the modules of the time.
"""

import copyreg
import functools
import importlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any

from msgspec.structs import astuple

from ....components.ground import CellLog
from ....rules import Rules, load_rules
from ....rules.charge import Charge
from ....rules.grid import Grid
from ....rules.reading import Rows, RulesTable, convert, to_plain
from ....rules.region import Region
from ....rules.temperature import TemperatureRisk
from ...bridge.cast import Cast, Role
from ...scenarios.scenario import Script
from ...scenarios.steps import Named, Step
from .format1_names import MODULES, RULES
from .rules import completed, completed_rules, lifted_rules, shape_of

INNER: dict[str, type] = {
    "Cast": Cast,
    "CellLog": CellLog,
    "Charge": Charge,
    "Grid": Grid,
    "Named": Named,
    "Region": Region,
    "Role": Role,
    "Rows": Rows,
    "Script": Script,
    "Step": Step,
    "TemperatureRisk": TemperatureRisk,
}
"""The classes that pickles hold and the API does not name. A key is stored data: it stays if its class is renamed."""
TABLES: dict[str, type[RulesTable]] = {kind.__name__: kind for kind in RulesTable.__subclasses__()}
"""The classes of the rules. One that is renamed needs a row for its old name."""


def _tables_in(table: RulesTable) -> Iterator[RulesTable]:
    """Apart from rows."""
    yield table
    for part in astuple(table):
        if isinstance(part, RulesTable):
            yield from _tables_in(part)


@functools.cache
def _defaults(kind: type) -> Any:
    """For a part of the rules that is pickled alone, and so names no preset."""
    return to_plain(next((table for table in _tables_in(load_rules()) if type(table) is kind), None))


def _rules_table(name: str, figures: dict[str, Any]) -> RulesTable:
    """What a new pickle calls."""
    kind = TABLES[name]
    if kind is Rules:
        return convert(completed_rules(figures), Rules, "rules")
    return convert(completed(figures, shape_of(kind), _defaults(kind), older=False), kind, name)


def _reduce_table(table: RulesTable) -> tuple[Any, ...]:
    return _rules_table, (type(table).__name__, to_plain(table))


def _as_pickled(value: Any) -> Any:
    if isinstance(value, RulesTable):
        value = vars(value).get("pickled") or to_plain(value)
    if isinstance(value, dict):
        return {key: _as_pickled(each) for key, each in value.items()}
    return tuple(map(_as_pickled, value)) if isinstance(value, tuple) else value


def _old_table(name: str, *values: Any) -> Any:
    """A pickle of format 1 makes the inner tables first. Each remembers its figures until the preset is known."""
    figures = dict(zip(RULES[name].split(), map(_as_pickled, values), strict=True))
    if (kind := TABLES.get(name)) is None:
        return figures
    if kind is Rules:
        return convert(lifted_rules(figures), Rules, "rules")
    table = convert(completed(figures, shape_of(kind), _defaults(kind), older=True), kind, name)
    vars(table)["pickled"] = figures
    return table


def _old_module(name: str) -> ModuleType:
    with suppress(ModuleNotFoundError):
        return importlib.import_module(name)
    return sys.modules.setdefault(name, ModuleType(name, "Only for old pickles."))


def name_for_pickles(package: ModuleType) -> None:
    """Call it once, when the package has all its public names."""
    public = {name: kind for name in package.__all__ if isinstance(kind := getattr(package, name), type)}
    hidden: dict[str, Any] = {f"_{name}": kind for name, kind in INNER.items()} | {"_rules_table": _rules_table}
    for name, stored in (public | hidden).items():
        stored.__module__ = package.__name__
        stored.__qualname__ = name
        setattr(package, name, stored)
    for name, table in TABLES.items():
        copyreg.pickle(table, _reduce_table)
        if name in RULES:
            table.from_positions = functools.partial(_old_table, name)
    today = {name: functools.partial(_old_table, name) for name in RULES} | TABLES | INNER | public
    for module, names in MODULES.items():
        found = vars(_old_module(f"{package.__name__}.{module}"))
        for name in names.split():
            found.setdefault(name, today[name])
