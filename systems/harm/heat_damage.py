"""Flames hurt whoever stands in them or passes through them, in hit points or in physical damage."""

from ...components.condition import Burns, InFlames, Scorched
from ...components.creature import Armour, Flying, Gear, Health
from ...components.fire import from_blame
from ...rules.dice import Roll
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.kernel.sense import pick_in_flames, pick_near_blaze
from .close_heat import CloseHeat
from .gear_saves import GearSaves
from .vitals import DIED, Vitals


class HeatDamage(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ground, self.field, self.rules = world.ground, world.ground.field, world.rules.harm
        self.vitals, self.gear = world.system(Vitals), world.system(GearSaves)
        self.in_flames, self._scorched = world.holders(InFlames), world.holders(Scorched)
        self._burns, self._flying = world.holders(Burns), world.holders(Flying)
        self.physical, self._contact_ticks = self.rules.model == "physical", self.rules.contact.every_ticks
        figures = self.rules.physical
        self._near = (
            (figures.near_blaze_cells, figures.near_steps) if self.physical else (self.rules.close_heat.blaze_cells, 1)
        )
        """How large a blaze must be for its heat to hurt, and within how many steps."""
        self._tall = [fuel.flames == "tall" for fuel in world.ground.rates.fuels]
        world.signals.on(DIED, lambda entity: world.take(entity, InFlames, Scorched))

    def touch(self, entity: int, cell: int) -> None:
        """Charge a living creature for being in a cell in this tick: standing there, or on its way through."""
        stay, vitals = self.in_flames.get(entity), self.vitals
        if self.ground.is_alight(cell) and entity not in vitals.immune:
            tall, prone = self._tall[self.ground.surface_id(cell)], vitals.is_prone(entity)
            if tall or prone or entity not in self._flying:
                contact = stay is None or self.world.now >= stay.touched + self._contact_ticks
                if contact or tall or prone or self.physical or (stay and stay.tall_since is not None):
                    self._burn(entity, self.field.blame[cell], stay, contact, tall, prone)
                return
        if stay:
            self.world.take(entity, InFlames)

    def _burn(self, entity: int, blame: int, stay: InFlames | None, contact: bool, tall: bool, prone: bool) -> None:
        world, now = self.world, self.world.now
        tall_since = None if not tall else now if stay is None or stay.tall_since is None else stay.tall_since
        if stay is None or contact or tall_since != stay.tall_since:
            world.put(entity, InFlames(stay.touched if stay and not contact else now, tall_since))
        if self.physical:
            whole = tall or prone
            figures = self.rules.physical
            self._scorch(entity, figures.body if whole else figures.legs, "engulfed" if whole else "contact", blame)
        elif prone or self._long_in_tall_flames(tall_since):
            burns = self._burns.get(entity)
            if stay is None or burns is None or now >= burns.last + self.rules.engulfed.every_ticks:
                self.engulf(entity, blame)
        elif contact:
            self._singe(entity, blame)
        if contact:
            self._try_gear(entity, blame)

    def _long_in_tall_flames(self, since: int | None) -> bool:
        return since is not None and self.world.now - since >= self.rules.engulfed.after_ticks

    def is_engulfed(self, entity: int) -> bool:
        """By the flames that it is in, under the rules of hit points."""
        stay = None if self.physical else self.in_flames.get(entity)
        return stay is not None and (self.vitals.is_prone(entity) or self._long_in_tall_flames(stay.tall_since))

    def brush(self, entity: int, blame: int) -> None:
        """Brief contact with low flames that are not the ground's."""
        if entity in self.vitals.immune or self.vitals.is_flying(entity):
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
            burns = self._burns.get(entity)
            total = damage + (burns.total if burns else 0)
            world.put(entity, Burns(total, world.now))
            if total and vitals.burns_overwhelm(total, world.need(entity, Health)):
                vitals.knock_out(entity, "burns", blame)

    def _scorch(self, entity: int, amount: int, kind: str, blame: int) -> None:
        """Physical damage. A tick costs the worst that the creature met in it."""
        world, rules, before = self.world, self.rules.physical, self._scorched.get(entity)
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
        steps, is_alight = self.world.grid.steps, self.ground.is_alight
        for step in (0, *steps):
            if is_alight(cell + step):
                return self.field.blame[cell + step]
        for other in (cell + first + second for first in steps for second in steps):
            if 0 <= other < self.world.grid.size and is_alight(other):
                return self.field.blame[other]
        return 0

    def process(self) -> None:
        if not self.vitals.living:
            return
        world, field, close_heat = self.world, self.field, self.world.system(CloseHeat)
        burnt, hot = set(self.in_flames), set()
        if field.alight and (crowd := world.positions.crowd()).count:
            burnt.update(crowd.picks(pick_in_flames(field, crowd)))
            hot.update(crowd.picks(pick_near_blaze(field, crowd, *self._near)))
        warming = hot if self.physical else hot ^ close_heat.by_blaze
        cells, living = world.positions.cells, self.vitals.living
        for entity in sorted(burnt | warming):
            if entity in burnt:
                self.touch(entity, cells[entity])
            if entity not in warming or entity not in living:
                continue
            if not self.physical:
                close_heat.report(entity, "blaze", self._nearest_blame(cells[entity]) if entity in hot else None)
            elif entity not in self.in_flames:
                self._scorch(entity, self.rules.physical.near, "heat", self._nearest_blame(cells[entity]))

    def due(self) -> int:
        busy = self.in_flames or (self.field.alight and self.world.positions.crowd().count)
        return self.world.tick + 1 if busy else NOT_DUE
