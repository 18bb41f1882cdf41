"""Writes spans as UTF-8 text or JSON Lines, without making a Python object for each word."""

from typing import Any, NamedTuple

import numpy as np

from cws.jit import cpython
from cws.jit.compiling import entry, inline, kernel
from cws.jit.pointers import Int8s, Int32s, Packed, pointer, unpack

_LF, _QUOTE, _BACKSLASH, _ZERO, _A, _U = map(ord, '\n"\\0au')
_MAX_BYTES_PER_CHARACTER = 6  # As in \u001f.
_MAX_DIGITS = 10


class _Literal(NamedTuple):
    utf8: Int8s
    length: int


class _Template(NamedTuple):
    line_start: _Literal
    between_words: _Literal
    line_end: _Literal
    before_word: _Literal
    before_start: _Literal
    before_end: _Literal
    after_end: _Literal
    is_json: int
    max_bytes_per_span: int
    """Apart from its characters."""


def text_template(delimiter: str) -> Packed:
    return _template("", delimiter, "\n", "", "", "", "", is_json=False)


def jsonl_template() -> Packed:
    around_word = ('{"word": "', '", "start": ', ', "end": ', "}")
    return _template('{"tokens": [', ", ", "]}\n", *around_word, is_json=True)


def _template(*literals: str, is_json: bool) -> Packed:
    encoded = [literal.encode(errors="surrogateescape") for literal in literals]
    parts = [_Literal(np.frombuffer(utf8 + b"\0", np.int8), len(utf8)) for utf8 in encoded]
    return Packed(_Template._make([*parts, is_json, sum(map(len, encoded)) + 2 * _MAX_DIGITS]))


@entry
def compiled_rendering(template_address: int, text: str, span_bytes: bytes) -> Any:
    """The output for lines that each end with a line feed, which has a span of its own."""
    template = unpack(template_address, _Template)
    spans = pointer(cpython.bytes_address(cpython.address(span_bytes)), np.int32)
    n_spans = cpython.bytes_length(cpython.address(span_bytes)) >> 3
    length = cpython.str_length(cpython.address(text))
    capacity = n_spans * template.max_bytes_per_span
    for index in range(n_spans):
        capacity += _MAX_BYTES_PER_CHARACTER * (spans[2 * index + 1] - spans[2 * index])
    memory = cpython.allocate(4 * length + capacity + 1)
    if not memory:
        return cpython.as_object(cpython.raise_no_memory())
    cpython.copy_code_points(cpython.address(text), memory, length, 0)
    thread = cpython.release_gil()
    output = memory + 4 * length
    size = _render(template, pointer(memory, np.int32), spans, n_spans, pointer(output, np.int8))
    cpython.acquire_gil(thread)
    result = cpython.new_bytes(output, size)
    cpython.free(memory)
    return cpython.as_object(result)


@inline
def _render(template: _Template, codes: Int32s, spans: Int32s, n_spans: int, out: Int8s) -> int:
    size = line_start = np.int64(0)
    is_first = True
    for index in range(n_spans):
        start, end = np.int64(spans[2 * index]), np.int64(spans[2 * index + 1])
        if is_first:
            size = _put(out, size, template.line_start)
        if codes[start] == _LF:
            size = _put(out, size, template.line_end)
            line_start, is_first = end, True
            continue
        if not is_first:
            size = _put(out, size, template.between_words)
        is_first = False
        size = _put(out, size, template.before_word)
        for at in range(start, end):
            size = _put_character(out, size, codes[at], template.is_json)
        if template.is_json:
            size = _put_number(out, _put(out, size, template.before_start), start - line_start)
            size = _put_number(out, _put(out, size, template.before_end), end - line_start)
            size = _put(out, size, template.after_end)
    return int(size)


@inline
def _put(out: Int8s, size: int, literal: _Literal) -> int:
    out[size] = literal.utf8[0]  # The usual delimiter needs no loop.
    for at in range(1, literal.length):
        out[size + at] = literal.utf8[at]
    return size + literal.length


@kernel
def _put_number(out: Int8s, size: int, number: int) -> int:
    end, rest = size + 1, number
    while rest >= 10:
        end, rest = end + 1, rest // 10
    for at in range(end - 1, size - 1, -1):
        out[at], number = _ZERO + number % 10, number // 10
    return end


@inline
def _put_character(out: Int8s, size: int, code: int, is_json: int) -> int:
    if 0x800 <= code < 0x10000:
        out[size] = 0xE0 | code >> 12
        out[size + 1] = 0x80 | code >> 6 & 0x3F
        out[size + 2] = 0x80 | code & 0x3F
        return size + 3
    if code >= 0x80:
        n_more = 1 if code < 0x800 else 3
        out[size] = 0xFF80 >> n_more | code >> 6 * n_more
        for more in range(1, n_more + 1):
            out[size + more] = 0x80 | code >> 6 * (n_more - more) & 0x3F
        return size + n_more + 1
    if is_json and (code < 0x20 or code in (_QUOTE, _BACKSLASH)):
        low = code & 0xF
        out[size], out[size + 1], out[size + 2], out[size + 3] = _BACKSLASH, _U, _ZERO, _ZERO
        out[size + 4], out[size + 5] = _ZERO + (code >> 4), low + (_ZERO if low < 10 else _A - 10)
        return size + 6
    out[size] = code
    return size + 1
