"""How wind changes the speed of fire in each direction."""

from typing import Annotated

from msgspec import Meta

from .compass import ONE, cosine, power_of_two
from .reading import RulesTable

FASTEST = 64
"""No wind makes fire more than this many times faster, or slower."""
Multiple = Annotated[float, Meta(ge=1 / FASTEST, le=FASTEST)]


class WindBand(RulesTable, frozen=True):
    """A range of winds in which a front keeps one shape. Speeds are multiples of the speed in a calm."""

    from_mph: Annotated[float, Meta(ge=0.01, le=500)]
    downwind: Multiple
    sideways: Multiple
    downwind_per_mph: Annotated[float, Meta(ge=0, le=FASTEST)] = 0.0
    """Used in place of `downwind` where it gives more."""
    starts_cells: Annotated[int, Meta(ge=1, le=100)] = 1
    """The length, along the wind, of the fire that a torch starts."""


class FrontRules(RulesTable, frozen=True):
    """Another response to wind: set speeds downwind and sideways, and none upwind. Below every band it is calm."""

    from_cells: Annotated[int, Meta(ge=1, le=1000)]
    """It holds for the size classes of at least this many cells."""
    bands: tuple[WindBand, ...]
    stepped_fuels: tuple[str, ...] = ()
    """Dry and in a wind, these burn as a true rectangle, which grows once in each spreading time."""

    def band(self, mph: float) -> WindBand | None:
        return max((band for band in self.bands if mph >= band.from_mph), key=lambda band: band.from_mph, default=None)


class WindRules(RulesTable, frozen=True):
    doubling_mph: Annotated[float, Meta(ge=1, le=500)]
    """Each of these doubles the speed downwind and halves it upwind."""
    limit_mph: Annotated[float, Meta(ge=0, le=500)]
    """A stronger wind does no more."""
    front: FrontRules | None = None

    def __post_init__(self) -> None:
        if self.limit_mph > self.doubling_mph * (FASTEST.bit_length() - 1):
            raise ValueError(f"limit_mph is too high for doubling_mph: wind may speed fire at most {FASTEST} times")


def wind_delays(rules: WindRules, bearings: tuple[int, ...], mph: float, towards: float) -> list[int]:
    """For each bearing, the time that a crossing takes as a share of its time in a calm, in 65,536ths.

    The way nearest the wind gets the whole factor. Ways against it are held back enough that none gains more ground
    upwind than the way most directly against it, so fire cannot tack.
    """
    speed = round(100 * min(mph, rules.limit_mph))
    doubling = round(100 * rules.doubling_mph)
    cosines = [cosine(bearing - round(towards)) for bearing in bearings]
    best = max(cosines)
    upwind = power_of_two(speed, doubling)
    return [max(power_of_two(-speed * c, doubling * best), upwind * -c // best, ONE // FASTEST) for c in cosines]


def front_delays(rules: FrontRules, bearings: tuple[int, ...], mph: float, towards: float) -> list[int]:
    """Like `wind_delays`, with 0 for a way that fire cannot take.

    Each way runs until it meets the head or the flank of a rectangle. The way nearest the wind always makes the head.
    """
    band = rules.band(mph)
    if band is None:
        return [ONE] * len(bearings)
    head = round(ONE * min(max(band.downwind, band.downwind_per_mph * mph), FASTEST))
    flank = round(ONE * band.sideways)
    ways = [(cosine(bearing - round(towards)), abs(cosine(bearing - round(towards) - 90))) for bearing in bearings]
    best = max(along for along, _ in ways)
    return [
        0 if along < 0 else max(along * ONE // head, 0 if along == best else across * ONE // flank)
        for along, across in ways
    ]
