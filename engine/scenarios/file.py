"""The layout of a scenario file, and the order in which its parts become commands."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from ...rules import Rules, load_rules
from ...rules.errors import EmberfieldError, unknown
from ...rules.grid import Grid, GridName
from ...rules.reading import Table, convert
from ...rules.spread import Moisture
from ...rules.units import LAST_TICK, Tick
from ..commands.decorators import COMMANDS
from ..saves.state import Seed
from .legend import Entries, has_space, name_tiles, read_legend, read_level
from .levels import LevelFile, read_drawing
from .places import Places
from .steps import Step, located, read_steps, shape_of


class Caption(Table, frozen=True):
    """What the demo says from a tick on, beside a cell or over the map, and how fast it then plays."""

    tick: Tick = 0
    """It is shown from this tick until the next that has a caption."""
    text: str = ""
    at: tuple[int, int] | None = None
    """The cell that it points at, if any."""
    speed: Annotated[float, Meta(ge=0.25, le=1024)] | None = None
    """1 is four ticks a second."""


class ScenarioFile(Table, frozen=True):
    title: str = ""
    watch: str = ""
    ticks: Annotated[int, Meta(ge=0, le=LAST_TICK)] | None = None
    seed: Seed = 0
    grid: GridName | None = None
    rules: str | dict[str, Any] = "tabletop"
    size: tuple[int, int] | None = None
    ground: str = "bare"
    moisture: Moisture = "dry"
    map: str = ""
    map_file: str = ""
    heights: str = ""
    origin: tuple[int, int] = (0, 0)
    legend: Entries = {}  # noqa: RUF012 - msgspec copies these
    weather: dict[str, Any] = {}  # noqa: RUF012
    entities: dict[str, dict[str, Any]] = {}  # noqa: RUF012
    commands: tuple[dict[str, Any], ...] = ()
    captions: tuple[Caption, ...] = ()


_ELSEWHERE = {
    **dict.fromkeys(("width", "height"), "write size = [width, height]"),
    **dict.fromkeys(
        Rules.__struct_fields__, 'it belongs under [rules], or in a file that a scenario names with rules = "FILE"'
    ),
    **dict.fromkeys(("wind", "gusts", "rain", "storm", "temperature", "time"), "it belongs under [weather]"),
}
"""For keys that are natural to write at the top of a scenario, but are not its own."""


_LIKELY_LAYERS = ("ground", "map", "entities", "weather", "heights")
"""Keys of the file's own that may well name a layer or a class of tile."""


def read_file(data: dict[str, Any], source: str) -> ScenarioFile:
    for key in data:
        if key in _ELSEWHERE and key not in ScenarioFile.__struct_fields__:
            raise EmberfieldError(f"{source}: unknown key {key!r}; {_ELSEWHERE[key]}")
    for table in ("legend", "entities"):  # their keys are the user's own, so nothing else would call these unknown
        for key, value in data[table].items() if isinstance(data.get(table), dict) else ():
            if table == "legend" and "map_file" in data and key in _LIKELY_LAYERS:
                continue
            if key in ScenarioFile.__struct_fields__ and (table == "legend" or not isinstance(value, dict)):
                raise EmberfieldError(f"{source}: {table}: unknown key {key!r}")
    return convert(data, ScenarioFile, source)


def read_rules(file: ScenarioFile, folder: Path) -> Rules:
    """A file of rules is looked for beside the scenario."""
    is_path = isinstance(file.rules, str) and not file.rules.isidentifier()
    return load_rules(folder / str(file.rules) if is_path else file.rules)


def _weather(key: str, value: Any) -> dict[str, Any]:
    """`wind = ...` is the command `set_wind`, given a table of its arguments or just the first."""
    setters = [name.removeprefix("set_") for name in COMMANDS if name.startswith("set_")]
    keys = {name for name in setters if not shape_of(f"set_{name}").hints.keys() & {"where", "entity", "metres"}}
    if key not in keys:
        raise unknown("key", key, keys)
    command = f"set_{key}"
    return (value if isinstance(value, dict) else {next(iter(shape_of(command).hints)): value}) | {"do": command}


