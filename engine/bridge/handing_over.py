"""An item that is alight burns on when the game lists it elsewhere: picked up, dropped, thrown or on a corpse."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from ...components.base import Event
from ...components.condition import GearAlight
from ...components.creature import Gear, Health, Item
from ...components.fire import Fire
from ...components.harm import GearDropped
from ...rules.grid import Point
from ..simulation import Simulation
from ..stories.items import ITSELF
from .cast import Cast, Role, identity


class Burning(NamedTuple):
    holder: Role
    place: Point
    material: str | None
    """None for one that `drop_item` has taken."""
    ticks: int
    by: int | None


def _games_key(role: Role, key: Any) -> Hashable:
    return identity(role.key if key == ITSELF else role.item_keys.get(key, key))


def _keyed_items(sim: Simulation, role: Role) -> Iterator[tuple[int, Item, Hashable]]:
    """The place of each item that the game knows by a key, the item, and that key."""
    gear = sim._world.holders(Gear).get(role.entity)
    for place, item in enumerate(gear.items if gear else ()):
        if item.key is not None:
            yield place, item, _games_key(role, item.key)


class Handover:
    """Made before an update. Keys may be shared, so only one that a holder has lost and another gained is passed on."""

    def __init__(self, sim: Simulation, changing: list[Role], actors: Cast, pending: list[Event]) -> None:
        self.sim = sim
        world = sim._world
        cells = world.positions.cells
        roles = actors.by_entity
        self._burning: dict[Hashable, list[Burning]] = {}
        for event in pending:
            if type(event) is GearDropped and event.ticks_left and event.entity in cells and event.entity in roles:
                role = roles[event.entity]
                self._note(_games_key(role, event.key), role, None, event.ticks_left, event.by)
        for role in changing:
            if alight := world.holders(GearAlight).get(role.entity):
                ends = dict(alight.items)
                by = world.holders(Fire)[role.entity].by
                for place, item, key in _keyed_items(sim, role):
                    if place in ends:
                        self._note(key, role, item.material, max(ends[place] - world.tick, 1), by)
        self._had = {role.entity: self._keys(role) for role in changing} if self._burning else {}

    def __bool__(self) -> bool:
        return bool(self._burning)

    def _note(self, key: Hashable, role: Role, material: str | None, ticks: int, by: int | None) -> None:
        self._burning.setdefault(key, []).append(Burning(role, self._place(role), material, ticks, by))

    def _place(self, role: Role) -> Point:
        world = self.sim._world
        return world.grid.point(world.positions.cells[role.entity])

    def _keys(self, role: Role) -> set[Hashable]:
        return {key for _, _, key in _keyed_items(self.sim, role)}

    def finish(self, receiving: list[Role]) -> None:
        """After the update. An actor who is new to the level brings its own gear, unless it takes another's place."""
        sim = self.sim
        walk = sim._world.grid.walk
        holders = {each.holder for alike in self._burning.values() for each in alike if each.holder.present}
        kept = {holder: self._keys(holder) for holder in holders}
        for role in sorted(receiving, key=lambda role: role.entity):
            here = self._place(role)
            had = self._had.get(role.entity)
            arrives = had is None and role.entity in sim._world.holders(Health)
            for place, item, key in list(_keyed_items(sim, role)):
                lost = [
                    each
                    for each in (() if had and key in had else self._burning.get(key, ()))
                    if key not in kept.get(each.holder, ()) and each.material in (None, item.material)
                ]
                was = min(lost, key=lambda each: walk(each.place, here), default=None)
                if was and not (arrives and was.place != here):
                    self._burning[key].remove(was)
                    sim.set_item_alight(role.entity, place, was.ticks, was.by)
