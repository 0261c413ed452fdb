"""A game's own table of the rules: any plain data, which is saved with the rest and cannot change."""

from typing import Any

import msgspec

from .reading import Rows, to_plain

MAX_BYTES = 1 << 19
"""Half of what a save's rules may take."""
MAX_DEPTH = 32


class _Items(list[Any]):
    __setitem__ = __delitem__ = __iadd__ = __imul__ = Rows.refuse
    append = clear = extend = insert = pop = remove = reverse = sort = Rows.refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def _frozen(value: Any, path: str, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise ValueError(f"game: its tables and lists go at most {MAX_DEPTH} deep")
    if isinstance(value, dict):
        if not all(isinstance(key, str | int) for key in value):
            raise ValueError(f"{path}: a key is text or an integer")
        return Rows({key: _frozen(each, f"{path}.{key}", depth + 1) for key, each in value.items()})
    if isinstance(value, list | tuple):
        return _Items(_frozen(each, f"{path}[{place}]", depth + 1) for place, each in enumerate(value))
    if value != value:
        raise ValueError(f"{path}: it is not a number")
    return value


def checked_game_table(table: dict[str, Any]) -> Rows:
    frozen: Rows = _frozen(to_plain(table, "game"), "game", 0)
    try:
        size = len(msgspec.msgpack.encode(frozen))
    except (OverflowError, UnicodeError) as error:
        raise ValueError(f"game: it could not be saved: {error}") from None
    if size > MAX_BYTES:
        raise ValueError(f"game: it takes at most {MAX_BYTES >> 10} KiB")
    return frozen
