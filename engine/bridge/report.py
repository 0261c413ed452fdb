"""What happened in a turn, in terms of the game's own actors and tiles."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...components.base import Event
from ...components.blasts import Exploded
from ...components.fire import Extinguished, ObjectBurntOut
from ...components.ground import GroundChanged
from ...components.harm import (
    Calmed,
    CameRound,
    Damaged,
    Died,
    GearDamaged,
    GearDestroyed,
    GearIgnited,
    KnockedOut,
    MoveSuggested,
    Panicked,
)
from ...components.place import Position
from ...rules.dice import Roll
from ...rules.errors import EmberfieldError
from ..stories.log import Line, Visible, log_lines
from .cast import identity
from .level import Level

Index = tuple[NDArray[np.int32], NDArray[np.int32]]
_GEAR_CHANGES = {GearIgnited: "alight", GearDamaged: "damaged", GearDestroyed: "destroyed"}
_STATES = {Panicked: "panicked", Calmed: "calmed", KnockedOut: "knocked out", CameRound: "came round", Died: "died"}
BURNING, BURNT, OUT = range(3)


class Hit(NamedTuple):
    actor: Any
    amount: int
    kind: str
    by: Any
    """The key of the actor to blame, or None."""
    rolls: tuple[Roll, ...]


class GearChange(NamedTuple):
    actor: Any
    item: str | None
    change: str
    """Either "alight", "damaged" or "destroyed"; or "out", with no item, when nothing that it wears burns any more."""
    quality: int | None = None


class StateChange(NamedTuple):
    actor: Any
    state: str
    """One of "panicked", "calmed", "knocked out", "came round" and "died"."""


class Move(NamedTuple):
    """A suggestion, which the game may take or leave. `why` is "panic" or "flight"."""

    actor: Any
    path: tuple[tuple[int, int], ...]
    why: str


class TileChange(NamedTuple):
    x: int
    y: int
    state: str
    """Either "burning"; "burnt", for ground or a thing that has been consumed; or "out", with its fuel left."""


class Report:
    """Read `tiles`, `burnt` and `lines` before the next turn: they look at the map as it then is."""

    def __init__(self, level: Level, events: list[Event], keys: dict[int, Any]) -> None:
        self.events = events
        self.damage: list[Hit] = []
        self.gear: list[GearChange] = []
        self.states: list[StateChange] = []
        self._level = level
        self._sim = level.sim
        self._keys = keys
        """Of the actors that the events name."""
        self._tick = level.sim.tick
        moves: dict[int, Move] = {}
        for event in events:
            entity = getattr(event, "entity", 0)
            if entity not in keys:
                continue
            actor = keys[entity]
            if isinstance(event, Damaged):
                self.damage.append(Hit(actor, event.amount, event.kind, keys.get(event.by or 0), event.rolls))
            elif type(event) in _STATES:
                self.states.append(StateChange(actor, _STATES[type(event)]))
                if isinstance(event, Died | KnockedOut):
                    moves.pop(entity, None)
            elif isinstance(event, MoveSuggested):
                moves.setdefault(entity, Move(actor, event.path, event.why))
            elif isinstance(event, GearIgnited | GearDamaged | GearDestroyed):
                quality = getattr(event, "quality", None)
                self.gear.append(GearChange(actor, event.item, _GEAR_CHANGES[type(event)], quality))
            elif isinstance(event, Extinguished):
                self.gear.append(GearChange(actor, None, "out"))
        self.moves = list(moves.values())
        """At most one for each actor, from where it stands."""

    def _check_fresh(self) -> None:
        if self._sim.tick != self._tick:
            raise EmberfieldError(f"this report is of tick {self._tick}: read its tiles and lines before the next turn")

    @functools.cached_property
    def _changes(self) -> tuple[NDArray[np.int32], NDArray[Any]]:
        """The points that changed, and their states.

        A tile is burnt only when what the table says it is has gone: not when a spill has burnt off the stairs.
        """
        self._check_fresh()
        level = self._level
        sim = self._sim
        ground = sim._world.ground
        cells = [each for event in self.events if isinstance(event, GroundChanged) for each in event.cells()]
        gone = [event.entity for event in self.events if isinstance(event, ObjectBurntOut | Exploded) and event.entity]
        places = [(place.x, place.y, each) for each in gone if sim.has(each) and (place := sim.find(each, Position))]
        things = [ground.grid.cell(x, y) for x, y, entity in places if level._things.get((x, y)) == entity]
        changed = np.unique(np.concatenate([np.array(things, np.int32), *cells]))
        points = ground.grid.points(changed)
        burning, burnt = ground.stages(changed)
        laid = level._laid[points[:, 1], points[:, 0]]
        liquid, thing = np.array([(bool(each.liquid), bool(each.thing)) for each in level._grounds])[laid].T
        burnt &= ~thing & (liquid | ground.can_burn(changed))
        burnt[np.searchsorted(changed, things)] = True
        return points, np.where(burnt, BURNT, np.where(burning, BURNING, OUT))

    @property
    def tiles(self) -> list[TileChange]:
        """The tiles whose fire has changed in this turn, in reading order."""
        points, states = self._changes
        names = ("burning", "burnt", "out")
        return [TileChange(x, y, names[state]) for (x, y), state in zip(points.tolist(), states.tolist(), strict=True)]

    @property
    def burnt(self) -> Index:
        """The tiles that have just been consumed, as an index in the game's order: `tiles[report.burnt] = ash`."""
        points, states = self._changes
        xs, ys = points[states == BURNT].T
        return (xs, ys) if self._sim.order == "xy" else (ys, xs)

    def lines(
        self,
        visible: Visible = None,
        player: Any = None,
        name: Callable[[Any], str] | None = None,
        limit: int = 6,
        window: Iterable[int] | None = None,
    ) -> list[Line]:
        """Lines for the message log, of what the player can see. `name` overrides the actors' own names."""
        self._check_fresh()
        keys = self._keys
        wanted = identity(player)
        you = next((entity for entity, key in keys.items() if identity(key) == wanted), None)
        names = (lambda entity: name(keys[entity]) if entity in keys else None) if name else None
        return log_lines(self._sim, self.events, visible=visible, player=you, name=names, limit=limit, window=window)
