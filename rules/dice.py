"""Dice with no generator: a die is a hash of what it is rolled for."""

import functools
from hashlib import blake2b
from typing import Annotated

from msgspec import Meta

from .reading import Table

Dice = Annotated[str, Meta(pattern=r"^(?:[1-9][0-9]?d[1-9][0-9]{0,5}(?:[+-][0-9]{1,4})?|[0-9]{1,6})\Z")]
"""Such as "1d8", "2d20+5" or a plain "3"."""
_BLANK = blake2b(digest_size=8)
_as_integer = int.from_bytes


class Roll(Table, frozen=True):
    """One throw of the dice, and what it was for."""

    rule: str
    dice: str
    faces: tuple[int, ...]
    total: int
    """The faces, plus every modifier."""
    target: int | None = None
    passed: bool | None = None

    def __str__(self) -> str:
        modifier = self.total - sum(self.faces)
        shown = "+".join(map(str, self.faces)) + (f"{modifier:+}" if modifier else "")
        text = f"{self.rule.replace('_', ' ')}: {self.dice}"
        if self.faces:
            text += f" rolled {shown}" + (f" = {self.total}" if shown != str(self.total) else "")
        if self.target is None:
            return text
        return f"{text} against {self.target}, {'passed' if self.passed else 'failed'}"


@functools.lru_cache(maxsize=256)
def parse(dice: str) -> tuple[int, int, int]:
    """The number of dice, their sides and the bonus."""
    count, d, rest = dice.partition("d")
    if not d:
        return 0, 1, int(dice)
    sides, _, bonus = rest.replace("-", "+-").partition("+")
    return int(count), int(sides), int(bonus or 0)


def bounds(dice: str) -> tuple[int, int]:
    """The least and the greatest total."""
    count, sides, bonus = parse(dice)
    return count + bonus, count * sides + bonus


def die(sides: int, seed: int, tick: int, subject: int, purpose: str, count: int) -> int:
    """A face from 1 to `sides`: the `count`th rolled for this subject and purpose in this tick."""
    hashed = _BLANK.copy()  # quicker than making one
    hashed.update(f"{seed} {tick} {subject} {count} {purpose}".encode())
    return _as_integer(hashed.digest(), "little") % sides + 1
