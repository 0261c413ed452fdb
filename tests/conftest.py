"""The suite runs in one known mode: uncompiled if EMBERFIELD_NUMBA is 0, and otherwise compiled from the first call.

Processes that tests start inherit it, so none leaves a compiler at work behind it.
"""

import os

if os.environ.get("EMBERFIELD_NUMBA") != "0":
    os.environ["EMBERFIELD_NUMBA"] = "wait"


def pytest_configure(config):
    """A kernel that does not compile must fail the suite, though it would not stop a game."""
    config.addinivalue_line("filterwarnings", "error::emberfield.CompilerWarning")
