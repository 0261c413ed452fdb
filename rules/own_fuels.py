"""A game's own fuel wins over a built-in feature of the same name, such as `web` or `lava`."""

from typing import Any

from .errors import EmberfieldError
from .reading import convert
from .spread import MAX_FUELS, FuelRules

_BECOMES = ("burns_to", "melts_to", "freezes_to")


def _is_whole(row: Any) -> bool:
    """Whether a row says by itself what kind of ground it is, as a change to another does not."""
    try:
        fuel = convert(row, FuelRules, "")
    except EmberfieldError:
        return False
    return fuel.burns or fuel.solid or fuel.water or "glyph" in row


def make_way(preset: dict[str, Any], own: Any) -> dict[str, Any]:
    """A preset's fuels, less the replaceable ones that a game's `own` replace, or leave no room for."""
    if not isinstance(own, dict):
        return preset
    replaced = {str(name).casefold() for name, row in own.items() if name not in preset or _is_whole(row)}
    rows = {name: row for name, row in preset.items() if not (row.get("replaceable") and name in replaced)}
    spare = [name for name, row in rows.items() if row.get("replaceable") and name not in own]
    while spare and len(rows | own) > MAX_FUELS:
        del rows[spare.pop()]
    grounds = rows.keys() | {name for name, row in own.items() if not (isinstance(row, dict) and row.get("liquid"))}
    return {
        name: {key: value for key, value in row.items() if key not in _BECOMES or value in grounds}
        for name, row in rows.items()
    }
