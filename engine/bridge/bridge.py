"""One level of a game's fire."""

import reprlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, Self

from msgspec.structs import astuple, replace

from ...components.base import Event
from ...components.blasts import Primed
from ...components.creature import Gear, Health
from ...components.fire import Fire
from ...components.gases import Vent
from ...components.place import Name
from ...rules.errors import EmberfieldError, shown
from ...rules.reading import whole_number
from ...rules.units import LAST_TICK
from ...systems.core.interrupts import uninterrupted
from .as_json import dump_level, load_level
from .cast import Actor, Cast, Thing
from .commands import KeyedCommands
from .listing import Outfit
from .report import Report
from .running import take_back, unsteered

Rekey = Mapping[Any, Any] | Callable[[Any], Any]


class Bridge(KeyedCommands):
    """A simulation, `sim`, laid out from the game's tiles and kept in step with its actors and things.

    It never writes to the game's objects. It pickles with them, or goes to JSON by `to_json`.
    """

    @property
    def time(self) -> int:
        """The level's clock in the game's own units, of which `time_per_tick` make a tick."""
        return self.sim.tick * self._time_per_tick + self._spare_time

    def _split(self, time: int) -> tuple[int, int]:
        """The ticks from now to a time, and what is left over."""
        tick, spare = divmod(time, self._time_per_tick)
        return self.sim._checked_ticks(tick - self.sim.tick), spare

    def turn(
        self, actors: Iterable[Actor], ticks: int = 1, *, things: Iterable[Thing] | None = None, time: int | None = None
    ) -> Report:
        """`update`, then play the ticks that the turn took, and say what has happened since the last report.

        A game whose actions differ in length gives `time` instead, in its own units: a tick is played whenever
        `time_per_tick` of them have added up. A turn too short for a tick still reports what commands and moves did.
        """
        if time is None:
            ticks = self.sim._checked_ticks(ticks)
            spare = self._spare_time
        elif ticks != 1:
            raise EmberfieldError("turn: give ticks or time, not both")
        else:
            ticks, spare = self._split(self.time + whole_number(time, "time", 0, 1 << 62))
        self.update(actors, things)
        self._spare_time = spare
        return self._report(self._play(ticks))

    def catch_up(self, tick: int | None = None, *, time: int | None = None) -> Report:
        """Play on to a tick or a `time`, as if the level had run all along.

        Actors with `Flight` run from danger, and the report's `ended` says where to. The others stand still.
        """
        if (tick is None) == (time is None):
            raise EmberfieldError("catch_up: give a tick or a time")
        if time is None:
            if (tick := whole_number(tick, "tick", 0, LAST_TICK)) < self.sim.tick:
                raise EmberfieldError(f"catch_up: the level is at tick {self.sim.tick}, which is past {tick}")
            time = max(tick * self._time_per_tick, self.time)
        elif (time := whole_number(time, "time", 0, 1 << 62)) < self.time:
            raise EmberfieldError(f"catch_up: the level is at time {self.time}, which is past {time}")
        ticks, self._spare_time = self._split(time)
        runners = unsteered(self.sim, self._cast) if ticks and not self.sim.idle else []
        events = None
        try:
            events = self._play(ticks)
        finally:
            if runners and not self.sim._world.fault:
                moved = uninterrupted(take_back, self.sim, runners, self.sim._unreported if events is None else events)
                self._runners = tuple(sorted({*self._runners, *moved}))
        return self._report(events)

    def _play(self, ticks: int) -> list[Event]:
        """Whoever a game's own system blames is remembered, as if the bridge had been told."""
        world = self.sim._world
        if not self.sim._game_systems:
            return self.sim.advance(ticks)
        blamed = world.blamed = set()
        try:
            return self.sim.advance(ticks)
        finally:
            world.blamed = None
            for role in filter(None, map(self._cast.by_entity.get, blamed)):
                role.culprit = True

    def _report(self, played: list[Event]) -> Report:
        """Events that wait for the next tick are told now, and left out then."""
        world = self.sim._world
        events = self._untold(played)
        if world.events:
            events = events + self._untold(world.events)
            self._told = world.now, len(world.events)
        self._chronicle.add(self.sim, events)
        report = Report(self, events)
        if self._leaving:
            uninterrupted(self._forget_leaving)
        return report

    def transfer(self, key: Any, to: "Bridge", x: int, y: int) -> None:
        """Take an actor or a thing to another level, with its flames and its lit fuse. Catch that level up first."""
        uninterrupted(self._transfer, key, to, x, y)

    def _transfer(self, key: Any, to: "Bridge", x: int, y: int) -> None:
        if not isinstance(to, Bridge):
            raise EmberfieldError(f"transfer: expected the other level's Bridge, got {shown(to)}")
        sim = self.sim
        role = self._need(key)
        entity = role.entity
        is_a_thing = entity in self._floor.by_entity
        cast = to._floor if is_a_thing else to._cast
        there = to._role(cast, key)
        health = sim.find(entity, Health)
        vent = sim.find(entity, Vent)
        name = role.looks[0] if role.looks else None
        try:
            if role.looks is None:
                raise EmberfieldError("it is not on this level; transfer it before you leave it out of a turn")
            if there and there.present:
                raise EmberfieldError("it is on the other level already; transfer it before you list it there")
            said = to._whereabouts(x, y)[:2] + (astuple(health) if health else ())
            traits = tuple([now for trait in role.looks[2] if (now := sim.find(entity, type(trait)))])
            traits = tuple([replace(each, by=None) if isinstance(each, Vent) else each for each in traits])
            components = to._components(cast, (name, sim.get(entity, Gear).items, traits))
        except EmberfieldError as error:
            traveller = Thing(key, x, y, name) if is_a_thing else Actor(key, x, y, 1, 1, name)
            raise EmberfieldError(f"transfer: {traveller}: {error}") from None

        def culprit(entity: int | None) -> int | None:
            known = to.entity(self.key(entity))
            if entity and known and not to.sim.has(known, Name) and (name := sim.find(entity, Name)):
                to.sim.set(known, name)
            return known

        arrived = to._admit(cast, key, said, Outfit(role.looks, components, dict(role.item_keys)))
        if vent and vent.by:
            to.sim.set(arrived.entity, replace(vent, by=culprit(vent.by)))
        if not health or health.hp:
            cause = sim.find(entity, Primed) or sim.find(entity, Fire)
            to.sim.afflict(arrived.entity, sim.afflictions(entity), culprit(cause.by if cause else None))
        to._chronicle.adopt(arrived.entity, self._chronicle, entity, culprit, to.sim.tick - sim.tick)
        self._see_off([role])

    def story(self, key: Any, name: Callable[[Any], str] | None = None) -> list[str]:
        """How an actor came to harm, from the spark on, with each roll. Ask before it is left out of a turn."""
        roles = self._cast.by_entity
        names = (lambda entity: name(roles[entity].key) if entity in roles else None) if name else None
        return self._chronicle.story(self.sim, self._need(key).entity, names)

    # Saving

    def rebind(self, keys: Rekey, things: Rekey | None = None) -> None:
        """Give the actors new keys, by a function or a dict from the old ones; and things and items, by `things`.

        One that maps to None is forgotten. So is one that has gone and was kept only for blame, if it is missing.
        Without `things`, `keys` serves for those too.
        """
        things = keys if things is None else things
        casts = {self._cast: _new_keys(self._cast, keys, "actor"), self._floor: _new_keys(self._floor, things, "thing")}
        roles = [role for cast in casts for role in cast.by_entity.values()]
        item_keys = [dict(role.item_keys) for role in roles]
        for each in item_keys:
            for stand_in, key in each.items():
                with suppress(LookupError):
                    each[stand_in] = things(key) if callable(things) else things[key]
        stand_ins = {cast: [object() if key is None else key for key in new] for cast, new in casts.items()}
        for cast, new in stand_ins.items():
            cast.check_distinct(new)
        for cast, new in stand_ins.items():
            cast.rekey(new)
        for role, key, items in zip(roles, [key for new in casts.values() for key in new], item_keys, strict=True):
            role.item_keys = items
            role.listed = None
            if key is None:
                role.culprit = False
                self._dismiss(role)

    def to_json(self, key_id: Callable[[Any], Any] = lambda key: key) -> dict[str, Any]:
        """The level in types that `json.dump` takes. `key_id` gives the string or number to save for each key."""
        return dump_level(self, key_id)

    @classmethod
    def from_json(cls, data: Mapping[str, Any], keys: Rekey | None = None, things: Rekey | None = None) -> Self:
        """The reverse of `to_json`. `keys` and `things`, as for `rebind`, give the game's object for each saved id."""
        bridge = cls.__new__(cls)
        load_level(bridge, data)
        if keys is not None or things is not None:
            bridge.rebind((lambda key: key) if keys is None else keys, things)
        return bridge


def _new_keys(cast: Cast, keys: Rekey, what: str) -> list[Any]:
    new = []
    for role in cast.by_entity.values():
        try:
            new.append(keys(role.key) if callable(keys) else keys[role.key])
        except LookupError:
            if role.present:
                raise EmberfieldError(
                    f"there is no new key for the {what} {reprlib.repr(role.key)}; map it to None if it has gone"
                ) from None
            new.append(None)
    return new
