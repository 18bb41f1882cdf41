"""Builds lists of words and of tokens from spans, several times faster than a comprehension."""

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from cws.features.table import SEED, extend
from cws.jit import cpython
from cws.jit.compiling import entry, inline
from cws.jit.pointers import address_of, pointer

# Nine words in ten have one or two characters, and the same ones recur. Handing out a string made
# earlier costs less than making and freeing another. Each slot holds a key and a string.
_N_RECENT = 1 << 14
_recent_words = np.zeros((_N_RECENT, 2), np.int64)


@cache
def slicer() -> Callable[[str, bytes, int], list[Any]]:
    """Takes a text, its spans, and 0 for words or the `id` of a (word, start, end) tuple class."""
    has_gil = getattr(sys, "_is_gil_enabled", lambda: True)()  # It alone guards the recent words.
    return partial(_slices(), address_of(_recent_words) if has_gil else 0)


@entry
def _slices(recent: int, text: str, span_bytes: bytes, tuple_class: int) -> Any:
    spans = pointer(cpython.bytes_address(cpython.address(span_bytes)), np.int32)
    n_spans = cpython.bytes_length(cpython.address(span_bytes)) >> 3
    items = cpython.new_list(n_spans)
    for index in range(n_spans if items else 0):
        start, end = spans[2 * index], spans[2 * index + 1]
        item = _word(recent, cpython.address(text), start, end)
        if tuple_class and item:
            item = _token(tuple_class, item, start, end)
        if not item:
            cpython.drop_reference(items)
            return cpython.as_object(0)
        cpython.set_list_item(items, index, item)
    return cpython.as_object(items)


@inline
def _word(recent: int, text: int, start: int, end: int) -> int:
    if end - start > 2 or not recent:
        return cpython.substring(text, start, end)
    first, last = cpython.code_point_at(text, start), cpython.code_point_at(text, end - 1)
    key = (end - start) << 42 | first << 21 | last
    slot = pointer(recent, np.int64) + 2 * (extend(SEED, key) >> 40 & _N_RECENT - 1)
    if slot[0] != key:
        word = cpython.substring(text, start, end)
        if not word:
            return word
        replaced, slot[0], slot[1] = slot[1], key, word
        cpython.drop_reference(replaced)
    cpython.add_reference(slot[1])
    return slot[1]


@inline
def _token(tuple_class: int, word: int, start: int, end: int) -> int:
    token = cpython.new_instance(tuple_class, 3)
    if not token:
        cpython.drop_reference(word)
        return token
    cpython.untrack(token)  # A string and two integers form no cycle, so spare the collector.
    is_whole = True
    for place, field in enumerate((word, cpython.new_int(start), cpython.new_int(end))):
        cpython.set_tuple_item(token, place, field)
        is_whole &= field != 0
    if not is_whole:
        cpython.drop_reference(token)
    return token * is_whole
