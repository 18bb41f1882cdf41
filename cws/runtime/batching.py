"""Joins many short texts into one, so that a thread has enough to do without the GIL."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")

SEPARATOR = "\r\n"
"""No user word holds a line end, and this one cannot pair up with a text's own."""
_BATCH_CHARACTERS = 32_768


def batches_of(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"expected each text to be a str, not {type(text).__name__}")
        batch.append(text)
        size += len(text) + len(SEPARATOR)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def deal_out(items: list[Item], spans: bytes, batch: list[str]) -> list[list[Item]]:
    """Split the items of a joined batch, one for each span, among its texts."""
    lengths = np.fromiter(map(len, batch), np.int64, len(batch))
    ends = np.cumsum(lengths + len(SEPARATOR)) - len(SEPARATOR)
    starts = np.frombuffer(spans, np.int32)[::2]
    firsts, lasts = np.searchsorted(starts, [ends - lengths, ends]).tolist()
    return [items[first:last] for first, last in zip(firsts, lasts, strict=True)]
