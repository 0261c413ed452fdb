"""The scenes of docs/rules/meetings.md: how to make each source, subject and quencher, and what to look for."""

import functools
from collections.abc import Callable
from typing import NamedTuple, get_args

import emberfield as ef
from emberfield.rules.blasts import BlastKind

HERE, NEXT, AWAY = (3, 2), (2, 2), (6, 0)
CHARGE = "20x3//5"
LONG = 4000
"""Ticks: any one cell has caught and burnt out by then."""
SPELL_TICKS = 12
THIN = 60
PAPER = ef.Gear((ef.Item("scroll", "paper", bonus=-20),))
CLOAK = ef.Gear((ef.Item("cloak", "leather", bonus=-20),))


@functools.cache
def rules_of(preset):
    """Roughness would blur the line between a source that lasts long enough and one that does not."""
    return ef.Simulation(1, 1, rules={"base": preset, "spread": {"roughness": 0}}).rules


def empty(preset):
    return ef.Simulation(7, 5, rules=rules_of(preset))


def creature(sim, at, *more):
    """It fails every check, stays where it is put, and outlasts any fire."""
    feeble = ef.Abilities(constitution=0, wisdom=0, reflexes=0)
    return sim.spawn(ef.Position(*at), ef.Health(100_000, 100_000), feeble, ef.Steered(), *more)


def lay(sim, fuel, at):
    if sim.rules.fuels[fuel].liquid:
        sim.spill(fuel, at)
    else:
        sim.set_fuel(fuel, at)


def wait_for(sim, happened):
    for _ in range(LONG):
        if happened():
            return
        sim.step()
    raise AssertionError("the source never caught")


# Sources


class Source(NamedTuple):
    make: Callable
    """Of the simulation and a cell. It returns the entity that burns, if there is one."""
    stands: str
    """As "ground", a "liquid", a "thing" or a "campfire"; "nearby"; or it is "aimed" at a subject that is there."""
    fuel: str | None = None


def burning_ground(fuel):
    def make(sim, at):
        lay(sim, fuel, at)
        sim.ignite(*at)
        sim.advance(int(sim.rules.fuels[fuel].torch_ticks or 0))
        assert sim.cell(*at).burning

    return make


def carried_in(light):
    """Something that is lit out of the way, and then put in its place."""

    def make(sim, at):
        entity = light(sim)
        sim.set(entity, ef.Position(*at))
        return entity

    return make


def through_flame(sim, entity):
    sim.flame(AWAY)
    wait_for(sim, lambda: sim.is_burning(entity) or sim.has(entity, ef.Primed))
    return entity


def alight(sim):
    sim.set_alight(entity := creature(sim, AWAY))
    return entity


def keg(sim, at):
    sim.detonate(sim.spawn(ef.Position(*at), ef.Explosive(CHARGE)))


def cloud(gas, amount, lit=False):
    def make(sim, at):
        sim.set_roof()
        sim.release(gas, ef.Window(at[0] - 1, at[1] - 1, 3, 3), amount)
        if lit:
            sim.spawn(ef.Position(at[0] + 1, at[1]), ef.Lamp())

    return Source(make, "aimed")


def thing(*components):
    return Source(carried_in(lambda sim: through_flame(sim, sim.spawn(ef.Position(*AWAY), *components))), "thing")


@functools.cache
def sources(preset):
    rules = rules_of(preset)
    found = {
        "torch": Source(lambda sim, at: sim.ignite_area(at), "aimed"),
        "flame": Source(lambda sim, at: sim.flame(at, SPELL_TICKS), "aimed"),
        "strike": Source(lambda sim, at: sim.strike(*at), "aimed"),
        "shock": Source(lambda sim, at: sim.shock(at, "2d6"), "aimed"),
        "keg": Source(keg, "aimed"),
        "burning crate": thing(ef.Flammable("lumber"))._replace(fuel="lumber"),
        "burning heap": thing(CLOAK),
        "lit fuse": thing(ef.Explosive("1x1//1", "acid", fuse_ticks=2 * LONG)),
        "burning gear": Source(carried_in(lambda sim: through_flame(sim, creature(sim, AWAY, CLOAK))), "thing"),
        "burning creature": Source(carried_in(alight), "thing"),
        "lamp": Source(lambda sim, at: sim.spawn(ef.Position(*at), ef.Lamp()), "thing"),
    }
    for kind in get_args(BlastKind):
        found[kind] = Source(lambda sim, at, kind=kind: sim.explode(*at, CHARGE, kind=kind), "aimed")
    found |= {gas: cloud(gas, 500) for gas in rules.gases}
    found |= {"gas flash": cloud("swamp_gas", THIN, lit=True), "gas explosion": cloud("swamp_gas", 400, lit=True)}
    for size in rules.campfire.sizes:
        found[f"{size} campfire"] = Source(lambda sim, at, size=size: sim.campfire(*at, size), "campfire")
    for name, row in rules.fuels.items():
        if row.always_alight:
            found[name] = Source(lambda sim, at, name=name: sim.set_fuel(name, at), "ground")
            found[f"{name} nearby"] = found[name]._replace(stands="nearby")
        elif row.burns:
            stands = "liquid" if row.liquid else "nearby" if row.solid else "ground"
            found[name] = Source(burning_ground(name), stands, name)
    return found


