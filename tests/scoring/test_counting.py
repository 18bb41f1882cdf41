from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cws.errors import InputError
from cws.scoring import Counts, Mistake, score_sentences

WORDS = st.lists(st.text("甲乙丙", min_size=1, max_size=3), min_size=1, max_size=12)


def score(gold, test, vocabulary=None):
    return score_sentences(map(str.split, gold), map(str.split, test), vocabulary)


def spans(words):
    return set(pairwise(accumulate(map(len, words), initial=0)))


def test_ratios_of_a_worked_example():
    result = score(["王 明 来到 北京大学"], ["王明 来到 北京大学"], {"王", "来到"})
    assert result.total == Counts(4, 3, 2, n_substituted=1, n_oov=2, n_oov_correct=1)
    assert (result.precision, result.recall, result.f1) == (2 / 3, 2 / 4, 4 / 7)
    assert (result.oov_rate, result.oov_recall, result.iv_recall) == (0.5, 0.5, 0.5)
    assert (result.insertions, result.deletions) == (0, 1)


def test_an_equal_word_in_another_place_is_wrong():
    assert score(["好 好好"], ["好好 好"]).f1 == 0


@given(WORDS, st.sets(st.integers(1, 35)))
def test_correct_words_are_the_shared_spans(gold, cuts):
    text = "".join(gold)
    ends = sorted({0, len(text), *(cut for cut in cuts if cut < len(text))})
    test = [text[start:end] for start, end in pairwise(ends)]
    assert score_sentences([gold], [test]).total.n_correct == len(spans(gold) & spans(test))


@given(WORDS, WORDS)
def test_counts_stay_consistent_on_unrelated_texts(gold, test):
    result = score_sentences([gold], [test])
    assert min(*result.total, result.insertions, result.deletions) >= 0


@pytest.mark.parametrize(
    ("test", "n_correct"),
    [("“ 我们 去 公园", 3), ("我们 公园", 2), ("我们 到 公园", 2), ("我们 也 去 公园", 3), ("", 0)],
)
def test_differing_text_is_aligned_and_reported(test, n_correct):
    result = score(["好", "", "我们 去 公园"], ["好", "", test])
    assert result.total.n_correct == 1 + n_correct
    assert result.differing_lines == (3,)


def test_alignment_holds_along_a_very_long_line():
    gold = [chr(0x4E00 + number) * 2 for number in range(20_000)]
    test = [word for number, word in enumerate(gold) if number % 500 != 7]
    assert score_sentences([gold], [test]).total.n_correct == len(test)


def test_mistakes_are_the_shortest_stretches_and_are_counted():
    result = score(["王 明 这个", "王 明 好"], ["王明 这 个", "王明 好"])
    assert result.mistakes == {Mistake("王 明", "王明"): 2, Mistake("这个", "这 个"): 1}


def test_empty_classes_have_no_ratio():
    assert "OOV Recall Rate:\t--" in str(score(["我 来"], ["我 来"], {"我", "来"}))
    unknown = score(["我 来"], ["我 来"])
    assert (unknown.oov_rate, unknown.oov_recall, unknown.iv_recall) == (None, None, None)


def test_the_interval_matches_the_binomial_one():
    result = score(["我 来"] * 1000, ["我 来", "我 去"] * 500)
    half_width = 1.96 * 0.25 / 1000**0.5
    assert result.f1_interval() == pytest.approx((0.75 - half_width, 0.75 + half_width), abs=0.003)


def test_only_empty_last_lines_may_be_unpaired():
    assert score(["我 来", ""], ["我 来"]).f1 == 1
    with pytest.raises(InputError, match="has 3 lines but the test has 2"):
        score(["我 来", "", "他 去"], ["我 来", "他 去"])


def test_empty_gold_and_unsplit_lines_are_refused():
    with pytest.raises(InputError, match="no words"):
        score([""], [""])
    with pytest.raises(InputError, match="list of words"):
        score_sentences(["我 来"], ["我 来"])
