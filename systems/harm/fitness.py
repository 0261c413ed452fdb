"""Who is fit to work."""

from ...components.condition import Panic
from ...components.creature import Health
from ..core.world import World
from .heat_damage import HeatDamage
from .vitals import Vitals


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
