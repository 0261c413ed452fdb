"""What the programs round a simulation do: each works, or is refused at once."""

import gc
import inspect
import json
import math
import os
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import esper
import numpy as np
import pytest
from chaos import Chaos, queries
from games import TABLE, Orc, actors, field

import emberfield as ef
from emberfield.cli import main
from emberfield.engine.commands.decorators import COMMANDS


def meadow():
    sim = ef.Simulation(12, 9)
    sim.set_fuel("grass")
    sim.spawn(ef.Position(4, 4), ef.Health(50, 50))
    sim.ignite(3, 4)
    return sim


def test_a_game_may_delete_every_other_esper_world():
    sim = meadow()
    for name in esper.list_worlds():
        if name != esper.current_world:
            esper.delete_world(name)
    assert sim.advance(20) == meadow().advance(20)
    with sim.world():
        assert esper.get_component(ef.Position) == [(3, ef.Position(4, 4))]


WRITES = [
    lambda: esper.add_component(3, ef.Position(1, 1)),
    lambda: esper.add_component(3, ef.Name("new")),
    lambda: esper.remove_component(3, ef.Health),
    lambda: esper.try_remove_component(3, ef.Health),
    lambda: esper.create_entity(),
    lambda: esper.delete_entity(3),
    lambda: esper.delete_entity(3, immediate=True),
    lambda: esper.add_processor(esper.Processor()),
    esper.clear_database,
]


@pytest.mark.parametrize("write", WRITES)
def test_writing_with_esper_is_refused_and_commands_show_at_once(write):
    sim = meadow()
    with sim.world():
        with pytest.raises(ef.EmberfieldError, match="can only read"):
            write()
        assert sim.digest() == meadow().digest()
        assert esper.get_components(ef.Position, ef.Health) == [(3, (ef.Position(4, 4), ef.Health(50, 50)))]
        sim.set(3, ef.Health(7, 50))
        assert esper.get_components(ef.Position, ef.Health)[0][1][1].hp == 7


def test_a_second_thread_may_command_and_save_while_a_run_is_recorded():
    sim, copies = meadow(), []

    def meddle():
        for number in range(60):
            sim.set_fuel("grass", (number % 12, 4))
            sim.ignite(number % 12, 4)
            copies.append(sim.to_bytes() if number % 10 else recording.to_bytes())

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with sim.record(keyframe_ticks=50) as recording:
            (thread := threading.Thread(target=meddle)).start()
            while thread.is_alive() and sim.tick < 3000:
                sim.advance(1 + sim.tick % 2)
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert len(copies) == 60 and ef.replay(recording).digest() == sim.digest()
    for copy in copies[::10]:
        ef.replay(copy)


@pytest.mark.parametrize(
    "meddle",
    [
        lambda sim, entity: sim.move(entity, 9, 2),
        lambda sim, entity: sim.set(entity, ef.Health(5, 100)),
        lambda sim, entity: sim.unset(entity, ef.Health),
        lambda sim, entity: sim.remove(entity),
    ],
)
def test_the_game_has_the_last_word_on_an_actor_that_a_command_has_changed(meddle):
    fire, orc = field(), Orc(2, 2)
    fire.turn(actors([orc]))
    meddle(fire.sim, fire.entity(orc))
    fire.turn(actors([orc]))
    copy = ef.Bridge.from_json(json.loads(json.dumps(fire.to_json(lambda key: 1))), {1: orc})
    assert fire.sim.get(fire.entity(orc), ef.Position) == ef.Position(2, 2)
    assert fire.sim.get(fire.entity(orc), ef.Health).hp == 100
    assert copy.turn(actors([orc])).events == fire.turn(actors([orc])).events
    assert copy.sim.digest() == fire.sim.digest()


def test_json_that_lists_a_ground_twice_leaves_burnt_tiles_burnt():
    fire = ef.Bridge([",,.."], TABLE)
    fire.ignite(0, 0)
    fire.turn([], 60)
    data = json.loads(json.dumps(fire.to_json()))
    data["grounds"][1] = data["grounds"][0]
    loaded = ef.Bridge.from_json(data)
    loaded.set_tiles([",,,,"], TABLE)
    assert loaded.sim.digest() == fire.sim.digest() and fire.sim.burnt[1, 0]


class Counts(ef.GameSystem):
    def __init__(self, fails_at=None):
        self.ticks, self.fails_at = [], fails_at

    def process(self, sim, events):
        self.ticks.append(sim.tick)
        if sim.tick == self.fails_at:
            raise KeyError(len(self.ticks))


