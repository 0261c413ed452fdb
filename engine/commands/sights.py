"""What a game draws and steers by: light, smoke, heat, danger, and a console's glyphs and colours."""

import functools
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...rules.errors import EmberfieldError
from ...rules.grid import Window
from ...rules.region import check_window, map_rows, to_region
from ...systems.cells.danger import danger
from ...systems.cells.radiance import heat, light
from ...systems.fire.ignition import Ignition
from ...systems.gases import GASES
from ...systems.gases.smoke import Smoke
from ...systems.ground.layers import GroundLayers
from ..console import Picture, picture
from .decorators import Commands, Subjects, query


class Look(NamedTuple):
    """One cell of each of the arrays of `Layers`."""

    flame: int
    light: int
    smoke: int
    opaque: bool
    heat: int
    danger: int
    sight_cells: int | None
    """How far one can see from here through the smoke; None if there is none to speak of."""


@functools.lru_cache(maxsize=16)
def _danger_costs(costs: tuple[int, ...], dtype: np.dtype[Any]) -> tuple[NDArray[Any], Any]:
    """By level of danger, in a game's own type; and the greatest value of that."""
    top = np.inf if dtype.kind == "f" else np.iinfo(dtype).max
    return np.array([min(each, top) for each in (0, *costs)], dtype), dtype.type(top)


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

    def __init__(self, subject: Commands, window: Window) -> None:
        super().__init__(subject._world.ground, window)
        self._subject = subject

    @property
    def flame(self) -> NDArray[np.uint8]:
        """0 none, 1 a torch's small flame, 2 low flames, 3 tall ones."""
        rows = self._flame_rows()
        if flames := self._subject._world.system(Ignition).flames:
            grid, (left, top, _, _) = self._ground.grid, self._window
            cells = np.array(to_region(grid, self._window).among(flames), np.int64)
            x, y = grid.point(cells[self._ground.have_fuel(cells)])
            rows[y - top, x - left] = np.maximum(rows[y - top, x - left], 1)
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
        return self._derived(lambda world, window: world.system(Smoke).density(window))

    @property
    def opaque(self) -> NDArray[np.bool_]:
        """Where smoke blocks a field of view. The game's own walls are not in it."""
        return self._derived(lambda world, window: world.system(Smoke).at_least(window, world.rules.smoke.opaque))

    @property
    def heat(self) -> NDArray[np.int16]:
        """The °F that fires add to the air."""
        return self._derived(heat)

    @property
    def danger(self) -> NDArray[np.uint8]:
        """0 safe; 1 fuel near flames; 2 beside flames, or choking smoke; 3 about to burn or blow up; 4 in flames."""
        return self._derived(danger)

    def path_cost(self, cost: ArrayLike | None = None) -> NDArray[Any]:
        """A copy of a game's step costs with the danger added: 0 stays 0, and nothing overflows the array's type.

        Booleans become int8. With no array, walls and shut doors are 0 and the rest is 1.
        """
        base: NDArray[Any] = ~self.solid if cost is None else _numbers(cost, "cost")
        self._fitted(base, "cost")
        base = base.astype(np.int8) if base.dtype.kind == "b" else base
        costs, top = _danger_costs(self._subject._world.rules.display.danger_costs, base.dtype)
        # NumPy is several times quicker with arrays that lie the same way in memory.
        extra = costs.take(self.danger.T).T if base.flags.f_contiguous else costs.take(self.danger)
        extra *= base > 0
        raised: NDArray[Any] = np.minimum(base, top - extra)
        raised += extra
        return raised

    @property
    def picture(self) -> Picture:
        """Glyphs and colours for a console."""
        return picture(self, self.flame, self.smoke, self._ground.rates.fuels, self._window, self._subject._world)

    def draw(self, console: NDArray[Any], visible: ArrayLike | None = None) -> None:
        """Draw fire, ash, liquids and smoke over a game's own tiles, in an array such as tcod's `console.rgb`.

        The window goes at the array's top left, and only where `visible`. In `console.rgba`, what is drawn is opaque.
        """
        if not (
            isinstance(console, np.ndarray)
            and console.ndim == 2
            and {"ch", "fg", "bg"} <= {*(console.dtype.names or ())}
            and {console.dtype["fg"].shape, console.dtype["bg"].shape} <= {(3,), (4,)}
        ):
            raise EmberfieldError("draw: give a 2D array with the fields ch, fg and bg, such as tcod's console.rgb")
        glyphs, foreground, background, shown = self.picture
        shown = shown if visible is None else shown & self._fitted(_numbers(visible, "visible") != 0, "visible")
        target = self._fitted(console[: shown.shape[0], : shown.shape[1]], "the console")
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
    _subjects: ClassVar[Subjects] = (GASES,)

    def layers(self, window: Iterable[int] | None = None) -> Layers:
        """The arrays of a window (x, y, width, height), at the cost of the window and not of the map."""
        return Layers(self, check_window(self._world.grid, window))

    @query
    def sight_range(self, x: int, y: int) -> int | None:
        """How many cells one can see from here through the smoke; None if there is none to speak of."""
        self._world.grid.cell(x, y)
        rules, density = self._world.rules.smoke, int(Layers(self, Window(x, y, 1, 1)).smoke[0, 0])
        farthest, nearest = rules.sight_cells
        if density < rules.noticed:
            return None
        return farthest - (farthest - nearest) * (density - rules.noticed) // max(255 - rules.noticed, 1)

    @query
    def look(self, x: int, y: int) -> Look:
        """The fire as it bears on one cell, for games without arrays. `cell` has the ground, and is quicker."""
        sight, one = self.sight_range(x, y), Layers(self, Window(x, y, 1, 1))
        flame, lit, smoke, opaque, hot, risk = (getattr(one, name).item() for name in Look._fields[:-1])
        return Look(flame, lit, smoke, opaque, hot, risk, sight)
