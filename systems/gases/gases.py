"""Every gas on the map moves, and is fed."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Self

from ...components.base import Component
from ...components.fire import Wind, to_blame
from ...components.gases import Vent
from ...components.place import Position
from ...rules.arrays import distinct
from ...rules.errors import EmberfieldError, look_up
from ...rules.gases import MOST_GAS, SMOKE
from ...rules.grid import Window
from ...rules.reading import convert
from ...rules.region import Cells, Region
from ..cells.doors import DOOR_SWUNG
from ..cells.facts import BOILED, FORESEE_AIR, LOOKING_AT
from ..cells.ground_changes import REBUILT
from ..core.signals import Signal
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World
from ..ground.watching import start_watching, stop_watching
from .air import MOST_REACH, Airways
from .cloud import Cloud, Feed
from .saving import SavedCloud, load_cloud, save_cloud

BATCH_CELLS = 2048
FLAMMABLE_RELEASED: Signal[[], None] = Signal()
Corners = tuple[int, int, int, int]


def _merged(feeds: Iterable[Feed]) -> list[Feed]:
    """One for each cell, in order. The greatest takes the blame."""
    by_cell: dict[int, Feed] = {}
    for feed in sorted(feeds):
        if other := by_cell.get(feed.cell):
            feed = feed._replace(amount=min(feed.amount + other.amount, MOST_GAS), limit=max(feed.limit, other.limit))
        by_cell[feed.cell] = feed
    return list(by_cell.values())


class Gases(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.rules = world.rules.every_gas
        self.clouds: dict[str, Cloud] = {}
        """Only of the gases that there are."""
        self.flammable: dict[str, Cloud] = {}
        """Those of them that burn."""
        self.changes = 0
        """Rises whenever any gas may have changed."""
        self._airways: Airways | None = None
        self._vents = world.holders(Vent)
        self._fires: list[Feed] = []
        self._feeds_stale = False
        self._following = False
        self._watched: list[Corners] = []
        self._real: Gases | None = None
        self._left_out: set[str] = set()
        """In a forecast: the real world's, and the gases that make no difference to what is being asked."""
        self._boiled = {gas: rules.boiled for gas, rules in self.rules.items() if rules.boiled}
        world.signals.on(BOILED, self._boil, self._boiled)
        world.signals.on(FORESEE_AIR, lambda entity: self._take_on(self._left_out.copy()))
        world.watch(Vent, self._vent_changed)
        world.watch(Wind, self._blow)
        world.signals.on(REBUILT, self._rebuilt)
        world.signals.on(DOOR_SWUNG, lambda cell: self._rebuilt(Region.one(cell)))

    def cloud(self, gas: str) -> Cloud:
        """Call `settle` after changing it."""
        if gas not in self.clouds:
            rules = look_up("gas", gas, self.rules)
            self._airways = self._airways or Airways(self.world.ground, self._look_at)
            self.clouds[gas] = Cloud(rules, self.world.ground, self._airways)
            if rules.flammable:
                self.flammable[gas] = self.clouds[gas]
        return self.clouds[gas]

    def _look_at(self, window: Window) -> None:
        self.world.signals.send(LOOKING_AT, window)

    def settle(self, *doubtful: str) -> None:
        """Take account of a change, after which there may be none of some gases."""
        self.changes += 1
        for gas in doubtful:
            if self.clouds[gas].gone:
                del self.clouds[gas]
                self.flammable.pop(gas, None)
        if not self.clouds:
            self._airways = None
        volumes = [cloud.volume for cloud in self.clouds.values()]
        corners = [(v.box_left, v.box_top, v.box_right, v.box_bottom) for v in volumes if v.box_right]
        if corners != self._watched:
            self._watch(corners)

    def _watch(self, corners: list[Corners]) -> None:
        """Have the creatures in these boxes in the crowd, and the ways of the air known there."""
        field = self.world.ground.field
        self.world.positions.catch_up()
        for left, top, right, bottom in self._watched:
            stop_watching(field, Window(left, top, right - left, bottom - top))
        self._watched = corners
        for left, top, right, bottom in corners:
            assert self._airways
            self._airways.cover(top, bottom)
            start_watching(field, Window(left, top, right - left, bottom - top))

    def release(self, gas: str, chunks: Iterable[Cells], amount: int, blame: int) -> None:
        cloud = self.cloud(gas)
        for cells in chunks:
            for first in range(0, len(cells), BATCH_CELLS):
                cloud.add(cells[first : first + BATCH_CELLS], amount, blame)
        self.settle(*[gas] * (not cloud.volume.moving))
        if cloud.rules.flammable:
            self.world.signals.send(FLAMMABLE_RELEASED)

    def _boil(self, cells: Sequence[int], blame: int) -> None:
        for gas, amount in self._boiled.items():
            if self.plays(gas):
                self.release(gas, [distinct(cells)], amount, blame)

    def set_fires(self, feeds: list[Feed]) -> None:
        """Say what smoke comes from fires that burn steadily."""
        if feeds != self._fires:
            self._fires = feeds
            self._feeds_stale = True

    def _vent_changed(self, entity: int, old: object, new: object) -> None:
        self._feeds_stale = True
        if not self._following:  # a world without vents pays nothing for each move
            self._following = True
            self.world.watch(Position, self._moved)

    def _moved(self, entity: int, old: object, new: object) -> None:
        if entity in self._vents:
            self._feeds_stale = True

    def _feeds(self) -> dict[str, Sequence[Feed]]:
        """By gas, as they should be."""
        if self._real:
            return {gas: feeds for gas, feeds in self._real._feeds().items() if self.plays(gas)}
        cells = self.world.positions.cells
        solid = self.world.ground.field.solid
        feeds = {SMOKE: self._fires.copy()} if self._fires else {}
        for entity, vent in self._vents.items():
            if not solid[cells[entity]]:
                feeds.setdefault(vent.gas, []).append(Feed(cells[entity], vent.amount, vent.up_to, to_blame(vent.by)))
        return {gas: _merged(each) for gas, each in feeds.items()}

    def _fed(self) -> dict[str, Sequence[Feed]]:
        return {gas: cloud.feeds for gas, cloud in self.clouds.items() if cloud.feeds}

    def _find_feeds(self) -> None:
        self._feeds_stale = False
        feeds = self._feeds()
        fed = self._fed()
        if feeds != fed:
            for gas in feeds | fed:
                self.cloud(gas).set_feeds(feeds.get(gas, ()))
            self.settle(*fed)

    def _blow(self, entity: int, old: Wind | None, new: Wind | None) -> None:
        for cloud in self.clouds.values() if new != old else ():
            cloud.blow(*((new.mph, new.towards) if new else (0, 0)))

    def _rebuilt(self, region: Region) -> None:
        self._feeds_stale |= bool(self._vents)
        if not (self._airways and len(region.runs)):
            return
        (lefts, rows), (rights, _) = (
            self.world.grid.point(ends) for ends in (region.runs[:, 0], region.runs[:, 1] - 1)
        )
        left, top = int(lefts.min()), int(rows[0])
        window = Window(left, top, int(rights.max()) - left + 1, int(rows[-1]) - top + 1)
        self._airways.rebuilt(top, top + window.height)
        for cloud in self.clouds.values():
            cloud.rebuilt(window)
        self.settle(*[gas for gas, cloud in self.clouds.items() if cloud.meets(window)])

    def process(self) -> None:
        if self._feeds_stale:
            self._find_feeds()
        if not self.clouds:
            return
        tick = self.world.tick
        due = [gas for gas, cloud in self.clouds.items() if tick % cloud.rules.step_ticks == 0 and cloud.active]
        for gas in due:
            self.clouds[gas].advance(tick)
        if due:
            self.settle(*[gas for gas in due if self.clouds[gas].may_be_gone])

    def due(self) -> int:
        tick = self.world.tick
        if self._feeds_stale and self._feeds() != self._fed():
            return tick + 1
        steps = [cloud.rules.step_ticks for cloud in self.clouds.values() if cloud.active]
        return min([tick - tick % ticks + ticks for ticks in steps], default=NOT_DUE)

    certain = True

    @property
    def has_flammable(self) -> bool:
        return bool(self.flammable) or any(self.rules[vent.gas].flammable for vent in self._vents.values())

    def plays(self, gas: str) -> bool:
        return gas not in self._left_out

    def foresee(self, real: Self, until: int) -> None:
        """Only gas that burns can change where the fire gets to."""
        self._real = real
        self._left_out = set(self.rules)
        if self.clouds:
            self.clouds.clear()
            self.flammable.clear()
            self.settle()
        if real.has_flammable:
            self._take_on([gas for gas, rules in self.rules.items() if rules.flammable])

    def _take_on(self, gases: Collection[str]) -> None:
        assert self._real
        self._left_out.difference_update(gases)
        clouds = {gas: cloud for gas, cloud in self._real.clouds.items() if gas in gases}
        for cloud in clouds.values():  # first, as the doors that come with the cells would stir the gas
            grid = self.world.grid
            box = cloud.box
            self._look_at(grid.clip(0, box.y - MOST_REACH, grid.width, box.height + 3 * MOST_REACH))
        for gas, cloud in clouds.items():
            self.cloud(gas).take_after(cloud)
        self._find_feeds()
        self.settle()

    validates = (Vent,)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        if isinstance(vent := components.get(Vent), Vent):
            if Position not in components:
                raise EmberfieldError("a Vent needs a Position")
            self.world.check_culprit(vent.by)

    def save(self) -> Any:
        return {gas: save_cloud(self.clouds[gas]) for gas in sorted(self.clouds)} or None

    def load(self, data: Any) -> None:
        for gas, saved in convert(data, dict[str, SavedCloud], "gases").items():
            load_cloud(self.cloud(gas), saved, gas, self.world.next_entity)
        self._feeds_stale = True
        self.settle(*self.clouds)
