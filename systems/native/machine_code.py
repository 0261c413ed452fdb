"""Turns an object file into a function that Python can call.

This takes llvmlite, which loads in a fiftieth of a second, and not numba, which would hold up a game for many frames.
"""

import contextlib
import ctypes
import functools
import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

import llvmlite
import llvmlite.binding as llvm

SYMBOL = "emberfield_entry"
_METH_FASTCALL = 0x80

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()


class Target(NamedTuple):
    """What machine code is made for."""

    triple: str
    cpu: str = "generic"
    features: str = ""
    release: str = llvmlite.__version__

    def file_name(self, stamp: str) -> str:
        return f"{stamp}-{hashlib.sha256(repr(self).encode()).hexdigest()[:12]}"

    def machine(self) -> Any:
        target = llvm.Target.from_triple(self.triple)
        relocation = "static" if target.name.startswith("x86") else "default"  # as LLVM's linker for JIT code needs
        return target.create_target_machine(self.cpu, self.features, opt=3, reloc=relocation, jit=True)


def any_processor() -> Target:
    """Of this kind, with this operating system."""
    return Target(llvm.get_process_triple())


@functools.cache
def this_processor() -> Target:
    features = ""
    with contextlib.suppress(RuntimeError):  # LLVM cannot list them everywhere
        features = llvm.get_host_cpu_features().flatten()
    return Target(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)


class _MethodDef(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("code", ctypes.c_void_p), ("flags", ctypes.c_int), ("doc", ctypes.c_char_p))


_new_function = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)(
    ("PyCFunction_NewEx", ctypes.pythonapi)
)


def link(name: str, object_file: bytes) -> Callable[..., int]:
    llvm.check_jit_execution()  # raises where the system forbids it, which LLVM would answer by aborting
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), any_processor().machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
    engine.finalize_object()
    if not (address := engine.get_function_address(SYMBOL)):
        raise RuntimeError(f"the machine code of {name} did not link")
    method = _MethodDef(name.encode(), address, _METH_FASTCALL, None)
    # The function points into these, and Python reads them even as it exits, when a module's globals have been freed.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object((engine, method, object_file)))
    function: Callable[..., int] = _new_function(ctypes.addressof(method), None, None)
    return function
