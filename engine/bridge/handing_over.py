"""An item that is alight burns on when the game lists it elsewhere: picked up, dropped, thrown or on a corpse."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from ...components.base import Event
from ...components.condition import GearAlight
from ...components.creature import Gear, Item
from ...components.fire import Fire
from ...components.harm import GearDropped
from ..simulation import Simulation
from ..stories.items import ITSELF
from .cast import Cast, Role, identity


class Burning(NamedTuple):
    holder: Role
    material: str | None
    ticks: int | None
    """These two are None for one that `drop_item` has taken."""
    by: int | None


def _games_key(role: Role, key: Any) -> Hashable:
    return identity(role.key if key == ITSELF else role.item_keys.get(key, key))


def _keyed_items(sim: Simulation, role: Role) -> Iterator[tuple[int, Item, Hashable]]:
    """The place of each item that the game knows by a key, the item, and that key."""
    gear = sim._world.holders(Gear).get(role.entity)
    for place, item in enumerate(gear.items if gear else ()):
        if item.key is not None:
            yield place, item, _games_key(role, item.key)


def burning_items(sim: Simulation, roles: Iterable[Role], cast: Cast, pending: list[Event]) -> dict[Hashable, Burning]:
    """By key: those that some roles hold, and those that the actors have just dropped."""
    world = sim._world
    fires = world.holders(Fire)
    found = {}
    for event in pending:
        if type(event) is GearDropped and event.burning and (role := cast.by_entity.get(event.entity)):
            found[_games_key(role, event.key)] = Burning(role, None, None, None)
    for role in roles:
        if alight := world.holders(GearAlight).get(role.entity):
            ends = dict(alight.items)
            for place, item, key in _keyed_items(sim, role):
                if place in ends:
                    found[key] = Burning(role, item.material, max(ends[place] - world.tick, 1), fires[role.entity].by)
    return found


def hand_over(sim: Simulation, burning: dict[Hashable, Burning], roles: Iterable[Role]) -> None:
    """Light those of the items that have left their holders for one of some roles."""
    rules = sim.rules
    holders = {id(each.holder): each.holder for each in burning.values() if each.holder.present}
    kept = {key for holder in holders.values() for _, _, key in _keyed_items(sim, holder)}
    for role in sorted(roles, key=lambda role: role.entity):
        for place, item, key in list(_keyed_items(sim, role)):
            if (was := burning.get(key)) and key not in kept and was.material in (None, item.material):
                whole = (rules.materials[item.material].burns_rounds or 0) * rules.harm.gear.round_ticks
                sim.set_item_alight(role.entity, place, was.ticks or max(whole, 1), was.by)
                del burning[key]
