"""Sending a file that was given to the wrong subcommand on to the right one."""

from ..engine.file_kinds import kind_of_file
from ..rules.errors import EmberfieldError

SAVED = ("snapshot", "recording")
_OPENERS = {"scenario": "run", "snapshot": "inspect", "recording": "replay"}


def check_kind(source: str, *wanted: str) -> None:
    """A file of no known kind is let through, for its reader to say what is wrong with it."""
    if (kind := kind_of_file(source) or "") in _OPENERS and kind not in wanted:
        raise EmberfieldError(
            f"{source}: it is a {kind}, not a {' or a '.join(wanted)}; "
            f"open it with 'emberfield {_OPENERS[kind]}' or 'emberfield demo'"
        )
