"""Scores a segmentation against its gold, given as sentences or as files."""

import os
from array import array
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import zip_longest

import numpy as np

from cws.errors import InputError
from cws.files.reading import StrPath, read_lines
from cws.scoring.alignment import disagreements
from cws.scoring.score import Counts, Mistake, Score

Sentences = Iterable[list[str]]


def score_sentences(
    gold: Sentences, test: Sentences, vocabulary: Container[str] | None = None
) -> Score:
    """Score lists of words. A gold word outside `vocabulary`, best given as a set, is OOV."""
    return _score(gold, test, vocabulary, gold_name="the gold", test_name="the test")


def score_files(words: StrPath, gold: StrPath, test: StrPath, *, encoding: str = "utf-8") -> Score:
    """Score the official script's three files: a word list, the gold and a segmenter's output."""
    return _score(
        map(str.split, read_lines(gold, encoding)),
        map(str.split, read_lines(test, encoding)),
        {word for line in read_lines(words, encoding) for word in line.split()},
        gold_name=os.fspath(gold),
        test_name=os.fspath(test),
    )


def _score(
    gold: Sentences,
    test: Sentences,
    vocabulary: Container[str] | None,
    *,
    gold_name: str,
    test_name: str,
) -> Score:
    counts = array("q")
    mistakes: Counter[Mistake] = Counter()
    differing_lines = []
    for line, (gold_words, test_words) in enumerate(_pair(gold, test, gold_name, test_name), 1):
        if not gold_words and not test_words:
            continue
        wrong = list(disagreements(gold_words, test_words))
        counts.extend(_count(gold_words, test_words, wrong, vocabulary))
        for in_gold, in_test in wrong:
            mistakes[Mistake(" ".join(gold_words[in_gold]), " ".join(test_words[in_test]))] += 1
        if wrong and "".join(gold_words) != "".join(test_words):
            differing_lines.append(line)
    table = np.array(counts, dtype=np.int64).reshape(-1, len(Counts._fields))
    score = Score(table, mistakes, tuple(differing_lines), vocabulary is not None, test_name)
    if not score.total.n_gold:
        raise InputError(f"{gold_name} has no words; give segmented text, a sentence a line")
    return score


def _pair(
    gold: Sentences, test: Sentences, gold_name: str, test_name: str
) -> Iterator[tuple[list[str], list[str]]]:
    """Pair the lines. Only empty lines at the end may lack a partner."""
    n_gold = n_test = 0
    unpaired = False
    for gold_words, test_words in zip_longest(gold, test):
        if isinstance(gold_words, str) or isinstance(test_words, str):
            raise InputError("a sentence to score is a list of words; split each line first")
        n_gold += gold_words is not None
        n_test += test_words is not None
        if gold_words is not None and test_words is not None:
            yield gold_words, test_words
        elif gold_words or test_words:
            unpaired = True
    if unpaired:
        raise InputError(
            f"{gold_name} has {n_gold} lines but {test_name} has {n_test}; "
            "give one line of output for each gold line, empty lines included"
        )


def _count(
    gold: list[str],
    test: list[str],
    wrong: list[tuple[slice, slice]],
    vocabulary: Container[str] | None,
) -> Counts:
    missed = [word for in_gold, _ in wrong for word in gold[in_gold]]
    n_oov = n_oov_missed = 0
    if vocabulary is not None:
        n_oov = len(gold) - sum(map(vocabulary.__contains__, gold))
        n_oov_missed = len(missed) - sum(map(vocabulary.__contains__, missed))
    n_correct = len(gold) - len(missed)
    return Counts(
        len(gold), len(test), n_correct, _count_substitutions(wrong), n_oov, n_oov - n_oov_missed
    )


def _count_substitutions(wrong: list[tuple[slice, slice]]) -> int:
    """Between two correct words, gold and test words pair off; the rest are lost or inserted."""
    n_substituted = n_gold = n_test = previous_end = 0
    for in_gold, in_test in wrong:
        if in_gold.start != previous_end:
            n_substituted += min(n_gold, n_test)
            n_gold = n_test = 0
        n_gold += in_gold.stop - in_gold.start
        n_test += in_test.stop - in_test.start
        previous_end = in_gold.stop
    return n_substituted + min(n_gold, n_test)
