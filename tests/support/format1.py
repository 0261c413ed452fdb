"""What the files of format 1 were made from, and how their facts are read. It runs on release 0.1.0 and on this one."""

import base64
from pathlib import Path

import msgspec
import numpy as np

import emberfield as ef
from emberfield.testing import assert_golden, golden

FOLDER = Path(__file__).parents[1] / "goldens" / "format1"


def plain(value):
    """A value in JSON's types, with the names of its fields."""
    if isinstance(value, ef.GroundChanged):
        return value.to_dict()
    if isinstance(value, msgspec.Struct):
        return {"class": type(value).__name__} | plain(msgspec.structs.asdict(value))
    if hasattr(value, "_asdict"):
        return {"class": type(value).__name__} | plain(value._asdict())
    if isinstance(value, dict):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def facts(sim):
    """What a game can read of a simulation, apart from what is worked out from that."""
    cells = [[sim.cell(x, y) for x in range(sim.width)] for y in range(sim.height)]
    cells = [[cell if cell.burning else cell._replace(flames=None) for cell in row] for row in cells]  # a campfire's
    kinds = {}
    for cell in (cell for row in cells for cell in row):
        kinds.setdefault(cell, len(kinds))
    return {
        "setup": [sim.width, sim.height, sim.seed, sim.grid, sim.order, sim.rules.base],
        "tick": sim.tick,
        "kinds of cell": plain(list(kinds)),
        "cells": [" ".join(str(kinds[cell]) for cell in row) for row in cells],
        "heights": int(sim.height_map().sum()),
        "entities": {
            str(entity): {type(each).__name__: plain(each) for each in sim.components(entity)}
            for entity in (1, 2, *sim.entities())
        },
    }


def missing(expected, actual, path=""):
    """The facts that no longer hold. A table may have gained keys."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        pairs = [(f"{path}.{key}", value, actual.get(key, "(absent)")) for key, value in expected.items()]
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        pairs = [(f"{path}[{index}]", *pair) for index, pair in enumerate(zip(expected, actual, strict=True))]
    else:
        return [] if expected == actual else [f"{path}: {expected!r:.200} is now {actual!r:.200}"]
    return [each for place, ours, theirs in pairs for each in missing(ours, theirs, place)]


# A game's own golden tests. Only ground burns in them, by the book's figures, so every release plays them alike.


def straw(path, trace=True, torch=(3, 3)):
    with golden(ef.Simulation(12, 8), path, trace=trace) as sim:
        sim.set_fuel("grass", ef.Window(0, 0, 7, 8))
        gear = ef.Gear((ef.Item("cloak", "cloth"),))
        sim.spawn(ef.Position(11, 7), ef.Health(9, 9), gear, ef.Resistance(100), ef.Name("the salamander"))
        sim.advance(2)
        sim.ignite(*torch)
        sim.advance(20)


def untraced_straw(path, torch=(3, 3)):
    straw(path, False, torch)


def brush(path, torch=(3, 3)):
    sim = ef.Simulation(12, 8, seed=5, grid="hex")
    sim.set_fuel("light_brush")
    sim.spawn(ef.Name("a pack"), ef.Gear((ef.Item("rope", "cloth"),)))
    sim.ignite(*torch)
    sim.advance(12)
    assert_golden(sim, path)


USERS_GOLDENS = {"golden_straw.efr": straw, "golden_untraced.efr": untraced_straw, "golden_brush.efs": brush}


class Monster:
    """A game's own actor, which is in its pickle."""

    def __init__(self, name, x, y, gear=(), traits=()):
        self.name, self.x, self.y, self.hp = name, x, y, 200
        self.gear, self.traits = gear, traits

    def actor(self):
        return ef.Actor(self, self.x, self.y, self.hp, 200, self.name, self.gear, self.traits)


class Bell(ef.GameSystem):
    """A game's own system, which is in its pickle."""

    def __init__(self):
        self.rung = 0

    def process(self, sim, events):
        self.rung += 1
