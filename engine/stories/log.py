"""Lines for a game's message log: what the player can see, grouped so that a wildfire does not flood it."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import asdict

from ...components.base import Event
from ...components.blasts import Broken, Exploded
from ...components.condition import Dead
from ...components.creature import Health
from ...components.fire import FlameConjured
from ...components.gases import GasIgnited
from ...components.ground import GroundChanged
from ...components.harm import Damaged, Died, Fell
from ...components.lightning import LightningStruck, LightningWarned
from ...components.place import Name, Position
from ...rules.errors import EmberfieldError
from ...rules.grid import Point
from ...systems.core.subject import Phrase
from ..simulation import Simulation
from .items import ITEM_VERBS, ITSELF, counted, loose, shared_plural
from .phrases import Namer, located, name_of, phrase_of, possessive, say
from .view import View, Visible

CROWD = 3
"""This many to whom the same thing happens share a line."""
URGENT = 6
LAST = 1 << 40
"""Deaths are told after all else, since a line for a crowd stands for events at many times."""
DIED_DOWN = "The flames die down"
SAMPLE = 100
"""Of the cells that have caught, how many are looked at to name the fuel."""
_FIRE_STARTERS = (FlameConjured, LightningStruck, Exploded, GasIgnited)
Numbered = list[tuple[int, Any]]
"""Events, each after its place among those of the turn."""


class Line(NamedTuple):
    """One line of a message log."""

    text: str
    about_player: bool
    urgent: bool
    """A death, a blast and the like, for a game to colour."""
    kind: str
    """The name of the event's class, such as "Died", for a game that has words of its own for some."""


def place_of(sim: Simulation, event: Any) -> Point | None:
    if hasattr(event, "x"):
        return event.x, event.y
    cell = sim._world.positions.cells.get(getattr(event, "entity", 0))
    return None if cell is None else sim._world.grid.point(cell)


def without_gas_blasts(events: Iterable[Event]) -> list[Event]:
    """A cloud that explodes is told of once, by the event that names the gas."""
    events = list(events)
    if GasIgnited not in set(map(type, events)):
        return events
    return [
        event
        for last, event in pairwise([None, *events])
        if event and not (type(last) is GasIgnited and last.how == "explosion" and type(event) is Exploded)
    ]


def _ground_line(changes: list[GroundChanged], view: View) -> str | None:
    """Only the first flames in view are news, and the last going out."""
    ground = view.ground
    caught_parts, out_parts = zip(*[event.cells() for event in changes], strict=True)
    cells = np.concatenate(caught_parts + out_parts)
    seen = view.which(cells)
    split = sum(map(len, caught_parts))
    caught = cells[:split][seen[:split]].tolist()
    went_out = cells[split:][seen[split:]].tolist()
    if (not any(map(ground.is_alight, caught))) == (not went_out):
        return None
    new = set(filter(ground.is_alight, caught))
    if view.has_flames_besides(new):
        return None
    if went_out:
        return "Flames flare up and die down" if set(caught).issuperset(went_out) else DIED_DOWN
    burns = [ground.burn_at(cell) for cell in sorted(new)[:SAMPLE] if cell not in ground.held]
    fuels = Counter(ground.rates.names[burn.fuel] for burn in burns if burn and burn.fuel != ground.rates.bare_flame)
    if burns and not fuels:
        return "Flames spring up"
    return f"The {fuels.most_common(1)[0][0].replace('_', ' ')} catches fire" if fuels else None


def _after_its_cause(events: list[Event], tick: int, number: int) -> float:
    """A tick's `GroundChanged` has a fixed place among the events, but new flames are told after what lit them."""
    causes = (place for place, event in enumerate(events) if isinstance(event, _FIRE_STARTERS) and event.tick == tick)
    return next(causes, number) + 0.5


def _reaches(sim: Simulation, player: int | None, events: list[Event], number: int) -> bool:
    """Whether the player feels an event that it cannot see: the air crackling round it, or a blast that hurts it."""
    event = events[number]
    if type(event) is LightningWarned:
        return player is not None and sim._world.holders(Position).get(player) == Position(event.x, event.y)
    if type(event) is Exploded and player is not None:
        for later in map(events.__getitem__, range(number + 1, len(events))):
            if type(later) is Exploded or later.tick != event.tick:
                break
            if type(later) is Damaged and (later.entity, later.kind) == (player, event.kind):
                return True
    return False


def _item_texts(sim: Simulation, events: Numbered, yours: bool, name: Namer | None) -> list[tuple[int, str]]:
    """What has befallen items, counted for each owner; and for all that lie loose, together."""
    verb = "{who} " + ITEM_VERBS[type(events[0][1])]
    creatures = sim._world.holders(Health)
    named = sim._world.holders(Name)
    owners: dict[int | None, dict[Any, tuple[int, Any]]] = {}
    for number, event in events:
        item = (event.entity, event.item, event.key) if event.key is not None or hasattr(event, "quality") else number
        held = event.key != ITSELF and (event.entity in creatures or event.entity in named)
        owners.setdefault(event.entity if held else None, {}).setdefault(item, (number, event))
    texts = []
    for owner, items in owners.items():
        first = next(iter(items.values()))[0]
        if owner:
            whose = "your" if yours else possessive(name_of(sim, owner, name), False)
            subjects = counted([event.item for _, event in items.values()], whose)
        else:
            subjects = loose([each.item if each.key == ITSELF else f"the {each.item}" for _, each in items.values()])
        texts += [(first, say(verb, subject, plural, {})) for subject, plural in subjects]
    return texts


