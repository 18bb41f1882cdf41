"""Forced words and forced splits: their table, and the kernel that turns them into gap states."""

from collections.abc import Sequence

import numpy as np

from cws.dictionary.files import Entry
from cws.features.lexicon import PREFIX, Words
from cws.features.table import SEED, Table, extend, find, keys_of, merge_entries, prefix_hashes
from cws.jit.compiling import kernel
from cws.jit.pointers import Int8s, Int32s
from cws.text.alphabet import Alphabet, code_of
from cws.text.gaps import CUT, JOINED, KEEP

WHOLE = 2
"""Cut at both ends, and inside only where SPLIT says."""
SPLIT = 4
"""On a word: look up each inner gap. On the entry of such a gap: cut there."""
FORCED_MASK = 7
"""Keys keep 60 bits of hash, so a false match is out of the question."""


def with_forced(entries: np.ndarray, additions: Sequence[Entry], alphabet: Alphabet) -> np.ndarray:
    """Sorted entries with more words. Of words that fold alike, the last one holds."""
    traits, starts, lengths = Words.of([entry.word for entry in additions], alphabet)
    hashes, prefixes = np.zeros(len(additions), np.int64), []
    for length, spans, so_far in prefix_hashes(code_of.py_func(traits), starts, lengths):
        hashes[spans] = so_far
        prefixes.append(keys_of(so_far[lengths[spans] > length], FORCED_MASK) | PREFIX)
    flags = np.array([WHOLE * (e.frequency != 0) | SPLIT * bool(e.pieces) for e in additions])
    parts = [keys_of(hashes, FORCED_MASK) | flags]
    for index in np.flatnonzero(flags & SPLIT).tolist():
        gaps = np.arange(1, lengths[index])
        is_cut = np.isin(gaps, np.cumsum([len(piece) for piece in additions[index].pieces]))
        gap_hashes = extend.py_func(hashes[index : index + 1], -gaps)
        parts.append(keys_of(gap_hashes, FORCED_MASK) | SPLIT * is_cut)
    latest_first = np.concatenate(parts)[::-1]
    keys, places = np.unique(keys_of(latest_first, FORCED_MASK), return_index=True)
    is_replaced = np.isin(keys_of(entries, FORCED_MASK), keys)
    kept = np.where(is_replaced, entries & ~(WHOLE | SPLIT), entries)
    return merge_entries(kept, latest_first[places], *prefixes, value_mask=FORCED_MASK)


@kernel
def force_words(forced: Table, traits: Int32s, length: int, gaps: Int8s) -> None:
    """The leftmost match wins, then the longest. Neither of its ends may break a unit."""
    start = 0
    while start < length:
        end, word_flags, word_hash = start + 1, 0, 0
        at, hash_, flags = start, SEED, PREFIX * (gaps[start] != KEEP)
        while flags & PREFIX and at < length:
            hash_ = extend(hash_, code_of(traits[at]))
            flags = find(forced, hash_)
            at += 1
            if flags > PREFIX and gaps[at] != KEEP:
                end, word_flags, word_hash = at, flags, hash_
        if word_flags & WHOLE:
            gaps[start], gaps[end] = max(gaps[start], CUT), max(gaps[end], CUT)
        for gap in range(start + 1, end):
            # Only a split that the user spelt out may break a unit.
            may_cut = word_flags & SPLIT and (word_flags & WHOLE or gaps[gap] != KEEP)
            if may_cut and find(forced, extend(word_hash, start - gap)):
                gaps[gap] = max(gaps[gap], CUT)
            elif word_flags & WHOLE and gaps[gap] != KEEP:
                gaps[gap] = JOINED
        start = end
