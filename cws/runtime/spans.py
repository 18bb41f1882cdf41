"""Reads the spans of words off settled gaps. A span is two int32 offsets."""

from cws.dictionary.forced import WHOLE
from cws.features.extraction import Extractor
from cws.features.lexicon import MAX_WORD_LENGTH, OUTSIDE, SOFT
from cws.features.table import SEED, Table, extend, find
from cws.jit.compiling import inline, kernel
from cws.jit.pointers import Int8s, Int32s
from cws.text.alphabet import code_of, symbol_of
from cws.text.gaps import BLANK, CUT, KEEP

# Modes, which may be combined.
WORDS = 0
WHITESPACE = 1
LINE_ENDS = 2
SUBWORDS = 4

_LF = 10


@inline
def max_spans(length: int, mode: int) -> int:
    return 1 + length * (MAX_WORD_LENGTH if mode & SUBWORDS else 1)


@kernel
def find_spans(
    extractor: Extractor,
    forced: Table,
    traits: Int32s,
    gaps: Int8s,
    length: int,
    mode: int,
    spans: Int32s,
) -> int:
    """Write the spans in order of their starts, and count them."""
    n = start = 0
    for end in range(1, length + 1):
        is_cut = gaps[end] >= CUT
        if mode & SUBWORDS and is_cut and end - start > 2:
            n = _add_subwords(extractor, forced, traits, gaps, start, end, spans, n)
            start = end
            continue
        # Written every time and kept only if wanted: a branch here would be unpredictable.
        spans[2 * n], spans[2 * n + 1] = start, end
        is_line_end = (mode & LINE_ENDS != 0) & (code_of(traits[start]) == _LF)
        n += is_cut & ((gaps[start] != BLANK) | (mode & WHITESPACE != 0) | is_line_end)
        start = end if is_cut else start
    return n


@inline
def _add_subwords(
    extractor: Extractor,
    forced: Table,
    traits: Int32s,
    gaps: Int8s,
    word_start: int,
    word_end: int,
    spans: Int32s,
    n: int,
) -> int:
    """The word and the known words inside it, by start and then by length."""
    trusted = extractor.own_flags | OUTSIDE | SOFT
    for start in range(word_start, word_end - 1):
        if gaps[start] == KEEP:
            continue
        model_hash = extend(SEED, symbol_of(traits[start]))
        forced_hash = extend(SEED, code_of(traits[start]))
        last = min(start + MAX_WORD_LENGTH, word_end - (start == word_start))
        for end in range(start + 2, last + 1):
            model_hash = extend(model_hash, symbol_of(traits[end - 1]))
            forced_hash = extend(forced_hash, code_of(traits[end - 1]))
            flags = find(extractor.words, model_hash) | find(extractor.soft_words, model_hash)
            spans[2 * n], spans[2 * n + 1] = start, end
            is_known = (flags & trusted != 0) | (find(forced, forced_hash) & WHOLE != 0)
            n += is_known & (gaps[end] != KEEP)
        if start == word_start:
            spans[2 * n], spans[2 * n + 1] = start, word_end
            n += 1
    return n
