"""Things that explode, how a creature meets a blast, and the events of one."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from ..rules import Rules
from ..rules.blasts import BlastKind, Screen
from ..rules.charge import Charges, parse_charge
from ..rules.dice import Dice, Roll
from ..rules.units import Bearing, Count, EntityId, Modifier, Tick, Ticks
from .base import Component, Event

Reaction = Literal["none", "fall_flat", "duck"]


class Explosive(Component, frozen=True):
    """Goes off once, when fire or a blast reaches it. The entity then loses this, and stays until it is removed."""

    charge: str = "15x2//3"
    kind: BlastKind = "blast"
    charges: Charges = 1
    fuse_ticks: Ticks = 0
    """From when fire reaches it. A blast does not wait for the fuse."""
    gear_dice: Dice | None = None
    """Its own roll against the quality of gear."""

    def check(self, rules: Rules) -> None:
        parse_charge(self.charge)


class Primed(Component, frozen=True):
    """Fire has reached an `Explosive`, which goes off in the tick `due`."""

    engine_owned: ClassVar[bool] = True
    due: Tick
    by: EntityId | None = None
    magical: bool = False


class Toughness(Component, frozen=True):
    """The strength x efficiency of a blast that breaks a door or an object, in place of its material's."""

    points: Count


class Size(Component, frozen=True):
    """Steps above or below a human's size. The larger are hit harder by a blast."""

    steps: Annotated[int, Meta(ge=-100, le=100)] = 0


class Facing(Component, frozen=True):
    """In compass degrees: 0 is -y, 90 is +x. A creature without this turns its shield to every blast."""

    towards: Bearing = 0.0


class BlastDefence(Component, frozen=True):
    """What else helps a creature against blasts."""

    bonus: Modifier = 0
    """From feats and manoeuvres."""
    cover: Screen = "none"
    """Cover that the game knows of. The better of this and the map's counts."""
    reaction: Reaction = "none"
    """What it does, besides defending better, when its reflexes are quick enough."""


class Exploded(Event, frozen=True):
    """`entity` is the `Explosive`, if there was one, and `rolls` has the hit roll that all the victims share."""

    entity: EntityId | None
    x: int
    y: int
    charge: str
    kind: BlastKind
    charges: int
    by: EntityId | None
    rolls: tuple[Roll, ...]


class FuseLit(Event, frozen=True):
    """An explosive's fuse is alight, and will reach it in the tick that is `due`."""

    entity: EntityId
    due: Tick
    by: EntityId | None


class Dodged(Event, frozen=True):
    """A creature got its reflex defence. After "fall_flat" its `Posture` is prone."""

    entity: EntityId
    reaction: Reaction
    rolls: tuple[Roll, ...]


class Broken(Event, frozen=True):
    """A blast has broken a door or an object. It has lost `Door`, `Flammable` and `Toughness`, and stays."""

    entity: EntityId
    by: EntityId | None
