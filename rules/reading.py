"""From users' files and values to checked data, with errors that name the place."""

import io
import operator
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec.structs import astuple, force_setattr

from .errors import EmberfieldError, shown, unknown

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

T = TypeVar("T")
MAX_TEXT_MIB = 256
"""The drawing of the largest map fits, in glyphs of three bytes."""
FilePath = str | os.PathLike[str]
_TOML_ADVICE = {
    "Cannot declare": "a table has one header, and each table of a list has a header in [[double brackets]]",
    "Invalid value": 'put text in "straight quotes", and true and false in lower case',
    "Invalid statement": 'a key that is not plain letters or digits goes in "quotes", and a comment starts with #',
    "Expected newline": "put text in quotes, or between ''' if it has quotes of its own; a decimal has a point",
}
"""By how the parser's message starts."""


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """Base of everything that is read from a file. Plain data has no cycles, so the collector need not track it."""


class _ByName(msgspec.StructMeta):
    def __call__(cls: Any, *values: Any, **figures: Any) -> Any:
        if values and not figures and cls.from_positions:
            return cls.from_positions(*values)
        return super().__call__(*values, **figures)


class RulesTable(Table, frozen=True, gc=True, dict=True, metaclass=_ByName):
    """Base of `Rules` and of every table in it. Give its figures by name: only an old pickle gives them by position."""

    from_positions: ClassVar[Callable[..., Any] | None] = None


class Rows(dict[Any, Any]):
    """A table of the rules, which simulations share and so nobody may change."""

    def refuse(self, *args: Any, **keywords: Any) -> Any:
        raise EmberfieldError("rules cannot be changed once they are made; give the changes to Simulation(rules=...)")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return Rows, (dict(self),)


def freeze(table: Table) -> None:
    """Make `Rows` of the dicts in a table, and in the tables directly in it."""
    for owner in (table, *(part for part in astuple(table) if isinstance(part, Table))):
        for name, value in zip(owner.__struct_fields__, astuple(owner), strict=True):
            if type(value) is dict:
                force_setattr(owner, name, Rows(value))


def read_text(path: "FilePath | Traversable") -> str:
    """A file may be a device that never ends."""
    with (Path(path) if isinstance(path, str | os.PathLike) else path).open("rb") as file:
        data = b"".join(islice(iter(lambda: file.read(1 << 20), b""), MAX_TEXT_MIB + 1))
    if len(data) > (MAX_TEXT_MIB << 20):
        raise EmberfieldError(f"{path}: a text file is at most {MAX_TEXT_MIB} MiB")
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()


def read_toml(path: "FilePath | Traversable") -> dict[str, Any]:
    try:
        text = read_text(path) + "\n"  # so that an error in the last line has its number
        return tomllib.loads(text)
    except OSError as error:
        raise EmberfieldError(f"{path}: cannot read it: {error.strerror}") from None
    except UnicodeDecodeError:
        raise EmberfieldError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        at = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        line = " in " + repr(text.split("\n")[int(at[1]) - 1])[:80] if at else ""
        advice = "".join(f"; {each}" for start, each in _TOML_ADVICE.items() if str(error).startswith(start))
        raise EmberfieldError(f"{path}: not valid TOML: {error}{line}{advice}") from None


@contextmanager
def top_level(keys: Iterable[str]) -> Iterator[None]:
    """Explain a refusal of one of a file's own keys: written below a header, TOML puts it in that table."""
    try:
        yield
    except EmberfieldError as error:
        stray = re.fullmatch(rf"(.*unknown key '(?:{'|'.join(keys)})')(?:; (did you mean .*)|; choose .*)?", str(error))
        if not stray:
            raise
        advice = "if it is for the whole file, move it above the first [table] header"
        raise EmberfieldError("; if not, ".join(filter(None, (f"{stray[1]}; {advice}", stray[2])))) from None


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"cannot use a {type(value).__name__} here")


