"""Runs kernels through numba if it is installed, and as they are if not."""

import functools
import importlib.util
import os
import sys
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any, TypeVar, TypeVarTuple

Ts = TypeVarTuple("Ts")
F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_parts: list[tuple[Callable[..., Any], bool, Callable[..., Any]]] = []
_entries: list["Entry"] = []
_compiling = threading.Lock()
_enabled = (
    os.environ.get("EMBERFIELD_NUMBA") != "0"
    and os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"
    and importlib.util.find_spec("numba") is not None
)


def numba_enabled() -> bool:
    """Whether kernels are compiled: numba is installed, and `EMBERFIELD_NUMBA` is not 0."""
    return _enabled


@contextmanager
def use_numba(enabled: bool) -> Iterator[None]:
    """Run a block with or without compiled kernels. The results are the same."""
    global _enabled
    before, _enabled = _enabled, enabled
    try:
        yield
    finally:
        _enabled = before


def kernel(*, inline: bool = False, when_compiled: Callable[..., Any] | None = None) -> Callable[[F], F]:
    """Mark a function that kernels call. Python code may call it too, uncompiled.

    `when_compiled` takes its place in compiled code, for data that is laid out otherwise there.
    """

    def register(function: F) -> F:
        _parts.append((function, inline, when_compiled or function))
        return function

    return register


class Entry:
    """A kernel that Python calls, and its machine code once there is any."""

    def __init__(self, function: Callable[..., int]) -> None:
        self.function = function
        self.compiled: Callable[..., int] | None = None

    def compile(self) -> Callable[..., int]:
        with _compiling:
            self.compiled = self.compiled or _compile(self.function)
        return self.compiled


def entry(function: Callable[[*Ts], int]) -> Callable[[*Ts], int]:
    """Mark a kernel that Python calls, with `Memory` and `int` arguments. It returns an integer."""
    code = Entry(function)
    _entries.append(code)
    boards = [at for at, kind in enumerate(function.__annotations__.values()) if hasattr(kind, "for_machine_code")]

    @functools.wraps(function)
    def call(*args: *Ts) -> int:
        compiled = args[boards[0]].for_machine_code if boards else _enabled  # type: ignore[attr-defined]
        return (code.compiled or code.compile())(*args) if compiled else function(*args)

    return call


def runs_compiled(layout: type) -> bool:
    """Whether memory of this layout may be laid out for machine code."""
    return _enabled


def warm_up() -> None:
    """Compile every kernel now, or load it from numba's cache. Does nothing without numba."""
    if _enabled:
        for each in _entries:
            each.compile()


@functools.cache
def _source_stamp(module: str) -> int:
    """A checksum of the kernels' source files.

    numba checks only the entry's own file before it trusts its cache, but an entry is built from several.
    """
    modules = {module, __name__, f"{__package__}.lowering", f"{__package__}.memory"}
    modules.update(function.__module__ for function, *_ in _parts)
    modules.update(cls.__module__ for cls in sys.modules[f"{__package__}.memory"].Memory.__subclasses__())
    paths = [str(sys.modules[name].__file__) for name in sorted(modules)]
    return zlib.crc32(repr([os.path.getmtime(path) for path in paths if os.path.exists(path)]).encode())


@functools.cache
def _register(function: Callable[..., Any], inline: bool, body: Callable[..., Any]) -> None:
    from numba.extending import overload

    overload(function, jit_options=_OPTIONS | {"forceinline": inline}, strict=False)(lambda *_: body)


def _compile(function: Any) -> Any:
    import numba

    from .lowering import MemoryType

    for part in _parts:
        _register(*part)
    kinds = [kind for name, kind in function.__annotations__.items() if name != "return"]
    signature = numba.int64(*[numba.int64 if kind is int else MemoryType(kind) for kind in kinds])
    # A frozen game's paths are relative, and numba would keep a cache for each folder that it was started from.
    source = os.path.join(os.path.dirname(sys.executable), function.__code__.co_filename)
    stamped = FunctionType(function.__code__.replace(co_filename=source), function.__globals__)
    stamped.__qualname__ = f"{function.__name__}_{_source_stamp(function.__module__):08x}"
    try:
        dispatcher = numba.njit(cache=True, **_OPTIONS)(stamped)
    except RuntimeError:  # no folder is writable
        dispatcher = numba.njit(**_OPTIONS)(stamped)
    compiled = dispatcher.compile(signature)
    function.dispatcher = dispatcher  # owns the machine code
    return compiled
