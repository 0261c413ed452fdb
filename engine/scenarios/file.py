"""The layout of a scenario file, and the order in which its parts become commands."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from ...components.base import COMPONENTS
from ...rules import Rules, load_rules
from ...rules.errors import EmberfieldError, look_up, unknown
from ...rules.grid import Grid, GridName
from ...rules.reading import Table, convert, read_toml
from ...rules.spread import Moisture
from ...rules.units import LAST_TICK
from ..commands.decorators import COMMANDS
from ..saves.state import Seed
from .places import Places, glyphs, read_drawing
from .steps import Step, located, read_steps, shape_of


class ScenarioFile(Table, frozen=True):
    title: str = ""
    watch: str = ""
    ticks: Annotated[int, Meta(ge=0, le=LAST_TICK)] | None = None
    seed: Seed = 0
    grid: GridName = "square8"
    rules: str | dict[str, Any] = "tabletop"
    size: tuple[int, int] | None = None
    ground: str = "bare"
    moisture: Moisture = "dry"
    map: str = ""
    origin: tuple[int, int] = (0, 0)
    legend: dict[str, str | dict[str, Any]] = {}  # noqa: RUF012 - msgspec copies these
    weather: dict[str, Any] = {}  # noqa: RUF012
    entities: dict[str, dict[str, Any]] = {}  # noqa: RUF012
    commands: tuple[dict[str, Any], ...] = ()


_ELSEWHERE = {
    **dict.fromkeys(("width", "height"), "write size = [width, height]"),
    **dict.fromkeys(
        Rules.__struct_fields__, 'it belongs under [rules], or in a file that a scenario names with rules = "FILE"'
    ),
    **dict.fromkeys(("wind", "gusts", "rain", "storm", "temperature", "time"), "it belongs under [weather]"),
}
"""For keys that are natural to write at the top of a scenario, but are not its own."""


class Meaning(Table, frozen=True):
    """What a glyph stands for. Any other keys beside these are one more command."""

    ground: str | None = None
    moisture: Moisture | None = None
    roof: bool = False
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
            yield {"do": "set_roof"}
        if self.liquid is not None:
            yield {"do": "spill", "liquid": self.liquid}

    def torches(self) -> Iterator[dict[str, Any]]:
        if self.torch:
            yield {"do": "ignite"} if self.torch is True else {"do": "ignite", "by": self.torch}


def read_file(path: Path, source: str) -> ScenarioFile:
    data = read_toml(path)
    for key in data:
        if key in _ELSEWHERE and key not in ScenarioFile.__struct_fields__:
            raise EmberfieldError(f"{source}: unknown key {key!r}; {_ELSEWHERE[key]}")
    for table in ("legend", "entities"):  # their keys are the user's own, so nothing else would call these unknown
        for key, value in data[table].items() if isinstance(data.get(table), dict) else ():
            if key in ScenarioFile.__struct_fields__ and (table == "legend" or not isinstance(value, dict)):
                raise EmberfieldError(f"{source}: {table}: unknown key {key!r}")
    return convert(data, ScenarioFile, source)


def read_rules(file: ScenarioFile, folder: Path) -> Rules:
    """A file of rules is looked for beside the scenario."""
    is_path = isinstance(file.rules, str) and not file.rules.isidentifier()
    return load_rules(folder / str(file.rules) if is_path else file.rules)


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


def _legend(file: ScenarioFile, rules: Rules) -> dict[str, Meaning]:
    """The file's own glyphs in its order, after those of the fuels that it has not taken."""
    own: dict[str, Meaning] = {}
    for key, entry in file.legend.items():
        with located(f"legend.{key!r}"):
            if len(glyphs(key)) != 1:
                raise EmberfieldError("a glyph is one character, and not a space")
            if glyphs(key) in own:
                raise EmberfieldError("this glyph is given twice")
            own[glyphs(key)] = _meaning(entry, rules)
    uses = Counter(fuel.glyph for fuel in rules.fuels.values())  # one that two fuels share needs an entry
    fuels = {fuel.glyph: _meaning(name, rules) for name, fuel in rules.fuels.items() if uses[fuel.glyph] == 1}
    return {glyph: meaning for glyph, meaning in sorted(fuels.items()) if glyph not in own} | own


def _weather(key: str, value: Any) -> dict[str, Any]:
    """`wind = ...` is the command `set_wind`, given a table of its arguments or just the first."""
    setters = [name.removeprefix("set_") for name in COMMANDS if name.startswith("set_")]
    keys = {name for name in setters if not shape_of(f"set_{name}").hints.keys() & {"where", "entity", "metres"}}
    if key not in keys:
        raise unknown("key", key, keys)
    command = f"set_{key}"
    return (value if isinstance(value, dict) else {next(iter(shape_of(command).hints)): value}) | {"do": command}


def read_world(file: ScenarioFile, rules: Rules) -> tuple[Grid, list[Step]]:
    """The map's shape, and every command in the order that it is given."""
    legend = _legend(file, rules)
    with located("map"):
        drawing = read_drawing(file.map, legend)
    if not (file.size or drawing.size):
        raise EmberfieldError(
            "a scenario needs a map = '''drawing''' or a size = [width, height], above the first [table] header"
        )
    with located("size" if file.size else "map"):
        width, height = file.size or (drawing.shape[1], drawing.shape[0])
        grid = Grid(file.grid, width, height, "xy")
        fuels = {glyph: (each.ground, each.liquid) for glyph, each in legend.items()}
        places = Places(grid, drawing, file.origin, fuels)
    drawn = [(f"legend.{glyph!r}", legend[glyph], places.region(glyph)) for glyph in legend if glyph in places.drawn]

    if file.ground in rules.fuels and rules.fuels[file.ground].liquid:
        spill = f'{{ do = "spill", liquid = "{file.ground}" }}'
        raise EmberfieldError(f"ground: {file.ground!r} lies on top of the ground; write commands = [{spill}]")
    steps = read_steps({"do": "set_fuel", "fuel": file.ground}, "ground", places)
    if file.moisture != "dry":
        steps += read_steps({"do": "set_moisture", "moisture": file.moisture}, "moisture", places)
    for place, meaning, cells in drawn:
        steps += [step for table in meaning.terrain() for step in read_steps(table, place, places, cells)]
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
