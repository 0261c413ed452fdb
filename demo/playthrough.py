"""One run in the demo: its simulation, its recording, and where on the timeline it is."""

import time
from collections import deque
from collections.abc import Callable
from itertools import groupby
from operator import attrgetter

import emberfield as ef

TICKS_A_SECOND = 4
SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 64, 256)
SHOW_SECONDS = 60
"""A long scenario opens at a speed that plays it in about this long."""
BUDGET_SECONDS = 0.1
"""The most that one frame spends on ticks. Past that the run falls behind, and the window does not freeze."""
LOG_LINES = 200


class Playthrough:
    def __init__(
        self, source: ef.Scenario | ef.Simulation | ef.Recording, title: str, watch: str = "", seed: int | None = None
    ) -> None:
        self.title, self.watch = title, watch
        self.refusals: list[ef.EmberfieldError] = []
        """Timed commands that could not be given, perhaps because of something that the player did."""
        self._scenario = source if isinstance(source, ef.Scenario) else None
        self._player: ef.Player | None = None
        """There while the timeline is behind its end."""
        self._live = not isinstance(source, ef.Recording)
        if isinstance(source, ef.Recording):
            self.recording, self._player = source, source.play()
        else:
            sim = source.start(seed, self.refusals.append) if isinstance(source, ef.Scenario) else source
            self.recording = sim.record(keyframe_ticks=max(50, sim.width * sim.height // 2000))
        self.first_tick, self.last_tick = self.recording.first_tick, self.recording.last_tick
        self.planned_ticks = self._scenario.ticks if self._scenario else self.last_tick
        needed = (self.planned_ticks - self.first_tick) / SHOW_SECONDS / TICKS_A_SECOND
        self.speed = next((speed for speed in SPEEDS if speed >= max(needed, 1)), SPEEDS[-1])
        self.paused, self.version, self._owed = False, 0, 0.0
        self.log: deque[tuple[int, ef.Line]] = deque(maxlen=LOG_LINES)
        self.rolls: dict[int, deque[tuple[int, ef.Roll]]] = {}
        """Each entity's last few."""

    @property
    def sim(self) -> ef.Simulation:
        """For looking at. Change it through `act`."""
        return self._player.sim if self._player else self.recording.sim

    @property
    def replaying(self) -> bool:
        return self._player is not None

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    def run_for(self, seconds: float) -> list[ef.Event]:
        """Play the ticks that are due in some real time, however that is cut into frames."""
        events: list[ef.Event] = []
        self._owed += 0 if self.paused else seconds * TICKS_A_SECOND * self.speed
        due, stretch, deadline = int(self._owed + 1e-9), 1, time.perf_counter() + BUDGET_SECONDS
        self._owed -= due
        while due and not self.paused and time.perf_counter() < deadline:
            stretch = min(stretch, due)
            events += self.advance(stretch)
            due, stretch = due - stretch, stretch * 2
        return events

    def advance(self, ticks: int) -> list[ef.Event]:
        """Behind the end of the timeline this replays what was recorded. A file's recording pauses at its end."""
        events: list[ef.Event] = []
        if self._player:
            start = self._player.tick
            events = self._player.advance(ticks)
            ticks -= self._player.tick - start
            if self._player.at_end:
                if not self._live:
                    self._adopt(self.recording.branch())
                    self.paused, ticks = True, 0
                self._player = None
        if ticks:
            events += self.sim.advance(ticks)
        self.last_tick, self.version = max(self.last_tick, self.sim.tick), self.version + 1
        self._remember(events)
        return events

    def _call(self, entity: int) -> str | None:
        """A name in lower case is a kind of thing, such as "keg", and takes an article."""
        name = self.sim.find(entity, ef.Name) if self.sim.has(entity) else None
        return f"the {name.text}" if name and name.text.islower() else None

    def _remember(self, events: list[ef.Event]) -> None:
        news = [event for event in events if not isinstance(event, ef.GroundChanged)]
        for tick, together in [(tick, list(group)) for tick, group in groupby(news, attrgetter("tick"))][-LOG_LINES:]:
            self.log.extend((tick, line) for line in ef.log_lines(self.sim, together, name=self._call))
        for event in news:
            if (entity := getattr(event, "entity", None)) and (rolls := getattr(event, "rolls", ())):
                self.rolls.setdefault(entity, deque(maxlen=4)).extend((event.tick, roll) for roll in rolls)

    def seek(self, tick: int) -> None:
        tick = min(max(tick, self.first_tick), self.last_tick)
        if tick == self.sim.tick:
            return
        if tick == self.last_tick and self._live:
            self._player = None
        elif self._player:
            self._player.seek(tick)
        else:
            self._player = self.recording.play(tick)
        self.log = deque((each for each in self.log if each[0] <= tick), LOG_LINES)
        self.rolls = {entity: rolls for entity, rolls in self.rolls.items() if rolls[-1][0] <= tick}
        self.version += 1

    def _adopt(self, branch: ef.Recording) -> None:
        self.recording.close()
        self.recording, self._player, self._live, self.last_tick = branch, None, True, branch.sim.tick
        if self._scenario:
            self._scenario.resume(branch.sim, self.refusals.append)

    def act(self, commands: Callable[[ef.Simulation], object]) -> None:
        """Give commands. In the past, that begins a new future; if they are refused, the old one is kept."""
        self.version += 1
        if self._player:
            branch = self.recording.branch(self._player.tick, commands=True)
            commands(branch.sim)
            self._adopt(branch)
        else:
            commands(self.sim)
