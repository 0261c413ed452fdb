"""The sum that turns a blast's rolls into damage, and the exact odds that follow from it."""

import functools
from collections import Counter
from typing import NamedTuple

from .blasts import BlastRules
from .dice import parse


class Footing(NamedTuple):
    """All but the dice, for one victim of one blast."""

    strength: int
    """With size, posture and cover counted in."""
    halved: bool
    efficiency_halves: int
    """Twice the efficiency, so that the outer band can halve an odd one."""
    defence: int | None
    """None for a direct hit, which meets no defence and no roll."""

    def hit(self, rolled: int) -> int:
        return (self.strength + rolled) // (2 if self.halved else 1)

    def damage(self, hit_rolled: int, defence_rolled: int) -> int:
        defence = 0 if self.defence is None else max(self.defence + defence_rolled, 0)
        return max(self.hit(hit_rolled) - defence, 0) * self.efficiency_halves // 2


@functools.lru_cache(maxsize=16)
def totals(dice: str) -> Counter[int]:
    """In how many ways each total can come up."""
    count, sides, bonus = parse(dice)
    ways = Counter({bonus: 1})
    for _ in range(count):
        before = ways
        ways = Counter()
        for total, number in before.items():
            ways.update({total + face: number for face in range(1, sides + 1)})
    return ways


def reflex_ways(rules: BlastRules, reflexes: int) -> tuple[int, int]:
    """In how many ways the reflex roll fails, and in how many it passes."""
    ways = totals(rules.reflex.dice)
    passes = sum(number for total, number in ways.items() if reflexes + total >= rules.reflex.target)
    return ways.total() - passes, passes


@functools.lru_cache(maxsize=512)
def damage_ways(hit_dice: str, defence_dice: str, *cases: tuple[Footing, int]) -> Counter[int]:
    """In how many ways each amount of damage can come about, from footings that each have a weight."""
    ways: Counter[int] = Counter()
    for footing, weight in cases:
        for hit, hits in totals(hit_dice).items():
            for defence, defences in totals(defence_dice).items():
                ways[footing.damage(hit, defence)] += weight * hits * defences
    return +ways
