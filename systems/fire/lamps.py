"""A carried torch or a brazier gives light, harms nobody, and goes out in water."""

from collections.abc import Set

from ...components.creature import Health
from ...components.fire import Lamp, LampLit, LampOut, from_blame, to_blame
from ..cells.facts import CARRIED_FLAME, LIGHTS, PILOT_FLAMES, PUT_OUT, TINDER, TORCHED, Light
from ..cells.flames import Flames
from ..core.cell_index import CellIndex
from ..core.system import System
from ..core.timers import NOT_DUE
from ..core.world import World


class Lamps(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.flames = world.system(Flames)
        self._creatures = world.holders(Health)
        self._lamps = world.holders(Lamp)
        self._index = CellIndex(world, Lamp)
        self._changes = -1
        self._lights: list[Light] = []
        world.signals.on(LIGHTS, self._lit, self._lamps)
        world.signals.on(PILOT_FLAMES, self._flames, self._lamps)
        world.signals.on(CARRIED_FLAME, self._carried, self._lamps)
        world.signals.on(PUT_OUT, self._put_out, self._lamps)
        self._unlit: set[int] = set()
        world.watch(Lamp, self._note)
        world.signals.on(TORCHED, self._torch, self._unlit)
        world.signals.on(TINDER, self._tinder, self._unlit)

    def _note(self, entity: int, old: Lamp | None, new: Lamp | None) -> None:
        (self._unlit.add if new and not new.lit else self._unlit.discard)(entity)

    def _cold_braziers(self, among: Set[int]) -> list[int]:
        """Whoever carries a lamp may want it dark, so only the game lights that."""
        cells = self._index.cells
        is_sunk = self.world.ground.is_sunk
        return sorted(each for each in self._unlit & among if not (each in self._creatures or is_sunk(cells[each])))

    def _light(self, entity: int, blame: int) -> None:
        world = self.world
        world.put(entity, Lamp(self._lamps[entity].light_feet))
        world.emit(LampLit(world.now, entity, from_blame(blame)[0]))

    def _tinder(self, cell: int) -> list[int]:
        return self._cold_braziers(self._index.at[cell]) if cell in self._index.at else []

    def _torch(self, cell: int, blame: int) -> bool:
        braziers = self._tinder(cell)
        for entity in braziers:
            self._light(entity, blame)
        return bool(braziers)

    def _in_flames(self, among: Set[int]) -> list[tuple[int, int]]:
        """The cold braziers that flames are on, each with the blame."""
        flames = [(each, self.flames.at(self._index.cells[each], each)) for each in self._cold_braziers(among)]
        return [(entity, flame.blame) for entity, flame in flames if flame]

    def process(self) -> None:
        if self._unlit:
            for among in (self.world.positions.near_fire(), self.flames.near):
                for entity, blame in self._in_flames(among):
                    self._light(entity, blame)

    def due(self) -> int:
        if self._unlit and (self._cold_braziers(self.world.positions.near_fire()) or self._in_flames(self.flames.near)):
            return self.world.tick + 1
        return NOT_DUE

    def _lit(self) -> list[Light]:
        if self._changes != self._index.changes:
            self._changes = self._index.changes
            usual = self.world.rules.display.lamp_light_feet
            lamps = [(cell, self._lamps[entity]) for entity, cell in self._index.cells.items()]
            self._lights = [
                Light(cell, usual if lamp.light_feet is None else lamp.light_feet) for cell, lamp in lamps if lamp.lit
            ]
        return self._lights

    def _flames(self) -> list[tuple[int, int]]:
        """Whoever carries a lamp is to blame for what it lights."""
        return [
            (cell, to_blame(entity)) for entity, cell in sorted(self._index.cells.items()) if self._lamps[entity].lit
        ]

    def _carried(self, entity: int) -> int | None:
        return to_blame(entity) if entity in self._lamps and self._lamps[entity].lit else None

    def _put_out(self, entity: int, how: str) -> None:
        if (lamp := self._lamps.get(entity)) and lamp.lit:
            self.world.put(entity, Lamp(lamp.light_feet, lit=False))
            self.world.emit(LampOut(self.world.now, entity, how))
