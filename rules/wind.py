"""How wind changes the speed of fire in each direction."""

from typing import Annotated

from msgspec import Meta

from .compass import ONE, cosine, power_of_two
from .reading import Table

FASTEST = 64
"""No wind makes fire more than this many times faster, or slower."""


class WindRules(Table, frozen=True):
    doubling_mph: Annotated[float, Meta(ge=1, le=500)]
    """Each of these doubles the speed downwind and halves it upwind."""
    limit_mph: Annotated[float, Meta(ge=0, le=500)]
    """A stronger wind does no more."""

    def __post_init__(self) -> None:
        if self.limit_mph > self.doubling_mph * (FASTEST.bit_length() - 1):
            raise ValueError(f"limit_mph is too high for doubling_mph: wind may speed fire at most {FASTEST} times")


def wind_delays(rules: WindRules, bearings: tuple[int, ...], mph: float, towards: float) -> list[int]:
    """For each bearing, the time that a crossing takes as a share of its time in a calm, in 65,536ths.

    The way nearest the wind gets the whole factor. Ways against it are held back enough that none gains more ground
    upwind than the way most directly against it, so fire cannot tack.
    """
    speed, doubling = round(100 * min(mph, rules.limit_mph)), round(100 * rules.doubling_mph)
    cosines = [cosine(bearing - round(towards)) for bearing in bearings]
    best, upwind = max(cosines), power_of_two(speed, doubling)
    return [max(power_of_two(-speed * c, doubling * best), upwind * -c // best, ONE // FASTEST) for c in cosines]
