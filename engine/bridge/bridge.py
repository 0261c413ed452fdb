"""One level of a game's fire."""

import functools
import reprlib
from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import astuple, replace

from ...components.base import Component, Event, to_component
from ...components.creature import Gear, Health, Item, Steered
from ...components.fire import Fire
from ...components.harm import Damaged, Died, GearDestroyed, GearDropped
from ...components.place import Name, Position
from ...rules.dice import Roll
from ...rules.errors import EmberfieldError, shown
from ...rules.grid import Point
from ...rules.reading import Table, convert, to_plain, whole_number
from ...rules.units import LAST_TICK
from ...systems.core.interrupts import uninterrupted
from ..commands.actors import MOST_HP, Whereabouts
from ..commands.decorators import COMMANDS, Coordinate, run_checked
from ..game_events import to_game_event
from ..stories.chronicle import Chronicle
from .as_json import dump_level, load_level
from .cast import STABLE_KINDS, Actor, Cast, Looks, Role, as_worn, identity
from .level import Level
from .report import Report

Rekey = Mapping[Any, Any] | Callable[[Any], Any]
Said = tuple[int, int, int, int]
Dressed = tuple[int, Role, Looks, tuple[Component, ...]]
Arrival = tuple[Said, Any, Looks, tuple[Component, ...]]
MOST_LOOKS = 256


