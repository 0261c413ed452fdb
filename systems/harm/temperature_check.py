"""One check on the table of heat and cold."""

from ...components.creature import Clothing
from ...rules.dice import Roll
from ...rules.temperature import temperature_risk
from ..core.world import World
from .vitals import Vitals

_LIGHT = Clothing()


def check_temperature(world: World, entity: int, fahrenheit: int, blame: int = 0, extra_damage: int = 0) -> None:
    """Roll for a living creature, if this temperature calls for it. `extra_damage` is for its activity."""
    vitals = world.system(Vitals)
    clothing = world.get(entity, Clothing) or _LIGHT
    light = clothing.weight == "light" and not vitals.wears_metal(entity)
    risk = temperature_risk(
        world.rules.temperature, fahrenheit, light_clothing=light, warm_clothing=clothing.weight == "warm"
    )
    if risk is None or (risk.kind == "heat" and entity in vitals.immune):
        return
    constitution = vitals.abilities(entity).constitution
    rolls: tuple[Roll, ...] = (
        world.check(entity, f"{risk.kind}_check", constitution, risk.modifier + clothing.modifier),
    )
    if not rolls[0].passed:
        rolls += (world.roll(f"1d{risk.most_damage}", entity, f"{risk.kind}_damage", extra_damage),)
    vitals.hurt(entity, 0 if rolls[0].passed else rolls[1].total, risk.kind, blame, rolls, fire=risk.kind == "heat")
