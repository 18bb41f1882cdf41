"""Settles the open gaps by the best BMES tag sequence that obeys all the others."""

from typing import NamedTuple

import numpy as np

from cws.features.extraction import (
    ALONE_BIT,
    BEGIN_BITS,
    END_BITS,
    GOES_ON,
    INSIDE_BITS,
    SOFT_SHIFT,
)
from cws.jit.compiling import entry, inline, kernel
from cws.jit.pointers import Int8s, Int32s, Int64s, Packed, unpack
from cws.text.gaps import CLAUSE, CUT, FOREIGN, JOINED, KEEP, N_STATES, OPEN

# Bit 1 of a tag says that a word begins at the character, bit 0 that one ends there.
M, E, B, S = range(4)
N_TAGS = 4

_FORBIDDEN = -(1 << 44)
_SPANNED = N_STATES
"""A FOREIGN gap that a known word lies across."""
_SPANNED_BONUS = 3.0
"""For joining there: the corpora have too few words like T恤 to teach the network."""
_SOFT_WORD_BONUS = 0.7
"""For each character whose tag agrees with a soft word. Chosen on dev data."""


class Decoder(NamedTuple):
    transitions: Int64s
    """(gap state, previous tag, next tag), in the units of the scores."""
    soft_word_bonus: int


class _Job(NamedTuple):
    decoder: Decoder
    scores: Int32s
    patterns: Int64s
    gaps: Int8s
    length: int
    choices: Int8s


def is_legal() -> np.ndarray:
    """(previous tag, next tag): a word begins exactly where one has ended."""
    tags = np.arange(N_TAGS)
    return (tags[:, None] & 1) == (tags >> 1)


def make_decoder(
    transitions: np.ndarray, first: np.ndarray, last: np.ndarray, scale: float
) -> Decoder:
    """From a CRF's weights. `scale` is what one unit of those is worth in the scores."""
    table = np.empty((N_STATES + 1, N_TAGS, N_TAGS), np.int64)
    table[:] = np.rint(np.where(is_legal(), transitions, 0) * scale)
    table[_SPANNED, :, :B] += round(_SPANNED_BONUS * scale)
    table[CLAUSE:N_STATES] = np.rint((last[:, None] + first) * scale)
    table[[JOINED, KEEP], :, B:] = _FORBIDDEN
    table[FOREIGN:N_STATES, :, :B] = _FORBIDDEN
    return Decoder(table, round(_SOFT_WORD_BONUS * scale))


def decode(decoder: Decoder, scores: np.ndarray, patterns: np.ndarray, gaps: np.ndarray) -> None:
    """Settle the gaps of a whole text in place, from (length, 4) integer scores."""
    length = len(scores)
    if scores.shape != (length, N_TAGS) or not len(patterns) == length == len(gaps) - 1:
        raise ValueError("scores, patterns and gaps are not of one text")
    if length:
        job = Packed(_Job(decoder, scores, patterns, gaps, length, np.empty(length, np.int8)))
        _decode()(job.address)


@entry
def _decode(address: int) -> None:
    job = unpack(address, _Job)
    settle(job.decoder, job.scores, job.patterns, job.gaps, job.length, job.length, job.choices)


@kernel
def settle(
    decoder: Decoder,
    scores: Int32s,
    patterns: Int64s,
    gaps: Int8s,
    length: int,
    n_settled: int,
    choices: Int8s,
) -> None:
    """Decode `length` characters, and write the gaps that precede the first `n_settled`."""
    # The best scores of paths up to each tag. Any tag may precede the first character.
    m = e = b = s = 0
    pattern = GOES_ON
    for at in range(length):
        step = decoder.transitions + N_TAGS * N_TAGS * _state(gaps[at], pattern)
        if at == 0 and gaps[0] >= CLAUSE:
            e = _FORBIDDEN
        pattern = patterns[at]
        to_m, m_choice = _better(m + step[4 * M + M], b + step[4 * B + M])
        to_e, e_choice = _better(m + step[4 * M + E], b + step[4 * B + E])
        to_b, b_choice = _better(e + step[4 * E + B], s + step[4 * S + B])
        to_s, s_choice = _better(e + step[4 * E + S], s + step[4 * S + S])
        choices[at] = m_choice << M | e_choice << E | b_choice << B | s_choice << S
        own = scores + N_TAGS * at
        m, e, b, s = to_m + own[M], to_e + own[E], to_b + own[B], to_s + own[S]
        soft = pattern >> SOFT_SHIFT
        if soft:
            m += decoder.soft_word_bonus * (soft & INSIDE_BITS != 0)
            e += decoder.soft_word_bonus * (soft & END_BITS != 0)
            b += decoder.soft_word_bonus * (soft & BEGIN_BITS != 0)
            s += decoder.soft_word_bonus * (soft & ALONE_BIT != 0)

    step = decoder.transitions + N_TAGS * N_TAGS * _state(gaps[length], pattern)
    inside, inside_choice = _better(m + step[4 * M + M], b + step[4 * B + M])
    ended, ended_choice = _better(e + step[4 * E + S], s + step[4 * S + S])
    tag = 2 * ended_choice + 1 if ended >= inside else 2 * inside_choice
    for at in range(length - 1, 0, -1):
        begins = tag >> 1
        if at < n_settled:
            state = gaps[at]
            settled = JOINED + begins * (CUT - JOINED)
            gaps[at] = settled if (state == OPEN) | (state == FOREIGN) else state
        tag = (choices[at] >> tag & 1) << 1 | begins


@inline
def _state(gap: int, pattern_before: int) -> int:
    return _SPANNED if (gap == FOREIGN) & (pattern_before & GOES_ON != 0) else gap


@inline
def _better(first: int, second: int) -> tuple[int, int]:
    return max(first, second), int(second > first)
