"""Smoke spoils spotting, and in a confined space it asphyxiates."""

from ...components.condition import Choking, SmokeBlind, Unconscious
from ...components.fire import from_blame
from ...components.harm import SmokeEntered, SpottingRegained
from ...rules.gases import SMOKE
from ..cells.board_window import boards_round
from ..cells.boards import Boards, holds
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.crowd import Crowd, pick
from ..harm.vitals import DIED, Vitals
from ..native import entry
from .contact import GasContacts
from .gases import Gases
from .plume import PLUME_MARGIN, paint_smoke


@entry
def pick_painted(b: Boards, crowd: Crowd) -> int:
    """Pick those whose cells are painted 1."""
    count = 0
    word = b.word
    painted = b.planes
    cells = crowd.cell
    for row in range(crowd.count):
        if holds(word, painted, cells[row]):
            count = pick(crowd, row, count)
    return count


class Breathing(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.vitals = world.system(Vitals)
        self.contacts = world.system(GasContacts)
        self.clouds = world.system(Gases).clouds
        self.rules = world.rules.smoke
        self.choking = world.holders(Choking)
        self.blind = world.holders(SmokeBlind)
        self._recovering = world.timers(SmokeBlind)
        self._inside: set[int] = set()
        world.watch(SmokeBlind, self._note)
        world.signals.on(DIED, lambda entity: world.take(entity, Choking, SmokeBlind))

    def _note(self, entity: int, old: SmokeBlind | None, new: SmokeBlind | None) -> None:
        (self._inside.add if new and new.due is None else self._inside.discard)(entity)

    def _in_smoke(self, crowd: Crowd) -> tuple[set[int], set[int]]:
        """Those who are in smoke, and those of them for whom it is too thick to breathe."""
        inside: set[int] = set()
        burning = crowd.count and self.world.ground.field.alight
        for area, group in boards_round(self.world, crowd, PLUME_MARGIN, or_wider=True) if burning else ():
            paint_smoke(area, self.rules, self.rules.noticed)
            inside.update(group.picks(pick_painted(area.boards, group)))
        if not (cloud := self.clouds.get(SMOKE)):
            return inside, set()
        inside.update(self.contacts.in_cloud(cloud, crowd, self.rules.noticed))
        thick = self.contacts.in_cloud(cloud, crowd, max(self.rules.choking, self.rules.noticed), indoors=True)
        return inside, {entity for entity in thick if self.contacts.suffers(entity, SMOKE, self.rules)}

    def _choke(self, entity: int) -> None:
        world = self.world
        rules = self.rules
        vitals = self.vitals
        ticks = world.tick - self.choking[entity].since + 1 if entity in self.choking else 1
        if 1 < ticks < rules.knock_out_ticks:
            return
        blame = self.contacts.blame(self.clouds[SMOKE], entity)
        if entity not in self.choking:
            world.put(entity, Choking(world.tick, from_blame(blame)[0]))
        dying = ticks >= rules.knock_out_ticks + rules.death_ticks
        if dying and world.rules.harm.outright_death:
            vitals.kill(entity, "smoke", blame)
        elif dying or (ticks >= rules.knock_out_ticks and not rules.knocks_out):
            roll = world.roll(rules.choking_dice, entity, "choking")
            vitals.hurt(entity, roll.total, "smoke", blame, (roll,), fire=False)
        elif rules.knocks_out and (ticks >= rules.knock_out_ticks or entity in vitals.unconscious):
            vitals.knock_out(entity, "smoke", blame)

    def process(self) -> None:
        if not self.vitals.living:
            return
        world = self.world
        rules = self.rules
        crowd = self.world.positions.crowd()
        inside, thick = self._in_smoke(crowd) if crowd.count or self.clouds else (set(), set())
        for entity in sorted(inside ^ self._inside):
            if entity not in self.blind:
                world.emit(SmokeEntered(world.now, entity))
            world.put(entity, SmokeBlind(None if entity in inside else world.tick + rules.spotting_ticks))
        for entity in self._recovering.ripe(world.tick):
            world.take(entity, SmokeBlind)
            world.emit(SpottingRegained(world.now, entity))
        for entity in self.choking.keys() - thick if self.choking else ():
            world.take(entity, Choking)
            if world.get(entity, Unconscious) == Unconscious("smoke"):
                world.put(entity, Unconscious("smoke", world.tick + rules.wake_ticks))
        for entity in sorted(thick):
            self._choke(entity)

    def due(self) -> int:
        world = self.world
        if self.choking or (self._inside and world.ground.field.alight):
            return world.tick + 1
        if world.disturbed and (self._inside or SMOKE in self.clouds):  # someone may have been moved, in or out
            inside, thick = self._in_smoke(world.positions.crowd())
            return world.tick + 1 if thick or inside != self._inside else NOT_DUE
        return NOT_DUE
