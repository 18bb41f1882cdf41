import numpy as np

from cws.features.extraction import CHANNEL_BITS, extract
from cws.features.lexicon import CORPUS_FLAGS, Words, word_entries
from cws.features.table import merge_entries
from cws.features.vocabulary import Vocabulary
from cws.tagging.vocabulary import frequent_bigrams
from cws.text.alphabet import Alphabet
from cws.text.rules import find_gaps

ALPHABET = Alphabet(np.empty((0, 2), np.int32))


def test_the_matcher_finds_what_a_plain_search_finds():
    rng = np.random.default_rng(0)
    text = "".join(rng.choice(list("天地人𠮷"), 2000))
    lists = [{text[s : s + rng.integers(2, 9)] for s in rng.integers(0, 1990, 150)} for _ in "ab"]
    expected = np.zeros(len(text), np.int64)
    for channel, words in enumerate(lists):
        for word in words:
            bit = 1 << channel * CHANNEL_BITS + min(len(word) - 2, 3)
            for start in (at for at in range(len(text)) if text.startswith(word, at)):
                expected[start] |= bit
                expected[start + len(word) - 1] |= bit << 4
                expected[start + 1 : start + len(word) - 1] |= bit << 7

    traits, flags = ALPHABET.traits(text), CORPUS_FLAGS[:2]
    entries = (
        word_entries(Words.of(list(w), ALPHABET), f) for w, f in zip(lists, flags, strict=True)
    )
    bigrams = frequent_bigrams([traits], 2)
    vocabulary = Vocabulary(ALPHABET, np.empty(0, np.int32), bigrams, merge_entries(*entries))
    features = extract(vocabulary.extractor(*flags), traits, find_gaps(traits))

    assert np.array_equal(features.patterns, expected)
    rows = {(text[gap - 1 : gap + 1], features.bigrams[gap]) for gap in range(1, len(text))}
    assert sorted(row for _, row in rows) == list(range(1, 17))
