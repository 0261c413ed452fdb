"""A call of everything that is public on `Simulation`. A case's name begins with the attribute that it times."""

import copy
from collections.abc import Callable
from operator import attrgetter

import numpy as np

import emberfield as ef

from .scenes import Turn

Case = Callable[[ef.Simulation, Turn], object]
VIEW = ef.Window(0, 0, 40, 25)
TIMED_AS_TICKS = {"step", "advance", "run_until_idle"}


@ef.register
class Rumbled(ef.Event, frozen=True):
    pass


def _read(*names: str) -> dict[str, Case]:
    return {name: lambda sim, turn, name=name: getattr(sim, name) for name in names}


def _layers(window: ef.Window | None) -> dict[str, Case]:
    arrays = [name for name in dir(ef.Layers) if isinstance(getattr(ef.Layers, name), property)]
    readers = {name: attrgetter(name) for name in arrays} | {"path_cost": ef.Layers.path_cost}
    return {
        f"layers {name}{' of a window' if window else ''}": lambda sim, turn, read=read: read(sim.layers(window))
        for name, read in readers.items()
    }


def _enter_world(sim: ef.Simulation, turn: Turn) -> None:
    with sim.world():
        pass


def _pour_and_light(sim: ef.Simulation, turn: Turn) -> None:
    sim.spill("oil", turn.scatter)
    sim.ignite_area(turn.scatter)


