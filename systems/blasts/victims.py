"""What one blast does to one creature and its gear, rolled or as odds."""

from collections import Counter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ...components.blasts import BlastDefence, Dodged, Facing, Reaction, Size
from ...components.creature import Armour, Gear, Health, Posture
from ...components.harm import GearSaved
from ...rules.blast_odds import Footing, damage_ways, reflex_ways
from ...rules.blasts import SCREENS, BlastKind
from ...rules.charge import Charge
from ...rules.compass import heading
from ...rules.dice import Roll
from ...rules.lightning import COVERS
from ..cells.terrain import Terrain
from ..core.distances import vector
from ..core.world import World
from ..harm.fitness import stands_in_flames
from ..harm.gear_saves import GearSaves
from ..harm.heat_damage import HeatDamage
from ..harm.vitals import Vitals

_PLAIN = BlastDefence()
_WORN = ("armour", "shield")
_WORN_AND_WIELDED = (*_WORN, "weapon", "big_weapon")


class Blast(Struct, frozen=True, gc=False):
    """A long chain holds thousands of these, so the garbage collector is told that they hold no cycles."""

    cell: int
    charge: Charge
    """One of the `charges`."""
    kind: BlastKind
    charges: int
    blame: int
    gear_dice: str | None = None
    source: int | None = None
    """The explosive entity."""
    direct: int | None = None
    attacker_speed: int | None = None
    origins: tuple[int, ...] = ()
    """The cells that it spreads from, where that is not just its own."""


class Prospect(NamedTuple):
    """What a blast would do to a creature, in the units of its `Health`."""

    least: int
    mean: float
    greatest: int
    death_chance: float


