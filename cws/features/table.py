"""Hash tables from character sequences to small integers.

An *entry* is one non-negative int64: the top of a sequence's hash, above its value. A model
stores sorted entries, which reveal no text and spread into an ordered hash table in one pass.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from cws.jit.compiling import inline
from cws.jit.pointers import Int64s, prefetch

SEED = 0x243F6A8885A308D3
_MULTIPLIER = 0x2545F4914F6CDD1D
_EMPTY = (1 << 63) - 1
_SLOTS_PER_ENTRY = 1.6
_PROBE_LENGTH = 4

VALUE_MASK = (1 << 24) - 1
"""A model's tables keep 39 bits of hash: about one look-up in a million finds a wrong entry."""


class Table(NamedTuple):
    slots: Int64s
    n_homes: int
    value_mask: int


@inline
def extend(hashes: Any, symbols: Any) -> Any:
    """The hash of a sequence with one more symbol. The empty sequence has the hash SEED."""
    # Only unsigned products may overflow: the compiler assumes that signed ones never do.
    return np.int64(np.uint64(hashes ^ (hashes >> 32) ^ symbols) * np.uint64(_MULTIPLIER))


@inline
def _home(hashes: Any, n_homes: int) -> Any:
    return ((hashes & _EMPTY) >> 32) * n_homes >> 31


@inline
def announce(table: Table, hash_: int) -> None:
    """Start fetching what `find` will read."""
    home = table.slots + _home(hash_, table.n_homes)
    prefetch(home)
    prefetch(home + (_PROBE_LENGTH - 1))


@inline
def find(table: Table, hash_: int) -> int:
    """The value of a sequence, or 0."""
    key = hash_ & (_EMPTY ^ table.value_mask)
    slot = table.slots + _home(hash_, table.n_homes)
    while slot[_PROBE_LENGTH - 1] < key:
        slot = slot + _PROBE_LENGTH
    # Reading four slots at once spares a branch that the processor could not predict.
    value = min(min(slot[0] ^ key, slot[1] ^ key), min(slot[2] ^ key, slot[3] ^ key))
    return value if value <= table.value_mask else 0


def build_table(entries: np.ndarray, value_mask: int = VALUE_MASK) -> Table:
    """Spread sorted entries with distinct keys, each at or soon after its home slot."""
    n_homes = int(len(entries) * _SLOTS_PER_ENTRY)
    ranks = np.arange(len(entries))
    places = np.maximum.accumulate(_home.py_func(entries, n_homes) - ranks) + ranks
    slots = np.full(max(n_homes, places.max(initial=0)) + _PROBE_LENGTH + 1, _EMPTY)
    slots[places] = entries
    return Table(slots, n_homes, value_mask)


def keys_of(hashes: np.ndarray, value_mask: int = VALUE_MASK) -> np.ndarray:
    """Hashes, or entries, without their value bits."""
    return hashes & (_EMPTY ^ value_mask)


def merge_entries(*parts: np.ndarray, value_mask: int = VALUE_MASK) -> np.ndarray:
    """Sort entries whose values are flags, and unite the flags of equal keys."""
    entries = np.sort(np.concatenate([np.empty(0, np.int64), *parts]))
    firsts = np.flatnonzero(np.diff(keys_of(entries, value_mask), prepend=-1))
    return np.bitwise_or.reduceat(entries, firsts)


def values_of(entries: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """`find` for many keys at once, in a model's sorted entries."""
    if not len(entries):
        return np.zeros_like(keys)
    values = entries[np.searchsorted(entries, keys).clip(max=len(entries) - 1)] ^ keys
    return np.where(values <= VALUE_MASK, values, 0)


def prefix_hashes(
    symbols: np.ndarray, starts: np.ndarray, lengths: np.ndarray
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """For each length from 1: the indices of the spans that reach it, and their hashes so far."""
    spans, hashes = np.arange(len(starts)), np.full(len(starts), SEED)
    for length in range(1, lengths.max(initial=0) + 1):
        reaching = lengths[spans] >= length
        spans = spans[reaching]
        hashes = extend.py_func(hashes[reaching], symbols[starts[spans] + length - 1])
        yield length, spans, hashes
