"""What came of an attempt at work."""

from typing import NamedTuple

from ...components.camp import WorkFailed
from ...rules.dice import Roll
from ..core.world import World


class Outcome(NamedTuple):
    """What came of an attempt. It is true if the work has begun or is done."""

    ok: bool
    reason: str | None = None
    """Why not."""
    ticks: int | None = None
    """How long it should take, where that is known; 0 if it is done."""

    def __bool__(self) -> bool:
        return self.ok


def refuse(world: World, entity: int, job: str, reason: str, fire: int | None = None, *rolls: Roll) -> Outcome:
    world.emit(WorkFailed(world.now, entity, job, reason, fire, rolls))
    return Outcome(False, reason)