def test_a_system_that_raises_costs_the_others_nothing():
    sim, systems = meadow(), [Counts(4), Counts(), Counts(4)]
    for system in systems:
        sim.add_system(system)
    with pytest.raises(KeyError) as caught:
        sim.advance(9)
    assert sim.tick == 4 and "raised too" in caught.value.__notes__[0]
    assert sim.advance(2) == meadow().advance(6)
    assert [system.ticks for system in systems] == [[1, 2, 3, 4, 5, 6]] * 3


def test_nothing_replaces_a_file_that_is_being_recorded_to(tmp_path):
    sim, path = meadow(), tmp_path / "run.efr"
    with sim.record(path):
        sim.advance(5)
        for write in (sim.save, sim.record, meadow().save, meadow().record().save):
            with pytest.raises(ef.EmberfieldError, match="still being recorded to"):
                write(str(tmp_path / "." / "run.efr"))
        sim.advance(5)
    assert ef.replay(path).tick == 10
    sim.save(path)


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_recording_that_was_dropped_unclosed_does_not_keep_its_file(tmp_path):
    gc.disable()
    try:
        meadow().record(tmp_path / "run.efr")
        meadow().save(tmp_path / "run.efr")
    finally:
        gc.enable()
    assert ef.Simulation.load(tmp_path / "run.efr").tick == 0


@ef.register
class Reading(ef.Component, frozen=True):
    values: tuple[float, ...]


def test_every_nan_gives_the_same_digest():
    sims = [meadow(), meadow()]
    for sim, nan in zip(sims, (math.nan, -math.nan), strict=True):
        sim.spawn(Reading((nan, -math.inf)))
    assert sims[0].digest() == sims[1].digest() and ef.diff(*sims) == []
    assert sims[1].get(4, Reading).values[1] == -math.inf


NOT_INTEGERS = pytest.mark.parametrize("bad", [np.array([1, 2]), 10**5000, -(10**5000)], ids=["array", "huge", "-huge"])


def variants(value, bad):
    """A value with each of its integers replaced in turn."""
    if type(value) is int:
        yield bad
    elif isinstance(value, tuple | list):
        make = value._make if hasattr(value, "_make") else type(value)
        for place, each in enumerate(value):
            yield from (make([*value[:place], other, *value[place + 1 :]]) for other in variants(each, bad))
    elif isinstance(value, dict):
        yield from (value | {key: other} for key in value for other in variants(value[key], bad))


@NOT_INTEGERS
def test_no_command_or_query_takes_an_array_or_a_huge_number_for_an_integer(bad):
    chaos, sim, wrong = Chaos(1), meadow(), []
    before = sim.digest()
    for name in [*sorted(COMMANDS), *queries()] * 2:
        for args, keywords in variants(chaos.arguments(sim, name), bad):
            try:
                getattr(sim, name)(*args, **keywords)
            except ef.EmberfieldError:
                continue
            except Exception as error:
                wrong.append((name, inspect.trace()[-1].function, type(error)))
            sim = meadow()  # an array of one point is a `where`
    assert wrong == [] and sim.digest() == before


@NOT_INTEGERS
def test_nor_does_any_other_call(bad):
    sim, fire = meadow(), field()
    recording = sim.record()
    calls = [
        sim.advance,
        sim.run_until_idle,
        recording.seek,
        recording.play,
        recording.branch,
        recording.play().advance,
    ]
    calls += [
        fire.catch_up,
        lambda n: fire.turn([], n),
        lambda n: sim.get(n, ef.Health),
        lambda n: sim.find(n, ef.Name),
    ]
    calls += [lambda n: sim.layers((n, 0, 1, 1)), lambda n: sim.record(keyframe_ticks=n), lambda n: sim.unset(n)]
    calls += [lambda n: ef.Simulation(n, 3), lambda n: fire.ignite(n, 0), lambda n: fire.set_tile(0, n, "wall")]
    calls += [lambda n: fire.update([ef.Actor(1, n, 0, 1, 1)]), lambda n: fire.update([ef.Actor(1, 0, 0, 1, n)])]
    calls += [lambda n: sim.spawn(ef.Position(n, 0)), lambda n: sim.spawn(ef.Health(n, 3)), sim.save, sim.entities]
    calls += [lambda n: ef.load_rules({"scale": {"cell_feet": n}}), lambda n: sim.height_map((0, 0, n, 1))]
    calls += [lambda n: sim.set_fuel(n), lambda n: sim.set_moisture(n), lambda n: sim.run_command(n, {})]
    wrong = []
    for number, call in enumerate(calls):
        try:
            call(bad)
            wrong.append((number, "accepted"))
        except ef.EmberfieldError:
            pass
        except Exception as error:
            wrong.append((number, inspect.trace()[-1].function, type(error)))
    assert wrong == []
    assert sim.advance(9) == meadow().advance(9)


