"""Builds lists of words and of tokens from spans, several times faster than a comprehension."""

from typing import Any

import numpy as np

from cws.jit import cpython
from cws.jit.compiling import entry
from cws.jit.pointers import pointer


@entry
def compiled_slices(text: str, span_bytes: bytes, tuple_class: int) -> Any:
    """The words; or, given the `id` of a tuple subclass, its (word, start, end) instances."""
    spans = pointer(cpython.bytes_address(cpython.address(span_bytes)), np.int32)
    n_spans = cpython.bytes_length(cpython.address(span_bytes)) >> 3
    items = cpython.new_list(n_spans)
    for index in range(n_spans if items else 0):
        start, end = spans[2 * index], spans[2 * index + 1]
        item = word = cpython.substring(cpython.address(text), start, end)
        is_made = word != 0
        if tuple_class and is_made:
            item = cpython.new_instance(tuple_class, 3)
            if item:
                # A tuple of a string and integers is in no cycle, so spare the collector.
                cpython.untrack(item)
                for place, field in enumerate((word, cpython.new_int(start), cpython.new_int(end))):
                    cpython.set_tuple_item(item, place, field)
                    is_made &= field != 0
            else:
                item, is_made = word, False
        cpython.set_list_item(items, index, item)
        if not is_made:
            cpython.drop_reference(items)
            return cpython.as_object(0)
    return cpython.as_object(items)
