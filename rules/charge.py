"""The notation of blasts: strength x efficiency // range in metres."""

import functools
import re
from typing import Annotated, NamedTuple

from msgspec import Meta

from .errors import EmberfieldError

MAX_STRENGTH = 1000
MAX_EFFICIENCY = 100
MAX_METRES = 100
Charges = Annotated[int, Meta(ge=1, le=10_000)]
"""How many are stacked in one blast."""

_LONGEST = 100
_NOTATION = (
    r"(?i)([-−]?[0-9]+)\s*[x×*]\s*([-−]?[0-9]+)\s*/\s*/\s*"  # noqa: RUF001
    r"([-−]?(?:[0-9]*\.[0-9]+|[0-9]+(?:,[0-9]{1,2})?))\s*(?:m|metres?|meters?)?"  # noqa: RUF001
)
_FORM = "write strength x efficiency // range in metres, such as '15x2//3'"


class Charge(NamedTuple):
    strength: int
    efficiency: int
    range_mm: int

    def stacked(self, charges: int) -> "Charge":
        """Several of these in one blast."""
        if charges == 1:
            return self
        from decimal import Context  # its logarithms are correctly rounded, so every machine agrees

        exact = Context(prec=28)
        further = int(exact.multiply(exact.log10(charges), self.range_mm))
        return Charge(self.strength + charges * self.efficiency, self.efficiency, self.range_mm + further)

    def __str__(self) -> str:
        return f"{self.strength}x{self.efficiency}//{self.range_mm / 1000:g}"


@functools.lru_cache(maxsize=256)
def parse_charge(text: str) -> Charge:
    """Read a charge as people type it: "15x2//3", "15 ×2 // 3 m", "10X1//1.5". The range is kept to the millimetre."""
    found = re.fullmatch(_NOTATION, text.strip()) if len(text) <= _LONGEST else None
    if not found:
        raise EmberfieldError(f"cannot read the charge {text!r:.60}: {_FORM}")
    strength, efficiency, metres = (
        float(each.replace("\N{MINUS SIGN}", "-").replace(",", ".")) for each in found.groups()
    )
    for what, figure, least, most in (
        ("strength", strength, 1, MAX_STRENGTH),
        ("efficiency", efficiency, 1, MAX_EFFICIENCY),
        ("range", metres, 0.001, MAX_METRES),
    ):
        if not least <= figure <= most:
            raise EmberfieldError(f"the charge {text!r:.60} needs its {what} to be from {least} to {most:,}: {_FORM}")
    return Charge(int(strength), int(efficiency), round(metres * 1000))
