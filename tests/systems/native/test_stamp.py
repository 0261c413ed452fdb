"""A stamp changes with all that is compiled in, and with nothing else."""

import subprocess
import sys

import pytest

from emberfield.systems.native import kernels
from emberfield.systems.native.stamp import stamp

SOURCE = """
import types
import numpy as np
from emberfield.systems.native import Memory, column, kernel, layout, scalar

grid = types.ModuleType("grid")
grid.WAYS, grid.UNUSED = 8, 0
STEPS = (1, (2, 3))
TABLE = np.arange(2000) % 2001

@layout
class Field(Memory):
    tick = scalar()
    state = column("u2")

def in_words(number):
    return number + 10

@kernel(when_compiled=in_words)
def deep(number):
    return number + 20

@kernel(inline=True)
def middle(number, by=30):
    return deep(number) * grid.WAYS + STEPS[1][0] + TABLE[by] + (middle(0) if number in {40, 41} else 0)

@kernel()
def unrelated():
    return 50

def top(f: Field, count: int) -> int:
    return middle(f.state[count])
"""


@pytest.fixture
def stamp_of():
    def stamped(source):
        module = {"__name__": "sample"}
        exec(source, module)
        return stamp(kernels.Entry(module["top"]))

    before = kernels.PARTS.copy()
    yield stamped
    kernels.PARTS.clear()
    kernels.PARTS.update(before)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("8, 0", "6, 0"),
        ("(2, 3)", "(4, 3)"),
        ("% 2001", "% 2001 * (np.arange(2000) != 1000)"),
        ("u2", "u4"),
        ("    tick = scalar()\n", ""),
        ("+ 10", "- 10"),
        ("by=30", "by=31"),
        ("41", "42"),
        ("inline=True", ""),
    ],
)
def test_what_is_compiled_in_changes_it(stamp_of, old, new):
    assert stamp_of(SOURCE.replace(old, new)) != stamp_of(SOURCE)


@pytest.mark.parametrize(("old", "new"), [("8, 0", "8, 1"), ("+ 20", "+ 21"), ("50", "51"), ("\n\n", "\n# moved\n\n")])
def test_what_is_not_leaves_it(stamp_of, old, new):
    assert old in SOURCE
    assert stamp_of(SOURCE.replace(old, new)) == stamp_of(SOURCE)


def test_every_entry_has_a_name_of_its_own_and_the_same_stamp_in_another_process():
    code = """
import emberfield
from emberfield.systems.native import kernels, stamp
print({entry.name: stamp.stamp(entry) for entry in kernels.ENTRIES})
"""
    stamps = {entry.name: stamp(entry) for entry in kernels.ENTRIES}
    assert len(stamps) == len(kernels.ENTRIES) > 0
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(stamps)
