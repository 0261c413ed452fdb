"""A simulation's making and its clock."""

import weakref
from typing import Any, ClassVar, Self

import numpy as np

from ..components.base import Event
from ..rules import Rules, load_rules
from ..rules.errors import EmberfieldError
from ..rules.grid import Grid, GridName, Order
from ..rules.reading import convert, to_plain
from ..rules.rulebook import RulesSource
from ..rules.units import LAST_TICK
from ..systems.core.world import World
from .commands.decorators import Commands, run_command
from .saves.state import Setup, State, capture, populate, restore
from .schedule import install


class GameSystem:
    """A game's own rule. It acts after the built-in systems, and only by commands, so recordings play without it."""

    def due(self, sim: Any) -> int | None:
        """The next tick after which `process` must run, or None if there is none yet. By default, every tick."""
        return int(sim.tick + 1)

    def process(self, sim: Any, events: list[Event]) -> None:
        """Act on the simulation. `events` are those of the tick that has just ended."""
        raise NotImplementedError


class Core(Commands):
    _replayed_as: ClassVar[Any]
    """The class with every command, which recordings make. It is built on them, and so cannot be imported there."""

    def __init__(
        self,
        width: int,
        height: int,
        *,
        seed: int = 0,
        rules: RulesSource = "tabletop",
        grid: GridName = "square8",
        order: Order = "xy",
    ) -> None:
        """A map of bare, dry ground in a calm.

        `rules` is a preset's name, or a TOML file or dict of changes to one. `order` is how arrays are indexed, in and
        out; coordinates are always x, y.
        """
        if isinstance(seed, int | np.integer) and not isinstance(seed, bool):
            seed = (int(seed) + (1 << 63)) % (1 << 64) - (1 << 63)  # any integer will do; it is kept in 64 bits
        given = {"width": width, "height": height, "seed": seed, "grid": grid, "order": order}
        self._build(convert(to_plain(given, "Simulation"), Setup, "Simulation"), load_rules(rules))
        with self._world as world:
            populate(world)

    def _build(self, setup: Setup, rules: Rules) -> None:
        self._world = World(rules, Grid(setup.grid, setup.width, setup.height, setup.order), setup.seed)
        weakref.finalize(self, self._world.close).atexit = False
        self._observers = []
        self._unreported: list[Event] = []
        """If a run is broken off by an exception, its events wait here for the next."""
        self._game_systems: list[GameSystem] = []
        with self._world as world:
            self._schedule = install(world, self._all_subjects())

    def _capture(self) -> State:
        with self._world as world:
            return capture(world)

    @classmethod
    def _from_state(cls, state: State) -> Self:
        sim = cls.__new__(cls)
        sim._build(state.setup, state.rules)
        with sim._world as world:
            restore(world, state)
        return sim

    @property
    def width(self) -> int:
        return self._world.grid.width

    @property
    def height(self) -> int:
        return self._world.grid.height

    @property
    def grid(self) -> GridName:
        return self._world.grid.name

    @property
    def order(self) -> Order:
        return self._world.grid.order

    @property
    def seed(self) -> int:
        return self._world.seed

    @property
    def rules(self) -> Rules:
        return self._world.rules

    @property
    def tick(self) -> int:
        """How many ticks have been played."""
        return self._world.tick

    @property
    def idle(self) -> bool:
        """Whether nothing more will happen without a command."""
        if self._world.ground.field.alight:
            return False
        with self._world:
            return self._schedule.idle

    def run_command(self, name: str, arguments: dict[str, Any]) -> Any:
        """Give a command by name, with its arguments in built-in types, as scenarios and recordings do."""
        return run_command(self, name, arguments)

    def add_system(self, system: GameSystem) -> None:
        """Add a rule of the game's own. It is pickled with the simulation, but is no part of a snapshot."""
        if not isinstance(system, GameSystem):
            raise EmberfieldError(f"expected an instance of a GameSystem, got {system!r:.60}")
        self._game_systems.append(system)

    def step(self) -> list[Event]:
        """Play one tick, and return its events in order."""
        if self._game_systems or self._unreported or self._world.tick >= LAST_TICK:
            return self.advance(1)
        with self._world as world:
            events = self._schedule.play(world.tick + 1)
        for observer in self._observers:
            observer.played(events)
        return events

    def advance(self, ticks: int) -> list[Event]:
        """Play many ticks, with the same events and state as single steps, skipping what has nothing due."""
        return self._run(ticks, False)

    def run_until_idle(self, max_ticks: int = 100_000) -> list[Event]:
        """Play until nothing more will happen, or for `max_ticks`."""
        return self._run(max_ticks, True)

    def _check_ticks(self, ticks: int) -> None:
        world = self._world
        if isinstance(ticks, bool) or not hasattr(ticks, "__index__") or not 0 <= ticks <= LAST_TICK - world.tick:
            raise EmberfieldError(
                f"ticks must be a whole number from 0 to {LAST_TICK - world.tick:,}, not {ticks!r:.60}"
            )

    def _run(self, ticks: int, stop_when_idle: bool) -> list[Event]:
        self._check_ticks(ticks)
        world = self._world
        end = world.tick + int(ticks)
        while world.tick < end and not (stop_when_idle and self.idle):
            if self._observers or self._game_systems:
                self._play_in_company(end)
            else:
                with world:
                    self._unreported += self._schedule.play(end)
        events, self._unreported = self._unreported, []
        return events

    def _play_in_company(self, end: int) -> None:
        """Play no further than observers and the game's systems allow, then call them in the game's own esper world."""
        world = self._world
        dues = [(system, system.due(self)) for system in self._game_systems]
        stops = [due for _, due in dues if due is not None] + [observer.due() for observer in self._observers]
        with world:
            events = self._schedule.play(max(min([end, *stops]), world.tick + 1))
        self._unreported += events
        for observer in self._observers:
            observer.played(events)
        for system, due in dues:
            if due is not None and due <= world.tick:
                system.process(self, [event for event in events if event.tick == world.tick])

    def __repr__(self) -> str:
        return f"<Simulation {self.width}x{self.height} {self.grid}, {self.rules.base} rules, tick {self.tick}>"
