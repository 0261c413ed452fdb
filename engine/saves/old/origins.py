"""Choosing how to read a file, by its format and its release."""

import functools
from contextlib import suppress
from typing import Any

from ....rules import Rules
from ....rules.errors import EmberfieldError
from ....rules.reading import convert
from ..origin import RELEASE, Origin
from ..packing import unpack
from .format1 import Format1
from .rules import completed_rules


@functools.lru_cache(maxsize=8)
def origin_of(format: int, release: str | None, rules: bytes) -> Origin:
    if format == 1:
        return Format1(unpack(rules, dict[str, Any], "rules"))
    if release is None:
        raise EmberfieldError("it does not say which release made it")
    if release == RELEASE:
        with suppress(EmberfieldError):
            return Origin(format, release, unpack(rules, Rules, "rules"))
    saved = unpack(rules, dict[str, Any], "rules")
    return Origin(format, release, convert(completed_rules(saved), Rules, "rules"))
