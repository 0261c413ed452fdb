"""`emberfield replay`, `inspect` and `diff`."""

import json
from pathlib import Path

import pytest
from meadow import HERO, break_health, meadow

import emberfield as ef
from emberfield.cli import main


@pytest.fixture
def sim(tmp_path, monkeypatch):
    """It has been recorded to run.efr, and saved to middle.efs and end.efs."""
    monkeypatch.chdir(tmp_path)
    sim = meadow(rules={"spread": {"roughness": 0.25}})
    with sim.record("run.efr"):
        sim.advance(10)
        sim.save("middle.efs")
        sim.set_wind(9)
        sim.advance(10)
    sim.save("end.efs")
    return sim


def test_replay_prints_the_final_digest(sim, capsys):
    assert main(["replay", "run.efr"]) == 0
    assert capsys.readouterr().out == f"run.efr: ticks 0 to 20 replay exactly; digest {sim.digest()}\n"


def test_replay_can_stop_at_a_tick_and_save_it_and_print_the_events(sim, capsys):
    assert main(["replay", "run.efr", "--tick", "10", "--save", "out.efs", "--json"]) == 0
    assert Path("out.efs").read_bytes() == Path("middle.efs").read_bytes()
    expected = [json.dumps(event.to_dict()) for event in meadow(rules=sim.rules).advance(10)]
    assert capsys.readouterr().out.splitlines() == expected


def test_replay_will_not_save_over_its_recording(sim):
    assert main(["replay", "run.efr", "--save", "./run.efr"]) == 2
    assert ef.replay("run.efr").tick == 20


def test_replay_says_where_it_diverges(sim, capsys, monkeypatch):
    break_health(monkeypatch, 13)
    assert main(["replay", "run.efr"]) == 1
    assert f"diverge at tick 13\n  entity {HERO}" in capsys.readouterr().err


def test_replay_and_inspect_say_that_a_recording_was_cut(sim, capsys):
    Path("cut.efr").write_bytes(Path("run.efr").read_bytes()[:-40])
    assert main(["replay", "cut.efr"]) == main(["inspect", "cut.efr"]) == 0
    out, err = capsys.readouterr()
    assert "cut short after tick 20" in err and "cut short         yes" in out


@pytest.mark.parametrize(("name", "kind"), [("run.efr", "recording"), ("end.efs", "snapshot")])
def test_inspect_describes_either_kind(sim, capsys, name, kind):
    assert main(["inspect", name, "--json"]) == 0
    expected = {"kind": kind, "map": "16x10 square8", "tick": 20, "entities": 2, "digest": sim.digest()}
    assert json.loads(capsys.readouterr().out).items() >= (expected | {"rules changed": ["spread.roughness"]}).items()


def test_diff_exits_with_one_only_if_there_is_a_difference(sim, capsys):
    assert main(["diff", "run.efr", "middle.efs"]) == main(["diff", "run.efr", "run.efr"]) == 0
    assert capsys.readouterr().out == "no differences\n" * 2
    assert main(["diff", "middle.efs", "end.efs", "--limit", "2"]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert lines[:2] == ["tick: 10 != 20", "entity 2 Wind.mph: 5.0 != 9.0"] and "more" in lines[2]


def test_a_files_text_does_not_act_on_the_terminal(sim, capsys):
    ef.Simulation(2, 2, rules={"fuels": {"\x1b[2J\nmoss": {}}}).save("odd.efs")
    main(["inspect", "odd.efs"]), main(["diff", "odd.efs", "end.efs"])
    out = capsys.readouterr().out
    assert "\x1b" not in out and "\nmoss" not in out and "moss" in out


@pytest.mark.parametrize("command", [["replay"], ["inspect"], ["diff", "end.efs"]])
def test_a_bad_file_is_one_line(sim, capsys, command):
    Path("notes.txt").write_text("not a save")
    assert main([*command, "notes.txt"]) == 2
    assert capsys.readouterr().err == "emberfield: notes.txt: not an Emberfield snapshot or recording\n"


@pytest.mark.parametrize(
    ("command", "kind", "opener"),
    [
        (["run", "run.efr"], "recording", "replay"),
        (["run", "end.efs"], "snapshot", "inspect"),
        (["replay", "end.efs"], "snapshot", "inspect"),
        (["replay", "mine.toml"], "scenario", "run"),
        (["inspect", "grassfire"], "scenario", "run"),
        (["diff", "end.efs", "mine.toml"], "scenario", "run"),
    ],
)
def test_a_file_of_another_kind_is_sent_to_its_subcommand(sim, capsys, command, kind, opener):
    Path("mine.toml").write_text("size = [2, 2]")
    assert main(command) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert f"{command[-1]}: it is a {kind}, not a" in line and f"'emberfield {opener}'" in line


def test_replay_replaces_a_file_only_with_force(sim):
    assert main(["replay", "run.efr", "--save", "middle.efs"]) == 2
    assert ef.Simulation.load("middle.efs").tick == 10
    assert main(["replay", "run.efr", "--save", "middle.efs", "--force"]) == 0
    assert ef.Simulation.load("middle.efs").tick == 20
    assert main(["replay", "run.efr", "--save", "./run.efr", "--force"]) == 2


@pytest.mark.parametrize("arguments", [["village", "--land", "30x30"], ["end.efs", "--seed", "3"]])
def test_the_demo_refuses_an_option_that_would_do_nothing(sim, capsys, arguments):
    pytest.importorskip("pygame")
    assert main(["demo", *arguments, "--png", "out.png"]) == 2
    assert f"{arguments[1]} is for " in capsys.readouterr().err
    assert not Path("out.png").exists()
