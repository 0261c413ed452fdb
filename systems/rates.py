"""Turns the rules and the weather into the spread kernel's tables."""

import functools

import numpy as np
from numpy.typing import NDArray

from ..rules import Rules
from ..rules.compass import ONE, ROOT_TWO
from ..rules.dice import die
from ..rules.grid import Grid
from ..rules.spread import MOISTURES, FuelRules
from ..rules.wind import front_delays, wind_delays
from .field import layout as bits
from .field.layout import NEVER, TICK, TICK_BITS, WAYS, Field


class Rates:
    """The rates of spread in force. Size classes are counted down from the largest, as the kernel does."""

    def __init__(self, field: Field, rules: Rules, grid: Grid, seed: int) -> None:
        self.field, self.rules, self.grid = field, rules, grid
        self.names = sorted(rules.fuels)
        self.ids = {name: number for number, name in enumerate(self.names)}
        self.fuels = [rules.fuels[name] for name in self.names]
        self.wind = (0.0, 0.0)
        self.rain = (0, 100)
        """The least moisture of open ground, and the percentage of its burning time that is left to it."""
        self.quickest = TICK * 64
        """The shortest spreading time of any fuel that has been on the map, in moments."""
        sizes = rules.spread.sizes
        self.columns = range(len(sizes) - 1, -1, -1)
        self.factors = [getattr(rules.spread.moisture, moisture) for moisture in MOISTURES]
        field.surfaces = len(self.fuels) << bits.FUEL_SHIFT
        field.roughness, field.salt = round(1024 * rules.spread.roughness), die(1 << 30, seed, 0, 0, "roughness", 0)
        field.largest = sizes[-1]
        field.allocate("flood", sizes[-1])
        field.fill("least", sizes[::-1])
        field.fill("class_of", len(sizes) - np.searchsorted(sizes, np.arange(sizes[-1] + 1), "right"))
        field.fill("material", [_material(fuel) for fuel in self.fuels])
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
        tables = _fuel_tables(tuple(self.fuels), self.columns, tuple(self.factors), self.rain)
        for name, table in zip(("spreading", "burning"), tables, strict=True):
            self.field.fill(name, table)

    def tabulate_wind(self) -> None:
        lengths = [ROOT_TWO if sides else ONE for sides in self.grid.sides]
        spread, padding = self.rules.spread, [0] * (WAYS - len(lengths))
        front, doubling = spread.wind.front, wind_delays(spread.wind, self.grid.bearings, *self.wind)
        stretch: list[int] = []
        for column in self.columns:
            delays = doubling
            if front and spread.sizes[column] >= front.from_cells:
                delays = front_delays(front, self.grid.bearings, *self.wind)
            in_the_open = [length * delay // ONE for length, delay in zip(lengths, delays, strict=True)]
            stretch += in_the_open + padding + lengths + padding
        self.field.fill("stretch", stretch)
        self._least_stretch = min(filter(None, stretch))

    def meet(self, fuel: int) -> None:
        """Note that a fuel is on the map."""
        if self.fuels[fuel].burns:
            self.quickest = min(self.quickest, int(min(map(self.fuels[fuel].spreading, self.columns)) * TICK))

    def slot_bits(self) -> int:
        shortest = (self.quickest * self._least_stretch >> TICK_BITS) * (1024 - self.field.roughness) >> 10
        return min(shortest.bit_length() - 1, TICK_BITS)


def _moisture(state: int, least_in_the_open: int) -> int:
    own = (state & bits.MOISTURE) >> bits.MOISTURE_SHIFT
    return own if state & bits.ROOFED else max(own, least_in_the_open)


@functools.lru_cache(maxsize=32)
def _fuel_tables(
    fuels: tuple[FuelRules, ...], columns: range, factors: tuple[float, ...], rain: tuple[int, int]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Spreading and burning times, for each size class and surface."""
    states = range(1 << bits.FUEL_SHIFT)
    moisture = np.array([min(_moisture(state, rain[0]), len(MOISTURES) - 1) for state in states])
    fuelled = np.array([bool(state & (bits.READY | bits.ALIGHT)) for state in states])
    percent = np.array([100 if state & bits.ROOFED else rain[1] for state in states])
    calm = np.array([[fuel.spreading(column) for fuel in fuels] for column in columns], np.float64)
    life = np.array([[fuel.burning(column) for fuel in fuels] for column in columns], np.int64)
    liquid = np.array([fuel.liquid for fuel in fuels])[:, None]
    moments = calm[..., None] * np.where(liquid, 1.0, np.array(factors, np.float64)[moisture]) * TICK
    moments = np.where(fuelled & (moments > 0), np.minimum(moments, NEVER), NEVER)
    burning = np.maximum(life[..., None] * np.where(liquid, 100, percent) // 100, 1)
    return moments.astype(np.int64).ravel(), burning.ravel()


def _material(fuel: FuelRules) -> int:
    traits = (fuel.burns, fuel.liquid, fuel.flames == "tall", fuel.solid, fuel.water)
    flags = (bits.BURNS, bits.LIQUID, bits.TALL, bits.BLOCKS, bits.WATER)
    return sum(flag for flag, trait in zip(flags, traits, strict=True) if trait)
