"""Training text as flat arrays, in blocks. Whitespace stands between its lines."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cws.corpora.corpus import Corpus
from cws.errors import InputError
from cws.features.lexicon import Words
from cws.tagging.recipe import Schedule
from cws.text.alphabet import Alphabet, kind_of
from cws.text.gaps import BLANK, CLAUSE
from cws.text.kinds import SPACE
from cws.text.rules import find_gaps

N_BLOCKS = 10
_MAX_DEV_CHARACTERS = 50_000


@dataclass(frozen=True, eq=False)
class Text:
    traits: np.ndarray
    gaps: np.ndarray

    @classmethod
    def of(cls, traits: np.ndarray) -> "Text":
        return cls(traits, find_gaps(traits))

    def __len__(self) -> int:
        return len(self.traits)

    def part(self, start: int, end: int) -> "Text":
        return Text(self.traits[start:end], self.gaps[start : end + 1])

    def clause_bounds(self, offsets: np.ndarray) -> np.ndarray:
        """The start of the first clause at or after each offset."""
        starts = np.flatnonzero(self.gaps >= CLAUSE)
        return starts[np.searchsorted(starts, offsets)]


@dataclass(frozen=True, eq=False)
class Gold:
    """A corpus: ten blocks to train on, then one to choose on, which may be empty."""

    name: str
    text: Text
    cuts: np.ndarray
    """True at each gap where a word starts or ends."""
    bounds: np.ndarray
    lexicon_end: int
    """Words before this offset enter the lexicon: all of train.txt, none of dev.txt."""
    word_list: Words

    @property
    def dev_start(self) -> int:
        return int(self.bounds[N_BLOCKS])

    @property
    def n_training_characters(self) -> int:
        return int(np.count_nonzero(self.text.gaps[: self.dev_start] != BLANK))

    @cached_property
    def words(self) -> Words:
        edges = np.flatnonzero(self.cuts)
        spans = Words(self.text.traits, edges[:-1], np.diff(edges))
        return spans.select(self.text.gaps[edges[:-1]] != BLANK)


def read_gold(corpus: Corpus, alphabet: Alphabet, schedule: Schedule) -> Gold:
    spaced = _joined(corpus.sentences("train"), schedule.max_characters)
    if not spaced:
        raise InputError(f"corpus {corpus.name} is empty: {corpus.train} holds no words")
    lexicon_end = len(spaced) - spaced.count(" ")
    if corpus.dev is not None:
        spaced += _joined(corpus.sentences("dev"), _MAX_DEV_CHARACTERS)
    traits = alphabet.traits(spaced)
    is_separator = traits == alphabet.table[ord(" ")]
    follows_space = np.append(True, kind_of.py_func(traits) == SPACE)
    text = Text.of(traits[~is_separator])
    cuts = follows_space[np.append(~is_separator, True)] | (text.gaps == BLANK)

    dev_start = lexicon_end
    if corpus.dev is None:
        n_held_out = min(int(schedule.dev_share * lexicon_end), _MAX_DEV_CHARACTERS)
        dev_start = int(text.clause_bounds(np.array(lexicon_end - n_held_out)))
        if np.all(text.gaps[dev_start:-1] == BLANK):  # Too little text to hold any out.
            dev_start = len(text)
    bounds = np.append(text.clause_bounds(np.linspace(0, dev_start, N_BLOCKS + 1)), len(text))
    return Gold(
        corpus.name, text, cuts, bounds, lexicon_end, Words.of(corpus.word_list(), alphabet)
    )


def _joined(sentences: Iterable[list[str]], max_characters: int | None) -> str:
    def lines() -> Iterator[str]:
        n_characters = 0
        for words in sentences:
            line = " ".join(words)
            yield line
            n_characters += len(line) - len(words) + 1
            if max_characters is not None and n_characters >= max_characters:
                return

    return "\n".join(itertools.chain(lines(), [""]))
