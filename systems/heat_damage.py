"""Flames hurt whoever stands in them or passes through them, in hit points or in physical damage."""

from ..components.condition import Burns, InFlames, Scorched, TooClose
from ..components.creature import Armour, Gear, Health
from ..components.fire import from_blame
from ..rules.dice import Roll
from .agenda import NOT_DUE
from .close_heat import CloseHeat
from .field.layout import ALIGHT
from .field.sense import BESIDE_SHIFT, BLAZE, FLAME, NEAR_SHIFT, sense
from .gear_saves import GearSaves
from .vitals import Vitals
from .world import System, World


class HeatDamage(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ground, self.field, self.rules = world.ground, world.ground.field, world.rules.harm
        self.vitals, self.gear = world.system(Vitals), world.system(GearSaves)
        self.in_flames, self._too_close = world.holders(InFlames), world.holders(TooClose)
        self.physical = self.rules.model == "physical"
        self.vitals.death_listeners.append(lambda entity: world.take(entity, InFlames, Scorched))

    def touch(self, entity: int, cell: int) -> None:
        """Charge a living creature for being in a cell in this tick: standing there, or on its way through."""
        world, vitals = self.world, self.vitals
        alight = self.field.state[cell] & ALIGHT
        tall = bool(alight) and self.ground.surface_at(cell).flames == "tall"
        if not alight or vitals.is_immune(entity) or (not tall and vitals.is_flying(entity)):
            if entity in self.in_flames:
                world.take(entity, InFlames)
            return
        now, blame, stay = world.now, self.field.blame[cell], world.get(entity, InFlames)
        tall_since = None if not tall else now if stay is None or stay.tall_since is None else stay.tall_since
        contact = stay is None or now >= stay.touched + self.rules.contact.every_ticks
        if stay is None or contact or tall_since != stay.tall_since:
            world.put(entity, InFlames(stay.touched if stay and not contact else now, tall_since))
        prone = vitals.is_prone(entity)
        if self.physical:
            whole = tall or prone
            figures = self.rules.physical
            self._scorch(entity, figures.body if whole else figures.legs, "engulfed" if whole else "contact", blame)
        elif prone or (tall_since is not None and now - tall_since >= self.rules.engulfed.after_ticks):
            burns = world.get(entity, Burns)
            if stay is None or burns is None or now >= burns.last + self.rules.engulfed.every_ticks:
                self.engulf(entity, blame)
        elif contact:
            self._singe(entity, blame)
        if contact:
            self._try_gear(entity, blame)

    def brush(self, entity: int, blame: int) -> None:
        """Brief contact with low flames that are not the ground's."""
        if self.vitals.is_immune(entity) or self.vitals.is_flying(entity):
            return
        if self.physical:
            self._scorch(entity, self.rules.physical.legs, "contact", blame)
        else:
            self._singe(entity, blame)
        self._try_gear(entity, blame)

    def _singe(self, entity: int, blame: int) -> None:
        roll = self.world.roll(self.rules.contact.dice, entity, "contact")
        self.vitals.hurt(entity, roll.total, "contact", blame, (roll,))

    def _try_gear(self, entity: int, blame: int) -> None:
        self.gear.expose(entity, "magical_fire" if from_blame(blame)[1] else "normal_fire", blame)

    def engulf(self, entity: int, blame: int) -> None:
        world, vitals, rules = self.world, self.vitals, self.rules.engulfed
        rolls: tuple[Roll, ...] = (world.roll(rules.dice, entity, "engulfed"),)
        if entity not in vitals.unconscious:
            rolls += (
                world.check(entity, "constitution_check", vitals.abilities(entity).constitution, rules.check_modifier),
            )
        points = -(-rolls[0].total // 2) if rolls[-1].passed else rolls[0].total
        damage = vitals.hurt(entity, points, "engulfed", blame, rolls)
        if entity in vitals.living:
            burns = world.get(entity, Burns)
            total = damage + (burns.total if burns else 0)
            world.put(entity, Burns(total, world.now))
            if total and vitals.burns_overwhelm(total, world.need(entity, Health)):
                vitals.knock_out(entity, "burns", blame)

    def _scorch(self, entity: int, amount: int, kind: str, blame: int) -> None:
        """Physical damage. A tick costs the worst that the creature met in it."""
        world, rules, before = self.world, self.rules.physical, self.world.get(entity, Scorched)
        ticks, charged = 1, 0
        if before and before.last == world.now:
            ticks, charged = before.ticks, before.charged
        elif before and world.now - before.last <= rules.armour_cools_ticks:
            ticks = before.ticks + 1
        gear = world.get(entity, Gear)
        if ticks <= rules.armour_ticks and (
            world.get(entity, Armour) or (gear and any(i.kind == "armour" for i in gear.items))
        ):
            amount = amount * rules.armour_percent // 100
        world.put(entity, Scorched(ticks, world.now, max(amount, charged)))
        self.vitals.wound(entity, amount - charged, kind, blame)

    def _nearest_blame(self, cell: int) -> int:
        steps, state = self.world.grid.steps, self.field.state
        for offsets in ((0, *steps), (first + second for first in steps for second in steps)):
            for offset in offsets:
                if 0 <= cell + offset < len(state) and state[cell + offset] & ALIGHT:
                    return self.field.blame[cell + offset]
        return 0

    def _readings(self) -> dict[int, int]:
        """What `sense` finds for each living creature that has any fire close by."""
        near = list(self.world.roster.near_fire() & self.vitals.living)
        if not near:
            return {}
        self.field.fill("batch_cell", list(map(self.world.roster.cells.__getitem__, near)))
        sense(self.field, len(near), 2 if self.physical else 1)
        readings = self.field.batch_state[: len(near)].tolist()
        return {entity: reading for entity, reading in zip(near, readings, strict=True) if reading}

    def process(self) -> None:
        world = self.world
        if not (self.vitals.living and (self.in_flames or self._too_close or world.roster.near_fire())):
            return
        close_heat, readings = world.system(CloseHeat), self._readings()
        for entity in sorted(self.in_flames.union(readings, self._too_close)):
            cell, reading = world.roster.cells[entity], readings.get(entity, 0)
            if reading & FLAME or entity in self.in_flames:
                self.touch(entity, cell)
            if entity not in self.vitals.living:
                continue
            if not self.physical:
                hot = reading >> BESIDE_SHIFT & BLAZE >= self.rules.close_heat.blaze_cells
                if hot != (entity in close_heat.by_blaze):
                    close_heat.report(entity, "blaze", self._nearest_blame(cell) if hot else None)
            elif reading >> NEAR_SHIFT >= self.rules.physical.near_blaze_cells and entity not in self.in_flames:
                self._scorch(entity, self.rules.physical.near, "heat", self._nearest_blame(cell))

    def due(self) -> int:
        living = self.vitals.living
        busy = living and (self.in_flames or not self.world.roster.near_fire().isdisjoint(living))
        return self.world.tick + 1 if busy else NOT_DUE
