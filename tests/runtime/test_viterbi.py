import itertools

import numpy as np
import pytest

from cws.runtime.viterbi import decode, make_decoder
from cws.text.gaps import CLAUSE, CUT, JOINED, KEEP, OPEN


def best_cuts(scores, transitions, first, last, gaps):
    """Tries every way to cut the text."""

    def total(cuts):
        tags = [2 * begins + ends for begins, ends in itertools.pairwise(cuts)]
        steps = (
            last[a] + first[b] if gap == CLAUSE else transitions[a, b]
            for (a, b), gap in zip(itertools.pairwise(tags), gaps[1:-1], strict=True)
        )
        return first[tags[0]] + sum(steps) + last[tags[-1]] + scores[range(len(tags)), tags].sum()

    choices = ([0, 1] if gap == OPEN else [int(gap >= CUT)] for gap in gaps)
    return list(max(itertools.product(*choices), key=total))


@pytest.mark.parametrize("length", range(1, 9))
def test_the_decoder_finds_the_best_legal_cuts(length):
    rng = np.random.default_rng(length)
    for _ in range(40):
        scores = rng.integers(-(10**6), 10**6, (length, 4), np.int32)
        crf = [rng.integers(-(10**6), 10**6, shape) for shape in ((4, 4), 4, 4)]
        gaps = rng.choice([OPEN] * 6 + [JOINED, KEEP, CUT, CLAUSE], length + 1).astype(np.int8)
        gaps[[0, -1]] = CLAUSE
        expected = best_cuts(scores, *crf, gaps)
        decode(make_decoder(*crf, scale=1), scores, np.zeros(length, np.int64), gaps)
        assert (gaps >= CUT).tolist() == expected