def _texts(sim: Simulation, phrase: Phrase, events: Numbered, yours: bool, name: Namer | None) -> list[tuple[int, str]]:
    """For events that share a phrase: a line for a crowd, or one for each subject, with its amounts added up."""
    number, first = events[0]
    creatures = sim._world.holders(Health)
    subjects: dict[Any, Numbered] = {}
    for each in events:
        subject = getattr(each[1], "entity", None) or (getattr(each[1], "x", None), getattr(each[1], "y", None))
        subjects.setdefault(subject, []).append(each)
    living = len(subjects.keys() & creatures.keys())
    if type(first) in ITEM_VERBS and living < CROWD:
        return _item_texts(sim, events, yours, name)
    if living == 1 < len(subjects):
        own = [each for each in events if getattr(each[1], "entity", None) in creatures]
        others = [each for each in events if getattr(each[1], "entity", None) not in creatures]
        return _texts(sim, phrase, own, yours, name) + _texts(sim, phrase, others, yours, name)
    if len(subjects) >= (CROWD if "{who" in phrase.text else 2):
        if living:
            crowd = f"{living} creatures"
        else:
            names = {name_of(sim, getattr(event, "entity", None), name) for _, event in events}
            crowd = f"{len(subjects)} {shared_plural(names)}"
        others = [each for each in events if getattr(each[1], "entity", None) not in creatures] if living else []
        texts = [(number, say(phrase.many or phrase.text, crowd, True, asdict(first)))]
        return texts + (_texts(sim, phrase, others, yours, name) if others else [])
    texts = []
    for alike in subjects.values():
        by_item: dict[Any, tuple[int, dict[str, Any]]] = {}
        for number, event in alike:
            fields = asdict(event)
            if (before := by_item.get(fields.get("item"))) and isinstance(fields.get("amount"), int):
                fields["amount"] += before[1]["amount"]
            by_item[fields.get("item")] = number, fields
        for number, fields in by_item.values():
            who = "you" if yours else name_of(sim, fields.get("entity"), name)
            texts.append((number, say(phrase.text, who, yours, fields)))
    return texts


def log_lines(
    sim: Simulation,
    events: Iterable[Event],
    *,
    visible: Visible = None,
    player: int | None = None,
    name: Namer | None = None,
    limit: int = 6,
    window: Iterable[int] | None = None,
) -> list[Line]:
    """At most `limit` lines for the latest events. Those about the player, who is "you", are kept first.

    An entity is called what `name` returns for it, or else by its `Name`. With a `window`, nothing outside it is
    seen, and an array of what is `visible` has its shape.
    """
    return lines_in_view(sim, events, View(sim, visible, window, {}), player, name, limit)


def lines_in_view(
    sim: Simulation, events: Iterable[Event], view: View, player: int | None, name: Namer | None, limit: int
) -> list[Line]:
    if not isinstance(limit, int) or limit < 0:
        raise EmberfieldError(f"limit must be a whole number of lines, not {limit!r:.60}")
    changes = []
    ground_number = 0
    groups: dict[tuple[str, bool], tuple[Phrase, Numbered]] = {}
    seen: dict[int | None, bool] = {}
    dead: set[int] = set()
    wrecked: set[int | None] = set()
    corpses = sim._world.holders(Dead)
    event: Any
    events = without_gas_blasts(events)
    for number, event in enumerate(events):
        sort = event.__class__
        if sort is GroundChanged:
            changes.append(event)
            ground_number = number
            continue
        if (where := located(sort)) is None:
            continue
        entity = getattr(event, "entity", None)
        if yours := player is not None and entity == player:
            if sort in ITEM_VERBS and player in corpses:
                continue  # the dead have other cares
        elif where == "place":
            if not (view.sees_place(event) or _reaches(sim, player, events, number)):
                continue
        else:
            if entity not in seen:
                seen[entity] = view.sees_entity(entity) if entity else True
            if not (seen[entity] and (entity or event.log_line)):
                continue
        if sort is Died:
            dead.add(event.entity)
        elif sort is Exploded or sort is Broken:
            wrecked.add(entity)
        elif sort is Fell and entity in wrecked and entity not in sim._world.holders(Health):
            continue
        elif sort is Fell and entity in dead:
            number += LAST
        key, phrase = phrase_of(event)
        if phrase and phrase.text and (yours or phrase.weight or not (entity or where == "place")):
            groups.setdefault((key, yours), (phrase, []))[1].append((number, event))
    weighed: list[tuple[int, float, Line]] = []
    if changes and (text := _ground_line(changes, view)):
        after_what_burnt = LAST - 1
        place = after_what_burnt if text == DIED_DOWN else _after_its_cause(events, changes[-1].tick, ground_number)
        weighed.append((URGENT - 1, place, Line(f"{text}.", False, False, "GroundChanged")))
        groups.pop(("TorchLit", False), None)
    for (key, yours), (phrase, alike) in groups.items():
        urgent = phrase.weight >= URGENT
        kind = key.partition(" ")[0]
        for number, text in _texts(sim, phrase, alike, yours, name):
            place_in_log = number if kind != "Died" else LAST + number
            weighed.append((phrase.weight + 10 * yours, place_in_log, Line(text + ".!"[urgent], yours, urgent, kind)))
    kept = sorted(weighed, key=lambda each: -each[0])[:limit]
    return [line for _, _, line in sorted(kept, key=lambda each: each[1])]
