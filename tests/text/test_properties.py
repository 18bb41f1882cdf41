"""What holds for any string at all."""

import gc
import sys

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from cws import Segmenter

AWKWARD = [
    *"他来到了北京大学，。！T恤aZ09.-@/:+ \t\r\n\u3000\x00\x1c\x85\u200b\u200d\ufe0f\u0301\u0600",
    *"\ud800\udfff\ue000\U00020bb7👩🏽🇸🇬각ᄀ\u1161क\u094d",
    "http://",
    "www.",
    "a" * 300,
    "河水流过村庄" * 50,
]
pieces = st.sampled_from(AWKWARD) | st.characters(exclude_categories=())
texts = st.lists(pieces, max_size=30).map("".join)


@given(texts)
def test_nothing_is_lost_or_altered(bundled, text):
    segmenter = Segmenter(model=bundled)
    tokens = segmenter.tokenize(text)
    assert "".join(segmenter.cut(text, keep_whitespace=True)) == text
    assert "".join(segmenter.cut(text)) == "".join(text.split())
    assert [text[start:end] for _, start, end in tokens] == segmenter.cut(text)
    assert all(word.split() == [word] for word, _, _ in tokens)


@given(texts)
def test_no_cut_falls_inside_a_grapheme_cluster(bundled, text):
    starts = {token.start for token in Segmenter(model=bundled).tokenize(text)}
    for cluster in regex.finditer(r"\X", text):
        if not any(character.isspace() for character in cluster[0]):
            assert starts.isdisjoint(range(cluster.start() + 1, cluster.end()))


@given(texts)
def test_search_adds_only_words_inside_words(text):
    segmenter = Segmenter()
    words, found = segmenter.tokenize(text), segmenter.tokenize(text, search=True)
    assert set(words) <= set(found)
    assert len(set(found)) == len(found)
    assert [token.start for token in found] == sorted(token.start for token in found)
    assert all(any(w.start <= t.start < t.end <= w.end for w in words) for t in found)
    assert [token.word for token in found] == segmenter.cut_for_search(text)


@given(st.lists(texts, max_size=6), st.booleans())
def test_a_batch_gives_what_single_calls_give(bundled, batch, keep_whitespace):
    segmenter = Segmenter(model=bundled)
    alone = [segmenter.cut(text, keep_whitespace=keep_whitespace) for text in batch]
    assert list(segmenter.cut_many(batch, keep_whitespace=keep_whitespace, jobs=1)) == alone


@given(
    texts, st.lists(st.sampled_from(["北京", "到了北", "T恤", "a", "👩", "大学，"])), st.booleans()
)
def test_user_words_lose_nothing(text, words, soft):
    segmenter = Segmenter()
    for word in words:
        segmenter.add_word(word, soft=soft)
    assert "".join(segmenter.cut(text, keep_whitespace=True)) == text


def test_a_long_line_without_punctuation_is_cut_like_its_parts(segmenter):
    phrase = "河水缓缓流过村庄"
    words = segmenter.cut(phrase * 25_000)
    assert "".join(words) == phrase * 25_000
    assert set(words) == set(segmenter.cut(phrase * 5))


@pytest.mark.parametrize("unit", ["a", "1", "a.", "1,", "a-", "\u0301", "http://a(", "1a", "1.1-"])
def test_a_long_run_of_one_unit_is_covered(segmenter, unit):
    text = unit * 200_000
    assert "".join(segmenter.cut(text)) == text


def test_calls_leak_no_objects(segmenter):
    def work():
        for number in range(300, 3300):
            segmenter.tokenize(f"{' ' * 300}订单{number}已发货")

    work()
    gc.collect()
    before = sys.getallocatedblocks()
    work()
    gc.collect()
    assert sys.getallocatedblocks() - before < 500
