"""Seeded, random use of a simulation. Arguments come from annotations, so a new command is covered as it is added."""

import inspect
import random
import re
from contextlib import suppress
from typing import get_type_hints

import msgspec
import numpy as np
from msgspec import inspect as types

import emberfield as ef
from emberfield.components.base import BUILT_IN
from emberfield.engine.commands.decorators import COMMANDS
from emberfield.rules.region import Where

GRIDS = ("square8", "square4", "hex")
ITEMS = ("cloak", "staff", "pack")
CHARGES = ("15x2//3", "6x3//2", "9x1//4.5")
NOTATIONS = ("1d6", "2d4+1", "3", *CHARGES)
EXTRAS = ["campfire", "campfire", "lay_campfire", "crew", "set_roof", "set_storm", "set_gusts", "spill"]
ENTITY_LIMIT = 1 << 30


@ef.register
class Noticed(ef.Event, frozen=True):
    """A game's own event."""

    x: int
    y: int


def _tables(value, name=""):
    """The name and the keys of each table of named rows in some rules."""
    if isinstance(value, dict):
        yield name, sorted(map(str, value))
        for row in list(value.values())[:1]:
            yield from _tables(row)
    elif isinstance(value, msgspec.Struct):
        for field in value.__struct_fields__:
            yield from _tables(getattr(value, field), field)


def queries():
    """The names of the public methods that are checked like commands but must change nothing."""
    methods = inspect.getmembers(ef.Simulation, lambda member: hasattr(member, "__wrapped__"))
    return [name for name, _ in methods if name[0] != "_" and name not in COMMANDS and name != "world"]


