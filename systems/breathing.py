"""Smoke spoils spotting, and in a confined space it asphyxiates."""

from itertools import compress

from ..components.condition import Choking, SmokeBlind, Unconscious
from ..components.fire import from_blame
from ..components.harm import SmokeEntered, SpottingRegained
from .agenda import NOT_DUE
from .patch import patches
from .plume import PLUME_MARGIN, plumes_of
from .smoke import Smoke
from .vitals import Vitals
from .world import System, World


class Breathing(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals, self.smoke, self.rules = world.system(Vitals), world.system(Smoke), world.rules.smoke
        self.choking, self.blind = world.holders(Choking), world.holders(SmokeBlind)
        self._recovering = world.timers(SmokeBlind)
        self.vitals.death_listeners.append(lambda entity: world.take(entity, Choking, SmokeBlind))

    def _in_plumes(self) -> set[int]:
        found: set[int] = set()
        for patch, entities, cells in patches(
            self.world, self.world.roster.near_fire() & self.vitals.living, PLUME_MARGIN
        ):
            board = plumes_of(patch, self.rules, self.rules.noticed)
            found.update(compress(entities, patch.holds(board, cells).tolist()))
        return found

    def _choke(self, entity: int, blame: int) -> None:
        world, rules, vitals = self.world, self.rules, self.vitals
        if entity not in self.choking:
            world.put(entity, Choking(world.tick, from_blame(blame)[0]))
        ticks = world.tick - world.need(entity, Choking).since + 1
        if ticks >= rules.knock_out_ticks + rules.death_ticks:
            if world.rules.harm.outright_death:
                vitals.kill(entity, "smoke", blame)
            else:
                roll = world.roll(rules.choking_dice, entity, "choking")
                vitals.hurt(entity, roll.total, "smoke", blame, (roll,), fire=False)
        elif ticks >= rules.knock_out_ticks or (ticks == 1 and entity in vitals.unconscious):
            vitals.knock_out(entity, "smoke", blame)

    def process(self) -> None:
        if not (
            self.vitals.living and (self.smoke.active or self.blind or self.choking or self.world.roster.near_fire())
        ):
            return
        world, rules, thick = self.world, self.rules, {}
        inside = self._in_plumes()
        for entity in world.roster.in_blocks(self.smoke.smoky_blocks()) & self.vitals.living:
            amount, blame = self.smoke.indoors(world.roster.cells[entity])
            if amount >= rules.noticed:
                inside.add(entity)
                if amount >= rules.choking:
                    thick[entity] = blame
        was_inside = self.blind.difference(self._recovering.due)
        for entity in sorted(inside ^ was_inside):
            if entity not in self.blind:
                world.emit(SmokeEntered(world.now, entity))
            world.put(entity, SmokeBlind(None if entity in inside else world.tick + rules.spotting_ticks))
        for entity in self._recovering.ripe(world.tick):
            world.take(entity, SmokeBlind)
            world.emit(SpottingRegained(world.now, entity))
        for entity in self.choking.difference(thick):
            world.take(entity, Choking)
            if world.get(entity, Unconscious) == Unconscious("smoke"):
                world.put(entity, Unconscious("smoke", world.tick + rules.wake_ticks))
        for entity in sorted(thick):
            self._choke(entity, thick[entity])

    def due(self) -> int:
        return self.world.tick + 1 if self.choking or len(self.blind) > len(self._recovering.due) else NOT_DUE
