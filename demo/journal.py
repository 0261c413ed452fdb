"""What has happened in a run, kept whatever tick is being shown: its log, its landmarks and everyone's story."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import emberfield as ef

LINES_A_TICK = 8
REPEAT_TICKS = 20
CROWD = 3
"""This many to whom the same thing happens share a line."""
QUIET_ROUNDS = 2
"""A chronicle tells only what came after so long a quiet, so each part of a story needs one of its own."""

Point = tuple[int, int]
Landmark = ef.Died | ef.Fell | ef.GasIgnited | ef.Exploded | ef.LightningStruck
_tick = attrgetter("tick")


class Entry(NamedTuple):
    """A line of the log or of a story."""

    tick: int
    text: str
    urgent: bool = False
    entity: int | None = None
    place: Point | None = None


def called(sim: ef.Simulation, entity: int) -> str | None:
    """A name in lower case is a kind of thing, such as "keg", and takes an article."""
    name = sim.find(entity, ef.Name) if sim.has(entity) else None
    return f"the {name.text}" if name and name.text.islower() and not name.text.startswith("the ") else None


def _is_thing(sim: ef.Simulation, entity: int) -> bool:
    return not sim.has(entity, ef.Health)


def entry_for(event: ef.Event, text: str, urgent: bool = False) -> Entry:
    place = None
    if hasattr(event, "x") and hasattr(event, "y"):
        place = event.x, event.y
    elif isinstance(event, ef.GroundChanged):
        place = next(((x, y) for x, y in (*event.caught[:1].tolist(), *event.went_out[:1].tolist())), None)
    return Entry(event.tick, text, urgent, getattr(event, "entity", None), place)


def _entries(sim: ef.Simulation, events: list[ef.Event]) -> list[Entry]:
    """For one tick. The engine words each subject's events apart, so that each line is known to be about someone."""
    groups: dict[object, dict[object, list[ef.Event]]] = defaultdict(lambda: defaultdict(list))
    for event in sorted(events, key=lambda event: isinstance(event, ef.Died)):
        groups[type(event), getattr(event, "kind", None)][getattr(event, "entity", None)].append(event)
    entries = []
    for subjects in groups.values():
        parts = list(subjects.values())
        if len(parts) >= CROWD:
            parts = [[event for part in parts for event in part]]
        for part in parts:
            lines = ef.log_lines(sim, part, name=partial(called, sim))
            entries += [entry_for(part[0], line.text, line.urgent) for line in lines]
    kept = sorted(sorted(range(len(entries)), key=lambda index: not entries[index].urgent)[:LINES_A_TICK])
    return [entries[index] for index in kept]


class Journal:
    def __init__(self, tick: int) -> None:
        self.tick = tick
        """The last that it has heard of."""
        self.log: list[Entry] = []
        self.landmarks: list[Landmark] = []
        self._placed: list[ef.Event] = []
        """Whatever happened at a place, and so may be the cause of something."""
        self._befell: dict[int, list[ef.Event]] = {}

    def add(self, sim: ef.Simulation, events: list[ef.Event]) -> None:
        """Hear of the ticks from the journal's last to the simulation's."""
        self.tick = sim.tick
        news = []
        for event in events:
            if isinstance(event, ef.GroundChanged):
                continue
            entity = getattr(event, "entity", None)
            life = self._befell.setdefault(entity, []) if entity else []
            if hasattr(event, "x"):
                self._placed.append(event)
            elif not (isinstance(event, ef.Moved) and life and isinstance(life[-1], ef.Moved)):
                life.append(event)
            if isinstance(event, Landmark) and not (isinstance(event, ef.Fell) and _is_thing(sim, event.entity)):
                self.landmarks.append(event)
            if not isinstance(event, ef.Moved):
                news.append(event)
        for _, together in groupby(news, _tick):
            self.log += [entry for entry in _entries(sim, list(together)) if not self._repeats(entry)]

    def _repeats(self, entry: Entry) -> bool:
        """A wall that burns away a cell at a time is news only now and then."""
        recent = self.log[self.lines_by(entry.tick - REPEAT_TICKS) :]
        return not (entry.urgent or entry.entity) and any(each.text == entry.text for each in recent)

    def until(self, tick: int) -> "Journal":
        """A copy that has heard of nothing later."""
        copy = Journal(min(tick, self.tick))
        copy.log = self.log[: self.lines_by(tick)]
        copy.landmarks = self.landmarks_by(tick)
        copy._placed = self._placed[: bisect_right(self._placed, tick, key=_tick)]
        copy._befell = {entity: self.life(entity, tick) for entity in self._befell}
        return copy

    def lines_by(self, tick: int) -> int:
        return bisect_right(self.log, tick, key=_tick)

    def landmarks_by(self, tick: int) -> list[Landmark]:
        return self.landmarks[: bisect_right(self.landmarks, tick, key=_tick)]

    def life(self, entity: int, tick: int) -> list[ef.Event]:
        events = self._befell.get(entity, [])
        return events[: bisect_right(events, tick, key=_tick)]

    def _chapters(self, sim: ef.Simulation, entity: int) -> Iterator[list[ef.Event]]:
        chapter: list[ef.Event] = []
        for event in self.life(entity, sim.tick):
            if isinstance(event, ef.Moved):
                continue
            if chapter and event.tick - chapter[-1].tick > QUIET_ROUNDS * sim.rules.scale.round_ticks:
                yield chapter
                chapter = []
            chapter.append(event)
        if chapter:
            yield chapter

    def story(self, sim: ef.Simulation, entity: int) -> list[Entry]:
        """All that has befallen an entity by the simulation's tick, with what started it and every roll."""
        life = self.life(entity, sim.tick)
        if _is_thing(sim, entity):
            own = sorted([*life, *(each for each in self._placed if getattr(each, "entity", 0) == entity)], key=_tick)
            return [entry for event in own if event.tick <= sim.tick for entry in _entries(sim, [event])]
        who = called(sim, entity) or getattr(sim.find(entity, ef.Name), "text", "it")
        who = who[:1].upper() + who[1:]
        fled = [event for event in life if isinstance(event, ef.Moved) and event.why == "flight"]
        entries = [entry_for(event, f"{who} runs from the danger.") for event in fled[:1]]
        for chapter in self._chapters(sim, entity):
            causes = self._placed[: bisect_right(self._placed, chapter[-1].tick, key=_tick)]
            chronicle = ef.Chronicle()
            chronicle.add(sim, sorted([*causes, *chapter], key=_tick))
            for line in chronicle.story(sim, entity, partial(called, sim)):
                if not (told := re.fullmatch(r"Tick (\d+): (.*)", line, re.DOTALL)):
                    continue
                place = re.search(r" at \((\d+), (\d+)\)", line)
                about = (None, (int(place[1]), int(place[2]))) if place else (entity, None)
                entries.append(Entry(int(told[1]), told[2], False, *about))
        return sorted(dict.fromkeys(entries), key=_tick)
