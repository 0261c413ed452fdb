"""Scenarios: a map, what is on it and what happens when, from a TOML file."""

import os
import re
import tomllib
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib import resources
from itertools import takewhile
from pathlib import Path
from typing import Any

from ...components.base import Event
from ...components.place import Name
from ...rules.errors import EmberfieldError, unknown
from ...rules.reading import FilePath, read_text, read_toml, to_plain, top_level
from ..commands.decorators import COMMANDS
from ..core import GameSystem
from ..saves.recording import Recording
from ..simulation import Simulation
from .file import Caption, ScenarioFile, read_file, read_rules, read_world
from .legend import READERS
from .steps import Gone, Named, Names, Step, located

_BUILT_IN = resources.files(__package__) / "built_in"

_A_SETTING = re.compile(rf"^[ \t]*(?:{'|'.join(ScenarioFile.__struct_fields__)}) *=", re.MULTILINE)

Refused = Callable[[EmberfieldError], object]


class Script(GameSystem):
    """Gives a scenario's timed commands, each just after its tick."""

    def __init__(self, source: str, steps: list[Step], names: Names, refused: Refused | None) -> None:
        self._source = source
        self._steps = deque(steps)
        self._names = names
        self._refused = refused

    def due(self, sim: Simulation) -> int | None:
        return self._steps[0].tick if self._steps else None

    def process(self, sim: Simulation, events: list[Event]) -> None:
        while self._steps and self._steps[0].tick <= sim.tick:
            step = self._steps.popleft()
            try:
                with located(f"{self._source}: {step.place}, at tick {step.tick}"):
                    step.give(sim, self._names)
            except EmberfieldError as error:
                if self._refused is None:
                    raise
                self._refused(error)


class Scenario:
    """A checked scenario. Get one from `load_scenario`."""

    captions: Sequence[Caption] = ()

    def __init__(self, data: dict[str, Any], path: Path, source: str) -> None:
        """Other files are looked for beside `path`. `source` is what errors call it."""
        file = read_file(data, source)
        with located(source):
            self.rules = read_rules(file, path.parent)
            grid, steps = read_world(file, self.rules, path.parent)
        self.name = path.stem
        self.title = file.title or path.stem
        self.watch = " ".join(file.watch.split())
        self.captions = sorted(file.captions, key=lambda caption: caption.tick)
        self.seed = file.seed
        self.width, self.height = grid.width, grid.height
        self.grid = grid.name
        self.ticks = steps[-1].tick + self.rules.scale.turn_ticks if file.ticks is None else file.ticks
        """How long it is meant to be played for."""
        self._source = source
        self._opening = [step for step in steps if not step.tick]
        self._timed = [step for step in steps if step.tick]
        sim = self._blank(None)
        self._names = self._open(sim)
        self._rehearse(sim)

    def _blank(self, seed: int | None) -> Simulation:
        seed = self.seed if seed is None else seed
        return Simulation(self.width, self.height, seed=seed, rules=self.rules, grid=self.grid)

    def _open(self, sim: Simulation) -> Names:
        names: Names = {}
        for step in self._opening:
            with located(f"{self._source}: {step.place}"):
                try:
                    step.give(sim, names)
                except Gone as gone:
                    raise self._removal(gone.name, step) or gone from None
        return names

    def _removal(self, name: str, needing: Step) -> EmberfieldError | None:
        """The error to raise, if it is the scenario itself that removes an entity before a step needs it."""
        earlier = takewhile(lambda step: step is not needing, self._opening + self._timed)
        if not (steps := [step for step in earlier if step.command == "remove" and name in step.names]):
            return None
        last = steps[-1]
        return EmberfieldError(f"{name!r} is removed by {last.place} at tick {last.tick}; give this before then")

    def _cast(self) -> Names:
        return {name: list(entities) for name, entities in self._names.items()}

    def _rehearse(self, sim: Simulation) -> None:
        """Give the timed commands at once, to find mistakes now.

        An entity may be in another state when the time comes, so a command about one is excused its refusal, unless
        that is for a name or a place that does not exist, or for an entity that the scenario has removed.
        """
        names = self._cast()
        for step in self._timed:
            with located(f"{self._source}: {step.place}"):
                step.forget_removed(sim, names)
                for arguments in step.calls(names):
                    with sim._world as world:
                        COMMANDS[step.command].check(world, arguments)
                try:
                    step.give(sim, names)
                except EmberfieldError as error:
                    if isinstance(error, Gone) and (removal := self._removal(error.name, step)):
                        raise removal from None
                    about_entity = any(isinstance(each, Named) for key, each in step.arguments.items() if key != "by")
                    if not about_entity or "unknown " in str(error) or "off the map" in str(error):
                        raise
                    if step.name and not any(map(sim.has, names.get(step.name, ()))):
                        names[step.name] = [sim.spawn()]

    def start(self, seed: int | None = None, refused: Refused | None = None) -> Simulation:
        """A new simulation at tick 0, which gives itself the timed commands as it is played.

        A timed command that is refused when its tick comes raises, or, if `refused` is given, is passed to that.
        """
        sim = self._blank(seed)
        names = self._open(sim)
        if self._timed:
            sim.add_system(Script(self._source, self._timed, names, refused))
        return sim

    def opening(self, seed: int | None = None) -> Recording:
        """A recording of no ticks, whose commands turn a bare map into what `start` returns."""
        sim = self._blank(seed)
        with sim.record() as recording:
            self._open(sim)
        return recording

    def resume(self, sim: Simulation, refused: Refused | None = None) -> None:
        """Give a run that was restored from a snapshot the timed commands that come after its tick."""
        names = self._cast()
        made_since = {step.name for step in self._timed if step.tick <= sim.tick}
        for entity, name in sim.each(Name).items():
            if name.text in made_since and entity not in names.setdefault(name.text, []):
                names[name.text].append(entity)
        if steps := [step for step in self._timed if step.tick > sim.tick]:
            sim.add_system(Script(self._source, steps, names, refused))

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}, {self.width}x{self.height} {self.grid}, {self.ticks} ticks>"


