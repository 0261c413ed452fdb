"""Flames hurt whoever stands in them or passes through them, in hit points or in physical damage."""

from operator import attrgetter

from ...components.base import Component
from ...components.condition import Burns, InFlames, Scorched, Unconscious
from ...components.creature import Armour, Flying, Gear, Health
from ...components.place import Position
from ...rules import Rules
from ...rules.dice import Roll
from ...rules.errors import EmberfieldError
from ...rules.region import Region
from ..cells.flames import CONJURED, Flame, Flames
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.crowd import spare_crowd
from ..ground.kernel.sense import pick_in_flames, pick_near_blaze
from ..ground.moments import TICK_BITS
from .close_heat import CloseHeat
from .gear_saves import GearSaves
from .vitals import DIED, Vitals

_SEARED = "seared"
"""Where a flash has reached a creature is noted among the tick's dice, to be saved and forgotten with them."""


def hurting_blaze(rules: Rules) -> tuple[int, int]:
    """How many cells a blaze must have for its heat to hurt, and within how many steps it does."""
    if rules.harm.model == "physical":
        return rules.harm.physical.near_blaze_cells, rules.harm.physical.near_steps
    return rules.harm.close_heat.blaze_cells, 1


class HeatDamage(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ground = world.ground
        self.field = world.ground.field
        self.rules = world.rules.harm
        self.vitals = world.system(Vitals)
        self.gear = world.system(GearSaves)
        self.in_flames = world.holders(InFlames)
        self._scorched = world.holders(Scorched)
        self._burns = world.holders(Burns)
        self._flying = world.holders(Flying)
        self.physical = self.rules.model == "physical"
        self._contact_ticks = self.rules.contact.every_ticks
        self._near = hurting_blaze(world.rules)
        self.flames = world.system(Flames)
        self._bodies = world.positions.bodies
        self._close_heat = world.system(CloseHeat)
        world.signals.on(DIED, lambda entity: world.take(entity, InFlames, Scorched))
        world.signals.on(CONJURED, self._conjured)

    def _conjured(self, region: Region, blame: int) -> None:
        """They are a fresh touch of flame even for one who has stood in others for a while."""
        for entity in self.world.positions.inside(region):
            self.touch(entity, self.world.positions.cells[entity])
            stay = self.in_flames.get(entity)
            if stay and stay.touched < self.world.now and entity in self.vitals.living:
                self.sear(entity, blame, hurts=not self.is_engulfed(entity))
                if entity in self.in_flames:
                    self.world.put(entity, InFlames(self.world.now, stay.tall_since))

    def flame_on(self, entity: int, cell: int) -> Flame | None:
        """The flame that harms an entity in a cell: none if it is immune, or flies above it."""
        if entity in self.vitals.immune or entity in self.vitals.fallen:
            return None
        if entity not in self._bodies and entity not in self._flying:
            return self.flames.at(cell, entity)
        flames = [(each, self.flames.at(each, entity)) for each in self.world.positions.filled(entity, cell)]
        flying = self.vitals.is_flying(entity)
        reaching = [self.flames.aloft(each, flame) if flying else flame for each, flame in flames if flame]
        return max(filter(None, reaching), key=attrgetter("deep", "tall"), default=None)

    def touch(self, entity: int, cell: int) -> None:
        """Charge a creature or a heap of gear for being in a cell in this tick: staying, or on its way through."""
        stay = self.in_flames.get(entity)
        flame = self.flame_on(entity, cell)
        if flame and stay and self._is_dying(cell):
            pass  # it has had all its ticks of this spell, and would have no more by standing still
        elif flame and entity in self.vitals.living:
            self._burn(entity, flame, stay)
        elif flame and entity in self.gear.lying:
            self._burn_heap(entity, flame, stay)
        elif stay:
            self.world.take(entity, InFlames)

    def _is_dying(self, cell: int) -> bool:
        """Whether, between ticks, a cell has a spell's flames that will be gone before the next one's harm."""
        world = self.world
        burn = world.now > world.tick and self.ground.burn_at(cell)
        return bool(burn and burn.fuel == self.ground.rates.bare_flame and burn.out <= (world.now << TICK_BITS))

    def _burn_heap(self, entity: int, flame: Flame, stay: InFlames | None) -> None:
        world = self.world
        if flame.deep:
            if self.rules.gear_loss:
                self.gear.destroy(entity, range(len(world.need(entity, Gear).items)), None)
        elif stay is None or world.now >= stay.touched + self._contact_ticks:
            world.put(entity, InFlames(world.now))
            self.gear.expose_to_fire(entity, flame.blame)

    def _burn(self, entity: int, flame: Flame, stay: InFlames | None) -> None:
        world = self.world
        now = world.now
        blame = flame.blame
        contact = stay is None or now >= stay.touched + self._contact_ticks
        singes = contact and not (stay is None and (entity, _SEARED) in world.dice_used and self._came_with_it(entity))
        wholly = flame.deep or entity in self.vitals.down
        tall_since = None if not flame.tall else now if stay is None or stay.tall_since is None else stay.tall_since
        if stay is None or contact or tall_since != stay.tall_since:
            world.put(entity, InFlames(stay.touched if stay and not contact else now, tall_since))
        if self.physical:
            whole = flame.tall or wholly
            figures = self.rules.physical
            kind = "lava" if flame.deep else "engulfed" if whole else "contact"
            self._scorch(entity, figures.body if whole else figures.legs, kind, blame)
        elif wholly or (flame.tall and self._long_in_tall_flames(tall_since)):
            burns = self._burns.get(entity)
            if stay is None or burns is None or now >= burns.last + self.rules.engulfed.every_ticks:
                self.engulf(entity, blame, flame.deep)
        elif singes:
            self._singe(entity, blame)
        if singes:
            self._try_gear(entity, blame)

    def _came_with_it(self, entity: int) -> bool:
        """Whether the flames that a creature is in are ones that a flash has lit round it."""
        cell = self.world.positions.cells[entity]
        conjured = self.ground.surface_id(cell) == self.ground.rates.bare_flame or cell in self.flames.raised
        return self.world.dice_used[entity, _SEARED] == cell and not conjured

    def _long_in_tall_flames(self, since: int | None) -> bool:
        return since is not None and self.world.now - since >= self.rules.engulfed.after_ticks

    def is_engulfed(self, entity: int) -> bool:
        """By the flames that it is in, under the rules of hit points."""
        stay = None if self.physical else self.in_flames.get(entity)
        if stay is None:
            return False
        in_lava = self.ground.is_lava(self.world.positions.cells[entity])
        return in_lava or self.vitals.is_prone(entity) or self._long_in_tall_flames(stay.tall_since)

    def sear(self, entity: int, blame: int, hurts: bool = True) -> None:
        """Brief contact with a flash of flame. Without `hurts`, its maker has rolled the damage.

        It is one exposure with the flames that the entity is in, or that come with it.
        """
        world = self.world
        if entity in self.vitals.immune:
            return
        cell = world.positions.cells[entity]
        if not self.flame_on(entity, cell):
            covered = world.dice_used.get((entity, _SEARED)) == cell
            world.dice_used[entity, _SEARED] = cell
        else:
            stay = self.in_flames.get(entity)
            covered = stay is None or not stay.touched < world.now < stay.touched + self._contact_ticks
        if covered and hurts and not self.physical:
            return
        if hurts and self.physical:
            self._scorch(entity, self.rules.physical.body, "engulfed", blame)
        elif hurts:
            self._singe(entity, blame)
        self._try_gear(entity, blame)

    def _singe(self, entity: int, blame: int) -> None:
        roll = self.world.roll(self.rules.contact.dice, entity, "contact")
        self.vitals.hurt(entity, roll.total, "contact", blame, (roll,))

    def _try_gear(self, entity: int, blame: int) -> None:
        self.gear.expose_to_fire(entity, blame)
        burning = self.rules.burning
        if burning.from_flames and entity in self.vitals.living:
            alight = self.gear.alight.get(entity)
            if not (alight and alight.body and 2 * (alight.body - self.world.now) > burning.ticks):
                self.gear.set_alight(entity, burning.ticks, blame)

    def engulf(self, entity: int, blame: int, in_lava: bool = False) -> None:
        world = self.world
        vitals = self.vitals
        rules = self.rules.engulfed
        kind = "lava" if in_lava else "engulfed"
        own_dice = rules.lava_dice if in_lava else None
        rolls: tuple[Roll, ...] = (world.roll(own_dice or rules.dice, entity, kind),)
        if not (own_dice or entity in vitals.unconscious):
            rolls += (
                world.check(entity, "constitution_check", vitals.abilities(entity).constitution, rules.check_modifier),
            )
        points = -(-rolls[0].total // 2) if rolls[-1].passed else rolls[0].total
        damage = vitals.hurt(entity, points, kind, blame, rolls)
        if entity in vitals.living:
            burns = self._burns.get(entity)
            total = damage + (burns.total if burns else 0)
            world.put(entity, Burns(total, world.now))
            if total and vitals.burns_overwhelm(total, world.need(entity, Health)):
                vitals.knock_out(entity, "burns", blame)

    def _scorch(self, entity: int, amount: int, kind: str, blame: int) -> None:
        """Physical damage. A tick costs the worst that the creature met in it."""
        world = self.world
        rules = self.rules.physical
        before = self._scorched.get(entity)
        ticks = 1
        charged = 0
        if before and before.last == world.now:
            ticks = before.ticks
            charged = before.charged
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
        steps = self.world.grid.steps
        is_alight = self.ground.is_alight
        for step in (0, *steps):
            if is_alight(cell + step):
                return self.field.blame[cell + step]
        for other in (cell + first + second for first in steps for second in steps):
            if 0 <= other < self.world.grid.size and is_alight(other):
                return self.field.blame[other]
        return 0

    def _by_lava(self) -> set[int]:
        if not self.flames.lava:
            return set()
        positions = self.world.positions
        near = (self.flames.near & self.vitals.living).union(positions.large())
        near.difference_update(self.vitals.fallen, self.vitals.immune)
        return {entity for entity in near if any(map(self.flames.is_by_lava, positions.filled(entity)))}

    def _large_by_a_blaze(self) -> set[int]:
        """Those of more than one cell, any of which is in the close heat of a blaze."""
        positions = self.world.positions
        parts = [(each, cell) for each in positions.large() if self.field.alight for cell in positions.filled(each)]
        if not parts:
            return set()
        crowd = self.world.service(spare_crowd)
        crowd.seat(len(parts))
        crowd.fill("entity", [entity for entity, _ in parts])
        crowd.fill("cell", [cell for _, cell in parts])
        return set(crowd.picks(pick_near_blaze(self.field, crowd, *self._near)))

    def _time_waking(self) -> None:
        """One who was knocked out by burns comes round after a time clear of the fire."""
        world = self.world
        for entity, out in sorted(self.vitals.unconscious.items()):
            in_fire = entity in self.in_flames or entity in self.gear.alight
            if out.cause == "burns" and in_fire != (out.due is None):
                world.put(
                    entity, Unconscious("burns", None if in_fire else world.tick + self.rules.engulfed.wake_ticks)
                )

    def process(self) -> None:
        world = self.world
        field = self.field
        living = self.vitals.living
        if not (living or self.gear.lying or self.in_flames):
            return
        burnt = set(self.in_flames)
        hot = set()
        if field.alight and (crowd := world.positions.crowd()).count:
            burnt.update(crowd.picks(pick_in_flames(field, crowd)))
            hot.update(crowd.picks(pick_near_blaze(field, crowd, *self._near)))
        cells = world.positions.cells
        if self.gear.lying and field.alight:
            burnt.update(
                [each for each in self.gear.lying & world.positions.near_fire() if self.ground.is_alight(cells[each])]
            )
        if self.flames.near or self._bodies:
            burnt |= (self.flames.near & living) | (self.flames.near & self.gear.lying)
            hot |= self._by_lava()
        if self._bodies:
            burnt.update(world.positions.large())
            hot |= self._large_by_a_blaze()
        hot.difference_update(self.vitals.fallen)
        warming = hot if self.physical else hot ^ self._close_heat.by_blaze
        for entity in sorted(burnt | warming):
            if entity in burnt:
                self.touch(entity, cells[entity])
            if entity not in warming or entity not in living:
                continue
            if not self.physical:
                self._close_heat.report(entity, "blaze", self._nearest_blame(cells[entity]) if entity in hot else None)
            elif entity not in self.in_flames:
                self._scorch(entity, self.rules.physical.near, "heat", self._nearest_blame(cells[entity]))
                if entity in living and self.vitals.is_asleep(entity):
                    self.vitals.wake(entity)
        if self.vitals.unconscious:
            self._time_waking()

    def _steady_flames_matter(self) -> bool:
        """Whether lava or a standing flame has anything to do in the next tick."""
        cells = self.world.positions.cells
        living = self.vitals.living
        lying = self.gear.lying
        for entity in self.flames.near:
            flame = self.flame_on(entity, cells[entity]) if entity in living or entity in lying else None
            if flame and (entity in living or not flame.deep or self.rules.gear_loss):
                return True
        hot = self._by_lava()
        return bool(hot if self.physical else hot ^ self._close_heat.by_blaze)

    def due(self) -> int:
        world = self.world
        busy = (
            self.in_flames
            or any(self.flame_on(entity, world.positions.cells[entity]) for entity in world.positions.large())
            or (self.field.alight and world.positions.large())
            or (
                self.field.alight
                and (world.positions.crowd().count or not self.gear.lying.isdisjoint(world.positions.near_fire()))
            )
            or ((self.flames.near or self._bodies or self._close_heat.by_blaze) and self._steady_flames_matter())
            or any(out.cause == "burns" and out.due is None for out in self.vitals.unconscious.values())
        )
        return world.tick + 1 if busy else NOT_DUE

    validates = (InFlames,)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        if Position not in components and entity not in self.in_flames:  # from a file
            raise EmberfieldError(f"entity {entity} is in flames, and is nowhere")

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        if entity in self.in_flames and entity not in self.world.positions.cells:
            self.world.take(entity, InFlames)
