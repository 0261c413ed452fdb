"""The errors that bad input raises."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")


class EmberfieldError(Exception):
    """Bad input. Whatever raised it has changed nothing."""


def unknown(what: str, name: object, known: Iterable[str]) -> EmberfieldError:
    """An error for a name that is not among the `known` ones, with the likeliest of them."""
    from difflib import get_close_matches

    names = sorted(known)
    close = get_close_matches(str(name).lower(), names, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(map(repr, names)) or 'nothing'}"
    return EmberfieldError(f"unknown {what} {name!r}; {hint}")


def look_up(what: str, name: str, table: Mapping[str, T]) -> T:
    """The row of a table that a user has named."""
    if not isinstance(name, str) or name not in table:
        raise unknown(what, name, table)
    return table[name]
