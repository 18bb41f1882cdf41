"""Soft words: lexicon entries that inform the model without overruling it."""

from collections.abc import Sequence

import numpy as np

from cws.features.lexicon import PREFIX, SOFT, Words, word_entries
from cws.features.table import Table, build_table, keys_of, merge_entries, values_of
from cws.features.vocabulary import Vocabulary
from cws.model.spec import Criterion
from cws.text.alphabet import Alphabet

GENERAL_DICTIONARY_SIZE = 50_000
_MAX_LENGTH = 32


def with_soft(entries: np.ndarray, additions: Sequence[str], alphabet: Alphabet) -> np.ndarray:
    """Sorted entries with more words."""
    words = Words.of(additions, alphabet)
    singles = words.select(words.lengths == 1).keys() | SOFT
    return merge_entries(entries, singles, word_entries(words, SOFT, _MAX_LENGTH))


def soft_table(entries: np.ndarray, vocabulary: Vocabulary, criterion: Criterion) -> Table:
    """Soft words count as the criterion's own, and the decoder leans towards them.

    A general dictionary says nothing about the text at hand, and follows a criterion of its own.
    Only the words in it that are news to the model count, and without that leaning.
    """
    own_flags = criterion.own_flags
    is_word = entries & SOFT != 0
    if np.count_nonzero(is_word) <= GENERAL_DICTIONARY_SIZE:
        return build_table(entries | is_word * own_flags)
    is_news = is_word & (values_of(vocabulary.words, keys_of(entries)) & criterion.known_flags == 0)
    kept = entries & ~SOFT | is_news * own_flags
    return build_table(kept[is_news | (entries & PREFIX != 0)])
