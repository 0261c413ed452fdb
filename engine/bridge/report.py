"""What happened in a turn, in terms of the game's own actors, things and tiles."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components.base import Event
from ...components.blasts import Broken, Dodged, Exploded, FuseLit
from ...components.creature import Activity, Posture
from ...components.fire import Extinguished, Lamp, LampLit, LampOut, ObjectBurntOut, ObjectIgnited
from ...components.ground import GroundChanged, GroundTurned
from ...components.harm import (
    Calmed,
    CameRound,
    CaughtFire,
    Damaged,
    Died,
    DoorOpened,
    Fell,
    GearDamaged,
    GearDestroyed,
    GearDropped,
    GearIgnited,
    KnockedOut,
    Moved,
    MoveSuggested,
    Panicked,
    Woke,
)
from ...components.place import Name, Position
from ...rules.errors import EmberfieldError, look_up
from ...systems.cells.doors import Doors
from ..stories.items import ITSELF
from ..stories.log import Line, lines_in_view
from ..stories.phrases import name_among
from ..stories.view import View, Visible
from .cast import Role, identity
from .changes import GasExposure, GearChange, Hit, Move, Spot, StateChange, ThingChange, TileChange
from .stage import Stage

Index = tuple[NDArray[np.int32], NDArray[np.int32]]
_GEAR_CHANGES: dict[Any, str] = {GearIgnited: "alight", GearDamaged: "damaged", GearDestroyed: "destroyed"}
_THING_CHANGES = _GEAR_CHANGES | {
    ObjectIgnited: "alight",
    Extinguished: "out",
    FuseLit: "fuse lit",
    ObjectBurntOut: "destroyed",
    Broken: "broken",
    Exploded: "exploded",
    Fell: "fell",
}
_STATES: dict[Any, str] = {
    Panicked: "panicked",
    Calmed: "calmed",
    Woke: "woke",
    KnockedOut: "knocked out",
    CameRound: "came round",
    Died: "died",
}
_OF_ACTORS = {*_GEAR_CHANGES, *_STATES, GearDropped, Extinguished, Dodged, LampOut, CaughtFire, Fell, DoorOpened, Moved}
_ENDS_OF_THINGS: dict[Any, str] = {ObjectBurntOut: "burnt", Exploded: "exploded", Broken: "broken"}
_NEWER_LISTS = ("things", "caught_fire", "fell", "lamps_out", "lamps_lit", "doors", "ended")
_OF_TILES = {GroundChanged, GroundTurned, LampLit, LampOut, *_ENDS_OF_THINGS}


class Report:
    """What has happened since the last report.

    Read `tiles`, `burnt`, `became`, `gases` and `lines` before the next turn: they look at the map as it then is.
    """

    def __init__(self, level: Stage, events: list[Event]) -> None:
        """It also notes, for the next update, what the engine has changed of what the game lists."""
        self.events = events
        """The simulation's own, in order."""
        self.damage: list[Hit] = []
        """Every wound to an actor, for the game to apply."""
        self.gear: list[GearChange] = []
        """What has befallen the items that actors and things hold."""
        self.states: list[StateChange] = []
        """Who has panicked, woken, collapsed, died and so on."""
        self.things: list[ThingChange] = []
        """What has befallen the things that the game lists."""
        self.caught_fire: list[Any] = []
        """The actors that have themselves caught fire, whatever they wear."""
        self.fell: list[Any] = []
        """The actors that are on a chasm and do not fly. What becomes of them is for the game to say."""
        self.lamps_out: list[Any] = []
        """The actors and things whose `Lamp` has gone out. It is lit again when the game next lists it as lit."""
        self.lamps_lit: list[Any] = []
        """The things whose cold `Lamp` a flame has lit."""
        self.doors: list[Spot] = []
        """The doors that fleeing actors would open or, in `catch_up`, did. Each is shut until the game opens it."""
        self._level = level
        self._sim = level.sim
        self._tick = level.sim.tick
        self._keys: dict[int, Any] = {}
        """Of the actors that the events name."""
        self._gone: set[int] = set()
        self._moves: dict[int, Move] = {}
        self._ran: dict[int, Any] = {}
        keys = self._keys
        roles = level._cast.by_entity
        floor = level._floor.by_entity
        event: Any
        for event in events:
            entity = getattr(event, "entity", 0)
            if role := roles.get(entity):
                keys[entity] = role.key
                kind = type(event)
                if kind is Damaged:
                    self.damage.append(Hit(role.key, event.amount, event.kind, self._culprit(event.by), event.rolls))
                elif kind is MoveSuggested:
                    if entity not in self._moves:
                        self._moves[entity] = Move(role.key, event.path, event.why)
                elif kind in _OF_ACTORS:
                    self._befall_actor(role, event)
            elif entity in floor:
                self._befall_thing(floor[entity], event)
        self.moves = list(self._moves.values())
        """At most one for each actor, from where it stands."""
        world = self._sim._world
        if self.moves and (shut := world.system(Doors).shut):
            ends = [(move.actor, *move.path[-1]) for move in self.moves if move.why == "flight"]
            self.doors += [Spot(*end) for end in ends if world.grid.index(*end[1:]) in shut]
        named = world.holders(Name)
        self._left = {
            role.entity: (role.left_from, named[role.entity].text if role.entity in named else None)
            for role in level._leaving
            if role.left_from and not role.present
        }
        """Where those were who have gone since they were last listed, and their names."""
        places = world.holders(Position)
        self.ended = [Spot(key, places[each].x, places[each].y) for each, key in self._ran.items() if each in places]
        """After `catch_up`: where each actor that ran is now."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An older release's pickle lacks some of the lists."""
        vars(self).update({name: [] for name in _NEWER_LISTS} | {"_left": {}} | state)

    def _culprit(self, entity: int | None) -> Any:
        """One who has been blamed is remembered. A thing is named only if the game itself has blamed it."""
        if role := self._level._cast.by_entity.get(entity or 0):
            role.culprit = True
            return role.key
        role = self._level._floor.by_entity.get(entity or 0)
        return role.key if role and role.culprit else None

    def _befall_gear(self, role: Role, event: Any) -> None:
        if type(event) in _GEAR_CHANGES:
            change = _GEAR_CHANGES[type(event)]
            key = role.item_keys.get(event.key, event.key)
            self.gear.append(GearChange(role.key, event.item, change, getattr(event, "quality", None), key))
        if isinstance(event, GearDestroyed | GearDropped):
            role.lose(event.item, event.key)

    def _note_lamp(self, role: Role, keys: list[Any]) -> None:
        keys.append(role.key)
        if lamp := self._sim._world.holders(Lamp).get(role.entity):
            role.note(lamp)

    def _befall_actor(self, role: Role, event: Any) -> None:
        kind = type(event)
        if kind in _STATES:
            self.states.append(StateChange(role.key, _STATES[kind]))
        move = self._moves.get(role.entity)
        if move and (kind in (Died, KnockedOut, Fell) or (kind is Calmed and move.why == "panic")):
            del self._moves[role.entity]
        if kind is CaughtFire:
            self.caught_fire.append(role.key)
        elif kind is Extinguished:
            self.gear.append(GearChange(role.key, None, "out"))
        elif kind in _GEAR_CHANGES or kind is GearDropped:
            self._befall_gear(role, event)
        elif kind is Woke:
            role.note(Activity())
        elif kind is Dodged and event.reaction == "fall_flat":
            self.states.append(StateChange(role.key, "fell flat"))
            role.note(Posture("prone"))
        elif kind is LampOut:
            self._note_lamp(role, self.lamps_out)
        elif kind is Fell:
            self.fell.append(role.key)
        elif kind is Moved:
            self._ran[role.entity] = role.key
            if "Posture" in role.kinds:
                role.note(Posture())
        elif kind is DoorOpened and (door := self._sim._world.holders(Position).get(event.door)):
            self.doors.append(Spot(role.key, door.x, door.y))

    def _befall_thing(self, role: Role, event: Any) -> None:
        kind = type(event)
        if kind is LampOut or kind is LampLit:
            self._note_lamp(role, self.lamps_out if kind is LampOut else self.lamps_lit)
        elif (kind in _GEAR_CHANGES or kind is GearDropped) and event.key != ITSELF:
            self._befall_gear(role, event)
        elif kind is Extinguished and event.how in ("burnt out", "fell"):
            pass  # what became of it is told instead
        elif kind in _THING_CHANGES and role.entity not in self._gone:
            self.things.append(ThingChange(role.key, _THING_CHANGES[kind], self._culprit(getattr(event, "by", None))))
            if self.things[-1].gone:
                self._gone.add(role.entity)

    def _check_fresh(self) -> None:
        if self._sim.tick != self._tick:
            raise EmberfieldError(f"this report is of tick {self._tick}: read its tiles and lines before the next turn")

    @functools.cached_property
    def _tile_news(self) -> tuple[list[GroundChanged], dict[int, tuple[str, str, str]], dict[int, tuple[str]]]:
        """The news of flames; the state, ground and cause of each cell that is no longer what it was; lamps' states."""
        self._check_fresh()
        world = self._sim._world
        ground = world.ground
        cells = world.positions.cells
        flames = []
        lamps = {}
        ended = {}
        turned = {}
        event: Any
        for event in [each for each in self.events if type(each) in _OF_TILES]:
            if type(event) is GroundChanged:
                flames.append(event)
            elif type(event) is GroundTurned:
                turned.update({world.grid.index(*point): event.how for point in event.cells})
            elif (
                event.entity in cells and self._level._things.get(world.grid.point(cells[event.entity])) == event.entity
            ):
                if isinstance(event, LampLit | LampOut):
                    lamps[cells[event.entity]] = ("lit" if isinstance(event, LampLit) else "unlit",)
                else:
                    ended[cells[event.entity]] = _ENDS_OF_THINGS[type(event)]
        if ground.rates.met["water"]:
            turned = dict.fromkeys(filter(ground.is_water, self._spilt_and_gone(flames)), "burnt") | turned
        altered = {}
        for cell, how in (ended | turned).items():
            now = "bare" if ground.is_burnt(cell) else ground.rates.names[ground.fuel_id(cell)]
            altered[cell] = "turned" if cell in turned and now != "bare" else "burnt", now, how
        return flames, altered, lamps

    def _spilt_and_gone(self, flames: list[GroundChanged]) -> set[int]:
        """The tiles that the table says are a liquid, where that has burnt off."""
        level = self._level
        if not any(tile.liquid for tile in level._grounds):
            return set()
        ground = self._sim._world.ground
        out = {cell for event in flames for cell in event.cells()[1].tolist() if ground.is_burnt_out(cell)}
        return {cell for cell in out if level._grounds[level._laid[ground.grid.point(cell)[::-1]]].liquid}

    @functools.cached_property
    def _burnt_out(self) -> list[int]:
        """A tile is burnt only when what the table says it is has gone: not when a spill has burnt off the stairs."""
        flames, altered, _ = self._tile_news
        level = self._level
        ground = self._sim._world.ground
        burnt = [cell for cell, (state, _, _) in altered.items() if state == "burnt"]
        out = {cell for event in flames for cell in event.cells()[1].tolist()}.difference(altered)
        gone = ground.left_bare(out)
        point = ground.grid.point
        gone += self._spilt_and_gone(flames).difference(gone, altered)
        burnt += [cell for cell in gone if point(cell) not in level._things] if level._things else gone
        return sorted(burnt)

    def _index(self, cells: list[int]) -> Index:
        grid = self._sim._world.grid
        xs, ys = grid.point(np.array(cells, np.int32)) if cells else np.zeros((2, 0), np.int32)
        return (xs, ys) if grid.order == "xy" else (ys, xs)

    @functools.cached_property
    def tiles(self) -> list[TileChange]:
        """The tiles that have changed in this turn, in reading order."""
        self._check_fresh()
        flames, altered, lamps = self._tile_news
        ground = self._sim._world.ground
        news: dict[int, tuple[str, ...]] = {
            **lamps,
            **dict.fromkeys(self._burnt_out, ("burnt", "bare", "burnt")),
            **altered,
        }
        changed = {cell for event in flames for cells in event.cells() for cell in cells.tolist()}
        return [
            TileChange(*ground.grid.point(cell), *news.get(cell, ("burning" if ground.is_alight(cell) else "out",)))
            for cell in sorted(changed.union(news))
        ]

    @property
    def burnt(self) -> Index:
        """The tiles that are now ash or rubble, as an index in the game's order: `tiles[report.burnt] = ash`."""
        return self._index(self._burnt_out)

    def became(self, ground: str) -> Index:
        """The tiles that are now some other ground, as an index: `tiles[report.became("chasm")] = chasm`."""
        look_up("fuel", ground, self._sim.rules.fuels)
        altered = self._tile_news[1]
        cells = {cell for cell, (_, now, _) in altered.items() if now == ground}
        if ground == "bare":
            cells.update(cell for cell in self._burnt_out if cell not in altered)
        return self._index(sorted(cells))

    @functools.cached_property
    def gases(self) -> list[GasExposure]:
        """Each actor that is in smoke or another gas at the end of the turn."""
        self._check_fresh()
        roles = self._level._cast.by_entity
        contacts = [each for each in self._sim.in_gas() if each.entity in roles]
        return [GasExposure(roles[entity].key, gas, amount, self._culprit(by)) for entity, gas, amount, by in contacts]

    def _name_as_listed(self, entity: int) -> str | None:
        """A door that has burnt away is no door to the engine, but the game's list or table still says what it was."""
        level = self._level
        place = self._sim._world.holders(Position).get(entity)
        if (role := level._floor.by_entity.get(entity)) and role.looks:
            return name_among(role.looks[2])
        if place and level._things.get((place.x, place.y)) == entity:
            return name_among(level._grounds[level._laid[place.y, place.x]].thing)
        return None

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
        role = self._level._cast.by_key.get(identity(player))
        you = role.entity if role else next((each for each in keys if identity(keys[each]) == identity(player)), None)

        def names(entity: int) -> str | None:
            if name and entity in keys:
                return name(keys[entity])
            if entity in self._left:
                return self._left[entity][1]
            if entity in keys:
                return None
            return None if entity in self._sim._world.holders(Name) else self._name_as_listed(entity)

        view = View(self._sim, visible, window, {entity: place for entity, (place, _) in self._left.items()})
        return lines_in_view(self._sim, self.events, view, you, names, limit)
