"""Turns the rules and the weather into the spread kernel's tables."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules import Rules
from ...rules.compass import ONE, ROOT_TWO
from ...rules.dice import die
from ...rules.grid import BEARINGS, Grid, GridName
from ...rules.spread import MOISTURES, FuelRules, SpreadRules
from ...rules.wind import WindBand, front_delays, wind_delays
from .kernel import layout as bits
from .kernel.field import WAYS, Field
from .kernel.usual import shortcuts
from .moments import NEVER, TICK, TICK_BITS

Velocity = tuple[float, float]
"""A wind's mph, and where it blows towards."""
STEPPED_TICKS = 20_000
"""The spreading time of a fuel while `fire.fronts` grows it instead: so long that no crossing ends."""
BARE_FLAME = FuelRules(spreading_ticks=30_000, burning_ticks=1, torch_ticks=0, flames="tall", smoke_percent=0)
"""The surface of a cell with a flame that has no fuel. It has no name, and comes after all the fuels that do."""


class Tables:
    """What follows from some rules on one kind of grid. Simulations share it, and nothing in it is ever written."""

    def __init__(self, spread: SpreadRules, fuels: tuple[tuple[str, FuelRules], ...], grid: GridName) -> None:
        self.spread = spread
        self.grid = grid
        sizes = spread.sizes
        self.names = [name for name, _ in fuels]
        self.fuels = [fuel for _, fuel in fuels]
        self.ids = {name: number for number, name in enumerate(self.names)}
        self.fuels.append(BARE_FLAME)
        self.stepped = {self.ids[name] for name in (spread.wind.front.stepped_fuels if spread.wind.front else ())}
        self.columns = range(len(sizes) - 1, -1, -1)
        self.factors = [getattr(spread.moisture, moisture) for moisture in MOISTURES]
        self.quickest = [
            int(min(map(fuel.spreading, self.columns)) * TICK) if fuel.burns else NEVER for fuel in self.fuels
        ]
        self.fixed = Field()
        self.fixed.fill("least", sizes[::-1])
        self.fixed.fill("class_of", len(sizes) - np.searchsorted(sizes, np.arange(sizes[-1] + 1), "right"))
        self.fixed.fill("material", [_material(fuel) for fuel in self.fuels])
        self.fixed.fill("shortcut", shortcuts(Grid(grid, 8, 8, "xy").steps))
        self.in_rain = functools.lru_cache(maxsize=16)(self._in_rain)
        self.in_wind = functools.lru_cache(maxsize=16)(self._in_wind)

    def _in_rain(self, rain: tuple[int, int], stepping: bool) -> Field:
        """With `spreading` and `burning`, for each size class and surface."""
        states = range(1 << bits.FUEL_SHIFT)
        fuels = self.fuels
        columns = self.columns
        tables = Field()
        moisture = np.array([min(_moisture(state, rain[0]), len(MOISTURES) - 1) for state in states])
        fuelled = np.array([bool(state & (bits.READY | bits.ALIGHT)) for state in states])
        percent = np.array([100 if state & bits.ROOFED else rain[1] for state in states])
        calm = np.array([[fuel.spreading(column) for fuel in fuels] for column in columns], np.float64)
        life = np.array([[fuel.burning(column) for fuel in fuels] for column in columns], np.int64)
        liquid = np.array([fuel.liquid for fuel in fuels])[:, None]
        moments = calm[..., None] * np.where(liquid, 1.0, np.array(self.factors, np.float64)[moisture]) * TICK
        moments = np.where(fuelled & (moments > 0), np.minimum(moments, NEVER), NEVER)
        if stepping:
            dry_and_open = [not (state & bits.ROOFED or moisture[state]) for state in states]
            stepped = np.array([number in self.stepped for number in range(len(fuels))])[:, None]
            moments = np.where(stepped & fuelled & dry_and_open, STEPPED_TICKS * TICK, moments)
        tables.fill("spreading", moments.astype(np.int64).ravel())
        tables.fill("burning", np.maximum(life[..., None] * np.where(liquid, 100, percent) // 100, 1).ravel())
        return tables

    def _in_wind(self, wind: tuple[float, float]) -> tuple[list[int], int]:
        """The kernel's `stretch`, and the least of that."""
        bearings = BEARINGS[self.grid]
        rules = self.spread.wind
        lengths = [ROOT_TWO if self.grid == "square8" and bearing % 90 else ONE for bearing in bearings]
        padding = [0] * (WAYS - len(lengths))

        def in_and_out(delays: list[int]) -> list[int]:
            in_the_open = [length * delay // ONE for length, delay in zip(lengths, delays, strict=True)]
            return in_the_open + padding + lengths + padding

        fronts = sum(size >= rules.front.from_cells for size in self.spread.sizes) if rules.front else 0
        stretch = in_and_out(front_delays(rules.front, bearings, *wind)) * fronts if rules.front else []
        stretch += in_and_out(wind_delays(rules, bearings, *wind)) * (len(self.columns) - fronts)
        return stretch, min(filter(None, set(stretch)))


_TRAITS: dict[str, Callable[[FuelRules], object]] = {
    "burns": lambda fuel: fuel.burns,
    "water": lambda fuel: fuel.water,
    "lava": lambda fuel: fuel.always_alight,
    "odd": lambda fuel: not fuel.is_plain,
    "opaque": lambda fuel: not fuel.seen_through,
    "turning": lambda fuel: fuel.burns and fuel.burns_to,
    "melting": lambda fuel: fuel.melts_to,
    "smokeless": lambda fuel: fuel.burns and not fuel.smoke_percent,
}
_tables = functools.lru_cache(maxsize=16)(Tables)


class Rates:
    """The rates of spread in force. Size classes are counted down from the largest, as the kernel does."""

    def __init__(self, field: Field, rules: Rules, grid: Grid, seed: int) -> None:
        self.field = field
        self._tables = tables = _tables(rules.spread, tuple(sorted(rules.fuels.items())), grid.name)
        self.names = tables.names
        self.ids = tables.ids
        self.fuels = tables.fuels
        self.columns = tables.columns
        self.factors = tables.factors
        self.stepped = tables.stepped
        self.bare_flame = len(self.names)
        self.met: dict[str, set[int]] = {trait: set() for trait in _TRAITS}
        """By trait: the fuels with it that have been on the map. Work is skipped while such a set is empty."""
        self.wind: Velocity = (0.0, 0.0)
        self.prevailing = self.wind
        """The wind without its gusts, which even out over a step of the `stepped` fuels."""
        self.rain = (0, 100)
        """The least moisture of open ground, and the percentage of its burning time that is left to it."""
        self.quickest = TICK * 64
        """The shortest spreading time of any fuel that has been on the map, in moments."""
        field.surfaces = len(self.fuels) << bits.FUEL_SHIFT
        field.roughness, field.salt = round(1024 * rules.spread.roughness), die(1 << 30, seed, 0, 0, "roughness", 0)
        field.largest = rules.spread.sizes[-1]
        field.allocate("flood", field.largest)
        field.share(tables.fixed, "least", "class_of", "material", "shortcut")
        field.allocate("plan", field.surfaces)
        self.tabulate_fuels()
        self.tabulate_wind()
        field.slot_bits = self.slot_bits()

    def moisture(self, state: int) -> int:
        """How wet a cell is, rain included: an index into MOISTURES."""
        return _moisture(state, self.rain[0])

    def moments(self, fuel: FuelRules, ticks: float, moisture: int) -> int:
        """A spreading or torch time with moisture counted in. Fuel that a torch lights at once must be dry for that."""
        if moisture and not ticks and not fuel.liquid:
            return NEVER
        return min(int(ticks * (1 if fuel.liquid else self.factors[moisture]) * TICK), NEVER)

    def tabulate_fuels(self) -> None:
        self.field.share(self._tables.in_rain(self.rain, self.band is not None), "spreading", "burning")
        self._forget_plans()

    def tabulate_wind(self) -> None:
        stretch, self._least_stretch = self._tables.in_wind(self.wind)
        self.field.fill("stretch", stretch)
        if self.stepped:
            self.tabulate_fuels()
        self._forget_plans()

    @property
    def band(self) -> WindBand | None:
        """The band of wind in which the `stepped` fuels are growing, if they are."""
        front = self._tables.spread.wind.front
        return front.band(self.prevailing[0]) if front and self.stepped else None

    def usual_spreading(self) -> NDArray[Any]:
        """The kernel's `spreading`, as if no fuel were stepped."""
        return self._tables.in_rain(self.rain, False).arrays["spreading"]

    def _forget_plans(self) -> None:
        if self.field.plans_used:
            self.field.plans_used = 0
            self.field.arrays["plan"].fill(0)

    def follow(self, other: "Rates") -> None:
        """Take on the weather and the fuels of another map with the same rules."""
        self.quickest = other.quickest
        for trait, fuels in other.met.items():
            self.met[trait] |= fuels
        if (self.wind, self.prevailing, self.rain) != (other.wind, other.prevailing, other.rain):
            self.wind = other.wind
            self.prevailing = other.prevailing
            self.rain = other.rain
            self.tabulate_fuels()
            self.tabulate_wind()

    def meet(self, fuel: int) -> None:
        """Note that a fuel is on the map."""
        self.quickest = min(self.quickest, self._tables.quickest[fuel])
        for trait, has in _TRAITS.items():
            if has(self.fuels[fuel]):
                self.met[trait].add(fuel)

    def slot_bits(self) -> int:
        shortest = (((self.quickest * self._least_stretch) >> TICK_BITS) * (1024 - self.field.roughness)) >> 10
        return min(shortest.bit_length() - 1, TICK_BITS)


def _moisture(state: int, least_in_the_open: int) -> int:
    own = (state & bits.MOISTURE) >> bits.MOISTURE_SHIFT
    return own if state & bits.ROOFED else max(own, least_in_the_open)


def _material(fuel: FuelRules) -> int:
    traits = (
        fuel.burns,
        fuel.liquid,
        fuel.flames == "tall",
        fuel.solid,
        fuel.water,
        fuel.bars(False) or fuel.always_alight,
        fuel.burns and fuel.burns_to,
        fuel.melts_to,
    )
    flags = (bits.BURNS, bits.LIQUID, bits.TALL, bits.BLOCKS, bits.WATER, bits.SHUNNED, bits.TURNS, bits.MELTS)
    return sum(flag for flag, trait in zip(flags, traits, strict=True) if trait)
