"""The detector fires on an engine that is broken on purpose, and says where."""

import pickle

import numpy as np
import pytest
from meadow import CRATE, HERO, break_ground, break_health, meadow, sabotage

import emberfield as ef
from emberfield.systems.fire.ignition import Ignition
from emberfield.systems.ground.kernel.layout import ROOFED
from emberfield.systems.harm.heat_damage import HeatDamage


def run(trace=False):
    sim = meadow()
    with sim.record(keyframe_ticks=20, trace=trace) as recording:
        sim.advance(30)
        sim.set(CRATE, ef.Name("crate"))
        sim.advance(10)
    return recording


def divergence(recording):
    with pytest.raises(ef.Divergence) as caught:
        ef.replay(recording)
    return caught.value


def test_a_checksum_names_the_tick_and_the_entity_and_the_next_keyframe_the_field(monkeypatch):
    recording = run()
    break_health(monkeypatch, 13)
    found = divergence(recording)
    assert (found.tick, found.system, found.differences[0].subject) == (13, None, f"entity {HERO}")
    assert f"in the replay, HeatDamage changes entity {HERO} Health.max_hp from 500 to 501" in found.notes
    assert f"by tick 20, entity {HERO} Health.max_hp: 500 != 501" in found.notes


@pytest.mark.parametrize("broken", ["replay", "recording"])
def test_a_checksum_names_the_one_cell_that_differs(monkeypatch, broken):
    with monkeypatch.context() as patch:
        if broken == "recording":
            break_ground(patch, 7)
        recording = run()
    if broken == "replay":
        break_ground(monkeypatch, 7)
    found = divergence(recording)
    assert (found.tick, found.differences) == (7, [("cell (15, 9)", "caught", broken != "replay", broken == "replay")])


def test_a_wrong_event_alone_is_noticed(monkeypatch):
    recording = run()
    sabotage(monkeypatch, HeatDamage, 9, lambda world: world.emit(ef.Extinguished(world.now, CRATE, "doused")))
    found = divergence(recording)
    assert (found.tick, found.differences[0].subject) == (9, f"entity {CRATE}")


def roof_a_corner(world):
    world.ground.field.arrays["state"][world.grid.cell(15, 0)] |= np.uint16(ROOFED)


def test_a_silent_change_is_caught_at_the_next_keyframe(monkeypatch):
    recording = run()
    sabotage(monkeypatch, Ignition, 3, roof_a_corner)
    found = divergence(recording)
    assert (found.tick, found.differences) == (20, [("cell (15, 0)", "roofed", False, True)])
    assert "any tick after 0" in str(found)


@pytest.mark.parametrize(
    ("breaker", "system", "difference"),
    [
        (break_health, "HeatDamage", (f"entity {HERO}", "Health.max_hp", 500, 501)),
        (break_ground, "Ignition", ("cell (15, 9)", "burning", False, True)),
        (
            lambda *args: sabotage(args[0], Ignition, 7, roof_a_corner),
            "Ignition",
            ("cell (15, 0)", "roofed", False, True),
        ),
    ],
)
def test_a_traced_recording_names_the_tick_the_system_and_the_field(monkeypatch, breaker, system, difference):
    recording = run(trace=True)
    breaker(monkeypatch, 7)
    found = divergence(recording)
    assert (found.tick, found.system) == (7, system)
    assert difference in found.differences
    assert ef.diff(recording, run(trace=True))[0].subject.startswith(f"tick 7, in {system}, ")


def test_a_command_that_is_now_refused_is_a_divergence(monkeypatch):
    def refuse(self, rules):
        raise ef.EmberfieldError("no names")

    recording = run()
    monkeypatch.setattr(ef.Name, "check", refuse)
    found = divergence(recording)
    assert (found.tick, found.system, found.differences[0].second) == (31, "commands", "refused: no names")


def test_seeking_never_hands_over_a_wrong_world(monkeypatch):
    recording = run()
    break_health(monkeypatch, 25)
    assert recording.seek(24).get(HERO, ef.Health).max_hp == 500
    with pytest.raises(ef.Divergence, match="tick 25"):
        recording.seek(27)


def test_diff_finds_where_the_recordings_of_two_engines_part(monkeypatch):
    recording = run()
    break_ground(monkeypatch, 7)
    assert ef.diff(recording, run()) == [("tick 7, cell (15, 9)", "caught", False, True)]


def test_a_divergence_survives_the_trip_between_processes(monkeypatch):
    recording = run()
    break_health(monkeypatch, 13)
    found = divergence(recording)
    assert pickle.loads(pickle.dumps(found)).report() == found.report()
