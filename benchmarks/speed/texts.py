"""Draws the benchmark's inputs from corpora. The same corpora always give the same inputs."""

import itertools
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from pydoc_data.topics import topics

from cws.corpora.corpus import Corpus

QUERY_LENGTH = 8
DOCUMENT_LENGTH = 20_000
_SENTENCE = re.compile(r"[^。！？]+[。！？]*[”’」』）]*")
_HAN_RUN = re.compile(r"[\u4e00-\u9fff]+")
_ENGLISH_PROB = 0.1


class Texts:
    """Calls get test text, which no model was trained on. Files and word lists need more."""

    def __init__(self, corpora: Sequence[Corpus]) -> None:
        self._corpora = corpora

    @cached_property
    def sentences(self) -> list[str]:
        return _sentences("".join(words) for words in self._held_out)

    @cached_property
    def queries(self) -> list[str]:
        runs = (run for sentence in self.sentences for run in _HAN_RUN.findall(sentence))
        return _shuffled(
            run[end - QUERY_LENGTH : end]
            for run in runs
            for end in range(QUERY_LENGTH, len(run) + 1, QUERY_LENGTH)
        )

    @cached_property
    def documents(self) -> list[str]:
        text = "\n".join(_shuffled("".join(words) for words in self._held_out))
        last = max(len(text) - DOCUMENT_LENGTH, 0)
        return [text[i : i + DOCUMENT_LENGTH] for i in range(0, last + 1, DOCUMENT_LENGTH)]

    @cached_property
    def mixed(self) -> list[str]:
        """Sentences with English between words. The corpora have too little, so Python lends it."""
        english = re.findall(r"[A-Za-z]+", " ".join(topics.values()))
        generator = random.Random(0)

        def with_english(word: str) -> str:
            if generator.random() >= _ENGLISH_PROB:
                return word
            start = generator.randrange(len(english))
            return f" {' '.join(english[start : start + generator.randint(1, 3)])} {word}"

        return _sentences("".join(map(with_english, words)) for words in self._held_out)

    def write_dictionary(self, path: Path, n_words: int) -> int:
        """Write words, and as many two-word phrases, in jieba's format. Returns how many."""
        rows = list(self._rows("train"))
        words = _entries(itertools.chain.from_iterable(rows))[: n_words // 2]
        phrases = _entries(a + b for row in rows for a, b in itertools.pairwise(row))
        entries = list(dict.fromkeys(words + phrases))[:n_words]
        # Without a frequency, jieba would segment each entry to work one out.
        path.write_text("".join(f"{entry} 10\n" for entry in entries), encoding="utf-8")
        return len(entries)

    def write_file(self, path: Path, n_bytes: int) -> int:
        """Write whole lines up to `n_bytes`, in a new order whenever they run out.

        Returns the size of the distinct text.
        """
        lines, generator = list(self._file_lines), random.Random(0)
        with path.open("wb") as stream:
            n_written = 0
            while n_written < n_bytes:
                generator.shuffle(lines)
                for line in lines:
                    n_written += stream.write(line)
                    if n_written >= n_bytes:
                        break
        return min(n_written, sum(map(len, lines)))

    @cached_property
    def _file_lines(self) -> list[bytes]:
        rows = itertools.chain(self._rows("train"), self._held_out)
        return list(dict.fromkeys(f"{''.join(words)}\n".encode() for words in rows))

    @property
    def _held_out(self) -> Iterator[list[str]]:
        return self._rows("test")

    def _rows(self, split: str) -> Iterator[list[str]]:
        return itertools.chain.from_iterable(corpus.sentences(split) for corpus in self._corpora)


def _sentences(lines: Iterable[str]) -> list[str]:
    return _shuffled(sentence for line in lines for sentence in _SENTENCE.findall(line))


def _entries(candidates: Iterable[str]) -> list[str]:
    return [word for word in _shuffled(candidates) if len(word) > 1 and _HAN_RUN.fullmatch(word)]


def _shuffled(texts: Iterable[str]) -> list[str]:
    """Each text once, in an order that makes any stretch a fair sample."""
    distinct = list(dict.fromkeys(texts))
    random.Random(0).shuffle(distinct)
    return distinct