class _Said(Table, frozen=True):
    x: Coordinate
    y: Coordinate
    hp: Annotated[int, Meta(le=MOST_HP)]
    max_hp: Annotated[int, Meta(ge=1, le=MOST_HP)]
    path: list[tuple[Coordinate, Coordinate]] | None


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
        role = self._role(key) or self._cast.add(key, self.sim.spawn())
        role.culprit = True
        return role.entity

    def key(self, entity: int | None) -> Any:
        """The actor that an entity stands for, or None."""
        return self._cast.key_of(entity)

    def ignite(self, x: int, y: int, by: Any = None, magical: bool = False) -> None:
        """Put a torch to a tile. The actor `by` is blamed for all that follows."""
        self._blaming("ignite", by, {"x": x, "y": y, "magical": magical})

    def explode(self, x: int, y: int, charge: str, by: Any = None, direct: Any = None, **options: Any) -> None:
        """The simulation's `explode`, with actors for `by` and `direct`."""
        target = None if direct is None else self._cast.need(direct).entity
        self.sim.preview_blast(x, y, charge, direct=target)
        self._blaming("explode", by, {"x": x, "y": y, "charge": charge, "direct": target, **options})

    def _blaming(self, command: str, by: Any, arguments: dict[str, Any]) -> None:
        """A culprit may need a new entity, so the rest is checked first."""
        self.sim.cell(arguments["x"], arguments["y"])
        COMMANDS[command].check(self.sim._world, arguments)
        self.sim.run_command(command, arguments | {"by": self.entity(by)})

    def hurt(self, key: Any, amount: int | str, kind: str, by: Any = None, rolls: tuple[Roll, ...] = ()) -> int:
        """The simulation's `hurt`, for an actor. The next report has the hit, for the game to apply like any other."""
        arguments = {"entity": self._cast.need(key).entity, "amount": amount, "kind": kind, "rolls": rolls}
        self.sim.get(self._cast.need(key).entity, Health)
        COMMANDS["hurt"].check(self.sim._world, arguments)
        done: int = self.sim.run_command("hurt", arguments | {"by": self.entity(by)})
        return done

    def roll(self, dice: str, key: Any, purpose: str) -> Roll:
        """The simulation's `roll`, for an actor."""
        return self.sim.roll(dice, self._cast.need(key).entity, purpose)

    def emit(self, event: Event) -> None:
        """The simulation's `emit`, with actors for the event's `entity` and `by`."""
        culprit = getattr(event, "by", None)
        if isinstance(event, Event) and getattr(event, "entity", None) is not None:
            event = replace(event, entity=self._cast.need(event.entity).entity)  # type: ignore[attr-defined]
        if isinstance(event, Event) and culprit is not None:  # who may need a new entity, so the rest is checked first
            to_game_event(replace(event, by=self.sim._world.next_entity))
            event = replace(event, by=self.entity(culprit))
        self.sim.emit(event)

    def is_burning(self, key: Any) -> bool:
        """Whether anything that an actor wears is alight."""
        role = self._cast.by_key.get(identity(key))
        return role is not None and self.sim.has(role.entity, Fire)

    def _dress(self, looks: Looks) -> tuple[Component, ...]:
        """An actor's components, checked, apart from where it is and its health."""
        wardrobe = self._cast.wardrobe
        name, gear, traits = looks
        if not all(isinstance(item, Item) for item in gear):
            raise EmberfieldError(f"gear must be Items, such as Item('cloak', 'cloth'), not {gear!r:.60}")
        if not all(isinstance(trait, Component) for trait in traits):
            raise EmberfieldError(f"traits must be components, such as Resistance(), not {traits!r:.60}")
        if looks not in wardrobe:
            given = (Gear(gear), Steered(), *([] if name is None else [Name(name)]), *traits)
            components = tuple(to_component(each, self.sim.rules) for each in given)
            self._validate((Health(1, 1), *components))
            if len(wardrobe) >= MOST_LOOKS:
                wardrobe.clear()
            wardrobe[looks] = components
        return wardrobe[looks]

    def _check(self, actor: Actor) -> tuple[Said, list[Point] | None]:
        """Hit points below 0 count as 0, and any above the maximum raise it."""
        given = to_plain({"x": actor.x, "y": actor.y, "hp": actor.hp, "max_hp": actor.max_hp, "path": actor.path})
        x, y, hp, max_hp, path = astuple(convert(given, _Said, ""))
        grid = self.sim._world.grid
        if not grid.contains(x, y) and grid.contains(y, x):
            raise EmberfieldError(
                f"({x}, {y}) is off the {grid.width}x{grid.height} map; is order={grid.order!r} right for its tiles?"
            )
        for point in (*(path or ()), (x, y)):
            grid.cell(*point)
        return (x, y, max(hp, 0), max(hp, max_hp)), path

    def update(self, actors: Iterable[Actor]) -> None:
        """Say where the actors are and how they are, in any order, and play no tick. Those left out have gone."""
        if not isinstance(actors, Iterable):
            raise EmberfieldError(f"expected a list of Actors, got {shown(actors)}")
        world = self.sim._world
        present = self._cast.present
        width, height = world.grid.width, world.grid.height
        places, healths = world.holders(Position), world.holders(Health)
        unreported = self._unreported_damage() if world.events or self.sim._unreported else None
        seen = set()
        moved: list[Whereabouts] = []
        dressed: list[Dressed] = []
        new: list[Arrival] = []
        for actor in actors:
            if not isinstance(actor, Actor):
                raise EmberfieldError(f"expected an Actor(key, x, y, hp, max_hp), got {shown(actor)}")
            try:
                key = actor.key
                if type(key) not in STABLE_KINDS:
                    key = identity(key)
                if key in seen or key is None:
                    raise EmberfieldError("None cannot be a key" if key is None else "it is listed twice")
                seen.add(key)
                x, y = actor.x, actor.y
                hp, max_hp = actor.hp, actor.max_hp
                if not (whole := type(x) is type(y) is type(hp) is type(max_hp) is int):  # NumPy's, perhaps
                    x, y, hp, max_hp = to_plain((x, y, hp, max_hp))
                    whole = type(x) is type(y) is type(hp) is type(max_hp) is int
                path = None
                usual = whole and 0 <= x < width and 0 <= y < height and 0 <= hp <= max_hp <= MOST_HP
                if not (usual and max_hp and actor.path is None):
                    (x, y, hp, max_hp), path = self._check(actor)
                role = present.get(key)
                looks = actor.name, tuple(actor.gear), tuple(actor.traits)
                if role is None or (entity := role.entity) not in healths:
                    new.append(((x, y, hp, max_hp), actor.key, looks, self._dress(looks)))
                    continue
                if unreported and entity in unreported:
                    hp = max(hp - unreported[entity], 0)
                place = places[entity]
                if place.x != x or place.y != y or path or (now := healths[entity]).hp != hp or now.max_hp != max_hp:
                    moved.append((entity, x, y, hp, max_hp, path))
                if looks != role.looks:
                    dressed.append((entity, role, looks, self._dress(looks)))
            except (EmberfieldError, TypeError) as error:
                raise EmberfieldError(f"{actor}: {error}") from None
        if new or dressed or len(seen) < len(present):
            gone = [present[key] for key in present.keys() - seen]
            uninterrupted(self._recast, gone, dressed, moved, new)
        elif moved:
            run_checked(self.sim, "update_creatures", {"rows": sorted(moved)})

    def _recast(self, gone: list[Role], dressed: list[Dressed], moved: list[Whereabouts], new: list[Arrival]) -> None:
        for role in sorted(gone, key=attrgetter("entity")):
            self._dismiss(role)
        for _, role, looks, components in sorted(dressed):
            self._wear(role, looks, components)
        if moved:
            run_checked(self.sim, "update_creatures", {"rows": sorted(moved)})
        if len(new) > 1:
            tied = len({each[0] for each in new}) < len(new)
            new.sort(key=lambda each: (each[0], _label(each[1]), repr(each[3])) if tied else each[0])
        for said, key, looks, components in new:
            self._admit(key, said, looks, components)

    def _unreported_damage(self) -> dict[int, int]:
        """What commands such as `explode` have done since the last report, which the game has yet to hear of."""
        totals: dict[int, int] = {}
        for event in (*self.sim._unreported, *self.sim._world.events):
            if isinstance(event, Damaged | Died):
                totals[event.entity] = totals.get(event.entity, 0) + getattr(event, "amount", MOST_HP)
        return totals

    def _role(self, key: Any) -> Role | None:
        """One whose entity the game has removed from the simulation is forgotten."""
        role = self._cast.by_key.get(identity(key))
        if role and role.entity not in self.sim._world.ids:
            self._dismiss(role)
            return None
        return role

    def _admit(self, key: Any, said: Said, looks: Looks, components: tuple[Component, ...]) -> Role:
        whole = (Position(*said[:2]), Health(*said[2:]), *components)
        if role := self._role(key):
            self.sim.set(role.entity, *whole)
        else:
            role = self._cast.add(key, run_checked(self.sim, "spawn", {"components": whole}))
        self._cast.enter(role)
        role.looks = looks
        role.kinds = [type(each).__name__ for each in components]
        return role

    def _wear(self, role: Role, looks: Looks, components: tuple[Component, ...]) -> None:
        """Pass on only what the game has changed, so that a scorched item stays scorched."""
        _, said, traits = role.looks or (None, (), ())
        worn = self.sim.get(role.entity, Gear).items
        kinds = [type(each).__name__ for each in components]
        gear = [] if looks[1] == said else [Gear(as_worn(looks[1], said, worn))]
        self.sim.set(role.entity, *gear, *[each for each in components[1:] if each not in traits])
        if dropped := [kind for kind in role.kinds if kind not in kinds]:
            self.sim.unset_named(role.entity, *dropped)
        role.looks = looks
        role.kinds = kinds

    def _dismiss(self, role: Role) -> None:
        self._chronicle.forget(role.entity)
        if role.entity not in self.sim._world.ids:
            self._cast.forget(role)
        elif role.culprit:
            self.sim.unset_named(role.entity, "Position", "Health", *[kind for kind in role.kinds if kind != "Name"])
            self._cast.leave(role)
        else:
            run_checked(self.sim, "remove", {"entity": role.entity})
            self._cast.forget(role)

    def turn(self, actors: Iterable[Actor], ticks: int = 1) -> Report:
        """`update`, then play the ticks that the turn took."""
        ticks = self.sim._checked_ticks(ticks)
        self.update(actors)
        return self._play(ticks)

    def catch_up(self, tick: int) -> Report:
        """Play on to a tick, exactly as if the level had run all along with its actors standing still."""
        if (tick := whole_number(tick, "tick", 0, LAST_TICK)) < self.sim.tick:
            raise EmberfieldError(f"catch_up: the level is at tick {self.sim.tick}, which is past {tick}")
        return self._play(tick - self.sim.tick)

    def _play(self, ticks: int) -> Report:
        events = self.sim.advance(ticks)
        self._chronicle.add(self.sim, events)
        roles = self._cast.by_entity
        keys = {}
        for event in events:
            if role := roles.get(getattr(event, "entity", 0)):
                keys[role.entity] = role.key
                if type(event) is GearDestroyed or type(event) is GearDropped:  # the game has the last word on gear
                    role.lose(event.item)
            if culprit := roles.get(getattr(event, "by", 0)):
                keys[culprit.entity] = culprit.key
        return Report(self, events, keys)

    def transfer(self, key: Any, to: "Bridge", x: int, y: int) -> None:
        """Take an actor to another level, still burning if it is. Catch that level up first."""
        uninterrupted(self._transfer, key, to, x, y)

    def _transfer(self, key: Any, to: "Bridge", x: int, y: int) -> None:
        if not isinstance(to, Bridge):
            raise EmberfieldError(f"transfer: expected the other level's Bridge, got {shown(to)}")
        sim = self.sim
        role = self._cast.need(key)
        there = to._cast.by_key.get(identity(key))
        health, fire = sim.find(role.entity, Health), sim.find(role.entity, Fire)
        hp, max_hp = astuple(health) if health else (1, 1)
        actor = Actor(key, x, y, hp, max_hp, role.looks[0] if role.looks else None)
        try:
            if role.looks is None or (there and there.present):
                raise EmberfieldError("it must be on this level, and not on the other")
            said = to._check(actor)[0]
            components = to._dress((actor.name, sim.get(role.entity, Gear).items, role.looks[2]))
        except EmberfieldError as error:
            raise EmberfieldError(f"transfer: {actor}: {error}") from None

        def culprit(entity: int | None) -> int | None:
            known = to.entity(self.key(entity))
            if entity and known and not to.sim.has(known, Name) and (name := sim.find(entity, Name)):
                to.sim.set(known, name)
            return known

        arrived = to._admit(key, said, role.looks, components)
        if actor.hp:
            to.sim.afflict(arrived.entity, sim.afflictions(role.entity), culprit(fire.by if fire else None))
        to._chronicle.adopt(arrived.entity, self._chronicle, role.entity, culprit, to.sim.tick - sim.tick)
        self._dismiss(role)

    def story(self, key: Any, name: Callable[[Any], str] | None = None) -> list[str]:
        """How an actor came to harm, from the spark on, with each roll. Ask before it is left out of a turn."""
        roles = self._cast.by_entity
        names = (lambda entity: name(roles[entity].key) if entity in roles else None) if name else None
        return self._chronicle.story(self.sim, self._cast.need(key).entity, names)

    # Saving

    def rebind(self, keys: Rekey) -> None:
        """Give the actors new keys, by a function or a dict from the old ones.

        One that maps to None is forgotten. So is one that has gone and was kept only for blame, if it is missing.
        """
        roles = list(self._cast.by_entity.values())
        new = []
        for role in roles:
            try:
                new.append(keys(role.key) if callable(keys) else keys[role.key])
            except LookupError:
                if role.present:
                    raise EmberfieldError(
                        f"there is no new key for the actor {reprlib.repr(role.key)}; map it to None if it has gone"
                    ) from None
                new.append(None)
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
    if isinstance(key, tuple):
        return repr(list(map(_label, key)))
    return repr(key) if isinstance(key, str | int) else ""
