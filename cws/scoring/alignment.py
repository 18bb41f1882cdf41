"""Finds where two segmentations of a sentence disagree, even if their texts differ."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate

# difflib is quadratic or worse, so it sees this many characters at a time.
_WINDOW = 200


def disagreements(gold: list[str], test: list[str]) -> Iterator[tuple[slice, slice]]:
    """The shortest stretches of `gold` and `test` that differ between two shared cuts."""
    if gold == test:
        return
    gold_start = test_start = 0
    for gold_end, test_end in _shared_cuts(gold, test):
        if gold[gold_start:gold_end] != test[test_start:test_end]:
            yield slice(gold_start, gold_end), slice(test_start, test_end)
        gold_start, test_start = gold_end, test_end


def _shared_cuts(gold: list[str], test: list[str]) -> Iterator[tuple[int, int]]:
    """For each place where both cut, the numbers of gold and of test words before it."""
    gold_cuts = list(accumulate(map(len, gold), initial=0))
    test_cuts = {cut: index for index, cut in enumerate(accumulate(map(len, test), initial=0))}
    for gold_at, test_at, length in _equal_runs("".join(gold), "".join(test)):
        shift = test_at - gold_at
        first, last = bisect_left(gold_cuts, gold_at), bisect_right(gold_cuts, gold_at + length)
        for gold_index in range(first, last):
            test_index = test_cuts.get(gold_cuts[gold_index] + shift)
            if test_index is not None:
                yield gold_index, test_index
    yield len(gold), len(test)


def _equal_runs(gold: str, test: str) -> Iterator[tuple[int, int, int]]:
    """The start in `gold`, start in `test` and length of each run of shared text, in order."""
    if gold == test:
        yield 0, 0, len(gold)
        return
    gold_at = test_at = 0
    while gold_at < len(gold) and test_at < len(test):
        runs = _leading_runs(gold[gold_at : gold_at + _WINDOW], test[test_at : test_at + _WINDOW])
        for gold_start, test_start, length in runs:
            yield gold_at + gold_start, test_at + test_start, length
        gold_start, test_start, length = runs[-1] if runs else (0, 0, _WINDOW)
        gold_at += gold_start + length
        test_at += test_start + length


def _leading_runs(gold: str, test: str) -> list[tuple[int, int, int]]:
    if gold == test:
        return [(0, 0, len(gold))]
    runs = SequenceMatcher(None, gold, test, autojunk=False).get_matching_blocks()[:-1]
    # A match late in the window may be chance, with the true partner just outside it.
    return [*runs[:1], *(run for run in runs[1:] if max(run.a, run.b) < _WINDOW // 2)]
