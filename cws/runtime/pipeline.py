"""The compiled path from a string to the spans of its words."""

from typing import Any, NamedTuple

import numpy as np

from cws.dictionary.forced import force_words
from cws.features.extraction import Extractor, Features, Workspace, find_features
from cws.features.table import Table
from cws.jit import cpython
from cws.jit.compiling import entry, inline
from cws.jit.pointers import Int8s, Int32s, pointer, unpack
from cws.runtime.network import Activations, Network, score_tags
from cws.runtime.spans import find_spans, max_spans
from cws.runtime.viterbi import Decoder, settle
from cws.text.alphabet import EDGE
from cws.text.gaps import CLAUSE
from cws.text.rules import apply_rules

BLOCK = 256
"""Whole clauses of up to this many characters are scored together, within the cache."""
_OVERLAP = 24
"""A longer clause is read in windows. Each settles only gaps with this much context both ways."""
_MIN_LENGTH_TO_RELEASE_GIL = 256
_BYTES_PER_ROW = 49
"""Of the arrays that `_settle_text` lays out before the activations."""


class Pipeline(NamedTuple):
    traits: Int32s
    """Indexed by code point."""
    forced: Table
    extractor: Extractor
    network: Network
    decoder: Decoder


@entry
def compiled_spans(pipeline_address: int, text: str, mode: int) -> Any:
    """The spans of `text` as bytes."""
    pipeline = unpack(pipeline_address, Pipeline)
    length = cpython.str_length(cpython.address(text))
    n_rows = min(length, BLOCK) + 2 + 63 & -64  # Rounded, so that arrays start on cache lines.
    network = pipeline.network
    n_block_bytes = n_rows * (
        _BYTES_PER_ROW + 2 * network.embeddings.width + 2 * network.state_width
    )
    n_block_bytes += 4 * network.state_width
    memory = cpython.allocate(64 + n_block_bytes + 5 * (length + 2) + 8 * max_spans(length, mode))
    if not memory:
        return cpython.as_object(cpython.raise_no_memory())
    scratch = memory + 63 & -64
    traits_address = scratch + n_block_bytes + 4
    spans_address = traits_address + 4 * (length + 1)
    traits, spans = pointer(traits_address, np.int32), pointer(spans_address, np.int32)
    gaps = pointer(spans_address + 8 * max_spans(length, mode), np.int8)

    cpython.copy_code_points(cpython.address(text), traits_address, length, 0)
    thread = cpython.release_gil() if length >= _MIN_LENGTH_TO_RELEASE_GIL else 0
    for at in range(length):
        traits[at] = pipeline.traits[traits[at]]
    traits[-1] = traits[length] = EDGE
    apply_rules(traits, length, gaps)
    if pipeline.forced.n_homes:
        force_words(pipeline.forced, traits, length, gaps)
    _settle_text(pipeline, traits, gaps, length, scratch, n_rows)
    n_spans = find_spans(pipeline.extractor, pipeline.forced, traits, gaps, length, mode, spans)
    if thread:
        cpython.acquire_gil(thread)

    result = cpython.new_bytes(spans_address, 8 * n_spans)
    cpython.free(memory)
    return cpython.as_object(result)


@inline
def _settle_text(
    pipeline: Pipeline, traits: Int32s, gaps: Int8s, length: int, scratch: int, n_rows: int
) -> None:
    features = Features(
        pointer(scratch, np.int32),
        pointer(scratch + 4 * n_rows, np.int32),
        pointer(scratch + 8 * n_rows, np.int64),
    )
    workspace = Workspace(
        pointer(scratch + 16 * n_rows, np.int32),
        pointer(scratch + 20 * n_rows, np.int32),
        pointer(scratch + 24 * n_rows, np.int64),
    )
    scores = pointer(scratch + 32 * n_rows, np.int32)
    choices = pointer(scratch + 48 * n_rows, np.int8)
    inputs = scratch + _BYTES_PER_ROW * n_rows
    states = inputs + 2 * pipeline.network.embeddings.width * n_rows
    cells = states + 2 * pipeline.network.state_width * n_rows
    activations = Activations(
        pointer(inputs, np.int16), pointer(states, np.int16), pointer(cells, np.float32)
    )
    start = 0
    while start < length:
        block = gaps + start
        n = min(BLOCK, length - start)
        while n and block[n] < CLAUSE:
            n -= 1
        n_settled = advance = n
        if not n:
            n, n_settled, advance = BLOCK, BLOCK - _OVERLAP, BLOCK - 2 * _OVERLAP
        find_features(pipeline.extractor, traits + start, block, n, features, workspace)
        score_tags(pipeline.network, features, block, n, activations, scores)
        settle(pipeline.decoder, scores, features.patterns, block, n, n_settled, choices)
        start += advance
