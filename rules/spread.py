"""The tables of fuels and of how fire spreads through them."""

import re
import unicodedata
from itertools import pairwise
from typing import Annotated, Literal, get_args

from msgspec import Meta
from msgspec.structs import force_setattr

from .errors import unknown
from .reading import RulesTable
from .units import Count
from .wind import WindRules

Moisture = Literal["dry", "damp", "wet"]
MOISTURES: tuple[Moisture, ...] = get_args(Moisture)
MAX_FUELS = 64

SpreadingTicks = Annotated[float, Meta(ge=1 / 32, le=30_000)]
MAX_BURNING_TICKS = 30_000
BurningTicks = Annotated[int, Meta(ge=1, le=MAX_BURNING_TICKS)]
Factor = Annotated[float, Meta(ge=1, le=1_000_000)]


class FuelRules(RulesTable, frozen=True):
    """One kind of ground or liquid. It burns if it has `spreading_ticks`."""

    spreading_ticks: SpreadingTicks | tuple[SpreadingTicks, ...] | None = None
    """To advance one cell: one figure, or one for each size class."""
    burning_ticks: BurningTicks | tuple[BurningTicks, ...] | None = None
    torch_ticks: Annotated[float, Meta(ge=0, le=30_000)] | None = None
    """For a small flame to fill its cell. A liquid has none: it catches at once."""
    flames: Literal["low", "tall"] = "low"
    liquid: bool = False
    solid: bool = False
    """Stops heat, light, sparks, smoke, blasts and walking."""
    water: bool = False
    """Puts out whoever gets into it."""
    glyph: str = "?"
    colour: str = "#8a8a50"
    walkable: bool = True
    flyable: bool = True
    seen_through: bool = True
    """Solid ground is none of these three, whatever they say."""
    pit: bool = False
    """Whoever is on it and does not fly, falls."""
    always_alight: bool = False
    """Like lava: flame, light and heat for ever, and a torch on its neighbours."""
    burns_to: str | None = None
    melts_to: str | None = None
    freezes_to: str | None = None
    """The ground that it becomes when it has burnt, when flame is on it or beside it, and in frost."""
    toughness: Count | None = None
    """The strength x efficiency of a blast that breaks a wall or an object of it, or a floor that has `burns_to` or
    `melts_to`; None if none does."""
    smoke_percent: Annotated[int, Meta(ge=0, le=1000)] = 100
    """Of the usual smoke of a burning cell."""
    replaceable: bool = False
    """A game's own whole row of this name takes its place, where changes to any other row are merged into it."""

    def __post_init__(self) -> None:
        force_setattr(self, "glyph", unicodedata.normalize("NFC", self.glyph))
        if len(self.glyph) != 1 or self.glyph.isspace():
            raise ValueError(f"glyph must be one character that is not a space, not {self.glyph!r:.20}")
        if not re.fullmatch("#[0-9a-fA-F]{6}", self.colour):
            raise ValueError(f'colour must be like "#rrggbb", not {self.colour!r:.20}')
        needed = ("spreading_ticks", "burning_ticks") + (() if self.liquid else ("torch_ticks",))
        missing = [name for name in needed if getattr(self, name) is None]
        if missing and (self.liquid or len(missing) < len(needed)):
            raise ValueError(f"a fuel that burns needs {' and '.join(missing)} too, or else its name is misspelt")
        if self.burns and (self.water or self.pit or self.always_alight):
            raise ValueError("water, a pit and ground that is always alight cannot burn: leave out spreading_ticks")
        if self.solid + self.water + self.pit + self.always_alight > 1:
            raise ValueError("ground is only one of solid, water, pit and always_alight")
        if self.burns and self.solid and not self.burns_to:
            raise ValueError('a wall that burns needs burns_to, such as "bare"')
        if self.burns_to and not (self.burns or self.solid):
            raise ValueError("burns_to is for ground that burns, or a wall that can be broken")
        if self.liquid and (self.solid or not self.is_plain or self.becomes):
            raise ValueError("a liquid lies on top of the ground, and cannot bar the way or turn into ground")
        if self.burns and not (self.burns_to or (self.walkable and self.flyable)):  # ash is in nobody's way
            force_setattr(self, "burns_to", "bare")
        if self.liquid and self.torch_ticks:
            raise ValueError("a liquid catches at once, and has no torch_ticks")

    @property
    def burns(self) -> bool:
        return self.spreading_ticks is not None

    @property
    def becomes(self) -> list[str]:
        return [name for name in (self.burns_to, self.melts_to, self.freezes_to) if name is not None]

    @property
    def is_plain(self) -> bool:
        """Whether it is nothing to one who walks, flies or looks but, at most, a wall."""
        return self.walkable and self.flyable and self.seen_through and not (self.pit or self.always_alight)

    def bars(self, flying: bool) -> bool:
        """Whether a creature cannot go there."""
        return self.solid or (not self.flyable if flying else self.pit or not self.walkable)

    def spreading(self, column: int) -> float:
        """The spreading time from a blaze of a size class, counted from the smallest."""
        ticks = self.spreading_ticks
        return ticks[column] if isinstance(ticks, tuple) else ticks or 0

    def burning(self, column: int = 0) -> int:
        ticks = self.burning_ticks
        return ticks[column] if isinstance(ticks, tuple) else ticks or 0


