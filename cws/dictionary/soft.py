"""Soft words: lexicon entries that inform the model without overruling it."""

from collections.abc import Sequence

import numpy as np

from cws.features.lexicon import OUTSIDE, PREFIX, SOFT, Words, word_entries
from cws.features.table import merge_entries, values_of
from cws.features.vocabulary import Vocabulary
from cws.model.spec import Criterion

_MAX_LENGTH = 32


def with_soft(
    entries: np.ndarray, additions: Sequence[str], vocabulary: Vocabulary, criterion: Criterion
) -> np.ndarray:
    """Sorted entries with more words."""
    words = Words.of(additions, vocabulary.alphabet)
    known = values_of(vocabulary.words, words.keys()) & ~PREFIX
    flags = np.where(known & OUTSIDE, 0, criterion.own_flags | SOFT)
    return merge_entries(entries, word_entries(words, flags, _MAX_LENGTH))
