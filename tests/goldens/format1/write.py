"""How the files beside this were written, by release 0.1.0 (commit 4e3dc57). They are never written again.

It needs that commit's `src`, `tests/support` and `tests/engine/saves` on the path, and this one's `tests/support` last.
"""

import json
import pickle
import shutil
from pathlib import Path

import msgspec
import test_goldens as runs
from chaos import GRIDS, Chaos
from format1 import FOLDER, USERS_GOLDENS, Bell, Monster, facts, plain

import emberfield as ef
from emberfield.components.base import BUILT_IN, EVENTS
from emberfield.engine.saves.packing import FORMAT
from emberfield.testing import UPDATE_SWITCH

FACTS = {}
OWN_FUEL = {"torch_ticks": 1, "spreading_ticks": 2, "burning_ticks": 21}


@ef.register
class Lamp(ef.Component, frozen=True):
    """A name that a later release may want for itself."""

    oil: int


@ef.register
class Charm(ef.Component, frozen=True):
    power: float
    words: tuple[str, ...] = ()


def recorded(name, sim, play, **options):
    with sim.record(FOLDER / f"{name}.efr", keyframe_ticks=20, **options):
        play(sim)
    sim.save(FOLDER / f"{name}.efs")
    return sim


def everything(sim):
    """At its end, every system that keeps state has some."""
    runs.camp(sim)
    runs.storm(sim)
    sim.set_fuel("wall", ef.Window(0, 0, 6, 5))
    sim.set_fuel("grass", ef.Window(1, 1, 4, 3))
    sim.set_roof(True, ef.Window(0, 0, 6, 5))
    sim.spawn(ef.Position(2, 2), ef.Flammable("light_brush"))
    runs.person(sim, 4, 3, hp=500)
    sim.ignite_area(ef.Window(1, 1, 3, 3))
    sim.set_fuel("forest", ef.Window(8, 0, 6, 2))
    sim.advance(12)
    sim.ignite_area(ef.Window(8, 0, 2, 1))
    sim.pour_water(9, 0, 400)
    sim.set_fuel("forest", (13, 3))
    sim.set_moisture("dry", (13, 3))
    sim.ignite(13, 3)
    sim.strike(7, 9)
    sim.campfire(9, 6, "small")
    sim.explode(12, 8, "6x1//1")
    assert set(sim._capture().systems) == {"Bolts", "Ignition", "Smoke", "Tending", "Terrain", "Weather"}


