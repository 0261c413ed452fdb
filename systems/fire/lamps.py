"""A carried torch or a brazier gives light, harms nobody, and goes out in water."""

from ...components.creature import Health
from ...components.fire import Lamp, LampLit, LampOut, from_blame, to_blame
from ..cells.facts import LIGHTS, PILOT_FLAMES, PUT_OUT, TORCHED, Light
from ..core.cell_index import CellIndex
from ..core.system import System
from ..core.world import World


class Lamps(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._lamps = world.holders(Lamp)
        self._index = CellIndex(world, Lamp)
        self._changes = -1
        self._lights: list[Light] = []
        world.signals.on(LIGHTS, self._lit, self._lamps)
        world.signals.on(PILOT_FLAMES, self._flames, self._lamps)
        world.signals.on(PUT_OUT, self._put_out, self._lamps)
        self._unlit: set[int] = set()
        world.watch(Lamp, self._note)
        world.signals.on(TORCHED, self._torch, self._unlit)

    def _note(self, entity: int, old: Lamp | None, new: Lamp | None) -> None:
        (self._unlit.add if new and not new.lit else self._unlit.discard)(entity)

    def _torch(self, cell: int, blame: int) -> bool:
        """Whoever carries a lamp may want it dark, so only the game lights that."""
        world = self.world
        fuel = world.ground.fuel_at(cell)
        here = () if fuel.water or fuel.pit else self._index.at.get(cell, ())
        braziers = sorted(each for each in here if each in self._unlit and not world.get(each, Health))
        for entity in braziers:
            world.put(entity, Lamp(self._lamps[entity].light_feet))
            world.emit(LampLit(world.now, entity, from_blame(blame)[0]))
        return bool(braziers)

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

    def _put_out(self, entity: int, how: str) -> None:
        if (lamp := self._lamps.get(entity)) and lamp.lit:
            self.world.put(entity, Lamp(lamp.light_feet, lit=False))
            self.world.emit(LampOut(self.world.now, entity, how))
