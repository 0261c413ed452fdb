"""What a game's own hazard needs: damage, events and dice. They are commands, so recordings play without it."""

from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from ...components.base import Event, savable
from ...components.creature import DamageKind, Health
from ...components.fire import to_blame
from ...rules.dice import Dice, Roll
from ...rules.units import Count, EntityId
from ...systems.core.subject import Phrase, Subject
from ...systems.harm.vitals import Vitals
from .decorators import Commands, Subjects, command

Purpose = Annotated[str, Meta(min_length=1, max_length=200)]
FIRE_KINDS = ("fire", "contact", "engulfed", "lava", "gear", "burning", "panic", "heat", "burst")
"""The kinds of damage that `Resistance` applies to."""

GAME_HAZARDS = Subject(phrases={"Damaged fire": Phrase("{who} [is/are] burned for {amount}", 4, "{who} are burned")})


class GameHazardCommands(Commands):
    _subjects: ClassVar[Subjects] = (GAME_HAZARDS,)

    @command
    def hurt(
        self,
        entity: EntityId,
        amount: Count | Dice,
        kind: DamageKind,
        by: EntityId | None = None,
        rolls: tuple[Roll, ...] = (),
    ) -> int:
        """Take a number or some dice from a creature's `Health`, less its resistance. Returns the damage done.

        `kind` is any word, such as "fire" or "poison". `rolls` are those that led to it, for its story.
        """
        world = self._world
        world.need(entity, Health)
        world.check_culprit(by)
        rolls = tuple(map(savable, rolls))
        if isinstance(amount, str):
            rolls += (world.roll(amount, entity, kind),)
            amount = rolls[-1].total
        return world.system(Vitals).wound(entity, amount, kind, to_blame(by), rolls, fire=kind in FIRE_KINDS)

    @command
    def emit(self, event: Event) -> None:
        """Add one of the game's registered events to those of the next tick. Its `tick` is set to that."""
        self._world.emit(replace(event, tick=self._world.now))

    @command
    def roll(self, dice: Dice, entity: EntityId, purpose: Purpose) -> Roll:
        """Roll the simulation's dice, such as "2d6+1". Rolls for another entity or purpose make no difference."""
        self._world.check_exists(entity)
        return self._world.roll(dice, entity, purpose)
