"""Write docs/reference.md from the docstrings: `python docs/write_reference.py`. A test holds the page to this."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import griffe

import emberfield as ef

PAGE = Path(__file__).with_name("reference.md")
KEPT_ALIASES = {"Where", "EntityId", "Dice"}
"""Any other name for a type is spelt out."""
HOOKS = {"check", "engine_owned", "from_positions"}
MADE_BY_THE_ENGINE = {"Layers", "Report", "Recording", "Player", "Scenario", "Rules", "GroundChanged", "Divergence"}
FOLDERS = {"bridge": "The bridge", "stories": "Logs and stories", "saves": "Saves", "scenarios": "Scenarios"}
GAMES, ENGINES, OTHERS = "Components that a game sets", "Components that the engine sets", "Values and functions"
SECTIONS = ("The bridge", "Logs and stories", GAMES, ENGINES, "Events", "Saves", "Scenarios", OTHERS)
OPENING = """# Reference

Every public name, written from its docstring by `python docs/write_reference.py`. [The API page](api.md) explains
`where`, `by` and the limits, and [the glossary](glossary.md) the other terms. An `EntityId` is an integer, and `Dice`
is text such as `"2d6+1"`.
"""


def spelt(part: Any, package: Any) -> str:
    """An annotation, without its bounds."""
    if not isinstance(part, griffe.Expr):
        return str(part)
    if isinstance(part, griffe.ExprSubscript) and str(part.left) == "Annotated":
        return spelt(next(part.slice.iterate(flat=False)), package)
    if isinstance(part, griffe.ExprName):
        ours = part.canonical_path.startswith("emberfield.") and part.name not in KEPT_ALIASES
        named = package[part.canonical_path.partition(".")[2]] if ours else None
        is_alias = named is not None and named.is_attribute and not isinstance(named.value, griffe.ExprCall)
        return spelt(named.value, package) if is_alias else part.name
    return "".join(spelt(each, package) for each in part.iterate(flat=False))


def typed(name: str, annotation: Any, default: Any, package: Any) -> str:
    text = f"{name}: {spelt(annotation, package)}" if annotation else name
    return text if default is None else f"{text} = {spelt(default, package)}"


def parameters(function: Any, package: Any) -> str:
    parts: list[str] = []
    for each in function.parameters:
        stars = {"variadic positional": "*", "variadic keyword": "**"}.get(each.kind.value, "")
        if each.kind.value == "keyword-only" and not any(part.startswith("*") for part in parts):
            parts.append("*")
        if each.name not in ("self", "cls"):
            parts.append(typed(stars + each.name, each.annotation, None if stars else each.default, package))
    return ", ".join(parts)


def prose(thing: Any) -> str:
    return " ".join(thing.docstring.value.split()) if thing.docstring else ""


def line(thing: Any, package: Any) -> str:
    if thing.is_attribute and str(thing.value).startswith("_same("):  # a method that `Bridge` passes on
        thing = package["Simulation"].all_members[thing.name]
    if thing.is_function:
        returns = "" if str(thing.returns) == "None" else f" -> {spelt(thing.returns, package)}"
        code = f"{thing.name}({parameters(thing, package)}){returns}"
    else:
        code = typed(thing.name, thing.annotation, None, package)
    return f"`{code}`" + (f": {prose(thing)}" if thing.docstring else "")


def is_field(member: Any) -> bool:
    return member.is_attribute and member.annotation and not member.labels & {"property", "cached"}


def members(kind: Any) -> list[Any]:
    """Its bases' first, and each class's in the order of its source."""
    found = {name: each for base in [*kind.mro()[::-1], kind] for name, each in base.members.items()}
    return [each for name, each in found.items() if name[0] != "_" and name not in HOOKS]


def described(kind: Any, package: Any) -> Iterator[str]:
    """A class, with the way to make one."""
    live = getattr(ef, kind.name)
    names = getattr(live, "__struct_fields__", None) or getattr(live, "_fields", ())
    fields = [each for each in members(kind) if each.name in names]
    made = ", ".join(typed(each.name, each.annotation, each.value, package) for each in fields)
    if "__init__" in kind.all_members and not fields:
        made = parameters(kind.all_members["__init__"], package)
    hidden = kind.name in MADE_BY_THE_ENGINE
    yield f"- **`{kind.name}{'' if hidden else f'({made})'}`**" + (f": {prose(kind)}" if kind.docstring else "")
    for each in members(kind) if live is not ef.Simulation else ():
        if each.name == "to_dict" and live is not ef.Event:
            continue
        if each.name in names and each.docstring:
            yield f"  - `{each.name}`: {prose(each)}"
        elif each.name not in names and (each.docstring or each.is_function or each.annotation or live is ef.Bridge):
            yield f"  - {line(each, package)}"


def section_of(thing: Any) -> str:
    live = getattr(ef, thing.name)
    if live is ef.Item:
        return GAMES
    if isinstance(live, type) and issubclass(live, ef.Component):
        return ENGINES if live.engine_owned else GAMES
    if isinstance(live, type) and issubclass(live, ef.Event):
        return "Events"
    return next((title for folder, title in FOLDERS.items() if f".{folder}." in thing.path), OTHERS)


def entry(thing: Any, package: Any) -> Iterator[str]:
    yield from described(thing, package) if thing.is_class else [f"- {line(thing, package)}"]


def lines() -> Iterator[str]:
    package = griffe.load("emberfield", search_paths=[Path(ef.__file__).parent.parent], allow_inspection=False)
    simulation = package["Simulation"].final_target
    yield from (OPENING, "## Simulation\n", *described(simulation, package))
    for base in sorted(simulation.mro(), key=lambda base: base.name != "Core"):
        if own := [each for each in members(simulation) if each.parent is base and not is_field(each)]:
            yield f"\n### {base.module.name.replace('_', ' ').capitalize()}\n"
            yield from (f"- {line(each, package)}" for each in own)
    things = [package[name].final_target for name in ef.__all__ if name not in ("Simulation", "rules")]
    for title, some in groupby(sorted(things, key=lambda each: SECTIONS.index(section_of(each))), section_of):
        yield f"\n## {title}\n"
        for thing in some:
            yield from entry(thing, package)
    for module in (package["rules"], package["testing"]):
        yield f"\n## `{module.path}`\n\n{prose(module)}\n"
        names = module.exports or [name for name, each in module.members.items() if not each.is_alias]
        for name in map(str, names):
            if name not in ef.__all__ and name[0] != "_" and module[name].is_function:
                yield f"- {line(module[name], package)}"


def page() -> str:
    return "\n".join(lines()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
