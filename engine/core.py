"""A simulation's making and its clock."""

import weakref
from time import perf_counter
from typing import Any, ClassVar, Self

import numpy as np

from ..components.base import Event
from ..rules import Rules, load_rules
from ..rules.errors import EmberfieldError, shown
from ..rules.grid import Grid, GridName, Order
from ..rules.reading import convert, to_plain, whole_number
from ..rules.rulebook import RulesSource
from ..rules.units import LAST_TICK
from ..systems.core.interrupts import uninterrupted
from ..systems.core.world import World
from .commands.decorators import Commands, run_command
from .saves.state import Setup, State, capture, populate, restore
from .schedule import install

LARGE_MAP_CELLS = 40_000
"""A smaller map burns whole in less time than anyone waits for Ctrl-C."""


class GameSystem:
    """A game's own rule. It acts only by commands, so recordings play without it."""

    def due(self, sim: Any) -> int | None:
        """The next tick for which `process` must run, or None if there is none yet. By default, every tick."""
        return int(sim.tick + 1)

    def process(self, sim: Any, events: list[Event]) -> None:
        """Act on the simulation. `events` are those of the tick that has just ended.

        For a system that was added with `before`, they are those that commands have caused for the tick to come.
        """
        raise NotImplementedError


def _next_stride(ticks: int, seconds: float, cells_alight: int) -> int:
    """How many ticks to leave a fire to itself, after some that took so long. It aims at a fifth of a second."""
    if seconds > 0.25:
        return max(ticks // 2, 1)
    growth = 4 if seconds < 0.025 else 2 if seconds < 0.1 else 1
    return max(ticks * growth, min(20_000 // (cells_alight + 1), 16), 1)


class Core(Commands):
    _replayed_as: ClassVar[Any]
    """The class with every command, which recordings make. It is built on them, and so cannot be imported there."""
    _systems_before = 0
    """How many of the game's systems, from the first, act before the built-in ones."""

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
            seed = ((int(seed) + (1 << 63)) % (1 << 64)) - (1 << 63)  # any integer will do; it is kept in 64 bits
        given = {"width": width, "height": height, "seed": seed, "grid": grid, "order": order}
        self._build(convert(to_plain(given, "Simulation"), Setup, "Simulation"), load_rules(rules))
        with self._world as world:
            populate(world)

    def _build(self, setup: Setup, rules: Rules) -> None:
        self._world = World(rules, Grid(setup.grid, setup.width, setup.height, setup.order), setup.seed)
        weakref.finalize(self, self._world.close).atexit = False
        self._observers = []
        self._unreported: list[Event] = []
        """If a run is broken off between ticks, its events wait here for the next."""
        self._game_systems: list[GameSystem] = []
        with self._world as world:
            self._schedule = install(world, self._all_subjects())

    def _capture(self) -> State:
        return self._world.run(capture, self._world, alone=True)

    @classmethod
    def _from_state(cls, state: State) -> Self:
        sim = cls.__new__(cls)
        sim._build(state.setup, state.rules)
        with sim._world as world:
            restore(world, state)
        return sim

    @property
    def width(self) -> int:
        """In cells."""
        return self._world.grid.width

    @property
    def height(self) -> int:
        """In cells."""
        return self._world.grid.height

    @property
    def grid(self) -> GridName:
        """The shape of the cells."""
        return self._world.grid.name

    @property
    def order(self) -> Order:
        """How arrays are indexed, in and out."""
        return self._world.grid.order

    @property
    def seed(self) -> int:
        """What every roll of the dice follows from."""
        return self._world.seed

    @property
    def rules(self) -> Rules:
        """Every figure that it plays by."""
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
        return self._world.run(lambda: self._schedule.idle)

    def run_command(self, name: str, arguments: dict[str, Any]) -> Any:
        """Give a command by name, with its arguments in built-in types, as scenarios and recordings do."""
        return run_command(self, name, arguments)

    def add_system(self, system: GameSystem, *, before: bool = False) -> None:
        """Add a rule of the game's own, to act after the built-in systems in each tick, or `before` them.

        It is pickled with the simulation, but is no part of a snapshot.
        """
        if not isinstance(system, GameSystem):
            raise EmberfieldError(f"expected an instance of a GameSystem, got {shown(system)}")
        if before:
            self._game_systems.insert(self._systems_before, system)
            self._systems_before += 1
        else:
            self._game_systems.append(system)

    def step(self) -> list[Event]:
        """Play one tick, and return its events in order."""
        world = self._world
        if self._game_systems or world.tick >= LAST_TICK:
            return self.advance(1)
        world.run(self._play, 0, alone=True)
        events = self._unreported
        self._unreported = []
        return events

    def advance(self, ticks: int) -> list[Event]:
        """Play many ticks, with the same events and state as single steps, skipping what has nothing due.

        Ctrl-C stops it between ticks. The events so far then come with those of the next call.
        """
        return self._run(ticks, False)

    def run_until_idle(self, max_ticks: int = 100_000) -> list[Event]:
        """Play until nothing more will happen, or for `max_ticks`."""
        return self._run(max_ticks, True)

    def _checked_ticks(self, ticks: int) -> int:
        return whole_number(ticks, "ticks", 0, LAST_TICK - self._world.tick)

    def _run(self, ticks: int, stop_when_idle: bool) -> list[Event]:
        world = self._world
        if type(ticks) is not int or not 0 <= ticks <= LAST_TICK - world.tick:
            ticks = self._checked_ticks(ticks)
        end = world.tick + ticks
        stride = 1 if ticks > 1 and world.grid.size > LARGE_MAP_CELLS else 0
        while world.tick < end and not (stop_when_idle and self.idle):
            until = end
            if stride:
                first = world.tick
                started = perf_counter()
                if world.ground.field.alight:
                    until = min(end, first + stride)
            if self._game_systems:
                uninterrupted(self._play_with_game_systems, until)
            else:
                world.run(self._play, until, alone=True)
            if stride:
                played = min(world.tick - first, stride)
                stride = _next_stride(played, perf_counter() - started, world.ground.field.alight)
        events = self._unreported
        self._unreported = []
        return events

    def _play(self, until: int) -> list[Event]:
        """Play at least a tick, and no further than the observers allow. Returns the events, which are also kept."""
        world = self._world
        soonest = world.tick + 1
        try:
            if until > soonest:
                for observer in self._observers:
                    until = min(until, observer.due())
            events = self._schedule.play(until if until > soonest else soonest)
            self._unreported += events
            for observer in self._observers:
                observer.played(events)
        except BaseException as error:
            world.fault = type(error)  # even for an EmberfieldError: a tick has no way to refuse
            raise
        return events

    def _play_with_game_systems(self, until: int) -> None:
        """They are called in the game's own esper world. If one raises, the tick is finished first."""
        world = self._world
        if world.fault:
            raise world.refusal()
        dues = [(system, system.due(self)) for system in self._game_systems]
        errors: list[BaseException] = []

        def call(system: GameSystem, events: list[Event]) -> None:
            try:
                system.process(self, events)
            except BaseException as error:
                errors.append(error)

        after = dues[self._systems_before :]
        for system, due in dues[: self._systems_before]:
            if due is not None:
                until = min(until, due - 1)
                if due <= world.tick + 1:
                    call(system, world.events.copy())
        if not world.fault:
            until = min([until, *[due for _, due in after if due is not None]])
            events = world.run(self._play, until, alone=True)
            for system, due in after:
                if due is not None and due <= world.tick:
                    call(system, [event for event in events if event.tick == world.tick])
        if errors:
            for other in errors[1:]:
                errors[0].add_note(f"A later GameSystem raised too: {other!r}")
            raise errors[0]

    def __repr__(self) -> str:
        return f"<Simulation {self.width}x{self.height} {self.grid}, {self.rules.base} rules, tick {self.tick}>"