class BlastHarm:
    """The victims' side of one blast."""

    def __init__(self, world: World, blast: Blast) -> None:
        self.world = world
        self.blast = blast
        self.rules = world.rules.blasts
        self.charge = blast.charge.stacked(blast.charges)
        self.vitals = world.system(Vitals)
        self.terrain = world.system(Terrain)

    def _screen(self, cell: int) -> int:
        """What the map's cover in a cell is worth, as an index into `SCREENS`."""
        return SCREENS.index(self.rules.cover.get(COVERS[self.terrain.cover_at(cell)], "none"))

    def _has_something_to_duck_behind(self, cell: int) -> bool:
        grid = self.world.grid
        solid = self.world.ground.field.solid
        around = (cell + step for step in (0, *grid.steps) if grid.contains(*grid.point(cell + step)))
        return cell != self.blast.cell and any(solid[each] or self._screen(each) for each in around)

    def _faces_it(self, entity: int, cell: int) -> bool:
        """Whether the blast is in the half of the compass that lies ahead. Exactly abeam is not."""
        grid = self.world.grid
        facing = self.world.get(entity, Facing)
        if not facing or cell == self.blast.cell:
            return cell != self.blast.cell
        x, y = vector(self.world, grid.point(cell), grid.point(self.blast.cell))
        east, south = heading(facing.towards)
        return bool(x * east + y * south > abs(x) + abs(y))  # more than the cosines' rounding could make it

    def _defence(self, entity: int, cell: int) -> int:
        rules = self.rules.defence
        armour = self.world.get(entity, Armour)
        gear = self.world.get(entity, Gear)
        defence = 0
        if armour:
            worn = rules.full_percent if armour.coverage == "full" else rules.partial_percent
            defence = armour.armour_class * (rules.magical_percent if armour.magical else worn) // 100
        shield = gear and any(item.kind == "shield" for item in gear.items) and self.vitals.is_awake(entity)
        return defence + rules.shield * bool(shield and self._faces_it(entity, cell))

    def _footing(self, entity: int, in_range: bool, dodges: bool) -> tuple[Footing, Reaction]:
        """How a creature meets the blast, and the reaction that it makes."""
        world = self.world
        rules = self.rules
        cell = self.world.positions.cells[entity]
        own = world.get(entity, BlastDefence) or _PLAIN
        size = world.get(entity, Size)
        reaction = own.reaction if dodges else "none"
        if reaction == "duck" and not self._has_something_to_duck_behind(cell):
            reaction = "none"
        if reaction == "fall_flat" and (self.vitals.is_flying(entity) or stands_in_flames(world, entity)):
            reaction = "none"
        screen = max(SCREENS.index(own.cover), self._screen(cell) if cell != self.blast.cell else 0)
        cover = (0, rules.hit.partial_cover, rules.hit.full_cover)[min(screen + (reaction == "duck"), 2)]
        prone = reaction == "fall_flat" or self.vitals.is_prone(entity)
        defence = self._defence(entity, cell) + own.bonus + rules.reflex.bonus * dodges
        return Footing(
            self.charge.strength + rules.hit.size_step * (size.steps if size else 0) + rules.hit.prone * prone + cover,
            rules.outer_band.halves_hit and not in_range,
            self.charge.efficiency * (1 if rules.outer_band.halves_efficiency and not in_range else 2),
            None if entity == self.blast.direct else defence,
        ), reaction

    def _dodges(self, entity: int) -> bool | None:
        """Whether a creature gets its reflex defence; None if the dice decide."""
        if entity == self.blast.direct or not self.vitals.is_awake(entity):
            return False
        if self.blast.attacker_speed is None:
            return None
        return self.vitals.abilities(entity).speed >= self.blast.attacker_speed + self.rules.reflex.speed_margin

    def suffer(self, entity: int, in_range: bool, hit: Roll) -> int:
        """`hit` is the roll that all the victims share, with the charge's strength in its total. Returns the damage."""
        world = self.world
        rules = self.rules
        blast = self.blast
        reflex: tuple[Roll, ...] = ()
        if (dodges := self._dodges(entity)) is None:
            roll = world.roll(rules.reflex.dice, entity, "reflexes", self.vitals.abilities(entity).reflexes)
            dodges = roll.total >= rules.reflex.target
            reflex = (replace(roll, target=rules.reflex.target, passed=dodges),)
        footing, reaction = self._footing(entity, in_range, dodges)
        if dodges:
            world.emit(Dodged(world.now, entity, reaction, reflex))
        if reaction == "fall_flat":
            world.put(entity, Posture("prone"))
        rolled = hit.total - self.charge.strength
        defended = 0
        rolls = (replace(hit, total=footing.hit(rolled)), *reflex)
        if footing.defence is not None:
            rolls += (world.roll(rules.defence.dice, entity, "blast_defence", footing.defence),)
            defended = rolls[-1].total - footing.defence
        damage = footing.damage(rolled, defended)
        done = self.vitals.hurt(entity, damage, blast.kind, blast.blame, rolls, fire=blast.kind == "burst")
        if rules.gear.tested and not (blast.kind == "burst" and entity in self.vitals.immune):
            self.test_gear(entity)
        if blast.kind == "burst" and (in_range or damage):
            world.system(HeatDamage).sear(entity, blast.blame, hurts=False)
        return done

    def test_gear(self, entity: int) -> None:
        world = self.world
        gear = self.world.get(entity, Gear)
        failures = {}
        for place, item in enumerate(gear.items if gear else ()):
            if item.kind in (_WORN_AND_WIELDED if self.blast.kind == "acid" else _WORN):
                base = 0 if self.blast.gear_dice else self.rules.gear.base(self.charge)
                roll = world.roll(self.blast.gear_dice or self.rules.gear.dice, entity, "gear_test", base)
                roll = replace(roll, target=item.quality, passed=roll.total <= item.quality)
                if roll.passed:
                    world.emit(GearSaved(world.now, entity, item.name, (roll,), item.key))
                else:
                    failures[place] = roll
        if failures:
            world.system(GearSaves).wear(entity, failures, self.blast.blame)

    def prospect(self, entity: int, in_range: bool) -> Prospect:
        world = self.world
        rules = self.rules
        dodges = self._dodges(entity)
        weights = reflex_ways(rules, self.vitals.abilities(entity).reflexes) if dodges is None else (1 - dodges, dodges)
        cases = [(self._footing(entity, in_range, bool(quick))[0], weight) for quick, weight in enumerate(weights)]
        resisted = self.vitals.resistance(entity, self.blast.kind, self.blast.kind == "burst")
        percent = world.rules.harm.health_per_hit_point * (100 - resisted)
        ways: Counter[int] = Counter()
        for points, number in damage_ways(rules.hit.dice, rules.defence.dice, *cases).items():
            ways[points * percent // 100] += number
        hp = world.need(entity, Health).hp
        total = ways.total()
        mean = sum(amount * number for amount, number in ways.items()) / total
        return Prospect(min(ways), mean, max(ways), sum(ways[amount] for amount in ways if amount >= hp) / total)