# Subjects

CREATURES = {
    "standing": (),
    "large": (ef.Body(((0, 1), (1, 1))),),
    "vulnerable": (ef.Resistance(-100),),
    "prone": (ef.Posture("prone"),),
    "flying": (ef.Flying(),),
    "immune": (ef.Resistance(100),),
}
THINGS = {
    "dead": (ef.Health(0, 10),),
    "gear on a corpse": (ef.Health(0, 10), PAPER),
    "gear lying about": (PAPER,),
    "crate": (ef.Flammable("lumber"),),
    "door": (ef.Flammable("lumber"), ef.Door()),
    "keg": (ef.Explosive("1x1//1"),),
    "cold brazier": (ef.Lamp(lit=False),),
}
HARMS = {
    "lava": "sinks",
    "engulfed": "engulfed",
    "contact": "burnt",
    "burst": "seared",
    "blast": "blasted",
    "acid": "blasted",
    "lightning": "struck",
    "current": "shocked",
    "steam": "scalded",
    "poison": "poisoned",
    "heat": "too hot",
}
"""By the kind of damage, worst first."""
FATES = {
    ef.Broken: "breaks",
    ef.Exploded: "goes off",
    ef.GearIgnited: "burns",
    ef.GearDestroyed: "burns",
    ef.ObjectIgnited: "burns",
    ef.CampfireLit: "burns",
    ef.LampLit: "burns",
}
LEFT = {("bridge", "chasm"): "burns", ("wood_wall", "bare"): "burns", ("ice", "water"): "melts"}


def subjects(preset):
    return [*CREATURES, "gear worn", *THINGS, "laid campfire", "cloud", *rules_of(preset).fuels]


def _spawn(sim, subject):
    if subject == "laid campfire":
        return sim.lay_campfire(*HERE)
    if subject in THINGS:
        return sim.spawn(ef.Position(*HERE), *THINGS[subject])
    return creature(sim, HERE, *CREATURES.get(subject, (PAPER,)))


def _entity_meets(preset, source, subject):
    """The events of the subject, up to the first that settles its fate."""
    sim = empty(preset)
    if source.stands == "aimed":
        entity = _spawn(sim, subject)
        source.make(sim, HERE)
    else:
        apart = source.stands == "nearby" or (source.stands == "campfire" and subject == "laid campfire")
        made = source.make(sim, NEXT if apart else HERE)
        entity = _spawn(sim, subject)
        if source.stands == "campfire" and (subject in CREATURES or subject == "gear worn"):
            sim.stand_by(entity, made, 0)
    events = []
    for ticks in (5, 12, 40, 250, 10) if subject in ("crate", "door") else (5, 12):
        events += [each for each in sim.advance(ticks) if getattr(each, "entity", None) == entity]
        if any(type(each) in FATES or getattr(each, "kind", "") == "engulfed" for each in events):
            break
    return events


def first_wound(preset, source, subject):
    events = _entity_meets(preset, sources(preset)[source], subject)
    return next((each.amount for each in events if isinstance(each, ef.Damaged)), 0)


