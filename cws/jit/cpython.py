"""The few calls of CPython's stable C interface that kernels make.

Objects are handled by address, so the caller must keep them alive. A call that makes an object
gives 0 when memory runs out, having set the exception.
"""

from typing import Any

from numba import types
from numba.extending import NativeValue, box, models, register_model, unbox

from cws.jit.intrinsics import intrinsic


class _Object(types.Opaque):
    """Any Python object, passed in and out of an entry untouched."""


OBJECT = _Object("cws.Object")
register_model(_Object)(models.OpaqueModel)
unbox(_Object)(lambda kind, value, context: NativeValue(value))
box(_Object)(lambda kind, value, context: value)


def _declare(name: str, n_arguments: int, result: types.Type = types.intp) -> Any:
    return types.ExternalFunction(name, result(*[types.intp] * n_arguments))


allocate = _declare("PyMem_Malloc", 1)
free = _declare("PyMem_Free", 1, types.void)
raise_no_memory = _declare("PyErr_NoMemory", 0)
release_gil = _declare("PyEval_SaveThread", 0)
acquire_gil = _declare("PyEval_RestoreThread", 1, types.void)
add_reference = _declare("Py_IncRef", 1, types.void)
drop_reference = _declare("Py_DecRef", 1, types.void)
untrack = _declare("PyObject_GC_UnTrack", 1, types.void)

str_length = _declare("PyUnicode_GetLength", 1)
copy_code_points = _declare("PyUnicode_AsUCS4", 4)
code_point_at = _declare("PyUnicode_ReadChar", 2, types.int32)
substring = _declare("PyUnicode_Substring", 3)
new_bytes = _declare("PyBytes_FromStringAndSize", 2)
bytes_address = _declare("PyBytes_AsString", 1)
bytes_length = _declare("PyBytes_Size", 1)
new_int = _declare("PyLong_FromSsize_t", 1)
new_list = _declare("PyList_New", 1)
set_list_item = _declare("PyList_SetItem", 3, types.int32)
new_instance = _declare("PyType_GenericAlloc", 2)
set_tuple_item = _declare("PyTuple_SetItem", 3, types.int32)


@intrinsic
def address(typing_context: Any, value: Any) -> Any:
    """The address of an entry's OBJECT argument."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ptrtoint(args[0], context.get_value_type(types.intp))

    return types.intp(value), generate


@intrinsic
def as_object(typing_context: Any, new_reference: Any) -> Any:
    """An entry's OBJECT result, from the address of an object that the entry made, or 0."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(OBJECT))

    return OBJECT(types.intp), generate
