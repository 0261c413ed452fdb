"""What a click on the map can do."""

import math
from collections.abc import Callable
from typing import NamedTuple

import msgspec
import numpy as np

import emberfield as ef

from .art.paint import Array
from .catalogue import CREATURES, DOORS, EVERYTHING, THINGS

MOST_RADIUS = 12
_CHARGES = {"dangerous": "15x2//3", "weak": "10x1//2", "deadly": "20x3//5"}
_ROOFS = ("roof", "thatch", "no roof")
FLAME_TICKS = 6
FIREBALL_CELLS = 2.5
SHOCK_DICE = "3d6"
GAS_AMOUNT = 400
_SUBSTANTIAL = (
    ef.Health, ef.Flammable, ef.Door, ef.Explosive, ef.Campfire, ef.Crew, ef.Metal, ef.Lamp, ef.Vent, ef.Gear,
)  # fmt: skip
_CREWS = {"20 shovels": (20, "shovels"), "5 shovels": (5, "shovels"), "20 buckets": (20, "buckets")}


class Stroke(NamedTuple):
    """One use of a tool."""

    cells: Array
    """Rows of x and y."""
    choice: str
    x: int
    y: int
    """The cell under the pointer."""
    start: tuple[int, int]
    """Where the drag began."""


class Tool(NamedTuple):
    label: str
    key: str
    icon: str
    tip: str
    use: Callable[[ef.Simulation, Stroke], object] | None
    """Looking has none: it moves the map, and picks whose story to tell."""
    choices: Callable[[ef.Simulation], list[str]] = lambda sim: []
    radius: int | None = None
    """Of its brush, at first. A tool that has one also takes the other shapes."""
    drags: bool = False
    shoots: bool = False
    """Whether it is dragged from one cell towards another."""
    aims: bool = False
    """Whether it is for whoever is drawn under the pointer, and not for the ground behind them."""


def _under(sim: ef.Simulation, layer: Array, cells: Array) -> Array:
    xs, ys = cells.T
    return np.asarray(layer[xs, ys] if sim.order == "xy" else layer[ys, xs])


def _occupants(sim: ef.Simulation, cells: Array) -> list[int]:
    places = sim.each(ef.Position)
    codes = [place.y * sim.width + place.x for place in places.values()]
    inside = np.isin(codes, cells[:, 1] * sim.width + cells[:, 0])
    return [entity for entity, is_inside in zip(places, inside, strict=True) if is_inside]


def _is_in_the_way(sim: ef.Simulation, entity: int) -> bool:
    """The ashes of a door or a crate are not."""
    name = sim.find(entity, ef.Name)
    return not (name and name.text in EVERYTHING) or any(sim.has(entity, kind) for kind in _SUBSTANTIAL)


def _torch(sim: ef.Simulation, stroke: Stroke) -> None:
    if len(stroke.cells) == 1:
        sim.ignite(stroke.x, stroke.y)
    else:
        sim.ignite_area(stroke.cells)


def _build(sim: ef.Simulation, stroke: Stroke) -> None:
    """A wall goes round whoever and whatever is in its way."""
    if stroke.choice in _ROOFS:
        sim.set_roof(stroke.choice != "no roof", stroke.cells, thatched=stroke.choice == "thatch")
        return
    places = [sim.get(each, ef.Position) for each in _occupants(sim, stroke.cells) if _is_in_the_way(sim, each)]
    taken = [place.y * sim.width + place.x for place in places]
    free = stroke.cells[~np.isin(stroke.cells[:, 1] * sim.width + stroke.cells[:, 0], taken)]
    if not len(free):
        raise ef.EmberfieldError("There is something in the way of the wall.")
    for ashes in _occupants(sim, free):
        sim.remove(ashes)
    sim.set_fuel(stroke.choice, free)


def _door(sim: ef.Simulation, stroke: Stroke) -> None:
    _, choice, x, y, _ = stroke
    for entity in sim.entities_at(x, y):
        if door := sim.find(entity, ef.Door):
            sim.set(entity, msgspec.structs.replace(door, open=not door.open))
            return
    if any(_is_in_the_way(sim, each) for each in sim.entities_at(x, y)):
        raise ef.EmberfieldError("There is something in the way of the door.")
    for ashes in sim.entities_at(x, y):
        sim.remove(ashes)
    if sim.cell(x, y).solid:
        sim.set_fuel("bare", (x, y))
    sim.spawn(ef.Position(x, y), *DOORS[choice])


