"""What a game says about a creature. Only `Position` and `Health` are required."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from msgspec import Meta

from ..rules import Rules
from ..rules.errors import EmberfieldError, look_up
from ..rules.harm import Speed
from ..rules.reading import Table
from ..rules.units import Count, Modifier, Percent
from .base import Component

ItemKey = int | str | None
if TYPE_CHECKING:
    GamesKey = Any  # a bridge takes any object, and gives the engine a stand-in
else:
    GamesKey = ItemKey
Offset = Annotated[int, Meta(ge=-100, le=100)]
Score = Annotated[int, Meta(ge=0, le=1000)]
Resisted = Annotated[int, Meta(ge=-1000, le=100)]
DamageKind = Annotated[str, Meta(min_length=1, max_length=200)]


class Health(Component, frozen=True):
    """Hit points or, under `tactical` rules, physical damage. A creature dies at 0."""

    hp: Count
    max_hp: Annotated[int, Meta(ge=1, le=1_000_000_000)]

    def check(self, rules: Rules) -> None:
        if self.hp > self.max_hp:
            raise EmberfieldError(f"Health: hp ({self.hp}) is above max_hp ({self.max_hp})")


class Abilities(Component, frozen=True):
    """A creature's scores. Constitution halves the damage of being engulfed, and Wisdom keeps it from panic."""

    constitution: Score = 10
    wisdom: Score = 10
    reflexes: Score = 5
    speed: Score = 5
    """With `reflexes`, for dodging a blast."""


class Item(Table, frozen=True, gc=True):  # its key may be a game's object that holds it
    """One thing that a creature wears or carries. Its `material` is a row of the rules, such as "cloth"."""

    name: Annotated[str, Meta(max_length=200)]
    material: str
    bonus: Modifier = 0
    """Added to its saves."""
    quality: Annotated[int, Meta(ge=1, le=1000)] = 10
    covers: Percent | None = None
    """How much of the body it covers; by default a quarter for cloth and leather, and nothing for the rest."""
    kind: Literal["other", "armour", "shield", "weapon", "big_weapon"] = "other"
    key: GamesKey = None
    """The game's own id for it, which events and reports carry: a number or a string or, through a bridge, anything."""


class Gear(Component, frozen=True):
    """What a creature wears and carries. Every item here saves against fire."""

    items: Annotated[tuple[Item, ...], Meta(max_length=1000)] = ()

    def check(self, rules: Rules) -> None:
        for item in self.items:
            look_up("material", item.material, rules.materials)


class Armour(Component, frozen=True):
    """What a creature wears against blasts. Metal armour draws lightning."""

    armour_class: Score = 0
    """Higher is better."""
    coverage: Literal["partial", "full"] = "full"
    metal: bool = False
    magical: bool = False
    """Magical fire protection, or an armour spell."""


class Clothing(Component, frozen=True):
    """Light clothing protects in heat, and warm clothing in cold. A creature without this is lightly dressed."""

    weight: Literal["light", "ordinary", "warm"] = "light"
    modifier: Modifier = 0
    """Added to temperature checks; a minus is for experience."""


class Posture(Component, frozen=True):
    """One who lies prone in flames is engulfed, and is harder for a blast to hit."""

    stance: Literal["standing", "prone"] = "standing"


class Activity(Component, frozen=True):
    """How hard a creature is working. One that is asleep is also at rest, and prone."""

    level: Literal["asleep", "resting", "normal", "straining"] = "normal"


class Resistance(Component, frozen=True):
    """The percentage of fire's damage that is shrugged off. At 100 the creature and its gear are immune.

    Below 0 it is vulnerable: at -50 it takes half as much again.
    """

    fire: Resisted = 50


class DamageResistance(Component, frozen=True):
    """The percentage shrugged off of other kinds of damage, by the `kind` of `Damaged`: the game's own, or built in."""

    kinds: Annotated[tuple[tuple[DamageKind, Resisted], ...], Meta(max_length=1000)]

    @classmethod
    def of(cls, **percentages: int) -> Self:
        """Such as `DamageResistance.of(poison=100, lightning=-50)`."""
        return cls(tuple(sorted(percentages.items())))

    def check(self, rules: Rules) -> None:
        names = [name for name, _ in self.kinds]
        if "fire" in names:
            raise EmberfieldError("DamageResistance: for fire, use Resistance")
        if len(set(names)) < len(names):
            raise EmberfieldError(f"DamageResistance: {max(names, key=names.count)!r} is given twice")


class Breathless(Component, frozen=True):
    """Needs no air, and so is not harmed by smoke or poison."""


class Body(Component, frozen=True):
    """A creature of more than one cell. It is harmed once, by the worst of them, and falls only if all give way."""

    others: Annotated[tuple[tuple[Offset, Offset], ...], Meta(max_length=1000)]
    """The x and y of each of its other cells, less those of its `Position`."""


class Flying(Component, frozen=True):
    """Passes over low flames and water, while it is up and conscious."""


class Flight(Component, frozen=True):
    """Hands a creature to the engine, which moves it away from fire. Others stay put unless they panic."""

    mind: Literal["animal", "clever"] = "animal"
    speed: Speed | None = None
    """In cells a tick; by default the rules' run."""


class Steered(Component, frozen=True):
    """The game alone moves this creature: where the engine would, it emits `MoveSuggested`."""
