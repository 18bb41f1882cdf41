"""numba's decorator for functions that emit LLVM IR."""

from typing import Any

from numba import extending

# Its own annotation would have mypy expect the typing context at every call.
intrinsic: Any = extending.intrinsic
