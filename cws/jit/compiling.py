"""Decorators that compile a function with numba."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba

from cws.jit.cpython import OBJECT

# Kernels allocate no numba objects, so they need no reference counting, and they never raise.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
_TYPES = {int: numba.intp, None: numba.void}
_KERNEL_PACKAGES = ("jit", "text", "features", "dictionary", "runtime")


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that only compiled code calls. `py_func` is the plain Python one."""
    return numba.njit(**_INNER_OPTIONS)(function)


def inline(function: Callable[..., Any]) -> Any:
    """Like `kernel`, for a function that is too small to be worth a call."""
    return numba.njit(forceinline=True, **_INNER_OPTIONS)(function)


def entry(function: Callable[..., Any]) -> Callable[[], Callable[..., Any]]:
    """Turn a function into a loader of its compiled form, which Python can call.

    The loader compiles on first use and keeps the result on disk. What it returns skips numba's
    type dispatch, so a call costs about as much as a call to a builtin. Arguments and results
    annotated `int` are machine integers; others are objects, for use with `cws.jit.cpython`.
    """

    @cache
    def load() -> Callable[..., Any]:
        # numba names its cache after the function, and misses edits to other files.
        function.__qualname__ = f"{function.__name__}_{_source_checksum():08x}"
        try:
            dispatcher = numba.njit(cache=True, **_OPTIONS)(function)
        except RuntimeError:  # No folder is writable.
            dispatcher = numba.njit(**_OPTIONS)(function)
        _dispatchers.append(dispatcher)
        *arguments, result = (
            _TYPES.get(hint, OBJECT) for hint in function.__annotations__.values()
        )
        return dispatcher.compile(result(*arguments))

    return load


_dispatchers: list[Any] = []  # They own the machine code.


@cache
def _source_checksum() -> int:
    root = Path(__file__).parent.parent
    sources = sorted(path for name in _KERNEL_PACKAGES for path in (root / name).glob("*.py"))
    return zlib.crc32(b"".join(path.read_bytes() for path in sources))
