"""The story of a creature's harm, from the spark on, with every roll."""

import functools
import itertools
from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import asdict, replace

from ...components.base import Event
from ...components.blasts import Exploded
from ...components.camp import CampfireEscaped, SparkFlew
from ...components.fire import FlameConjured, TorchLit
from ...components.gases import GasIgnited
from ...components.ground import GroundTurned
from ...components.harm import CaughtFire, Damaged, Died, Fell
from ...components.lightning import LightningStruck, Shocked
from ...components.place import Name
from ...rules.grid import Point
from ..game_components import saved_event
from ..simulation import Simulation
from .items import ITEM_VERBS, ITSELF, is_plural
from .log import place_of, without_gas_blasts
from .phrases import EXPLOSIVE, PHRASES, ROLL_PHRASES, Namer, name_of, phrase_of, possessive, say

CAUSES_KEPT = 256
QUIET_ROUNDS = 2
"""Harm that comes after so long without any begins a new story, unless it is the weather's slow work."""
STORY_EVENTS = 60
"""A longer story keeps its beginning and its end."""
_CAUSES = (TorchLit, FlameConjured, Exploded, GasIgnited, LightningStruck, CampfireEscaped, SparkFlew, Shocked)
_BLAMING = (FlameConjured, Exploded, GasIgnited, LightningStruck, Shocked, Died)
_FROM_A_FIRE = frozenset({"contact", "engulfed", "heat", "smoke"})
_SUDDEN = frozenset({"blast", "burst", "acid", "lightning", "current", "debris"})
"""Kinds of damage whose cause is in the same tick."""
_TOLD = {key.partition(" ")[0] for key in (*PHRASES, *ROLL_PHRASES)} - {
    "SmokeEntered",
    "ObjectIgnited",
    "ObjectBurntOut",
    "FuseLit",
    "LampLit",
}
_NAME = "what exploded"
"""A key beside the fields of a dumped event. It has a space, so no field has it."""
_TELLING = PHRASES | ROLL_PHRASES
_CAUSE, _PART, _HARM, _GROUND = range(1, 5)


@functools.lru_cache(maxsize=1024)
def _use_of(kind: type[Event]) -> int:
    """What a class of event is to a story; 0 if nothing."""
    special = {Damaged: _HARM, GroundTurned: _GROUND} | dict.fromkeys(_CAUSES, _CAUSE)
    told = (kind.__name__ in _TOLD or kind.log_line) and "entity" in kind.__struct_fields__
    return special.get(kind, _PART if told else 0)


def _in_one_cell(event: FlameConjured | GroundTurned, point: Point) -> Event:
    return replace(event, x=point[0], y=point[1], cells=(point,))


def _gave_way(turned: list[GroundTurned], point: Point | None) -> list[Event]:
    """The turning of the ground under one who has fallen, for that cell alone."""
    under = [event for event in turned if point in event.cells]
    return [_in_one_cell(under[-1], point)] if under and point else []


def _is_a_side_effect(sim: Simulation, cause: Event, victim: Point | None) -> bool:
    """A flash that the fire lit, and that did not reach the victim."""
    if type(cause) is not GasIgnited or victim in cause.cells:
        return False
    ground = sim._world.ground
    start = sim._world.grid.index(cause.x, cause.y)
    return ground.is_alight(start) or ground.has_burnt(start)


def _blasts(events: Iterable[Event]) -> set[Event]:
    return {event for event in events if type(event) is Exploded}


