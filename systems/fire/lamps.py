"""A carried torch or a brazier gives light, harms nobody, and goes out in water."""

from ...components.fire import Lamp, LampOut, to_blame
from ..cells.facts import LIGHTS, PILOT_FLAMES, PUT_OUT, Light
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
