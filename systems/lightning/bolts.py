"""A bolt of lightning: its warning, whom it hits, the debris, the ground current and the fire."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from ...components.creature import Health
from ...components.fire import Blame, from_blame
from ...components.lightning import LightningStruck, LightningWarned, Shocked
from ...rules.dice import Roll
from ...rules.errors import EmberfieldError
from ...rules.grid import Window
from ...rules.lightning import BUILDING, DITCH, EARTHEN_BUILDING, OPEN, OVERHANG, UNDERGROUND
from ...rules.reading import convert
from ...rules.region import Region, to_region
from ...rules.units import EntityId, Tick
from ..cells.facts import FORESEEN_TORCHES, THREATS, Level, Threat, Torch
from ..cells.terrain import TREES, Terrain
from ..core.distances import living_in
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..fire.ignition import Ignition
from ..fire.objects import BURNT_OUT
from ..harm.gear_saves import GearSaves
from ..harm.vitals import Vitals
from .current import WHOLE, fade, through_water
from .exposure import Exposure

_INSULATED = (BUILDING, EARTHEN_BUILDING, UNDERGROUND)
_CONDUCTING = (DITCH, OVERHANG)


class Bolt(NamedTuple):
    cell: int
    target: int | None = None
    """The creature that has drawn it, which it hits if that is still in the cell."""
    courted: bool = False
    called: bool = False
    """By the game: it hits everyone in the cell."""
    blame: int = 0


class Bolts(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.rules = world.rules.lightning
        self.vitals = world.system(Vitals)
        self.terrain = world.system(Terrain)
        self.gear = world.system(GearSaves)
        self.ignition = world.system(Ignition)
        self.exposure = Exposure(world)
        self._radius = max(self.rules.current.open_cells, self.rules.debris.cells)
        """How far a bolt's current and debris reach over open ground."""
        self.pending: list[tuple[int, Bolt]] = []
        """The bolts that have given their warning, in order, each after the tick in which it falls."""
        world.signals.on(THREATS, self._threats, self.pending)
        world.signals.on(FORESEEN_TORCHES, self._torches, self.pending)
        world.signals.on(BURNT_OUT, self._tree_gone)

    def _tree_gone(self, cell: int) -> None:
        if self.terrain.value("cover", cell) in TREES:
            self.terrain.fill("cover", Region.one(cell), OPEN)

    def _reaches_the_floor(self, bolt: Bolt) -> bool:
        """A roof takes a storm's bolt down its walls."""
        return bolt.called or not self.world.ground.is_roofed(bolt.cell)

    def _torches(self, until: int) -> list[Torch]:
        return [Torch(due, bolt.cell) for due, bolt in self.pending if self._reaches_the_floor(bolt)]

    def _threats(self) -> list[Threat]:
        """A warned bolt's cell, and all that its current and debris may reach."""
        grid = self.world.grid
        radius = self._radius
        stated = []
        for due, bolt in self.pending:
            point = grid.point(bolt.cell)
            near = to_region(grid, grid.around(*point, radius)).cells()
            near = [cell for cell in near if grid.walk(point, grid.point(cell)) <= radius]
            around = {cell for cell in near if self.terrain.cover_at(cell) not in _INSULATED}
            water = through_water(self.world, [bolt.cell]) if self._reaches_the_floor(bolt) else {}
            stated.append(Threat({bolt.cell}, Level.IMMINENT, "lightning", due, due))
            stated.append(Threat(around | water.keys(), Level.IMMINENT, "current", due, due, sources=[bolt.cell]))
        return stated

    def shock(self, cells: list[int], dice: str, blame: int) -> None:
        """A spell's current: in full in some cells, and fading through any water that they are in, under flyers."""
        world = self.world
        aimed = dict.fromkeys(cells, WHOLE)
        shares = aimed | through_water(world, cells)
        points = tuple(map(world.grid.point, sorted(shares)))
        if points:
            world.emit(Shocked(world.now, *points[0], points, from_blame(blame)[0]))
        for entity in world.positions.inside(Region.of(shares)) if shares else ():
            share = world.positions.most(entity, aimed if self.vitals.is_flying(entity) else shares)
            if share and entity in self.vitals.living and entity not in self.vitals.fallen:
                self._graze(entity, "current", dice, share, blame, spares=False)

    def call(self, bolt: Bolt, rolls: tuple[Roll, ...] = ()) -> None:
        """Bring a bolt down, after the rules' warning. Nothing reaches a cell that is underground."""
        world = self.world
        due = self.world.now + self.rules.warning_ticks
        if self.terrain.value("cover", bolt.cell) == UNDERGROUND:
            return
        if due == world.now:
            self._fall(bolt, rolls)
        else:
            self.pending.append((due, bolt))
            world.emit(LightningWarned(world.now, bolt.target, *world.grid.point(bolt.cell), due, rolls))

    def _fall(self, bolt: Bolt, rolls: tuple[Roll, ...] = ()) -> None:
        world = self.world
        positions = world.positions
        cell = bolt.cell
        cells = positions.cells
        x, y = world.grid.point(cell)
        around = [
            each for each in positions.within(world.grid.around(x, y, self._radius)) if each not in self.vitals.fallen
        ]
        near = list(filter(self.vitals.living.__contains__, around))
        under = [each for each in near if cells[each] == cell]
        if positions.bodies:
            under = sorted({*under, *(each for each in positions.large() if cell in positions.filled(each))})
        victims = tuple(under) if bolt.called else (bolt.target,) if bolt.target in under else ()
        heaps = [each for each in around if cells[each] == cell and each in self.gear.lying]
        channel, stroke = self._channel(cell)
        world.emit(LightningStruck(world.now, x, y, victims, from_blame(bolt.blame)[0], rolls + stroke))
        for entity in victims:
            self._hit(entity, bolt)
        on_the_floor = self._reaches_the_floor(bolt)
        water = through_water(world, [cell]) if on_the_floor else {}
        if channel := channel | water:
            xs, ys = zip(*map(world.grid.point, channel), strict=True)
            along = living_in(world, Window(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1))
            near = sorted({*near, *(each for each in along if cells[each] in channel)})
        large = [each for each in positions.large() if each not in self.vitals.fallen]
        for entity in sorted({*near, *large}.difference(victims)):
            self._pass_by(entity, bolt, channel, water)
        if on_the_floor:
            for entity in heaps:
                self.gear.expose(entity, "lightning", bolt.blame)
            self.ignition.torch([cell], bolt.blame)

    def _pass_by(self, entity: int, bolt: Bolt, channel: dict[int, int], water: dict[int, int]) -> None:
        """Debris and current, for one whom a bolt has missed. Indoors, only water carries anything."""
        grid = self.world.grid
        share = 0
        under_debris = False
        for cell in self.world.positions.filled(entity):
            cover = self.terrain.cover_at(cell)
            if cover in _INSULATED:
                share = max(share, water.get(cell, 0))
            else:
                steps = grid.walk(grid.point(bolt.cell), grid.point(cell))
                under_debris |= steps <= self.rules.debris.cells and cover != OVERHANG
                share = max(share, fade(steps, self.rules.current.open_cells), channel.get(cell, 0))
        if under_debris and self.terrain.cover_at(bolt.cell) in TREES:
            self._graze(entity, "debris", self.rules.debris.dice, WHOLE, bolt.blame)
        if share > 0 and not self.vitals.is_flying(entity):
            self._graze(entity, "current", self.rules.current.dice, share, bolt.blame)

    def _channel(self, cell: int) -> tuple[dict[int, int], tuple[Roll, ...]]:
        """The current's share in each cell of ditch or overhang that it follows, and the roll for how far it does."""
        if "cover" not in self.terrain.layers:
            return {}, ()
        world = self.world
        grid = self.world.grid
        rules = self.rules.current
        cover = self.terrain.layers["cover"].data
        point = grid.point(cell)
        left, top, width, height = grid.around(*point, rules.open_cells)
        entries: dict[int, list[int]] = {}
        for y in range(top, top + height):
            for x, each in enumerate(range(grid.cell(left, y), grid.cell(left, y) + width), left):
                if cover[each] in _CONDUCTING and (steps := grid.walk(point, (x, y))) <= rules.open_cells:
                    entries.setdefault(steps, []).append(each)
        if not entries:
            return {}, ()
        roll = world.roll(f"1d{len(rules.carries_feet)}", -cell, "stroke")
        farthest = rules.carries_feet[roll.total - 1] // world.rules.scale.cell_feet
        shares: dict[int, int] = {}
        front: set[int] = set()
        for steps in range(farthest + 1):
            onward = {each + step for each in front for step in grid.steps if cover[each + step] in _CONDUCTING}
            front = {each for each in onward.union(entries.pop(steps, ())) if each not in shares}
            if not (front or entries):
                break
            shares.update(dict.fromkeys(front, fade(steps, farthest)))
        return shares, (roll,)

    def _wound(
        self, entity: int, amount: int, kind: str, blame: int, rolls: tuple[Roll, ...], spares: bool = True
    ) -> None:
        if self.rules.leaves_health and spares:
            amount = min(amount, self.world.need(entity, Health).hp - self.rules.leaves_health)
        self.vitals.wound(entity, amount, kind, blame, rolls, fire=False)

    def _graze(self, entity: int, kind: str, dice: str, share: int, blame: int, spares: bool = True) -> None:
        """A share of a roll, rounded up to whole hit points."""
        roll = self.world.roll(dice, entity, kind)
        points = -(-roll.total * share // WHOLE)
        self._wound(entity, points * self.world.rules.harm.health_per_hit_point, kind, blame, (roll,), spares)

    def _hit(self, entity: int, bolt: Bolt) -> None:
        world = self.world
        health = self.world.need(entity, Health)
        careless = bolt.courted or self.exposure.carries_metal(entity)
        rules = self.rules.no_precautions if careless else self.rules.precautions
        rolls: tuple[Roll, ...] = ()
        if world.rules.harm.outright_death:
            roll = world.roll(rules.death_dice, entity, "lightning_survival")
            rolls = (replace(roll, target=rules.kills_up_to + 1, passed=roll.total > rules.kills_up_to),)
        if rolls and not rolls[0].passed:
            amount = health.hp
        else:
            rolls += (world.roll(rules.tenths_dice, entity, "lightning_tenths"),)
            amount = (health.max_hp if rules.tenths_of == "full" else health.hp) * rolls[-1].total // 10
        self._wound(entity, amount, "lightning", bolt.blame, rolls)
        self.gear.expose(entity, "lightning", bolt.blame)

    def process(self) -> None:
        if self.pending and self.pending[0][0] <= self.world.tick:
            ripe = [bolt for due, bolt in self.pending if due <= self.world.tick]
            del self.pending[: len(ripe)]
            for bolt in ripe:
                if self.terrain.value("cover", bolt.cell) != UNDERGROUND:
                    self._fall(bolt)

    def due(self) -> int:
        return self.pending[0][0] if self.pending else NOT_DUE

    def save(self) -> Any:
        return [[due, *self.world.grid.point(bolt.cell), *bolt[1:]] for due, bolt in self.pending] or None

    def load(self, data: Any) -> None:
        world = self.world
        earliest = self.world.now
        rows = convert(data, list[tuple[Tick, int, int, EntityId | None, bool, bool, Blame]], "bolts")
        for due, x, y, target, courted, called, blame in rows:
            if not earliest <= due <= world.now + self.rules.warning_ticks:
                raise EmberfieldError(f"the bolt at ({x}, {y}) is due at an impossible time")
            world.check_culprit(target)
            world.check_culprit(from_blame(blame)[0])
            self.pending.append((earliest := due, Bolt(world.grid.cell(x, y), target, courted, called, blame)))
