"""Typed pointers, and records of them that Python packs once and kernels read by address.

Pointers have no bounds checks. Every element type is signed, because numba turns a mix of signed
and unsigned 64-bit integers into a float.
"""

import operator
import typing
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.datamodel.models import PointerModel
from numba.extending import lower_builtin, register_model, type_callable

from cws.jit.intrinsics import intrinsic

# An array in Python; a pointer to its first element in a kernel.
Int8s = Annotated[Any, np.int8]
Int16s = Annotated[Any, np.int16]
Int32s = Annotated[Any, np.int32]
Int64s = Annotated[Any, np.int64]
Floats = Annotated[Any, np.float32]

_BYTES = ir.IntType(8).as_pointer()
_INT32 = ir.IntType(32)


class Pointer(types.CPointer):
    """Supports `pointer[i]` and `pointer + i`."""

    def __init__(self, dtype: types.Type) -> None:
        super().__init__(dtype)
        self.name = f"cws.Pointer({dtype})"


register_model(Pointer)(PointerModel)


@type_callable(operator.add)
def _type_add(context: Any) -> Any:
    return lambda left, right: left if isinstance(left, Pointer) else None


@lower_builtin(operator.add, Pointer, types.Integer)
def _lower_add(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(args[0], [context.cast(builder, args[1], signature.args[1], types.intp)])


@intrinsic
def pointer(typing_context: Any, address: Any, dtype: Any) -> Any:
    """`pointer(address, np.int32)`."""
    result = Pointer(dtype.instance_type)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(result))

    return result(types.intp, dtype), generate


@intrinsic
def prefetch(typing_context: Any, place: Any) -> Any:
    """Start loading the cache line at a pointer, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        shape = ir.FunctionType(ir.VoidType(), [_BYTES, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(args[0], _BYTES), _INT32(0), _INT32(3), _INT32(1)])

    return types.void(place), generate


@intrinsic
def unpack(typing_context: Any, address: Any, record_class: Any) -> Any:
    """`unpack(packed.address, RecordClass)`: the record, with pointers in place of arrays."""
    result = _numba_type(record_class.instance_class)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(builder.inttoptr(args[0], context.get_value_type(result).as_pointer()))

    return result(types.intp, record_class), generate


class Packed:
    """A NamedTuple of arrays, integers and other such tuples, laid out for `unpack`.

    `address` is valid for as long as this object lives.
    """

    def __init__(self, record: Any) -> None:
        self.record = record
        self._fields = np.fromiter(_flatten(record, type(record)), np.int64)
        self.address = address_of(self._fields)


def address_of(array: np.ndarray) -> int:
    if not array.flags.c_contiguous:
        raise ValueError("kernels read contiguous arrays only")
    return array.__array_interface__["data"][0]


def aligned(array: np.ndarray, dtype: Any) -> np.ndarray:
    """A copy that starts on a cache line, so that no vector load straddles two."""
    n_bytes = array.size * np.dtype(dtype).itemsize
    memory = np.empty(n_bytes + 64, np.uint8)
    start = -address_of(memory) % 64
    copy = memory[start : start + n_bytes].view(dtype).reshape(array.shape)
    copy[...] = array
    return copy


def _field_hints(record_class: Any) -> list[Any]:
    return list(typing.get_type_hints(record_class, include_extras=True).values())


def _numba_type(hint: Any) -> types.Type:
    if hint is int:
        return types.int64
    if typing.get_origin(hint) is Annotated:
        return Pointer(from_dtype(np.dtype(hint.__metadata__[0])))
    return types.BaseTuple.from_types([_numba_type(field) for field in _field_hints(hint)], hint)


def _flatten(value: Any, hint: Any) -> Iterator[int]:
    if hint is int:
        yield value
    elif typing.get_origin(hint) is Annotated:
        if value.dtype != hint.__metadata__[0]:
            raise TypeError(f"expected an array of {hint.__metadata__[0]}, not of {value.dtype}")
        yield address_of(value)
    else:
        for field, field_hint in zip(value, _field_hints(hint), strict=True):
            yield from _flatten(field, field_hint)
