"""What all work has in common: who is fit for it, and what came of an attempt."""

from typing import NamedTuple

from ...components.camp import WorkFailed
from ...components.condition import Panic
from ...components.creature import Health
from ...rules.dice import Roll
from ..core.world import World
from ..harm.heat_damage import HeatDamage
from ..harm.vitals import Vitals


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


def unfit(world: World, entity: int) -> str | None:
    """Why a creature can do no work, if it cannot."""
    vitals = world.system(Vitals)
    if entity not in vitals.living:
        return "dead" if entity in world.positions.cells and world.get(entity, Health) else "gone"
    if not vitals.is_awake(entity):
        return "unconscious" if entity in vitals.unconscious else "gone" if entity in vitals.fallen else "asleep"
    return "panicking" if world.get(entity, Panic) else None


def stands_in_flames(world: World, entity: int) -> bool:
    """Nobody works there, unless flames are nothing to them."""
    return world.system(HeatDamage).flame_on(entity, world.positions.cells[entity]) is not None
