"""Fire crosses from cell to cell, and burns out."""

from ...components.base import Event
from ...components.fire import Wind
from ...components.ground import CellLog, GroundChanged
from ...components.weather import Gusts
from ..core.system import System
from ..core.world import World
from ..ground.kernel.burn import burn


class Spread(System):
    """Moves the clock: to the horizon in one call, unless the fire does something that other systems must see."""

    certain = True

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.field = world.ground.field
        self.noteworthy: object = False
        """Whether the last tick that it played must be seen by the other systems."""
        world.watch(Wind, self._blow)
        world.watch(Gusts, self._gusts_changed)

    def _blow(self, entity: int, old: Wind | None, new: Wind | None) -> None:
        gusts = self.world.holders(Gusts).get(entity)
        wind = (new.mph, new.towards) if new else (0, 0)
        self.world.ground.rerate(wind=wind, prevailing=gusts.about(new) if gusts and new else wind)

    def _gusts_changed(self, entity: int, old: Gusts | None, new: Gusts | None) -> None:
        if not (old and new and old.prevailing == new.prevailing):
            self._blow(entity, None, self.world.holders(Wind).get(entity))

    def process(self) -> None:
        world = self.world
        field = self.field
        if field.alight:
            if field.alarms_count:
                world.positions.catch_up()
            world.tick = world.now = burn(field, world.horizon)
            self.noteworthy = field.alarms_count or field.lit_liquids_count or field.smoking or not field.alight
        else:
            world.tick = world.now = field.tick = world.horizon
            self.noteworthy = False

    @property
    def has_news(self) -> bool:
        return bool(self.field.caught_count or self.field.went_out_count)

    def news(self) -> list[Event]:
        """An event for each tick since the last call in which cells caught or went out."""
        field = self.field
        all_caught = field.caught_count
        all_out = field.went_out_count
        if not (all_caught or all_out):
            return []
        log = CellLog(self.world.grid, field.caught[:all_caught].tobytes(), field.went_out[:all_out].tobytes())
        events: list[Event] = []
        caught = out = 0
        if field.log_count:
            rows = iter(field.log[: field.log_count].tolist())
            for tick, caught_to, out_to in zip(rows, rows, rows, strict=True):
                events.append(GroundChanged(tick, log, caught, caught_to, out, out_to))
                caught = caught_to
                out = out_to
        if caught != all_caught or out != all_out:
            events.append(GroundChanged(field.tick, log, caught, all_caught, out, all_out))
        field.caught_count = field.went_out_count = field.log_count = 0
        return events
