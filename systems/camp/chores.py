"""Work at a camp takes time, can be broken off, and reports when it is done or why it cannot be."""

from collections import defaultdict

import numpy as np
from msgspec.structs import replace

from ...components.base import Component
from ...components.camp import Campfire, Chore, Fireside, Job, WorkDone, WorkStarted
from ...components.condition import Fallen, InFlames, Panic, Unconscious
from ...components.creature import Activity, Body, Flying, Health
from ...components.fire import Fire, Fuel, to_blame
from ...components.place import Position
from ...rules import lighting_dice, putting_out_ticks, spark_feet
from ...rules.dice import Roll
from ...rules.errors import EmberfieldError
from ...rules.region import Region
from ..behaviour.work import Outcome, refuse
from ..campfires.campfires import Campfires
from ..campfires.camping import MOST_WOOD_TICKS
from ..cells.doors import DOOR_SWUNG
from ..cells.ground_changes import GROUND_CHANGED, Change, clear_ground
from ..core.distances import clear_line, point_of, window_round
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..harm.fitness import stands_in_flames, unfit
from ..harm.vitals import Vitals


class Chores(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.rules = world.rules.campfire
        self.campfires = world.system(Campfires)
        self.chores = world.holders(Chore)
        self._timers = world.timers(Chore)
        self.of_worker: dict[int, int] = {}
        self._at_fire: defaultdict[int | None, set[int]] = defaultdict(set)
        self._doubted: set[int] = set()
        """The chores that somebody may have to drop out of: the others are known to be in order."""
        self._following = False
        world.watch(Chore, self._index)

    def _index(self, entity: int, old: Chore | None, new: Chore | None) -> None:
        for worker in old.workers if old else ():
            del self.of_worker[worker]
        self.of_worker.update(dict.fromkeys(new.workers if new else (), entity))
        if old:
            self._at_fire[old.fire].discard(entity)
            self._doubted.discard(entity)
        if new:
            self._at_fire[new.fire].add(entity)
            self._doubted.add(entity)
            self._follow()

    def _follow(self) -> None:
        """Only from the first chore on, so that games with none pay nothing for each move."""
        if not self._following:
            self._following = True
            self.world.signals.on(GROUND_CHANGED, self._ground_changed)
            self.world.signals.on(DOOR_SWUNG, lambda cell: self._doubted.update(self.chores))
            of_a_worker = Position, Health, Activity, Unconscious, Panic, InFlames, Fallen, Fireside, Flying, Body
            for kind in (*of_a_worker, Campfire, Fire):
                self.world.watch(kind, self._doubt)

    def _doubt(self, entity: int, *change: object) -> None:
        if entity in self.of_worker:
            self._doubted.add(self.of_worker[entity])
        self._doubted.update(self._at_fire.get(entity, ()))

    def _ground_changed(self, region: Region, what: Change) -> None:
        if what == Change.FUEL:
            self._doubted.update(self.chores)

    def _absent(self, worker: int, job: Job, fire: int | None) -> str | None:
        """Why somebody cannot do a job. Those who look for wood or gather it may roam."""
        if reason := unfit(self.world, worker):
            return reason
        if stands_in_flames(self.world, worker):
            return "in flames"
        return None if not fire or job == "gather" or self.campfires.hearths.is_at_hand(worker, fire) else "too far"

    def _pointless(self, job: Job, fire: int | None) -> str | None:
        """Why a job cannot be done by anyone."""
        if fire is None:
            return None
        if fire not in self.campfires.fires:
            return "no campfire"
        if job == "put_out" and not self.world.get(fire, Fire):
            return "not alight"
        if job != "light":
            return None
        ground = self.world.ground.fuel_at(self.world.positions.cells[fire])
        return (
            "already alight"
            if fire in self.campfires.burning
            else "no site"
            if ground.water or ground.solid or ground.pit
            else None
        )

    def hindrance(self, job: Job, workers: tuple[int, ...], fire: int | None) -> str | None:
        reasons = (self._absent(worker, job, fire) for worker in workers)
        return self._pointless(job, fire) or next(filter(None, reasons), None)

    def start(
        self, job: Job, workers: tuple[int, ...], fire: int | None, ticks: int, amount: int = 0, *rolls: Roll
    ) -> Outcome:
        """Set people to a job that nothing hinders. They leave whatever they were doing."""
        world = self.world
        ticks = max(ticks, 1)
        for worker in workers:
            self.release(worker, "other work")
        world.spawn(Chore(job, workers, fire, world.tick, world.tick + ticks, amount))
        world.emit(WorkStarted(world.now, workers[0], job, fire, ticks, rolls))
        return Outcome(True, None, ticks)

    def _stock(self, fire: int, ticks: int) -> None:
        self.world.put(fire, Fuel(min(self.world.need(fire, Fuel).ticks + ticks, MOST_WOOD_TICKS)))

    def release(self, worker: int, reason: str) -> bool:
        """Take somebody off a job. Wood gathered so far is kept, and any others carry on at their own pace."""
        if (entity := self.of_worker.get(worker)) is None:
            return False
        world = self.world
        chore = self.world.need(entity, Chore)
        refuse(world, worker, chore.job, reason, chore.fire)
        rest = tuple(each for each in chore.workers if each != worker)
        left = chore.due - world.tick
        amount = chore.amount
        fire = chore.fire if chore.fire in self.campfires.fires else None
        if chore.job == "gather" and fire:
            amount = amount * max(left, 0) // (chore.due - chore.since)
            self._stock(fire, chore.amount - amount)
        if not rest:
            world.destroy(entity)
            return True
        slower = len(chore.workers)
        quicker = len(rest)
        if chore.job == "put_out" and fire:
            size = world.need(fire, Campfire).size
            slower, quicker = (
                putting_out_ticks(size, people=n, gallons=amount, rules=world.rules) for n in (quicker, slower)
            )
        due = world.tick + max(left * slower // max(quicker, 1), 1)
        world.put(entity, replace(chore, workers=rest, since=world.tick, due=due, amount=amount))
        return True

    def search(self, worker: int, chance: int) -> Roll:
        face = self.world.die(100, worker, "find_fuel")
        return Roll("find_fuel", "1d100", (face,), face, chance, face <= chance)

    def _clear(self, fire: int) -> None:
        """Bare every cell that a spark could come down in: those that the circle of their flight touches."""
        world = self.world
        hearth = point_of(self.world, fire)
        cell_feet = self.world.rules.scale.cell_feet
        feet = spark_feet(world.need(fire, Campfire).built, self.campfires.wind_at(fire).mph, rules=world.rules)
        left, top, width, height = window_round(world, hearth, feet + cell_feet)
        ys, xs = np.mgrid[top : top + height, left : left + width]
        inside = world.grid.quadrance(hearth, (xs, ys)) * (2 * cell_feet) ** 2 <= (4 * feet + 3 * cell_feet) ** 2
        points = zip(xs[inside].tolist(), ys[inside].tolist(), strict=True)
        cells = [world.grid.index(*point) for point in points if clear_line(world, hearth, point)]
        clear_ground(world, Region.of(cells), alight_too=False)

    def _light(self, chore: Chore, fire: int) -> tuple[str | None, tuple[Roll, ...]]:
        world = self.world
        worker = chore.workers[0]
        rules = self.rules.lighting
        if not lighting_dice(
            world.need(fire, Campfire).built, wind_mph=self.campfires.wind_at(fire).mph, rules=world.rules
        ):
            return "too windy", ()
        rolls: tuple[Roll, ...] = ()
        if chore.amount:
            check = world.check(
                worker, "wisdom_check", world.system(Vitals).abilities(worker).wisdom, rules.no_tools_modifier
            )
            rolls = (replace(check, passed=check.passed and check.faces[0] < rules.no_tools_fails_from),)
            if not rolls[0].passed:
                return "would not catch", rolls
        self.campfires.light(fire, to_blame(worker))
        return None, rolls

    def _put_out(self, fire: int) -> tuple[Roll, ...]:
        """The workers think that it is out either way."""
        world = self.world
        rolls: tuple[Roll, ...] = ()
        if world.ground.has_fuel(world.positions.cells[fire]):
            rolls = (world.roll(f"1d{self.rules.putting_out.survives_one_in}", fire, "campfire_survives"),)
        if rolls and rolls[0].total == 1:
            self.campfires.smoulder(fire)
        else:
            self.campfires.put_out(fire, "put out")
        return rolls

    def _finish(self, entity: int) -> None:
        world = self.world
        chore = self.world.need(entity, Chore)
        worker = chore.workers[0]
        fire = chore.fire
        rolls: tuple[Roll, ...] = ()
        if fire is None and not (rolls := (self.search(worker, chore.amount),))[0].passed:
            world.put(entity, replace(chore, due=world.tick + self.rules.search_turns * world.rules.scale.turn_ticks))
            return
        world.destroy(entity)
        reason = self._pointless(chore.job, fire)
        if fire and not reason:
            if chore.job == "gather":
                self._stock(fire, chore.amount)
            elif chore.job == "clear":
                self._clear(fire)
            elif chore.job == "light":
                reason, rolls = self._light(chore, fire)
            else:
                rolls = self._put_out(fire)
        if reason:
            refuse(world, worker, chore.job, reason, fire, *rolls)
        else:
            world.emit(WorkDone(world.now, worker, chore.job, fire, rolls))

    def _drop_outs(self) -> list[tuple[int, str]]:
        leaving = []
        for entity in sorted(self._doubted):
            chore = self.world.need(entity, Chore)
            reasons = [(worker, self.hindrance(chore.job, (worker,), chore.fire)) for worker in chore.workers]
            if dropping := [(worker, reason) for worker, reason in reasons if reason]:
                leaving += dropping
            else:
                self._doubted.remove(entity)
        return leaving

    def process(self) -> None:
        if self.chores:
            for worker, reason in self._drop_outs():
                self.release(worker, reason)
            for entity in self._timers.ripe(self.world.tick):
                self._finish(entity)

    def due(self) -> int:
        return self.world.tick + 1 if self.chores and self._drop_outs() else NOT_DUE

    validates = (Chore,)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        chore = components.get(Chore)
        if not isinstance(chore, Chore):
            return
        if len(components) > 1:
            raise EmberfieldError(f"entity {entity} is a chore, and can have nothing else")
        if chore.since >= chore.due or (chore.fire is None) != (chore.job == "find"):
            raise EmberfieldError(f"entity {entity} is an impossible chore")

    def loaded(self) -> None:
        if sum(len(chore.workers) for chore in self.chores.values()) != len(self.of_worker):
            raise EmberfieldError("an impossible chore has a worker who is at work already")
