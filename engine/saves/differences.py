"""Where two states differ, down to the cell or entity and the field."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...components.base import Component
from ...rules.grid import Point
from ...rules.reading import to_plain
from ...systems.cells.terrain import _decode
from ...systems.fire.ignition import Flame
from ...systems.gases.saving import rows_of
from ...systems.ground.comparing import Facts, differing_cells
from .state import Setup, State

ABSENT = "(absent)"


class Difference(NamedTuple):
    """One field that differs."""

    subject: str
    """Such as "cell (3, 4)", "entity 7" or "rules"."""
    field: str
    """Such as "burning" or "Health.hp"."""
    first: Any
    second: Any

    def __str__(self) -> str:
        first, second = (ABSENT if value == ABSENT else f"{value!r:.200}" for value in (self.first, self.second))
        return f"{f'{self.subject} {self.field}'.strip()}: {first} != {second}"


def compare(subject: str, first: Any, second: Any, field: str = "") -> Iterator[Difference]:
    """The innermost differences between two values of built-in types."""
    if first == second:
        return
    if isinstance(first, dict) and isinstance(second, dict):
        for key in first | second:
            inner = f"{field}.{key}" if field else str(key)
            yield from compare(subject, first.get(key, ABSENT), second.get(key, ABSENT), inner)
    elif isinstance(first, list | tuple) and isinstance(second, list | tuple):
        for index in range(max(len(first), len(second))):
            ours, theirs = (side[index] if index < len(side) else ABSENT for side in (first, second))
            yield from compare(subject, ours, theirs, f"{field}[{index}]")
    elif first == first or second == second:  # every NaN is the same
        yield Difference(subject, field, first, second)


def _by_name(components: list[Component]) -> dict[str, Any]:
    return {each.pop("type"): each for each in to_plain(components)}


def _entities(first: State, second: State) -> Iterator[Difference]:
    ours = dict(first.entities)
    theirs = dict(second.entities)
    for entity in sorted(ours | theirs):
        if ours.get(entity) != theirs.get(entity):
            left, right = (_by_name(side[entity]) if entity in side else ABSENT for side in (ours, theirs))
            yield from compare(f"entity {entity}", left, right)


def _flames(data: Any, setup: Setup) -> dict[Point, Any]:
    return {(x, y): {"small_flame": dict(zip(Flame.__struct_fields__, flame, strict=True))} for x, y, *flame in data}


def _gases(data: Any, setup: Setup) -> dict[Point, Any]:
    cells: dict[Point, Any] = {}
    for gas, cloud in data.items():
        for x, y, amount, blame in rows_of(cloud["cells"]).tolist():
            cells.setdefault((x, y), {})[gas] = {"amount": amount, "blame": blame}
    return cells


def _apart_from_cells(gases: Any) -> Any:
    return {gas: cloud | {"cells": None} for gas, cloud in gases.items()}


def _terrain(data: Any, setup: Setup) -> dict[Point, Any]:
    cells: dict[Point, Any] = {}
    for name, (values, lengths) in data.items():
        layer = _decode(name, values, lengths, setup.width * setup.height).reshape(setup.height, setup.width)
        for (y, x), value in zip(np.argwhere(layer).tolist(), layer[layer != 0].tolist(), strict=True):
            cells.setdefault((x, y), {})[name] = value
    return cells


_BY_CELL = {"Ignition": _flames, "Gases": _gases, "Terrain": _terrain}
"""The systems whose data is about cells, each with a reading of it."""


def _systems(first: State, second: State) -> Iterator[Difference]:
    for name in sorted(first.systems | second.systems):
        ours = first.systems.get(name, ABSENT)
        theirs = second.systems.get(name, ABSENT)
        if name not in _BY_CELL:
            yield from compare(f"system {name}", ours, theirs)
        elif ours != theirs:
            if name == "Gases" and ABSENT not in (ours, theirs):
                yield from compare("system Gases", _apart_from_cells(ours), _apart_from_cells(theirs))
            ours, theirs = (
                _BY_CELL[name](state.systems[name], state.setup) if name in state.systems else {}
                for state in (first, second)
            )
            for point in sorted(ours | theirs, key=lambda point: point[::-1]):
                yield from compare(f"cell {point}", ours.get(point, {}), theirs.get(point, {}))


def _dice(state: State) -> dict[str, int]:
    return {f"{purpose}[{subject}]": count for subject, purpose, count in state.dice_used}


def _with_fuel_names(facts: Facts, fuels: dict[int, str]) -> Facts:
    """Each state numbers its fuels by its own rules."""
    return facts | {key: fuels.get(facts[key], facts[key]) for key in ("fuel", "surface")}


def changes(first: State, second: State) -> Iterator[Difference]:
    """All that differs between two states but their setup, their rules and their time."""
    yield from _entities(first, second)
    size = first.setup.width, first.setup.height
    if size == (second.setup.width, second.setup.height):
        sides = (first.ground, first.tick), (second.ground, second.tick)
        fuels = [dict(enumerate(sorted(state.rules.fuels))) for state in (first, second)]
        for point, *facts in differing_cells(size[0], [], *sides):
            ours, theirs = map(_with_fuel_names, facts, fuels)
            yield from compare(f"cell {point}", ours, theirs)
    yield from _systems(first, second)
    yield from compare("events", first.events, second.events)
    yield from compare("dice rolled", _dice(first), _dice(second))
    yield from compare("next_entity", first.next_entity, second.next_entity)


def differences(first: State, second: State) -> Iterator[Difference]:
    """Every difference that a digest would show."""
    setups = [to_plain(state.setup) | {"order": None} for state in (first, second)]
    yield from compare("setup", *setups)
    yield from compare("rules", to_plain(first.rules), to_plain(second.rules))
    yield from compare("tick", first.tick, second.tick)
    yield from changes(first, second)
