"""A pre-tokenizer for Hugging Face's `tokenizers`, so that no subword crosses a word boundary."""

from typing import cast

from cws.errors import needs_host
from cws.segmenter import Segmenter, Token

with needs_host("tokenizers"):
    from tokenizers import NormalizedString, PreTokenizedString
    from tokenizers.pre_tokenizers import PreTokenizer

_MAX_SLICES = 64


def pre_tokenizer(
    segmenter: Segmenter | None = None, *, keep_whitespace: bool = False
) -> PreTokenizer:
    """A value for `Tokenizer.pre_tokenizer`. A tokenizer that has it cannot be saved."""
    return PreTokenizer.custom(_Splitter(segmenter or Segmenter(), keep_whitespace))


class _Splitter:
    def __init__(self, segmenter: Segmenter, keep_whitespace: bool) -> None:
        self._segmenter = segmenter
        self._keep_whitespace = keep_whitespace

    def pre_tokenize(self, text: PreTokenizedString) -> None:
        text.split(self._words)

    def _words(self, _index: int, part: NormalizedString) -> list[NormalizedString]:
        tokens = self._segmenter.tokenize(part.normalized, keep_whitespace=self._keep_whitespace)
        return _slices(part, tokens, 0)


def _slices(part: NormalizedString, tokens: list[Token], offset: int) -> list[NormalizedString]:
    """The tokens as slices of `part`, which remember their place in the original text."""
    if len(tokens) <= _MAX_SLICES:
        return [_slice(part, start - offset, end - offset) for _, start, end in tokens]
    # Each slice scans `part` from its start, so a long one is halved to avoid quadratic time.
    words = []
    for half in tokens[: len(tokens) // 2], tokens[len(tokens) // 2 :]:
        start, end = half[0].start, half[-1].end
        words += _slices(_slice(part, start - offset, end - offset), half, start)
    return words


def _slice(part: NormalizedString, start: int, end: int) -> NormalizedString:
    return cast(NormalizedString, part[start:end])  # None only for a range that is out of bounds.
