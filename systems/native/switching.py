"""When an entry changes from Python to machine code. Results are the same, so that may be between any two calls.

A short script never meets the compiler. A game plays on while a worker compiles. Only big work waits.
"""

import functools
import importlib.util
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any, TypeVarTuple, cast

from .kernels import ENTRIES, Entry
from .supply import Supply

Ts = TypeVarTuple("Ts")

LOAD_AFTER_SECONDS = 0.03
"""Of interpreting, in all: about what it costs to load machine code."""
COMPILE_AFTER_SECONDS = 0.25
"""Of interpreting, in all."""
LOAD_EVERY_SECONDS = 0.005
"""So that no one frame pays for loading every entry."""
LOOK_EVERY_SECONDS = 0.1
"""For an entry that was not in the cache."""
LARGE_ROWS = 1 << 15
"""One call on memory with so many rows may cost more than loading, which is therefore not put off."""
HUGE_COUNT = 500_000
"""A call with such a `count` would take about as long as compiling, so it waits."""
BIG_WORK_SECONDS = 1.0
"""An entry that has run flat out for so long on large memory waits. A job that ended before its worker had would
otherwise be interpreted on every run."""
GAP_WEIGHT = 3
"""Flat out means with gaps of under a third of the calls' length, which no game that draws or waits for a key has."""

OFF, BEHIND, WAIT = range(3)

_supply = Supply()
_interpreted_seconds = 0.0
_next_load = 0.0
_followers: dict[type, list[Entry]] = {}
"""For each layout with a `for_machine_code` scalar, the entries that take it."""


def _first_mode() -> int:
    setting = os.environ.get("EMBERFIELD_NUMBA")
    if setting == "0" or os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
        return OFF
    if importlib.util.find_spec("llvmlite" if _supply.shipped else "numba") is None:
        return OFF
    return WAIT if setting == "wait" else BEHIND


_mode = _first_mode()


def numba_enabled() -> bool:
    """Whether kernels are compiled, or will be: numba is installed and has not failed, and is not switched off."""
    return _mode != OFF and not _supply.broken


def compiling() -> bool:
    """Whether the compiler is at work for this process, in the background or not. Any thread may ask."""
    return _supply.compiling


@contextmanager
def use_numba(enabled: bool) -> Iterator[None]:
    """Run a block with compiled kernels, waiting for them if need be, or without. The results are the same."""
    global _mode
    before = _mode
    _mode = WAIT if enabled else OFF
    try:
        yield
    finally:
        _mode = before


def warm_up() -> None:
    """Compile every kernel now, or load it from the cache. Does nothing without numba."""
    if numba_enabled():
        _supply.wait_for(ENTRIES)


def runs_compiled(layout: type) -> bool:
    """Whether memory of a layout that has two forms may be laid out `for_machine_code`: all its entries have some."""
    if _mode == OFF:
        return False
    missing = [each for each in _followers[layout] if each.machine_code is None]
    if missing and not _supply.broken:
        if _mode == WAIT:
            _supply.wait_for(missing)
            return not _supply.broken
        _look(missing[0], at_once=False)
    return not missing


def _look(code: Entry, at_once: bool) -> None:
    global _next_load
    now = perf_counter()
    if now >= code.next_look and (at_once or (_interpreted_seconds >= LOAD_AFTER_SECONDS and now >= _next_load)):
        _supply.look(code, or_compile_behind=_interpreted_seconds >= COMPILE_AFTER_SECONDS)
        now = perf_counter()
        code.next_look = now + LOOK_EVERY_SECONDS
        _next_load = now + LOAD_EVERY_SECONDS


def _interpret(code: Entry, args: tuple[Any, ...]) -> int:
    global _interpreted_seconds
    started = perf_counter()
    result = code.function(*args)
    returned = perf_counter()
    seconds = returned - started
    code.flat_out_seconds = _flat_out_seconds(code, started) + seconds
    code.last_returned = returned
    code.interpreted_seconds += seconds
    _interpreted_seconds += seconds
    return result


def _flat_out_seconds(code: Entry, now: float) -> float:
    return max(code.flat_out_seconds - GAP_WEIGHT * (now - code.last_returned), 0)


def _run_somehow(code: Entry, args: tuple[Any, ...]) -> int:
    """Call an entry that has no machine code as yet."""
    if not _supply.broken:
        large = getattr(args[0], "most_rows", 0) >= LARGE_ROWS
        huge_call = code.count_at is not None and args[code.count_at] >= HUGE_COUNT
        if _mode == WAIT or huge_call or (large and _flat_out_seconds(code, perf_counter()) >= BIG_WORK_SECONDS):
            _supply.wait_for([code])
        else:
            _look(code, at_once=large)
    return _interpret(code, args) if code.machine_code is None else code.machine_code(*args)


def entry(function: Callable[[*Ts], int]) -> Callable[[*Ts], int]:
    """Mark a kernel that Python calls, with `Memory` and `int` arguments, its main memory first. It returns an integer.

    A parameter named `count` is taken for the number of rows that it will work through.
    """
    code = Entry(function)
    ENTRIES.append(code)

    def call(*args: *Ts) -> int:
        if _mode == OFF:
            return function(*args)
        machine_code = code.machine_code
        return _run_somehow(code, args) if machine_code is None else machine_code(*args)

    kinds = list(code.parameters.values())
    place = next((place for place, kind in enumerate(kinds) if hasattr(kind, "for_machine_code")), -1)

    def call_as_laid(*args: Any) -> int:
        if args[place].for_machine_code:
            assert code.machine_code is not None, "ask runs_compiled before laying memory out for machine code"
            return code.machine_code(*args)
        return function(*args) if _mode == OFF else _interpret(code, args)

    if place < 0:
        return functools.wraps(function)(call)
    _followers.setdefault(kinds[place], []).append(code)
    return cast(Callable[[*Ts], int], functools.wraps(function)(call_as_laid))
