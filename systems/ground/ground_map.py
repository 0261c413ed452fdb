"""The map's ground and the fire on it, as the other systems see them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Rules
from ...rules.grid import Grid, Window
from ...rules.spread import FuelRules
from .kernel import edit
from .kernel.burn import fuel_beneath
from .kernel.field import HALL_BITS, WAYS, WHEEL, Field
from .kernel.layout import (
    ALIGHT,
    BURNS,
    DETAIL,
    DETAIL_BITS,
    FUEL,
    FUEL_SHIFT,
    GROUND_FUEL,
    LAYERED,
    MOISTURE,
    MOISTURE_SHIFT,
    READY,
    ROOFED,
    SHUT,
    SPENT,
    SURFACE,
    WALL,
)
from .kernel.queue import CHUNK
from .moments import TICK_BITS
from .rates import Rates, Velocity

LASTING = SURFACE | LAYERED
"""The bits of a cell's state that are facts, not the kernel's bookkeeping."""


class Burn(NamedTuple):
    """One thing burning in a cell. Of several, the cell shows the greatest: the one that lasts longest."""

    out: int
    """The moment at which it burns out."""
    life: int
    fuel: int
    blame: int


class GroundMap:
    """Owns the kernel's memory. A change is made of `rewrite` or `light` calls, and ends with `finish`."""

    def __init__(self, rules: Rules, grid: Grid, seed: int, blank: bool) -> None:
        self.grid = grid
        self.field = field = Field()
        self.rates = Rates(field, rules, grid, seed)
        self._water = self._by_ground(lambda fuel: fuel.water)
        self._leaves_no_ash = np.array(self._by_ground(lambda fuel: fuel.water or fuel.always_alight))
        self._lava = self._by_ground(lambda fuel: fuel.always_alight)
        self._burns = self._by_ground(lambda fuel: fuel.burns)
        self._treacherous = self._by_ground(lambda fuel: fuel.water or fuel.pit or fuel.always_alight)
        self.held: dict[int, tuple[Burn, Burn | None]] = {}
        """The cells that objects keep alight: the objects' fire, and the cell's own beneath it."""
        self.rebuilt = 0
        """Rises whenever walls, doors or roofs may have changed."""
        for table in ("cells", "ground", "marks", "solid"):
            field.allocate(table, grid.size)
        field.halls_across, field.halls_down = max(grid.width >> HALL_BITS, 1), max(grid.height >> HALL_BITS, 1)
        field.allocate("halls", field.halls_across * field.halls_down)
        field.allocate("heads", 3 * WHEEL)
        field.pool_used, field.pins_used = CHUNK, WAYS  # 0 means none
        field.ways = len(grid.steps)
        field.pitch = grid.pitch
        field.diagonals = next((way for way, sides in enumerate(grid.sides) if sides), WAYS)
        field.fill("step", grid.steps + (0,) * (WAYS - field.ways))
        field.fill("side", grid.side_table)
        if blank:
            return
        bare = self.rates.ids["bare"]
        wall = self.rates.ids["wall"]
        for name, outside, inside in (
            ("state", wall << FUEL_SHIFT, bare << FUEL_SHIFT),
            ("ground", wall, bare),
            ("solid", WALL, 0),
        ):
            field.arrays[name][:] = outside
            grid.write_rows(field.arrays[name], inside)

    def fuel_at(self, cell: int) -> FuelRules:
        """The ground itself, whatever lies or burns on it."""
        return self.rates.fuels[self.field.ground[cell] & GROUND_FUEL]

    def surface_at(self, cell: int) -> FuelRules:
        """What is burning in a cell, or would catch first."""
        return self.rates.fuels[(self.field.state[cell] & FUEL) >> FUEL_SHIFT]

    def is_alight(self, cell: int) -> bool:
        return (self.field.state[cell] & ALIGHT) != 0

    def _by_ground(self, test: Callable[[FuelRules], bool]) -> list[bool]:
        """A table by the value of a cell's `ground`, spent or not."""
        answers = [test(fuel) for fuel in self.rates.fuels[:SPENT]]
        return (answers + [False] * (SPENT - len(answers))) * 2

    def where(self, test: Callable[[FuelRules], bool], part: Callable[[NDArray[Any]], Any]) -> NDArray[np.bool_]:
        """Which cells have ground that passes a test. `part` cuts them out of one of the map's flat arrays."""
        found: NDArray[np.bool_] = np.array(self._by_ground(test)).take(part(self.field.arrays["ground"]))
        return found

    def tall_flames(self, part: Callable[[NDArray[Any]], Any]) -> NDArray[np.bool_]:
        state = part(self.field.arrays["state"])
        tall = np.array([fuel.flames == "tall" for fuel in self.rates.fuels]).take((state & FUEL) >> FUEL_SHIFT)
        found: NDArray[np.bool_] = tall & ((state & ALIGHT) != 0)
        return found

    def is_lava(self, cell: int) -> bool:
        """Whether its ground is always alight."""
        return self._lava[self.field.ground[cell]]

    def is_treacherous(self, cell: int) -> bool:
        """Whether it is water, lava or a pit."""
        return self._treacherous[self.field.ground[cell]]

    def are_plain(self, cells: Iterable[int]) -> bool:
        """Whether none is alight or treacherous."""
        state = self.field.state
        under = self.field.ground
        for cell in cells:  # noqa: SIM110  # `any` takes twice as long
            if state[cell] & ALIGHT or self._treacherous[under[cell]]:
                return False
        return True

    def is_roofed(self, cell: int) -> bool:
        return bool(self.field.state[cell] & ROOFED)

    def is_wall(self, cell: int) -> bool:
        return bool(self.field.solid[cell] & WALL)

    def is_water(self, cell: int) -> bool:
        return self._water[self.field.ground[cell]]

    def is_sunk(self, cell: int) -> bool:
        """Whether what lies in a cell is in water, or at the foot of a chasm."""
        fuel = self.fuel_at(cell)
        return fuel.water or fuel.pit

    def has_unlit_fuel(self, cell: int) -> bool:
        """Whether it is not alight, and its ground or a liquid on that could be."""
        return (self.field.state[cell] & READY) != 0

    def has_unlit_liquid(self, cell: int) -> bool:
        return (self.field.state[cell] & (READY | LAYERED)) == (READY | LAYERED)

    def is_layered(self, cell: int) -> bool:
        """Whether a liquid or a burning object is on top of the ground."""
        return bool(self.field.state[cell] & LAYERED)

    def may_catch(self, cell: int) -> bool:
        """False if a torch could do nothing to the ground."""
        return (self.field.state[cell] & (READY | LAYERED)) != 0

    def fuel_id(self, cell: int) -> int:
        return self.field.ground[cell] & GROUND_FUEL

    def surface_id(self, cell: int) -> int:
        return (self.field.state[cell] & FUEL) >> FUEL_SHIFT

    def moisture_at(self, cell: int) -> int:
        """An index into MOISTURES, with the rain counted in."""
        return self.rates.moisture(self.field.state[cell])

    def rain_at(self, cell: int) -> int:
        """The moisture that rain alone gives a cell."""
        return 0 if self.is_roofed(cell) else self.rates.rain[0]

    def kind_of(self, cell: int) -> tuple[int, int, int]:
        """Equal for cells that a torch would find alike."""
        return self.field.state[cell] & LASTING, self.field.ground[cell], self.rates.rain[0]

    def is_burnt(self, cell: int) -> bool:
        """Whether it is burnt out, and shows it: water does not."""
        return self.is_burnt_out(cell) and not self.is_water(cell)

    def is_burnt_out(self, cell: int) -> bool:
        """Whether fire has been and gone, leaving nothing to burn."""
        spent = self.field.ground[cell] & SPENT or self.fuel_at(cell).burns
        return bool(spent) and not (self.field.state[cell] & (READY | ALIGHT) or self.is_lava(cell))

    def has_burnt(self, cell: int) -> bool:
        """Like `is_burnt`, whatever has been spilt on it since."""
        return self.is_burnt(cell) or (self.is_layered(cell) and bool(self.field.ground[cell] & SPENT))

    def have_burnt(self, part: Callable[[NDArray[Any]], Any]) -> NDArray[np.bool_]:
        """`has_burnt`, for the cells that `part` cuts out of the map's flat arrays."""
        state = part(self.field.arrays["state"])
        ground = part(self.field.arrays["ground"])
        found: NDArray[np.bool_] = self.burnt(state, ground) | (((state & LAYERED) != 0) & ((ground & SPENT) != 0))
        return found

    def left_bare(self, cells: Iterable[int]) -> list[int]:
        """Those of some cells whose ground is of a kind that burns, and has."""
        state = self.field.state
        under = self.field.ground
        burns = self._burns
        return [cell for cell in cells if not state[cell] & (READY | ALIGHT) and burns[under[cell]]]

    def scorch(self, cells: NDArray[Any]) -> None:
        """Mark ground that cannot burn as burnt."""
        self.field.arrays["ground"][cells] |= SPENT

    def set_shut(self, cell: int, shut: bool) -> None:
        """Say whether a shut door is in a cell."""
        self.field.solid[cell] = (self.field.solid[cell] & WALL) | (SHUT if shut else 0)
        self.rebuilt += 1

    def shut_doors(self, part: Callable[[NDArray[Any]], Any]) -> NDArray[np.bool_]:
        """Which cells have one, and no wall. `part` cuts them out of one of the map's flat arrays."""
        found: NDArray[np.bool_] = part(self.field.arrays["solid"]) == SHUT
        return found

    def burn_on_top(self, cells: NDArray[Any]) -> NDArray[np.bool_]:
        """In which of some cells a liquid or an object is alight."""
        found: NDArray[np.bool_] = (self.field.arrays["state"][cells] & (ALIGHT | LAYERED)) == (ALIGHT | LAYERED)
        return found

    def own_moistures(self, cells: NDArray[Any]) -> NDArray[Any]:
        """Indexes into MOISTURES, without the rain."""
        levels: NDArray[Any] = (self.field.arrays["state"][cells] & MOISTURE) >> MOISTURE_SHIFT
        return levels

    def roofed_rows(self, window: Window) -> NDArray[np.bool_]:
        roofed: NDArray[np.bool_] = (self.grid.rows(self.field.arrays["state"], window) & ROOFED) != 0
        return roofed

    def wall_rows(self, window: Window) -> NDArray[np.bool_]:
        walls: NDArray[np.bool_] = (self.grid.rows(self.field.arrays["solid"], window) & WALL) != 0
        return walls

    def has_fuel(self, cell: int) -> bool:
        """Whether the ground itself is still there to be lit."""
        state = self.field.state[cell]
        return fuel_beneath(self.field, cell) if state & LAYERED else bool(state & READY)

    def have_fuel(self, cells: NDArray[Any]) -> NDArray[np.bool_]:
        """`has_fuel`, for many cells."""
        state = self.field.arrays["state"][cells]
        ground = self.field.arrays["ground"][cells]
        beneath = ((ground & SPENT) == 0) & ((self.field.arrays["material"][ground & GROUND_FUEL] & BURNS) != 0)
        fuelled: NDArray[np.bool_] = np.where(state & LAYERED, beneath, (state & READY) != 0)
        return fuelled

    def are_alight(self, cells: NDArray[Any]) -> NDArray[np.bool_]:
        alight: NDArray[np.bool_] = (self.field.arrays["state"][cells] & ALIGHT) != 0
        return alight

    def alight_rows(self, window: Window) -> NDArray[np.bool_]:
        """Indexed [y, x]."""
        alight: NDArray[np.bool_] = (self.grid.rows(self.field.arrays["state"], window) & ALIGHT) != 0
        return alight

    def spent(self, state: NDArray[Any], ground: NDArray[Any]) -> NDArray[np.bool_]:
        """For arrays of `state` and `ground`: where fire has taken, or is taking, all that there was."""
        burns = (self.field.arrays["material"][ground & GROUND_FUEL] & BURNS) != 0
        spent: NDArray[np.bool_] = ((ground & SPENT) != 0) | (burns & ((state & (READY | LAYERED)) == 0))
        return spent

    def burnt(self, state: NDArray[Any], ground: NDArray[Any]) -> NDArray[np.bool_]:
        """Like `spent`: where fire has been and gone, leaving nothing to burn."""
        burnt: NDArray[np.bool_] = self.spent(state, ground) & ((state & (ALIGHT | READY)) == 0)
        if (self.rates.met["lava"] or self.rates.met["water"]) and burnt.any():
            burnt[burnt] = ~self._leaves_no_ash.take(ground[burnt])
        return burnt

    def alight_cells(self) -> NDArray[np.int32]:
        """In order, at the cost of the fire and not of the map."""
        count = edit.list_alight(self.field) if self.field.alight else 0
        return np.sort(self.field.arrays["batch_cell"][:count])

    def burn_at(self, cell: int) -> Burn | None:
        field = self.field
        if not field.state[cell] & ALIGHT:
            return None
        when = field.when[cell]
        return Burn(when >> DETAIL_BITS, when & DETAIL, (field.state[cell] & FUEL) >> FUEL_SHIFT, field.blame[cell])

    def rewrite(self, cells: Sequence[int] | NDArray[Any], states: Any, whens: Any, blames: Any) -> None:
        """Give cells new states. `whens` and `blames` matter only to those that end up alight."""
        for name, values in (("cell", cells), ("value", states), ("when", whens), ("blame", blames)):
            self.field.fill(f"batch_{name}", values)
        edit.rewrite(self.field, len(cells))

    def finish(self) -> None:
        if self.field.touched_count or self.field.doubted_count:
            edit.finish(self.field)

    def _show(self, cell: int, burn: Burn | None) -> None:
        """Make a cell that objects have held burn as given, or go out and show its ground."""
        field = self.field
        field.make_room("batch", 1)
        state = field.state[cell] & (ROOFED | MOISTURE)
        if burn:
            state |= ALIGHT | (burn.fuel << FUEL_SHIFT) | LAYERED
            field.batch_when[0] = (burn.out << DETAIL_BITS) | burn.life
            field.batch_blame[0] = burn.blame
        else:
            state |= ((field.ground[cell] & GROUND_FUEL) << FUEL_SHIFT) | (READY * self.has_fuel(cell))
        field.batch_cell[0] = cell
        field.batch_value[0] = state
        edit.rewrite(field, 1)

    def light(self, cell: int, fuel: int, blame: int, by_command: bool = False, ticks: int = 0) -> None:
        """Set alight, from now, the ground of a cell or a liquid on it; or, for so many `ticks`, a bare flame.

        What a command lights lasts a moment longer, so that it is there at the end of each of its ticks.
        """
        if cell not in self.held:
            edit.light(self.field, cell, fuel, blame, ticks, int(by_command))
            return
        when = edit.kindle(self.field, cell, fuel, ticks, int(by_command))[1]
        objects, own = self.held[cell]
        burn = Burn(when >> DETAIL_BITS, when & DETAIL, fuel, blame)
        self.held[cell] = objects, max(own or burn, burn)
        self.hold(cell, objects)

    def hold(self, cell: int, objects: Burn | None) -> None:
        """Say how the objects in a cell burn, if any do. They keep the cell alight, and so make it a source."""
        own = self.held.pop(cell)[1] if cell in self.held else self.burn_at(cell)
        if own and own.out <= (self.field.tick << TICK_BITS):
            own = None
        if objects:
            edit.layer(self.field, cell)
            self.held[cell] = objects, own
            self._show(cell, max(objects, own or objects))
        elif self.is_alight(cell):
            self._show(cell, own)

    def rerate(
        self, *, wind: Velocity | None = None, prevailing: Velocity | None = None, rain: tuple[int, int] | None = None
    ) -> None:
        """Change the weather that the rates are made from, or fit the calendar to a newly met fuel."""
        field = self.field
        rates = self.rates
        winds = wind or rates.wind, prevailing or rates.prevailing
        rain = rain or rates.rain
        if (*winds, rain, rates.slot_bits()) == (rates.wind, rates.prevailing, rates.rain, field.slot_bits):
            return
        if field.alight:
            edit.touch_front(field)
        if winds != (rates.wind, rates.prevailing):
            rates.wind, rates.prevailing = winds
            rates.tabulate_wind()
        if rain != rates.rain:
            if field.alight and rain[1] != rates.rain[1]:
                edit.hasten(field, rates.rain[1], rain[1])
            rates.rain = rain
            rates.tabulate_fuels()
        if field.alight:
            edit.reschedule(field, rates.slot_bits())
        field.slot_bits = rates.slot_bits()
