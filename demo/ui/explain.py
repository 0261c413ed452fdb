"""What the pointer is over, in words."""

from collections.abc import Iterator

import emberfield as ef

from ..art.lettering import INK
from ..art.paint import Colour
from ..journal import called
from ..playthrough import Playthrough
from ..view.overlays import FORECAST_TICKS
from .widgets import ALARM, EMBER, FAINT

MOST_ENTITIES = 3
_STATES: dict[type[ef.Component], str] = {
    ef.Fallen: "fallen into the chasm",
    ef.Unconscious: "unconscious",
    ef.Panic: "panicking",
    ef.Cornered: "cornered",
    ef.InFlames: "in the flames",
    ef.TooClose: "too close to the heat",
    ef.Choking: "choking",
    ef.SmokeBlind: "blinded by smoke",
    ef.Primed: "about to go off",
    ef.Fighting: "fighting the fire",
    ef.Digging: "digging",
    ef.Flying: "flying",
    ef.Breathless: "does not breathe",
}


_DEATHS = {
    "contact": "by the flames",
    "engulfed": "by the flames",
    "lava": "by the lava",
    "gear": "by burning gear",
    "panic": "by burning gear",
    "blast": "by a blast",
    "heat": "by the heat",
    "cold": "by the cold",
}


def _death(playthrough: Playthrough, entity: int) -> str:
    sim = playthrough.sim
    life = playthrough.journal.life(entity, sim.tick)
    if not (death := next((event for event in reversed(life) if isinstance(event, ef.Died)), None)):
        return f"Dead since tick {sim.get(entity, ef.Dead).since:,}"
    culprit = sim.find(death.by, ef.Name) if death.by and sim.has(death.by) else None
    blame = f"; {called(sim, death.by) or culprit.text} is to blame" if death.by and culprit else ""
    return f"Killed {_DEATHS.get(death.kind, 'by ' + death.kind.replace('_', ' '))} at tick {death.tick:,}{blame}"


def describe(playthrough: Playthrough, entity: int) -> Iterator[tuple[str, Colour]]:
    """Its name, and then how it is."""
    sim = playthrough.sim
    name = sim.find(entity, ef.Name)
    health = sim.find(entity, ef.Health)
    kinds = (ef.Campfire, ef.Crew, ef.Explosive, ef.Door)
    kind = next((kind.__name__ for kind in kinds if sim.has(entity, kind)), "Creature" if health else "Thing")
    title = name.text[:1].upper() + name.text[1:] if name else kind
    if sim.has(entity, ef.Dead):
        yield title, EMBER
        yield _death(playthrough, entity), ALARM
        return
    yield title + (f"   {health.hp}/{health.max_hp} health" if health else ""), EMBER
    states = [text for kind, text in _STATES.items() if sim.has(entity, kind)]
    if any(isinstance(event, ef.ObjectBurntOut) for event in playthrough.journal.life(entity, sim.tick)):
        states.append("burnt out")
    if door := sim.find(entity, ef.Door):
        states.append("open" if door.open else "locked" if door.locked else "shut")
    if lamp := sim.find(entity, ef.Lamp):
        states.append("gives light" if lamp.lit else "its light is out")
    if (resistance := sim.find(entity, ef.Resistance)) and resistance.fire:
        states.append(f"takes {100 - resistance.fire}% of fire's damage")
    if fire := sim.find(entity, ef.Campfire):
        states += [fire.size, fire.state]
    elif sim.has(entity, ef.Fire):
        states.append("on fire")
    if crew := sim.find(entity, ef.Crew):
        states.append(f"{crew.people} with {crew.tool}")
    if explosive := sim.find(entity, ef.Explosive):
        states.append(f"charge {explosive.charge}")
    if (activity := sim.find(entity, ef.Activity)) and activity.level == "asleep" and "unconscious" not in states:
        states.append("asleep")
    if states:
        yield ", ".join(states).capitalize(), INK
    if health and (gear := sim.find(entity, ef.Gear)) and gear.items:
        alight = sim.burning_items(entity)
        yield "Has: " + ", ".join(item.name + " (alight)" * (item.name in alight) for item in gear.items), INK


def _ground(sim: ef.Simulation, x: int, y: int, overlay: str | None) -> Iterator[tuple[str, Colour]]:
    cell = sim.cell(x, y)
    window = (x, y, 1, 1)
    ground = f"{'burnt ' * cell.burnt}{cell.fuel}" if not cell.liquid else f"{cell.liquid} on {cell.fuel}"
    layers = sim.layers(window)
    roof = ", under thatch" if layers.thatched.item() else ", under a roof" * cell.roofed
    yield f"{ground.replace('_', ' ').capitalize()}{roof}   ({x}, {y})", EMBER
    if cell.burning:
        culprit = sim.find(cell.by, ef.Name) if cell.by and sim.has(cell.by) else None
        blame = f", lit by {culprit.text}" if culprit else ""
        yield f"In {cell.flames} flames for {cell.ticks_left} more tick{'s' * (cell.ticks_left != 1)}{blame}", INK
    elif cell.small_flame:
        yield "A small flame is taking hold", INK
    elif (fuel := sim.rules.fuels[cell.liquid or cell.fuel]).burns and not cell.burnt:
        slower = 1 if fuel.liquid else getattr(sim.rules.spread.moisture, cell.moisture)
        crossing = fuel.spreading(-1) * slower
        yield f"{cell.moisture.capitalize()}. Ticks for a big fire to cross: {crossing:g}", INK
    look = sim.look(x, y)
    if look.heat and not cell.burning:
        yield f"{look.heat} °F hotter for the fire", INK
    if look.sight_cells is not None:
        choking = ", and it chokes" * (cell.roofed and look.smoke >= sim.rules.smoke.choking)
        yield f"Smoke: one can see {look.sight_cells} cells{choking}", INK
    for name, gas in sim.rules.gases.items():
        if (amount := layers.gas(name).item()) >= gas.noticed:
            effects = {"harmful": gas.harmful, "flammable": gas.flammable, "explosive": gas.explosive}
            words = [str(amount), *(word for word, least in effects.items() if 0 < least <= amount)]
            yield f"{name.replace('_', ' ').capitalize()}: {', '.join(words)}", INK
    if overlay == "forecast" and (ticks := int(sim.forecast(FORECAST_TICKS, window)[0, 0])):
        yield f"Catches in {ticks} ticks" if ticks > 0 else f"Safe for {FORECAST_TICKS} ticks", INK
    if overlay == "exposure":
        standing, lying = (sim.exposure_map(window, prone=prone)[0, 0] for prone in (False, True))
        yield f"Exposure to lightning: {standing:g} standing, {lying:g} lying", INK


def explain(
    playthrough: Playthrough, cell: tuple[int, int], overlay: str | None, click: str = "Click"
) -> list[tuple[str, Colour]]:
    entities = playthrough.sim.entities_at(*cell)[-MOST_ENTITIES:]
    lines = [line for entity in entities for line in describe(playthrough, entity)]
    lines += _ground(playthrough.sim, *cell, overlay)
    return lines + [(f"{click} for the whole story", FAINT)] * bool(entities)
