"""Sending a file that was given to the wrong subcommand on to the right one."""

import os
from contextlib import suppress

from ..engine.saves.packing import HEADING_BYTES, kind_of
from ..engine.scenarios.scenario import scenarios
from ..rules.errors import EmberfieldError

SAVED = ("snapshot", "recording")
_OPENERS = {"scenario": "run", "snapshot": "inspect", "recording": "replay"}


def kind_of_file(source: str) -> str | None:
    if not os.path.isfile(source):
        return "scenario" if source in scenarios() else None
    with suppress(OSError, EmberfieldError), open(source, "rb") as file:
        return kind_of(file.read(HEADING_BYTES))
    return "scenario" if source.lower().endswith(".toml") else None


def check_kind(source: str, *wanted: str) -> None:
    """A file of no known kind is let through, for its reader to say what is wrong with it."""
    if (kind := kind_of_file(source)) and kind not in wanted:
        raise EmberfieldError(
            f"{source}: it is a {kind}, not a {' or a '.join(wanted)}; "
            f"open it with 'emberfield {_OPENERS[kind]}' or 'emberfield demo'"
        )
