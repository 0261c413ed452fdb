"""A game's own actors, for the tests of the bridge."""

from dataclasses import dataclass

import emberfield as ef

TABLE = {"#": "wall", ",": "grass", ".": "bare", "~": "water"}
CLOAK = ef.Item("cloak", "cloth", bonus=-20)
"""It fails every save."""
FOOL = ef.Abilities(wisdom=0)
"""It panics whenever it can."""


@dataclass
class Orc:
    """It compares by value, and so cannot be hashed."""

    x: int
    y: int
    hp: int = 100
    name: str = "the orc"
    gear: tuple = ()
    traits: tuple = ()


def actors(orcs):
    return [ef.Actor(orc, orc.x, orc.y, orc.hp, 100, orc.name, orc.gear, orc.traits) for orc in orcs]


def field(width=20, height=9, tile=",", **options):
    return ef.Bridge([tile * width] * height, TABLE, **options)


def play(fire, orcs, turns=1, ticks=1):
    """Take turns as a game would, applying the damage. Returns the reports."""
    reports = []
    for _ in range(turns):
        reports.append(fire.turn(actors(orcs), ticks))
        for hit in reports[-1].damage:
            hit.actor.hp -= hit.amount
    return reports


def alight(fire, orc, by=None):
    """Walk an orc into a burning slick to its east, and out again."""
    fire.update(actors([orc]))
    fire.sim.spill("oil", (orc.x + 1, orc.y))
    fire.ignite(orc.x + 1, orc.y, by=by)
    play(fire, [orc])
    orc.x += 1
    reports = play(fire, [orc])
    orc.x -= 1
    return reports + play(fire, [orc])
