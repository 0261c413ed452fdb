"""What a game draws and steers by: light, smoke, heat, danger, and a console's glyphs and colours."""

import functools
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike, NDArray

from ...rules.errors import EmberfieldError
from ...rules.grid import Window
from ...rules.reading import whole_number
from ...rules.region import Where, check_window, map_rows
from ...rules.units import EntityId, Interval
from ...systems.cells.danger import ANYONE, barred, danger
from ...systems.cells.facts import SMALL_FLAMES, Walker
from ...systems.cells.flames import Flames, raise_cells
from ...systems.cells.marked_dangers import MarkedDangers
from ...systems.cells.radiance import heat, light, with_screens
from ...systems.cells.terrain import Terrain
from ...systems.gases import views
from ...systems.ground.layers import GroundLayers
from ...systems.harm.vitals import walker_for
from ..console import Picture, picture
from .decorators import Commands, command, query

Kind = Annotated[str, Meta(min_length=1, max_length=60)]


class _Sights(NamedTuple):
    flame: int
    light: int
    smoke: int
    opaque: bool
    heat: int
    danger: int
    sight_cells: int | None
    """How far one can see from here through the smoke; None if there is none to speak of."""


class Look(_Sights):
    """One cell of each of the arrays of `Layers`."""

    gases: Mapping[str, int] = MappingProxyType({})
    """How much there is of each gas that is here. It is no part of the tuple."""


@functools.lru_cache(maxsize=16)
def _danger_costs(costs: tuple[int, ...], dearest: float, dtype: np.dtype[Any]) -> NDArray[Any]:
    """By level of danger, in a game's own type or, if the sums would not fit that, in a wider one."""
    most = dearest * (1 + max(costs))
    kinds = (np.float32, np.float64) if dtype.kind == "f" else (np.int16, np.int32, np.int64, np.float64)
    for kind in (dtype, *map(np.dtype, kinds)):
        if most <= (np.finfo(kind).max.item() if kind.kind == "f" else np.iinfo(kind).max):
            return np.array([each * dearest for each in (0, *costs)], kind)
    raise EmberfieldError(f"cost: a step of {dearest:g} is too great to add danger to")


def _numbers(given: ArrayLike, what: str) -> NDArray[Any]:
    try:
        array = np.asarray(given)
    except ValueError:
        raise EmberfieldError(f"{what}: its rows are not all of one length") from None
    if array.dtype.kind not in "biuf":
        raise EmberfieldError(f"{what} must be an array of numbers, not of {array.dtype}")
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise EmberfieldError(f"{what} has NaN in it")
    return array


