"""Kernels: plain Python loops over shared memory, which numba compiles when it is installed."""

from .compiler import entry, kernel, numba_enabled, runs_compiled, use_numba, warm_up
from .memory import Memory, column, compiled, layout, prefetch, reserve, scalar

__all__ = [
    "Memory",
    "column",
    "compiled",
    "entry",
    "kernel",
    "layout",
    "numba_enabled",
    "prefetch",
    "reserve",
    "runs_compiled",
    "scalar",
    "use_numba",
    "warm_up",
]
