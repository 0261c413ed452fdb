"""A creature or its gear is alight: a Wisdom check to roll it out, and then pain each round until it is over."""

from operator import itemgetter

from ...components.condition import GearAlight, Panic
from ...components.creature import Gear
from ...components.fire import Extinguished, Fire
from ...components.harm import KeptBurning
from ...components.weather import Rain
from ..cells.facts import FORESEEN_TORCHES, Torch
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import WEATHER, World
from ..fire.ignition import Ignition
from ..harm.gear_saves import GearSaves
from ..harm.heat_damage import HeatDamage
from ..harm.vitals import CAME_ROUND, Vitals
from .panic import PanicRunning


class BurningGear(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals = world.system(Vitals)
        self.gear = world.system(GearSaves)
        self.heat = world.system(HeatDamage)
        self.ignition = world.system(Ignition)
        self._ends: dict[int, int] = {}
        self._dues: dict[int, int] = {}
        """For each entity: when something on it next burns out, and when anything next happens."""
        world.watch(GearAlight, self._note)
        world.signals.on(FORESEEN_TORCHES, self._next_torches, self.gear.alight)
        world.signals.on(CAME_ROUND, self._came_round, self.gear.alight)

    def _came_round(self, entity: int) -> None:
        """It has its Wisdom check now."""
        if (alight := self.gear.alight.get(entity)) and not self.world.get(entity, Panic):
            self.world.put(entity, GearAlight(alight.items, None, alight.body))

    def _next_torches(self, until: int) -> list[Torch]:
        """Whatever is alight is taken to stay so, and where it is, for a tick."""
        cells = self.world.positions.cells
        return [
            Torch(self.world.now, cells[entity]) for entity in self.gear.alight if self._ends[entity] > self.world.now
        ]

    def _note(self, entity: int, old: GearAlight | None, new: GearAlight | None) -> None:
        if new:
            end = self._ends[entity] = min([*map(itemgetter(1), new.items), new.body or NOT_DUE])
            self._dues[entity] = min(end, new.hurts or 0)
        else:
            del self._ends[entity], self._dues[entity]

    def _burn_away(self, entity: int, alight: GearAlight) -> None:
        world = self.world
        gone = [place for place, until in alight.items if until <= world.tick]
        body_too = (alight.body or 0) > world.tick
        over = len(gone) == len(alight.items) and not body_too
        events = len(world.events)
        if gone and world.rules.harm.gear_loss:
            self.gear.destroy(entity, gone, world.need(entity, Fire).by)
            events += len(gone)
        left = {place: until for place, until in self.gear.burning(entity).items() if until > world.tick}
        self.gear.keep_burning(entity, left, body_too)
        if over:
            world.events.insert(
                events, Extinguished(world.now, entity, "burnt out" if alight.body is None else "died down")
            )

    def _keeps_head(self, entity: int) -> bool:
        """The Wisdom check. Returns whether a roll on the ground has ended the flames."""
        world = self.world
        if entity in self.vitals.unconscious:
            world.emit(KeptBurning(world.now, entity, "unconscious"))
            return False
        if self.vitals.is_asleep(entity):
            self.vitals.wake(entity)
        roll = world.check(entity, "wisdom_check", self.vitals.abilities(entity).wisdom)
        if roll.passed:
            self.gear.put_out(entity, "beaten out" if self.vitals.is_flying(entity) else "rolled", (roll,))
        elif world.rules.harm.panics:
            world.system(PanicRunning).start(entity, roll)
        else:
            world.emit(KeptBurning(world.now, entity, "failed", (roll,)))
        return bool(roll.passed)

    def _covered(self, entity: int, alight: GearAlight) -> int:
        """The percentage of the body that burning items cover."""
        materials = self.world.rules.materials
        items = [self.world.need(entity, Gear).items[place] for place, _ in alight.items]
        return sum(materials[item.material].covers if item.covers is None else item.covers for item in items)

    def _hurt(self, entity: int, alight: GearAlight) -> None:
        world = self.world
        rules = self.world.rules.harm
        blame = self.gear.blames[entity]
        world.put(entity, GearAlight(alight.items, world.tick + rules.gear.round_ticks, alight.body))
        if self.heat.is_engulfed(entity):
            pass  # an exposure is charged under its worst rule only
        elif not self.heat.physical and self._covered(entity, alight) > rules.engulfed.covering_percent:
            self.heat.engulf(entity, blame)
        else:
            flames = ["burning_gear"] * len(alight.items) + ["burning"] * (alight.body is not None)
            rolls = tuple([world.roll(rules.gear.dice, entity, flame) for flame in flames])
            kind = "gear" if alight.body is None else "burning"
            self.vitals.hurt(entity, sum(roll.total for roll in rolls), kind, blame, rolls)
        if world.get(entity, Panic):
            roll = world.roll(rules.panic.dice, entity, "panic")
            self.vitals.hurt(entity, roll.total, "panic", blame, (roll,))
        if entity not in self.gear.alight:  # it has died, and its flames with it, before they could light anything
            self.ignition.torch(world.positions.filled(entity), blame)

    def _rain_out(self, rain: Rain) -> None:
        """In the open and out of the flames, it ends after the share of its time that the rain leaves."""
        world = self.world
        row = self.world.rules.weather.rains[rain.kind]
        for entity in sorted(self.gear.alight) if row.puts_out_gear else ():
            since = world.need(entity, Fire).since
            over = 100 * (world.tick - since) >= row.burning_percent * (self._ends[entity] - since)
            if over and entity not in self.heat.in_flames and not world.ground.is_roofed(world.positions.cells[entity]):
                self.gear.put_out(entity, "rain")

    def _cells_to_light(self) -> set[int]:
        positions = self.world.positions
        cells = set(map(positions.cells.__getitem__, self.gear.alight))
        for entity in positions.bodies.keys() & self.gear.alight.keys() if positions.bodies else ():
            cells.update(positions.filled(entity))
        return self.ignition.may_take(cells)

    def _light_cells(self) -> None:
        """Whatever is alight is a torch on each cell that it is in."""
        if not (to_light := self._cells_to_light()):
            return
        positions = self.world.positions
        blames = self.gear.blames
        by_blame: dict[int, dict[int, None]] = {}
        for entity in sorted(self.gear.alight):
            for cell in positions.filled(entity):
                if cell in to_light:
                    by_blame.setdefault(blames[entity], {})[cell] = None  # a heap is one torch
        for blame, torched in by_blame.items():
            self.ignition.torch(torched, blame)

    def process(self) -> None:
        if not self.gear.alight:
            return
        world = self.world
        burning = self.gear.alight
        tick = self.world.tick
        if rain := world.get(WEATHER, Rain):
            self._rain_out(rain)
        for entity in sorted([each for each, due in self._dues.items() if due <= tick]):
            if self._ends[entity] <= tick:
                self._burn_away(entity, burning[entity])
            if (alight := burning.get(entity)) and entity in self.vitals.living:
                if alight.hurts is None:
                    if entity not in self.heat.in_flames and not self._keeps_head(entity):
                        self._hurt(entity, alight)
                elif alight.hurts <= tick:
                    self._hurt(entity, alight)
        self._light_cells()

    def due(self) -> int:
        """Gear that lies burning where it can light nothing only waits to burn away."""
        if not self._ends:
            return NOT_DUE
        lies = self.vitals.living.isdisjoint(self._ends)
        waits = lies and not (self.world.get(WEATHER, Rain) or self._cells_to_light())
        return min(self._ends.values()) if waits else self.world.tick + 1