class Layers(GroundLayers):
    """Read-only arrays for a window of the map, in the simulation's order. Each is worked out when it is read."""

    def __init__(self, subject: Commands, window: Window, walker: Walker = ANYONE) -> None:
        super().__init__(subject._world.ground, window)
        self._subject = subject
        self._walker = walker

    @property
    def flame(self) -> NDArray[np.uint8]:
        """0 none; 1 a small flame, such as a torch's or a burning creature's; 2 low flames; 3 tall ones."""
        rows = self._flame_rows()
        world = self._subject._world
        with world:
            small = [cell for answer in world.signals.send(SMALL_FLAMES) for cell, _ in answer]
            raise_cells(rows, world.grid, self._window, dict.fromkeys(small, 1))
            world.system(Flames).add_heights(rows, self._window)
        return self._out(rows)

    def _derived(self, rule: Any) -> NDArray[Any]:
        with self._subject._world as world:
            return self._out(rule(world, self._window))

    @property
    def light(self) -> NDArray[np.uint8]:
        """Firelight, from 0 to 255. Walls and shut doors are lit, and cast shadows."""
        return self._derived(light)

    @property
    def smoke(self) -> NDArray[np.uint8]:
        """From 0 to 255."""
        return self._derived(views.smoke)

    @property
    def thatched(self) -> NDArray[np.bool_]:
        """Where the roof is one that falls when its floor burns out."""
        roofed = self._subject._world.grid.ordered(self.roofed)
        return self._derived(lambda world, window: roofed & (world.system(Terrain).rows("thatch", window) != 0))

    def gas(self, name: str) -> NDArray[np.int32]:
        """How much of a gas is in each cell."""
        return self._derived(lambda world, window: views.amounts(world, name, window))

    @property
    def gases(self) -> list[str]:
        """The names of the gases that the window has any of."""
        with self._subject._world as world:
            return views.present(world, self._window)

    @property
    def opaque(self) -> NDArray[np.bool_]:
        """Where smoke, steam or a screen of ground blocks a field of view. The game's own walls are not in it."""
        return self._derived(lambda world, window: with_screens(world, window, views.opaque(world, window)))

    @property
    def heat(self) -> NDArray[np.int16]:
        """The °F that fires add to the air."""
        return self._derived(heat)

    @property
    def danger(self) -> NDArray[np.uint8]:
        """0 safe; 1 harmless as yet; 2 harmful to stay in; 3 about to burn or be struck; 4 flames or a drop."""
        return self._derived(lambda world, window: danger(world, window, self._walker))

    def path_cost(self, cost: ArrayLike | None = None) -> NDArray[Any]:
        """A copy of a game's step costs with the danger added, counted in its dearest steps.

        0 stays 0, and ground that cannot be crossed becomes 0. The type is the game's own, unless that is too small
        for the sums. Booleans become int8. With no array, walls and shut doors are 0 and the rest is 1.
        """
        base: NDArray[Any] = ~self.solid if cost is None else _numbers(cost, "cost")
        self._fitted(base, "cost")
        base = base.astype(np.int8) if base.dtype.kind == "b" else base
        dearest = base.max(initial=0, where=np.isfinite(base)) if base.dtype.kind == "f" else base.max(initial=0)
        with self._subject._world as world:
            costs = _danger_costs(world.rules.display.danger_costs, dearest.item(), base.dtype)
            levels = world.grid.ordered(danger(world, self._window, self._walker))
            closed = barred(world, self._window, self._walker)
        # NumPy is several times quicker with arrays that lie the same way in memory.
        raised: NDArray[Any] = costs.take(levels.T).T if base.flags.f_contiguous else costs.take(levels)
        raised *= base > 0
        np.add(raised, base, out=raised, casting="unsafe")
        if closed is not None:
            raised[world.grid.ordered(closed)] = 0
        return raised

    @property
    def picture(self) -> Picture:
        """Glyphs and colours for a console."""
        return picture(self, self.flame, self.smoke, self._window, self._subject._world)

    def draw(
        self, console: NDArray[Any], visible: ArrayLike | None = None, *, light: bool = False, frame: int = 0
    ) -> None:
        """Draw fire, ash, liquids, smoke and gases over a game's own tiles, in an array such as tcod's `console.rgb`.

        The window goes at the array's top left, and only where `visible`. In `console.rgba`, what is drawn is opaque.
        Smoke and gases tint the game's own glyphs. With `light`, firelight is added, and makes the smoke glow. Count
        up `frame` between turns, and the flames flicker.
        """
        if not (
            isinstance(console, np.ndarray)
            and console.ndim == 2
            and {"ch", "fg", "bg"} <= {*(console.dtype.names or ())}
            and {console.dtype["fg"].shape, console.dtype["bg"].shape} <= {(3,), (4,)}
        ):
            raise EmberfieldError("draw: give a 2D array with the fields ch, fg and bg, such as tcod's console.rgb")
        frame = whole_number(frame, "frame", 0, 1 << 62)
        rows, columns = self._ground.grid.shape_of(self._window)
        target = self._fitted(console[:rows, :columns], "the console")
        world = self._subject._world
        glow = self.light if light else None
        glyphs, foreground, background, shown = picture(
            self, self.flame, self.smoke, self._window, world, target, glow, frame
        )
        shown = shown if visible is None else shown & self._fitted(_numbers(visible, "visible") != 0, "visible")
        target["ch"][shown] = glyphs[shown]
        for name, colours in (("fg", foreground), ("bg", background)):
            target[name][shown, :3] = colours[shown]
            target[name][shown, 3:] = 255

    def _fitted(self, array: NDArray[Any], what: str) -> NDArray[Any]:
        grid = self._ground.grid
        if self._window == grid.whole:
            map_rows(grid, array, what)
        elif array.shape != (shape := grid.shape_of(self._window)):
            raise EmberfieldError(f"{what} has shape {array.shape}, but the window's is {shape}")
        return array


class SightQueries(Commands):
    def layers(self, window: Iterable[int] | None = None, entity: int | None = None) -> Layers:
        """The arrays of a window (x, y, width, height), at the cost of the window and not of the map.

        With an `entity`, `danger` and `path_cost` leave out what that creature is immune to or flies over.
        """
        return Layers(self, check_window(self._world.grid, window), ANYONE if entity is None else self._walker(entity))

    @query
    def _walker(self, entity: EntityId) -> Walker:
        return walker_for(self._world, entity)

    @command
    def mark_danger(
        self,
        where: Where,
        level: Annotated[int, Meta(ge=0, le=4)] = 3,
        ticks: Interval | None = None,
        kind: Kind = "hazard",
    ) -> None:
        """Have everyone who picks a way mind a hazard of the game's own, for some ticks or until it is marked 0.

        `level` is as in `Layers.danger`. A creature that is immune to its `kind` of harm ignores it.
        """
        self._world.system(MarkedDangers).mark(self._region(where), kind, level, ticks and self._world.tick + ticks)