def _level(file: ScenarioFile, folder: Path) -> LevelFile:
    spaces = has_space(file.legend)
    if file.map and file.map_file:
        raise EmberfieldError("give either map or map_file")
    with located("map_file" if file.map_file else "map"):
        if file.map_file:
            return read_level(folder / file.map_file, spaces)
        body, _, last = file.map.rpartition("\n")  # the closing quotes may be indented
        return read_drawing(body if body and last.isspace() else file.map, spaces)


def _heights(text: str, grid: Grid) -> Step:
    rows = [line.split() for line in text.splitlines() if line.strip()]
    if [len(row) for row in rows] != [grid.width] * grid.height:
        raise EmberfieldError(f"heights: give {grid.height} rows of {grid.width} numbers, with spaces between them")
    for y, row in enumerate(rows):
        if stray := next((word for word in set(row) if not (word.isdecimal() and int(word[:9]) <= 255)), None):
            raise EmberfieldError(f"heights: {stray!r:.20} in row {y} is not a whole number of metres from 0 to 255")
    metres = np.array([list(map(int, row)) for row in rows], np.uint8)
    return Step(0, "heights", "set_height_bytes", {"metres": metres.tobytes()}, None, None)


def read_world(file: ScenarioFile, rules: Rules, folder: Path) -> tuple[Grid, list[Step]]:
    """The map's shape, and every command in the order that it is given."""
    level = _level(file, folder)
    legend, own = read_legend(file.legend, rules, level.named_by)
    with located(file.map_file or "map"):
        tiles = name_tiles(level, legend, own)
    if not (file.size or level.width):
        raise EmberfieldError(
            "a scenario needs a map = '''drawing''', a map_file or a size = [width, height], "
            "above the first [table] header"
        )
    grid_name = level.grid(file.grid)
    with located("size" if file.size else "map"):
        grid = Grid(grid_name, *(file.size or (level.width, level.height)), "xy")
        fuels = {key: (each.ground, each.liquid) for key, each in legend.items()}
        places = Places(grid, level, tiles, file.origin, fuels)
    drawn = [(f"legend.{key!r}", legend[key], places.named(key)) for key in legend if key in places.drawn]
    for index, caption in enumerate(file.captions):
        if caption.at:
            with located(f"captions[{index}]: at"):
                grid.cell(*caption.at)

    if file.ground in rules.fuels and rules.fuels[file.ground].liquid:
        spill = f'{{ do = "spill", liquid = "{file.ground}" }}'
        raise EmberfieldError(f"ground: {file.ground!r} lies on top of the ground; write commands = [{spill}]")
    steps = read_steps({"do": "set_fuel", "fuel": file.ground}, "ground", places)
    if file.moisture != "dry":
        steps += read_steps({"do": "set_moisture", "moisture": file.moisture}, "moisture", places)
    for key, cells in places.layered:
        steps += [step for each in legend[key].terrain() for step in read_steps(each, f"legend.{key!r}", places, cells)]
    if file.heights:
        steps.append(_heights(file.heights, grid))
    for key, value in file.weather.items():
        with located("weather"):
            table = _weather(key, value)
        steps += read_steps(table, f"weather.{key}", places)
    in_legend = [
        step for place, meaning, cells in drawn for table in meaning.commands
        for step in read_steps(table, place, places, cells)
    ]  # fmt: skip
    steps += [step for step in in_legend if step.command == "spawn"]
    for name, table in file.entities.items():
        steps += read_steps(table | {"name": name}, f"entities.{name}", places)
    steps += [step for step in in_legend if step.command != "spawn"]
    for place, meaning, cells in drawn:
        steps += [step for table in meaning.torches() for step in read_steps(table, place, places, cells)]
    for index, table in enumerate(file.commands):
        steps += read_steps(table, f"commands[{index}]", places)
    for step in steps:
        if file.ticks is not None and step.tick > file.ticks:
            last = max(each.tick for each in steps)
            raise EmberfieldError(
                f"{step.place}: tick {step.tick} never comes, since ticks = {file.ticks}; raise ticks to {last} or more"
            )
    return grid, sorted(steps, key=lambda step: step.tick)
