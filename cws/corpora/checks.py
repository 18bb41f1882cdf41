"""Refuses text that would teach a model nonsense if it were taken for a segmented corpus."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from cws.corpora.formats import detect_format, sample_tokens
from cws.errors import InputError

_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]")
_CHARACTER_TAG = re.compile(r"[BMESIO](-\w+)?", re.IGNORECASE)
_BATCH_LINES = 1000
# Chinese words average under two characters by every criterion; clauses average about ten.
_MAX_MEAN_WORD_LENGTH = 4
# Lets a tiny corpus hold a long name or two.
_SPARE_CHARACTERS = 10
_SEPARATE = "put a space between words, and a sentence on each line"


def require_segmented(sentences: Iterable[list[str]], name: str) -> Iterator[list[str]]:
    """Pass on the non-empty sentences of the file `name`, checking a sample of each batch."""
    sentences = iter(sentences)
    n_sentences = n_words = 0
    while batch := list(islice(sentences, _BATCH_LINES)):
        # A short last batch is too small a sample to condemn a long file.
        if (not n_sentences or len(batch) == _BATCH_LINES) and (fault := _fault(batch)):
            place = f", after sentence {n_sentences}," if n_sentences else ""
            raise InputError(f"{name}{place} {fault}")
        n_sentences += len(batch)
        n_words += sum(map(len, batch))
        yield from batch
    if not n_sentences:
        raise InputError(f"{name} is empty; fill it with segmented text, a sentence a line")
    if n_words == n_sentences:
        raise InputError(f"{name} is not segmented: no line has a space in it; {_SEPARATE}")


def _fault(rows: list[list[str]]) -> str | None:
    layout = detect_format(rows)
    if layout != "plain":
        found = "CoNLL columns" if layout == "conll" else "word/TAG text"
        return f"holds {found}, not plain words; convert it with `cws corpora import`"
    tokens = sample_tokens(rows)
    lengths = [length for token in tokens if (length := _HAN.subn("", token)[1])]
    if sum(lengths) > _MAX_MEAN_WORD_LENGTH * len(lengths) + _SPARE_CHARACTERS:
        return (
            f"is not segmented: it averages {sum(lengths) / len(lengths):.0f} Chinese characters "
            f"between spaces; {_SEPARATE}"
        )
    if 3 * sum(token.endswith(("/", "|")) for token in tokens) > len(tokens):
        return "has / or | between its words; separate them with spaces only"
    if 2 * sum(map(_is_tagged_character, rows)) > len(rows):
        return f"has a character and its tag on each line; {_SEPARATE}"
    return None


def _is_tagged_character(row: list[str]) -> bool:
    return len(row) == 2 and len(row[0]) == 1 and _CHARACTER_TAG.fullmatch(row[1]) is not None
