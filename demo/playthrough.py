"""One run in the demo: each future that it has had, and where on the timeline it is."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import emberfield as ef

from .journal import Journal

TICKS_A_SECOND = 4
SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 64, 256)
SHOW_SECONDS = 60
"""A long scenario opens at a speed that plays it in about this long, unless its captions say how fast."""
BUDGET_SECONDS = 0.1
"""The most that one frame spends on ticks. Past that the run falls behind, and the window does not freeze."""
READING_TICKS = 8


class Gesture(NamedTuple):
    """A click or a drag, which is undone as one."""

    tick: int
    commands_before: int
    """How many had been given at that tick."""
    left: "Future | None" = None
    """The future that was being shown, if this began another."""


@dataclass(eq=False)
class Future:
    recording: ef.Recording
    journal: Journal
    last_tick: int
    parted_at: int
    live: bool = True
    """Whether it is being recorded. One from a file is not, until it is played past its end."""
    gestures: list[Gesture] = field(default_factory=list)
    reader: ef.Player | None = None
    """Plays the ticks that the journal has not heard of."""

    @classmethod
    def of(cls, recording: ef.Recording, live: bool) -> "Future":
        first = recording.first_tick
        return cls(recording, Journal(first), recording.last_tick, first, live)


class Playthrough:
    def __init__(
        self,
        source: ef.Scenario | ef.Simulation | ef.Recording,
        title: str,
        watch: str = "",
        seed: int | None = None,
        opening: Callable[[], ef.Recording | None] = lambda: None,
    ) -> None:
        """`opening` gives the commands that made the first tick's map out of a bare one, if they are known."""
        self.title = title
        self.watch = watch
        self.opening = opening
        self.scenario = source if isinstance(source, ef.Scenario) else None
        self.scenario_source = ""
        """The name or the file that loads it again."""
        self.refusals: list[ef.EmberfieldError] = []
        """Timed commands that could not be given, perhaps because of something that the player did."""
        if isinstance(source, ef.Recording):
            self.future = Future.of(source, live=False)
        else:
            sim = source.start(seed, self.refusals.append) if isinstance(source, ef.Scenario) else source
            self.future = Future.of(sim.record(keyframe_ticks=max(50, sim.width * sim.height // 2000)), live=True)
        if isinstance(source, ef.Scenario):
            self.opening = lambda: source.opening(seed)
        self.futures = [self.future]
        self.first_tick = self.recording.first_tick
        self.planned_ticks = self.scenario.ticks if self.scenario else self.last_tick
        needed = (self.planned_ticks - self.first_tick) / SHOW_SECONDS / TICKS_A_SECOND
        self._speed = next((speed for speed in SPEEDS if speed >= max(needed, 1)), SPEEDS[-1])
        self._speed_is_chosen = False
        self.paused = False
        self.version = 0
        """Changes whenever `sim` does."""
        self.edits = 0
        self.saved_edits = 0
        self.name = ""
        """What the player last saved it as."""
        self.kept_at: Path | None = None
        self._owed = 0.0
        self._player: ef.Player | None = None
        """There while the timeline is behind its end."""
        self._commanded: ef.Simulation | None = None
        """The player's simulation, after the commands that were given at its tick."""
        self._command_ticks: tuple[object, set[int]] = (None, set())
        self._gesture: object = None
        self._undone: list[tuple[list[Future], Future, int]] = []
        self.show(self.future, self.first_tick)

    @property
    def recording(self) -> ef.Recording:
        return self.future.recording

    @property
    def journal(self) -> Journal:
        return self.future.journal

    @property
    def last_tick(self) -> int:
        return self.future.last_tick

    @property
    def sim(self) -> ef.Simulation:
        """For looking at. Change it through `act`."""
        return self._commanded or (self._player.sim if self._player else self.recording.sim)

    @property
    def replaying(self) -> bool:
        return self._player is not None

    @property
    def unsaved(self) -> bool:
        return self.edits != self.saved_edits

    # Pace

    @property
    def captions(self) -> Sequence[ef.Caption]:
        """The scenario's own, which are true only until the player changes something."""
        return self.scenario.captions if self.scenario and not self.future.gestures else []

    @property
    def speed(self) -> float:
        speeds = [each.speed for each in self.captions if each.speed and each.tick <= self.sim.tick]
        return speeds[-1] if speeds and not self._speed_is_chosen else self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._speed = speed
        self._speed_is_chosen = True

    def change_speed(self, steps: int) -> None:
        beyond = [each for each in SPEEDS[::steps] if (each - self.speed) * steps > 0]
        self.speed = beyond[0] if beyond else self.speed

    @property
    def waiting(self) -> bool:
        """A map on which nothing has happened or will keeps its clock stopped, so that it is built in no time."""
        return self.planned_ticks <= self.first_tick == self.last_tick and self.sim.idle

    def run_for(self, seconds: float) -> list[ef.Event]:
        """Play the ticks that are due in some real time, however that is cut into frames."""
        events: list[ef.Event] = []
        self._owed += 0 if self.paused or self.waiting else seconds * TICKS_A_SECOND * self.speed
        due = int(self._owed + 1e-9)
        self._owed -= due
        due = min([due, *(each.tick - self.sim.tick for each in self.captions if each.tick > self.sim.tick)])
        stretch = 1
        deadline = time.perf_counter() + BUDGET_SECONDS
        while due and not self.paused and time.perf_counter() < deadline:
            stretch = min(stretch, due)
            events += self.advance(stretch)
            due -= stretch
            stretch *= 2
        return events

    # Time

    def advance(self, ticks: int) -> list[ef.Event]:
        """Behind the end of the timeline this replays what was recorded. A file's recording pauses at its end."""
        events: list[ef.Event] = []
        start = self.sim.tick
        self._commanded = None
        if self._player:
            events = self._player.advance(ticks)
            ticks -= self._player.tick - start
            if self._player.at_end:
                if not self.future.live:
                    self._go_live()
                    self.paused = True
                    ticks = 0
                self._player = None
        if ticks:
            events += self.sim.advance(ticks)
        self.future.last_tick = max(self.last_tick, self.sim.tick)
        self.version += 1
        if start <= self.journal.tick < self.sim.tick:
            self.journal.add(self.sim, [event for event in events if event.tick > self.journal.tick])
        return events

    def read_ahead(self, seconds: float) -> None:
        """Spend some time on the journal of a future from a file, so that its log and its landmarks fill in."""
        future = self.future
        deadline = time.perf_counter() + seconds
        stretch = READING_TICKS
        while future.journal.tick < future.last_tick and time.perf_counter() < deadline:
            try:
                if not future.reader or future.reader.tick != future.journal.tick:
                    future.reader = future.recording.play(future.journal.tick)
                events = future.reader.advance(stretch)
            except ef.EmberfieldError:
                future.journal.tick = future.last_tick  # or it would be tried again in every frame
                raise
            future.journal.add(future.reader.sim, events)
            stretch = READING_TICKS if events else 2 * stretch
        if future.journal.tick == future.last_tick:
            future.reader = None

    def seek(self, tick: int) -> None:
        if min(max(tick, self.first_tick), self.last_tick) != self.sim.tick:
            self.show(self.future, tick)

    def show(self, future: Future, tick: int) -> None:
        """Go to a tick of any future, with whatever was built or done at that tick."""
        tick = min(max(tick, self.first_tick), future.last_tick)
        player = commanded = None
        if tick < future.last_tick or not future.live:
            player = self._player if self._player and future is self.future else future.recording.play(tick)
            player.seek(tick)
            if self._command_ticks[0] != (state := (future, future.last_tick, self.edits)):
                self._command_ticks = state, {each[0] for each in future.recording.commands()}
            if tick in self._command_ticks[1]:
                commanded = future.recording.seek(tick, commands=True)
        self.future = future
        self._player = player
        self._commanded = commanded
        self._gesture = None
        self.version += 1

    # Changing what happens

    def _resumed(self, recording: ef.Recording) -> ef.Recording:
        if self.scenario:
            self.scenario.resume(recording.sim, self.refusals.append)
        return recording

    def _go_live(self) -> None:
        self.future.recording = self._resumed(self.recording.branch())
        self.future.live = True
        self._player = self._commanded = None

    def _commands_at(self, recording: ef.Recording, tick: int) -> list[tuple[str, dict[str, object]]]:
        return [(name, arguments) for at, name, arguments in recording.commands() if at == tick]

    def act(self, commands: Callable[[ef.Simulation], object], gesture: object = None) -> None:
        """Give commands. In the past, that begins another future. Those of one `gesture` are undone together."""
        tick = self.sim.tick
        if self._player and tick == self.last_tick:
            self._go_live()
        future = self.future
        if self._player:
            recording = self._resumed(future.recording.branch(tick, commands=True))
            earlier = [each for each in future.gestures if each.tick <= tick]
            future = Future(recording, future.journal.until(tick), tick, tick, gestures=earlier)
        goes_on = gesture is not None and gesture == self._gesture
        before = 0 if goes_on else len(self._commands_at(future.recording, tick))
        self.version += 1
        commands(future.recording.sim)
        if not goes_on:
            future.gestures.append(Gesture(tick, before, self.future if self._player else None))
        if self._player:
            self.futures.append(future)
            self.show(future, tick)
        self._gesture = gesture
        self._undone.clear()
        self.edits += 1

    def undo(self) -> None:
        """Go back to just before the last gesture."""
        future = self.future
        if not future.gestures:
            raise ef.EmberfieldError("There is nothing to undo.")
        *earlier, (tick, before, left) = future.gestures
        futures = list(self.futures)
        if left and left in futures and future.parted_at == tick:
            futures.remove(future)
        else:
            recording = future.recording.branch(tick)
            for command in islice(self._commands_at(future.recording, tick), before):
                recording.sim.run_command(*command)
            parted_at = min(future.parted_at, tick)
            left = Future(self._resumed(recording), future.journal.until(tick), tick, parted_at, gestures=earlier)
            futures[futures.index(future)] = left
        self._undone.append((self.futures, future, self.sim.tick))
        self.futures = futures
        self.edits += 1
        self.show(left, tick)

    def redo(self) -> None:
        if not self._undone:
            raise ef.EmberfieldError("There is nothing to redo.")
        self.futures, future, tick = self._undone.pop()
        self.edits += 1
        self.show(future, tick)
