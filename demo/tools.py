"""What a click on the map can do."""

from collections.abc import Callable
from typing import NamedTuple

import emberfield as ef

Point = tuple[int, int]
MOST_RADIUS = 12

_CLOTHES = (ef.Item("cloak", "cloth", covers=40), ef.Item("tunic", "cloth"), ef.Item("boots", "leather", covers=10))
CREATURES: dict[str, tuple[ef.Component, ...]] = {
    "villager": (ef.Name("villager"), ef.Health(24, 24), ef.Gear(_CLOTHES), ef.Flight("clever")),
    "deer": (ef.Name("deer"), ef.Health(14, 14), ef.Flight("animal")),
    "knight": (
        ef.Name("knight"),
        ef.Health(45, 45),
        ef.Armour(8, metal=True),
        ef.Gear((_CLOTHES[0], ef.Item("mail", "hard_metal", kind="armour"))),
    ),
    "daydreamer": (ef.Name("daydreamer"), ef.Health(40, 40), ef.Abilities(wisdom=3), ef.Gear(_CLOTHES)),
}
THINGS: dict[str, tuple[ef.Component, ...]] = {
    "keg": (ef.Name("keg"), ef.Explosive("15x2//3"), ef.Flammable("light_brush")),
    "crate": (ef.Name("crate"), ef.Flammable("lumber")),
    "door": (ef.Name("door"), ef.Door(), ef.Flammable("lumber")),
}
_CHARGES = {"dangerous": "15x2//3", "weak": "10x1//2", "deadly": "20x3//5"}
_CREWS = {"20 shovels": (20, "shovels"), "5 shovels": (5, "shovels"), "20 buckets": (20, "buckets")}


class Tool(NamedTuple):
    label: str
    key: str
    icon: str
    tip: str
    use: Callable[[ef.Simulation, list[Point], str], object] | None
    """Given the cells and the choice. The hand has none: it moves the map."""
    choices: Callable[[ef.Simulation], list[str]] = lambda sim: []
    brush: bool = False
    drags: bool = False


def _torch(sim: ef.Simulation, cells: list[Point], choice: str) -> None:
    if len(cells) == 1:
        sim.ignite(*cells[0])
    else:
        sim.ignite_area(cells)


def _build(sim: ef.Simulation, cells: list[Point], choice: str) -> None:
    if choice == "wall":
        sim.set_fuel("wall", cells)
    else:
        sim.set_roof(choice == "roof", cells)


def _water(sim: ef.Simulation, cells: list[Point], choice: str) -> None:
    if choice == "douse":
        sim.douse(cells)
    elif choice == "pond":
        sim.set_fuel("water", cells)
    else:
        sim.set_moisture("damp" if choice == "dampen" else "dry", cells)


def _spawn(sim: ef.Simulation, cells: list[Point], choice: str) -> None:
    if sim.cell(*cells[0]).solid:
        raise ef.EmberfieldError(f"There is no room for a {choice} in a wall.")
    sim.spawn(ef.Position(*cells[0]), *(CREATURES | THINGS)[choice])


def _remove(sim: ef.Simulation, cells: list[Point], choice: str) -> None:
    if not (entities := sim.entities_at(*cells[0])):
        raise ef.EmberfieldError("There is nothing there to remove.")
    sim.remove(entities[-1])


def _fuels(sim: ef.Simulation, liquid: bool) -> list[str]:
    """The quickest to catch come first, but for oil, which is the usual liquid."""
    fuels = {name: fuel for name, fuel in sim.rules.fuels.items() if fuel.burns and fuel.liquid == liquid}
    return sorted(fuels, key=lambda name: (fuels[name].torch_ticks or 0, name != "oil"))


TOOLS = {
    "torch": Tool("Torch", "1", "torch", "Light a cell, or drag a line of fire.", _torch, drags=True),
    "fuel": Tool(
        "Fuel", "2", "tree", "Paint fresh ground.", lambda sim, cells, fuel: sim.set_fuel(fuel, cells),
        lambda sim: [*_fuels(sim, False), "bare"], brush=True,
    ),
    "wall": Tool(
        "Wall", "3", "wall", "Walls stop heat and blasts. Roofs keep smoke in.", _build,
        lambda sim: ["wall", "roof", "no roof"], brush=True,
    ),
    "water": Tool(
        "Water", "4", "water", "Put fire out and leave the ground wet.", _water,
        lambda sim: ["douse", "dampen", "dry", "pond"], brush=True,
    ),
    "oil": Tool(
        "Oil", "5", "oil", "Lay a trail that fire races along, even over water.",
        lambda sim, cells, liquid: sim.spill(liquid, cells), lambda sim: _fuels(sim, True), brush=True,
    ),
    "firebreak": Tool(
        "Firebreak", "6", "shovel", "Clear the fuel from the fire's path.",
        lambda sim, cells, _: sim.firebreak(cells), brush=True,
    ),
    "campfire": Tool(
        "Campfire", "7", "campfire", "Warmth and light. Left alone on grass, it escapes.",
        lambda sim, cells, size: sim.campfire(*cells[0], size), lambda sim: ["medium", "small", "large"],
    ),
    "creature": Tool(
        "Creature", "8", "person", "Villagers and deer flee; the other two stay put.", _spawn,
        lambda sim: list(CREATURES),
    ),
    "crew": Tool(
        "Crew", "9", "crew", "A crew walks to the nearest fire and fights it.",
        lambda sim, cells, crew: sim.crew(*cells[0], *_CREWS[crew]), lambda sim: list(_CREWS),
    ),
    "keg": Tool("Keg", "0", "keg", "A keg goes off when fire or a blast reaches it.", _spawn, lambda sim: list(THINGS)),
    "blast": Tool(
        "Blast", "b", "blast", "Set off a charge.",
        lambda sim, cells, charge: sim.explode(*cells[0], _CHARGES[charge]), lambda sim: list(_CHARGES),
    ),
    "lightning": Tool("Lightning", "l", "bolt", "Call down a bolt.", lambda sim, cells, _: sim.strike(*cells[0])),
    "remove": Tool("Remove", "x", "cross", "Take away a creature or a thing.", _remove),
    "hand": Tool("Look", "v", "hand", "Drag the map. The right button does that with any tool.", None),
}  # fmt: skip


def stroke(start: Point, end: Point, radius: int) -> list[Point]:
    """The cells under a round brush that moves along a line. They touch by their sides, so fire finds no gap."""
    (x, y), steps = start, abs(end[0] - start[0]) + abs(end[1] - start[1])
    line = [start]
    for step in range(1, steps + 1):
        across = round(abs(end[0] - x) * step / steps)
        line.append((x + across * (1 if end[0] > x else -1), y + (step - across) * (1 if end[1] > y else -1)))
    span = range(-radius, radius + 1)
    disc = [(dx, dy) for dx in span for dy in span if dx * dx + dy * dy <= radius * (radius + 0.6)]
    return sorted({(x + dx, y + dy) for x, y in line for dx, dy in disc})
