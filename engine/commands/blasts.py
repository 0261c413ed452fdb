"""Explosions, bursts of fire and acid."""

from typing import ClassVar

from msgspec.structs import replace

from ...components.blasts import Explosive
from ...components.creature import Score
from ...components.fire import to_blame
from ...rules.blasts import BlastKind
from ...rules.charge import Charges, parse_charge
from ...rules.dice import Dice
from ...rules.errors import EmberfieldError
from ...rules.units import EntityId
from ...systems.blasts import BLASTS
from ...systems.blasts.blasts import BlastPreview, Blasts
from ...systems.blasts.victims import Blast
from ...systems.core.world import World
from ...systems.harm.vitals import Vitals
from .decorators import Commands, Subjects, command, query


def _aimed(world: World, blast: Blast, direct: int | None, attacker_speed: int | None) -> Blast:
    blasts = world.system(Blasts)
    blast = blasts.aim(blast)
    if direct is not None:
        world.system(Vitals).need_living(direct)
        if direct not in next(blasts.chain([blast]))[1].creatures:
            raise EmberfieldError(f"direct: a blast at {world.grid.point(blast.cell)} does not reach entity {direct}")
    return replace(blast, direct=direct, attacker_speed=attacker_speed)


class BlastCommands(Commands):
    _subjects: ClassVar[Subjects] = (BLASTS,)

    @command
    def explode(
        self,
        x: int,
        y: int,
        charge: str,
        by: EntityId | None = None,
        *,
        kind: BlastKind = "blast",
        charges: Charges = 1,
        direct: EntityId | None = None,
        attacker_speed: Score | None = None,
        gear_dice: Dice | None = None,
        magical: bool = False,
    ) -> None:
        """Set off a charge such as "15x2//3": a "blast", a "burst" of fire or a spray of "acid".

        `charges` stacks several in the one blast. `direct` names a creature that it hits squarely. Without
        `attacker_speed` it is unexpected. `gear_dice` is the effect's own roll against the quality of gear.
        """
        world = self._world
        world.check_culprit(by)
        blast = Blast(world.grid.cell(x, y), parse_charge(charge), kind, charges, to_blame(by, magical), gear_dice)
        world.system(Blasts).set_off([_aimed(world, blast, direct, attacker_speed)])

    @command
    def detonate(self, entity: EntityId, by: EntityId | None = None) -> None:
        """Set off an `Explosive` now, whatever its fuse."""
        self._world.check_culprit(by)
        self._world.need(entity, Explosive)
        blasts = self._world.system(Blasts)
        blasts.set_off([blasts.blast_of(entity, to_blame(by))])

    @query
    def preview_blast(
        self,
        x: int,
        y: int,
        charge: str,
        *,
        kind: BlastKind = "blast",
        charges: Charges = 1,
        direct: EntityId | None = None,
        attacker_speed: Score | None = None,
        by: EntityId | None = None,
    ) -> BlastPreview:
        """What `explode` would reach, and each victim's exact odds. It rolls no dice and changes nothing."""
        world = self._world
        blast = Blast(world.grid.cell(x, y), parse_charge(charge), kind, charges, to_blame(by))
        return world.system(Blasts).preview(_aimed(world, blast, direct, attacker_speed))

    @query
    def preview_detonation(self, entity: EntityId) -> BlastPreview:
        """`preview_blast`, for an `Explosive`."""
        self._world.need(entity, Explosive)
        blasts = self._world.system(Blasts)
        return blasts.preview(blasts.blast_of(entity, 0))