def _ground_meets(preset, source, fuel):
    sim, row = empty(preset), rules_of(preset).fuels[fuel]
    lay(sim, fuel, HERE)
    shares = {
        "aimed": True,
        "liquid": not (row.solid or row.liquid or row.pit),
        "thing": not row.solid,
        "campfire": not (row.solid or row.water or row.pit),
    }
    apart = not shares.get(source.stands)
    made = source.make(sim, NEXT if apart else HERE)
    events = sim.advance(2)
    if made and sim.has(made, ef.Health):  # a torch's flame outlives its cause
        sim.remove(made)
    if source.stands == "aimed":
        sim.set_roof(False)  # a gas would linger
    for ticks in (0, 10, 30, 80, 300, LONG):
        events += sim.advance(ticks)
        cell = sim.cell(*HERE)
        if cell.fuel != fuel and not row.liquid:
            broken = any(isinstance(each, ef.GroundTurned) and each.how == "broken" for each in events)
            return "breaks" if broken else LEFT.get((fuel, cell.fuel), f"becomes {cell.fuel}")
        if row.burns and not row.burns_to and ((cell.burnt and not row.liquid) or (apart and cell.burning)):
            return "burns"
    return "burns" if row.liquid and not cell.liquid else "-"


def _cloud_meets(preset, source):
    sim = empty(preset)
    sim.set_roof()
    if source.stands != "aimed":
        source.make(sim, NEXT if source.stands == "nearby" else HERE)
    sim.release("swamp_gas", ef.Window(1, 1, 4, 3), THIN)
    if source.stands == "aimed":
        source.make(sim, HERE)
    return "burns" if any(isinstance(each, ef.GasIgnited) for each in sim.advance(2)) else "-"


def meet(preset, source, subject):
    """What comes of it, in the page's words."""
    source = sources(preset)[source]
    if subject in rules_of(preset).fuels:
        return _ground_meets(preset, source, subject)
    if subject == "cloud":
        return _cloud_meets(preset, source)
    events = _entity_meets(preset, source, subject)
    if subject in CREATURES or subject == "dead":
        kinds = {each.kind for each in events if isinstance(each, ef.Damaged)}
        return next((word for kind, word in HARMS.items() if kind in kinds), " ".join(sorted(kinds)) or "-")
    return next((FATES[type(each)] for each in events if type(each) in FATES), "-")


# Quenchers: each is of the simulation and the entity that burns

POND = (3, 3)


def _into_water(go):
    def quench(sim, entity):
        sim.set_fuel("water", POND)
        go(sim, entity)

    return quench


def _melt_under(sim, entity):
    sim.set_fuel("ice", HERE)
    sim.flame(NEXT)


@functools.cache
def quenchers(preset):
    found = {
        "douse": lambda sim, entity: sim.douse(HERE),
        "pour_water": lambda sim, entity: sim.pour_water(*HERE, sim.rules.crews.gallons_per_cell),
        "freeze": lambda sim, entity: sim.freeze(HERE),
        "flooded": lambda sim, entity: sim.set_fuel("water", HERE),
        "melting ice": _melt_under,
        "moved into water": _into_water(lambda sim, entity: sim.move(entity, *POND)),
        "put into water": _into_water(lambda sim, entity: sim.set(entity, ef.Position(*POND))),
        "extinguish": lambda sim, entity: sim.extinguish(entity),
        "smother": lambda sim, entity: sim.smother(entity, creature(sim, NEXT)),
        "drop_and_roll": lambda sim, entity: sim.drop_and_roll(entity),
    }
    for kind in rules_of(preset).weather.rains:
        found[f"{kind} rain"] = lambda sim, entity, kind=kind: sim.set_rain(kind)
    return found


def _is_alight(sim, entity):
    if entity is None:
        return bool(sim.cell(*HERE).flames or sim.cell(*HERE).small_flame)
    if campfire := sim.find(entity, ef.Campfire):
        return campfire.state == "burning"
    lamp = sim.find(entity, ef.Lamp)
    return lamp.lit if lamp else sim.is_burning(entity) or sim.has(entity, ef.Primed)


@functools.cache
def lifetime(preset, source, quencher):
    """How many ticks a source stays alight, to within a fifth; LONG or more if it goes on."""
    sim = empty(preset)
    if source == "torch":
        sim.set_fuel("hardwood", HERE)
    entity = sources(preset)[source].make(sim, HERE)
    if quencher:
        quenchers(preset)[quencher](sim, entity)
    ticks = 0
    while ticks < 2 * LONG and (not ticks or _is_alight(sim, entity)):
        sim.advance(stride := ticks // 5 + 1)
        ticks += stride
    return ticks


def quench(preset, source, quencher):
    """What comes of it, in the page's words. Ice takes a tick to melt."""
    ticks, usual = lifetime(preset, source, quencher), lifetime(preset, source, None)
    if ticks >= usual:
        return "-" if ticks == usual else "later"
    return "out" if ticks <= 1 + (quencher == "melting ice") and "rain" not in quencher else "sooner"
