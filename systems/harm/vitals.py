"""Damage, death and consciousness: what every kind of harm comes down to."""

from typing import Literal

from ...components.base import Component
from ...components.condition import Burns, Dead, Fallen, TooClose, Unconscious
from ...components.creature import (
    Abilities,
    Activity,
    Armour,
    Breathless,
    DamageResistance,
    Flying,
    Gear,
    Health,
    Posture,
    Resistance,
)
from ...components.fire import Flammable, from_blame
from ...components.harm import CameRound, Damaged, Died, KnockedOut, Unharmed, Woke
from ...components.place import Position
from ...rules.dice import Roll
from ...rules.errors import EmberfieldError
from ..cells.facts import LIGHTS_GAS, Walker
from ..core.signals import Signal
from ..core.system import System
from ..core.world import World

DIED: Signal[[int], None] = Signal()
"""A creature has died or stopped being one: end what it was doing."""
CAME_ROUND: Signal[[int], None] = Signal()
_FIREPROOF = frozenset({"fire"})
_ORDINARY = Abilities()


class Vitals(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.living = world.positions.living
        self.immune: set[int] = set()
        """To fire."""
        self.unconscious = world.holders(Unconscious)
        self._postures = world.holders(Posture)
        self._activities = world.holders(Activity)
        self._healths = world.holders(Health)
        self._resistances = world.holders(Resistance)
        self._winged = world.holders(Flying)
        self._waking = world.timers(Unconscious)
        self._by_kind = world.holders(DamageResistance)
        self.fallen = world.holders(Fallen)
        self._breathless = world.holders(Breathless)
        self._per_point = world.rules.harm.health_per_hit_point
        world.watch(Resistance, self._note_immunity)
        self.down: set[int] = set()
        """Those who lie on the ground if they are alive: prone, asleep, unconscious or fallen."""
        for kind in (Posture, Activity, Unconscious, Fallen):
            world.watch(kind, self._note_down)

    def _lies(self, entity: int) -> bool:
        prone = entity in self._postures and self._postures[entity].stance == "prone"
        return prone or entity in self.unconscious or self.is_asleep(entity)

    def _note_down(self, entity: int, old: object, new: object) -> None:
        down = entity in self.fallen or self._lies(entity)
        (self.down.add if down else self.down.discard)(entity)

    def _note_immunity(self, entity: int, old: Resistance | None, new: Resistance | None) -> None:
        (self.immune.add if new and new.fire == 100 else self.immune.discard)(entity)

    def need_living(self, entity: int) -> None:
        if not self.world.need(entity, Health).hp:
            raise EmberfieldError(f"entity {entity} is dead")

    def abilities(self, entity: int) -> Abilities:
        return self.world.get(entity, Abilities) or _ORDINARY

    def is_asleep(self, entity: int) -> bool:
        return entity in self._activities and self._activities[entity].level == "asleep"

    def is_awake(self, entity: int) -> bool:
        out_of_it = entity in self.unconscious or entity in self.fallen or self.is_asleep(entity)
        return entity in self.living and not out_of_it

    def is_prone(self, entity: int) -> bool:
        return entity in self.down or entity not in self.living

    def is_flying(self, entity: int) -> bool:
        return entity in self._winged and not self.is_prone(entity)

    def in_water(self, entity: int, cell: int) -> bool:
        """Whether any part of an entity would be, if it were in a cell."""
        is_water = self.world.ground.is_water
        positions = self.world.positions
        wet = any(map(is_water, positions.filled(entity, cell))) if entity in positions.bodies else is_water(cell)
        return wet and not self.is_flying(entity)

    def walker(self, entity: int, opens_doors: bool = False) -> Walker:
        """Which dangers are dangers to a creature."""
        immune = _FIREPROOF if entity in self.immune else frozenset()
        if entity in self._by_kind:
            immune |= {kind for kind, percent in self._by_kind[entity].kinds if percent == 100}
        lights_gas = any(self.world.signals.send(LIGHTS_GAS, entity))
        body = self.world.positions.bodies.get(entity)
        others = body.others if body else ()
        breathless = entity in self._breathless
        return Walker(immune, self.is_flying(entity), breathless, opens_doors and not others, lights_gas, others)

    def wears_metal(self, entity: int, kinds: tuple[str, ...] = ("armour",)) -> bool:
        """Whether it has metal `Armour`, or a metal item of one of these kinds."""
        armour = self.world.get(entity, Armour)
        gear = self.world.get(entity, Gear)
        items = gear.items if gear else ()
        materials = self.world.rules.materials
        return bool(armour and armour.metal) or any(i.kind in kinds and materials[i.material].metal for i in items)

    def resistance(self, entity: int, kind: str, fire: bool) -> int:
        """The percentage of some damage that a creature shrugs off."""
        usual = self._resistances[entity].fire if fire and entity in self._resistances else 0
        return dict(self._by_kind[entity].kinds).get(kind, usual) if entity in self._by_kind else usual

    def hurt(
        self, entity: int, points: int, kind: str, blame: int, rolls: tuple[Roll, ...] = (), *, fire: bool = True
    ) -> int:
        """Take hit points, as the rules count health, less any resistance to `fire`. Returns the damage done."""
        return self.wound(entity, points * self._per_point, kind, blame, rolls, fire=fire)

    def wound(
        self, entity: int, amount: int, kind: str, blame: int, rolls: tuple[Roll, ...] = (), *, fire: bool = True
    ) -> int:
        """Like `hurt`, for an amount that is already in the units of `Health`."""
        world = self.world
        if entity not in self.living:
            return 0
        if entity in self._resistances or entity in self._by_kind:
            amount = amount * (100 - self.resistance(entity, kind, fire)) // 100
        if amount <= 0:
            if rolls:
                world.emit(Unharmed(world.now, entity, kind, rolls))
            return 0
        health = self._healths[entity]
        by = from_blame(blame)[0]
        hp = health.hp - amount if health.hp > amount else 0
        world.put(entity, Health(hp, health.max_hp))
        world.emit(Damaged(world.now, entity, amount, kind, by, hp, rolls))
        if not hp:
            world.emit(Died(world.now, entity, kind, by))
            self._end(entity)
        elif self.is_asleep(entity) and (kind not in ("heat", "cold") or world.get(entity, TooClose)):
            self.wake(entity)  # the weather alone does not wake a sleeper
        return amount

    def rise(self, entity: int) -> None:
        """One who has fallen, and has just been given flight, comes up again if it is able to fly."""
        if entity in self.living and not self._lies(entity):
            self.world.take(entity, Fallen)

    def wake(self, sleeper: int) -> None:
        self.world.put(sleeper, Activity())
        self.world.emit(Woke(self.world.now, sleeper))

    def kill(self, entity: int, kind: str, blame: int, rolls: tuple[Roll, ...] = ()) -> None:
        """Only one who is immune to that kind of damage is spared."""
        taken = 100 - self.resistance(entity, kind, False)
        enough = -(-self.world.need(entity, Health).hp * 100 // taken) if taken else 0
        self.wound(entity, enough, kind, blame, rolls, fire=False)

    def _end(self, entity: int) -> None:
        self.world.take(entity, Unconscious, Burns)
        if self.world.get(entity, Health):
            self.world.put(entity, Dead(self.world.now))
        self.world.signals.send(DIED, entity)

    def knock_out(self, entity: int, cause: Literal["burns", "smoke"], blame: int) -> None:
        before = self.unconscious.get(entity)
        if entity in self.living and not (before and (before.cause != "smoke" or before == Unconscious(cause))):
            self.world.put(entity, Unconscious(cause))
            if not before:
                self.world.emit(KnockedOut(self.world.now, entity, cause, from_blame(blame)[0]))

    def come_round(self, entity: int) -> None:
        if entity in self.unconscious:
            self.world.take(entity, Unconscious)
            self.world.emit(CameRound(self.world.now, entity))
            self.world.signals.send(CAME_ROUND, entity)

    def burns_overwhelm(self, total: int, health: Health) -> bool:
        engulfed = self.world.rules.harm.engulfed
        share, whole = engulfed.knock_out_share
        return engulfed.knocks_out and total * whole >= health.max_hp * share

    def process(self) -> None:
        if self.unconscious:
            for entity in self._waking.ripe(self.world.tick):
                self.come_round(entity)

    validates = (Health,)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        if Health in components and Position not in components:
            raise EmberfieldError("a creature needs a Position as well as Health")
        if Health in components and Flammable in components:
            raise EmberfieldError(
                "an entity is a creature (Health) or an object (Flammable), not both; it burns by its Gear"
            )

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        world = self.world
        health = self.world.get(entity, Health)
        if health is before.get(Health):
            return
        if not health or not health.hp:
            if Dead not in before:
                self._end(entity)
            elif not health:
                world.take(entity, Dead)
            return
        world.take(entity, Dead)
        if burns := world.get(entity, Burns):  # healing mends burns last
            total = min(burns.total, health.max_hp - health.hp)
            world.put(entity, Burns(total, burns.last))
            out = world.get(entity, Unconscious)
            if out and out.cause == "burns" and not self.burns_overwhelm(total, health):
                self.come_round(entity)


def walker_for(world: World, entity: int | None, opens_doors: bool = False) -> Walker:
    """Of a creature that a game names, or of an ordinary one."""
    if entity is None:
        return Walker(opens_doors=opens_doors)
    world.need(entity, Health)
    return world.system(Vitals).walker(entity, opens_doors)
