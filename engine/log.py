"""Lines for a game's message log: what the player can see, grouped so that a wildfire does not flood it."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import asdict
from numpy.typing import ArrayLike

from ..components.base import Event
from ..components.creature import Health
from ..components.ground import GroundChanged
from ..components.place import Position
from ..rules.errors import EmberfieldError
from ..rules.grid import Point
from ..rules.region import map_rows
from .phrases import PHRASES, Namer, name_of, phrase_key, say
from .simulation import Simulation

Visible = ArrayLike | Callable[[int, int], object] | set[Point] | frozenset[Point] | None
"""What the player sees: a boolean array in the simulation's order, a function of x and y, a set of points, or all."""
CROWD = 3
"""This many to whom the same thing happens share a line."""
URGENT = 6


class Line(NamedTuple):
    text: str
    about_player: bool
    urgent: bool
    """A death, a blast and the like, for a game to colour."""


def _seer(sim: Simulation, visible: Any) -> Callable[[int, int], object]:
    if visible is None:
        return lambda x, y: True
    if callable(visible):
        return visible  # type: ignore[no-any-return]
    if isinstance(visible, set | frozenset):
        return lambda x, y: (x, y) in visible
    rows = map_rows(sim._world.grid, np.asarray(visible), "visible")
    return lambda x, y: rows[y, x]


def place_of(sim: Simulation, event: Any) -> Point | None:
    if hasattr(event, "x"):
        return event.x, event.y
    entity = getattr(event, "entity", None)
    position = sim.find(entity, Position) if entity and sim.has(entity) else None
    return (position.x, position.y) if position else None


def _ground_line(sim: Simulation, changes: list[GroundChanged], sees: Callable[[int, int], object]) -> str | None:
    """Only the first flames in view are news, and the last going out."""
    ground = sim._world.ground
    caught = np.unique(np.concatenate([event.cells()[0] for event in changes]))
    alight = ground.alight_cells()
    if any(sees(x, y) for x, y in ground.grid.points(np.setdiff1d(alight, caught, assume_unique=True)).tolist()):
        return None
    new = [
        cell for cell in np.intersect1d(alight, caught, assume_unique=True).tolist() if sees(*ground.grid.point(cell))
    ]
    went_out = any(sees(x, y) for event in changes for x, y in event.went_out.tolist())
    if not new:
        return "The flames die down" if went_out else None
    fuels = Counter(
        ground.rates.names[burn.fuel] for cell in new if cell not in ground.held and (burn := ground.burn_at(cell))
    )
    return f"The {fuels.most_common(1)[0][0].replace('_', ' ')} catches fire" if fuels and not went_out else None


def log_lines(
    sim: Simulation,
    events: Iterable[Event],
    *,
    visible: Visible = None,
    player: int | None = None,
    name: Namer | None = None,
    limit: int = 6,
) -> list[Line]:
    """At most `limit` lines for the latest events. Those about the player, who is "you", are kept first.

    An entity is called what `name` returns for it, or else by its `Name`.
    """
    if not isinstance(limit, int) or limit < 0:
        raise EmberfieldError(f"limit must be a whole number of lines, not {limit!r:.60}")
    sees, changes = _seer(sim, visible), []
    groups: dict[tuple[str, bool], dict[Any, dict[str, Any]]] = {}
    for event in events:
        if isinstance(event, GroundChanged):
            changes.append(event)
        elif (key := phrase_key(event)) in PHRASES and PHRASES[key].text:
            fields = asdict(event)
            yours = player is not None and fields.get("entity") == player
            if yours or (PHRASES[key].weight and (place := place_of(sim, event)) and sees(*place)):
                subjects = groups.setdefault((key, yours), {})
                subject = fields.get("entity") or (fields.get("x"), fields.get("y")), fields.get("item")
                if subject in subjects and "amount" in fields:
                    fields["amount"] += subjects[subject]["amount"]
                subjects[subject] = fields
    weighed: list[tuple[int, Line]] = []
    if changes and (text := _ground_line(sim, changes, sees)):
        weighed.append((URGENT - 1, Line(f"{text}.", False, False)))
    for (key, yours), subjects in groups.items():
        phrase, crowd, first = PHRASES[key], {subject for subject, _ in subjects}, next(iter(subjects.values()))
        if len(crowd) >= (CROWD if "{who" in phrase.text else 2):
            entity = first.get("entity")
            things = "creatures" if entity and sim.has(entity, Health) else "things"
            texts = [say(phrase.many or phrase.text, f"{len(crowd)} {things}", True, first)]
        else:
            texts = [
                say(phrase.text, "you" if yours else name_of(sim, each.get("entity"), name), yours, each)
                for each in subjects.values()
            ]
        urgent = phrase.weight >= URGENT
        weighed += [
            (phrase.weight + 10 * yours, Line(text + ("!" if urgent else "."), yours, urgent)) for text in texts
        ]
    kept = sorted(sorted(range(len(weighed)), key=lambda index: -weighed[index][0])[:limit])
    return [weighed[index][1] for index in kept]
