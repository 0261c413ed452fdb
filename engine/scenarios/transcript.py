"""A recording's commands in a scenario's terms: ground that can be drawn, entities by name, and repeats joined."""

import inspect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components.camp import Campfire
from ...components.condition import Dead
from ...components.place import Name, Position
from ...rules.reading import to_plain
from ...rules.region import Where, to_region
from ...rules.spread import MOISTURES
from ...rules.units import EntityId
from ..commands.decorators import COMMANDS
from ..saves.recording import Recording
from ..simulation import Simulation
from .steps import mentions, shape_of

_DRAWN = ("set_fuel", "set_moisture", "set_roof", "spill", "mop_up", "set_height", "set_height_bytes")
"""The commands whose effect a map and its legend can show."""
_SETTINGS = ("set_wind", "set_time", "set_temperature")
"""Of several of one of these in a row, only the last counts."""
GAS_STEP = 32
"""A likeness has its gases to the nearest so much."""

Command = tuple[str, dict[str, Any]]


@dataclass
class Call:
    tick: int
    command: str
    arguments: dict[str, Any]
    """Without those that are defaults. Cells are an array of (x, y)."""
    components: list[dict[str, Any]] = field(default_factory=list)
    points: list[list[int]] = field(default_factory=list)
    """It is given once at each."""
    made: list[int] = field(default_factory=list)
    name: str = ""


