"""The hazard in docs/architecture.md, added to a copy of the source just as that page says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import emberfield as ef

TESTS = Path(__file__).parent
PLAY = """
import sys
from pathlib import Path

import emberfield as ef
from sync import assert_in_sync

assert Path(ef.__file__).is_relative_to(Path.cwd())


def make():
    sim = ef.Simulation(200, 9)
    sim.set_fuel("grass", ef.Window(140, 0, 20, 9))
    for x in (150, 155):
        sim.dust(sim.spawn(ef.Position(x, 4), ef.Name("the lump")), ticks=10)
    sim.douse((155, 4))
    return sim


sim = make()
assert sim.layers().danger[150, 4] == 3 and sim.layers().danger[155, 4] == 0
forecast = sim.forecast(20)
with sim.record("run.efr"):
    events = sim.advance(20)
caught = {tuple(cell): each.tick for each in events if isinstance(each, ef.GroundChanged) for cell in each.caught}
assert len(caught) > 20 and all(forecast[cell] == tick for cell, tick in caught.items())
assert (forecast > 0).sum() == len(caught)
lines = [line.text for line in ef.log_lines(sim, events)]
assert lines.count("The lump flares white!") == 1, lines
assert ef.replay("run.efr").digest() == sim.digest()
assert_in_sync(make, 14)
for path in sys.argv[1:]:
    ef.Simulation.load(path).advance(2)
"""


def test_a_hazard_is_its_own_files_and_one_name_in_a_list(tmp_path):
    package = tmp_path / "emberfield"
    shutil.copytree(Path(ef.__file__).parent, package, ignore=shutil.ignore_patterns("demo"))
    page = (TESTS.parent / "docs/architecture.md").read_text(encoding="utf-8")
    files = re.findall(r'^```python title="(.*?)"\n(.*?)^```', page, re.DOTALL | re.MULTILINE)
    assert len(files) == 3
    for name, code in files:
        (package / name).parent.mkdir(exist_ok=True)
        with (package / name).open("x", encoding="utf-8") as file:
            file.write(code)
    the_list = package / "engine/simulation.py"
    listed = "from .commands.phosphorus import PhosphorusCommands\nclass Simulation(PhosphorusCommands,"
    the_list.write_text(the_list.read_text(encoding="utf-8").replace("class Simulation(", listed), encoding="utf-8")
    today = tmp_path / "today.efs"
    ef.load_scenario("tavern").start().save(today)
    saves = [today, TESTS / "goldens/format1/everything.efs"]
    settings = os.environ | {"EMBERFIELD_NUMBA": "0", "PYTHONPATH": os.pathsep.join([".", str(TESTS / "support")])}
    done = subprocess.run([sys.executable, "-c", PLAY, *saves], cwd=tmp_path, env=settings, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
