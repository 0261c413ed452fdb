"""A recording, written out as a scenario that a person can read and change."""

import json
import re
import string
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...components.base import COMPONENTS, component_called
from ...rules import Rules, load_rules
from ...rules.errors import EmberfieldError
from ...rules.reading import convert, to_plain
from ...rules.spread import MOISTURES
from ..saves.recording import Recording
from ..simulation import Simulation
from .transcript import Call, Transcript

LINE_WIDTH = 116
_SPARE_GLYPHS = string.ascii_letters + string.digits + "!$&()*+,-/:<>?@[]^_{|}"


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {_toml(each)}" for key, each in value.items() if each is not None)
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if value is None or isinstance(value, bytes):
        raise EmberfieldError(f"a scenario has no way to write {value!r:.40}")
    whole = isinstance(value, float) and value.is_integer()
    return json.dumps(int(value) if whole else value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_-]+", key) else _toml(key)


def _lines(table: dict[str, Any]) -> Iterator[str]:
    """A long list is folded."""
    for key, value in table.items():
        if key in ("map", "heights") and isinstance(value, str) and "'''" not in value:
            yield from ("", f"{key} = '''", value, "'''")
            continue
        line = f"{_key(key)} = {_toml(value)}"
        if len(line) <= LINE_WIDTH or not isinstance(value, list | tuple):
            yield line
            continue
        yield f"{_key(key)} = ["
        row = "   "
        for each in map(_toml, value):
            if len(row) + len(each) > LINE_WIDTH and row.strip():
                yield row
                row = "   "
            row += f" {each},"
        yield from (row, "]")


def _document(file: Mapping[str, Any]) -> str:
    """TOML puts whatever follows a header in its table, so those come last."""
    tables = {key: value for key, value in file.items() if isinstance(value, dict) or key == "commands"}
    lines = list(_lines({key: value for key, value in file.items() if key not in tables}))
    for key, value in tables.items():
        for table in value if key == "commands" else [value] * bool(value):
            lines += ["", f"[[{key}]]" if key == "commands" else f"[{_key(key)}]", *_lines(table)]
    return "\n".join(lines).lstrip() + "\n"


def _changes(before: Any, after: Any) -> Any:
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return after
    return {key: _changes(before.get(key), value) for key, value in after.items() if value != before.get(key)}


def _rules(rules: Rules) -> str | dict[str, Any]:
    """Their preset, and how they differ from it."""
    changes = _changes(to_plain(load_rules(rules.base)), to_plain(rules))
    return {"base": rules.base} | changes if changes else rules.base


def _drawing(ground: Simulation) -> tuple[list[str], dict[str, Any]]:
    """The rows of a map, and the legend for those of its glyphs that are not a fuel's own."""
    layers = ground.layers()
    names = ground.fuel_names
    fuels = ground.rules.fuels
    facts = np.stack(
        [layers.fuel, layers.surface, layers.moisture, layers.roofed + layers.thatched * 1], axis=-1
    ).astype(np.uint8)
    kinds, places = np.unique(facts.view("<u4")[..., 0], return_inverse=True)
    uses = Counter(fuel.glyph for fuel in fuels.values())
    own = {name: fuel.glyph for name, fuel in fuels.items() if uses[fuel.glyph] == 1}
    entries: list[dict[str, Any]] = []
    for fuel, surface, moisture, roofed in kinds.view(np.uint8).reshape(-1, 4).tolist():
        entry: dict[str, Any] = {"ground": names[fuel]} if names[fuel] != "bare" else {}
        entry |= {"liquid": names[surface]} if fuels[names[surface]].liquid else {}
        entry |= {"moisture": MOISTURES[moisture]} if moisture else {}
        entries.append(entry | ({"roof": True if roofed == 1 else "thatch"} if roofed else {}))
    glyphs = [""] * len(entries)
    legend: dict[str, Any] = {}
    for index, entry in sorted(enumerate(entries), key=lambda each: len(each[1])):  # the plainest choose first
        top = entry.get("liquid") or entry.get("ground", "bare")
        wishes = [","] * (entry == {"roof": True}) + [own.get(top, "'"), top[0], top[0].upper(), *_SPARE_GLYPHS]
        wishes += map(chr, range(0x4E00, 0x4E01 + len(entries)))
        free = (each for each in wishes if each not in glyphs and (each not in uses or each == own.get(top)))
        glyphs[index] = next(each for each in free if each != "'" and each.isprintable() and not each.isspace())
        if glyphs[index] != own.get(top) or list(entry.values()) not in ([], [top]):
            legend[glyphs[index]] = entry
    rows = np.array(glyphs)[places.reshape(ground.height, ground.width)].tolist()
    if ground.grid == "hex":
        return [" " * (y % 2) + " ".join(row) for y, row in enumerate(rows)], legend
    return ["".join(row) for row in rows], legend