# The command line


def test_the_version_is_the_packages(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"emberfield {ef.__version__}\n"
    assert f'\nversion = "{ef.__version__}"' in (Path(__file__).parents[2] / "pyproject.toml").read_text()


@pytest.mark.parametrize("option", ["--save", "--record"])
@pytest.mark.parametrize("name", ["rules.toml", "level.txt"])
def test_a_run_never_replaces_a_file_that_its_scenario_reads(tmp_path, capsys, option, name):
    files = {
        "rules.toml": 'base = "roguelike"',
        "level.txt": "..",
        "s.toml": 'rules = "rules.toml"\nmap_file = "level.txt"',
    }
    for each, text in files.items():
        (tmp_path / each).write_text(text)
    assert main(["run", str(tmp_path / "s.toml"), option, str(tmp_path / name), "--force"]) == 2
    assert "reads this file" in capsys.readouterr().err and (tmp_path / name).read_text() == files[name]


def test_replay_and_diff_agree_on_what_a_tick_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sim = meadow()
    with sim.record("run.efr"):
        sim.advance(5)
        sim.save("before.efs")
        sim.set_roof(True, ef.Window(0, 0, 3, 3))
        sim.save("after.efs")
        sim.advance(5)
    for name, options in (("before.efs", []), ("after.efs", ["--commands"])):
        assert main(["replay", "run.efr", "--tick", "5", "--save", "got.efs", "--force", *options]) == 0
        assert main(["diff", "got.efs", name]) == main(["diff", "run.efr", "got.efs"]) == 0
        changed = ef.Simulation.load(name)
        changed.set_roof(True, (9, 8))
        assert [each.subject for each in ef.diff("run.efr", changed)] == ["cell (9, 8)"]


def shell(command, **options):
    script = command.replace("EF", f"{sys.executable} -m emberfield")
    environment = os.environ | {"EMBERFIELD_NUMBA": "0"}
    return subprocess.run(script, shell=True, capture_output=True, text=True, env=environment, timeout=60, **options)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's devices")
@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("EF diff a.efs a.efs > /dev/full", "No space"),
        ("EF run grassfire --ticks 1 > /dev/full", "No space"),
        ("EF --version > /dev/full", "No space"),
        ("EF diff a.efs a.efs >&-", "closed"),
        ("EF diff a.efs b.efs 2> /dev/full", ""),
        ("EF run /dev/zero", "at most 256 MiB"),
        ("EF inspect /dev/zero", "not an Emberfield"),
    ],
)
def test_failed_output_and_endless_input_are_one_line_and_code_2(tmp_path, command, complaint):
    meadow().save(tmp_path / "a.efs")
    done = shell(command, cwd=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, bool(complaint)) and complaint in done.stderr


def test_a_save_from_a_pipe_that_never_ends_is_refused_at_the_limit(tmp_path, monkeypatch):
    from emberfield.engine.saves import files

    meadow().save(tmp_path / "a.efs")
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    monkeypatch.setattr(files.os, "fstat", lambda number: os.stat(os.devnull))  # a pipe's size is 0
    with pytest.raises(ef.EmberfieldError, match="at most 2 GiB"):
        files.read_file(tmp_path / "a.efs")


def test_it_plays_from_a_zip_and_without_zstandard(tmp_path):
    package = Path(ef.__file__).parent
    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        for folder, _, names in os.walk(package, followlinks=True):
            for path in (Path(folder, name) for name in names if name.endswith((".py", ".toml"))):
                archive.write(path, path.relative_to(package.parent))
    script = """if True:
        import copy, sys
        sys.path.insert(0, "game.zip")
        sys.modules["backports.zstd"] = sys.modules["compression.zstd"] = None
        import emberfield as ef
        assert "game.zip" in ef.__file__ and "roguelike" in ef.presets()
        fire = ef.Bridge([",,,"], {",": "grass"})
        fire.ignite(0, 0)
        assert copy.deepcopy(fire).turn([], 9).tiles
        try:
            fire.sim.to_bytes()
        except ef.EmberfieldError as error:
            print(error)
    """
    (tmp_path / "play.py").write_text(script)
    done = shell(f"{sys.executable} play.py", cwd=tmp_path)
    assert "need compression.zstd" in done.stdout, done.stderr
