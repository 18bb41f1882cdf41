"""Builds a vocabulary from training text, and hides rare words from the text that holds them."""

import importlib.util
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from cws.dictionary.files import read_entries
from cws.errors import InputError
from cws.features.lexicon import COMMON, CORPUS_FLAGS, OUTSIDE, PREFIX, Words, word_entries
from cws.features.table import (
    SEED,
    VALUE_MASK,
    Table,
    build_table,
    extend,
    keys_of,
    merge_entries,
    values_of,
)
from cws.tagging.texts import N_BLOCKS, Gold
from cws.text.alphabet import Alphabet, symbol_of
from cws.text.kinds import N_CODE_POINTS
from cws.text.rules import with_edges

_MIN_CHARACTER_COUNT = 2  # Rarer ones train the rows that stand for unknown characters.
_COMMON_FREQUENCY = 20
_ODDS_OF_HIDING_NOVEL_WORDS = 4


def frequent_characters(texts: Sequence[np.ndarray]) -> np.ndarray:
    counts = sum(np.bincount(symbol_of.py_func(t), minlength=N_CODE_POINTS) for t in texts)
    return np.flatnonzero(np.asarray(counts) >= _MIN_CHARACTER_COUNT).astype(np.int32)


def frequent_bigrams(texts: Sequence[np.ndarray], min_count: int) -> np.ndarray:
    """Sorted entries. The commonest bigrams get the first rows, which keeps those in the cache."""
    parts = []
    for traits in texts:
        symbols = symbol_of.py_func(with_edges(traits))
        hashes = extend.py_func(extend.py_func(np.int64(SEED), symbols[:-1]), symbols[1:])
        parts.append(keys_of(hashes))
    keys, counts = np.unique(np.concatenate(parts), return_counts=True)
    kept = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
    return np.sort(keys[kept] | np.arange(1, len(kept) + 1))


def corpus_entries(gold: Gold, flag: int) -> np.ndarray:
    words = gold.words.select(gold.words.starts < gold.lexicon_end)
    return merge_entries(word_entries(words, flag), word_entries(gold.word_list, flag))


def free_flags(taken: int, n_wanted: int) -> list[int]:
    flags = [flag for flag in CORPUS_FLAGS if not flag & taken]
    if n_wanted > len(flags):
        raise InputError(
            f"a model holds at most {len(CORPUS_FLAGS)} corpora's word lists; use fewer corpora"
        )
    return flags[:n_wanted]


def outside_entries(source: str, alphabet: Alphabet, encoding: str) -> np.ndarray:
    """From a dictionary file, or from the one that the jieba package carries."""
    path = Path(source).expanduser()
    if source == "jieba":
        package = importlib.util.find_spec("jieba")
        if package is None or package.origin is None:
            raise InputError("the word list 'jieba' needs that package; run: pip install jieba")
        path, encoding = Path(package.origin).with_name("dict.txt"), "utf-8"
    entries = list(read_entries(path, encoding))
    is_common = np.array([(entry.frequency or 0) >= _COMMON_FREQUENCY for entry in entries], bool)
    words = Words.of([entry.word for entry in entries], alphabet)
    return word_entries(words, OUTSIDE | COMMON * is_common)


def block_tables(
    gold: Gold, entries: np.ndarray, flag: int, unknown_word_rate: float | None
) -> Iterator[Table]:
    """For each block, the lexicon without the corpus's words that only that block has.

    A model that never met a word outside its lexicon would trust the lexicon blindly. Pass
    `unknown_word_rate` if `flag` also covers a word list far larger than the corpus: then only
    so many words are hidden as to leave that share of the text's words unknown.
    """
    in_lexicon = gold.words.select(gold.words.starts < gold.lexicon_end)
    words = in_lexicon.select(in_lexicon.are_matchable())
    keys, firsts, inverse, counts = np.unique(
        words.keys(), return_index=True, return_inverse=True, return_counts=True
    )
    blocks = np.searchsorted(gold.bounds, words.starts, side="right") - 1
    is_hidden = np.bincount(inverse, blocks != blocks[firsts][inverse], len(keys)) == 0
    is_hidden &= values_of(entries, keys) & flag != 0
    if unknown_word_rate is not None:
        # Words that no other list has are the likeliest to be missing from this one.
        is_novel = values_of(entries, keys) & VALUE_MASK & ~(flag | PREFIX) == 0
        draws = np.random.default_rng(0).exponential(size=len(keys))
        order = np.argsort(draws / np.where(is_novel, _ODDS_OF_HIDING_NOVEL_WORDS, 1))
        n_hidden = np.cumsum((counts * is_hidden)[order])
        is_hidden[order[n_hidden > unknown_word_rate * len(in_lexicon.starts)]] = False
    for block in range(N_BLOCKS + 1):
        visible = entries.copy()
        visible[np.searchsorted(entries, keys[is_hidden & (blocks[firsts] == block)])] &= ~flag
        yield build_table(visible)
