"""Gear that is alight: a Wisdom check to roll it out, and then pain each round until it is gone."""

from operator import itemgetter

from ...components.condition import GearAlight, Panic
from ...components.creature import Gear
from ...components.fire import Extinguished, Fire, to_blame
from ...components.harm import GearDestroyed, KeptBurning
from ...rules.region import Region
from ..cells.ground_changes import GROUND_CHANGED, Change
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..harm.gear_saves import GearSaves
from ..harm.heat_damage import HeatDamage
from ..harm.vitals import Vitals
from .movement import Movement
from .panic import PanicRunning


class BurningGear(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals, self.gear, self.heat = world.system(Vitals), world.system(GearSaves), world.system(HeatDamage)
        self._ends: dict[int, int] = {}
        self._dues: dict[int, int] = {}
        """For each creature: the tick in which an item next burns away, and that in which anything next happens."""
        world.watch(GearAlight, self._note)
        world.signals.on(GROUND_CHANGED, self._ground_changed)

    def _note(self, entity: int, old: GearAlight | None, new: GearAlight | None) -> None:
        if new:
            end = self._ends[entity] = min(map(itemgetter(1), new.items))
            self._dues[entity] = min(end, new.hurts or 0)
        else:
            del self._ends[entity], self._dues[entity]

    def _ground_changed(self, region: Region, what: Change) -> None:
        if what == Change.DOUSE and self.gear.alight:
            cells = self.world.positions.cells
            soaked = set(region.among({cells[entity] for entity in self.gear.alight}))
            for entity in sorted(self.gear.alight):
                if cells[entity] in soaked:
                    self.gear.put_out(entity, "doused")

    def _burn_away(self, entity: int, alight: GearAlight) -> None:
        world, gone = self.world, [place for place, until in alight.items if until <= self.world.tick]
        if world.rules.harm.gear_loss:
            for place in gone:
                name = world.need(entity, Gear).items[place].name
                world.emit(GearDestroyed(world.now, entity, name, world.need(entity, Fire).by))
        if len(gone) == len(alight.items):
            world.emit(Extinguished(world.now, entity, "burnt out"))
        if world.rules.harm.gear_loss:
            self.gear.lose(entity, gone)
        else:
            self.gear.keep_burning(entity, {place: until for place, until in alight.items if place not in gone})

    def _keeps_head(self, entity: int) -> bool:
        """The Wisdom check. Returns whether a roll on the ground has ended the flames."""
        world = self.world
        if entity in self.vitals.unconscious:
            world.emit(KeptBurning(world.now, entity, "unconscious"))
            return False
        roll = world.check(entity, "wisdom_check", self.vitals.abilities(entity).wisdom)
        if roll.passed:
            self.gear.put_out(entity, "rolled", (roll,))
        elif world.rules.harm.panics:
            world.system(PanicRunning).start(entity, roll)
        else:
            world.emit(KeptBurning(world.now, entity, "failed", (roll,)))
        return bool(roll.passed)

    def _hurt(self, entity: int, alight: GearAlight) -> None:
        world, rules, fire = self.world, self.world.rules.harm, self.world.need(entity, Fire)
        world.put(entity, GearAlight(alight.items, world.tick + rules.gear.round_ticks))
        blame, items = to_blame(fire.by, fire.magical), world.need(entity, Gear).items
        covered = sum(items[place].covers for place, _ in alight.items)
        if self.heat.is_engulfed(entity):
            pass  # an exposure is charged under its worst rule only
        elif covered > rules.engulfed.covering_percent and not self.heat.physical:
            self.heat.engulf(entity, blame)
        else:
            rolls = tuple([world.roll(rules.gear.dice, entity, "burning_gear") for _ in alight.items])
            self.vitals.hurt(entity, sum(roll.total for roll in rolls), "gear", blame, rolls)
        if world.get(entity, Panic):
            roll = world.roll(rules.panic.dice, entity, "panic")
            self.vitals.hurt(entity, roll.total, "panic", blame, (roll,))

    def process(self) -> None:
        if not self.gear.alight:
            return
        world, burning, tick = self.world, self.gear.alight, self.world.tick
        cells, movement = world.positions.cells, world.system(Movement)
        is_water, in_flames = world.ground.is_water, self.heat.in_flames
        for entity in sorted([each for each, due in self._dues.items() if due <= tick or is_water(cells[each])]):
            if movement.in_water(entity, cells[entity]):
                self.gear.put_out(entity, "water")
                continue
            if self._ends[entity] <= tick:
                self._burn_away(entity, burning[entity])
            if alight := burning.get(entity):
                if alight.hurts is None:
                    if entity not in in_flames and not self._keeps_head(entity):
                        self._hurt(entity, alight)
                elif alight.hurts <= tick:
                    self._hurt(entity, alight)

    def due(self) -> int:
        return self.world.tick + 1 if self.gear.alight else NOT_DUE
