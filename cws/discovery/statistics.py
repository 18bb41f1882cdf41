"""Counts what a text says about each candidate word, in arrays, one word length at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cws.features.lexicon import MAX_WORD_LENGTH
from cws.features.table import SEED, extend, keys_of

MIN_COUNT = 3
_MAX_PIECES = 4


class Candidates(NamedTuple):
    """Recurring strings of one length. Every field but the length has an item for each."""

    length: int
    keys: np.ndarray
    first_starts: np.ndarray
    counts: np.ndarray
    whole_shares: np.ndarray
    """Of the occurrences, those that the model gave as one word."""
    aligned_shares: np.ndarray
    """Those that the model cut at both ends."""
    cohesions: np.ndarray
    """The string's share in the occurrences of the commoner of its two end characters."""
    varieties: np.ndarray
    """The chance that two occurrences have different neighbours, on the less varied side."""


def find_candidates(
    symbols: np.ndarray, is_han: np.ndarray, cuts: np.ndarray
) -> Iterator[Candidates]:
    """`symbols` begin and end with whitespace; `cuts[i]` says that a word starts at `i`.

    A string can recur only where both of its longest parts do, so each length looks at fewer
    places than the one before.
    """
    n_cuts = np.cumsum(cuts, dtype=np.int32)
    starts = np.flatnonzero(is_han).astype(np.int32)
    hashes = extend.py_func(np.int64(SEED), symbols[starts])
    part_counts = np.zeros(len(symbols), np.int32)  # Of the string one shorter at each start.
    frequencies = np.bincount(symbols)
    part_counts[starts] = frequencies[symbols[starts]]
    for length in range(2, MAX_WORD_LENGTH + 1):
        may_recur = (part_counts[starts] >= MIN_COUNT) & (part_counts[starts + 1] >= MIN_COUNT)
        starts = starts[may_recur]
        if not len(starts):
            return
        hashes = extend.py_func(hashes[may_recur], symbols[starts + length - 1])
        order = np.argsort(hashes)
        starts, hashes = starts[order], hashes[order]
        del order
        firsts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1]))
        counts = np.diff(firsts, append=len(starts))

        is_aligned = cuts[starts] & cuts[starts + length]
        n_pieces = n_cuts[starts + length] - n_cuts[starts]
        n_aligned = np.add.reduceat(is_aligned & (n_pieces <= _MAX_PIECES), firsts, dtype=np.int32)
        n_whole = np.add.reduceat(is_aligned & (n_pieces == 1), firsts, dtype=np.int32)
        kept = n_aligned >= MIN_COUNT
        examples, kept_counts = starts[firsts[kept]], counts[kept]
        places = starts[np.repeat(kept, counts)]
        sides = (
            _variety(symbols[neighbours], is_han[neighbours], kept_counts)
            for neighbours in (places - 1, places + length)
        )
        yield Candidates(
            length,
            keys_of(hashes[firsts[kept]]),
            np.minimum.reduceat(starts, firsts)[kept],
            kept_counts,
            n_whole[kept] / kept_counts,
            n_aligned[kept] / kept_counts,
            kept_counts
            / np.maximum(
                frequencies[symbols[examples]], frequencies[symbols[examples + length - 1]]
            ),
            np.minimum(*sides),
        )
        part_counts[:] = 0
        part_counts[starts] = np.repeat(counts, counts)


def _variety(neighbours: np.ndarray, is_han: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Neighbours come candidate by candidate. Punctuation differs from everything, as an edge."""
    owners = np.repeat(np.arange(len(counts)), counts)
    pairs, n = np.unique((owners << 21 | neighbours)[is_han], return_counts=True)
    n_alike = np.bincount(pairs >> 21, n * (n - 1.0), len(counts))
    return 1 - n_alike / (counts * (counts - 1.0))
