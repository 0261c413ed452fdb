"""`emberfield run`."""

import json
import subprocess
import sys

import pytest

import emberfield as ef
from emberfield.cli import main


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def test_it_draws_the_map_and_sums_up(tmp_path, capsys):
    (tmp_path / "strip.toml").write_text("""map = '*"~T'\nlegend."*" = { ground = "grass", torch = true }""")
    assert main(["run", "strip.toml", "--ticks", "19"]) == 0
    title, picture, _, summary, *_ = capsys.readouterr().out.splitlines()
    assert (title, picture) == ("strip", ",:~T")
    assert summary == "Tick 19 (0 min 38 s): 1 cell burnt (25% of the map), 1 cell alight in 1 fire."


def test_a_big_map_is_shrunk_to_the_terminal_and_keeps_its_one_flame(tmp_path, capsys):
    text = 'size = [900, 700]\nground = "grass"\ncommands = [{ do = "ignite", at = [451, 353] }]'
    (tmp_path / "big.toml").write_text(text)
    main(["run", "big.toml", "--ticks", "3"])
    rows = [line for line in capsys.readouterr().out.splitlines() if line.startswith('""')]
    assert max(map(len, rows)) == 100
    assert "".join(rows).count("^") == 1


def test_json_a_recording_and_a_snapshot_all_agree_with_the_library(capsys):
    sim = ef.load_scenario("grassfire").start(seed=3)
    events = [event.to_dict() for event in sim.advance(30)]
    assert main(["run", "grassfire", "--ticks", "30", "--seed", "3", "--json", "--record", "r", "--save", "s"]) == 0
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == events
    assert ef.replay("r").digest() == ef.Simulation.load("s").digest() == sim.digest()


def test_a_file_is_replaced_only_with_force(tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert main(["run", "island", "--save", "notes"]) == 2
    assert (tmp_path / "notes").read_text() == "mine"
    assert main(["run", "island", "--save", "notes", "--force"]) == 0
    assert ef.Simulation.load("notes").grid == "hex"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grasfire"], "did you mean 'grassfire'"),
        (["no\x1b[2J\nfile.toml"], "no\\x1b[2J\\nfile.toml: cannot read it"),
        (["grassfire.toml"], "did you mean 'grassfire'"),
        (["oil trail"], "did you mean 'oil_trail'"),
        (["island", "--ticks", "-1"], "--ticks"),
        (["island", "--save", "a", "--record", "a"], "different files"),
        (["island", "--save", "no/such"], "a folder that exists"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(arguments, message, capsys, tmp_path):
    assert main(["run", *arguments]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), list(tmp_path.iterdir())) == ("", 1, [])
    assert message in err


def test_a_title_stays_plain_text(tmp_path, capsys):
    (tmp_path / "a.toml").write_text('size = [2, 2]\ntitle = "[red]Zoë :fire: \\u001b[2J"', "utf-8")
    main(["run", "a.toml"])
    assert capsys.readouterr().out.splitlines()[0] == "[red]Zoë :fire: \\x1b[2J"


def test_the_list_has_every_built_in_scenario(capsys):
    main(["scenarios"])
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ef.scenarios()


def test_a_reader_that_stops_early_gets_no_traceback(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBERFIELD_NUMBA", "0")
    command = [sys.executable, "-m", "emberfield", "run", "island", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_without_colour_each_thing_in_the_key_has_a_glyph_of_its_own(capsys):
    main(["run", "village", "--ticks", "24"])
    key = next(line for line in capsys.readouterr().out.splitlines() if "embers" in line)
    glyphs = {entry[2:]: entry[0] for entry in key.rstrip().split("  ")}
    assert glyphs.keys() >= {"embers", "alight", "creature", "on fire"}
    assert len(set(glyphs.values())) == len(glyphs)


def test_a_shorter_run_leaves_out_the_later_commands_without_complaint(tmp_path, capsys):
    (tmp_path / "a.toml").write_text('size = [2, 2]\nticks = 9\ncommands = [{ tick = 9, do = "set_roof" }]')
    assert main(["run", "a.toml", "--ticks", "8", "--save", "end"]) == 0
    assert not capsys.readouterr().err
    assert not ef.Simulation.load("end").layers().roofed.any()


def test_a_built_in_name_wins_over_a_recording_of_that_name():
    assert main(["run", "island", "--ticks", "1", "--record", "island"]) == 0
    assert main(["run", "island", "--ticks", "1"]) == main(["replay", "island"]) == 0


def test_a_file_named_without_its_ending_is_suggested(tmp_path, capsys):
    (tmp_path / "barn.toml").write_text("size = [2, 2]")
    assert main(["run", "barn"]) == 2
    assert "did you mean 'barn.toml'" in capsys.readouterr().err


def test_a_title_keeps_its_no_break_spaces_and_joined_emoji(tmp_path, capsys):
    title = "Au feu\u00a0! \U0001f469\u200d\U0001f692"
    (tmp_path / "a.toml").write_text(f'size = [2, 2]\ntitle = "{title}"', "utf-8")
    main(["run", "a.toml"])
    assert capsys.readouterr().out.splitlines()[0] == title
