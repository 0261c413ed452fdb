"""Telling what a file is."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

from ..rules.errors import EmberfieldError
from .saves.packing import HEADING_BYTES, kind_of
from .scenarios.legend import READERS
from .scenarios.scenario import is_level, scenarios

FileKind = Literal["scenario", "level", "snapshot", "recording", "unreadable save"]
_SAVES = (".snapshot", ".recording", ".efs", ".efr")


def kind_of_file(source: str) -> FileKind | None:
    """By its contents if they tell, or else by its name. Text that is not TOML is a level. None is for no such file."""
    if not os.path.isfile(source):
        return "scenario" if source in scenarios() else None
    heading = b""
    with suppress(OSError, EmberfieldError), open(source, "rb") as file:
        heading = file.read(HEADING_BYTES)
        return kind_of(heading)
    suffix = os.path.splitext(source)[1].lower()
    packed = b"\x80" <= heading[:1] <= b"\x8f"  # a msgpack map, with which no text starts
    if suffix in _SAVES or (packed and suffix not in READERS):
        return "unreadable save"
    return "level" if is_level(Path(source)) else "scenario"