LOCAL: dict[str, Case] = {
    **_read("width", "height", "grid", "order", "seed", "rules", "tick", "idle", "cells_alight"),
    **_read("wind", "weather", "storm", "fuel_names", "cover_names"),
    **_layers(VIEW),
    "afflictions": lambda sim, turn: sim.afflictions(turn.person),
    "burning_items": lambda sim, turn: sim.burning_items(turn.person),
    "campfire_lights": lambda sim, turn: sim.campfire_lights(turn.fire, turn.x, turn.y),
    "campfire_seen": lambda sim, turn: sim.campfire_seen(turn.fire, turn.x, turn.y),
    "can_cook": lambda sim, turn: sim.can_cook(turn.fire),
    "can_spot": lambda sim, turn: sim.can_spot(turn.person),
    "cell": lambda sim, turn: sim.cell(*turn.flames),
    "chore_of": lambda sim, turn: sim.chore_of(turn.person),
    "components": lambda sim, turn: sim.components(turn.person),
    "cover_map of a window": lambda sim, turn: sim.cover_map(VIEW),
    "entities of a rare kind": lambda sim, turn: sim.entities(ef.Position, ef.Crew),
    "entities_at": lambda sim, turn: sim.entities_at(turn.x, turn.y),
    "exposure": lambda sim, turn: sim.exposure(turn.person),
    "exposure_map of a window": lambda sim, turn: sim.exposure_map(VIEW),
    "felt_temperature": lambda sim, turn: sim.felt_temperature(turn.person),
    "find": lambda sim, turn: sim.find(turn.person, ef.Fire),
    "get": lambda sim, turn: sim.get(turn.person, ef.Health),
    "has": lambda sim, turn: sim.has(turn.person, ef.Gear),
    "height_map of a window": lambda sim, turn: sim.height_map(VIEW),
    "look": lambda sim, turn: sim.look(*turn.flames),
    "preview_blast": lambda sim, turn: sim.preview_blast(turn.x, turn.y, "6x2//2"),
    "preview_detonation": lambda sim, turn: sim.preview_detonation(turn.keg),
    "sight_range": lambda sim, turn: sim.sight_range(*turn.flames),
    "warmth_at": lambda sim, turn: sim.warmth_at(turn.x, turn.y),
    "warmth_of": lambda sim, turn: sim.warmth_of(turn.person),
    "disc": lambda sim, turn: sim.disc(turn.x, turn.y, 3),
    "ray": lambda sim, turn: sim.ray(turn.x, turn.y, turn.x + 8, turn.y + 3),
    "cone": lambda sim, turn: sim.cone(turn.x, turn.y, 135, 6),
    "is_burning": lambda sim, turn: sim.is_burning(turn.person),
    "world": _enter_world,
    # Commands, in an order that leaves each something to do.
    "spawn": lambda sim, turn: sim.spawn(ef.Position(turn.x, turn.y + 1), ef.Health(9, 9)),
    "set": lambda sim, turn: sim.set(turn.person, ef.Name("Ash"), ef.Armour(3)),
    "unset": lambda sim, turn: sim.unset(turn.person, ef.Name),
    "unset_named": lambda sim, turn: sim.unset_named(turn.person, "Armour"),
    "find_fuel": lambda sim, turn: sim.find_fuel(turn.person, "forest", "summer"),
    "gather_fuel": lambda sim, turn: sim.gather_fuel(turn.fire, turn.person),
    "clear_site": lambda sim, turn: sim.clear_site(turn.fire, turn.friend),
    "stop_work": lambda sim, turn: sim.stop_work(turn.person),
    "light_campfire": lambda sim, turn: sim.light_campfire(turn.unlit, turn.person),
    "refuel": lambda sim, turn: sim.refuel(turn.fire),
    "put_out_campfire": lambda sim, turn: sim.put_out_campfire(turn.fire, turn.friend),
    "campfire": lambda sim, turn: sim.campfire(turn.x + 5, turn.y + 5),
    "lay_campfire": lambda sim, turn: sim.lay_campfire(turn.x + 6, turn.y + 6),
    "afflict": lambda sim, turn: sim.afflict(turn.person, ef.Afflictions(burning=((0, 5),))),
    "smother": lambda sim, turn: sim.smother(turn.person, turn.friend),
    "afflict with burns": lambda sim, turn: sim.afflict(turn.person, ef.Afflictions(burning=((0, 5),), burns=3)),
    "drop_and_roll": lambda sim, turn: sim.drop_and_roll(turn.person),
    "drop_item": lambda sim, turn: sim.drop_item(turn.person, "boots"),
    "revive": lambda sim, turn: sim.revive(turn.person),
    "move": lambda sim, turn: sim.move(turn.person, turn.x, turn.y + 2),
    "update_creatures": lambda sim, turn: sim.update_creatures([(turn.person, turn.x, turn.y, 10**5, 10**6, None)]),
    "stand_by": lambda sim, turn: sim.stand_by(turn.friend, turn.fire, 10),
    "bed_down": lambda sim, turn: sim.bed_down(turn.friend, turn.fire),
    "hurt": lambda sim, turn: sim.hurt(turn.person, "1d6", "poison"),
    "set_item_alight": lambda sim, turn: sim.set_item_alight(turn.person, 0, 5),
    "set_alight": lambda sim, turn: sim.set_alight(turn.person),
    "set_conscious": lambda sim, turn: sim.set_conscious(turn.friend, False),
    "crew": lambda sim, turn: sim.crew(turn.x + 6, turn.y, 5),
    "send_crew": lambda sim, turn: sim.send_crew(turn.crew, (turn.x, turn.y)),
    "dig_firebreak": lambda sim, turn: sim.dig_firebreak(turn.crew, turn.plot),
    "set_temperature": lambda sim, turn: sim.set_temperature(40 + turn.x),
    "set_time": lambda sim, turn: sim.set_time(turn.x % 24),
    "set_gusts": lambda sim, turn: sim.set_gusts(turn.x),
    "set_cover": lambda sim, turn: sim.set_cover("grove", turn.plot),
    "set_height": lambda sim, turn: sim.set_height(9, turn.plot),
    "set_fuel": lambda sim, turn: sim.set_fuel("forest", (turn.x, turn.y)),
    "set_fuel of a window": lambda sim, turn: sim.set_fuel("light_brush", turn.plot),
    "set_moisture": lambda sim, turn: sim.set_moisture("damp", (turn.x, turn.y)),
    "set_roof": lambda sim, turn: sim.set_roof(True, (turn.x + 3, turn.y)),
    "run_command": lambda sim, turn: sim.run_command("set_moisture", {"moisture": "dry", "where": [turn.x, turn.y]}),
    "spill": lambda sim, turn: sim.spill("oil", (turn.x + 1, turn.y + 3)),
    "ignite": lambda sim, turn: sim.ignite(turn.x + 1, turn.y + 3),
    "strike": lambda sim, turn: sim.strike(turn.x, turn.y),
    "detonate": lambda sim, turn: sim.detonate(turn.keg),
    "explode": lambda sim, turn: sim.explode(turn.x, turn.y, "6x2//2"),
    "ignite_area": lambda sim, turn: sim.ignite_area(turn.plot),
    "extinguish": lambda sim, turn: sim.extinguish(turn.fire),
    "pour_water": lambda sim, turn: sim.pour_water(turn.x, turn.y, 200),
    "douse": lambda sim, turn: sim.douse(turn.flames),
    "firebreak": lambda sim, turn: sim.firebreak(turn.plot),
    "roll": lambda sim, turn: sim.roll("2d6", turn.person, "luck"),
    "emit": lambda sim, turn: sim.emit(Rumbled(0)),
    "mark_danger": lambda sim, turn: sim.mark_danger(turn.plot, ticks=5),
    "release": lambda sim, turn: sim.release("poison", turn.plot, 200),
    "mop_up": lambda sim, turn: sim.mop_up(turn.plot),
    "flame": lambda sim, turn: sim.flame(turn.plot, 2),
    "set_fuel to water": lambda sim, turn: sim.set_fuel("water", turn.plot),
    "shock": lambda sim, turn: sim.shock((turn.x, turn.y), "2d6"),
    "freeze": lambda sim, turn: sim.freeze(turn.plot),
    "set_fuel to lava": lambda sim, turn: sim.set_fuel("lava", (turn.x + 7, turn.y + 1)),
    "remove": lambda sim, turn: sim.remove(turn.friend),
    "add_system": lambda sim, turn: sim.add_system(ef.GameSystem()),
}
"""Those whose work is the same on a map of any size."""