def _water(sim: ef.Simulation, stroke: Stroke) -> None:
    if stroke.choice == "douse":
        sim.douse(stroke.cells)
    elif stroke.choice == "pond":
        sim.set_fuel("water", stroke.cells)
    else:
        sim.set_moisture("damp" if stroke.choice == "dampen" else "dry", stroke.cells)


def _spawn(sim: ef.Simulation, stroke: Stroke) -> None:
    if sim.cell(stroke.x, stroke.y).solid:
        raise ef.EmberfieldError(f"There is no room for a {stroke.choice} in a wall.")
    sim.spawn(ef.Position(stroke.x, stroke.y), *EVERYTHING[stroke.choice])


def _crew(sim: ef.Simulation, stroke: Stroke) -> None:
    sim.set(sim.crew(stroke.x, stroke.y, *_CREWS[stroke.choice]), ef.Name("crew"))


def _spill(sim: ef.Simulation, stroke: Stroke) -> None:
    if stroke.choice == "mop up":
        sim.mop_up(stroke.cells)
    else:
        sim.spill(stroke.choice, stroke.cells)


def _living(sim: ef.Simulation, entities: list[int]) -> list[int]:
    return [each for each in entities if sim.has(each, ef.Health) and not sim.has(each, ef.Dead)]


def _spell(sim: ef.Simulation, stroke: Stroke) -> None:
    if stroke.choice == "flame":
        sim.flame(stroke.cells, FLAME_TICKS)
    elif stroke.choice == "frost":
        sim.freeze(stroke.cells)
    elif stroke.choice == "shock":
        sim.shock(stroke.cells, SHOCK_DICE)
    elif not any([sim.set_alight(entity) for entity in _living(sim, _occupants(sim, stroke.cells))]):  # noqa: C419
        raise ef.EmberfieldError("There is nobody there who can burn.")


def _wand(sim: ef.Simulation, stroke: Stroke) -> None:
    """Whoever stands where the drag began is to blame."""
    target = stroke.x, stroke.y
    caster = next(iter(_living(sim, sim.entities_at(*stroke.start))), None)
    if stroke.choice == "fireball":
        cells = sim.disc(*[stroke.start, *sim.ray(*stroke.start, *target)][-1], FIREBALL_CELLS)
    elif target == stroke.start:
        raise ef.EmberfieldError("Drag from where it is cast towards where it should go.")
    elif stroke.choice == "ray":
        cells = sim.ray(*stroke.start, *target)
    else:
        cells = sim.cone(*stroke.start, target, min(math.dist(stroke.start, target), 200), 60)
    sim.flame(cells, 2, by=caster)


def _gas(sim: ef.Simulation, stroke: Stroke) -> None:
    if stroke.choice in sim.rules.every_gas:
        sim.release(stroke.choice, stroke.cells, GAS_AMOUNT)
    elif not (
        sim.cell(stroke.x, stroke.y).solid or any(sim.has(each, ef.Vent) for each in _occupants(sim, stroke.cells))
    ):
        gas = stroke.choice.removesuffix(" vent")
        sim.spawn(ef.Position(stroke.x, stroke.y), ef.Name(stroke.choice.replace("_", " ")), ef.Vent(gas))
    else:
        raise ef.EmberfieldError("There is no room for a vent there.")


def _gases(sim: ef.Simulation) -> list[str]:
    gases = sorted(sim.rules.every_gas, key=lambda name: not sim.rules.every_gas[name].flammable)
    return gases + [f"{gas} vent" for gas in gases]


def _remove(sim: ef.Simulation, stroke: Stroke) -> None:
    """One cell loses only the last thing that was put in it."""
    entities = _occupants(sim, stroke.cells)
    for entity in entities[-1:] if len(stroke.cells) == 1 else entities:
        sim.remove(entity)
    if entities and len(stroke.cells) == 1:
        return
    layers = sim.layers()
    walls = stroke.cells[_under(sim, layers.solid, stroke.cells)]
    liquid = np.array([sim.rules.fuels[name].liquid for name in sim.fuel_names])
    spills = stroke.cells[liquid[_under(sim, layers.surface, stroke.cells)]]
    roofs = stroke.cells[_under(sim, layers.roofed, stroke.cells)]
    if len(walls):
        sim.set_fuel("bare", walls)
    elif len(spills):
        sim.mop_up(spills)
    elif len(roofs) and not entities:
        sim.set_roof(False, roofs)
    elif not entities:
        raise ef.EmberfieldError("There is nothing there to remove.")


