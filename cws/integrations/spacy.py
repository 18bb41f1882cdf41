"""A spaCy tokenizer, which spaCy's configs know as `cws.Tokenizer.v1`."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import cws
from cws.errors import needs_host

with needs_host("spacy"):
    from spacy.language import Language
    from spacy.scorer import Scorer
    from spacy.tokens import Doc
    from spacy.training import Example
    from spacy.vocab import Vocab

# spaCy may import this module for pipelines that never use it, so numba is left until needed.
if TYPE_CHECKING:
    from cws.segmenter import Segmenter


class Tokenizer:
    """Makes a `Doc` whose text equals the input. Saving it saves the segmenter's user words."""

    def __init__(self, vocab: Vocab, segmenter: "Segmenter | None" = None) -> None:
        self.vocab = vocab
        self.segmenter = segmenter or cws.Segmenter()

    def __call__(self, text: str) -> Doc:
        words: list[str] = []
        spaces: list[bool] = []
        done = 0
        for word, start, end in self.segmenter.tokenize(text):
            if start > done:
                words.append(text[done:start])
                spaces.append(False)
            # A token owns one space after it; any other whitespace is a token of its own.
            has_space = text.startswith(" ", end)
            words.append(word)
            spaces.append(has_space)
            done = end + has_space
        if done < len(text):
            words.append(text[done:])
            spaces.append(False)
        return Doc(self.vocab, words=words, spaces=spaces)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        user_dicts: Sequence[str] = (),
        soft_dicts: Sequence[str] = (),
        # spaCy's defaults for Chinese pass these two to any tokenizer.
        pkuseg_model: str | None = None,
        pkuseg_user_dict: str | None = None,
    ) -> None:
        """Load the dictionaries of `[initialize.tokenizer]`; a saved pipeline needs no files."""
        for path in user_dicts:
            self.segmenter.load_user_dict(path)
        for path in soft_dicts:
            self.segmenter.load_user_dict(path, soft=True)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return Scorer.score_tokenization(examples)

    def to_bytes(self, **_: Any) -> bytes:
        return json.dumps(self.segmenter.__getstate__()).encode()

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        # A new segmenter, because the present one may have other users.
        segmenter = cws.Segmenter.__new__(cws.Segmenter)
        segmenter.__setstate__(json.loads(data))
        self.segmenter = segmenter
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **_: Any) -> Self:
        return self.from_bytes(Path(path).read_bytes())


def create_tokenizer(
    criterion: str | None = None, model: str = "base"
) -> Callable[[Language], Tokenizer]:
    """The factory behind `[nlp.tokenizer]`."""
    return lambda nlp: Tokenizer(nlp.vocab, cws.Segmenter(criterion, model))
