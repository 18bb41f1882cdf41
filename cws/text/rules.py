"""Sets the gaps that need no model: whitespace, graphemes, foreign words, numbers and addresses."""

import numpy as np

from cws.jit.compiling import entry, inline, kernel
from cws.jit.pointers import Int8s, Int32s, address_of, pointer
from cws.text import units
from cws.text.alphabet import EDGE, code_of, kind_of
from cws.text.gaps import BLANK, CLAUSE, CUT, FOREIGN, KEEP, OPEN
from cws.text.kinds import (
    CLAUSE_MARK,
    CONTROL,
    DIGIT,
    EXTEND,
    FLAG_HALF,
    JOINER,
    LETTER,
    PICTOGRAPH,
    PREPEND,
    SPACE,
    SYMBOL,
)

_CR, _LF = 13, 10


def find_gaps(traits: np.ndarray) -> np.ndarray:
    """The `len(traits) + 1` gaps of a text, as the rules leave them."""
    padded = with_edges(traits)
    gaps = np.empty(len(traits) + 1, np.int8)
    _find_gaps()(address_of(padded[1:]), len(traits), address_of(gaps))
    return gaps


def with_edges(traits: np.ndarray) -> np.ndarray:
    """Kernels look one character beyond each end of a text."""
    return np.pad(traits.astype(np.int32, copy=False), 1, constant_values=EDGE)


@entry
def _find_gaps(traits: int, length: int, gaps: int) -> None:
    apply_rules(pointer(traits, np.int32), length, pointer(gaps, np.int8))


@kernel
def apply_rules(traits: Int32s, length: int, gaps: Int8s) -> None:
    """Fill `gaps[0]` to `gaps[length]`. `traits[-1]` and `traits[length]` are EDGE."""
    for at in range(length + 1):
        gaps[at] = OPEN
    gaps[0] = CLAUSE
    at = 0
    while at < length:
        kind = kind_of(traits[at])
        if kind <= SYMBOL:
            at += 1
        elif kind == CLAUSE_MARK:
            at += 1
            if kind_of(traits[at]) != CLAUSE_MARK:
                gaps[at] = CLAUSE
        elif kind in (DIGIT, LETTER):
            at = _mark_alphanumeric(traits, at, gaps)
        else:
            at = _mark_grapheme(traits, at, gaps)
    gaps[length] = CLAUSE


@inline
def _mark_edge(gaps: Int8s, at: int, state: int) -> None:
    if gaps[at] != KEEP:
        gaps[at] = max(gaps[at], state)


@kernel
def _mark_alphanumeric(traits: Int32s, start: int, gaps: Int8s) -> int:
    end = units.address_end(traits, start)
    before = after = CUT
    if end == start and kind_of(traits[start]) == LETTER:
        end = units.word_end(traits, start)
        # Whether a unit joins its number is the criterion's business.
        before = OPEN if kind_of(traits[start - 1]) == DIGIT else FOREIGN
        after = FOREIGN
    elif end == start:
        end = units.number_end(traits, start)
        before = after = OPEN
        if kind_of(traits[end]) == LETTER and units.is_code(traits, end):
            end, after = units.word_end(traits, end), FOREIGN
        if units.ends_range(traits, start):
            gaps[start - 1] = before = CUT
        start -= units.is_signed(traits, start, end)
    _mark_edge(gaps, start, before)
    for at in range(start + 1, end):
        gaps[at] = KEEP
    gaps[end] = after
    return end


@kernel
def _mark_grapheme(traits: Int32s, at: int, gaps: Int8s) -> int:
    """Keeps together at least what Unicode Standard Annex 29 does, but for marks on whitespace."""
    kind, previous = kind_of(traits[at]), kind_of(traits[at - 1])
    if kind == SPACE:
        is_crlf = code_of(traits[at]) == _LF and code_of(traits[at - 1]) == _CR
        gaps[at] = KEEP if is_crlf else BLANK
        gaps[at + 1] = CLAUSE
    elif kind >= EXTEND:
        if previous not in (SPACE, CONTROL):
            gaps[at + 1] = gaps[at]
            gaps[at] = KEEP
    elif kind == PREPEND:
        gaps[at + 1] = CUT if kind_of(traits[at + 1]) == CONTROL else KEEP
    else:
        if kind == PICTOGRAPH and previous == JOINER:
            gaps[at] = KEEP
        _mark_edge(gaps, at, CUT)
        if kind == FLAG_HALF == kind_of(traits[at + 1]):
            at += 1
            gaps[at] = KEEP
        gaps[at + 1] = CUT
    return at + 1
