"""The errors that bad input raises."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")


class EmberfieldError(Exception):
    """Bad input. Whatever raised it has changed nothing."""


def likeliest(name: object, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name that this may be a misspelling of."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(str(name).lower(), known, 1, likeness)), None)


def unknown(what: str, name: object, known: Iterable[str]) -> EmberfieldError:
    """An error for a name that is not among the `known` ones, with the likeliest of them."""
    names = sorted(known)
    close = likeliest(name, names) if isinstance(name, str) else None
    hint = f"did you mean {close!r}?" if close else f"choose from {', '.join(map(repr, names)) or 'nothing'}"
    return EmberfieldError(f"unknown {what} {repr(name) if isinstance(name, str) else shown(name)}; {hint}")


def look_up(what: str, name: str, table: Mapping[str, T]) -> T:
    """The row of a table that a user has named."""
    if not isinstance(name, str) or name not in table:
        raise unknown(what, name, table)
    return table[name]


def shown(value: object) -> str:
    """The start of a value, for a message."""
    try:
        return f"{value!r:.60}"
    except ValueError:  # Python refuses to spell an integer of thousands of digits
        return "a number of thousands of digits"
