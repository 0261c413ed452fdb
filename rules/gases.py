"""The table of gases."""

import re
from typing import Annotated

from msgspec import Meta

from .charge import parse_charge
from .dice import Dice
from .errors import EmberfieldError
from .reading import RulesTable
from .units import Count, Interval, Ticks

MOST_GAS = 10_000
"""What a cell can hold of one gas. 255 is thick."""
MOST_GASES = 32
SMOKE = "smoke"

Amount = Annotated[int, Meta(ge=1, le=MOST_GAS)]
Threshold = Annotated[int, Meta(ge=0, le=MOST_GAS)]
"""The least amount in a cell that has some effect; 0 if none has."""
PlumeCells = Annotated[int, Meta(ge=0, le=8)]


class GasRules(RulesTable, frozen=True, kw_only=True):
    """One gas. With no figures it spreads, fades, shows, and does nothing else."""

    spread_cells: Annotated[int, Meta(ge=0, le=7)] = 1
    """The farthest that it goes in a step."""
    step_ticks: Annotated[int, Meta(ge=1, le=100)] = 1
    settling_ticks: Annotated[int, Meta(ge=0, le=10_000)] = 60
    """It loses one part in this many each tick, and a little more. With 0 it never fades under a roof."""
    densest: Amount = MOST_GAS
    """If it fades, any more than this in a cell settles at the end of each step."""
    open_air_ticks: Annotated[int, Meta(ge=1, le=10_000)] = 8
    """In the open it loses one part in this many as well."""
    noticed: Amount = 8
    """From this amount a creature is in it, and it is drawn."""
    opaque: Threshold = 0
    harmful: Threshold = 0
    dice: Dice = "1d2"
    """The damage in each tick, where it is harmful."""
    breathed: bool = True
    """Whether it harms only those who breathe."""
    hot: bool = False
    """Whether resistance to fire counts against its damage."""
    flammable: Threshold = 0
    explosive: Threshold = 0
    charge: str = "14x3//3"
    """What goes off where it is explosive."""
    boiled: Threshold = 0
    """How much rises from each cell where water meets fire."""
    colour: str = "#b08ac8"

    def __post_init__(self) -> None:
        if not re.fullmatch("#[0-9a-fA-F]{6}", self.colour):
            raise ValueError(f'colour must be like "#rrggbb", not {self.colour!r:.20}')
        if self.explosive and not 0 < self.flammable <= self.explosive:
            raise ValueError("a gas that is explosive must be flammable too, from the same amount or less")
        try:
            parse_charge(self.charge)
        except EmberfieldError as error:
            raise ValueError(str(error)) from None


class SmokeRules(GasRules, RulesTable, frozen=True, kw_only=True):
    """Smoke's row, and the rules that smoke alone has."""

    sight_cells: tuple[Count, Count]
    """In the thinnest smoke, and in the densest."""
    spotting_ticks: Ticks
    gathering: Amount
    """From this amount under a roof, the wary leave."""
    choking: Annotated[int, Meta(ge=1, le=255)]
    knocks_out: bool
    knock_out_ticks: Interval
    death_ticks: Interval
    """After the knock-out."""
    choking_dice: Dice
    """Each tick in place of the knock-out, where that is off, and of death, where `harm.outright_death` is."""
    wake_ticks: Interval
    """In air that can be breathed."""
    output: Annotated[int, Meta(ge=0, le=4000)]
    """What a burning cell adds under a roof each tick."""
    calm_cells: PlumeCells
    plume_cells: PlumeCells
    plume_mph: Annotated[int, Meta(ge=1, le=500)]
    """Outdoors it hangs `calm_cells` around a fire, and trails out to `plume_cells` downwind at `plume_mph`."""


def check_gases(gases: dict[str, GasRules]) -> None:
    if SMOKE in gases:
        raise ValueError("gases.smoke: smoke's row is the table [smoke], so give its figures there")
    if len(gases) >= MOST_GASES:
        raise ValueError(f"gases: there may be at most {MOST_GASES}, with smoke")
    for name in gases:
        if not name.isidentifier():
            raise ValueError(f"gases: a name is one word, such as 'swamp_gas', and not {name!r:.40}")
