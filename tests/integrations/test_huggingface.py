import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

from cws import Segmenter
from cws.integrations.huggingface import pre_tokenizer

TEXT = " 😀𠮷他来到了北京大学，café\u3000很好\r\n"


@pytest.fixture
def tokenizer():
    segmenter = Segmenter()
    segmenter.add_word("到了北")
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "到了北": 1}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizer(segmenter)
    return tokenizer


@pytest.mark.parametrize("text", [TEXT, TEXT * 50, "", " "], ids=len)
@pytest.mark.parametrize("keep", [False, True])
def test_words_and_offsets_are_the_segmenters(text, keep):
    tokens = Segmenter().tokenize(text, keep_whitespace=keep)
    expected = [(word, (start, end)) for word, start, end in tokens]
    assert pre_tokenizer(keep_whitespace=keep).pre_tokenize_str(text) == expected


def test_offsets_point_into_the_text_before_normalising(tokenizer):
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.add_special_tokens(["[SEP]"])
    text = "ﬃ㍿[SEP]" + "😀㍿ﬃ他来到了北京" * 50
    for encoding in tokenizer.encode_batch([text] * 3):
        spans = [span for id_, span in zip(encoding.ids, encoding.offsets, strict=True) if id_ == 1]
        assert [text[start:end] for start, end in spans] == ["到了北"] * 50


def test_it_trains_and_saves_once_the_pre_tokenizer_is_swapped(tokenizer):
    tokenizer.model = models.BPE()
    tokenizer.train_from_iterator([TEXT] * 5, trainers.BpeTrainer(show_progress=False))
    with pytest.raises(Exception, match="cannot be serialized"):
        tokenizer.to_str()
    splitter, tokenizer.pre_tokenizer = tokenizer.pre_tokenizer, pre_tokenizers.WhitespaceSplit()
    restored = Tokenizer.from_str(tokenizer.to_str())
    restored.pre_tokenizer = splitter
    assert "到了北" in restored.encode(TEXT).tokens