def _shapes(points: NDArray[Any]) -> list[Any]:
    """Cells, as few rectangles and single cells as their rows allow."""
    xs, ys = points.T
    starts = np.flatnonzero(np.append(True, (np.diff(xs) != 1) | (np.diff(ys) != 0)))
    boxes: list[dict[str, int]] = []
    above: dict[tuple[int, int], dict[str, int]] = {}
    for (x, y), width in zip(points[starts].tolist(), np.diff(starts, append=len(xs)).tolist(), strict=True):
        if (box := above.get((x, width))) and box["y"] + box["height"] == y:
            box["height"] += 1
        else:
            boxes.append({"x": x, "y": y, "width": width, "height": 1})
            above[x, width] = boxes[-1]
    return [[box["x"], box["y"]] if box["width"] == box["height"] == 1 else box for box in boxes]


def _without_defaults(value: Any) -> Any:
    if isinstance(value, msgspec.Struct):
        fields = [each for each in msgspec.structs.fields(value) if getattr(value, each.name) != each.default]
        return {each.encode_name: _without_defaults(getattr(value, each.name)) for each in fields}
    return list(map(_without_defaults, value)) if isinstance(value, tuple) else to_plain(value)


def _component(fields: dict[str, Any]) -> Any:
    """As shortly as a scenario allows."""
    kind = COMPONENTS[fields["type"]]
    if component_called(fields["type"]) is not kind:
        raise EmberfieldError(f"a scenario cannot hold the built-in {kind.__name__}, as the game's own has that name")
    kept = _without_defaults(convert(fields, kind, fields["type"]))
    if kept and tuple(kept) == kind.__struct_encode_fields__[:1]:
        (only,) = kept.values()
        return kept if isinstance(only, bool | dict) else only
    return kept or True


def _table(call: Call) -> dict[str, Any]:
    table: dict[str, Any] = {"tick": call.tick} if call.tick else {}
    table["do"] = call.command
    if call.name:
        table["name"] = call.name
    if call.points:
        table["at"] = call.points if len(call.points) > 1 else call.points[0]
    for key, value in call.arguments.items():
        shapes = _shapes(value) if isinstance(value, np.ndarray) else []
        table[key] = shapes[0] if len(shapes) == 1 else shapes or value
    return table | {fields["type"]: _component(fields) for fields in call.components}


def _file(recording: Recording, title: str, opening: Recording | None) -> dict[str, Any]:
    transcript = Transcript([opening, recording] if opening else [recording])
    ground = transcript.ground
    rows, legend = _drawing(ground)
    heights = ground.height_map()
    digits = len(str(heights.max()))
    file = {
        "title": title,
        "ticks": recording.last_tick - recording.first_tick,
        "seed": ground.seed,
        "grid": ground.grid if ground.grid != "square8" else "",
        "rules": _rules(ground.rules),
        "map": "\n".join(rows),
        "heights": heights.any() and "\n".join(" ".join(f"{m:{digits}}" for m in row) for row in heights.tolist()),
        "legend": legend,
        "commands": list(map(_table, transcript.calls())),
    }
    return {key: value for key, value in file.items() if value}


def write_scenario(source: Recording | Mapping[str, Any], title: str = "", opening: Recording | None = None) -> str:
    """The TOML of a scenario: of a dict that `load_scenario` takes, or one that builds and does what a recording does.

    It plays just the same if the recording, or an `opening` that leads up to it, starts from a bare map at tick 0.
    Otherwise it starts from the ground, gases, entities and weather of the first tick, with its flames freshly lit.
    """
    if isinstance(source, Recording):
        return _document(_file(source, title, opening))
    if not isinstance(source, Mapping):
        raise EmberfieldError(f"write_scenario takes a recording or a dict, not {source!r:.60}")
    return _document(to_plain(source, "write_scenario") | ({"title": title} if title else {}))
