"""A game with one tiny kernel in place of the engine's, so that a cold compile takes a second."""

import os
import subprocess
import sys
import textwrap

import pytest

import emberfield as ef

needs_numba = pytest.mark.skipif(not ef.numba_enabled(), reason="needs numba")

TOY = """
import time
from figures import FACTOR
from emberfield.systems.native import Memory, column, compiled, entry, kernel, layout, reserve, scalar
from emberfield.systems.native.kernels import ENTRIES

ENTRIES.clear()

@layout
class Tally(Memory):
    compiled = scalar()
    rows = column("i4", grows=True)

@kernel()
def scaled(number: int) -> int:
    return number * FACTOR

@entry
def scale(t: Tally, number: int, count: int) -> int:
    t.compiled = compiled()
    reserve(t, t.rows, count)
    for row in range(min(count, 1000)):
        t.rows[row] = row
    return scaled(number)

tally = Tally()

def play(until=lambda: tally.compiled):
    deadline = time.monotonic() + 90
    while not until():
        assert scale(tally, 7, 1000) == 7 * FACTOR
        assert time.monotonic() < deadline
"""
PRELUDE = """
import os, sys, time, warnings
caught = []
warnings.simplefilter("always")
warnings.showwarning = lambda message, *_, **__: caught.append(message)
import emberfield as ef
from emberfield.systems.native import switching
from toy import *
"""


class ToyGame:
    def __init__(self, folder):
        self.folder = folder
        self.cache = folder / "cache"
        (folder / "toy.py").write_text(TOY)
        (folder / "figures.py").write_text("FACTOR = 3")

    def start(self, code, **environment):
        environment = {"NUMBA_CACHE_DIR": str(self.cache), "EMBERFIELD_NUMBA": "", **environment}
        command = [sys.executable, "-B", "-c", PRELUDE + textwrap.dedent(code)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=os.environ | environment, **pipes)

    def run(self, code, **environment):
        """What the code prints. Nothing may reach standard error."""
        return self.finish(self.start(code, **environment))

    def finish(self, game):
        printed, errors = game.communicate()
        assert (game.returncode, errors) == (0, "")
        return printed.strip()

    def files(self):
        return sorted(self.cache.glob("emberfield/toy.*"))
