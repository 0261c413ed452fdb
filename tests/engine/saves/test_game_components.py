import enum
import pickle
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import pytest
from forgery import forged
from meadow import HERO, meadow

import emberfield as ef
from emberfield.components.base import COMPONENTS


class School(enum.Enum):
    FIRE = "fire"


class Spell(NamedTuple):
    school: School
    cost: float


@pytest.fixture(autouse=True)
def forget_registrations():
    before = dict(COMPONENTS)
    yield
    COMPONENTS.clear()
    COMPONENTS.update(before)


def define(annotations, name="Mana", **defaults):
    return type(ef.Component)(name, (ef.Component,), {"__annotations__": annotations, "__module__": "game", **defaults})


def mage():
    """A simulation with a game's component in it, and its class."""
    kind, sim = ef.register(define({"points": int, "spells": tuple[Spell, ...], "seal": bytes | None})), meadow()
    sim.set(HERO, kind(7, (Spell(School.FIRE, 1.5),), b"\0"))
    return sim, kind


def test_a_registered_component_is_saved_and_comes_back_as_itself():
    sim, kind = mage()
    assert ef.Simulation.from_bytes(sim.to_bytes()).get(HERO, kind) == kind(7, (Spell(School.FIRE, 1.5),), b"\0")


def test_a_program_without_the_class_gets_the_same_digest_and_saves_the_same_bytes():
    sim, _ = mage()
    data = sim.to_bytes()
    del COMPONENTS["Mana"]
    stranger = ef.Simulation.from_bytes(data)
    assert (stranger.digest(), stranger.to_bytes()) == (sim.digest(), data)
    assert [each.points for each in stranger.components(HERO) if type(each).__name__ == "Mana"] == [7]


@pytest.mark.parametrize("trace", [False, True])
def test_a_recording_plays_and_branches_without_the_class(trace):
    sim, kind = mage()
    with sim.record(keyframe_ticks=2, trace=trace) as recording:
        other = sim.spawn(kind(1, (), None))
        sim.advance(3)
        sim.unset(HERO, kind)
        sim.unset(HERO, kind)
        sim.set(other, kind(2, (), None))
        sim.advance(3)
    del COMPONENTS["Mana"]
    assert ef.replay(recording).digest() == sim.digest()
    assert ef.replay(recording.branch(3, commands=True)).digest() == recording.seek(3, commands=True).digest()
    assert "Mana" not in COMPONENTS


def test_registering_after_loading_works_as_well_as_before():
    sim, kind = mage()
    del COMPONENTS["Mana"]
    loaded = ef.Simulation.from_bytes(sim.to_bytes())
    ef.register(kind)
    assert loaded.get(HERO, kind) == sim.get(HERO, kind)
    assert loaded.digest() == sim.digest()


def test_a_field_added_with_a_default_lets_old_files_load_and_replay():
    sim = meadow()
    with sim.record(keyframe_ticks=2) as recording:
        sim.set(HERO, ef.register(define({"points": int}))(7))
        sim.advance(5)
    newer = ef.register(define({"points": int, "regained": int}, regained=1))
    assert ef.replay(recording).get(HERO, newer) == sim.get(HERO, newer) == newer(7, 1)


def test_a_class_that_no_longer_fits_the_file_is_named():
    data = mage()[0].to_bytes()
    COMPONENTS["Mana"] = define({"points": int})
    with pytest.raises(ef.EmberfieldError, match="entity 3: Mana: unknown key 'spells'"):
        ef.Simulation.from_bytes(data)


@pytest.mark.parametrize("hint", [list[int], dict[str, int], frozenset[str], Any, tuple[list[int], ...], object])
def test_a_field_that_could_change_behind_the_engines_back_is_refused(hint):
    with pytest.raises(ef.EmberfieldError, match=r"Mana\.bag cannot be saved safely"):
        ef.register(define({"bag": hint}))


def test_a_name_can_belong_to_only_one_class():
    with pytest.raises(ef.EmberfieldError, match="cannot be called 'Health'"):
        ef.register(define({}, "Health"))
    ef.register(define({}))
    with pytest.raises(ef.EmberfieldError, match="another component called Mana"):
        ef.register(define({}, __module__="other_game"))


def test_an_unregistered_class_is_refused_even_with_a_built_in_name():
    with pytest.raises(ef.EmberfieldError, match=r"emberfield\.register"):
        meadow().spawn(define({"text": str}, "Name")("Ash"))


def test_a_value_that_could_not_be_saved_is_refused_at_the_door():
    sim, kind = mage()
    for component in (kind(1 << 70, (), None), ef.Name("\ud800")):
        with pytest.raises(ef.EmberfieldError):
            sim.set(HERO, component)
    assert ef.Simulation.from_bytes(sim.to_bytes()).get(HERO, kind).points == 7


@pytest.mark.parametrize("field", ["__class__", "check", "a b", "engine_owned"])
def test_a_file_cannot_give_a_stand_in_a_field_that_would_change_its_behaviour(field):
    def add(state):
        state["game_components"].append("Odd")
        state["entities"][2][1].append({"type": "Odd", field: 1})

    with pytest.raises(ef.EmberfieldError, match="a field cannot be called"):
        ef.Simulation.from_bytes(forged(meadow(), add))


def test_a_games_component_lives_beside_a_newer_built_in_one_of_the_same_name(monkeypatch):
    kind = ef.register(define({"oil": int}, "Lamp"))
    monkeypatch.setitem(sys.modules, "game", SimpleNamespace(Lamp=kind))
    sim = meadow()
    with sim.record() as recording:
        sim.set(HERO, kind(3), ef.Lamp())
        sim.unset(HERO, kind)
        sim.set(HERO, kind(2))
    for each in (sim, ef.Simulation.from_bytes(sim.to_bytes()), ef.replay(recording)):
        assert (each.get(HERO, kind), each.get(HERO, ef.Lamp)) == (kind(2), ef.Lamp())
    assert pickle.loads(pickle.dumps(kind(2))) == kind(2)
    assert ef.Simulation.load(Path(__file__).parents[2] / "goldens/format1/own_rules.efs").get(4, kind).oil == 2


def test_in_a_scenario_a_games_component_wins_over_a_newer_built_in_one():
    kind = ef.register(define({"oil": int}, "Lamp"))
    scenario = {"map": "..", "legend": {".": "bare"}, "commands": [{"do": "spawn", "at": [0, 0], "Lamp": 5}]}
    sim = ef.load_scenario(scenario).start()
    assert (list(sim.each(kind).values()), sim.each(ef.Lamp)) == ([kind(5)], {})
    with sim.record() as recording:
        sim.spawn(ef.Position(1, 0), ef.Lamp(5))
    with pytest.raises(ef.EmberfieldError, match="cannot hold the built-in Lamp"):
        ef.write_scenario(recording)
