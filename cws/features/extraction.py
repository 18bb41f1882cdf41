"""Finds each character's row, its two bigrams and the known words that cover it.

A *pattern* has one channel of 11 bits for each kind of word list. Within a channel, bits 0 to 3
say that a word of 2, 3, 4 or more characters begins here, bits 4 to 7 that one ends here, and
bits 8 to 10 that this is the inside of a word of 3, 4 or more.
"""

from typing import NamedTuple

import numpy as np

from cws.features.lexicon import COMMON, OUTSIDE, PREFIX, SOFT
from cws.features.table import SEED, Table, announce, extend, find
from cws.jit.compiling import entry, inline, kernel
from cws.jit.pointers import Int8s, Int32s, Int64s, Packed, unpack
from cws.text.alphabet import symbol_of
from cws.text.gaps import KEEP
from cws.text.rules import with_edges

CHANNEL_BITS = 11
CHANNEL_MASK = (1 << CHANNEL_BITS) - 1
N_CHANNELS = 4
"""The network reads four: the criterion's own words, other corpora's, outside and common ones."""
SOFT_SHIFT = N_CHANNELS * CHANNEL_BITS
"""A fifth channel, for the user's soft words, goes to the decoder."""
BEGIN_BITS, END_BITS, INSIDE_BITS = 0x00F, 0x0F0, 0x700
ALONE_BIT = 0x800
"""In the soft channel only: the character is a word by itself."""
GOES_ON = sum((BEGIN_BITS | INSIDE_BITS) << CHANNEL_BITS * c for c in range(N_CHANNELS + 1))
"""Bits that say a known word covers both this character and the next."""


class Extractor(NamedTuple):
    character_rows: Int32s
    """Indexed by symbol."""
    bigrams: Table
    words: Table
    soft_words: Table
    own_flags: int
    other_flags: int


class Features(NamedTuple):
    characters: Int32s
    bigrams: Int32s
    """One for each gap, so one more than the characters. Row 0 stands for an unknown bigram."""
    patterns: Int64s


class Workspace(NamedTuple):
    """Each array has room for two more items than there are characters."""

    symbols: Int32s
    starts: Int32s
    hashes: Int64s


class _Job(NamedTuple):
    extractor: Extractor
    traits: Int32s
    gaps: Int8s
    length: int
    features: Features
    workspace: Workspace


def extract(extractor: Extractor, traits: np.ndarray, gaps: np.ndarray) -> Features:
    """The features of a whole text, as arrays."""
    n = len(traits)
    if len(gaps) != n + 1:
        raise ValueError("a text has one more gap than characters")
    features = Features(np.empty(n, np.int32), np.empty(n + 1, np.int32), np.empty(n, np.int64))
    workspace = Workspace(*(np.empty(n + 2, dtype) for dtype in (np.int32, np.int32, np.int64)))
    job = Packed(_Job(extractor, with_edges(traits)[1:], gaps, n, features, workspace))
    _extract()(job.address)
    return features


@entry
def _extract(address: int) -> None:
    job = unpack(address, _Job)
    find_features(job.extractor, job.traits, job.gaps, job.length, job.features, job.workspace)


@kernel
def find_features(
    extractor: Extractor,
    traits: Int32s,
    gaps: Int8s,
    length: int,
    features: Features,
    workspace: Workspace,
) -> None:
    symbols, hashes = workspace.symbols + 1, workspace.hashes
    for at in range(-1, length + 1):
        symbols[at] = symbol_of(traits[at])
    for gap in range(length + 1):
        hashes[gap] = extend(extend(SEED, symbols[gap - 1]), symbols[gap])
        announce(extractor.bigrams, hashes[gap])
    for at in range(length):
        features.characters[at] = extractor.character_rows[symbols[at]]
        features.patterns[at] = 0
    for gap in range(length + 1):
        features.bigrams[gap] = find(extractor.bigrams, hashes[gap])
    for words in (extractor.words, extractor.soft_words):
        if words.n_homes:
            _match_words(extractor, words, gaps, length, features.patterns, workspace)
    for at in range(length if extractor.soft_words.n_homes else 0):
        is_word = find(extractor.soft_words, extend(SEED, symbols[at])) & SOFT != 0
        features.patterns[at] |= is_word * (ALONE_BIT << SOFT_SHIFT)


@inline
def _match_words(
    extractor: Extractor,
    words: Table,
    gaps: Int8s,
    length: int,
    patterns: Int64s,
    workspace: Workspace,
) -> None:
    """Grows all candidates one character at a time, so that their cache misses overlap."""
    symbols, starts, hashes = workspace.symbols + 1, workspace.starts, workspace.hashes
    n_candidates = 0
    for start in range(length - 1):
        starts[n_candidates], hashes[n_candidates] = start, extend(SEED, symbols[start])
        n_candidates += gaps[start] != KEEP
    span = 1
    while n_candidates:
        span += 1
        for i in range(n_candidates):
            hashes[i] = extend(hashes[i], symbols[starts[i] + span - 1])
            announce(words, hashes[i])
        size = min(span - 2, 3)
        n_left = 0
        for i in range(n_candidates):
            start, end = starts[i], starts[i] + span
            flags = find(words, hashes[i])
            channels = _channels(extractor, flags * (gaps[end] != KEEP)) << size
            patterns[start] |= channels
            patterns[end - 1] |= channels << 4
            for inside in range(start + 1, end - 1):
                patterns[inside] |= channels << 7
            starts[n_left], hashes[n_left] = start, hashes[i]
            n_left += flags & PREFIX & (end < length)
        n_candidates = n_left


@inline
def _channels(extractor: Extractor, flags: int) -> int:
    return (
        (flags & extractor.own_flags != 0)
        | (flags & extractor.other_flags != 0) << CHANNEL_BITS
        | (flags & OUTSIDE != 0) << 2 * CHANNEL_BITS
        | (flags & COMMON != 0) << 3 * CHANNEL_BITS
        | (flags & SOFT != 0) << SOFT_SHIFT
    )
