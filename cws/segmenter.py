"""The segmenter that users call."""

import dataclasses
import itertools
import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from cws.backends import load_backend
from cws.dictionary.files import Entry, checked, read_entries
from cws.dictionary.forced import FORCED_MASK, with_forced
from cws.dictionary.soft import soft_table, with_soft
from cws.errors import InputError
from cws.features.table import build_table
from cws.files.reading import StrPath
from cws.model.tagger import BUNDLED, find_model
from cws.runtime.backend import FindSpans
from cws.runtime.batching import SEPARATOR, batches_of, deal_out
from cws.runtime.rendering import compiled_rendering, jsonl_template, text_template
from cws.runtime.slicing import slicer
from cws.runtime.spans import LINE_ENDS, SUBWORDS, WHITESPACE, WORDS
from cws.runtime.threads import default_jobs, map_as_read, map_in_order

MAX_TEXT_LENGTH = 500_000_000
_NO_ENTRIES = np.empty(0, np.int64)


class Token(NamedTuple):
    """`text[start:end] == word`."""

    word: str
    start: int
    end: int

    def __hash__(self) -> int:
        # Compiled code makes tokens without filling in the hash that newer tuples cache.
        return hash((self.word, self.start, self.end))


class _UserWord(NamedTuple):
    entry: Entry
    is_soft: bool


@dataclasses.dataclass(frozen=True, slots=True)
class _Binding:
    """A segmenter's first `n_words` user words, ready for use."""

    n_words: int
    forced: np.ndarray
    soft: np.ndarray
    find_spans: FindSpans


