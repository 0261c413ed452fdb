"""Teaches numba what a `Memory` and its columns are. Imported only when a kernel is about to be compiled."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global, signature
from numba.extending import models, register_model

from .memory import Memory, compiled, prefetch, reserve

WORD = ir.IntType(64)
BYTES = ir.IntType(8).as_pointer()


class MemoryType(types.Type):  # type: ignore[misc]
    def __init__(self, cls: type[Memory]) -> None:
        self.cls = cls
        super().__init__(f"Memory({cls.__name__})")


class ColumnType(types.Type):  # type: ignore[misc]
    """A column's value is the pointer to its `Memory`; its type says where in there the rows are."""

    def __init__(self, cls: type[Memory], attribute: str) -> None:
        self.cls = cls
        self.attribute = attribute
        super().__init__(f"Column({cls.__name__}.{attribute})")


class PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, WORD.as_pointer())


class Attributes(AttributeTemplate):  # type: ignore[misc]
    key = MemoryType

    def generic_resolve(self, memory: MemoryType, name: str) -> Any:
        return ColumnType(memory.cls, name) if name in memory.cls.columns else types.int64


def _declare(function: Any, result: Any, position: int = 0) -> None:
    """Type a function whose argument at `position` is a column and whose later arguments are integers."""

    def generic(self: Any, args: Any, keywords: Any) -> Any:
        if len(args) > position and isinstance(args[position], ColumnType):
            return signature(result, *args[: position + 1], *[types.int64] * (len(args) - position - 1))
        return None

    infer_global(function)(type("Template", (AbstractTemplate,), {"generic": generic}))


def _tagged(builder: Any, access: Any, region: str) -> Any:
    """Tell LLVM that accesses to different regions never overlap, so that it can keep values in registers."""
    module = builder.module
    kind = module.add_metadata([region, module.add_metadata(["emberfield"]), WORD(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, WORD(0)]))
    return access


def _word(builder: Any, cls: type[Memory], memory: Any, name: str) -> Any:
    return builder.gep(memory, [WORD(getattr(cls, name).offset // 8)], inbounds=True)


def _read_word(builder: Any, cls: type[Memory], memory: Any, name: str) -> Any:
    return _tagged(builder, builder.load(_word(builder, cls, memory, name)), name)


def _element(builder: Any, column: ColumnType, memory: Any, index: Any) -> tuple[Any, str]:
    spec = column.cls.columns[column.attribute]
    address = _read_word(builder, column.cls, memory, f"_{spec.table}_address")
    if not spec.grows:
        address.set_metadata("invariant.load", builder.module.add_metadata([]))
    offset = builder.add(builder.mul(index, WORD(column.cls.row_bytes[spec.table])), WORD(spec.offset))
    element = builder.gep(builder.inttoptr(address, BYTES), [offset])
    return builder.bitcast(element, ir.IntType(8 * spec.dtype.itemsize).as_pointer()), f"{spec.table}+{spec.offset}"


def _get_attribute(context: Any, builder: Any, memory_type: MemoryType, memory: Any, name: str) -> Any:
    return memory if name in memory_type.cls.columns else _read_word(builder, memory_type.cls, memory, name)


def _set_attribute(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    value = context.cast(builder, args[1], sig.args[1], types.int64)
    _tagged(builder, builder.store(value, _word(builder, sig.args[0].cls, args[0], name)), name)


def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    column = sig.args[0]
    element, region = _element(builder, column, *args)
    value = _tagged(builder, builder.load(element), region)
    widen = builder.zext if column.cls.columns[column.attribute].dtype.kind == "u" else builder.sext
    return widen(value, WORD)


def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    column = sig.args[0]
    element, region = _element(builder, column, args[0], args[1])
    bits = 8 * column.cls.columns[column.attribute].dtype.itemsize
    _tagged(builder, builder.store(builder.trunc(args[2], ir.IntType(bits)), element), region)
    return context.get_dummy_value()


def _reserve(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    """Call `make_room` on the Python object when the table is too short, and pass on what that raises."""
    cls = sig.args[0].cls
    (memory, _, rows) = args
    table = cls.columns[sig.args[1].attribute].table
    with cgutils.if_unlikely(
        builder, builder.icmp_signed(">", rows, _read_word(builder, cls, memory, f"_{table}_rows"))
    ):
        python = context.get_python_api(builder)
        owner = builder.inttoptr(_read_word(builder, cls, memory, "_owner"), python.pyobj)
        name = python.string_from_string(context.insert_const_string(builder.module, table))
        arguments = [name, python.long_from_longlong(rows)]
        result = python.call_method(owner, "make_room", arguments)
        for reference in (*arguments, result):
            python.decref(reference)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
    return context.get_dummy_value()


def _prefetch(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    flag = ir.IntType(32)
    shape = ir.FunctionType(ir.VoidType(), [BYTES, flag, flag, flag])
    element = builder.bitcast(_element(builder, sig.args[0], *args)[0], BYTES)
    intrinsic = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(intrinsic, [element, flag(1), flag(3), flag(1)])  # for writing; into the nearest cache; data
    return context.get_dummy_value()


register_model(MemoryType)(PointerModel)
register_model(ColumnType)(PointerModel)
infer_getattr(Attributes)
lower_getattr_generic(MemoryType)(_get_attribute)
lower_setattr_generic(MemoryType)(_set_attribute)
_declare(operator.getitem, types.int64)
_declare(operator.setitem, types.none)
_declare(prefetch, types.none)
_declare(reserve, types.none, position=1)
lower_builtin(operator.getitem, ColumnType, types.int64)(_get_item)
lower_builtin(operator.setitem, ColumnType, types.int64, types.int64)(_set_item)
lower_builtin(reserve, MemoryType, ColumnType, types.int64)(_reserve)
lower_builtin(prefetch, ColumnType, types.int64)(_prefetch)
infer_global(compiled)(type("Template", (AbstractTemplate,), {"generic": lambda *_: signature(types.boolean)}))
lower_builtin(compiled)(lambda *_: cgutils.true_bit)