def scenarios() -> list[str]:
    """The names of the built-in scenarios."""
    return sorted(file.name.removesuffix(".toml") for file in _BUILT_IN.iterdir() if file.name.endswith(".toml"))


def built_in_text(name: str) -> str:
    """A built-in scenario's TOML."""
    if name not in scenarios():
        raise unknown("scenario", name, scenarios())
    return (_BUILT_IN / f"{name}.toml").read_text("utf-8")


def is_level(path: Path) -> bool:
    """Whether a file is a level alone: by its suffix, or as text that is not TOML and was not meant to be."""
    if path.suffix.lower() in READERS:
        return True
    if path.suffix.lower() == ".toml":
        return False
    with suppress(EmberfieldError):
        return not read_toml(path)
    with suppress(OSError, UnicodeDecodeError, EmberfieldError):
        return not _A_SETTING.search(read_text(path))
    return False


def _read(source: FilePath | Mapping[str, Any]) -> Scenario:
    if isinstance(source, Mapping):
        return Scenario(to_plain(source, "scenario"), Path("scenario"), "scenario")
    path = Path(source)
    if isinstance(source, str) and source in scenarios():
        return Scenario(tomllib.loads(built_in_text(source)), path, source)
    return Scenario({"map_file": path.name} if is_level(path) else read_toml(path), path, str(source))


def load_scenario(source: FilePath | Mapping[str, Any]) -> Scenario:
    """A built-in scenario by its name, or one from a TOML file, a dict of the same, or a level that needs no legend."""
    if not isinstance(source, str | os.PathLike | Mapping):
        raise EmberfieldError(f"give a scenario's name, a TOML file or a dict, not {source!r:.60}")
    if isinstance(source, str) and source not in scenarios() and not os.path.isfile(source):
        if os.path.isfile(f"{source}.toml"):
            raise EmberfieldError(f"unknown scenario {source!r}; did you mean {source + '.toml'!r}?")
        if re.fullmatch(r"[\w -]+", source) or source.removesuffix(".toml") in scenarios():
            raise unknown("scenario", source, scenarios())
    with top_level(ScenarioFile.__struct_fields__):
        return _read(source)
