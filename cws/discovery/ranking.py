"""Ranks the recurring strings of a text by how likely each is to be a missing word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cws.discovery.statistics import Candidates, find_candidates
from cws.errors import InputError
from cws.features.table import values_of
from cws.files.reading import StrPath, read_blocks
from cws.model.tagger import StoredTagger
from cws.segmenter import Segmenter
from cws.text.alphabet import kind_of, symbol_of
from cws.text.kinds import HAN

MAX_CHARACTERS = 60_000_000


class Discovery(NamedTuple):
    word: str
    count: int  # type: ignore[assignment]
    score: float


def discover(
    paths: Sequence[StrPath],
    *,
    criterion: str | None = None,
    model: StrPath = "base",
    encoding: str = "utf-8",
) -> list[Discovery]:
    """The likely words of the files that the criterion's lexicon lacks, best first."""
    segmenter, stored = Segmenter(criterion, model), StoredTagger.load(model)
    chosen = stored.spec.criteria[stored.spec.index(criterion)]
    blocks = _read(paths, encoding)
    cuts = np.concatenate([_cuts(segmenter, block) for block in blocks])
    text = "".join(blocks)
    del blocks
    traits = stored.vocabulary.alphabet.traits(text)
    symbols, is_han = symbol_of.py_func(traits).astype(np.int32), kind_of.py_func(traits) == HAN
    del traits

    found = []
    for candidates in find_candidates(symbols, is_han, cuts):
        flags = values_of(stored.vocabulary.words, candidates.keys) & chosen.known_flags
        scores = _scores(candidates, is_listed=flags != 0)
        for index in np.flatnonzero((scores > 0) & (flags & chosen.own_flags == 0)):
            start = candidates.first_starts[index]
            word = text[start : start + candidates.length]
            found.append(Discovery(word, int(candidates.counts[index]), float(scores[index])))
    return sorted(found, key=lambda d: (-d.score * np.log(d.count), d.word))


def _scores(c: Candidates, *, is_listed: np.ndarray) -> np.ndarray:
    """From 0, which rejects, to 1. The thresholds were chosen on dev data."""
    # The model finds the word in some contexts, so it should find it in the others.
    is_half_known = (c.whole_shares > 0.1) & (c.aligned_shares > 0.5) & (c.varieties > 0.3)
    # Or it always splits a string that behaves like a name. Longer ones are mostly phrases, and
    # a string that some word list has is split for the criterion's own reasons.
    is_name = (c.cohesions > 0.1) & (c.aligned_shares > 0.8) & (c.varieties > 0.7)
    is_name &= (c.counts >= 8) & (c.length <= 3) & ~is_listed
    return np.maximum(c.whole_shares, c.cohesions) * c.varieties * (is_half_known | is_name)


def _read(paths: Sequence[StrPath], encoding: str) -> list[str]:
    blocks, n_characters = ["\n"], 0
    for path in paths:
        for block in read_blocks(path, encoding):
            blocks.append(block)
            n_characters += len(block)
            if n_characters > MAX_CHARACTERS:
                raise InputError(
                    f"{path}: the text is over {MAX_CHARACTERS:,} characters; give a sample of it"
                )
    return blocks


def _cuts(segmenter: Segmenter, block: str) -> np.ndarray:
    cuts = np.zeros(len(block), bool)
    cuts[segmenter.spans(block, keep_whitespace=True)[:, 0]] = True
    return cuts
