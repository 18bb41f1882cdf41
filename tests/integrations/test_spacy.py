import itertools
import pickle

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from cws import Segmenter

TEXT = "他来到了北京大学，研究生命起源"


def pipeline(initialize=None, **settings):
    config = {
        "nlp": {"tokenizer": {"@tokenizers": "cws.Tokenizer.v1", **settings}},
        "initialize": {"tokenizer": initialize or {}},
    }
    return spacy.blank("zh", config=config)


def words(doc):
    return [token.text for token in doc]


def test_tokens_are_the_segmenters():
    nlp = pipeline(criterion="msr")
    assert nlp.tokenizer.segmenter.criterion == "msr"
    assert [(t.text, t.idx) for t in nlp(TEXT)] == [t[:2] for t in Segmenter("msr").tokenize(TEXT)]


def test_any_whitespace_is_kept():
    nlp = pipeline()
    nlp.tokenizer.segmenter.add_word("好 好")
    parts = ["", "好", " ", "\r\n", "\u3000", "\xa0", "\0", "\u0301", "😀"]
    for text in map("".join, itertools.product(parts, repeat=4)):
        assert nlp(text).text == text


def test_whitespace_follows_spacys_convention():
    text = " one two  three\n\n four\t five "
    ours, theirs = pipeline()(text), spacy.blank("en")(text)
    assert [t.text_with_ws for t in ours] == [t.text_with_ws for t in theirs]
    assert words(ours) == words(theirs)


def through_disk(nlp, folder):
    nlp.to_disk(folder)
    return spacy.load(folder)


def through_bytes(nlp, _):
    return pipeline().from_bytes(nlp.to_bytes())


def through_pickle(nlp, _):
    return pickle.loads(pickle.dumps(nlp))


@pytest.mark.parametrize("restore", [through_disk, through_bytes, through_pickle])
def test_criterion_and_user_words_survive(restore, tmp_path):
    nlp = pipeline(criterion="msr")
    nlp.tokenizer.segmenter.add_word("到了北")
    nlp.tokenizer.segmenter.split_word("研究生命", ["研", "究生命"])
    restored = restore(nlp, tmp_path)
    assert restored.tokenizer.segmenter.criterion == "msr"
    assert {"到了北", "究生命"} <= set(words(restored(TEXT)))
    assert restored(TEXT).vocab is restored.vocab


def test_dictionaries_in_the_config_outlive_their_files(tmp_path):
    forced, soft = tmp_path / "forced.txt", tmp_path / "soft.txt"
    forced.write_text("到了北\n", encoding="utf-8")
    soft.write_text("究生命\n", encoding="utf-8")
    expected = Segmenter()
    expected.load_user_dict(forced)
    expected.load_user_dict(soft, soft=True)
    nlp = pipeline({"user_dicts": [str(forced)], "soft_dicts": [str(soft)]})
    nlp.initialize()
    forced.unlink()
    soft.unlink()
    restored = through_disk(nlp, tmp_path / "saved")
    assert restored.tokenizer.segmenter.__getstate__() == expected.__getstate__()


def test_evaluation_scores_the_tokens():
    nlp = pipeline()
    gold = Doc(nlp.vocab, words=["one", "tw", "o"], spaces=[True, False, False])
    assert nlp.evaluate([Example(nlp.make_doc(gold.text), gold)])["token_p"] == 0.5