class Chronicle:
    """Keeps the story of each creature's latest harm. Its memory is bounded for each entity."""

    def __init__(self) -> None:
        self._causes: list[Event] = []
        self._stories: dict[int, list[Event]] = {}

    @functools.cached_property
    def _names(self) -> dict[Event, str]:
        """Of what has exploded, which a game takes off the map long before it asks for a story."""
        return {}

    def _keep_name(self, sim: Simulation, blast: Exploded) -> None:
        names = self._names
        if known := sim._world.holders(Name).get(blast.entity or 0):
            names[blast] = known.text
        if len(names) > 2 * (CAUSES_KEPT + STORY_EVENTS * len(self._stories)):
            for forgotten in names.keys() - _blasts(itertools.chain(self._causes, *self._stories.values())):
                del names[forgotten]

    def add(self, sim: Simulation, events: Iterable[Event]) -> None:
        """Take in events. Give it those of every tick, as soon as they have been played."""
        quiet = QUIET_ROUNDS * sim.rules.scale.round_ticks
        stories = self._stories
        turned: list[GroundTurned] = []
        spells: list[FlameConjured] = []
        lighters = {getattr(each, "by", None) for each in self._causes if type(each) is not Shocked}
        event: Any
        for event in without_gas_blasts(events):
            if not (use := _use_of(event.__class__)):
                continue
            if use == _GROUND:
                turned.append(event)
            elif use == _CAUSE:
                if not isinstance(event, SparkFlew) or event.flame:
                    self._causes.append(event)
                    del self._causes[:-CAUSES_KEPT]
                    lighters.add(getattr(event, "by", None))
                if type(event) is Exploded:
                    self._keep_name(sim, event)
                elif type(event) is FlameConjured:
                    spells.append(event)
            elif event.entity:
                if (story := stories.get(event.entity)) is None:
                    story = stories[event.entity] = []
                elif (
                    story and event.tick - story[-1].tick > quiet and getattr(event, "kind", "") not in ("heat", "cold")
                ):
                    story.clear()
                if use == _HARM and (event.kind in _SUDDEN or (event.by in lighters and event.kind in _FROM_A_FIRE)):
                    if not (spells and self._trace_spell(sim, story, event, spells)):
                        self._trace(sim, story, event)
                elif turned and type(event) is Fell:
                    story += _gave_way(turned, place_of(sim, event))
                story.append(event)
                while len(story) > STORY_EVENTS:
                    del story[STORY_EVENTS // 4]
        if self._causes and not sim.cells_alight and sim.idle:
            self._causes.clear()

    def _trace_spell(self, sim: Simulation, story: list[Event], harm: Damaged, spells: list[FlameConjured]) -> bool:
        """Add the flames that have just been conjured on a victim, if any have, whatever its story has already."""
        here = place_of(sim, harm) if harm.kind in ("contact", "engulfed") else None
        for spell in reversed(spells):
            if here and (spell.tick, spell.by) == (harm.tick, harm.by) and here in spell.cells:
                if (cause := _in_one_cell(spell, here)) not in story:
                    story.append(cause)
                return True
        return False

    def _trace(self, sim: Simulation, story: list[Event], harm: Damaged) -> None:
        """Add what lay behind some harm, unless the story has it: what that culprit set off nearest the victim."""
        sudden = harm.kind in _SUDDEN
        for each in () if sudden else story:
            if type(each) in _CAUSES and getattr(each, "by", None) == harm.by:
                return
        causes = [each for each in self._causes if getattr(each, "by", None) == harm.by]
        causes = [each for each in causes if harm.kind == "current" or type(each) is not Shocked]
        here = place_of(sim, harm) if causes else None
        if not sudden:
            causes = [each for each in causes if not _is_a_side_effect(sim, each, here)] or causes

        def distance(there: Point | None) -> int:
            return int(sim._world.grid.quadrance(here, there)) if here and there else 1 << 60

        def nearest(among: list[Event]) -> list[Event]:
            among = [
                _in_one_cell(each, min(each.cells, key=distance)) if type(each) is FlameConjured else each
                for each in among
            ]
            return [min(reversed(among), key=lambda cause: distance(place_of(sim, cause)))] if among else []

        chain = nearest([each for each in causes if not sudden or each.tick == harm.tick])
        if chain and isinstance(chain[0], Exploded) and chain[0].entity:  # something lit the keg
            earlier = [each for each in causes if each.tick <= chain[0].tick]
            chain = nearest([each for each in earlier if not (isinstance(each, Exploded) and each.entity)]) + chain
        for cause in chain:
            if cause not in story:
                story.insert(sum(each.tick < cause.tick + sudden for each in story), cause)

    def story(self, sim: Simulation, entity: int, name: Namer | None = None) -> list[str]:
        """A line for each thing that befell an entity, and for what started it."""
        lines = []
        story = self._stories.get(entity, ())
        blamed = {getattr(event, "by", None) for event in story if isinstance(event, (*_CAUSES, Died))}
        for event in story:
            fields = asdict(event)
            _, phrase = phrase_of(event, _TELLING)
            if not (phrase and phrase.text):
                continue
            who = name_of(sim, fields.get("entity"), name)
            if who == "something":
                who = self._name_in(event) or (EXPLOSIVE if type(event) is Exploded and event.entity else who)
            if verb := ITEM_VERBS.get(type(event)):
                item = who if fields["key"] == ITSELF else f"{possessive(who, False)} {fields['item']}"
                text = say("{who} " + verb, item, is_plural(fields["item"]), {})
            elif isinstance(event, TorchLit):
                starter = name_of(sim, event.by, name)
                text = say("{who} starts a fire", starter, False, {}) if event.by else "A fire is lit"
            else:
                text = say(phrase.text, who, False, fields)
            if "x" in fields:
                text += f" at ({fields['x']}, {fields['y']})"
            unexplained = isinstance(event, Damaged | CaughtFire | Fell) and event.by not in blamed
            if fields.get("by") and (unexplained or isinstance(event, _BLAMING)):
                blamed.add(fields["by"])
                text += f", and {name_of(sim, fields['by'], name)} is to blame"
            rolls = "; ".join(map(str, fields.get("rolls", ())))
            lines.append(f"Tick {event.tick}: {text}{f' ({rolls})' if rolls else ''}.")
        return lines

    def _name_in(self, event: Event) -> str | None:
        return self._names.get(event) if type(event) is Exploded else None

    def forget(self, entity: int) -> None:
        """Drop the story of an entity that has gone."""
        self._stories.pop(entity, None)

    def adopt(
        self, entity: int, other: "Chronicle", was: int, renumber: Callable[[int | None], int | None], later: int
    ) -> None:
        """Take over a story from another simulation, whose clock ours is `later` than.

        `renumber` gives our entity for one of theirs, or None.
        """
        story = []
        for event in other._stories.get(was, ()):
            fields = asdict(event) | {"tick": max(event.tick + later, 0)}
            if "entity" in fields:
                fields["entity"] = entity if fields["entity"] == was else None
            if "by" in fields:
                fields["by"] = renumber(fields["by"])
            if not isinstance(event, CampfireEscaped | SparkFlew):
                story.append(type(event)(**fields))
                if known := other._name_in(event):
                    self._names[story[-1]] = known
        self._stories[entity] = story

    def dump(self) -> list[tuple[int, list[dict[str, Any]]]]:
        """In built-in types, for `restore`."""

        def plain(event: Event) -> dict[str, Any]:
            return event.to_dict() | ({_NAME: known} if (known := self._name_in(event)) else {})

        return [(key, list(map(plain, events))) for key, events in ((0, self._causes), *self._stories.items())]

    def restore(self, dumped: list[tuple[int, list[dict[str, Any]]]]) -> None:
        """Take the stories that `dump` gave, in place of any that it has."""

        def event_of(plain: dict[str, Any]) -> Event:
            event = saved_event({field: value for field, value in plain.items() if field != _NAME})
            if _NAME in plain and type(event) is Exploded:
                self._names[event] = str(plain[_NAME])
            return event

        self._names.clear()
        self._stories = {entity: list(map(event_of, events)) for entity, events in dumped}
        self._causes = self._stories.pop(0, [])