def to_plain(value: Any, place: str = "") -> Any:
    """Structs, NumPy values and the like, as built-in types."""
    try:
        return msgspec.to_builtins(value, enc_hook=_plain, builtin_types=(bytes,))
    except (TypeError, RecursionError) as error:
        raise EmberfieldError(f"{place}: {error}" if place else str(error)) from None


def convert(data: Any, kind: type[T], place: str) -> T:
    """Check built-in data against a type, and build it."""
    try:
        return msgspec.convert(data, kind, builtin_types=(bytes,))
    except (ValueError, EmberfieldError) as error:
        raise _explain(data, kind, place, "", error) from None


def whole_number(value: Any, name: str, least: int, most: int) -> int:
    """For an argument that no annotation checks."""
    with suppress(TypeError):
        if not isinstance(value, bool) and least <= (number := operator.index(value)) <= most:
            return number
    raise EmberfieldError(f"{name} must be a whole number from {least:,} to {most:,}, not {shown(value)}")


def _bare(kind: Any) -> Any:
    """A type without its constraints, and without None as an alternative."""
    if get_origin(kind) is Annotated:
        return _bare(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        options = [option for option in get_args(kind) if option is not NoneType]
        return _bare(options[0]) if len(options) == 1 else kind
    return kind


def _fields(kind: Any) -> dict[str, Any]:
    is_struct = isinstance(kind, type) and issubclass(kind, msgspec.Struct)
    return {field.encode_name: field.type for field in msgspec.structs.fields(kind)} if is_struct else {}


def _is_table(kinds: tuple[Any, ...]) -> bool:
    return any(_fields(kind) or get_origin(kind) is dict for kind in kinds)


def _children(data: Any, kind: Any) -> Iterator[tuple[str, Any, Any]]:
    origin = get_origin(kind)
    fields = _fields(kind)
    if isinstance(data, dict) and origin is dict:
        yield from ((f".{key}", value, get_args(kind)[1]) for key, value in data.items())
    elif isinstance(data, dict):
        yield from ((f".{key}", value, fields[key]) for key, value in data.items() if key in fields)
    elif isinstance(data, list | tuple) and (origin is list or get_args(kind)[1:] == (...,)):
        yield from ((f"[{index}]", value, get_args(kind)[0]) for index, value in enumerate(data))


def _explain(data: Any, kind: Any, place: str, path: str, error: Exception) -> EmberfieldError:
    """Find the innermost bad value. msgspec's own path leaves out the keys of a table."""
    kind = _bare(kind)
    for step, child, child_kind in _children(data, kind):
        try:
            msgspec.convert(child, child_kind, builtin_types=(bytes,))
        except (ValueError, EmberfieldError) as inner:
            return _explain(child, child_kind, place, path + step, inner)
    text = str(error).replace("`", "")
    if stray := re.fullmatch(r"Object contains unknown field (.*)", text, re.DOTALL):
        text = str(unknown("key", stray[1], _fields(kind)))
    elif get_origin(kind) is Literal:
        text = str(unknown("value", data, map(str, get_args(kind))))
    elif text.startswith("Expected") and isinstance(data, int | float | str):
        text = f"{text.partition(', got')[0].removesuffix(' | null')}, got {shown(data)}"
        if re.match("Expected (bool|int|float)", text) and re.fullmatch(r"'(true|false|-?[0-9.]+)'", shown(data)):
            text += "; leave out the quotes"
    elif text == "Expected array, got object" and _is_table(get_args(kind)[:1]):
        text = "expected a list of tables, got one table; in TOML, write its header in [[double brackets]]"
    elif text == "Expected object, got array" and data and isinstance(data[0], dict):
        header = f"as [{path.lstrip('.')}.NAME]" if _is_table(get_args(kind)[1:]) else "in [single brackets]"
        text = f"expected a table, got a list of them; in TOML, write its header {header}"
    text = text.replace("Object missing required field", "missing")
    return EmberfieldError(": ".join(filter(None, (place, path.lstrip("."), text[:1].lower() + text[1:]))))