def _grounds(sim: ef.Simulation) -> list[str]:
    """The quickest to catch come first, and what does not burn last."""
    fuels = {name: fuel for name, fuel in sim.rules.fuels.items() if not (fuel.liquid or fuel.solid)}
    return sorted(fuels, key=lambda name: (name != "grass", not fuels[name].burns, fuels[name].torch_ticks or 0))


def _walls(sim: ef.Simulation) -> list[str]:
    walls = [name for name, fuel in sim.rules.fuels.items() if fuel.solid]
    return [*sorted(walls, key=lambda name: name != "wall"), *_ROOFS]


def _liquids(sim: ef.Simulation) -> list[str]:
    return sorted((name for name, fuel in sim.rules.fuels.items() if fuel.liquid), key=lambda name: name != "oil")


TOOLS = {
    "look": Tool("Look", "v", "hand", "Click anyone for their story. Drag to move the map.", None, aims=True),
    "torch": Tool("Torch", "1", "torch", "Light a cell, or drag a line of fire.", _torch, drags=True),
    "fuel": Tool(
        "Ground", "2", "tree", "Paint fresh ground.",
        lambda sim, stroke: sim.set_fuel(stroke.choice, stroke.cells), _grounds, radius=1,
    ),
    "wall": Tool("Wall", "3", "wall", "Walls stop heat and blasts. Roofs keep smoke in.", _build, _walls, radius=0),
    "door": Tool(
        "Door", "o", "door", "Put a door in a wall, or open or shut one.", _door, lambda sim: list(DOORS),
    ),
    "water": Tool(
        "Water", "4", "water", "Put fire out and leave the ground wet.", _water,
        lambda sim: ["douse", "dampen", "dry", "pond"], radius=1,
    ),
    "oil": Tool(
        "Oil", "5", "oil", "Lay a trail that fire races along, even over water.",
        _spill, lambda sim: [*_liquids(sim), "mop up"], radius=0,
    ),
    "firebreak": Tool(
        "Firebreak", "6", "shovel", "Clear the fuel from the fire's path.",
        lambda sim, stroke: sim.firebreak(stroke.cells), radius=1,
    ),
    "campfire": Tool(
        "Campfire", "7", "campfire", "Warmth and light. Left alone on grass, it escapes.",
        lambda sim, stroke: sim.campfire(stroke.x, stroke.y, stroke.choice), lambda sim: ["medium", "small", "large"],
    ),
    "creature": Tool(
        "Creature", "8", "person", "Most flee. Point at one to learn more.", _spawn, lambda sim: list(CREATURES),
    ),
    "crew": Tool(
        "Crew", "9", "crew", "A crew walks to the nearest fire and fights it.",
        _crew, lambda sim: list(_CREWS),
    ),
    "thing": Tool(
        "Thing", "0", "keg", "A keg goes off when fire or a blast reaches it.", _spawn, lambda sim: list(THINGS),
    ),
    "blast": Tool(
        "Blast", "b", "blast", "Set off a charge.",
        lambda sim, stroke: sim.explode(stroke.x, stroke.y, _CHARGES[stroke.choice]), lambda sim: list(_CHARGES),
    ),
    "lightning": Tool(
        "Lightning", "l", "bolt", "Call down a bolt.", lambda sim, stroke: sim.strike(stroke.x, stroke.y), aims=True,
    ),
    "spell": Tool(
        "Spell", "m", "frost", "Flames without fuel, frost, or a shock through water.", _spell,
        lambda sim: ["flame", "frost", "shock", "set alight"], radius=1,
    ),
    "wand": Tool(
        "Wand", "z", "wand", "Drag from the caster towards the target.", _wand,
        lambda sim: ["fireball", "ray", "breath"], shoots=True, aims=True,
    ),
    "gas": Tool("Gas", "g", "cloud", "A roof keeps it in. Any flame lights swamp gas.", _gas, _gases, radius=1),
    "remove": Tool(
        "Remove", "x", "cross", "Take away a creature or a thing, or else a wall, a spill or a roof.", _remove,
        radius=0, aims=True,
    ),
}  # fmt: skip