WHOLE: dict[str, Case] = {
    **_read("burning", "burnt", "fuel"),
    **_layers(None),
    "blazes": lambda sim, turn: sim.blazes(),
    "in_gas": lambda sim, turn: sim.in_gas(),
    "each": lambda sim, turn: sim.each(ef.Health),
    "entities": lambda sim, turn: sim.entities(),
    "exposure_map": lambda sim, turn: sim.exposure_map(),
    "escape_route": lambda sim, turn: sim.escape_route(*turn.flames, ticks=5),
    "forecast": lambda sim, turn: sim.forecast(3),
    "preview_torch": lambda sim, turn: sim.preview_torch(turn.x, turn.y, 3),
    "people_needed": lambda sim, turn: sim.people_needed(at=turn.flames),
    "strip_holds": lambda sim, turn: sim.strip_holds(turn.plot, protect=(turn.x - 1, 0), ticks=3),
    "digest": lambda sim, turn: sim.digest(),
    "to_bytes": lambda sim, turn: sim.to_bytes(),
    "from_bytes": lambda sim, turn: ef.Simulation.from_bytes(turn.file.read_bytes()),
    "load": lambda sim, turn: ef.Simulation.load(turn.file),
    "save": lambda sim, turn: sim.save(turn.file.with_suffix(".copy")),
    "record": lambda sim, turn: sim.record().close(),
    "copy": lambda sim, turn: copy.deepcopy(sim),
    "set_wind": lambda sim, turn: sim.set_wind(turn.x, towards=10 * turn.x),
    "set_rain": lambda sim, turn: sim.set_rain("light" if turn.x % 8 == 7 else "heavy"),
    "set_storm": lambda sim, turn: sim.set_storm(turn.x),
    "set_heights": lambda sim, turn: sim.set_heights(turn.scatter.astype(np.uint8)),
    "set_height_bytes": lambda sim, turn: sim.set_height_bytes(turn.scatter.tobytes()),
    "set_roof of a mask": lambda sim, turn: sim.set_roof(True, turn.scatter),
    "set_fuel of a mask": lambda sim, turn: sim.set_fuel("grass", turn.scatter),
    "ignite_area of a mask": lambda sim, turn: sim.ignite_area(turn.scatter),
    "flame of a mask": lambda sim, turn: sim.flame(turn.scatter),
    "freeze of a mask": lambda sim, turn: sim.freeze(turn.scatter),
    "release of a mask": lambda sim, turn: sim.release("poison", turn.scatter, 200),
    "douse of a mask": lambda sim, turn: sim.douse(turn.scatter),
    "spill of a mask, and light it": _pour_and_light,
}
"""Those whose work grows with the map, its fire or its crowd."""


def check_complete() -> None:
    public = {name for name in dir(ef.Simulation) if not name.startswith("_")}
    if missing := public - {name.split()[0] for name in LOCAL | WHOLE} - TIMED_AS_TICKS:
        raise LookupError(f"{__file__} has no case for Simulation's {', '.join(sorted(missing))}")
