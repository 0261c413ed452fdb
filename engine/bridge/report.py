"""What happened in a turn, in terms of the game's own actors and tiles."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...components.base import Event
from ...components.blasts import Exploded
from ...components.fire import Extinguished, ObjectBurntOut
from ...components.ground import GroundChanged
from ...components.harm import Damaged, GearDamaged, GearDestroyed, GearIgnited, MoveSuggested
from ...components.place import Position
from ...rules.dice import Roll
from ..log import Line, Visible, log_lines
from ..simulation import Simulation

Index = tuple[NDArray[np.int32], NDArray[np.int32]]
_GEAR_CHANGES = {GearIgnited: "alight", GearDamaged: "damaged", GearDestroyed: "destroyed"}
_REST = object()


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
    """Read `tiles` and `lines` before the next turn: they look at the map as it then is."""

    def __init__(self, sim: Simulation, events: list[Event], keys: dict[int, Any]) -> None:
        self.events = events
        self.damage: list[Hit] = []
        self.gear: list[GearChange] = []
        self.moves: list[Move] = []
        """At most one for each actor."""
        self._sim, self._keys, moved = sim, keys, set()
        for event in events:
            entity = getattr(event, "entity", None)
            if entity not in keys:
                continue
            if isinstance(event, Damaged):
                self.damage.append(Hit(keys[entity], event.amount, event.kind, keys.get(event.by or 0), event.rolls))
            elif isinstance(event, GearIgnited | GearDamaged | GearDestroyed):
                self.gear.append(
                    GearChange(keys[entity], event.item, _GEAR_CHANGES[type(event)], getattr(event, "quality", None))
                )
            elif isinstance(event, Extinguished):
                self.gear.append(GearChange(keys[entity], None, "out"))
            elif isinstance(event, MoveSuggested) and entity not in moved:
                moved.add(entity)
                self.moves.append(Move(keys[entity], event.path, event.why))

    @functools.cached_property
    def _changes(self) -> tuple[NDArray[np.int32], NDArray[Any]]:
        """The points that changed, and for each 0 if it is burning, 1 if burnt and 2 if out."""
        sim, ground = self._sim, self._sim._world.ground
        cells = [each for event in self.events if isinstance(event, GroundChanged) for each in event.cells()]
        gone = [event.entity for event in self.events if isinstance(event, ObjectBurntOut | Exploded) and event.entity]
        places = [sim.find(entity, Position) for entity in gone if sim.has(entity)]
        things = np.array([ground.grid.cell(place.x, place.y) for place in places if place], np.int32)
        changed = np.unique(np.concatenate([things, *cells]))
        burning, burnt = ground.stages(changed)
        burnt |= np.isin(changed, things) if len(things) else False
        return ground.grid.points(changed), np.where(burning, 0, 2 - burnt)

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
        xs, ys = points[states == 1].T
        return (xs, ys) if self._sim.order == "xy" else (ys, xs)

    def lines(
        self, visible: Visible = None, player: Any = _REST, name: Callable[[Any], str] | None = None, limit: int = 6
    ) -> list[Line]:
        """Lines for the message log, of what the player can see. `name` overrides the actors' own names."""
        keys = self._keys
        you = next(
            (entity for entity, key in keys.items() if key is player or (type(key) is type(player) and key == player)),
            None,
        )
        names = (lambda entity: name(keys[entity]) if entity in keys else None) if name else None
        return log_lines(self._sim, self.events, visible=visible, player=you, name=names, limit=limit)
