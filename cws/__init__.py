"""Chinese word segmentation under many criteria, from one small model."""

from importlib import import_module
from typing import TYPE_CHECKING

from cws.errors import CwsError

if TYPE_CHECKING:
    from cws.segmenter import Segmenter, Token, cut

__version__ = "0.1.0"
__all__ = ["CwsError", "Segmenter", "Token", "cut"]


def __getattr__(name: str) -> object:
    # numba takes a third of a second to import, which `cws --help` should not pay.
    if name not in __all__:
        raise AttributeError(f"module 'cws' has no attribute {name!r}")
    globals()[name] = getattr(import_module("cws.segmenter"), name)
    return globals()[name]
