"""One level of a game's fire."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import astuple

from ...components.base import Component, to_component
from ...components.creature import Gear, Health, Steered
from ...components.fire import Fire
from ...components.harm import Damaged
from ...components.place import Name, Position
from ...rules.errors import EmberfieldError
from ...rules.reading import Table, convert, to_plain
from ..chronicle import Chronicle
from ..commands.actors import Whereabouts
from ..commands.entities import check_games_own, vet
from .as_json import dump_level, load_level
from .cast import Actor, Cast, Role, identity
from .level import Level
from .report import Report

Rekey = Mapping[Any, Any] | Callable[[Any], Any]


class _Said(Table, frozen=True):
    x: int
    y: int
    hp: int
    max_hp: Annotated[int, Meta(ge=1, le=1_000_000_000)]
    path: list[tuple[int, int]] | None


class Bridge(Level):
    """A simulation, `sim`, laid out from the game's tiles and kept in step with its actors.

    It never writes to the game's objects. It pickles with them, or goes to JSON by `to_json`.
    """

    @functools.cached_property
    def _cast(self) -> Cast:
        return Cast()

    @functools.cached_property
    def _chronicle(self) -> Chronicle:
        return Chronicle()

    def entity(self, key: Any) -> int | None:
        """The entity that stands for an actor, for the simulation's own commands; None for None.

        From now on the actor is remembered even when it has gone, so that it can be blamed.
        """
        if key is None:
            return None
        role = self._cast.by_key.get(identity(key)) or self._cast.add(key, self.sim.spawn())
        role.culprit = True
        return role.entity

    def key(self, entity: int | None) -> Any:
        """The actor that an entity stands for, or None."""
        return self._cast.key_of(entity)

    def ignite(self, x: int, y: int, by: Any = None, magical: bool = False) -> None:
        self.sim.cell(x, y)
        self.sim.ignite(x, y, self.entity(by), magical)

    def explode(self, x: int, y: int, charge: str, by: Any = None, **options: Any) -> None:
        self.sim.preview_blast(x, y, charge)
        self.sim.explode(x, y, charge, self.entity(by), **options)

    def is_burning(self, key: Any) -> bool:
        role = self._cast.by_key.get(identity(key))
        return role is not None and self.sim.has(role.entity, Fire)

    def _dress(self, actor: Actor) -> tuple[Component, ...]:
        """An actor's components, checked, apart from where it is and its health."""
        given = (Gear(tuple(actor.gear)), Steered(), *([] if actor.name is None else [Name(actor.name)]), *actor.traits)
        with self.sim._world as world:
            components = tuple(to_component(each, world.rules) for each in given)
            whole = (Position(0, 0), Health(1, 1), *components)
            check_games_own(None, list(map(type, whole)))
            vet(world, world.next_entity, {type(each): each for each in whole})
        return components

    def _check(self, actor: Actor, entity: int) -> Whereabouts:
        given = to_plain({"x": actor.x, "y": actor.y, "hp": actor.hp, "max_hp": actor.max_hp, "path": actor.path})
        x, y, hp, max_hp, path = astuple(convert(given, _Said, ""))
        hp = max(hp, 0)
        for point in (*(path or ()), (x, y)):
            self.sim._world.grid.cell(*point)
        Health(hp, max_hp).check(self.sim.rules)
        return entity, x, y, hp, max_hp, path

    def update(self, actors: Iterable[Actor]) -> None:
        """Say where the actors are and how they are, in any order, and play no tick. Those left out have gone."""
        sim, by_key, width, height = self.sim, self._cast.by_key, self.sim.width, self.sim.height
        seen, moved, dressed, new = set(), [], [], []
        for actor in actors:
            if not isinstance(actor, Actor):
                raise EmberfieldError(f"expected an Actor(key, x, y, hp, max_hp), got {actor!r:.60}")
            try:
                key = identity(actor.key)
                if key in seen:
                    raise EmberfieldError("it is listed twice")
                seen.add(key)
                role = by_key.get(key)
                x, y, hp, max_hp = said = actor.x, actor.y, actor.hp, actor.max_hp
                if role is None or not role.present:
                    new.append((self._check(actor, 1)[1:5], actor, self._dress(actor)))
                    continue
                if said != role.said or actor.path:
                    plain = type(x) is type(y) is type(hp) is type(max_hp) is int and actor.path is None
                    fits = plain and 0 <= x < width and 0 <= y < height and 0 < hp <= max_hp <= 1_000_000_000
                    moved.append(((role.entity, *said, None) if fits else self._check(actor, role.entity), role))
                if (actor.name, tuple(actor.gear), tuple(actor.traits)) != role.looks:
                    dressed.append((role.entity, role, actor, self._dress(actor)))
            except (EmberfieldError, TypeError) as error:
                raise EmberfieldError(f"{actor}: {error}") from None
        if len(seen) - len(new) < len(by_key):
            for role in [role for key, role in by_key.items() if role.present and key not in seen]:
                self._dismiss(role)
        for _, role, actor, components in sorted(dressed, key=lambda each: each[0]):
            self._wear(role, actor, components)
        if moved:
            sim.update_creatures(sorted([row for row, _ in moved]))
            for row, role in moved:
                role.said = row[1:5]
        for said, actor, components in sorted(new, key=lambda each: (each[0], repr(each[2]), _label(each[1].key))):
            self._admit(actor, said, components)

    def _admit(self, actor: Actor, said: tuple[int, int, int, int], components: tuple[Component, ...]) -> Role:
        role = self._cast.by_key.get(identity(actor.key)) or self._cast.add(actor.key, self.sim.spawn())
        role.present, role.said = True, said
        self._wear(role, actor, (Position(*said[:2]), Health(*said[2:]), *components))
        return role

    def _wear(self, role: Role, actor: Actor, components: tuple[Component, ...]) -> None:
        """Gear is passed on only when the game changes it, so that what has burnt stays burnt."""
        looks = (actor.name, tuple(actor.gear), tuple(actor.traits))
        kinds = [type(each).__name__ for each in components if not isinstance(each, Position | Health)]
        same_gear = role.looks is not None and role.looks[1] == looks[1]
        self.sim.set(role.entity, *[each for each in components if not (same_gear and isinstance(each, Gear))])
        if dropped := [kind for kind in role.kinds if kind not in kinds]:
            self.sim.unset_named(role.entity, *dropped)
        role.looks, role.kinds = looks, kinds

    def _dismiss(self, role: Role) -> None:
        if role.culprit:
            self.sim.unset_named(role.entity, "Position", "Health", *[kind for kind in role.kinds if kind != "Name"])
            role.present, role.said, role.looks, role.kinds = False, None, None, []
        else:
            self.sim.remove(role.entity)
            self._cast.forget(role)
            self._chronicle.forget(role.entity)

    def turn(self, actors: Iterable[Actor], ticks: int = 1) -> Report:
        """`update`, then play the ticks that the turn took."""
        self.sim._check_ticks(ticks)
        self.update(actors)
        return self._play(ticks)

    def catch_up(self, tick: int) -> Report:
        """Play on to a tick, exactly as if the level had run all along with its actors standing still."""
        if hasattr(tick, "__index__") and tick < self.sim.tick:
            raise EmberfieldError(f"catch_up: the level is at tick {self.sim.tick}, which is past {tick}")
        return self._play(tick - self.sim.tick if hasattr(tick, "__index__") else tick)

    def _play(self, ticks: int) -> Report:
        events, roles = self.sim.advance(ticks), self._cast.by_entity
        self._chronicle.add(self.sim, events)
        for event in events:
            if isinstance(event, Damaged) and event.entity in roles:
                roles[event.entity].said = None  # the game has the last word on its health
        return Report(self.sim, events, {entity: role.key for entity, role in roles.items()})

    def transfer(self, key: Any, to: "Bridge", x: int, y: int) -> None:
        """Take an actor to another level, still burning if it is. Catch that level up first."""
        role, sim = self._cast.need(key), self.sim
        there = to._cast.by_key.get(identity(key))
        if not role.present or role.looks is None or (there and there.present):
            raise EmberfieldError("transfer: the actor must be on this level, and not on the other")
        health, fire = sim.get(role.entity, Health), sim.find(role.entity, Fire)
        name, gear, traits = role.looks
        actor = Actor(key, x, y, health.hp, health.max_hp, name, sim.get(role.entity, Gear).items, traits)
        arrived = to._admit(actor, to._check(actor, 1)[1:5], to._dress(actor))
        arrived.looks = name, gear, traits
        if health.hp:
            to.sim.afflict(arrived.entity, sim.afflictions(role.entity), to.entity(self.key(fire.by if fire else None)))
        to._chronicle.adopt(arrived.entity, self._chronicle, role.entity, lambda by: to.entity(self.key(by)))
        self._dismiss(role)

    def story(self, key: Any, name: Callable[[Any], str] | None = None) -> list[str]:
        """How an actor came to harm, from the spark on, with each roll. Ask before it is left out of a turn."""
        roles = self._cast.by_entity
        names = (lambda entity: name(roles[entity].key) if entity in roles else None) if name else None
        return self._chronicle.story(self.sim, self._cast.need(key).entity, names)

    # Saving

    def rebind(self, keys: Rekey) -> None:
        """Give the actors new keys, by a function or a dict from the old ones. One that maps to None is forgotten."""
        roles = list(self._cast.by_entity.values())
        new = [keys(role.key) if callable(keys) else keys.get(role.key) for role in roles]
        self._cast.rekey([object() if key is None else key for key in new])
        for role, key in zip(roles, new, strict=True):
            if key is None:
                role.culprit = False
                self._dismiss(role)

    def to_json(self, key_id: Callable[[Any], Any] = lambda key: key) -> dict[str, Any]:
        """The level in types that `json.dump` takes. `key_id` gives the string or number to save for each key."""
        return dump_level(self, self._cast, self._chronicle, key_id)

    @classmethod
    def from_json(cls, data: Mapping[str, Any], keys: Rekey | None = None) -> Self:
        """The reverse of `to_json`. `keys`, as for `rebind`, gives the actor for each saved id."""
        bridge = cls.__new__(cls)
        bridge._cast = load_level(bridge, bridge._chronicle, data)
        if keys is not None:
            bridge.rebind(keys)
        return bridge


def _label(key: Any) -> str:
    """What tells apart actors that are otherwise alike, where it is the same in every run."""
    return repr(key) if isinstance(key, str | int | tuple) else ""
