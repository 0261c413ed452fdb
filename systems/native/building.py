"""Compiles an entry with numba, to an object file that needs nothing but Python's C API."""

import functools
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import overload

from .kernels import PARTS, Entry
from .lowering import MemoryType
from .machine_code import SYMBOL, Target

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "no_cpython_wrapper": True}


@functools.cache
def _register(function: Callable[..., Any]) -> None:
    body, inline = PARTS[function]
    overload(function, jit_options=_OPTIONS | {"forceinline": inline}, strict=False)(lambda *_: body)


def _doorway(compiled: Any) -> Any:
    """A module with the function that Python calls: it unboxes the arguments and boxes the result.

    numba's own would need numba at run time.
    """
    context = compiled.target_context
    signature = compiled.signature
    module = context.create_module(SYMBOL)
    pointer = cgutils.voidptr_t
    flag = cgutils.int32_t
    shape = ir.FunctionType(pointer, [pointer, pointer.as_pointer(), cgutils.intp_t])
    function = ir.Function(module, shape, SYMBOL)
    builder = ir.IRBuilder(function.append_basic_block())
    python = context.get_python_api(builder)
    _, given, count = function.args

    def call(name: str, result: Any, *arguments: Any) -> Any:
        declared = ir.FunctionType(result, [each.type for each in arguments])
        return builder.call(cgutils.get_or_insert_function(module, declared, name), arguments)

    def fail_if(condition: Any) -> None:
        with cgutils.if_unlikely(builder, condition):
            builder.ret(pointer(None))  # with no exception set, Python raises SystemError

    fail_if(builder.icmp_signed("!=", count, count.type(len(signature.args))))
    arguments = []
    for place, kind in enumerate(signature.args):
        instance = builder.load(builder.gep(given, [count.type(place)]))
        if isinstance(kind, MemoryType):
            view = python.alloca_buffer()
            fail_if(cgutils.is_not_null(builder, call("PyObject_GetBuffer", flag, instance, view, flag(0))))
            arguments.append(builder.load(builder.bitcast(view, context.get_value_type(kind).as_pointer())))
            call("PyBuffer_Release", ir.VoidType(), view)
        else:
            arguments.append(python.long_as_longlong(instance))
            fail_if(python.c_api_error())
    callee = context.declare_function(module, compiled.fndesc)
    status, result = context.call_conv.call_function(builder, callee, signature.return_type, signature.args, arguments)
    fail_if(status.is_error)
    builder.ret(python.long_from_longlong(result))
    return module


def build(entry: Entry, target: Target) -> bytes:
    if numba.config.DISABLE_JIT:
        raise RuntimeError("numba.config.DISABLE_JIT is set")
    for function in PARTS:
        _register(function)
    kinds = [numba.int64 if kind is int else MemoryType(kind) for kind in entry.parameters.values()]
    (compiled,) = numba.njit(numba.int64(*kinds), **_OPTIONS)(entry.function).overloads.values()
    module = llvm.parse_assembly(compiled.library.get_llvm_str())
    module.link_in(llvm.parse_assembly(str(_doorway(compiled))))
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name.startswith(("llvm.", "Py", SYMBOL)):
            continue
        if symbol.is_declaration:  # LLVM aborts the process that links a symbol which it cannot find
            raise TypeError(f"{entry.name} needs {symbol.name}, but a kernel may use only integers and its memory")
        symbol.linkage = "internal"
    object_file: bytes = target.machine().emit_object(module)
    return object_file
