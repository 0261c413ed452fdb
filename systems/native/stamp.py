"""A hash of everything that goes into an entry's machine code.

It follows the bytecode from the entry through each kernel, constant and layout that it names, in whatever module. So
it needs no source files, dates or list of modules, and an edit to one kernel leaves the others' machine code good.
"""

import functools
import hashlib
import importlib.util
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from .kernels import PARTS, Entry
from .memory import Memory

_COMPILER = ("building", "lowering", "machine_code")
"""The modules that decide what bytecode turns into."""


def _spell_code(code: CodeType) -> Iterator[object]:
    yield code.co_code, code.co_names, code.co_varnames, code.co_argcount
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _spell_code(constant)
        else:
            yield sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant


def _names(code: CodeType) -> list[str]:
    inner = [name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each)]
    return [*code.co_names, *inner]


class _Walk:
    """Spells out a function and all that it reaches, as values whose `repr` is the same in every process."""

    def __init__(self) -> None:
        self._met: dict[object, int] = {}

    def function(self, function: Callable[..., Any]) -> Iterator[object]:
        if type(function) is not FunctionType:
            raise TypeError(f"{function.__module__} has no bytecode for numba to read, as after Nuitka or Cython")
        yield from _spell_code(function.__code__)
        names = _names(function.__code__)
        named = [function.__globals__[name] for name in names if name in function.__globals__]
        enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
        for value in (*named, *enclosed, *(function.__defaults__ or ())):
            yield from self.value(value, names)

    def value(self, value: Any, names: list[str]) -> Iterator[object]:
        """`names` are those that the function uses, and so the attributes that it may read."""
        if isinstance(value, np.ndarray):
            yield value.dtype.str, value.shape, value.tobytes()
        elif isinstance(value, tuple):
            yield len(value), getattr(value, "_fields", None)
            for each in value:
                yield from self.value(each, names)
        elif isinstance(value, type) and issubclass(value, Memory):
            yield [field[0] for field in value._fields_], value.columns, value.row_bytes
        elif isinstance(value, ModuleType | type):
            yield value.__name__
            for name in names:
                if name in vars(value):
                    yield from self.value(vars(value)[name], [each for each in names if each != name])
        elif not callable(value):
            yield value
        elif value not in PARTS:
            yield value.__name__
        elif value in self._met:
            yield "kernel", self._met[value]
        else:
            self._met[value] = len(self._met)
            yield PARTS[value].inline
            yield from self.function(PARTS[value].body)


@functools.cache
def _compiler() -> str:
    """It is read without being imported, which would import numba."""
    spelt: list[object] = [sys.implementation.cache_tag, getattr(sys, "abiflags", "")]
    for name in (f"{__package__}.{each}" for each in _COMPILER):
        spec: Any = importlib.util.find_spec(name)
        spelt += _spell_code(spec.loader.get_code(name))
    return hashlib.sha256(repr(spelt).encode()).hexdigest()


def stamp(entry: Entry) -> str:
    """The name of the entry, and the hash."""
    walk = _Walk()
    spelt = [*walk.function(entry.function), *walk.value(tuple(entry.parameters.values()), []), _compiler()]
    return f"{entry.name}.{hashlib.sha256(repr(spelt).encode()).hexdigest()[:20]}"