class MoistureRules(RulesTable, frozen=True):
    """What spreading and torch times are multiplied by."""

    dry: Factor
    damp: Factor
    wet: Factor


class SpreadRules(RulesTable, frozen=True):
    sizes: Annotated[tuple[Annotated[int, Meta(ge=1, le=1000)], ...], Meta(min_length=1, max_length=8)]
    """The fewest cells in a blaze of each size class."""
    moisture: MoistureRules
    wind: WindRules
    roughness: Annotated[float, Meta(ge=0, le=0.75)]
    """The most by which a cell's spreading time differs from the table's, as a share of it."""
    covered_torch_ticks: Annotated[float, Meta(gt=0, le=30_000)]
    """The longest that ground takes to catch under a burning liquid or object."""

    def __post_init__(self) -> None:
        if self.sizes[0] != 1 or any(a >= b for a, b in pairwise(self.sizes)):
            raise ValueError("sizes must start at 1 and rise")


def check_fuels(fuels: dict[str, FuelRules], spread: SpreadRules) -> None:
    if len(fuels) > MAX_FUELS:
        raise ValueError(f"there are {len(fuels)} fuels; the limit is {MAX_FUELS}")
    bare = fuels.get("bare")
    wall = fuels.get("wall")
    if not bare or bare.burns or bare.water or bare.solid or not wall or not wall.solid or wall.burns:
        raise ValueError("fuels.bare must be open ground that does not burn, and fuels.wall must be solid")
    for name in spread.wind.front.stepped_fuels if spread.wind.front else ():
        if name not in fuels or not fuels[name].burns or fuels[name].liquid:
            raise ValueError(f"spread.wind.front.stepped_fuels: {name!r} is not ground that burns")
    spellings: dict[str, str] = {}
    for name, fuel in fuels.items():
        if spellings.setdefault(name.casefold(), name) != name:
            raise ValueError(f"fuels.{name} differs only in case from fuels.{spellings[name.casefold()]}")
        for other in fuel.becomes:
            if other not in fuels:
                raise ValueError(f"fuels.{name}: {unknown('ground', other, fuels)}")
            if fuels[other].liquid:
                raise ValueError(f"fuels.{name}: {other!r} is a liquid, and ground can turn only into ground")
        for key in ("burns_to", "melts_to"):
            chain = [name]
            while (other_name := getattr(fuels.get(chain[-1]), key, None)) is not None:
                if other_name in chain:
                    raise ValueError(f"fuels.{name}.{key} leads back to {other_name!r}, and so would never end")
                chain.append(other_name)
        for key, figures in (("spreading_ticks", fuel.spreading_ticks), ("burning_ticks", fuel.burning_ticks)):
            if isinstance(figures, tuple) and len(figures) != len(spread.sizes):
                raise ValueError(f"fuels.{name}.{key} needs one figure, or {len(spread.sizes)}: one for each size")
