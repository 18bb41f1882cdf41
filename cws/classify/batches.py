"""Batches of sequences of similar length, so that little time goes into padding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

_MAX_BATCH_TOKENS = 4096
_MAX_CHUNK_ROWS = 2048
_MAX_CHUNK_CHARACTERS = 1 << 20

Item = TypeVar("Item")


class Padded(NamedTuple):
    ids: Tensor
    """(batch, time, ...), with zeros after each sequence's end."""
    lengths: Tensor


def pad(sequences: Sequence[np.ndarray], device: torch.device) -> Padded:
    lengths = [len(sequence) for sequence in sequences]
    ids = np.zeros((len(lengths), max(lengths), *sequences[0].shape[1:]), sequences[0].dtype)
    for row, sequence in zip(ids, sequences, strict=True):
        row[: len(sequence)] = sequence
    return Padded(torch.from_numpy(ids).to(device), torch.tensor(lengths, device=device))


def training_batches(lengths: np.ndarray, size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Row numbers, in random order. Noise in the sorting gives each epoch other batches."""
    if not len(lengths):
        return []
    order = np.argsort(lengths * rng.uniform(0.9, 1.1, len(lengths)))
    batches = np.array_split(order, -(-len(order) // size))
    return [batches[index] for index in rng.permutation(len(batches))]


def in_batches(lengths: Sequence[int], run: Callable[[list[int]], Iterable[Item]]) -> list[Item]:
    """Call `run` on batches of row numbers, and put its results back in the order of the rows."""
    batches: list[list[int]] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[row] > _MAX_BATCH_TOKENS:
            batches.append([])
        batches[-1].append(row)
    results = {row: item for rows in batches for row, item in zip(rows, run(rows), strict=True)}
    return [results[row] for row in range(len(lengths))]


def chunks(rows: Iterable[tuple[str, ...]]) -> Iterator[list[tuple[str, ...]]]:
    """Cut a stream of texts into lists of bounded size."""
    chunk, n_characters = [], 0
    for texts in rows:
        chunk.append(texts)
        n_characters += sum(map(len, texts))
        if len(chunk) == _MAX_CHUNK_ROWS or n_characters > _MAX_CHUNK_CHARACTERS:
            yield chunk
            chunk, n_characters = [], 0
    if chunk:
        yield chunk