class Chaos:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def simulation(self, width=12, height=9):
        """A small map of mixed ground, with creatures and objects on it, and a fire."""
        pick = self.random.choice
        options = {"rules": pick(ef.presets()), "grid": pick(GRIDS), "order": pick(("xy", "yx"))}
        return self.furnish(ef.Simulation(width, height, seed=self.random.randrange(1000), **options))

    def furnish(self, sim):
        with suppress(ef.EmberfieldError):
            sim.set_fuel("grass")
        for name in ["set_fuel"] * 2 + ["spawn"] * 6 + ["ignite"] * 2 + self.random.sample(EXTRAS, 3):
            self.give(sim, name)
        return sim

    def give(self, sim, name=None, tries=6):
        """Try a command until it is accepted. Returns its name if it was."""
        name = name or self.random.choice(sorted(COMMANDS))
        for _ in range(tries):
            args, keywords = self.arguments(sim, name)
            try:
                getattr(sim, name)(*args, **keywords)
            except ef.EmberfieldError:
                continue
            return name
        return None

    def run(self, sim, rounds):
        """Give commands and play ticks by turns. Returns the events."""
        events = []
        for _ in range(rounds):
            for _ in range(self.random.randrange(4)):
                self.give(sim)
            events += sim.advance(self.random.choice((1, 1, 2, 5, 12, 40)))
        return events

    def arguments(self, sim, name):
        """Positional and named arguments for a method, most of them sensible."""
        method = getattr(ef.Simulation, name).__wrapped__
        hints, args, keywords = get_type_hints(method, include_extras=True), [], {}
        for each in list(inspect.signature(method).parameters.values())[1:]:
            if hints[each.name] is ef.Component:
                args += self.components(sim, whole=name == "spawn")
            elif each.default is each.empty and each.kind is not each.KEYWORD_ONLY:
                args.append(self.value(sim, each.name, hints[each.name]))
            elif each.default is each.empty or self.random.random() < (0.9 if each.name == "where" else 0.5):
                keywords[each.name] = self.value(sim, each.name, hints[each.name])
        return args, keywords

    def components(self, sim, whole):
        kinds = [kind for _, kind in sorted(BUILT_IN.items()) if not kind.engine_owned]
        chosen = self.random.sample(kinds, self.random.randrange(not whole, 3))
        if whole:
            creature = [ef.Position, ef.Health, ef.Abilities, ef.Gear]
            chosen += self.random.choice((creature, creature, [ef.Position, ef.Flammable], [ef.Position, ef.Explosive]))
        return [self.value(sim, "", kind) for kind in dict.fromkeys(chosen)]

    def value(self, sim, name, hint):
        if hint is ef.Event:
            hint = Noticed
        if hint == Where:
            return self.where(sim)
        if name == "window":
            return self.window(sim)
        return self._value(sim, name, types.type_info(hint))

    def point(self, sim):
        return self.random.randrange(sim.width), self.random.randrange(sim.height)

    def window(self, sim):
        x, y = self.point(sim)
        return ef.Window(x, y, self.random.randint(1, sim.width - x), self.random.randint(1, sim.height - y))

    def where(self, sim):
        form = self.random.randrange(5)
        if form == 0:
            cells = [self.random.random() < 0.2 for _ in range(sim.width * sim.height)]
            return np.array(cells).reshape(sim.burning.shape)
        return (self.point(sim), [self.point(sim), self.point(sim)], self.window(sim), self.window(sim))[form - 1]

    def _value(self, sim, name, kind):
        pick = self.random.choice
        match kind:
            case types.Metadata():
                return self._value(sim, name, kind.type)
            case types.UnionType():
                return self._value(sim, name, pick(kind.types))
            case types.NoneType():
                return None
            case types.BoolType():
                return pick((False, True))
            case types.LiteralType():
                return pick(sorted(kind.values, key=str))
            case types.IntType() | types.FloatType():
                return self._number(sim, name, kind)
            case types.BytesType():
                return bytes(self.random.randrange(9) for _ in range(sim.width * sim.height))
            case types.StrType():
                return self._word(sim, name, kind.pattern)
            case types.TupleType(item_types=(types.IntType(), types.IntType())):
                return self.point(sim)
            case types.TupleType():
                return tuple(self._value(sim, name, each) for each in kind.item_types)
            case types.VarTupleType() | types.ListType():
                count = max(self.random.randrange(4), kind.min_length or 0)
                return tuple(self._value(sim, name, kind.item_type) for _ in range(count))
            case types.StructType() | types.NamedTupleType():
                given = [field for field in kind.fields if field.required or self.random.random() < 0.5]
                return kind.cls(**{field.name: self._value(sim, field.name, field.type) for field in given})
        raise NotImplementedError(f"teach Chaos to make a {kind} for {name!r}")

    def _number(self, sim, name, kind):
        if name in ("x", "y"):
            return self.point(sim)[name == "y"] if self.random.random() < 0.97 else -1
        if kind.lt == ENTITY_LIMIT:
            apt = sim.entities({"fire": ef.Campfire, "crew": ef.Crew}.get(name, ef.Health))
            return self.random.choice(self.random.choice((apt, apt, sim.entities())) or [3])
        if kind == types.IntType():  # with no bounds, it is a coordinate
            return self.random.randrange(min(sim.width, sim.height))
        least = next((bound for bound in (kind.ge, kind.gt) if bound is not None), 0)
        most = next((bound for bound in (kind.le, kind.lt) if bound is not None), 60)
        least = max(least, 60 if name == "max_hp" else -5)
        number = self.random.randint(int(least), int(max(least, min(most, self.random.choice((5, 25, 60, 360))))))
        return number + self.random.choice((0, 0.5)) * (number < most) if isinstance(kind, types.FloatType) else number

    def _word(self, sim, name, pattern):
        pick, tables = self.random.choice, dict(_tables(sim.rules))
        if pattern:
            return pick([each for each in NOTATIONS if re.search(pattern, each)])
        known = {
            "liquid": sorted(fuel for fuel, row in sim.rules.fuels.items() if row.liquid),
            "name": ITEMS,
            "item": ITEMS,
            "charge": CHARGES,
            "kinds": sorted(BUILT_IN),
            "kind": ["none", *tables["rains"]],
            "built": tables["sizes"],
        }
        named = [keys for table, keys in tables.items() if name in table]
        return pick(known.get(name) or pick(named or [*tables.values(), NOTATIONS]) or NOTATIONS)
