"""Kernels: plain Python loops over shared memory, which numba compiles when it is installed."""

from .kernels import kernel
from .memory import Memory, column, compiled, layout, prefetch, reserve, scalar
from .supply import CompilerWarning, ship
from .switching import compiling, entry, numba_enabled, runs_compiled, use_numba, warm_up

__all__ = [
    "CompilerWarning",
    "Memory",
    "column",
    "compiled",
    "compiling",
    "entry",
    "kernel",
    "layout",
    "numba_enabled",
    "prefetch",
    "reserve",
    "runs_compiled",
    "scalar",
    "ship",
    "use_numba",
    "warm_up",
]
