"""The tables of explosions, bursts of fire and acid."""

from bisect import bisect_left
from typing import Annotated, Literal

from msgspec import Meta

from .charge import Charge
from .dice import Dice, bounds
from .errors import EmberfieldError
from .lightning import CoverName
from .reading import RulesTable
from .units import Count, Modifier, Percent

BlastKind = Literal["blast", "burst", "acid"]
Screen = Literal["none", "partial", "full"]
"""How much of a creature something hides from a blast."""
SCREENS: tuple[Screen, ...] = ("none", "partial", "full")
MAX_SPAN = 120
"""Between the least and the greatest total of a blast's dice: a preview goes through every pair of totals."""


class HitRules(RulesTable, frozen=True):
    dice: Dice
    size_step: Modifier
    prone: Modifier
    partial_cover: Modifier
    full_cover: Modifier


class OuterBandRules(RulesTable, frozen=True):
    """Beyond the range, and short of twice the range."""

    halves_hit: bool
    halves_efficiency: bool
    sets_off_explosives: bool


class DefenceRules(RulesTable, frozen=True):
    dice: Dice
    partial_percent: Percent
    full_percent: Percent
    magical_percent: Percent
    """These three are the share of armour class that counts."""
    shield: Modifier


class ReflexRules(RulesTable, frozen=True):
    dice: Dice
    target: Modifier
    speed_margin: Modifier
    bonus: Modifier


class GearTestRules(RulesTable, frozen=True):
    tested: bool
    dice: Dice
    up_to: Annotated[tuple[Count, ...], Meta(max_length=100)]
    """Strength x efficiency."""
    bases: tuple[Modifier, ...]
    """One for each of `up_to`, and one for all above."""

    def __post_init__(self) -> None:
        if len(self.bases) != len(self.up_to) + 1 or list(self.up_to) != sorted(set(self.up_to)):
            raise EmberfieldError("up_to must rise, and bases must have one figure more than it")

    def base(self, charge: Charge) -> int:
        return self.bases[bisect_left(self.up_to, charge.strength * charge.efficiency)]


class BlastRules(RulesTable, frozen=True):
    hit: HitRules
    outer_band: OuterBandRules
    defence: DefenceRules
    reflex: ReflexRules
    gear: GearTestRules
    cover: dict[CoverName, Screen]
    """What the map's cover is worth against a blast from another cell."""
    door_toughness: Count
    """The strength x efficiency that breaks a door with no `Toughness` and no fuel to say."""
    bursts_light_at_once: bool
    """Otherwise a burst of fire is a torch on the ground, as a blast is."""

    def __post_init__(self) -> None:
        for dice in (self.hit.dice, self.defence.dice, self.reflex.dice):
            least, greatest = bounds(dice)
            if greatest - least > MAX_SPAN:
                raise EmberfieldError(f"the totals of a blast's dice may span at most {MAX_SPAN}, unlike {dice!r}")