class Segmenter:
    """Splits text into words under one criterion.

    `criterion` defaults to the model's own, which is pku for the bundled ones. `model` is "base",
    "fast" or a model's folder. Segmenters are cheap, because they share the loaded model, and
    they never affect one another. One may be used from many threads, forked or pickled.
    """

    def __init__(self, criterion: str | None = None, model: StrPath = "base") -> None:
        folder = find_model(model)
        self._backend = load_backend(folder)
        spec = self._backend.model.spec
        self._index = spec.index(criterion)
        self.criterion: str = spec.names[self._index]
        self.criteria: tuple[str, ...] = spec.names
        """All that the model has."""
        self.model: str = os.fspath(model if model in BUNDLED else folder)
        self._slices = slicer()
        # Only ever appended to, and bindings never change, so no lock is needed.
        self._words: list[_UserWord] = []
        self._binding = self._bind(0, _NO_ENTRIES, _NO_ENTRIES)

    def cut(self, text: str, *, keep_whitespace: bool = False) -> list[str]:
        """The words. With `keep_whitespace`, they join to give `text` again."""
        return self._slices(text, self._spans(text, WHITESPACE if keep_whitespace else WORDS), 0)

    def tokenize(
        self, text: str, *, keep_whitespace: bool = False, search: bool = False
    ) -> list[Token]:
        """The words with their offsets in code points. `search` adds those of `cut_for_search`."""
        mode = (WHITESPACE if keep_whitespace else WORDS) | (SUBWORDS if search else WORDS)
        return self._slices(text, self._spans(text, mode), id(Token))

    def spans(self, text: str, *, keep_whitespace: bool = False) -> np.ndarray:
        """The offsets alone, as a read-only (words, 2) array: the cheapest form for long texts."""
        spans = self._spans(text, WHITESPACE if keep_whitespace else WORDS)
        return np.frombuffer(spans, np.int32).reshape(-1, 2)

    def cut_for_search(self, text: str, *, keep_whitespace: bool = False) -> list[str]:
        """The words and the known words inside them, in order of their starts."""
        mode = SUBWORDS | (WHITESPACE if keep_whitespace else WORDS)
        return self._slices(text, self._spans(text, mode), 0)

    def cut_many(
        self, texts: Iterable[str], *, keep_whitespace: bool = False, jobs: int | None = None
    ) -> Iterator[list[str]]:
        """`cut` for each text, lazily and in order, on `jobs` threads (by default, one a core)."""
        if isinstance(texts, str | bytes):
            raise TypeError("cut_many takes an iterable of texts; for a single text, call cut")
        mode = WHITESPACE if keep_whitespace else WORDS

        def find(batch: list[str]) -> tuple[list[str], str, bytes]:
            joined = SEPARATOR.join(batch)
            return batch, joined, self._spans(joined, mode)

        return itertools.chain.from_iterable(
            deal_out(self._slices(joined, spans, 0), spans, batch)
            for batch, joined, spans in map_in_order(find, batches_of(texts), _job_count(jobs))
        )

    def render(
        self,
        blocks: Iterable[str],
        *,
        delimiter: str | None = " ",
        search: bool = False,
        jobs: int | None = 1,
    ) -> Iterator[bytes]:
        """What `cws segment` writes for `cws.files.reading.read_blocks`. No delimiter: JSON."""
        template = jsonl_template() if delimiter is None else text_template(delimiter)
        mode, render = LINE_ENDS | (SUBWORDS if search else WORDS), compiled_rendering()
        self._spans("", mode)  # Binds the user's words once, not in every thread.
        return map_as_read(
            lambda block: render(template.address, block, self._spans(block, mode)),
            blocks,
            _job_count(jobs),
        )

    def add_word(self, word: str, *, soft: bool = False) -> None:
        """Make `word` come out whole; or, if `soft`, tell the model of it and let it decide."""
        self._words.append(_UserWord(checked(Entry(_text(word).strip())), soft))

    def split_word(self, word: str, pieces: Iterable[str] = ()) -> None:
        """Make `word` come out as `pieces`; or, without them, anyhow but whole."""
        pieces = tuple(
            piece
            for given in ([pieces] if isinstance(pieces, str) else pieces)
            for piece in given.split()
        )
        entry = Entry(_text(word).strip(), None if pieces else 0, pieces)
        self._words.append(self._user_word(checked(entry), False))

    def load_user_dict(self, path: StrPath, *, soft: bool = False, encoding: str = "utf-8") -> None:
        """Add every entry of a dictionary file, or none if one is faulty."""
        self._words.extend([self._user_word(e, soft) for e in read_entries(path, encoding)])

    def __repr__(self) -> str:
        return f"Segmenter(criterion={self.criterion!r}, model={self.model!r})"

    def __getstate__(self) -> dict[str, Any]:
        """Plain data that JSON can hold too: the model's name, not its weights."""
        words = [(*entry, is_soft) for entry, is_soft in self._words]
        return {"criterion": self.criterion, "model": self.model, "words": words}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Segmenter.__init__(self, state["criterion"], state["model"])
        self._words.extend(
            _UserWord(Entry(word, frequency, tuple(pieces)), is_soft)
            for word, frequency, pieces, is_soft in state["words"]
        )

    def _spans(self, text: str, mode: int) -> bytes:
        if not isinstance(text, str) or len(text) > MAX_TEXT_LENGTH:
            _text(text)
        binding = self._binding
        if binding.n_words != len(self._words):
            binding = self._binding = self._with_new_words(binding)
        return binding.find_spans(text, mode)

    def _with_new_words(self, binding: _Binding) -> _Binding:
        new, alphabet = self._words[binding.n_words :], self._backend.model.vocabulary.alphabet
        forced, soft = binding.forced, binding.soft
        if entries := [entry for entry, is_soft in new if not is_soft]:
            forced = with_forced(forced, entries, alphabet)
        if words := [entry.word for entry, is_soft in new if is_soft]:
            soft = with_soft(soft, words, alphabet)
        return self._bind(binding.n_words + len(new), forced, soft)

    def _bind(self, n_words: int, forced: np.ndarray, soft: np.ndarray) -> _Binding:
        model = self._backend.model
        extractor = model.extractor(self._index)
        soft_words = soft_table(soft, model.vocabulary, model.spec.criteria[self._index])
        find_spans = self._backend.bind(
            self._index, extractor._replace(soft_words=soft_words), build_table(forced, FORCED_MASK)
        )
        return _Binding(n_words, forced, soft, find_spans)

    def _user_word(self, entry: Entry, is_soft: bool) -> _UserWord:
        """A split is forced in any dictionary. A frequency of 0 asks for one without naming it."""
        if entry.frequency == 0 and not entry.pieces:
            entry = entry._replace(pieces=self._likely_pieces(entry.word))
        elif entry.pieces:
            entry = entry._replace(frequency=None)
        return _UserWord(entry, is_soft and not entry.pieces)

    def _likely_pieces(self, word: str) -> tuple[str, ...]:
        """The longest known words inside `word`, from the left; else single characters."""
        spans = self._bind(0, _NO_ENTRIES, _NO_ENTRIES).find_spans(word, SUBWORDS)
        ends = {t.start: t.end for t in self._slices(word, spans, id(Token)) if t.word != word}
        bounds = [0]
        while bounds[-1] < len(word):
            bounds.append(ends.get(bounds[-1], bounds[-1] + 1))
        return tuple(word[start:end] for start, end in itertools.pairwise(bounds))


def cut(text: str, criterion: str | None = None, model: StrPath = "base") -> list[str]:
    """The words of `text`, without whitespace."""
    segmenter = _bundled(criterion, str(model)) if model in BUNDLED else Segmenter(criterion, model)
    return segmenter.cut(text)


_bundled = lru_cache(maxsize=None)(Segmenter)


def _text(text: object) -> str:
    if not isinstance(text, str):
        advice = "; decode it first" if isinstance(text, bytes) else ""
        raise TypeError(f"expected a str, not {type(text).__name__}{advice}")
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"the text is over {MAX_TEXT_LENGTH:,} characters; pass it in parts")
    return text


def _job_count(jobs: int | None) -> int:
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs is {jobs}; choose 1 or more")
    return jobs or default_jobs()
