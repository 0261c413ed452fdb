"""A game that has its own esper world. Its entity ids are the bridge's keys, and it saves as JSON.

Emberfield keeps a world of its own for each simulation, and never touches the game's.
"""

import json
from dataclasses import dataclass

import esper

import emberfield as ef

FIELD = """
    ####################
    #,,,,,,,,,,,,,~,,,,#
    #,,,,,,,,,,,,,~,,,,#
    #,,,,,,,,,,,,,~,,,,#
    #,,,,,,,,,,,,,~,,,,#
    ####################
"""
GROUND = {"#": "wall", ",": "grass", "~": "water"}


@dataclass
class Place:
    x: int
    y: int


@dataclass
class Body:
    name: str
    hp: int
    max_hp: int
    wary: bool


class FireProcessor(esper.Processor):
    def __init__(self, fire):
        self.fire = fire

    def process(self):
        report = self.fire.turn(
            ef.Actor(entity, at.x, at.y, body.hp, body.max_hp, body.name, traits=[ef.Flight()] * body.wary)
            for entity, (at, body) in esper.get_components(Place, Body)
        )
        for line in report.lines():
            print(f"{self.fire.sim.tick:3}  {line.text}")
        for move in report.moves:
            esper.add_component(move.actor, Place(*move.path[-1]))
        for hit in report.damage:
            esper.component_for_entity(hit.actor, Body).hp -= hit.amount


class DeathProcessor(esper.Processor):
    def process(self):
        for entity, body in list(esper.get_component(Body)):
            if body.hp <= 0:
                esper.delete_entity(entity, immediate=True)


def start(fire):
    esper.add_processor(FireProcessor(fire), priority=1)
    esper.add_processor(DeathProcessor())


def save():
    creatures = [[entity, vars(at), vars(body)] for entity, (at, body) in esper.get_components(Place, Body)]
    return json.dumps({"creatures": creatures, "fire": esper.get_processor(FireProcessor).fire.to_json()})


def load(text):
    """The entities come back with other ids, so the bridge is told which is which."""
    saved = json.loads(text)
    esper.switch_world("loaded game")
    ids = {old: esper.create_entity(Place(**at), Body(**body)) for old, at, body in reversed(saved["creatures"])}
    start(ef.Bridge.from_json(saved["fire"], ids.get))


def main():
    esper.switch_world("new game")
    esper.create_entity(Place(8, 2), Body("the hare", 6, 6, wary=True))
    esper.create_entity(Place(7, 3), Body("the scarecrow", 12, 12, wary=False))
    start(fire := ef.Bridge(FIELD, GROUND, seed=1))
    fire.ignite(2, 2)
    for turn in range(40):
        if turn == 8:
            load(save())
        esper.process()
    print("Alive:", ", ".join(body.name for _, body in esper.get_component(Body)))


if __name__ == "__main__":
    main()
