"""Keeping a simulation in step with the actors and things that a game lists."""

from collections.abc import Hashable, Iterable
from typing import Any

from msgspec.structs import replace

from ...components.condition import Unconscious
from ...components.creature import Gear, Health, Steered
from ...components.fire import Lamp
from ...components.harm import CameRound, KnockedOut
from ...components.place import Name, Position
from ...systems.core.interrupts import uninterrupted
from ...systems.harm.vitals import Vitals
from ..commands.actors import Whereabouts
from ..commands.decorators import run_checked
from .cast import Actor, Cast, Role, Thing, as_worn, label
from .handing_over import Handover
from .listing import Listing, Outfit, Recast


class Stage(Listing):
    _runners: tuple[int, ...] = ()
    """The entities that the engine has moved since the game last listed them. No way is traced from there."""

    def update(self, actors: Iterable[Actor], things: Iterable[Thing] | None = None) -> None:
        """Say where the actors are and how they are, in any order, and play no tick. Those left out have gone.

        The same goes for `things`, if they are given; if not, they stay as they were last listed.
        """
        recast, moved, minds = self._read_actors(actors)
        floor, pushed = (None, []) if things is None else self._read_things(things)
        if self._runners:
            moved = [(*row[:5], row[5] or []) if row[0] in self._runners else row for row in moved]
            self._runners = ()
        if recast or floor or pushed or minds:
            uninterrupted(self._change, recast, moved, minds, floor, pushed)
        elif moved:
            self._move(moved)

    def _move(self, moved: list[Whereabouts]) -> None:
        run_checked(self.sim, "update_creatures", {"rows": sorted(moved)})

    def _change(
        self,
        recast: Recast,
        moved: list[Whereabouts],
        minds: list[tuple[Hashable, bool]],
        floor: Recast | None,
        pushed: list[tuple[int, int, int]],
    ) -> None:
        recasts = [each for each in (floor, recast) if each]
        handover = None
        if any(each.new or each.dressed for each in recasts):
            changing = [role for each in recasts for role in each.changing()]
            handover = Handover(self.sim, changing, self._cast, self._pending())
        if floor:
            self._dismiss_and_dress(floor)
        for entity, x, y in sorted(pushed):
            self.sim.set(entity, Position(x, y))
        if floor:
            self._admit_all(floor)
        self._dismiss_and_dress(recast)
        self._set_minds(minds)  # one who has got up does not cross flames as if dragged
        if moved:
            self._move(moved)
        self._admit_all(recast)
        if recast.new:
            self._set_minds(minds)
        if handover:
            handover.finish([role for each in recasts for role in each.receiving()])

    def _set_minds(self, minds: list[tuple[Hashable, bool]]) -> None:
        world = self.sim._world
        present = self._cast.present
        out = world.holders(Unconscious)
        living = world.positions.living
        said = [(present[key].entity, conscious) for key, conscious in minds if key in present]
        if wrong := [(each, conscious) for each, conscious in said if each in living and conscious == (each in out)]:
            unheard = {event.entity for event in self._pending() if isinstance(event, KnockedOut | CameRound)}
            for entity, conscious in sorted(wrong):
                if entity not in unheard:
                    self.sim.set_conscious(entity, conscious)

    def _dismiss_and_dress(self, recast: Recast) -> None:
        self._see_off(recast.gone)
        for _, role, outfit in sorted(recast.dressed):
            self._wear(role, outfit)

    def _admit_all(self, recast: Recast) -> None:
        new = recast.new
        if len(new) > 1:
            tied = len({each[0] for each in new}) < len(new)
            new.sort(key=lambda each: (each[0], label(each[1]), repr(each[2].components)) if tied else each[0])
        for said, key, outfit in new:
            self._admit(recast.cast, key, said, outfit)

    def _admit(self, cast: Cast, key: Any, said: tuple[int, ...], outfit: Outfit) -> Role:
        whole = (Position(*said[:2]), *([Health(*said[2:])] if said[2:] else ()), *outfit.components)
        if role := self._role(cast, key):
            self.sim.set(role.entity, *whole)
        else:
            role = cast.add(key, run_checked(self.sim, "spawn", {"components": whole}))
        cast.enter(role)
        role.looks = outfit.looks
        role.kinds = [type(each).__name__ for each in outfit.components]
        role.item_keys = outfit.item_keys
        return role

    def _wear(self, role: Role, outfit: Outfit) -> None:
        """Pass on only what the game has changed, so that a scorched item stays scorched."""
        sim = self.sim
        entity = role.entity
        looks, components, item_keys = outfit
        name, said, traits = role.looks or (None, (), ())
        kinds = [type(each).__name__ for each in components]
        changed = [each for each in components[1:] if each not in traits and type(each) is not Steered]
        if looks[0] == name:
            changed = [each for each in changed if type(each) is not Name or each in looks[2]]
        if entity in self._floor.by_entity:  # what has been destroyed stays so
            lost = {type(each) for each in traits if not sim.has(entity, type(each))}
            changed = [each for each in changed if type(each) not in lost]
        if looks[1] != said:
            worn = sim._world.holders(Gear).get(entity, Gear()).items
            changed.insert(0, Gear(as_worn(components[0].items, said, worn)))  # type: ignore[attr-defined]
        drowned = next((each for each in changed if isinstance(each, Lamp) and self._is_drowned(entity)), None)
        if changed := [each for each in changed if each is not drowned]:
            run_checked(sim, "set", {"entity": entity, "components": tuple(changed)})
        if dropped := [kind for kind in role.kinds if kind not in kinds]:
            sim.unset_named(entity, *dropped)
        if gone := role.item_keys.keys() - item_keys.keys():  # the next report may still name them
            named = {getattr(each, "key", None) for each in self._pending() if getattr(each, "entity", 0) == entity}
            item_keys = {**item_keys, **{each: role.item_keys[each] for each in sorted(gone & named)}}
        role.looks = looks
        role.kinds = kinds
        role.item_keys = item_keys
        role.listed = None
        if drowned:
            role.note(replace(drowned, lit=False))

    def _is_drowned(self, entity: int) -> bool:
        """Whether its lamp is out and in water. To light it would only tell the game once more that it has gone out."""
        world = self.sim._world
        lamp = world.holders(Lamp).get(entity)
        return bool(lamp and not lamp.lit and world.system(Vitals).in_water(entity, world.positions.cells[entity]))
