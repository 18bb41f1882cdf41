"""Word lists as hashed entries, whose value says which lists hold the word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cws.features.table import keys_of, merge_entries, prefix_hashes
from cws.text.alphabet import Alphabet, kind_of, symbol_of
from cws.text.kinds import CLAUSE_MARK, SPACE

PREFIX = 1
"""A longer word starts with this sequence."""
OUTSIDE = 2
COMMON = 4
"""An outside word that its list gives as frequent."""
SOFT = 8
CORPUS_FLAGS = tuple(1 << bit for bit in range(4, 24))

MAX_WORD_LENGTH = 8


class Words(NamedTuple):
    """Spans of one array of traits."""

    traits: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, words: Sequence[str], alphabet: Alphabet) -> "Words":
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        return cls(alphabet.traits("".join(words)), np.cumsum(lengths) - lengths, lengths)

    def select(self, which: np.ndarray) -> "Words":
        return Words(self.traits, self.starts[which], self.lengths[which])

    def are_matchable(self, max_length: int = MAX_WORD_LENGTH) -> np.ndarray:
        """Which words the matcher looks for. None reaches across the end of a clause."""
        kinds = kind_of.py_func(self.traits)
        n_breaks = np.append(0, np.cumsum((kinds == CLAUSE_MARK) | (kinds == SPACE)))
        unbroken = n_breaks[self.starts] == n_breaks[self.starts + self.lengths]
        return unbroken & (self.lengths >= 2) & (self.lengths <= max_length)

    def keys(self) -> np.ndarray:
        keys = np.zeros(len(self.starts), np.int64)
        for _, spans, hashes in prefix_hashes(symbol_of.py_func(self.traits), *self[1:]):
            keys[spans] = hashes
        return keys_of(keys)


def word_entries(
    words: Words, flags: int | np.ndarray, max_length: int = MAX_WORD_LENGTH
) -> np.ndarray:
    """Sorted entries for the matchable words and for their prefixes."""
    matchable = words.are_matchable(max_length)
    word_flags = np.broadcast_to(flags, matchable.shape)[matchable]
    traits, starts, lengths = words.select(matchable)
    parts = [
        keys_of(hashes) | np.where(lengths[spans] == length, word_flags[spans], PREFIX)
        for length, spans, hashes in prefix_hashes(symbol_of.py_func(traits), starts, lengths)
        if length >= 2
    ]
    return merge_entries(*parts)