def _likeness(sim: Simulation) -> Iterator[Command]:
    """Commands that make a bare map as like a simulation as commands can, but for its entities."""

    def masked(command: str, key: str, layer: NDArray[Any], names: Any, unless: Any) -> Iterator[Command]:
        for index in np.unique(layer).tolist():
            if names[index] != unless:
                yield command, {key: names[index], "where": sim._region(layer == index).to_bytes()}

    layers = sim.layers()
    names = sim.fuel_names
    bare = names.index("bare")
    liquids = np.array([sim.rules.fuels[name].liquid for name in names])[layers.surface]
    yield from masked("set_fuel", "fuel", np.where(layers.burnt, bare, layers.fuel), names, "bare")
    yield from masked("set_moisture", "moisture", layers.moisture, MOISTURES, "dry")
    yield from masked("set_roof", "roofed", layers.roofed, (False, True), False)
    yield from masked("set_roof", "thatched", layers.thatched, (False, True), False)
    yield from masked("spill", "liquid", np.where(liquids, layers.surface, bare), names, "bare")
    yield "set_height_bytes", {"metres": sim._world.grid.ordered(sim.height_map()).tobytes()}
    cover = np.where(layers.roofed, 0, sim.cover_map())
    yield from masked("set_cover", "cover", cover, sim.cover_names, sim.cover_names[0])
    weather = sim.weather
    if weather.wind.mph:
        yield "set_wind", {"mph": weather.wind.mph, "towards": weather.wind.towards}
    if weather.fahrenheit != sim.rules.weather.fahrenheit:
        yield "set_temperature", {"fahrenheit": weather.fahrenheit}
    if weather.hour != sim.rules.weather.hour:
        yield "set_time", {"hour": round(weather.hour, 3) % 24}
    if weather.rain != "none":
        yield "set_rain", {"kind": weather.rain}
    if sim.storm:
        yield "set_storm", {"intensity": sim.storm.intensity}
    for gas in sim.rules.every_gas:
        amounts = layers.gas(gas) * (layers.roofed | (gas != "smoke"))  # out of doors, smoke comes of the flames
        levels = np.where(amounts > 0, np.maximum(amounts // GAS_STEP * GAS_STEP, GAS_STEP // 2), 0)
        for amount in np.unique(levels[levels > 0]).tolist():
            yield "release", {"gas": gas, "where": sim._region(levels == amount).to_bytes(), "amount": amount}
    fuel = np.array([sim.rules.fuels[name].burns for name in names])[layers.surface]
    yield "ignite_area", {"where": sim._region((layers.flame > 0) & fuel).to_bytes()}


def _remade(sim: Simulation, entity: int) -> Command:
    """The command that makes an entity like this one."""
    if (fire := sim.find(entity, Campfire)) and (place := sim.find(entity, Position)):
        command = "campfire" if fire.state == "burning" else "lay_campfire"
        return command, {
            "x": place.x,
            "y": place.y,
            "size": fire.size,
        }
    return "spawn", {"components": to_plain([each for each in sim.components(entity) if not each.engine_owned])}


class Transcript:
    def __init__(self, recordings: list[Recording]) -> None:
        """Each recording goes on from where the one before ends."""
        first = recordings[0].first_tick
        self._sim = sim = recordings[0].seek(first)
        self.ground = Simulation(sim.width, sim.height, seed=sim.seed, rules=sim.rules, grid=sim.grid, order="yx")
        """What can be drawn."""
        self._touched = np.zeros((sim.height, sim.width), np.bool_)
        """Where a command that cannot be drawn has been given. What is laid there later has to come after it."""
        self._calls: list[Call] = []
        self._names = {entity: name.text for entity, name in sim.each(Name).items()}
        self._mentioned: set[int] = set()
        for command in _likeness(sim):
            self._add(0, command, None)
        for entity in sim.entities():
            if not sim.has(entity, Dead):
                self._add(0, _remade(sim, entity), entity)
        for tick, name, arguments in (each for recording in recordings for each in recording.commands()):
            sim.advance(tick - sim.tick)
            self._add(tick - first, (name, arguments), sim.run_command(name, arguments))

    def _points(self, where: Any) -> NDArray[Any]:
        grid = self._sim._world.grid
        return grid.points(np.concatenate([np.zeros(0, np.int64), *to_region(grid, where).chunks()]))

    def _add(self, tick: int, command: Command, made: Any) -> None:
        name, given = command
        shape = shape_of(name)
        defaults = inspect.signature(COMMANDS[name].method).parameters
        call = Call(tick, name, {key: value for key, value in given.items() if value != defaults[key].default})
        cells = np.array([(given["x"], given["y"])] if "x" in given else [], np.int32).reshape(-1, 2)
        for key in [key for key in call.arguments if shape.hints.get(key) == Where]:
            cells = call.arguments[key] = self._points(given[key])
            if not len(cells):
                return
        if name in _DRAWN and not tick and not self._touched[cells[:, 1], cells[:, 0]].any():
            self.ground.run_command(name, given)
            return
        self._touched[cells[:, 1], cells[:, 0]] = True
        call.components = list(call.arguments.pop(shape.components or "", ()))
        if shape.makes_entities:
            call.made = [made] if isinstance(made, int) else list(made or ())
        self._tidy(call)

    def _tidy(self, call: Call) -> None:
        """Take its place and its name out of a call, and keep it."""
        kinds = {fields["type"]: fields for fields in call.components}
        if call.command == "set" and list(kinds) == ["Name"] and self._calls[-1:]:
            entity = call.arguments["entity"]
            if self._calls[-1].made == [entity]:  # as a scenario names what it has just made
                self._names[entity] = kinds["Name"]["text"]
                return
        if "x" in call.arguments:
            call.points = [[call.arguments.pop("x"), call.arguments.pop("y")]]
        elif call.made and (place := kinds.pop("Position", None)):
            call.points = [[place["x"], place["y"]]]
        if call.made and (name := kinds.pop("Name", None)):
            self._names.update(dict.fromkeys(call.made, name["text"]))
        call.components = list(kinds.values())
        for key in self._entity_arguments(call):
            self._mentioned.update(np.ravel(call.arguments[key]).tolist())
        self._calls.append(call)

    @staticmethod
    def _entity_arguments(call: Call) -> list[str]:
        hints = shape_of(call.command).hints
        return [key for key in call.arguments if mentions(hints[key], EntityId)]

    def _labels(self) -> dict[int, str]:
        """A name for each entity. One that a command mentions shares its name with no other."""
        uses = Counter(self._names.values())
        labels = dict(self._names)
        for call in self._calls:
            for entity in self._mentioned.intersection(call.made):
                if uses[self._names.get(entity, "")] != 1:
                    stem = self._names.get(entity, "entity" if call.command == "spawn" else call.command)
                    labels[entity] = next(f"{stem} {n}" for n in range(1, 1 << 30) if f"{stem} {n}" not in uses)
                    uses[labels[entity]] = 1
        return labels

    def calls(self) -> list[Call]:
        labels = self._labels()
        known = {entity for call in self._calls for entity in call.made}
        joined: list[Call] = []
        for each in self._calls:
            call = replace(each, arguments=dict(each.arguments), name=labels.get(each.made[0], "") if each.made else "")
            if call.command == "spawn" and self._names.get(call.made[0], call.name) != call.name:
                call.components = [{"type": "Name", "text": self._names[call.made[0]]}, *call.components]
            for key in self._entity_arguments(call):
                value = call.arguments.pop(key)
                if known.issuperset(np.ravel(value).tolist()):
                    call.arguments[key] = labels[value] if isinstance(value, int) else [labels[one] for one in value]
                elif key != "by":  # it is about somebody who was dead or gone at the start
                    break
            else:
                if not (joined and _join(joined[-1], call)):
                    joined.append(call)
        return joined


def _join(first: Call, second: Call) -> bool:
    """Make the first do the work of both, if one call can."""
    if (first.tick, first.command, first.name, first.components) != (
        second.tick, second.command, second.name, second.components,
    ) or first.arguments.keys() != second.arguments.keys():  # fmt: skip
        return False
    if first.command in _SETTINGS:
        first.arguments = second.arguments
        return True
    areas = [key for key, value in first.arguments.items() if isinstance(value, np.ndarray)]
    if any(first.arguments[key] != second.arguments[key] for key in first.arguments if key not in areas):
        return False
    if areas and first.command in (*_DRAWN, "douse", "firebreak", "set_cover"):  # twice is the same as once
        both = np.concatenate([first.arguments[areas[0]], second.arguments[areas[0]]])
        first.arguments[areas[0]] = np.unique(both[:, ::-1], axis=0)[:, ::-1]
        return True
    if not areas and first.points and second.points and first.points[-1][::-1] < second.points[0][::-1]:
        first.points = first.points + second.points  # `at` goes in reading order
        return True
    return False
