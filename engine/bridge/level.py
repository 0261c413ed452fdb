"""A simulation that is laid out from a game's tiles, and follows their changes."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules import load_rules
from ...rules.errors import EmberfieldError
from ...rules.grid import GridName, Order
from ...rules.rulebook import RulesSource
from ..commands.sights import Layers
from ..simulation import Simulation
from .tiles import Ground, TileTable, lay, read_tiles


class Level:
    def __init__(
        self,
        tiles: Any,
        table: TileTable,
        *,
        order: Order = "xy",
        roofed: bool = False,
        seed: int = 0,
        rules: RulesSource = "roguelike",
        grid: GridName = "square8",
    ) -> None:
        """`tiles` is an array or nested lists indexed in `order`, or text. `roofed` is for a dungeon."""
        checked = load_rules(rules)
        self._roofed = bool(roofed)
        self._grounds, self._laid = read_tiles(tiles, table, order, checked, self._roofed)
        self.sim = Simulation(*self._laid.shape[::-1], seed=seed, rules=checked, grid=grid, order=order)
        self._things: dict[tuple[int, int], int] = {}
        for number, ground in enumerate(self._grounds):
            self._things |= lay(self.sim, ground, self._laid == number, over=False)

    def set_tiles(self, tiles: Any, table: TileTable) -> None:
        """Take in the tiles that the game has changed: a door opened, a wall dug, ash for burnt grass."""
        grounds, places = read_tiles(tiles, table, self.sim.order, self.sim.rules, self._roofed)
        if places.shape != self._laid.shape:
            (height, width), order = places.shape, self.sim.order
            raise EmberfieldError(
                f"with order={order!r} these tiles are {width}x{height}, "
                f"but the level is {self.sim.width}x{self.sim.height}"
            )
        for number, ground in enumerate(grounds):
            self._relay(ground, places == number)

    def set_tile(self, x: int, y: int, ground: str | Ground) -> None:
        """Take in one changed tile, by what it now is."""
        checked = read_tiles([[0]], {0: ground}, "xy", self.sim.rules, self._roofed)[0][0]
        self.sim.cell(x, y)
        rows = np.zeros(self._laid.shape, np.bool_)
        rows[y, x] = True
        self._relay(checked, rows)

    def _relay(self, ground: Ground, rows: NDArray[np.bool_]) -> None:
        if ground not in self._grounds:
            self._grounds.append(ground)
        number, kinds = self._grounds.index(ground), set(map(type, ground.thing))
        rows = rows & (self._laid != number)
        if not rows.any():
            return
        kept = np.zeros_like(rows)
        for (x, y), entity in [(point, entity) for point, entity in self._things.items() if rows[point[::-1]]]:
            old = self._grounds[self._laid[y, x]]
            if not self.sim.has(entity):
                del self._things[x, y]
            elif set(map(type, old.thing)) == kinds and old._replace(thing=()) == ground._replace(thing=()):
                kept[y, x] = True  # the same thing in another state, such as a door, which goes on burning
                self.sim.set(
                    entity,
                    *[each for each in ground.thing if each not in old.thing and self.sim.has(entity, type(each))],
                )
            else:
                self.sim.remove(self._things.pop((x, y)))
        if (rows & ~kept).any():
            self._things |= lay(self.sim, ground, rows & ~kept, over=True)
        self._laid[rows] = number

    def layers(self, window: Iterable[int] | None = None) -> Layers:
        return self.sim.layers(window)
