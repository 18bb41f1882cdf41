"""Features and tags for one criterion, cut into clauses and dealt into batches.

A batch holds clauses of one length, so it needs no padding, which would slow an LSTM down.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cws.features.extraction import Extractor, Features, extract
from cws.features.table import Table
from cws.tagging.texts import Text
from cws.text.gaps import BLANK, CLAUSE

# Longer clauses are so rare that each length would make a batch of its own.
_MAX_TRAINING_LENGTH = 40


class Inputs(NamedTuple):
    """Each is (batch, time), but `bigrams` has one more step."""

    characters: Tensor
    bigrams: Tensor
    patterns: Tensor


class Batch(NamedTuple):
    starts: np.ndarray
    length: int

    def positions(self, n_extra: int = 0) -> np.ndarray:
        return self.starts[:, None] + np.arange(self.length + n_extra)

    def inputs(self, features: Features, device: torch.device) -> Inputs:
        arrays = (
            array[self.positions(n_extra)]
            for array, n_extra in zip(features, (0, 1, 0), strict=True)
        )
        return Inputs(*(torch.from_numpy(array).to(device, torch.int64) for array in arrays))


@dataclass(frozen=True, eq=False)
class Examples:
    criterion: int
    features: Features
    gaps: np.ndarray
    cuts: np.ndarray

    def __len__(self) -> int:
        return len(self.gaps) - 1

    def part(self, start: int, end: int) -> "Examples":
        characters, bigrams, patterns = self.features
        features = Features(characters[start:end], bigrams[start : end + 1], patterns[start:end])
        gaps = slice(start, end + 1)
        return Examples(self.criterion, features, self.gaps[gaps], self.cuts[gaps])

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        """The parts are of one criterion, and each ends with a line end."""

        def join(arrays: Sequence[np.ndarray]) -> np.ndarray:
            heads = (array[: len(part)] for array, part in zip(arrays, parts, strict=True))
            return np.concatenate([*heads, arrays[-1][len(parts[-1]) :]])

        *features, gaps, cuts = map(
            join, zip(*((*p.features, p.gaps, p.cuts) for p in parts), strict=True)
        )
        return cls(parts[0].criterion, Features(*features), gaps, cuts)

    def contents(self) -> list[memoryview]:
        """What tells this data from any other."""
        return [self.features.characters.data, self.features.patterns.data, self.cuts.data]

    def tags(self, batch: Batch, device: torch.device) -> Tensor:
        cuts = torch.from_numpy(self.cuts[batch.positions(1)]).to(device, torch.int64)
        cuts[:, [0, -1]] = 1
        return 2 * cuts[:, :-1] + cuts[:, 1:]

    def sample(self, n_characters: float, batch_size: int, rng: np.random.Generator) -> list[Batch]:
        """About `n_characters` of clauses, repeating none before all have been taken."""
        starts, lengths = self._clauses
        n_passes, rest = divmod(n_characters / max(len(self), 1), 1)
        taken = np.append(
            np.tile(np.arange(len(starts)), int(n_passes)),
            rng.choice(len(starts), int(np.ceil(rest * len(starts))), replace=False),
        )
        rng.shuffle(taken)
        return list(batches_of(starts[taken], lengths[taken], batch_size))

    @cached_property
    def _clauses(self) -> tuple[np.ndarray, np.ndarray]:
        starts, lengths = clauses_of(self.gaps, _MAX_TRAINING_LENGTH, self.cuts)
        return starts.astype(np.int32), lengths.astype(np.int32)


def clauses_of(
    gaps: np.ndarray, max_length: int, cuts: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Starts and lengths. Long clauses are split evenly, at the next of `cuts` if given."""
    edges = np.flatnonzero(gaps >= CLAUSE)
    long = np.flatnonzero(np.diff(edges) > max_length)
    splits = [
        np.linspace(start, end, -((start - end) // max_length), endpoint=False, dtype=np.int64)[1:]
        for start, end in zip(edges[long], edges[long + 1], strict=True)
    ]
    if splits:
        places = np.concatenate(splits)
        if cuts is not None:
            allowed = np.flatnonzero(cuts | (gaps >= CLAUSE))
            places = allowed[np.searchsorted(allowed, places)]
        edges = np.union1d(edges, places)
    is_text = gaps[edges[:-1]] != BLANK
    return edges[:-1][is_text], np.diff(edges)[is_text]


def batches_of(starts: np.ndarray, lengths: np.ndarray, batch_size: int) -> Iterator[Batch]:
    """`batch_size` counts characters."""
    for length in np.unique(lengths).tolist():
        alike = starts[lengths == length]
        n_batches = min(len(alike), -(-len(alike) * length // batch_size))
        for part in np.array_split(alike, n_batches):
            yield Batch(part, length)


def extract_blocks(
    extractor: Extractor, text: Text, bounds: np.ndarray, tables: Sequence[Table]
) -> Features:
    """The features of a text, each block of which sees its own table of words."""
    patterns = []
    for start, end, table in zip(bounds[:-1], bounds[1:], tables, strict=True):
        block = text.part(start, end)
        patterns.append(extract(extractor._replace(words=table), block.traits, block.gaps).patterns)
    whole = extract(extractor, text.traits, text.gaps)
    return whole._replace(patterns=np.concatenate(patterns))