def own_things(sim):
    """Every fuel in a stripe of its own, an object that holds a cell alight, and the game's components."""
    for place, (name, fuel) in enumerate(sim.rules.fuels.items()):
        (sim.spill if fuel.liquid else sim.set_fuel)(name, ef.Window(place % 16, place // 16 * 2, 1, 2))
    sim.set_fuel("wood", ef.Window(0, 8, 16, 1))
    sim.spawn(ef.Position(1, 8), ef.Flammable("wood"), ef.Fuel(90))
    keeper = sim.spawn(ef.Name("the keeper"), Lamp(3), Charm(0.5, ("ash",)))
    sim.ignite(0, 8, by=keeper)
    sim.advance(12)
    sim.unset(keeper, Lamp)
    sim.advance(12)
    sim.set(keeper, Lamp(2))
    assert sim._capture().ground.held


def without_alcohol(changes):
    """Rules that lack a fuel of their preset, as all of these will once the presets gain one."""
    rules = ef.load_rules(changes)
    fuels = {name: fuel for name, fuel in rules.fuels.items() if name != "alcohol"}
    return msgspec.structs.replace(rules, fuels=fuels)


def write_runs():
    for run in runs.RUNS:
        shutil.copy(runs.GOLDENS / f"{run.__name__}.efr", FOLDER / f"traced_{run.__name__}.efr")
    for number, preset in enumerate(ef.presets()):
        chaos = Chaos(number)
        sim = ef.Simulation(12, 9, seed=number, rules=preset, grid=GRIDS[number % 3], order=("xy", "yx")[number % 2])
        recorded(preset, sim, lambda sim, chaos=chaos: chaos.run(chaos.furnish(sim), 8))
    recorded("everything", ef.Simulation(14, 10, seed=11, rules=runs.QUICK_TURNS), everything)
    fuels = {name: OWN_FUEL | {"glyph": glyph} for name, glyph in zip(("wood", "Lava", "moss"), "w_:", strict=True)}
    changes = {"fuels": fuels | {"grass": {"burning_ticks": 7}}, "smoke": {"opaque": 99}}
    recorded("own_rules", ef.Simulation(16, 9, rules=without_alcohol(changes)), own_things, trace=True)
    full = without_alcohol({"fuels": {"wood": OWN_FUEL}})
    more = {f"own_{number}": full.fuels["wood"] for number in range(64 - len(full.fuels))}
    full = msgspec.structs.replace(full, fuels=full.fuels | more)
    recorded("64_fuels", ef.Simulation(16, 9, rules=full), own_things)
    short = {name: {"spreading_ticks": [4, 2]} for name, fuel in ef.load_rules().fuels.items() if fuel.burns}
    two_sizes = {"spread": {"sizes": [1, 5]}, "fuels": short | {"wood": OWN_FUEL}}
    recorded("two_sizes", ef.Simulation(16, 9, rules=two_sizes), own_things)
    (FOLDER / "cut.efr").write_bytes((FOLDER / "two_sizes.efr").read_bytes()[:-60])


def burning_level():
    door = ef.Ground(thing=(ef.Door(), ef.Flammable("lumber")))
    keg = ef.Ground("grass", thing=(ef.Explosive(fuse_ticks=9), ef.Name("the keg")))
    table = {",": "grass", ";": ef.Ground("grass"), "#": "wall", "o": "oil", "+": door, "0": keg}
    fire = ef.Bridge(["#########", "#,,;;o,,+", "#,,;;o,0#", "#########"], table, roofed=True, seed=3)
    gear = (ef.Item("cloak", "cloth", bonus=-20), ef.Item("mail", "hard_metal", covers=60, kind="armour"))
    monsters = [Monster("the orc", 2, 1, gear, (ef.Abilities(wisdom=0),)), Monster("the rat", 7, 1, (), (ef.Flight(),))]
    wizard = Monster("the wizard", 6, 2)
    fire.update([each.actor() for each in (*monsters, wizard)])
    fire.sim.add_system(Bell())
    fire.ignite(1, 1, by=wizard)
    report = fire.turn([each.actor() for each in monsters], ticks=8)
    for hit in report.damage:
        hit.actor.hp -= hit.amount
    return fire, monsters, report, table


def values():
    """One of every public class that is only data."""
    chaos, sim = Chaos(0), ef.Simulation(14, 10, seed=1)
    sim.set_fuel("grass")
    hero = runs.person(sim, 9, 5)
    sim.ignite(2, 2, by=hero)
    events = sim.advance(7)
    found = [events[-1], ef.Window(1, 2, 3, 4), ef.Ground("grass", "damp", True, "oil", (ef.Door(),))]
    roll = ef.Roll("contact", "1d8", (3,), 3, 10, True)
    found += [roll, ef.Item("cloak", "cloth"), ef.Afflictions(((0, 3),), burns=2)]
    found += [ef.Actor("orc", 1, 2, 3, 4, "the orc", [found[-2]], [ef.Flying()], [(0, 0)])]
    found += [ef.Hit("orc", 3, "contact", "hero", (roll,)), ef.GearChange("orc", "cloak", "damaged", 4)]
    found += [ef.StateChange("orc", "died"), ef.Move("orc", ((1, 2),), "panic"), ef.TileChange(1, 2, "burnt")]
    found += [*ef.log_lines(sim, events)[:1], sim.cell(2, 2), sim.blazes()[0], sim.look(3, 3), sim.weather]
    preview = sim.preview_blast(9, 5, "15x2//3")
    found += [
        preview,
        sim.escape_route(9, 5),
        sim.layers((1, 1, 2, 2)).picture,
        sim.find_fuel(hero, "forest", "summer"),
    ]
    found += [sim.strip_holds(ef.Window(7, 0, 1, 10)), ef.Difference("entity 3", "Health.hp", 1, 2)]
    found += [ef.rules.temperature_risk(120)]
    kinds = [kind for kind in (*BUILT_IN.values(), *EVENTS.values()) if kind is not ef.GroundChanged]
    return found + [chaos.value(sim, "", kind) for kind in kinds]


def write_pickles():
    def dump(name, value, protocol=pickle.DEFAULT_PROTOCOL):
        (FOLDER / f"{name}.pickle").write_bytes(pickle.dumps(value, protocol))

    dump("values", found := values(), 2)
    FACTS["values.pickle"] = plain(found)
    rules = [ef.load_rules(name) for name in ef.presets()] + [ef.Simulation.load(FOLDER / "own_rules.efs").rules]
    dump("rules", {"whole": rules, "parts": [rules[1].harm, rules[1].smoke, rules[-1].fuels, rules[0].spread.wind]})
    fire, monsters, report, table = burning_level()
    dump("game", {"fire": fire, "monsters": monsters, "report": report, "table": table})
    (FOLDER / "game.json").write_text(json.dumps(fire.to_json(lambda monster: monster.name)))
    FACTS["game"] = {
        "sim": facts(fire.sim),
        "story": fire.story(monsters[0]),
        "hits": [[hit.actor.name, hit.amount, hit.kind, hit.by.name] for hit in report.damage],
    }
    scenario, chronicle = ef.load_scenario("firebreak"), ef.Chronicle()
    sim = scenario.start()
    with sim.record() as recording:
        chronicle.add(sim, sim.advance(3))
    errors = [ef.EmberfieldError("no"), ef.Divergence(4, [ef.Difference("tick", "", 1, 2)], "Spread", ["a note"])]
    scripted = [ef.load_scenario(name).start() for name in ("grassfire", "campfire")]
    held = {"scenario": scenario, "sim": sim, "recording": recording, "chronicle": chronicle, "errors": errors}
    dump("scenario", held | {"scripted": scripted}, 5)
    with sim.record() as rest:
        sim.advance(scenario.ticks)
    FACTS["scenario.pickle"] = [[tick, name] for tick, name, _ in rest.commands()]


if __name__ == "__main__":
    import os

    assert FORMAT == 1 and not (FOLDER / "facts.json").exists()
    write_runs()
    write_pickles()
    os.environ[UPDATE_SWITCH] = "1"
    for name, test in USERS_GOLDENS.items():
        test(FOLDER / name)
    for path in sorted(Path(FOLDER).glob("*.ef?")):
        saved = ef.open_saved(path)
        twin = path.suffix == ".efr" and path.with_suffix(".efs").exists()
        if not twin:
            FACTS[path.name] = facts(saved.verify() if isinstance(saved, ef.Recording) else saved)
    lines = [f"{json.dumps(name)}:{json.dumps(each, separators=(',', ':'))}" for name, each in FACTS.items()]
    (FOLDER / "facts.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
