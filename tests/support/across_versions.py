"""Checks that other Pythons play exactly as this one does, with other hash seeds, with and without numba.

Usage: python tests/support/across_versions.py PYTHON...

Each interpreter needs Emberfield's dependencies; it is given this checkout's code. It plays the same seeded runs, must
get the same events and digests, and replays what this interpreter recorded of them, and the golden recordings.
"""

import hashlib
import json
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from chaos import Chaos

import emberfield as ef

ROOT = Path(__file__).parents[2]


def fingerprints(seeds, folder=None):
    """The final digest and a hash of the events of each seeded run. With a folder, the runs are recorded there."""
    found = []
    for seed in range(seeds):
        chaos = Chaos(seed)
        sim = chaos.simulation()
        with sim.record(folder and Path(folder, f"{seed}.efr"), keyframe_ticks=40, trace=seed % 10 == 9):
            events = json.dumps([event.to_dict() for event in chaos.run(sim, 20)])
        found.append([sim.digest(), hashlib.sha256(events.encode()).hexdigest()])
    return found


def report(seeds, *folders):
    replayed = [ef.replay(path).digest() for folder in folders for path in sorted(Path(folder).rglob("*.efr"))]
    setting = (
        f"Python {platform.python_version()}, NumPy {np.__version__}, numba {'on' if ef.numba_enabled() else 'off'}"
    )
    return {"setting": setting, "results": [fingerprints(int(seeds)), replayed]}


def report_from(python, hash_seed, numba, *arguments):
    changes = {"PYTHONHASHSEED": str(hash_seed), "PYTHONPATH": str(ROOT / "src")}
    changes["EMBERFIELD_NUMBA"] = "wait" if numba else "0"
    command = [python, __file__, "--report", *map(str, arguments)]
    return json.loads(subprocess.run(command, env=os.environ | changes, check=True, stdout=subprocess.PIPE).stdout)


def main(pythons, seeds=40):
    differing = 0
    with tempfile.TemporaryDirectory() as folder:
        fingerprints(seeds, folder)
        arguments = seeds, folder, ROOT / "tests" / "goldens"
        ours = report(*arguments)
        print(f"{ours['setting']}: {seeds} runs, {len(ours['results'][1])} recordings")
        for hash_seed, (python, numba) in enumerate([(each, numba) for each in pythons for numba in (0, 1)], 1):
            theirs = report_from(python, hash_seed, numba, *arguments)
            same = theirs["results"] == ours["results"]
            print(f"{theirs['setting']}, hash seed {hash_seed}: {'the same' if same else 'DIFFERENT'}")
            differing += not same
    return bool(differing)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--report"]:
        print(json.dumps(report(*sys.argv[2:])))
    else:
        sys.exit(main(sys.argv[1:] or [sys.executable]))
