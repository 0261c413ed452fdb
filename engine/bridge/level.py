"""A simulation that is laid out from a game's tiles, and follows their changes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components.base import Component, Event
from ...components.ground import GroundTurned
from ...components.place import Position
from ...rules import load_rules
from ...rules.errors import EmberfieldError
from ...rules.grid import GridName, Order, Point
from ...rules.reading import whole_number
from ...rules.region import Region, to_region
from ...rules.rulebook import RulesSource
from ..commands.entities import check_games_own, validate
from ..simulation import Simulation
from .tiles import Ground, TileTable, read_tiles, to_ground


class Level:
    _time_per_tick = 100
    _spare_time = 0
    """The game's time that has passed since the last tick."""
    _told = (0, 0)
    """A tick that is yet to be played, and how many of its first events have been reported already."""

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
        time_per_tick: int = 100,
    ) -> None:
        """`tiles` is an array or nested lists indexed in `order`, or text. `roofed` is for a dungeon.

        `time_per_tick` is for a game that counts time in units of its own: see `turn`.
        """
        self._time_per_tick = whole_number(time_per_tick, "time_per_tick", 1, 1_000_000_000)
        checked = load_rules(rules)
        self._roofed = bool(roofed)
        self._grounds, self._laid = read_tiles(tiles, table, order, checked, self._roofed)
        self.sim = Simulation(*self._laid.shape[::-1], seed=seed, rules=checked, grid=grid, order=order)
        """The level's own simulation."""
        self._things: dict[Point, int] = {}
        masks = [self._laid == number for number in range(len(self._grounds))]
        # In reading order, so that things get the same ids whatever form the tiles came in.
        for ground, mask in sorted(zip(self._grounds, masks, strict=True), key=lambda each: each[1].argmax()):
            self._validate(ground.thing)
            self._lay(ground, None, np.argwhere(mask)[:, ::-1] if ground.thing else self.sim._world.grid.ordered(mask))

    def set_tiles(self, tiles: Any, table: TileTable) -> None:
        """Take in the tiles that the game has changed: a door opened, a wall dug, ash for burnt grass."""
        grounds, places = read_tiles(tiles, table, self.sim.order, self.sim.rules, self._roofed)
        if places.shape != self._laid.shape:
            height, width = places.shape
            raise EmberfieldError(
                f"with order={self.sim.order!r} these tiles are {width}x{height}, "
                f"but the level is {self.sim.width}x{self.sim.height}"
                + "; transpose them"
                * (places.shape[::-1] == self._laid.shape)
            )
        numbers = np.array(list(map(self._number, grounds)), np.int32)[places]
        if len(set(self._grounds)) < len(self._grounds):  # a table or a save may give one ground twice
            self._laid = np.array(list(map(self._number, self._grounds)), np.int32)[self._laid]
        points = np.argwhere(numbers != self._laid)[:, ::-1]
        changes = numbers[points[:, 1], points[:, 0]] * len(self._grounds) + self._laid[points[:, 1], points[:, 0]]
        for change in dict.fromkeys(changes.tolist()):
            new, old = divmod(change, len(self._grounds))
            self._relay(new, old, points[changes == change])

    def set_tile(self, x: int, y: int, ground: str | Ground) -> None:
        """Take in one changed tile, by what it now is. Laying the same again renews what has burnt away."""
        cell = self.sim.cell(x, y)
        checked = to_ground(ground, self.sim.rules, self._roofed)
        new = self._number(checked)
        old = int(self._laid[y, x])
        points = np.array([(x, y)])
        if checked != self._grounds[old]:
            self._relay(new, old, points)
        elif cell.fuel != checked.fuel or (self._consumed(x, y) if checked.thing else cell.burnt):
            self._lay(checked, checked, points)

    def _validate(self, components: tuple[Component, ...]) -> None:
        """Refuse components that could not be on one entity, somewhere on the map."""
        whole = (Position(0, 0), *components)
        kinds = tuple(map(type, whole))
        check_games_own(None, list(kinds))
        world = self.sim._world
        world.run(validate, world, world.next_entity, dict(zip(kinds, whole, strict=True)), world.validators(kinds))

    def _number(self, ground: Ground) -> int:
        if ground not in self._grounds:
            self._validate(ground.thing)
            self._grounds.append(ground)
        return self._grounds.index(ground)

    def _consumed(self, x: int, y: int) -> bool:
        """Whether the thing that was laid on a tile has burnt away or blown up."""
        entity = self._things[x, y]
        laid = self._grounds[self._laid[y, x]].thing
        return not self.sim.has(entity) or not all(self.sim.has(entity, type(each)) for each in laid)

    def _relay(self, number: int, was: int, points: NDArray[Any]) -> None:
        new, old = self._grounds[number], self._grounds[was]
        if set(map(type, new.thing)) == set(map(type, old.thing)) and old._replace(thing=new.thing) == new:
            # The same thing in another state, such as a door, which goes on burning.
            gone = np.array([self._consumed(x, y) for x, y in points.tolist()])
            for x, y in points[~gone].tolist():
                self.sim.set(self._things[x, y], *[each for each in new.thing if each not in old.thing])
            if gone.any():
                self._lay(new, old, points[gone])
        else:
            self._lay(new, old, points)
        self._laid[points[:, 1], points[:, 0]] = number

    def _untold(self, events: list[Event]) -> list[Event]:
        tick, count = self._told
        return events[count:] if count and events and events[0].tick == tick else events

    def _pending(self) -> list[Event]:
        """What commands such as `explode` have done since the last report, which the game has yet to hear of."""
        return self._untold(self.sim._unreported + self.sim._world.events)

    def _clear_liquid(self, where: Region) -> None:
        self.sim.mop_up(where)
        if burning := list(filter(self.sim._world.ground.is_alight, where.cells())):
            self.sim.set_fuel("wall", Region.of(burning))  # burning liquid stays on top of anything else

    def _not_turned_since(self, fuel: str, where: Region) -> Region:
        """A game that lays the water which it was last told of must not undo a frost that it has yet to hear of."""
        index = self.sim._world.grid.index
        turns = [event for event in self._pending() if isinstance(event, GroundTurned) and event.was == fuel]
        turned = {index(*point) for event in turns for point in event.cells}
        return Region.of(set(where.cells()) - turned) if turned else where

    def _lay(self, ground: Ground, old: Ground | None, points: NDArray[Any]) -> None:
        """Lay ground over `old` ground, or on a new map. `points` are rows of (x, y); with no things, any `where`."""
        sim = self.sim
        where = to_region(sim._world.grid, points)
        for x, y in points.tolist() if old and old.thing else ():
            if sim.has(entity := self._things.pop((x, y))):
                sim.remove(entity)
        if old and old.liquid and old.liquid != ground.liquid:
            self._clear_liquid(where)
        if old or ground.fuel != "bare":
            sim.set_fuel(ground.fuel, self._not_turned_since(ground.fuel, where) if old and old != ground else where)
        if ground.moisture != (old.moisture if old else "dry"):
            sim.set_moisture(ground.moisture, where)  # type: ignore[arg-type]
        if ground.roofed != (old.roofed if old else False):
            sim.set_roof(bool(ground.roofed), where)
        if ground.liquid:
            sim.spill(ground.liquid, where)
        for x, y in points.tolist() if ground.thing else ():
            self._things[x, y] = sim.spawn(Position(x, y), *ground.thing)
